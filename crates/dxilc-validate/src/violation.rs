//! A broken rule, and where it is broken.

use std::fmt;

use dxilc_ir::Origin;

use crate::Rule;

/// One breach of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    pub rule: Rule,
    /// What was found in place of what the rule demands. May be empty.
    pub detail: String,
    /// The instruction, function, resource or the like; empty for the whole module.
    pub subject: String,
    /// Where the subject comes from, in terms of the module that [`crate::check_module`] got.
    pub origin: Origin,
    /// Where a container's debug information puts the subject. It is not displayed.
    pub position: Option<Position>,
}

/// A place in a shader's source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Violation {
    /// A violation by the module or container as a whole.
    pub(crate) fn new(rule: Rule, detail: impl fmt::Display) -> Self {
        let (detail, origin) = (detail.to_string(), Origin::default());
        Self { rule, detail, subject: String::new(), origin, position: None }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.rule, self.rule.text())?;
        if !self.detail.is_empty() {
            write!(f, ": {}", self.detail)?;
        }
        if !self.subject.is_empty() {
            write!(f, " (at {})", self.subject)?;
        }
        Ok(())
    }
}

impl std::error::Error for Violation {}
