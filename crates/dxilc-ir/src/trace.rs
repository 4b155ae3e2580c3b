//! What source variables hold, and from where on.
//!
//! This is kept beside the code and never in it, so that it cannot change what a pass does. Its
//! values follow [`crate::Body::replace`]; its order is tied to the code by debug locations.

use crate::{InstData, Md, Value};

/// A value of a source variable, or its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// A `!DILocalVariable`.
    pub variable: Md,
    /// A location in the variable's scope, which tells its inlined copies apart.
    pub location: Md,
    /// Where in the variable the value lies, in bits.
    pub offset: u32,
    pub value: Value,
    /// The variable lives in memory, and `value` points to it.
    pub is_address: bool,
}

/// One step of a [`Trace`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Assignment(Assignment),
    /// An instruction with this location stood here.
    Code(Md),
    BlockEnd,
}

/// Assignments, among the code as it was when they were noted. Empty without debug info.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub marks: Vec<Mark>,
}

impl Trace {
    /// Notes an assignment, which takes effect before the next instruction noted.
    pub fn assign(&mut self, assignment: Assignment) {
        self.marks.push(Mark::Assignment(assignment));
    }

    /// Notes an instruction.
    pub fn pass(&mut self, data: &InstData) {
        self.marks.extend(data.origin.debug.expand().map(Mark::Code));
        self.marks.extend(data.op.is_terminator().then_some(Mark::BlockEnd));
    }

    /// Every assignment.
    pub fn assignments(&self) -> impl Iterator<Item = Assignment> {
        self.marks.iter().filter_map(|mark| match *mark {
            Mark::Assignment(assignment) => Some(assignment),
            _ => None,
        })
    }
}
