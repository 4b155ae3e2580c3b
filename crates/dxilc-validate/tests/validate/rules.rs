//! Runs the cases in `tests/rules`. Each file is a valid module, then a line for each case:
//!
//! ```text
//! ;; Group.Rule: old => new | old => new
//! ```
//!
//! Each edit replaces the first `old`, and `\n` starts a line. The edited module must break the
//! rule, or none if the case is named `valid`. Ops are declared for it.

use std::process::Command;

use dxilc_validate::Rule;

use crate::assemble::{assemble, files, in_crate, violations};
use crate::containers::PART_CASES;

struct Case {
    /// Where it is, for a failure's message.
    label: String,
    expected: String,
    text: String,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (name, file) in files() {
        let mut pieces = file.split(";; ");
        let module = pieces.next().unwrap();
        cases.push(Case { label: name.clone(), expected: "valid".into(), text: module.into() });
        for line in pieces.map(str::trim) {
            let (expected, edits) = line.split_once(": ").unwrap();
            let text = edits.split(" | ").fold(module.to_owned(), |text, edit| {
                let (old, new) = edit.split_once(" => ").unwrap();
                assert!(text.contains(old), "{name} has no `{old}`");
                text.replacen(old, &new.replace("\\n", "\n"), 1)
            });
            cases.push(Case { label: format!("{name}: {line}"), expected: expected.into(), text });
        }
    }
    cases
}

#[test]
fn each_case_breaks_its_rule() {
    let mut failures = String::new();
    for Case { label, expected, text } in cases() {
        let found = violations(&assemble(&text));
        let is_met = match expected.as_str() {
            "valid" => found.is_empty(),
            _ => found.iter().any(|violation| violation.rule.to_string() == expected),
        };
        if !is_met {
            failures += &format!("{label}\n");
            failures.extend(found.iter().map(|violation| format!("    found {violation}\n")));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn each_rule_has_a_case() {
    let cases = cases();
    let is_tested = |rule: Rule| {
        cases.iter().any(|case| case.expected == rule.to_string())
            || PART_CASES.iter().any(|case| case.0 == rule)
    };
    assert_eq!(
        Vec::from_iter(Rule::ALL.iter().filter(|&&rule| !is_tested(rule))),
        [] as [&Rule; 0]
    );
}

#[test]
#[ignore = "needs DXC's library: run conformance/setup"]
fn microsofts_validator_gives_the_same_verdicts() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("case.dxil");
    let dxc = || Command::new(in_crate("../../conformance/dxc.py"));
    let knows_6_9 = dxc().arg("version").output().unwrap().stdout != b"1.8\n";
    let mut failures = String::new();
    for case in
        cases().iter().filter(|case| knows_6_9 || !case.label.starts_with("shader-model-6.9"))
    {
        std::fs::write(&file, assemble(&case.text)).unwrap();
        let run = dxc().arg("validate").arg(&file).output().unwrap();
        if run.status.success() != (case.expected == "valid") {
            failures += &format!("{}\n{}", case.label, String::from_utf8_lossy(&run.stderr));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
