//! What the fuzz targets do with their bytes. Each panics on a fault.

use dxilc::{Compiler, DebugOptions, Limits, Options, Source};
use dxilc_container::{DigestState, digest_state};

use crate::differential::{self, read};
use crate::generate::{self, Choices};

/// The container that dxilc signs, if any, or why it refuses the input.
pub type Verdict = Result<Vec<u8>, String>;

/// The target that `cargo fuzz` knows by this name.
pub fn by_name(name: &str) -> Option<fn(&[u8]) -> Verdict> {
    Some(match name {
        "text" | "bitcode" => llvm,
        "container" => container,
        "generated" => generated,
        "wgsl" => wgsl,
        "spirv" => spirv,
        _ => return None,
    })
}

/// The input's length picks the options. Whatever is within the limits compiles in a moment.
fn compiler_for(bytes: &[u8]) -> Compiler {
    let one_in = |count| bytes.len().is_multiple_of(count);
    Compiler::new(Options {
        optimize: !one_in(3),
        debug: DebugOptions { embed: one_in(5), ..DebugOptions::default() },
        strict_floats: one_in(7),
        verify_each: true,
        limits: Limits {
            integer_bits: 256,
            object_bytes: 1 << 16,
            value_scalars: 256,
            instructions: 50_000,
            unrolled_iterations: 64,
            ..Limits::default()
        },
        ..Options::default()
    })
}

/// A compile validates the module in memory, so the written container is checked here.
fn compile(name: &str, bytes: &[u8], entry: Option<String>) -> Verdict {
    let compiler = Compiler::new(Options { entry, ..compiler_for(bytes).options });
    let shader = compiler.compile(Source::new(name, bytes)).map_err(|refusal| {
        assert!(!refusal.to_string().contains("a fault in dxilc"), "{refusal}");
        refusal.message
    })?;
    if digest_state(&shader.container) == DigestState::Absent {
        return Err("the input asks not to be signed".into());
    }
    let verdict = Compiler::default().validate(Source::new("shader.dxil", &shader.container));
    assert_eq!(verdict.map(|it| it.signed), Ok(true));
    Ok(shader.container)
}

/// Reads LLVM text or bitcode. What is valid is printed and compiled.
pub fn llvm(bytes: &[u8]) -> Verdict {
    let module = read(bytes).map_err(|error| error.to_string())?;
    std::hint::black_box(dxilc_llvm::print(&module));
    compile("shader.ll", bytes, None)
}

/// Compiles one of the entry points of some WGSL.
pub fn wgsl(bytes: &[u8]) -> Verdict {
    let text = String::from_utf8_lossy(bytes);
    let stages = ["@compute", "@fragment", "@vertex"].into_iter();
    let name = |rest: &str| Some(rest.split_once("fn ")?.1.split_once('(')?.0.to_string());
    let mut entries: Vec<_> = stages.flat_map(|it| text.split(it).skip(1)).map(name).collect();
    let entry = bytes.len().checked_rem(entries.len()).and_then(|it| entries.swap_remove(it));
    compile("shader.wgsl", bytes, entry)
}

/// Compiles the only entry point of some SPIR-V.
pub fn spirv(bytes: &[u8]) -> Verdict {
    compile("shader.spv", bytes, None)
}

/// Steers the generator, and compares its shader's results before and after compiling.
pub fn generated(bytes: &[u8]) -> Verdict {
    let source = generate::generate(Choices::from_bytes(bytes));
    Ok(differential::check(source.as_bytes()).unwrap_or_else(|why| panic!("{source}\n; {why}")))
}

/// Inspects, validates and signs a container.
pub fn container(bytes: &[u8]) -> Verdict {
    let (compiler, source) = (compiler_for(bytes), Source::new("shader.dxil", bytes));
    std::hint::black_box((compiler.disassemble(source).ok(), compiler.inspect(source).ok()));
    compiler.sign(source).map_err(|mut breaches| breaches.remove(0).message)
}
