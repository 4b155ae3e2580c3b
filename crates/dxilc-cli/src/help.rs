//! Help texts and shell completions, from the tables of commands and flags.

use dxilc::flags::{Action, Flag};

use crate::commands::{COMPILE, Command, NAMED};
use crate::failure::{Failure, Result};
use crate::{arguments, files};

const EXAMPLES: &str = "
Examples:
  dxilc blur.hlsl -T cs_6_0 -Fo blur.dxil
  dxilc blur.ll -Fh blur.h -Vn blur_dxil
  dxilc sky.wgsl -E fragment -Fo sky.dxil -Zi -Fd sky.pdb
  dxilc batch shaders.txt

A file named - is standard input or output, and @FILE stands for the words in FILE.
Without an output flag, the listing goes to standard output.
HLSL needs clang 21 or later: $DXILC_CLANG, or else the newest on PATH.
Exit status: 0 done, 1 input refused, 2 wrong usage.
";

#[derive(Clone, Copy, PartialEq)]
enum Support {
    Supported,
    NoEffect,
    Refused,
}

/// A flag, apart from what it acts on.
#[derive(Clone)]
pub(crate) struct Row {
    name: &'static str,
    value: Option<&'static str>,
    help: &'static str,
    support: Support,
}

pub(crate) fn rows<T>(flags: &[Flag<T>]) -> Vec<Row> {
    let row = |flag: &Flag<T>| Row {
        name: flag.name,
        value: flag.value_name(),
        help: flag.help,
        support: match flag.action {
            Action::Switch(_) | Action::Value(..) => Support::Supported,
            Action::NoEffect(_) => Support::NoEffect,
            Action::Refuse => Support::Refused,
        },
    };
    flags.iter().map(row).collect()
}

fn rows_with(command: &Command, support: Support) -> impl Iterator<Item = Row> {
    (command.flags)().into_iter().filter(move |row| row.support == support)
}

pub(crate) fn text(command: &Command) -> String {
    let main = command.name == COMPILE.name;
    let usage = ["dxilc", command.name, command.usage].join(" ").replace("  ", " ");
    let mut text = format!("{}\n\nUsage: {usage}\n", command.summary);
    if main {
        let commands = NAMED.iter().map(|c| (format!("{} {}", c.name, c.usage), c.summary));
        text += &section("Other commands, each with its own --help", commands);
    }
    let headings = [
        (Support::Supported, "Flags"),
        (Support::NoEffect, "Accepted without effect"),
        (Support::Refused, "Refused"),
    ];
    for (support, heading) in headings {
        let entry = |row: Row| (format!("{} {}", row.name, row.value.unwrap_or("")), row.help);
        text += &section(heading, rows_with(command, support).map(entry));
    }
    text + if main { EXAMPLES } else { "" }
}

fn section(heading: &str, entries: impl Iterator<Item = (String, &'static str)>) -> String {
    let lines: String = entries.map(|(term, help)| format!("  {term:30}  {help}\n")).collect();
    if lines.is_empty() { lines } else { format!("\n{heading}:\n{lines}") }
}

/// How a shell's script is put together. The script picks the words by the first argument.
struct Shell {
    name: &'static str,
    /// `CASES` stands for the cases, `COMMANDS` for the commands, `FLAGS` for a compile's flags.
    script: &'static str,
    /// `NAME` stands for a command, `FLAGS` for its flags.
    case: &'static str,
}

const SHELLS: &[Shell] = &[
    Shell {
        name: "bash",
        script: include_str!("../completions/dxilc.bash"),
        case: "        NAME) words='FLAGS' ;;\n",
    },
    Shell {
        name: "zsh",
        script: include_str!("../completions/dxilc.zsh"),
        case: "        NAME) flags=(FLAGS) ;;\n",
    },
    Shell {
        name: "fish",
        script: include_str!("../completions/dxilc.fish"),
        case: "        case NAME\n            string split ' ' -- 'FLAGS'\n",
    },
    Shell {
        name: "powershell",
        script: include_str!("../completions/dxilc.ps1"),
        case: "        'NAME' { 'FLAGS' }\n",
    },
];

pub(crate) fn completions(arguments: &[String], _log: &mut String) -> Result {
    const EXPECTED: &str = "one of bash, zsh, fish and powershell";
    let ((), operands) = arguments::parse(&[], arguments)?;
    let name = arguments::one(&operands, EXPECTED)?;
    let shell = SHELLS.iter().find(|shell| shell.name == name);
    let shell = shell.ok_or_else(|| Failure::usage(format!("expected {EXPECTED}")))?;
    let flags = |command| {
        let names = rows_with(command, Support::Supported).map(|row| row.name);
        names.chain(["--help"]).collect::<Vec<_>>().join(" ")
    };
    let case = |c| shell.case.replace("FLAGS", &flags(c)).replace("NAME", c.name);
    let commands: Vec<_> = NAMED.iter().map(|command| command.name).collect();
    let script = shell.script.replace("FLAGS", &flags(&COMPILE));
    let script = script.replace("COMMANDS", &commands.join(" "));
    files::print(script.replace("CASES\n", &NAMED.iter().map(case).collect::<String>()))
}
