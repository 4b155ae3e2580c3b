//! `dxilc batch`: many compiles on all cores.

use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use dxilc::flags::{Action, Flag, flag, store};
use indicatif::ProgressBar;

use crate::compile::Job;
use crate::failure::{Failure, Result};
use crate::{arguments, files};

pub(crate) const FLAGS: &[Flag<Option<NonZeroUsize>>] = &[flag(
    "-j",
    "Compiles to run at once (default: one for each core)",
    Action::Value("N", |threads, n| {
        store(threads, n.parse::<NonZeroUsize>().map_err(|error| error.to_string())?)
    }),
)];

pub(crate) fn run(arguments: &[String], log: &mut String) -> Result {
    let (threads, operands) = arguments::parse(FLAGS, arguments)?;
    let list = arguments::one(&operands, "one list of command lines")?;
    let lines = arguments::read_lines(list)?.into_iter().zip(1..);
    let lines: Vec<_> = lines.filter(|(words, _)| !words.is_empty()).collect();
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);

    // The bar hides itself unless standard error is a terminal.
    let bar = ProgressBar::new(lines.len() as u64);
    let mut failed = 0;
    let compile = |(words, number): &(Vec<String>, usize)| {
        let outcome = compile(words, files::input_name(list), *number);
        bar.inc(1);
        outcome
    };
    in_order(&lines, threads, compile, |(succeeded, messages)| {
        failed += usize::from(!succeeded);
        if !messages.is_empty() {
            // With standard error closed, the shaders are still worth compiling.
            let _ = bar.suspend(|| std::io::stderr().write_all(messages.as_bytes()));
        }
    });
    bar.finish_and_clear();
    if failed > 0 {
        *log += &format!("dxilc: {failed} of {} compiles failed\n", lines.len());
        return Err(Failure::Logged);
    }
    Ok(())
}

/// Whether one line's compile succeeded, and its messages.
fn compile(words: &[String], list: &str, line: usize) -> (bool, String) {
    let mut log = String::new();
    let result = arguments::expand(words.to_vec()).and_then(|words| {
        let job = Job::parse(&words)?;
        if job.uses_standard_streams() {
            return Err(Failure::usage("a compile in a batch needs an input file and -Fo FILE"));
        }
        job.run(&mut log)
    });
    let failure = result.err().map(|failure| match failure {
        Failure::Usage(message) => Failure::at(&format!("{list}:{line}"), message),
        other => other,
    });
    (failure.map(|failure| failure.report(&mut log)).is_none(), log)
}

/// Does `work` on several threads, and hands `finish` each result as soon as all before it are in.
fn in_order<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    mut finish: impl FnMut(R),
) {
    let next = AtomicUsize::new(0);
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads.min(items.len())) {
            let (next, work) = (&next, &work);
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(item) = items.get(index) else { break };
                    let Ok(()) = sender.send((index, work(item))) else { break };
                }
            });
        }
        let (mut waiting, mut finished) = (BTreeMap::new(), 0);
        for (index, result) in results {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&finished) {
                finish(result);
                finished += 1;
            }
        }
    });
}
