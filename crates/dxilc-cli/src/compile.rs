//! The main command: one input to a container, and the files that go with it.

mod flags;
mod hlsl;
mod outputs;

use std::time::{Duration, Instant};

use dxilc::flags::{OPTIONS, OptionFlags, apply};
use dxilc::{Compiler, Diagnostic, Language, Options, Shader, Source};

pub(crate) use self::flags::FLAGS;
use crate::failure::{Failure, Result};
use crate::{arguments, files};

/// One compile's command line.
#[derive(Default)]
pub(crate) struct Job {
    input: String,
    /// From `-x`; `Some(None)` is HLSL.
    language: Option<Option<Language>>,
    options: Options,
    time_passes: bool,
    hlsl: hlsl::Settings,
    outputs: outputs::Settings,
}

/// A shader, and what the command knows about it besides.
struct Compiled {
    shader: Shader,
    /// The files that went into it, as the right-hand side of a Make rule.
    prerequisites: Vec<u8>,
    clang_time: Option<Duration>,
}

pub(crate) fn run(arguments: &[String], log: &mut String) -> Result {
    Job::parse(arguments)?.run(log)
}

impl Job {
    pub(crate) fn parse(arguments: &[String]) -> Result<Self> {
        let (mut job, mut options) = (Self::default(), OptionFlags::default());
        let mut applied = Vec::new();
        let inputs = arguments::parse_with(arguments, |flag, rest| {
            let found = match apply(OPTIONS, &mut options, flag, rest)? {
                None => apply(FLAGS, &mut job, flag, rest)?,
                found => found,
            };
            applied.extend(found);
            Ok(found.is_some())
        })?;
        job.input = arguments::one(&inputs, "one input file")?.into();
        job.outputs.pdb = options.pdb_path.clone();
        job.options = Options { time_passes: job.time_passes, ..options.finish()? };
        job.options.debug.arguments = Some(flags::recorded(&applied));
        job.outputs.settle(&job.input, &job.options)?;
        Ok(job)
    }

    /// Whether the job reads standard input or writes standard output.
    pub(crate) fn uses_standard_streams(&self) -> bool {
        self.input == files::STANDARD || self.outputs.paths().any(|path| path == files::STANDARD)
    }

    pub(crate) fn run(&self, log: &mut String) -> Result {
        let start = log.len();
        let result = self.compile(log).and_then(|compiled| {
            if self.time_passes {
                *log += &time_table(&compiled);
            }
            self.outputs.write(compiled, &self.options)
        });
        let Some(path) = &self.outputs.messages else { return result };
        let result = result.map_err(|failure| {
            failure.report(log);
            Failure::Logged
        });
        files::write(path, &log[start..])?;
        log.truncate(start);
        result
    }

    fn compile(&self, log: &mut String) -> Result<Compiled> {
        let compiler = Compiler::new(self.outputs.keeping_parts(&self.options));
        let language = self.language.unwrap_or_else(|| match self.input.as_str() {
            files::STANDARD => Some(Language::Llvm),
            path => Language::of_file(path),
        });
        let Some(language) = language else { return hlsl::compile(self, compiler, log) };
        let bytes = files::read(&self.input, self.options.limits.input_bytes)?;
        let source = Source { name: files::input_name(&self.input), bytes: &bytes, language };
        let shader = compiler.compile(source).map_err(|error| self.quoted(error))?;
        let mut prerequisites = String::from("\n");
        if self.input != files::STANDARD {
            prerequisites = format!(" {}\n", outputs::escape_for_make(&self.input));
        }
        Ok(Compiled { shader, prerequisites: prerequisites.into(), clang_time: None })
    }

    /// Adds the source line to a diagnostic that debug information has located.
    fn quoted(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if diagnostic.source_line.is_none()
            && diagnostic.position.is_some()
            && std::path::Path::new(&diagnostic.file).is_file()
            && let Ok(text) = files::read(&diagnostic.file, self.options.limits.input_bytes)
        {
            diagnostic.quote(&text);
        }
        diagnostic
    }
}

fn timed<T>(step: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (step(), start.elapsed())
}

fn time_table(compiled: &Compiled) -> String {
    let clang = compiled.clang_time.map(|time| ("clang", time));
    let steps = clang.iter().chain(compiled.shader.timings.steps());
    let total = ("total", steps.clone().map(|(_, time)| time).sum::<Duration>());
    let row = |(name, time): &(&str, Duration)| {
        let share = 100.0 * time.div_duration_f64(total.1);
        format!("{:10.3} ms {share:5.1}%  {name}\n", time.as_secs_f64() * 1e3)
    };
    steps.chain([&total]).map(row).collect()
}

fn in_identifier(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
