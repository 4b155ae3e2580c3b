//! Working with finished containers, whoever made them.

use dxilc_inspect::Reflection;
use dxilc_validate::Violation;

use crate::{Compiler, Diagnostic, Limits, Position, Source};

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
    pub fn disassemble(&self, container: Source) -> Result<String, Diagnostic> {
        self.read_with(dxilc_inspect::disassemble, container)
    }

    /// A validated, signed container, from DXIL as text.
    pub fn assemble(&self, text: Source) -> Result<Vec<u8>, Vec<Diagnostic>> {
        let bytes = self.read_with(dxilc_inspect::assemble, text).map_err(|error| vec![error])?;
        self.sign(Source { bytes: &bytes, ..text })
    }

    /// What a container says about itself.
    pub fn inspect(&self, container: Source) -> Result<Reflection, Diagnostic> {
        self.read_with(dxilc_inspect::reflect, container)
    }

    fn read_with<T>(
        &self,
        read: fn(&[u8], &Limits) -> dxilc_ir::Result<T>,
        source: Source,
    ) -> Result<T, Diagnostic> {
        read(source.bytes, &self.options.limits).map_err(|it| Diagnostic::locate(&it, source, None))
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
