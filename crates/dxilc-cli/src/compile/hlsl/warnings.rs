//! Warnings that dxilc turns on for itself, since some mark code that clang gets wrong.

use std::ffi::OsString;

/// The groups to turn on. A second run of clang gives the user those that are wanted.
const GROUPS: [&str; 4] =
    ["literal-conversion", "bool-operation", "float-conversion", "sign-conversion"];

/// Flags for a run whose messages go through [`sift`].
pub(super) fn flags() -> impl Iterator<Item = String> {
    GROUPS.iter().flat_map(|group| [format!("-W{group}"), format!("-Wno-error={group}")])
}

pub(super) fn turns_some_on(flag: &OsString) -> bool {
    let name = flag.to_str().and_then(|flag| flag.strip_prefix("-W"));
    name.is_some_and(|name| name != "error" && !name.starts_with("no-"))
}

/// A warning with its source lines and notes.
pub(super) struct Warning {
    pub text: String,
    /// Its flag without the `-W`.
    pub name: String,
}

impl Warning {
    /// Whether [`flags`] turned it on, or may have.
    pub(super) fn is_ours(&self) -> bool {
        let is_float =
            ["float-zero-conversion", "float-overflow-conversion"].contains(&&*self.name);
        is_float || GROUPS.contains(&&*self.name)
    }
}

/// Takes the warnings that `is_unwanted` picks out of clang's messages.
pub(super) fn sift(messages: &mut String, is_unwanted: impl Fn(&Warning) -> bool) -> Vec<Warning> {
    let lines: Vec<&str> = messages.split_inclusive('\n').collect();
    let is_inclusion = |line: &str| line.starts_with("In file included from ");
    let continues = |last: &&str, line: &&str| {
        is_inclusion(last) || line.starts_with(' ') || line.contains(": note: ")
    };
    let (mut kept, mut taken) = (String::new(), Vec::new());
    for message in lines.chunk_by(continues) {
        let head = message.iter().find(|line| !is_inclusion(line)).unwrap_or(&"");
        let name = head.trim_end().rsplit_once(" [-W").map_or("", |it| it.1.trim_end_matches(']'));
        let warning = Warning { text: message.concat(), name: name.to_owned() };
        if head.contains(": warning: ") && is_unwanted(&warning) {
            taken.push(warning);
        } else if taken.is_empty() || !head.trim_end().ends_with(" generated.") {
            kept += &warning.text;
        }
    }
    *messages = kept;
    taken
}
