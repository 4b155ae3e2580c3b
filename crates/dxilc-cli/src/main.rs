//! The `dxilc` command.

mod arguments;
mod batch;
mod clang;
mod commands;
mod compile;
mod failure;
mod files;
mod header;
mod help;
mod inspect;
mod opt;
mod panics;

use std::io::Write;
use std::process::ExitCode;

use failure::{Failure, Result};

/// What Rust itself exits with.
const PANIC_STATUS: u8 = 101;

fn main() -> ExitCode {
    let mut log = String::new();
    let status = match panics::held_back(|| run(&mut log)) {
        Ok(Ok(())) => 0,
        Ok(Err(failure)) => failure.report(&mut log),
        Err(panics) => {
            log += &panics;
            PANIC_STATUS
        }
    };
    // With standard error closed there is nobody left to tell.
    let _ = std::io::stderr().write_all(log.as_bytes());
    ExitCode::from(status)
}

fn run(log: &mut String) -> Result {
    let arguments = std::env::args_os().skip(1).map(|argument| {
        argument.into_string().map_err(|text| Failure::usage(format!("{text:?} is not Unicode")))
    });
    let arguments = arguments::expand(arguments.collect::<Result<_>>()?)?;
    let (command, arguments) = commands::select(&arguments);
    if arguments.iter().any(|a| matches!(a.as_str(), "--help" | "-help" | "-h" | "-?" | "/?")) {
        return files::print(help::text(command));
    }
    if matches!(arguments, [only] if only == "--version") {
        return files::print(concat!("dxilc ", env!("CARGO_PKG_VERSION"), "\n"));
    }
    (command.run)(arguments, log)
}
