//! The rules on a module whose DXIL ops are instructions, and on its [`Program`].

mod attachments;
mod barrier_op;
mod calls;
mod code;
mod declarations;
mod entry;
mod flow;
mod instruction;
mod llvm;
mod op;
mod resource_op;
mod resources;
mod signature;
mod stage_op;
mod types;

use dxilc_dxil::Program;
use dxilc_ir::Module;
use dxilc_spec::{Stage, Version};

use crate::checker::Checker;
use crate::describe::Place;
use crate::{Rule, Violation};

pub(crate) use resources::cbuffer_struct;

/// Checks a module that is ready to be lowered, or that has been read and raised.
///
/// Pointers must be typed. Types and constants must have passed [`dxilc_ir::verify`]
/// once; code is verified here.
pub fn check_module(module: &Module, program: &Program) -> Result<(), Vec<Violation>> {
    let checker = Checker::new(module, program);
    check(&checker)?;
    checker.finish(None)
}

/// Checks a module, unless its code is too broken to be looked at.
pub(crate) fn check(checker: &Checker) -> Result<(), Vec<Violation>> {
    check_versions(checker);
    resources::check(checker);
    let survey = code::check(checker).map_err(|error| {
        vec![Violation { origin: error.origin, ..Violation::new(Rule::BitcodeValid, error) }]
    })?;
    declarations::check(checker, &survey);
    calls::check(checker, &survey);
    for entry in &checker.program.entries {
        entry::check(checker, entry);
        let accesses = stage_op::check(checker, entry, &survey);
        signature::check(checker, entry, &accesses);
    }
    Ok(())
}

fn check_versions(checker: &Checker) {
    let module = checker.at(Place::Module);
    let Program { shader_model: model, dxil_version: dxil, stage, .. } = *checker.program;
    for version in [checker.program.validator_version(), dxil] {
        let is_known = version.major == 1 && version <= Version::LATEST_VALIDATOR;
        module.require_that(is_known, Rule::MetaVersionSupported, format_args!("found {version}"));
    }
    // Microsoft's compiler makes no library before 6.3, but its validator knows those of 6.1.
    let first = if stage == Stage::Library { Version::new(6, 1) } else { stage.since() };
    let exists = (first..=Version::LATEST_SHADER_MODEL).contains(&model);
    module.require_that(exists, Rule::SmName, format_args!("found {stage} {model}"));
    let found = format_args!("found {model} and {dxil}");
    module.require_that(dxil.minor == model.minor, Rule::SmDxilVersion, found);
}
