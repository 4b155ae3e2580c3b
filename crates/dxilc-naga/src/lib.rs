//! Turns a validated [`naga::Module`] into the IR that any LLVM front end would give dxilc.
//!
//! What is added here is WGSL's meaning: its memory layouts, its interface, and its guarantees
//! about indices, arithmetic, loops and uninitialized memory. The back end does the rest.
//!
//! ```
//! let shader = dxilc_naga::parse_wgsl("@compute @workgroup_size(64) fn main() {}")?;
//! let ir = shader.translate(&Default::default(), &Default::default())?;
//! assert_eq!(&ir.cx.strings[ir.cx.triple], "dxil-pc-shadermodel6.0-compute");
//! # Ok::<(), dxilc_ir::Error>(())
//! ```

mod atomics;
mod bits;
mod code;
mod debug;
mod entry;
mod errors;
mod expression;
mod external;
mod function;
#[cfg(feature = "hlsl-options")]
mod hlsl_options;
mod homes;
mod image;
mod interface;
mod loops;
mod math;
mod matrix;
mod memory;
mod operators;
mod options;
mod parse;
mod reflection;
mod resources;
mod signature;
mod stack;
mod statement;
mod subgroup;
mod types;
mod unit;
mod workgroup;

pub use entry::translate;
pub use naga;
pub use options::{
    BindTarget, Checks, DynamicOffsets, ExternalTexture, Options, Register, SamplerHeaps,
    fragment_locations,
};
pub use parse::{Shader, parse_spirv, parse_wgsl};
pub use stack::Depth;

use dxilc_ir::{Error, Origin};

/// Where a span starts.
fn origin(span: naga::Span) -> Origin {
    span.to_range().map_or_else(Origin::default, |range| Origin::at(range.start))
}

/// The refusal of a feature, named in the plural.
fn unsupported(origin: Origin, features: &str) -> Error {
    Error::new(origin, format!("{features} are not supported"))
}
