//! Compiling HLSL: clang's IR to a container, and errors back to the source.

mod arithmetic;
mod columns;
mod dialect;
mod edits;
mod front_end;
mod members;
mod orders;
mod padding;
mod preprocessed;
mod settings;
mod syntax;
mod warnings;

use dxilc::spec::Version;
use dxilc::{Compiler, Diagnostic, Source};

use self::front_end::FrontEnd;
pub(super) use self::settings::Settings;
use super::{Compiled, Job, timed};
use crate::failure::Result;
use crate::files;

/// The name of clang's output in diagnostics; no file has it.
const IR_NAME: &str = "<clang's IR>";
/// What clang writes for every profile, even those that need a later validator.
const CLANG_VALIDATOR: Version = Version::new(1, 8);

pub(super) fn compile(job: &Job, mut compiler: Compiler, log: &mut String) -> Result<Compiled> {
    let options = &mut compiler.options;
    options.is_clang_hlsl = true;
    let needed = options.profile.map(|profile| Version::new(1, profile.model.minor));
    options.validator_version = options.validator_version.or(needed.max(Some(CLANG_VALIDATOR)));

    let mut front_end = FrontEnd::new(job, options)?;
    let (ir, clang_time) = timed(|| front_end.translate(log));
    options.strict_floats |= front_end.dialect.has_precise;
    options.debug.sources = std::mem::take(&mut front_end.sources);
    let shader = compiler
        .compile(Source::new(IR_NAME, &ir?))
        .map_err(|error| job.quoted(locate(error, job, &front_end, compiler)))?;
    Ok(Compiled { shader, prerequisites: front_end.prerequisites()?, clang_time: Some(clang_time) })
}

/// Points an error at the HLSL. Debug information would slow every compile down, so it is asked
/// for only now.
fn locate(
    mut error: Diagnostic,
    job: &Job,
    front_end: &FrontEnd,
    mut compiler: Compiler,
) -> Diagnostic {
    if !compiler.options.debug.enabled() {
        compiler.options.debug.embed = true;
        let ir = front_end.with_lines().ok();
        let again = ir.and_then(|ir| compiler.compile(Source::new(IR_NAME, &ir)).err());
        error = again.unwrap_or(error);
    }
    match error.file == IR_NAME {
        true => {
            let code = error.source_line.map(|line| format!(", in clang's IR: {}", line.trim()));
            let message = error.message + &code.unwrap_or_default();
            Diagnostic::new(files::input_name(&job.input), message)
        }
        false => error,
    }
}
