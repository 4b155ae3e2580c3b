//! The steps from a module to a signed container.

use dxilc_container::{FourCc, Part};
use dxilc_dxil::{Program, lower};
use dxilc_ir::{Error, Module, Result};
use dxilc_llvm::{DebugInfo, write_bitcode};
use dxilc_spec::Version;

use crate::{Options, Shader, Timings, debug, overrides};

/// A module whose code is final, and valid unless validation is off.
pub(crate) struct Checked {
    program: Program,
    debug_info: Option<DebugInfo>,
    is_validated: bool,
}

/// The steps that can find a fault in the source, whose place the module then tells.
pub(crate) fn compile(
    module: &mut Module,
    options: &Options,
    timings: &mut Timings,
) -> Result<Checked> {
    let debug_info = DebugInfo::take(module).filter(|_| options.debug.enabled());
    let mut program =
        timings.time("analyze", || overrides::analyze(module, options, Program::analyze))?;
    let settings = overrides::pass_settings(options);
    timings.time_each(|ended| dxilc_passes::legalize(module, &mut program, &settings, ended))?;
    timings.time("metadata", || program.finish(module))?;

    let is_validated = options.validate && program.validator != Some(Version::UNVALIDATED);
    if is_validated {
        timings.time("validate", || validate(module, &program))?;
    }
    Ok(Checked { program, debug_info, is_validated })
}

pub(crate) fn emit(
    module: Module,
    Checked { mut program, debug_info, is_validated }: Checked,
    options: &Options,
    timings: &mut Timings,
) -> Result<Shader> {
    let precise = options.precise || options.strict_floats;
    let lowered = timings.time("lower", || lower(module, &program, precise))?;
    let bitcode = timings.time("write", || write_bitcode(lowered.module()))?;
    let mut parts = timings.time("parts", || lowered.parts(&bitcode));
    parts.retain(|part| options.root_signature || part.name != FourCc::RTS0);
    let debug_module = debug_info.map(|info| (info, lowered.module().clone()));
    if options.reflection {
        let types =
            timings.time("reflection", || write_bitcode(&program.reflection_module(lowered)))?;
        let before_hash_and_code =
            parts.iter().take_while(|it| ![FourCc::HASH, FourCc::DXIL].contains(&it.name)).count();
        parts.insert(
            before_hash_and_code,
            Part::new(FourCc::STAT, program.program_part(&types).to_bytes()),
        );
    }

    let mut pdb = None;
    if let Some((info, mut module)) = debug_module {
        program.write_reflection(&mut module.cx);
        pdb = timings
            .time("debug info", || debug::add_parts(&mut parts, module, info, &options.debug))?;
    }

    let mut container = dxilc_container::write(&parts);
    if is_validated {
        timings.time("sign", || dxilc_container::sign(&mut container));
    }
    Ok(Shader { container, pdb, ..Shader::default() })
}

fn validate(module: &Module, program: &Program) -> Result<()> {
    let violations = dxilc_validate::check_module(module, program).err().unwrap_or_default();
    violations.first().map_or(Ok(()), |first| Err(Error::new(first.origin, first.to_string())))
}
