//! A flat IR with LLVM's meaning, for modern input (opaque pointers) and DXIL (typed pointers).
//!
//! Everything is a 32-bit id into a table. A [`Module`] is a [`Context`] of interned things and
//! declarations, plus one [`Body`] for each function, so that a pass can edit a body while it
//! makes types and constants. There are no use lists: [`Body::replace`] leaves an alias behind.

/// Declares a typed 32-bit id.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub(crate) u32);
        const _: () = {
            use cranelift_entity::entity_impl;
            entity_impl!($name, $prefix);
        };
    };
}

/// Declares an enumeration whose variants are keywords of LLVM's text.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The keyword in LLVM's text.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// The variant with this keyword.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

mod attributes;
mod body;
mod builder;
mod cfg;
mod constants;
mod debug;
mod dominators;
mod error;
mod floats;
mod instruction;
mod interner;
mod layout;
mod limits;
mod loops;
mod metadata;
mod module;
mod op_types;
mod strings;
mod trace;
mod types;
mod verify;

pub use attributes::{Attribute, AttributeTarget, AttributeValue, Notes, NotesData};
pub use body::{Block, Body, Inst, Value, ValueKind};
pub use builder::Builder;
pub use cfg::Cfg;
pub use constants::{Const, ConstData, ConstKind, Constants};
pub use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, packed_option::PackedOption};
pub use debug::{DebugField, DebugKey, DebugKind, DebugNode, SourcePosition};
pub use dominators::Dominators;
pub use error::{Error, Origin, Result};
pub use floats::{decode_float, encode_float};
pub use instruction::{
    BinaryOp, CastOp, FloatPredicate, InstData, InstFlags, IntPredicate, Op, Ordering, RmwOp,
};
pub use layout::{Layout, Layouts};
pub use limits::Limits;
pub use loops::{Loop, Loops};
pub use metadata::{Md, MdData, Metadata};
pub use module::{Context, Func, Function, Global, GlobalVariable, Linkage, Module, UnnamedAddr};
pub use strings::{Str, Strings};
pub use trace::{Anchor, Assignment, AssignmentKind, Mark, Trace};
pub use types::{Type, TypeData, Types};
pub use verify::{verified_flow, verify, verify_body, verify_context};
