//! The commands that work on containers: `validate`, `dis`, `asm` and `info`.

use dxilc::flags::Action::{Switch, Value};
use dxilc::flags::{Flag, flag, store};
use dxilc::{Compiler, Source};

use crate::failure::{Failure, Result};
use crate::{arguments, files};

pub(crate) const SIGN: &[Flag<bool>] =
    &[flag("--sign", "Sign each valid container in place", Switch(|sign| *sign = true))];
pub(crate) const JSON: &[Flag<bool>] = &[flag("--json", "Print JSON", Switch(|json| *json = true))];
pub(crate) const OUTPUT: &[Flag<Option<String>>] =
    &[flag("-o", "Write the result here", Value("FILE", |path, v| store(path, v)))];

pub(crate) fn validate(arguments: &[String], log: &mut String) -> Result {
    let (sign, paths) = arguments::parse(SIGN, arguments)?;
    if paths.is_empty() {
        return Err(Failure::usage("expected one or more containers"));
    }
    let mut result = Ok(());
    for path in paths {
        if let Err(failure) = validate_file(path, sign, log) {
            failure.report(log);
            result = Err(Failure::Logged);
        }
    }
    result
}

fn validate_file(path: &str, sign: bool, log: &mut String) -> Result {
    if sign {
        return files::write(path, with_file(path, Compiler::sign)?);
    }
    if !with_file(path, Compiler::validate)?.signed {
        let name = files::input_name(path);
        *log += &format!("{name}: note: it is valid, but has no digest; --sign adds one\n");
    }
    Ok(())
}

pub(crate) fn disassemble(arguments: &[String], _log: &mut String) -> Result {
    let (output, paths) = arguments::parse(OUTPUT, arguments)?;
    let listing = with_file(arguments::one(&paths, "one container")?, Compiler::disassemble)?;
    files::write(output.as_deref().unwrap_or(files::STANDARD), listing)
}

pub(crate) fn assemble(arguments: &[String], _log: &mut String) -> Result {
    let (output, paths) = arguments::parse(OUTPUT, arguments)?;
    let input = arguments::one(&paths, "one listing")?;
    let output = output.ok_or(Failure::usage("expected -o and the container's path"))?;
    files::write(&output, with_file(input, Compiler::assemble)?)
}

pub(crate) fn info(arguments: &[String], _log: &mut String) -> Result {
    let (json, paths) = arguments::parse(JSON, arguments)?;
    let reflection = with_file(arguments::one(&paths, "one container")?, Compiler::inspect)?;
    files::print(if json { reflection.to_json() } else { reflection.to_string() })
}

fn with_file<T, E: Into<Failure>>(
    path: &str,
    action: impl FnOnce(&Compiler, Source) -> std::result::Result<T, E>,
) -> Result<T> {
    let compiler = Compiler::default();
    let bytes = files::read(path, compiler.options.limits.input_bytes)?;
    action(&compiler, Source::new(files::input_name(path), &bytes)).map_err(Into::into)
}
