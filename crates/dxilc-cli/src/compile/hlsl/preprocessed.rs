//! A source with its header and includes in one text, which clang can read again.

use std::fs;

use indexmap::IndexSet;

pub(super) struct Preprocessed {
    /// Of the macros, it keeps those that are strings: `-rootsig-define` may name one.
    pub text: String,
    /// The user's files that were included.
    includes: IndexSet<String>,
}

impl Preprocessed {
    /// `output` is what clang prints with `-E -dD`.
    pub(super) fn new(output: &str) -> Self {
        let (mut text, mut includes) = (String::new(), IndexSet::new());
        for line in output.lines() {
            if let Some(definition) = line.strip_prefix("#define ") {
                let is_string = definition.split(' ').nth(1).is_some_and(|it| it.starts_with('"'));
                text.extend(is_string.then_some(line));
            } else if let Some((number, name, flags)) = line_marker(line) {
                // Clang writes octal escapes that it cannot read.
                let quoted = name.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
                text += &format!("# {number}\"{quoted}\"{flags}");
                includes.extend((flags == " 1").then_some(name));
            } else {
                text += line;
            }
            text.push('\n');
        }
        Self { text, includes }
    }

    /// The name and text of each included file.
    pub(super) fn included_sources(&self) -> impl Iterator<Item = (String, String)> {
        let text = |name| Some(String::from_utf8_lossy(&fs::read(name).ok()?).into_owned());
        self.includes.iter().filter_map(move |name| Some((name.clone(), text(name)?)))
    }
}

/// The parts of a line such as `# 1 "a.h" 1`.
fn line_marker(line: &str) -> Option<(&str, String, &str)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once('"')?;
    let (escaped, flags) = rest.rsplit_once('"')?;
    let (mut rest, mut name) = (escaped.as_bytes(), Vec::new());
    while !rest.is_empty() {
        let (byte, length) = match *rest {
            [b'\\', a @ b'0'..=b'3', b, c, ..] => ((a & 3) << 6 | (b & 7) << 3 | c & 7, 4),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte, ..] => (byte, 2),
            _ => (rest[0], 1),
        };
        name.push(byte);
        rest = &rest[length..];
    }
    Some((number, String::from_utf8_lossy(&name).into_owned(), flags))
}
