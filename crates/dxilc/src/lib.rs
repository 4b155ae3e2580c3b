//! Compiles LLVM IR, WGSL and SPIR-V to validated, signed DXIL.
//!
//! ```
//! use dxilc::{Compiler, Source};
//!
//! let text = r#"
//!     target triple = "dxil-pc-shadermodel6.0-compute"
//!     define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1" { ret void }"#;
//! let compiler = Compiler::default();
//! let shader = compiler.compile(Source::new("empty.ll", text))?;
//!
//! let container = Source::new("empty.dxil", &shader.container);
//! assert!(compiler.validate(container).is_ok_and(|it| it.signed));
//! assert!(compiler.disassemble(container)?.contains("define void @main()"));
//! # Ok::<(), dxilc::Diagnostic>(())
//! ```
//!
//! A refusal is data, and displays as a compiler's message:
//!
//! ```
//! use dxilc::{Compiler, Position, Source};
//!
//! let text = "define void @main() {\n  retrun void\n}";
//! let error = Compiler::default().compile(Source::new("typo.ll", text)).unwrap_err();
//! assert_eq!(error.position, Some(Position { line: 2, column: 3 }));
//! assert!(error.to_string().starts_with("typo.ll:2:3: error: "));
//! ```
//!
//! [`Options`] holds the settings, and [`ir`] has a builder for front ends that would rather make
//! IR than print it. The `naga` feature adds WGSL, SPIR-V and `naga::Module` as input.

mod compiler;
mod debug;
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

/// What [`Compiler::inspect`] returns.
pub mod reflection {
    pub use dxilc_container::{DigestState, FourCc, RootSignature, ShaderHash};
    pub use dxilc_dxil::{
        Binding, Element, Entry, Matrix, ResourceType, Shape, Signature, Variable,
    };
    pub use dxilc_inspect::{BoundResource, Reflection};
}
