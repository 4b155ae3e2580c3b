//! Reading finished containers.

use dxilc_container::{Container, FourCc, ProgramPart};
use dxilc_llvm::ReadOptions;

use crate::{Diagnostic, Source};

/// A container's program as text.
pub fn disassemble(source: Source) -> Result<String, Diagnostic> {
    let refuse = |error: &dyn std::fmt::Display| Diagnostic::new(source.name, error);
    let container = Container::parse(source.bytes).map_err(|error| refuse(&error))?;
    let part = container.part(FourCc::DXIL).ok_or_else(|| refuse(&"there is no DXIL part"))?;
    let program = ProgramPart::parse(part).map_err(|error| refuse(&error))?;
    let module = dxilc_llvm::read(program.bitcode, &ReadOptions::everything());
    Ok(dxilc_llvm::print(&module.map_err(|error| refuse(&error))?))
}
