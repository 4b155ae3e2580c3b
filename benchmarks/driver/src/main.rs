//! Gives every library that the benchmarks time the same command line:
//!
//! ```text
//! dxilc-bench TOOL INPUT OUTPUT SECONDS [PROFILE ENTRY [DXC FLAGS]]
//! ```
//!
//! The tool runs once and writes its result. It then repeats for `SECONDS`, if that is not zero,
//! and the best time is printed.

mod peers;

use std::hint::black_box;
use std::io::Write;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use anyhow::{Context, Result, bail};
use dxilc::{Compiler, Options, Source};

struct Job {
    input: String,
    output: String,
    duration: Duration,
    profile: String,
    entry: String,
    flags: Vec<String>,
}

impl Job {
    fn run(&self, mut work: impl FnMut(&[u8]) -> Result<Vec<u8>>) -> Result<()> {
        let input = fs::read(&self.input)?;
        fs::write(&self.output, work(&input)?)?;

        let mut best = Duration::MAX;
        let end = Instant::now() + self.duration;
        while Instant::now() < end {
            let start = Instant::now();
            black_box(work(&input)?);
            best = best.min(start.elapsed());
        }
        if !self.duration.is_zero() {
            writeln!(io::stdout(), "{}", best.as_secs_f64())?;
        }
        Ok(())
    }
}

fn compile(job: &Job) -> Result<()> {
    let target = ["-T", &job.profile, "-E", &job.entry];
    let flags = if job.profile.is_empty() { &[][..] } else { &target };
    let compiler = Compiler::new(Options::from_flags(flags.iter().copied())?);
    job.run(|input| Ok(compiler.compile(Source::new(&job.input, input))?.container))
}

fn validate(job: &Job) -> Result<()> {
    let compiler = Compiler::default();
    job.run(|input| match compiler.validate(Source::new(&job.input, input)) {
        Ok(_) => Ok(Vec::new()),
        Err(diagnostics) => bail!("{diagnostics:?}"),
    })
}

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let mut next = || arguments.next().context("usage: dxilc-bench TOOL INPUT OUTPUT SECONDS");
    let tool = next()?;
    let job = Job {
        input: next()?,
        output: next()?,
        duration: Duration::try_from_secs_f64(next()?.parse()?)?,
        profile: arguments.next().unwrap_or_default(),
        entry: arguments.next().unwrap_or_default(),
        flags: arguments.collect(),
    };
    match tool.as_str() {
        "dxilc" => compile(&job),
        "validate" => validate(&job),
        "dxc" => peers::dxc(&job),
        "dxv" => peers::dxv(&job),
        "naga-dxc" => peers::naga_then_dxc(&job),
        _ => bail!("unknown tool `{tool}`"),
    }
}
