//! The steps from a module to a signed container.

use dxilc_ir::{Error, Module, Result};

use crate::{Options, Shader, Timings};

/// The passes that [`Compiler::run_passes`](crate::Compiler::run_passes) knows.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    std::iter::empty()
}

pub(crate) fn compile(_: &mut Module, _: &Options, _: &mut Timings) -> Result<Shader> {
    Err(Error::unlocated("this build has no passes"))
}

pub(crate) fn run_passes(
    _: &mut Module,
    passes: &[&str],
    _: &Options,
    _report: &mut String,
) -> Result<()> {
    passes
        .first()
        .map_or(Ok(()), |name| Err(Error::unlocated(format!("there is no pass `{name}`"))))
}
