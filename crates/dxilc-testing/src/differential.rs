//! A shader must leave the same buffers before and after it is compiled.

use std::panic::catch_unwind;

use dxilc::{Compiler, Options, Source};
use dxilc_container::ProgramPart;
use dxilc_ir::{Limits, Module, Type};
use dxilc_llvm::ReadOptions;
use dxilc_spec::ResourceClass;

use crate::buffers::{Buffer, Buffers, Register, View, bind_all};
use crate::interpret::{Outcome, interpret};

/// Buffers in this register space hold floats that may differ by rounding.
pub const APPROXIMATE_SPACE: u32 = 1;
/// Relative to the expected value, or absolute below one.
pub const TOLERANCE: f32 = 1e-4;

/// How a check fails.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The shader is at fault, not the compiler.
    #[error("the source is not well defined: {0}")]
    Source(String),
    #[error("refused: {0}")]
    Refused(String),
    #[error("panic: {0}")]
    Panic(String),
    #[error("the output does not run: {0}")]
    Output(String),
    #[error("wrong value: {0}")]
    Mismatch(String),
}

impl Failure {
    /// What failures with one cause are likely to share: the message without its numbers.
    pub fn kind(&self) -> String {
        match self {
            Self::Mismatch(_) => "wrong value".into(),
            _ => self
                .to_string()
                .lines()
                .next()
                .unwrap_or("")
                .replace(|c: char| c.is_ascii_digit(), ""),
        }
    }
}

/// Reads and verifies LLVM text or bitcode.
pub fn read(bytes: &[u8]) -> dxilc_ir::Result<Module> {
    let module = dxilc_llvm::read(bytes, &ReadOptions::everything())?;
    dxilc_ir::verify(&module, &Limits::default())?;
    Ok(module)
}

/// A source, the buffers bound to it, and what it leaves in them.
pub struct Reference {
    pub module: Module,
    pub inputs: Buffers,
    pub outcome: Outcome,
}

impl Reference {
    /// Runs a source twice, with different noise, to see that nothing undefined reaches a buffer.
    pub fn new(source: &[u8]) -> Result<Self, Failure> {
        let module = read(source).map_err(|error| Failure::Source(error.to_string()))?;
        let inputs = bind_all(&module);
        let run = |seed| {
            interpret(&module, &inputs, seed).map_err(|fault| Failure::Source(fault.to_string()))
        };
        let outcome = run(1)?;
        compare(&outcome.buffers, &run(2)?.buffers).map_err(Failure::Source)?;
        Ok(Self { module, inputs, outcome })
    }

    /// Whether the source asks for `-Od`.
    pub fn is_unoptimized(&self) -> bool {
        self.module.cx.module_flag("dx.disable_optimizations") == Some(1)
    }

    /// Compiles the source, and runs the bitcode in the container, which it gives.
    pub fn check(&self, source: &[u8], options: Options) -> Result<Vec<u8>, Failure> {
        let source = Source::new("shader.ll", source);
        let (container, buffers) = compile_and_run(source, options, &self.inputs)?;
        compare(&self.outcome.buffers, &buffers).map_err(Failure::Mismatch)?;
        Ok(container)
    }
}

fn compile_and_run(
    source: Source,
    options: Options,
    inputs: &Buffers,
) -> Result<(Vec<u8>, Buffers), Failure> {
    let noise_seed = 3 + u64::from(options.optimize);
    let compiler = Compiler::new(Options { verify_each: true, ..options });
    let shader = catch_unwind(|| compiler.compile(source))
        .map_err(|payload| {
            let text = payload.downcast_ref::<&str>().map(|text| text.to_string());
            Failure::Panic(text.or(payload.downcast_ref::<String>().cloned()).unwrap_or_default())
        })?
        .map_err(|diagnostic| Failure::Refused(diagnostic.message))?;
    let run = || -> Result<Buffers, Box<dyn std::error::Error>> {
        let program = ProgramPart::parse(shader.part(*b"DXIL").unwrap_or_default())?;
        Ok(interpret(&read(program.bitcode)?, inputs, noise_seed)?.buffers)
    };
    let buffers = run().map_err(|error| Failure::Output(error.to_string()))?;
    Ok((shader.container, buffers))
}

/// A shader of [`crate::generate::generate_wgsl`] must do the same optimized and not, and nothing
/// undefined in either.
pub fn check_wgsl(source: &str) -> Result<(), Failure> {
    use ResourceClass::{CBuffer, Uav};
    let bound = [(Uav, View::Bytes), (Uav, View::Bytes), (CBuffer, View::Constant)];
    let bind = |(index, (class, view))| {
        let register = Register { class, space: 0, index };
        (register, Buffer::varied(register, view, 1, Type::I8))
    };
    let inputs: Buffers = (0..).zip(bound).map(bind).collect();
    let run = |optimize| {
        compile_and_run(
            Source::new("shader.wgsl", source),
            Options { optimize, ..Options::default() },
            &inputs,
        )
    };
    compare(&run(false)?.1, &run(true)?.1).map_err(Failure::Mismatch)
}

/// The whole check, with the options that the source asks for.
pub fn check(source: &[u8]) -> Result<Vec<u8>, Failure> {
    let reference = Reference::new(source)?;
    reference.check(source, Options { optimize: !reference.is_unoptimized(), ..Options::default() })
}

/// Describes the first difference.
pub fn compare(expected: &Buffers, actual: &Buffers) -> Result<(), String> {
    for ((register, expected), actual) in expected.iter().zip(actual.values()) {
        if expected.counter != actual.counter {
            return Err(format!(
                "the counter of {register} is {}, not {}",
                actual.counter, expected.counter
            ));
        }
        for (index, (wanted, found)) in expected.words().zip(actual.words()).enumerate() {
            let (exact, rounded) = (f32::from_bits(wanted), f32::from_bits(found));
            let is_close = (exact - rounded).abs() <= TOLERANCE * exact.abs().max(1.0);
            if wanted != found && !(register.space == APPROXIMATE_SPACE && is_close) {
                return Err(format!("word {index} of {register} is {found:#x}, not {wanted:#x}"));
            }
        }
    }
    Ok(())
}
