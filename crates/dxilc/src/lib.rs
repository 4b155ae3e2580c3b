//! Compiles LLVM IR, WGSL and SPIR-V to validated, signed DXIL.

mod compiler;
mod diagnostic;
pub mod flags;
mod inspect;
#[cfg(feature = "naga")]
mod naga_input;
mod options;
mod overrides;
mod pipeline;
mod shader;
mod single_passes;
mod source;
mod timings;

pub use compiler::{Compiler, PassOutput};
pub use diagnostic::{Diagnostic, Position};
pub use dxilc_ir as ir;
pub use dxilc_ir::Limits;
#[cfg(feature = "naga")]
pub use dxilc_naga::{self as wgsl, naga};
pub use dxilc_spec as spec;
pub use inspect::Validated;
pub use options::{DebugOptions, Denormals, Options, Profile};
pub use shader::Shader;
pub use single_passes::pass_names;
pub use source::{Language, Source};
pub use timings::Timings;
