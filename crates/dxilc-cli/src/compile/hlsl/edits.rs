//! Text put around expressions and declarations of a preprocessed source.

use std::collections::BTreeSet;
use std::ops::Range;

/// A template has a node for each of its instances, so an edit that is repeated counts once.
#[derive(Default)]
pub(super) struct Edits(BTreeSet<Insertion>);

/// In the order of these fields, calls nest as their arguments do.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Insertion {
    offset: usize,
    opens: bool,
    rank: (isize, isize),
    /// How many bytes of the source give way to the text.
    replaced: usize,
    text: String,
}

impl Edits {
    /// Makes an expression the argument of `function`. On one span, a higher `layer` is outside.
    pub(super) fn call(&mut self, function: &str, span: Range<usize>, layer: isize) {
        let (length, text) = (span.len() as isize, format!(" {function}("));
        self.0.extend([
            Insertion {
                offset: span.start,
                opens: true,
                rank: (-length, -layer),
                text,
                replaced: 0,
            },
            Insertion {
                offset: span.end,
                opens: false,
                rank: (length, layer),
                text: ")".into(),
                replaced: 0,
            },
        ]);
    }

    pub(super) fn replace(&mut self, span: Range<usize>, text: impl Into<String>) {
        let (offset, replaced, text) = (span.start, span.len(), text.into());
        self.0.insert(Insertion { offset, opens: true, rank: (isize::MIN, 0), text, replaced });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn apply(self, source: &str) -> String {
        let (mut edited, mut done) = (String::new(), 0);
        for Insertion { offset, text, replaced, .. } in self.0 {
            edited.extend([source.get(done..offset).unwrap_or_default(), &text]);
            done = done.max(offset + replaced);
        }
        edited + source.get(done..).unwrap_or_default()
    }
}
