//! Makes containers, valid or not, of the modules in `tests/rules`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use dxilc_container::{FourCc, Part, ProgramPart};
use dxilc_dxil::{Program, raise};
use dxilc_ir::{Limits, Module, verify};
use dxilc_llvm::ReadOptions;
use dxilc_spec::{Stage, Version};
use dxilc_validate::{Violation, check_container};

pub(crate) fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The name and text of each file in `tests/rules`, after the lines that all share.
pub(crate) fn files() -> Vec<(String, String)> {
    let paths = std::fs::read_dir(in_crate("tests/rules")).unwrap().map(|it| it.unwrap().path());
    let read = |path: PathBuf| {
        let text = include_str!("prelude.ll").to_owned() + &std::fs::read_to_string(&path).unwrap();
        (path.file_stem().unwrap().to_string_lossy().into_owned(), text)
    };
    paths.collect::<BTreeSet<_>>().into_iter().map(read).collect()
}

/// The module in one of those files, without its cases.
pub(crate) fn module_text(name: &str) -> String {
    let (_, text) = files().into_iter().find(|file| file.0 == name).unwrap();
    text.split(";;").next().unwrap().to_owned()
}

/// Reads a module whose ops are not declared.
pub(crate) fn read(text: &str) -> Module {
    let declarations: BTreeSet<_> = text.lines().filter_map(declaration).collect();
    let text = text.to_owned() + &String::from_iter(declarations);
    dxilc_llvm::read(text.as_bytes(), &ReadOptions::everything()).unwrap_or_else(|error| {
        panic!("{error} at {:.80}", &text[error.origin.offset().unwrap_or(0)..])
    })
}

/// The declaration of the op that a line calls.
fn declaration(line: &str) -> Option<String> {
    let (_, call) = line.split_once("call ").filter(|_| line.contains("@dx.op."))?;
    let (callee, arguments) = call.split_once('(')?;
    // A struct constant is always an op's last or second operand, and has no struct in it.
    let flat: String = arguments.split(['{', '}']).step_by(2).collect::<Vec<_>>().join("value");
    let types = flat.split(')').next()?.split(", ").filter_map(|it| Some(it.rsplit_once(' ')?.0));
    let attributes = if line.ends_with("noreturn") { "noreturn nounwind" } else { "nounwind" };
    Some(format!("declare {callee}({}) {attributes}\n", types.collect::<Vec<_>>().join(", ")))
}

pub(crate) fn assemble(text: &str) -> Vec<u8> {
    write(read(text))
}

/// A container with the parts that the module calls for, if they can be worked out.
pub(crate) fn write(mut module: Module) -> Vec<u8> {
    let bitcode = dxilc_llvm::write_bitcode(&module).unwrap();
    let is_sound = verify(&module, &Limits::default()).is_ok() && raise(&mut module).is_ok();
    let program = Program::read(&module).ok().filter(|_| is_sound);
    let mut parts = program.as_ref().map(|it| it.derived_parts(&module)).unwrap_or_default();
    let Program { stage, shader_model, dxil_version, .. } =
        program.unwrap_or_else(|| Program::new(Stage::Compute, Version::new(6, 0)));
    let code = ProgramPart { stage, shader_model, dxil_version, bitcode: &bitcode };
    parts.push(Part::new(FourCc::DXIL, code.to_bytes()));
    dxilc_container::write(&parts)
}

pub(crate) fn violations(container: &[u8]) -> Vec<Violation> {
    check_container(container, &Limits::default()).err().unwrap_or_default()
}
