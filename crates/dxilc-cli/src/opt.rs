//! `dxilc opt`: single passes, under LLVM's names.

use dxilc::flags::Action::{NoEffect, Switch, Value};
use dxilc::flags::{self, Flag, OptionFlags, flag, store};
use dxilc::{Compiler, Source};

use crate::failure::Result;
use crate::{arguments, files};

#[derive(Default)]
pub(crate) struct Settings {
    passes: Option<String>,
    output: Option<String>,
    disable_output: bool,
}

#[rustfmt::skip]
pub(crate) const FLAGS: &[Flag<Settings>] = &[
    flag("-passes", "The passes to run, in order", Value("A,B", set_passes)),
    flag("-o", "Write the module here, not to standard output", Value("FILE", |s, v| store(&mut s.output, v))),
    flag("-disable-output", "Do not write the module", Switch(|s| s.disable_output = true)),
    flag("-S", "The module is always written as text", NoEffect(None)),
];

fn set_passes(settings: &mut Settings, names: &str) -> std::result::Result<(), String> {
    let known: Vec<_> = dxilc::pass_names().collect();
    match names.split_terminator(',').find(|name| !known.contains(name)) {
        Some(name) => Err(format!("there is no pass `{name}`; there are {}", known.join(", "))),
        None => store(&mut settings.passes, names),
    }
}

pub(crate) fn run(arguments: &[String], log: &mut String) -> Result {
    let (mut settings, mut options) = (Settings::default(), OptionFlags::default());
    let inputs = arguments::parse_with(arguments, |flag, rest| {
        Ok(flags::apply(FLAGS, &mut settings, flag, rest)?.is_some()
            || flags::apply(flags::OPTIONS, &mut options, flag, rest)?.is_some())
    })?;
    let compiler = Compiler::new(options.finish()?);
    let input = arguments::one(&inputs, "one input file")?;
    let bytes = files::read(input, compiler.options.limits.input_bytes)?;
    let passes: Vec<_> = settings.passes.iter().flat_map(|all| all.split_terminator(',')).collect();
    let output = compiler.run_passes(Source::new(files::input_name(input), &bytes), &passes)?;
    *log += &output.report;
    if settings.disable_output {
        return Ok(());
    }
    files::write(settings.output.as_deref().unwrap_or(files::STANDARD), output.module)
}
