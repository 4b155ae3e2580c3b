//! Statements and structured control flow.
//!
//! Blocks are laid out in source order, so one that breaks out of a loop lies inside the loop. That
//! is how the back end knows which lanes run its wave operations together.

use dxilc_ir::{Block, Limits, Op, Result, Type, Value};
use dxilc_spec::{BarrierMode, DxOp};
use naga::{Barrier, Statement, SwitchCase, SwitchValue};

use crate::function::{Emitter, Expr};

/// A place to jump to. It gets its block from the first jump, so no block is unreachable.
pub(crate) type Label = Option<Block>;

/// Where control is, and where it can go.
#[derive(Default)]
pub(crate) struct Flow {
    /// Whether control cannot reach what comes next.
    pub(crate) ended: bool,
    pub(crate) break_to: Label,
    pub(crate) continue_to: Label,
    /// The blocks that end in a return, which have no terminator yet, and their results.
    pub(crate) returns: Vec<(Block, Option<Value>)>,
    depth: usize,
}

impl<'m> Emitter<'_, 'm> {
    pub(crate) fn block(&mut self, mut block: &'m naga::Block) -> Result<()> {
        self.flow.depth += 1;
        // A `for` is two of naga's blocks.
        Limits::check(self.flow.depth / 2, self.unit.limits.nesting, "nesting", self.code.origin)?;
        // A final `if` goes on with its `else` here: a chain of `else if` is no deeper than one.
        let mut end = None;
        loop {
            let mut otherwise = None;
            for (index, (statement, &span)) in block.span_iter().enumerate() {
                if self.flow.ended {
                    break;
                }
                self.locate(span);
                self.upcoming = &block[index + 1..];
                match *statement {
                    Statement::If { condition, ref accept, ref reject }
                        if index + 1 == block.len() =>
                    {
                        otherwise = self.then(condition, accept, reject, &mut end)?;
                    }
                    _ => self.control(statement)?,
                }
            }
            let Some(next) = otherwise else { break };
            block = next;
        }
        self.arrive(end);
        self.flow.depth -= 1;
        Ok(())
    }

    /// The block of a label that is about to be jumped to.
    pub(crate) fn target(&mut self, label: &mut Label) -> Block {
        *label.get_or_insert_with(|| self.new_block())
    }

    /// Jumps to a label, unless control has already left.
    fn leave(&mut self, mut label: Label) -> Label {
        if !self.flow.ended {
            let target = self.target(&mut label);
            self.code.jump(target);
            self.flow.ended = true;
        }
        label
    }

    /// Goes on at a label, which control also falls into.
    pub(crate) fn arrive(&mut self, label: Label) {
        if let Some(block) = label {
            self.leave(label);
            self.code.start(block);
            self.flow.ended = false;
        }
    }

    /// Translates an `if` up to its `else`, and gives the statements of that if there are any.
    fn then(
        &mut self,
        condition: Expr,
        accept: &'m naga::Block,
        reject: &'m naga::Block,
        end: &mut Label,
    ) -> Result<Option<&'m naga::Block>> {
        let condition = self.value(condition)?;
        let [(if_true, has_then), (if_false, has_else)] =
            [accept, reject].map(|arm| self.arm(arm, end));
        if if_true == if_false {
            self.code.jump(if_true);
        } else {
            self.code.branch(condition, if_true, if_false);
        }
        self.flow.ended = true;
        if has_then {
            self.arrive(Some(if_true));
            self.block(accept)?;
            *end = self.leave(*end);
        }
        self.arrive(has_else.then_some(if_false));
        Ok(has_else.then_some(reject))
    }

    /// Where an arm of an `if` starts, and whether it has code of its own.
    fn arm(&mut self, arm: &naga::Block, end: &mut Label) -> (Block, bool) {
        let label = match arm[..] {
            [] => end,
            [Statement::Break] => &mut self.flow.break_to,
            [Statement::Continue] => &mut self.flow.continue_to,
            _ => return (self.new_block(), true),
        };
        (*label.get_or_insert_with(|| self.code.body.create_block()), false)
    }

    fn switch(&mut self, selector: Expr, cases: &'m [SwitchCase]) -> Result<()> {
        let selector = self.value(selector)?;
        let mut operands = vec![selector, selector];
        let mut bodies = Vec::new();
        let mut shared = None;
        for case in cases {
            let start = self.target(&mut shared);
            match case.value {
                SwitchValue::Default => operands[1] = start.into(),
                SwitchValue::I32(it) => {
                    operands.extend([self.code.int_like(selector, it as u64), start.into()])
                }
                SwitchValue::U32(it) => {
                    operands.extend([self.code.int_like(selector, it.into()), start.into()])
                }
            }
            if !(case.fall_through && case.body.is_empty()) {
                bodies.push((shared.take(), case));
            }
        }
        self.code.inst(Op::Switch, Type::VOID, &operands);
        self.flow.ended = true;

        let outer = self.flow.break_to.take();
        for (start, case) in bodies {
            self.arrive(start);
            self.block(&case.body)?;
            if !case.fall_through {
                self.flow.break_to = self.leave(self.flow.break_to);
            }
        }
        let end = std::mem::replace(&mut self.flow.break_to, outer);
        self.arrive(end);
        Ok(())
    }

    fn control(&mut self, statement: &'m Statement) -> Result<()> {
        match *statement {
            Statement::Block(ref block) => self.block(block)?,
            Statement::If { condition, ref accept, ref reject } => {
                let mut end = None;
                if let Some(reject) = self.then(condition, accept, reject, &mut end)? {
                    self.block(reject)?;
                }
                self.arrive(end);
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases)?,
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.repeat(body, continuing, break_if)?
            }
            Statement::Break => self.flow.break_to = self.leave(self.flow.break_to),
            Statement::Continue => self.flow.continue_to = self.leave(self.flow.continue_to),
            Statement::Return { value } => {
                let result = match self.result_home.zip(value) {
                    Some((home, value)) => self.put(home, value).map(|()| None)?,
                    None => self.optional(value)?,
                };
                self.flow.returns.push((self.code.block, result));
                self.flow.ended = true;
            }
            _ => self.effect(statement)?,
        }
        Ok(())
    }

    /// A statement without control flow. Never inlined, to keep the recursive frames small.
    #[inline(never)]
    fn effect(&mut self, statement: &'m Statement) -> Result<()> {
        match *statement {
            Statement::Emit(ref range) => range.clone().try_for_each(|handle| self.emit(handle))?,
            Statement::Store { pointer, value } => self.store(pointer, value)?,
            Statement::Call { function, ref arguments, result } => {
                self.call(function, arguments, result)?
            }
            Statement::Atomic { pointer, fun, value, result } => {
                let old = self.atomic(pointer, fun, value)?;
                result.into_iter().for_each(|result| self.define(result, old));
            }
            // The lane goes on as a helper, as WGSL's `discard` has it.
            Statement::Kill => _ = self.code.dx(DxOp::Discard, Type::VOID, &[Value::TRUE]),
            Statement::ControlBarrier(memory) => {
                self.barrier(memory, BarrierMode::SYNC_THREAD_GROUP)
            }
            Statement::MemoryBarrier(memory) => self.barrier(memory, BarrierMode::empty()),
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.workgroup_barrier();
                let source = self.address(pointer)?;
                if self.is_large(result) {
                    self.snapshot(result, source)?;
                } else {
                    let value = self.read(source, &self.info[result].ty)?;
                    self.define(result, value);
                }
                self.workgroup_barrier();
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.image_store(image, coordinate, array_index, value)?;
            }
            Statement::ImageAtomic { image, coordinate, array_index, fun, value } => {
                self.image_atomic(image, coordinate, array_index, fun, value)?;
            }
            Statement::RayQuery { .. } => return Err(self.unsupported("ray queries")),
            Statement::CooperativeStore { .. } => {
                return Err(self.unsupported("cooperative matrices"));
            }
            Statement::DebugPrintf { .. } => return Err(self.unsupported("calls of `debugPrintf`")),
            _ => self.subgroup(statement)?,
        }
        Ok(())
    }

    pub(crate) fn workgroup_barrier(&mut self) {
        self.barrier(Barrier::WORK_GROUP, BarrierMode::SYNC_THREAD_GROUP);
    }

    /// Direct3D has no barrier for a wave alone: its lanes run in step.
    fn barrier(&mut self, memory: Barrier, sync: BarrierMode) {
        let mut fences = BarrierMode::empty();
        fences.set(
            BarrierMode::UAV_FENCE_GLOBAL,
            memory.intersects(Barrier::STORAGE | Barrier::TEXTURE),
        );
        fences.set(BarrierMode::GROUPSHARED_FENCE, memory.contains(Barrier::WORK_GROUP));
        if memory.contains(Barrier::SUB_GROUP) && fences.is_empty() {
            return;
        }
        if fences.is_empty() {
            // Threads cannot be synchronized without some fence.
            fences = BarrierMode::GROUPSHARED_FENCE;
        }
        let mode = self.code.i32((fences | sync).bits());
        self.code.dx(DxOp::Barrier, Type::VOID, &[mode]);
    }
}
