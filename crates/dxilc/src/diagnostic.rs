//! Refusals as data, and as text.

use std::fmt;
use std::path::Path;

use dxilc_ir::{Context, SourcePosition};

use crate::Source;

/// Characters shown on each side of the caret; IR and generated code have very long lines.
const EXCERPT_RADIUS: usize = 120;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// A place in a text. Both numbers start at 1, and columns count bytes, as clang's do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Why an input was refused. It displays as a compiler's message, with the line and a caret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    /// The source's name, or the file that its debug information points to.
    pub file: String,
    /// None if the cause is the input as a whole, or lies in binary input.
    pub position: Option<Position>,
    /// The text of the line. None where it lies in another file: see [`Diagnostic::quote`].
    pub source_line: Option<String>,
}

impl Diagnostic {
    /// A diagnostic about a file as a whole.
    pub fn new(file: &str, message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), file: file.into(), position: None, source_line: None }
    }

    /// Takes the source line from `text`, the contents of [`Diagnostic::file`].
    pub fn quote(&mut self, text: &[u8]) {
        let mut lines = without_mark(text).split(|&byte| byte == b'\n');
        let line = self.position.and_then(|position| lines.nth(position.line.checked_sub(1)?));
        self.source_line = line.map(|line| String::from_utf8_lossy(line.trim_ascii_end()).into());
    }

    /// Locates an error by its debug location if it has one, and otherwise in `source`.
    pub(crate) fn locate(error: &dxilc_ir::Error, source: Source, cx: Option<&Context>) -> Self {
        let mut diagnostic = Self::new(source.name, &error.message);
        let debug = cx.zip(error.origin.debug.expand());
        let place =
            debug.and_then(|(cx, at)| cx.source_positions(at).find(|place| place.line != 0));
        match place {
            Some(SourcePosition { directory, file, line, column }) if file != source.name => {
                let directory = Path::new(if directory == "." { "" } else { directory });
                diagnostic.file = directory.join(file).display().to_string();
                let column = (column as usize).max(1);
                diagnostic.position = Some(Position { line: line as usize, column });
            }
            _ => {
                diagnostic.position = error.origin.offset().and_then(|at| position(source, at));
                diagnostic.quote(source.bytes);
            }
        }
        diagnostic
    }
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

fn position(source: Source, offset: usize) -> Option<Position> {
    let mut lines = without_mark(source.bytes.get(..offset)?).rsplit(|&byte| byte == b'\n');
    let column = lines.next()?.len() + 1;
    Some(Position { line: lines.count() + 1, column })
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Position { line, column }) = self.position else {
            return write!(f, "{}: error: {}", self.file, self.message);
        };
        write!(f, "{}:{line}:{column}: error: {}", self.file, self.message)?;
        let Some(text) = &self.source_line else { return Ok(()) };
        let caret = text.char_indices().take_while(|&(at, _)| at + 1 < column).count();
        let first = caret.saturating_sub(EXCERPT_RADIUS);
        let excerpt = text.chars().skip(first).take(2 * EXCERPT_RADIUS);
        let shown = |c: char| if c.is_control() && c != '\t' { '\u{FFFD}' } else { c };
        let blank = |c: char| if c == '\t' { c } else { ' ' };
        let indent: String = excerpt.clone().take(caret - first).map(blank).collect();
        write!(f, "\n{}\n{indent}^", excerpt.map(shown).collect::<String>())
    }
}

impl std::error::Error for Diagnostic {}
