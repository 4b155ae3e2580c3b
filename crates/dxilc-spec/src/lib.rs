//! DXIL's facts as tables: ops, stages, shader flags, semantics and resource kinds.

/// Declares an enum whose discriminants are the numbers that DXIL stores.
macro_rules! coded_enum {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $code:literal),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum $name {
            $($(#[$variant_meta])* $variant = $code,)*
        }

        impl $name {
            /// Every value, in order of its code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The value that DXIL stores as `code`.
            pub const fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The name of the variant.
            pub const fn variant_name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant),)*
                }
            }

            /// The number that DXIL stores.
            pub const fn code(self) -> u32 {
                self as u32
            }
        }
    };
}

mod flags;
mod op;
mod operand;
mod resource;
mod signature;
mod stage;
mod version;

pub use flags::{Features, ShaderFlags};
pub use op::{DxOp, Effects, OpClass, OpInfo, OpTraits, OpType, Overloads};
pub use operand::{
    AtomicOp, BarrierMode, BarrierSemantics, MemoryTypes, QuadOp, QuadVote, Signedness, WaveBitOp,
    WaveOp,
};
pub use resource::{ComponentType, ResourceClass, ResourceKind, SamplerKind};
pub use signature::{
    InterpolationMode, Interpretation, Packing, Semantic, SignatureKind, SignaturePoint,
};
pub use stage::{Stage, Stages};
pub use version::{ShaderModel, Version};

/// The address space of groupshared memory.
pub const GROUPSHARED_SPACE: u32 = 3;
