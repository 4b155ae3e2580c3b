//! Working with finished containers, whoever made them.

use dxilc_container::{Container, FourCc, ProgramPart};
use dxilc_llvm::ReadOptions;
use dxilc_validate::Violation;

use crate::{Compiler, Diagnostic, Position, Source};

/// What validating a container finds out besides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Validated {
    /// Whether it has a digest, without which Direct3D does not load it. A wrong one is an error.
    pub signed: bool,
}

/// Of the options, only the limits matter to these.
impl Compiler {
    /// Checks a container against Microsoft's rules, and returns every breach.
    pub fn validate(&self, container: Source) -> Result<Validated, Vec<Diagnostic>> {
        match dxilc_validate::check_container(container.bytes, &self.options.limits) {
            Ok(signed) => Ok(Validated { signed }),
            Err(violations) => Err(diagnostics(violations, container.name)),
        }
    }

    /// A container with a new digest, if it is valid.
    pub fn sign(&self, container: Source) -> Result<Vec<u8>, Vec<Diagnostic>> {
        let mut bytes = container.bytes.to_vec();
        match dxilc_validate::sign_container(&mut bytes, &self.options.limits) {
            Ok(()) => Ok(bytes),
            Err(violations) => Err(diagnostics(violations, container.name)),
        }
    }

    /// A container as text, in DXC's format.
    pub fn disassemble(&self, source: Source) -> Result<String, Diagnostic> {
        let refuse = |error: &dyn std::fmt::Display| Diagnostic::new(source.name, error);
        let container = Container::parse(source.bytes).map_err(|error| refuse(&error))?;
        let part = container.part(FourCc::DXIL).ok_or_else(|| refuse(&"there is no DXIL part"))?;
        let program = ProgramPart::parse(part).map_err(|error| refuse(&error))?;
        let module = dxilc_llvm::read(program.bitcode, &ReadOptions::everything());
        Ok(dxilc_llvm::print(&module.map_err(|error| refuse(&error))?))
    }
}

fn diagnostics(violations: Vec<Violation>, name: &str) -> Vec<Diagnostic> {
    let diagnostic = |violation: Violation| match &violation.position {
        Some(at) => Diagnostic {
            position: Some(Position { line: at.line as usize, column: at.column as usize }),
            ..Diagnostic::new(&at.file, format_args!("{name}: {violation}"))
        },
        None => Diagnostic::new(name, violation),
    };
    violations.into_iter().map(diagnostic).collect()
}
