//! Lets the options take the place of what the input says.

use dxilc_dxil::Program;
use dxilc_ir::{Context, Error, Func, Module, Result};
use dxilc_passes::Settings;
use dxilc_spec::Stage;

use crate::Options;

const SHADER: &str = "hlsl.shader";
const DENORMAL_MODE: &str = "fp32-denorm-mode";

pub(crate) fn pass_settings(options: &Options) -> Settings {
    let Options { strict_floats, is_clang_hlsl, verify_each, limits, .. } = *options;
    Settings { strict_floats, is_clang_hlsl, verify_each, limits }
}

/// What `describe` finds in a module, once the options are applied to both.
pub(crate) fn analyze(
    module: &mut Module,
    options: &Options,
    describe: fn(&Module) -> Result<Program>,
) -> Result<Program> {
    if let Some(profile) = options.profile {
        let triple = format!("dxil-pc-shadermodel{}-{}", profile.model, profile.stage);
        module.cx.triple = module.cx.strings.intern(&triple);
    }
    let is_library = module.cx.strings[module.cx.triple].ends_with(Stage::Library.name());
    if let Some(name) = options.entry.as_deref().filter(|_| !is_library) {
        keep_one_entry(module, name)?;
    }
    if let Some(mode) = options.denormals {
        for func in module.definitions().collect::<Vec<_>>() {
            let notes = without_attribute(&mut module.cx, func, DENORMAL_MODE);
            module.cx.functions[func].notes =
                module.cx.with_string_attribute(notes, DENORMAL_MODE, mode.name());
        }
    }
    let mut program = describe(module)?;
    program.validator = options.validator_version.or(program.validator);
    program.options.disable_optimizations |= !options.optimize;
    program.options.all_resources_bound |= options.all_resources_bound;
    program.options.resources_may_alias |= options.resources_may_alias;
    Ok(program)
}

fn keep_one_entry(module: &mut Module, name: &str) -> Result<()> {
    let cx = &module.cx;
    let is_entry = |&func: &Func| cx.string_attribute(cx.functions[func].notes, SHADER).is_some();
    let (named, others): (Vec<_>, Vec<_>) =
        module.definitions().filter(is_entry).partition(|&func| cx.function_name(func) == name);
    if named.is_empty() {
        return Err(Error::unlocated(format!("the input has no entry point `{name}`")));
    }
    for func in others {
        module.cx.functions[func].notes = without_attribute(&mut module.cx, func, SHADER);
    }
    Ok(())
}

fn without_attribute(cx: &mut Context, func: Func, name: &str) -> dxilc_ir::Notes {
    let mut notes = cx.notes(cx.functions[func].notes).clone();
    notes.attributes.retain(|attribute| &cx.strings[attribute.name] != name);
    cx.intern_notes(notes)
}
