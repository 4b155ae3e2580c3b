//! What source variables hold, and from where on.
//!
//! This is kept beside the code and never in it, so that it cannot change what a pass does. Its
//! values follow [`crate::Body::replace`]; its order is tied to the code by debug locations.

use crate::{Body, Inst, InstData, Md, Op, Value};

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
    pub kind: AssignmentKind,
}

/// How the value of an [`Assignment`] relates to its variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignmentKind {
    Value,
    /// The variable lives in memory, and the value points to it.
    Address,
    /// The value points to an array of scalars that lie this many bits apart in the variable.
    Elements(u32),
}

/// One step of a [`Trace`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Assignment(Assignment),
    /// An instruction with this location stood here.
    Code(Md),
    BlockEnd,
}

/// Where an assignment belongs, by the location of code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    Before(Md),
    After(Md),
    /// At the start of a block of which no code is left.
    BlockStart,
    /// Further on in such a block.
    Lost,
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

    /// Ties each assignment to the next code of its block that is still there, or else to the last.
    pub fn anchored(&self, is_present: impl Fn(Md) -> bool) -> Vec<(Anchor, Assignment)> {
        let mut anchored = Vec::new();
        let (mut settled, mut fallback) = (0, Anchor::BlockStart);
        for &mark in &self.marks {
            match mark {
                Mark::Assignment(assignment) => anchored.push((fallback, assignment)),
                Mark::Code(location) if is_present(location) => {
                    anchored[settled..].iter_mut().for_each(|it| it.0 = Anchor::Before(location));
                    (settled, fallback) = (anchored.len(), Anchor::After(location));
                }
                Mark::Code(_) if fallback == Anchor::BlockStart => fallback = Anchor::Lost,
                Mark::Code(_) => {}
                Mark::BlockEnd => (settled, fallback) = (anchored.len(), Anchor::BlockStart),
            }
        }
        anchored
    }

    /// Every assignment.
    pub fn assignments(&self) -> impl Iterator<Item = Assignment> {
        self.marks.iter().filter_map(|mark| match *mark {
            Mark::Assignment(assignment) => Some(assignment),
            _ => None,
        })
    }
}

impl Body {
    /// Notes an instruction in the trace.
    pub fn trace_past(&mut self, inst: Inst) {
        let (anchor, ends_block) = (self[inst].anchor(), self[inst].op.is_terminator());
        self.trace.marks.extend(anchor.map(Mark::Code));
        self.trace.marks.extend(ends_block.then_some(Mark::BlockEnd));
    }
}

impl InstData {
    /// The location by which a trace knows this. Phis borrow theirs, and locals are moved.
    pub fn anchor(&self) -> Option<Md> {
        self.origin.debug.expand().filter(|_| !matches!(self.op, Op::Phi | Op::Alloca(_)))
    }
}
