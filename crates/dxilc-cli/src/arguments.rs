//! Command lines: response files, and telling flags from files.

use std::path::Path;

use dxilc::flags::{self, Flag, UsageError};

use crate::failure::{Failure, Result};
use crate::files;

/// Replaces each `@FILE` by the words in that file.
pub(crate) fn expand(arguments: Vec<String>) -> Result<Vec<String>> {
    let mut expanded = Vec::with_capacity(arguments.len());
    for argument in arguments {
        match argument.strip_prefix('@') {
            Some(path) => expanded.extend(read_lines(path)?.into_iter().flatten()),
            None => expanded.push(argument),
        }
    }
    Ok(expanded)
}

/// The words on each line of a file.
pub(crate) fn read_lines(path: &str) -> Result<Vec<Vec<String>>> {
    let bytes = files::read(path, dxilc::Limits::default().input_bytes)?;
    let text = str::from_utf8(&bytes).map_err(|error| Failure::at(path, error))?;
    let lines = text.trim_start_matches('\u{FEFF}').lines().zip(1..);
    let unclosed = |number| Failure::usage(format!("{path}:{number}: a quote is not closed"));
    lines.map(|(line, number)| split(line).ok_or_else(|| unclosed(number))).collect()
}

/// Splits a line at spaces outside double quotes. A backslash is special only before a quote,
/// so that Windows paths need no escapes. A word that starts with `#` starts a comment.
fn split(line: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quoted = false;
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '#' if word.is_none() => break,
            '"' => {
                quoted = !quoted;
                word.get_or_insert_default();
            }
            '\\' => word.get_or_insert_default().push(characters.next_if_eq(&'"').unwrap_or('\\')),
            _ if character.is_ascii_whitespace() && !quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    (!quoted).then_some(words)
}

pub(crate) type Rest<'a, 'b> = &'b mut dyn Iterator<Item = &'a str>;

/// Offers each flag to `apply`, and returns the other arguments.
pub(crate) fn parse_with<'a>(
    arguments: &'a [String],
    mut apply: impl FnMut(&'a str, Rest<'a, '_>) -> std::result::Result<bool, UsageError>,
) -> Result<Vec<&'a str>> {
    let mut operands = Vec::new();
    let mut rest = arguments.iter().map(String::as_str);
    while let Some(argument) = rest.next() {
        let dashed = argument.starts_with('-') && argument != files::STANDARD;
        // `/Data/a.hlsl` is a file if it exists, and otherwise defines a macro, as in dxc.
        let slashed = argument.starts_with('/') && !Path::new(argument).exists();
        if argument == "--" {
            operands.extend(&mut rest);
        } else if (dashed || slashed) && apply(argument, &mut rest)? {
        } else if dashed {
            return Err(Failure::usage(format!("unknown flag `{argument}`")));
        } else {
            operands.push(argument);
        }
    }
    Ok(operands)
}

/// Parses the arguments of a command that has one table of flags.
pub(crate) fn parse<'a, T: Default>(
    table: &[Flag<T>],
    arguments: &'a [String],
) -> Result<(T, Vec<&'a str>)> {
    let mut settings = T::default();
    let operands = parse_with(arguments, |flag, rest| {
        Ok(flags::apply(table, &mut settings, flag, rest)?.is_some())
    })?;
    Ok((settings, operands))
}

/// The only operand, which is described as `what`.
pub(crate) fn one<'a>(operands: &[&'a str], what: &str) -> Result<&'a str> {
    match operands {
        [only] => Ok(only),
        [] => Err(Failure::usage(format!("expected {what}"))),
        [first, second, ..] => {
            Err(Failure::usage(format!("expected {what}, but got both `{first}` and `{second}`")))
        }
    }
}
