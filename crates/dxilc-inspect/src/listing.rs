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
    let mut module = read_part(&container, &[FourCc::ILDB, FourCc::DXIL, FourCc::STAT], limits)?;
    let reflection =
        container.part(FourCc::STAT).map(|_| read_part(&container, &[FourCc::STAT], limits));
    parts::tables(&mut out, &container).map_err(unlocated)?;
    module_tables(&mut out, &module, reflection.transpose()?.as_ref().unwrap_or(&module))?;
    let subobjects = container.part(FourCc::RDAT).map(Subobject::parse_all).transpose();
    let subobjects = subobjects.map_err(unlocated)?.unwrap_or_default();
    state::subobjects(&mut out, &subobjects);
    out += &comments::print(&module);
    append_carried(&mut out, &mut module, container.part(FourCc::RTS0), &subobjects);
    Ok(out)
}

/// DXC's listing lacks these, so that assembling would lose them. They come after all of it.
fn append_carried(out: &mut String, module: &mut Module, root: Option<&[u8]>, all: &[Subobject]) {
    let number = |line: &str| line.strip_prefix('!')?.split_once(' ')?.0.parse::<usize>().ok();
    let mut next = out.lines().next_back().and_then(number).map_or(0, |last| last + 1);
    for (name, nodes) in dxilc_dxil::carried_metadata(&mut module.cx, root, all) {
        if nodes.is_empty() || !module.cx.named_metadata(name).is_empty() {
            continue;
        }
        let references: Vec<_> = (next..next + nodes.len()).map(|it| format!("!{it}")).collect();
        *out += &format!("\n!{name} = !{{{}}}\n", references.join(", "));
        for (reference, &node) in references.iter().zip(&nodes) {
            *out += &format!("{reference} = {}\n", dxilc_llvm::metadata_text(module, node));
        }
        next += nodes.len();
    }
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
