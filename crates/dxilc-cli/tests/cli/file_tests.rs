//! Runs the cases in `tests/files`: IR with its commands and expectations in comments.
//!
//! A line `;--- name` starts a case. In each, `; RUN: [not] dxilc ARGUMENTS [| PREFIX]` runs the
//! command, where `%s` is the case and `%t` a scratch file; `not` demands exit status 1. Standard
//! error and then standard output must match the lines `; PREFIX:` (by default `; CHECK:`), which
//! work as in LLVM's FileCheck, with `-NEXT`, `-NOT`, `-COUNT-n`, `{{regex}}`, `[[NAME:regex]]`
//! and `[[NAME]]`. `DXILC_CASE` selects the cases whose `file:name` contains it.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;

use regex_lite::Regex;

use crate::{Folder, repository};

#[test]
fn behaviours() {
    run_folder("behaviours");
}

#[test]
fn programs() {
    run_folder("program");
}

#[test]
fn optimizer() {
    run_folder("optimizer");
}

fn run_folder(name: &str) {
    let wanted = std::env::var("DXILC_CASE").unwrap_or_default();
    let (folder, mut failures) = (Folder::new(), Vec::new());
    for entry in fs::read_dir(repository("crates/dxilc-cli/tests/files").join(name)).unwrap() {
        let entry = entry.unwrap();
        let text = fs::read_to_string(entry.path()).unwrap();
        assert!(text.contains(";--- "), "{entry:?} has no case");
        for case in text.split(";--- ").skip(1) {
            let title = format!("{}:{}", entry.file_name().display(), case.lines().next().unwrap());
            if title.contains(&wanted) {
                let outcome = run_case(&folder, &format!("; {case}"));
                failures.extend(outcome.err().map(|why| format!("{title}: {why}")));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn run_case(folder: &Folder, case: &str) -> Result<(), String> {
    folder.write("case.ll", case);
    let mut checked = 0;
    for line in case.lines().filter_map(|line| line.strip_prefix("; RUN: ")) {
        let (command, prefix) = line.split_once(" | ").unwrap_or((line, "CHECK"));
        let (start, arguments) = command.split_once("dxilc ").ok_or("a RUN line must run dxilc")?;
        let arguments = arguments.replace("%s", "case.ll").replace("%t", "scratch");
        let output = folder.dxilc(&arguments).output().unwrap();
        let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        let outcome = match output.status.code() == Some((start == "not ").into()) {
            true => check(case, prefix, &text),
            false => Err(output.status.to_string()),
        };
        checked += outcome.map_err(|why| format!("`{command}`: {why}\n{text}"))?;
    }
    if checked == 0 { Err("it checks nothing".into()) } else { Ok(()) }
}

/// Matches the directives with this prefix in order, and counts them.
fn check(case: &str, prefix: &str, output: &str) -> Result<usize, String> {
    let directives = case.lines().filter_map(|line| {
        let (kind, pattern) =
            line.trim().strip_prefix("; ")?.strip_prefix(prefix)?.split_once(':')?;
        (kind.is_empty() || kind.starts_with('-')).then_some((kind, pattern.trim()))
    });
    let (mut matcher, mut forbidden, mut count) = (Matcher::default(), Vec::new(), 0);
    let mut position = 0;
    for (kind, pattern) in directives {
        count += 1;
        let times = match kind {
            "" | "-NEXT" => 1,
            "-NOT" => 0,
            _ => kind.strip_prefix("-COUNT-").and_then(|it| it.parse().ok()).ok_or(kind)?,
        };
        forbidden.extend((times == 0).then_some(pattern));
        for _ in 0..times {
            let found = matcher.find(pattern, &output[position..]);
            let found = found.ok_or_else(|| format!("`{pattern}` is missing"))?;
            let skipped = &output[position..][..found.start];
            if kind == "-NEXT" && skipped.matches('\n').count() != 1 {
                return Err(format!("`{pattern}` is not on the next line"));
            }
            matcher.forbid(&mut forbidden, skipped)?;
            position += found.end;
        }
    }
    matcher.forbid(&mut forbidden, &output[position..]).map(|()| count)
}

#[derive(Default)]
struct Matcher {
    variables: HashMap<String, String>,
}

impl Matcher {
    fn forbid(&mut self, patterns: &mut Vec<&str>, text: &str) -> Result<(), String> {
        let present = patterns.drain(..).find(|pattern| self.find(pattern, text).is_some());
        present.map_or(Ok(()), |pattern| Err(format!("`{pattern}` is present")))
    }

    fn find(&mut self, pattern: &str, text: &str) -> Option<Range<usize>> {
        let pieces = Regex::new(r"\{\{(.+?)\}\}|\[\[(\w+):(.+?)\]\]|\[\[(\w+)\]\]|( +)|.").unwrap();
        let expression = pieces.replace_all(pattern, |piece: &regex_lite::Captures| {
            match [1, 2, 4, 5].map(|group| piece.get(group).map(|it| it.as_str())) {
                [Some(expression), ..] => format!("(?:{expression})"),
                [_, Some(name), ..] => format!("(?<{name}>{})", &piece[3]),
                [_, _, Some(name), _] => regex_lite::escape(&self.variables[name]),
                [.., Some(_)] => " +".to_owned(),
                _ => regex_lite::escape(&piece[0]),
            }
        });
        let expression = Regex::new(&format!("(?m){expression}")).unwrap();
        let captures = expression.captures(text)?;
        for name in expression.capture_names().flatten() {
            self.variables.insert(name.to_owned(), captures[name].to_owned());
        }
        captures.get(0).map(|whole| whole.range())
    }
}

#[test]
fn the_runner_notices_mismatches() {
    let passes = |case| check(case, "CHECK", "one 1\ntwo\nthree 1\n").is_ok();
    assert!(passes("; CHECK: one [[N:\\d]]\n; CHECK-NEXT: two\n; CHECK: three [[N]]"));
    assert!(!passes("; CHECK: two\n; CHECK: one"));
    assert!(!passes("; CHECK: one\n; CHECK-NEXT: three"));
    assert!(!passes("; CHECK: one\n; CHECK-NOT: t{{.}}o\n; CHECK: three"));
    assert!(!passes("; CHECK: two\n; CHECK-NOT: 1"));
    assert!(!passes("; CHECK-COUNT-3: 1"));
}
