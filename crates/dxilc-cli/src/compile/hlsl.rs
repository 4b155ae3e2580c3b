//! Compiling HLSL: what clang is told, and how errors find their way back to the source.

use std::ffi::OsString;

use dxilc::spec::Version;
use dxilc::{Compiler, Diagnostic, Options, Source};

use super::dialect::Dialect;
use super::{Compiled, Job, timed};
use crate::clang::{Clang, front_end};
use crate::failure::{Failure, Result};
use crate::files;

/// The name of clang's output in diagnostics; no file has it.
const IR_NAME: &str = "<clang's IR>";
/// The target of clang's Make rule, which gives way to the real one.
const RULE_TARGET: &str = "shader";
/// What clang writes for every profile, even those that need a later validator.
const CLANG_VALIDATOR: Version = Version::new(1, 8);

/// The user's flags for clang.
#[derive(Default)]
pub(super) struct Settings {
    flags: Vec<OsString>,
    pub dialect: Dialect,
}

impl Settings {
    pub(super) fn pass(&mut self, flags: &[&str]) {
        self.flags.extend(flags.iter().map(OsString::from));
    }

    pub(super) fn pass_value(&mut self, flags: &[&str]) -> std::result::Result<(), String> {
        self.pass(flags);
        Ok(())
    }

    fn command_line(&self, options: &Options, dialect: Dialect) -> Result<Vec<OsString>> {
        let profile = options.profile.ok_or(Failure::usage("HLSL needs a profile: -T cs_6_0"))?;
        let mut flags: Vec<OsString> = vec!["-T".into(), profile.to_string().into()];
        if let Some(entry) = &options.entry {
            flags.extend(["-E".into(), entry.into()]);
        }
        if options.strict_floats {
            // All that clang's own -Gis does, without its warnings.
            flags.extend(front_end(["-ffp-contract=off"]));
        }
        flags.extend(dialect.flags().chain(self.flags.iter().cloned()));
        Ok(flags)
    }
}

pub(super) fn compile(job: &Job, mut compiler: Compiler, log: &mut String) -> Result<Compiled> {
    let options = &mut compiler.options;
    options.is_clang_hlsl = true;
    let needed = options.profile.map(|profile| Version::new(1, profile.model.minor));
    options.validator_version = options.validator_version.or(needed.max(Some(CLANG_VALIDATOR)));

    let mut plain_flags = job.hlsl.command_line(options, job.hlsl.dialect)?;
    let clang = Clang::new(&job.input, &plain_flags, options.limits.input_bytes)?;
    let (rule, has_debug) = (clang.scratch_file("dependencies"), options.debug.enabled());
    let translate = |plain_flags: &[OsString], messages: &mut String| {
        let mut flags = plain_flags.to_vec();
        if has_debug {
            flags.push("-Zi".into());
            // Before version 23, clang embeds sources only in this way.
            flags.extend(front_end(["-dwarf-version=5", "-gembed-source"]));
        }
        if job.outputs.dependencies.is_some() {
            flags.extend(front_end(["-MT", RULE_TARGET, "-dependency-file"]));
            flags.extend(front_end([&rule]));
        }
        clang.compile(&flags, messages)
    };
    let mut messages = String::new();
    let (ir, clang_time) = timed(|| {
        let first_try = translate(&plain_flags, &mut messages);
        let is_dialect = first_try.is_err() && Dialect::may_explain(&messages);
        let Some(Ok(source)) = is_dialect.then(|| clang.preprocess(&plain_flags)) else {
            return first_try;
        };
        messages.clear();
        let dialect = job.hlsl.dialect.survey(&source).map_err(|why| clang.failure(why))?;
        options.strict_floats |= dialect.has_precise;
        plain_flags = job.hlsl.command_line(options, dialect)?;
        translate(&plain_flags, &mut messages)
    });
    *log += &messages;
    let shader = compiler
        .compile(Source::new(IR_NAME, &ir?))
        .map_err(|error| job.quoted(locate(error, job, &clang, plain_flags, compiler)))?;

    let mut prerequisites = Vec::new();
    if job.outputs.dependencies.is_some() {
        let rule = std::fs::read(rule).map_err(|error| {
            Failure::at(&job.input, format_args!("clang listed no dependencies: {error}"))
        })?;
        prerequisites.extend(rule.iter().skip(RULE_TARGET.len() + ":".len()));
    }
    Ok(Compiled { shader, prerequisites, clang_time: Some(clang_time) })
}

/// Points an error at the HLSL. Debug information would slow every compile down, so it is asked
/// for only now.
fn locate(
    mut error: Diagnostic,
    job: &Job,
    clang: &Clang,
    mut flags: Vec<OsString>,
    mut compiler: Compiler,
) -> Diagnostic {
    if !compiler.options.debug.enabled() {
        compiler.options.debug.embed = true;
        flags.push("-Zi".into());
        let ir = clang.compile(&flags, &mut String::new()).ok();
        let again = ir.and_then(|ir| compiler.compile(Source::new(IR_NAME, &ir)).err());
        error = again.unwrap_or(error);
    }
    match error.file == IR_NAME {
        true => Diagnostic::new(files::input_name(&job.input), error.message),
        false => error,
    }
}
