//! What the fuzz targets do with their bytes. Each panics on a fault, so that tests can replay them.

use dxilc::{Compiler, Limits, Options, Source};

use crate::differential::{self, read};
use crate::generate::{self, Choices};

/// Small enough that whatever is within them compiles in a moment.
fn limits() -> Limits {
    Limits {
        integer_bits: 256,
        object_bytes: 1 << 16,
        value_scalars: 256,
        instructions: 50_000,
        unrolled_iterations: 64,
        ..Limits::default()
    }
}

/// Reads LLVM text or bitcode, and prints what is valid.
pub fn reader(bytes: &[u8]) {
    if let Ok(module) = read(bytes) {
        std::hint::black_box(dxilc_llvm::print(&module));
    }
}

/// Compiles LLVM text or bitcode, which reaches the passes with IR that no generator would make.
pub fn compile(bytes: &[u8]) {
    let options = Options {
        limits: limits(),
        verify_each: true,
        optimize: !bytes.len().is_multiple_of(4),
        ..Options::default()
    };
    if let Err(diagnostic) = Compiler::new(options).compile(Source::new("shader.ll", bytes)) {
        assert!(!diagnostic.to_string().is_empty());
    }
}

/// Steers the generator of LLVM text.
pub fn generated(bytes: &[u8]) {
    let source = generate::generate(Choices::from_bytes(bytes));
    assert_eq!(differential::check(source.as_bytes()), Ok(()), "\n{source}");
}

/// Steers the generator of WGSL.
pub fn wgsl(bytes: &[u8]) {
    let source = generate::generate_wgsl(Choices::from_bytes(bytes));
    assert_eq!(differential::check_wgsl(&source), Ok(()), "\n{source}");
}

/// Validates and inspects a container. Whatever is signed must then be valid.
pub fn container(bytes: &[u8]) {
    let compiler = Compiler::new(Options { limits: limits(), ..Options::default() });
    let source = Source::new("shader.dxil", bytes);
    if let Ok(signed) = compiler.sign(source) {
        assert!(compiler.validate(Source::new("signed.dxil", &signed)).is_ok_and(|it| it.signed));
    }
    std::hint::black_box(compiler.disassemble(source).ok());
}
