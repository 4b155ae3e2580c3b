//! The rules on a finished container.

mod annotations;
mod bitcode;
mod declarations;
mod metadata;
mod parts;

use std::fmt::Display;

use dxilc_container::{Container, DigestState, FourCc, ProgramPart, digest_state};
use dxilc_dxil::{Program, raise};
use dxilc_ir::{Limits, Module, verify_context};
use dxilc_llvm::ReadOptions;

use crate::checker::Checker;
use crate::{Rule, Violation, module};

type Checked<T> = Result<T, Vec<Violation>>;

/// Checks a container's module, each part against the module, and the digest.
///
/// Tells whether the container is signed: one without a digest breaks no rule.
pub fn check_container(bytes: &[u8], limits: &Limits) -> Checked<bool> {
    check_contents(bytes, limits)?;
    match digest_state(bytes) {
        DigestState::Wrong => Err(vec![Violation::new(Rule::ContainerDigest, "")]),
        state => Ok(state == DigestState::Valid),
    }
}

/// Gives a container its digest, whatever it had, unless it breaks another rule.
pub fn sign_container(bytes: &mut [u8], limits: &Limits) -> Checked<()> {
    check_contents(bytes, limits)?;
    dxilc_container::sign(bytes);
    Ok(())
}

/// Turns a reader's refusal into a violation of `rule`.
fn breaks<E: Display>(rule: Rule) -> impl Fn(E) -> Vec<Violation> {
    move |error| vec![Violation::new(rule, error)]
}

fn check_contents(bytes: &[u8], limits: &Limits) -> Checked<()> {
    let container = Container::parse(bytes).map_err(breaks(Rule::ContainerContentInvalid))?;
    let part = container.part(FourCc::DXIL).ok_or(FourCc::DXIL);
    let mut module = read_module(part.map_err(breaks(Rule::ContainerPartMissing))?, limits)?;
    let debug = container.part(FourCc::ILDB).map(|part| read_module(part, limits)).transpose()?;
    let mut program = Program::read(&module).map_err(breaks(Rule::MetaWellFormed))?;
    parts::read_subobjects(&container, &mut program).map_err(breaks(Rule::ContainerPartMatches))?;
    let is_called = declarations::called_functions(&module);
    raise(&mut module).map_err(breaks(Rule::InstrCallOload))?;

    let checker = Checker::new(&module, &program);
    module::check(&checker)?;
    bitcode::check(&checker);
    metadata::check(&checker);
    declarations::check(&checker, &is_called);
    annotations::check(&checker);
    // The parts that an invalid module should have are not defined.
    if checker.is_satisfied() {
        parts::check(&checker, &container);
    }
    checker.finish(debug.as_ref())
}

fn read_module(part: &[u8], limits: &Limits) -> Checked<Module> {
    let bitcode = ProgramPart::bitcode_in(part).map_err(breaks(Rule::ContainerContentInvalid))?;
    if !bitcode.starts_with(b"BC") {
        return Err(breaks(Rule::BitcodeValid)("the program is not bitcode"));
    }
    let options = ReadOptions { limits: *limits, ..ReadOptions::default() };
    let module = dxilc_llvm::read(bitcode, &options).map_err(breaks(Rule::BitcodeValid))?;
    if !module.cx.typed_pointers || &module.cx.strings[module.cx.triple] != "dxil-ms-dx" {
        return Err(breaks(Rule::MetaTarget)(module.cx.strings[module.cx.triple].escape_debug()));
    }
    verify_context(&module.cx, limits).map_err(breaks(Rule::BitcodeValid))?;
    Ok(module)
}
