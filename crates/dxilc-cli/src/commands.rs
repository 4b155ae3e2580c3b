//! The table of commands.

use std::path::Path;

use dxilc::flags::OPTIONS;

use crate::failure::{Failure, Result};
use crate::help::{self, Row, rows};
use crate::{arguments, batch, compile, files, header, inspect, opt};

pub(crate) struct Command {
    /// Empty for compiling, which needs no word.
    pub(crate) name: &'static str,
    pub(crate) usage: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) flags: fn() -> Vec<Row>,
    pub(crate) run: fn(&[String], &mut String) -> Result,
}

pub(crate) const COMPILE: Command = Command {
    name: "",
    usage: "INPUT [FLAGS]",
    summary: "Compile HLSL, LLVM IR, WGSL or SPIR-V to validated, signed DXIL",
    flags: || [rows(OPTIONS), rows(compile::FLAGS)].concat(),
    run: compile::run,
};

pub(crate) const NAMED: &[Command] = &[
    Command {
        name: "batch",
        usage: "LIST [-j N]",
        summary: "Compile on all cores; each line of LIST is one command line",
        flags: || rows(batch::FLAGS),
        run: batch::run,
    },
    Command {
        name: "validate",
        usage: "FILE... [--sign]",
        summary: "Check containers against Microsoft's rules",
        flags: || rows(inspect::SIGN),
        run: inspect::validate,
    },
    Command {
        name: "dis",
        usage: "FILE [-o OUT]",
        summary: "Print a container as text",
        flags: || rows(inspect::OUTPUT),
        run: inspect::disassemble,
    },
    Command {
        name: "asm",
        usage: "FILE -o OUT",
        summary: "Turn that text into a validated, signed container",
        flags: || rows(inspect::OUTPUT),
        run: inspect::assemble,
    },
    Command {
        name: "info",
        usage: "FILE [--json]",
        summary: "Show a container's stage, bindings, signatures, flags and parts",
        flags: || rows(inspect::JSON),
        run: inspect::info,
    },
    Command {
        name: "opt",
        usage: "INPUT -passes=A,B [FLAGS]",
        summary: "Run single passes on LLVM IR",
        flags: || [rows(opt::FLAGS), rows(OPTIONS)].concat(),
        run: opt::run,
    },
    Command {
        name: "headers",
        usage: "FOLDER",
        summary: "Write hlsl.h, for running clang by hand",
        flags: Vec::new,
        run: headers,
    },
    Command {
        name: "completions",
        usage: "SHELL",
        summary: "Print completions for bash, zsh, fish or powershell",
        flags: Vec::new,
        run: help::completions,
    },
];

/// The command that a command line names, and its arguments.
pub(crate) fn select(arguments: &[String]) -> (&'static Command, &[String]) {
    let named = arguments.split_first().and_then(|(first, rest)| {
        Some((NAMED.iter().find(|command| command.name == first)?, rest))
    });
    named.unwrap_or((&COMPILE, arguments))
}

fn headers(arguments: &[String], _log: &mut String) -> Result {
    let ((), operands) = arguments::parse(&[], arguments)?;
    let folder = arguments::one(&operands, "one folder")?;
    std::fs::create_dir_all(folder).map_err(|error| Failure::at(folder, error))?;
    files::write(&Path::new(folder).join(header::NAME).to_string_lossy(), header::whole())
}
