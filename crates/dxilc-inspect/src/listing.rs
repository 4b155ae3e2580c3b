//! A container as text, in DXC's format: tables as comments, then the module.

mod comments;
mod parts;
mod resources;
mod state;

use dxilc_container::{Container, FourCc, Subobject};
use dxilc_dxil::Program;
use dxilc_ir::{Limits, Module, Result};

use crate::{read_module, read_part, unlocated};

/// The listing of a container, or of bare bitcode. A module with debug information is preferred.
pub fn disassemble(bytes: &[u8], limits: &Limits) -> Result<String> {
    let mut out = String::new();
    if !Container::has_magic(bytes) && bytes.starts_with(b"BC") {
        let module = read_module(bytes, limits)?;
        module_tables(&mut out, &module, &module)?;
        return Ok(out + &comments::print(&module));
    }
    let container = Container::parse(bytes).map_err(unlocated)?;
    let module = read_part(&container, &[FourCc::ILDB, FourCc::DXIL, FourCc::STAT], limits)?;
    let reflection =
        container.part(FourCc::STAT).map(|_| read_part(&container, &[FourCc::STAT], limits));
    parts::tables(&mut out, &container).map_err(unlocated)?;
    module_tables(&mut out, &module, reflection.transpose()?.as_ref().unwrap_or(&module))?;
    if let Some(part) = container.part(FourCc::RDAT) {
        state::subobjects(&mut out, &Subobject::parse_all(part).map_err(unlocated)?);
    }
    Ok(out + &comments::print(&module))
}

/// A module whose metadata cannot be read is still worth seeing, so that is no error.
fn module_tables(out: &mut String, module: &Module, reflection: &Module) -> Result<()> {
    match Program::read(module).and_then(|program| Ok((program, Program::read(reflection)?))) {
        Ok((program, reflected)) => {
            state::signatures(out, &program);
            resources::definitions(out, &reflected, &reflection.cx)?;
            resources::bindings(out, &reflected);
            state::dependencies(out, &reflected);
        }
        Err(error) => say!(out, "; no tables: {error}"),
    }
    Ok(())
}
