//! The optimizer and legalizer: from any valid LLVM IR to scalar code made of DXIL's ops.
//!
//! [`legalize`] is the whole sequence. Each pass rewrites a function through an editor that folds
//! what it emits, so no pass has to clean up after itself.
//!
//! A module uses only those to its right:
//! `sequence` > `flatten`, `scalarize`, `optimize`, `shape`, `finish`, `integers` > `roots` >
//! `intrinsics`, `promote`, `loops` > `memory`, `resources`, `simplify`, `clang` > `trace` > `edit`.

/// Builds nested scalar operations: `build!(ed, (add (mul a b) 1))`.
/// Each name is a method of the editor, and Rust expressions go in braces.
macro_rules! build {
    ($ed:ident, ($method:ident $a:tt)) => {{
        let a = build!($ed, $a);
        $ed.$method(a)
    }};
    ($ed:ident, ($method:ident $a:tt $b:tt)) => {{
        let (a, b) = (build!($ed, $a), build!($ed, $b));
        $ed.$method(a, b)
    }};
    ($ed:ident, ($method:ident $a:tt $b:tt $c:tt)) => {{
        let (a, b, c) = (build!($ed, $a), build!($ed, $b), build!($ed, $c));
        $ed.$method(a, b, c)
    }};
    ($ed:ident, { $leaf:expr }) => {
        $leaf
    };
    ($ed:ident, $leaf:expr) => {
        $leaf
    };
}

mod clang;
mod edit;
mod finish;
mod flatten;
mod integers;
mod intrinsics;
mod loops;
mod memory;
mod optimize;
mod promote;
mod resources;
mod roots;
mod scalarize;
mod sequence;
mod shape;
mod simplify;
mod trace;

use dxilc_dxil::Program;
use dxilc_ir::{Limits, Module};
use dxilc_spec::{ShaderModel, Stage};

pub use self::sequence::{Observer, expand_intrinsics, legalize};

/// What the caller chooses, beside what the [`Program`] says.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// Drops fast-math flags, and forbids float rewrites that change a value.
    pub strict_floats: bool,
    /// The input is clang's unoptimized HLSL, which is to mean what it does for DXC.
    pub is_clang_hlsl: bool,
    /// Checks the IR after each pass.
    pub verify_each: bool,
    pub limits: Limits,
}

/// How much the code may be changed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    /// Only intrinsics are touched.
    Fragment,
    /// Only what legality needs is done.
    Legalize,
    Optimize,
}

/// What the code is made for.
struct Target {
    level: Level,
    shader_model: ShaderModel,
    stage: Stage,
    has_16_bit_integers: bool,
    strict_floats: bool,
    flushes_denormals: bool,
    is_clang_hlsl: bool,
    limits: Limits,
}

impl Target {
    fn new(module: &Module, program: &Program, settings: &Settings, level: Level) -> Self {
        let mode =
            |func| module.cx.string_attribute(module.cx.functions[func].notes, "fp32-denorm-mode");
        Self {
            level,
            shader_model: program.shader_model,
            stage: program.stage,
            has_16_bit_integers: program.options.native_low_precision || level == Level::Fragment,
            strict_floats: settings.strict_floats,
            flushes_denormals: program.entries.iter().any(|it| mode(it.function) == Some("ftz")),
            is_clang_hlsl: settings.is_clang_hlsl,
            limits: settings.limits,
        }
    }

    fn is_library(&self) -> bool {
        self.stage == Stage::Library
    }
}
