//! Inserts instructions in front of those that a walk over a body visits.

use dxilc_ir::{Block, Body, Context, Inst, InstData, Op, Origin, Result, Type, Value};

/// A place in a block, just before the instruction being visited.
pub(crate) struct Inserter<'a> {
    pub(crate) cx: &'a mut Context,
    pub(crate) body: &'a mut Body,
    origin: Origin,
    /// The block so far.
    done: Vec<Inst>,
}

impl<'a> Inserter<'a> {
    pub(crate) fn new(cx: &'a mut Context, body: &'a mut Body) -> Self {
        Self { cx, body, origin: Origin::default(), done: Vec::new() }
    }

    /// Visits each instruction of a block.
    pub(crate) fn block(
        &mut self,
        block: Block,
        visit: &mut impl FnMut(&mut Self, Inst) -> Result<()>,
    ) -> Result<()> {
        for index in 0..self.body.blocks[block].len() {
            let inst = self.body.blocks[block][index];
            self.origin = self.body[inst].origin;
            visit(self, inst)?;
            self.done.push(inst);
        }
        if self.done.len() != self.body.blocks[block].len() {
            self.body.blocks[block].clone_from(&self.done);
        }
        self.done.clear();
        Ok(())
    }

    /// Visits each instruction of the body.
    pub(crate) fn all(
        &mut self,
        mut visit: impl FnMut(&mut Self, Inst) -> Result<()>,
    ) -> Result<()> {
        (0..self.body.layout.len()).try_for_each(|at| self.block(self.body.layout[at], &mut visit))
    }

    pub(crate) fn insert(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let inst = self.body.create(InstData::new(op, ty, self.origin), operands);
        self.done.push(inst);
        inst
    }

    /// Makes an instruction do something else, for the same users.
    pub(crate) fn change(&mut self, inst: Inst, op: Op, operands: &[Value]) {
        self.body.redefine(inst, InstData::new(op, self.body[inst].ty, self.origin), operands);
    }

    pub(crate) fn number(&self, value: Value) -> Option<u64> {
        self.cx.constants.bits(value.as_const()?)
    }
}
