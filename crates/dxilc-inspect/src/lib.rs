//! DXIL containers as listings and as reflection data, and listings as containers.

/// Appends a formatted line to a string.
macro_rules! say {
    ($out:expr, $($format:tt)*) => {
        $crate::push_line($out, &format!($($format)*))
    };
}

mod json;
mod listing;
mod names;
mod reflection;
mod summary;

use dxilc_container::{Container, FourCc, Part, ProgramPart};
use dxilc_dxil::Program;
use dxilc_ir::{Error, Limits, Module, Result};
use dxilc_llvm::ReadOptions;

pub use listing::disassemble;
pub use reflection::{BoundResource, Reflection, reflect};

/// Makes a container, neither validated nor signed, from DXIL as text or bitcode.
pub fn assemble(source: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    let mut module = read_module(source, limits)?;
    let program = Program::read(&module)?;
    dxilc_dxil::remove_carried_metadata(&mut module.cx);
    let mut bitcode = dxilc_llvm::write_bitcode(&module)?;
    let mut debug_part = None;
    if dxilc_llvm::strip_debug_info(&mut module) {
        debug_part = Some(Part::new(FourCc::ILDB, program.program_part(&bitcode).to_bytes()));
        bitcode = dxilc_llvm::write_bitcode(&module)?;
    }
    dxilc_dxil::raise(&mut module)?;
    let mut parts = program.parts(&module, &bitcode);
    let hash = parts.iter().position(|part| part.name == FourCc::HASH).unwrap_or(0);
    parts.splice(hash..hash, debug_part);
    Ok(dxilc_container::write(&parts))
}

fn read_module(bytes: &[u8], limits: &Limits) -> Result<Module> {
    let module =
        dxilc_llvm::read(bytes, &ReadOptions { limits: *limits, ..ReadOptions::everything() })?;
    dxilc_ir::verify(&module, limits)?;
    Ok(module)
}

/// The module in the first of these parts that a container has.
fn read_part(container: &Container, names: &[FourCc], limits: &Limits) -> Result<Module> {
    let part = names.iter().find_map(|&name| container.part(name));
    let part = part.ok_or_else(|| Error::unlocated("the container has no DXIL part"))?;
    read_module(ProgramPart::parse(part).map_err(unlocated)?.bitcode, limits)
}

fn unlocated(error: dxilc_container::Error) -> Error {
    Error::unlocated(error.to_string())
}

/// Names come from the input, so whatever in them would break a line or steer a terminal goes.
fn push_line(out: &mut String, line: &str) {
    out.extend(
        line.chars().map(|it| if it.is_control() { char::REPLACEMENT_CHARACTER } else { it }),
    );
    out.push('\n');
}
