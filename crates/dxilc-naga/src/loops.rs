//! Loops, and the counter that gives each of them an end.
//!
//! A driver may assume that an endless loop is never reached, and drop the bounds checks that lead
//! to it. So each loop that is not plainly finite stops after about 2^64 iterations.

use dxilc_ir::{BinaryOp, Block, CastOp, Inst, IntPredicate, Op, Result, Type, Value};
use naga::{BinaryOperator, Expression, Scalar, Statement, TypeInner};

use crate::code::Code;
use crate::function::{Emitter, Expr};

impl<'m> Emitter<'_, 'm> {
    pub(crate) fn repeat(
        &mut self,
        body: &'m naga::Block,
        continuing: &'m naga::Block,
        break_if: Option<Expr>,
    ) -> Result<()> {
        let (before, header) = (self.code.block, self.new_block());
        let outer = (self.flow.break_to.take(), self.flow.continue_to.take());
        let index = self.induction_variable(body, continuing);
        let writes_before = index.map(|(index, _)| self.slots[index.index()].writes);

        self.code.start(header);
        self.block(body)?;
        let index = index.filter(|&(_, in_body)| !in_body || self.flow.continue_to.is_none());
        self.arrive(self.flow.continue_to);
        self.block(continuing)?;

        let mut end = self.flow.break_to;
        if !self.flow.ended {
            let writes = index.map(|(index, _)| self.slots[index.index()].writes);
            let is_finite = writes.zip(writes_before).is_some_and(|(now, then)| now == then + 1);
            let mut stop = self.optional(break_if)?;
            if self.unit.options.checks.bound_loops && !is_finite {
                let spent = self.count_down(before);
                stop = Some(stop.map_or(spent, |stop| self.code.binary(BinaryOp::Or, stop, spent)));
            }
            match stop {
                Some(stop) => {
                    let end = self.target(&mut end);
                    self.code.branch(stop, end, header)
                }
                None => self.code.jump(header),
            };
        }
        self.in_block(before, |this| this.code.jump(header));
        (self.flow.break_to, self.flow.continue_to) = outer;
        self.flow.ended = true;
        self.arrive(end);
        Ok(())
    }

    fn in_block<T>(&mut self, block: Block, build: impl FnOnce(&mut Self) -> T) -> T {
        let current = std::mem::replace(&mut self.code.block, block);
        let built = build(self);
        self.code.block = current;
        built
    }

    /// Steps a counter of two words that `before` sets, and says whether it has run out. It counts
    /// down, since some drivers hang on one that counts up.
    fn count_down(&mut self, before: Block) -> Value {
        let [low, high] = [(); 2].map(|()| {
            self.in_block(before, |this| {
                let (word, full) = (this.code.alloca(Type::I32), this.code.i32(u32::MAX));
                this.code.store(word, full);
                word
            })
        });
        let code = &mut self.code;
        let mut subtract = |word, amount: Option<Value>| {
            let amount = amount.map(|borrow| code.cast(CastOp::ZExt, borrow, Type::I32));
            let (old, amount) = (code.load(Type::I32, word), amount.unwrap_or_else(|| code.i32(1)));
            let new = code.sub(old, amount);
            code.store(word, new);
            code.compare_int(IntPredicate::Eq, new, 0)
        };
        let borrow = subtract(low, None);
        subtract(high, Some(borrow))
    }

    /// The variable of a loop like `for (...; i < n; i++)` or `while i < n { ...; i++; }`, whose
    /// step cannot wrap around, and whether that step is in the body. Such a loop ends if nothing
    /// else in it writes to the variable, and no `continue` skips the step.
    fn induction_variable(
        &self,
        body: &[Statement],
        continuing: &[Statement],
    ) -> Option<(Expr, bool)> {
        use BinaryOperator::*;
        let [Statement::If { condition, accept, reject }, rest @ ..] = after_emits(body) else {
            return None;
        };
        let (variable, comparison, bound) = self.operation(*condition, body)?;
        let goes_on_while = match (&accept[..], &reject[..], comparison) {
            (_, [Statement::Break], _) => comparison,
            ([Statement::Break], _, GreaterEqual) => Less,
            ([Statement::Break], _, Greater) => LessEqual,
            ([Statement::Break], _, LessEqual) => Greater,
            ([Statement::Break], _, Less) => GreaterEqual,
            _ => return None,
        };
        let rest = if let [Statement::Block(inner)] = rest { inner } else { rest };
        let step_in = |block: &[Statement]| {
            let value = block.iter().find_map(|statement| match *statement {
                Statement::Store { pointer, value } => {
                    (self.local_pointer(pointer) == Some(variable)).then_some(value)
                }
                _ => None,
            })?;
            self.operation(value, block).filter(|step| step.0 == variable)
        };
        let in_continuing = step_in(continuing);
        let (_, operator, step) = in_continuing.or_else(|| step_in(rest))?;
        let (low, high) =
            match self.inner(variable).pointer_base_type()?.inner_with(&self.module.types) {
                TypeInner::Scalar(Scalar::I32) => (i32::MIN.into(), i32::MAX.into()),
                TypeInner::Scalar(Scalar::U32) => (0, u32::MAX.into()),
                _ => return None,
            };
        let step = step.filter(|&step| step > 0)?;
        let stays_in_range = match (goes_on_while, operator) {
            (Less, Add) => bound.unwrap_or(high) - 1 + step <= high,
            (LessEqual, Add) => bound? + step <= high,
            (Greater, Subtract) => bound.unwrap_or(low) + 1 - step >= low,
            (GreaterEqual, Subtract) => bound? - step >= low,
            (Greater, ShiftRight) => (1..32).contains(&step) && bound? >= 0,
            (Greater, Divide) => step > 1 && bound? >= 0,
            (GreaterEqual, ShiftRight) => (1..32).contains(&step) && bound? > 0,
            _ => false,
        };
        stays_in_range.then_some((variable, in_continuing.is_none()))
    }

    /// Splits `variable OPERATOR operand`, where `block` itself reads the local variable, into
    /// those three. The operand is given if it is a constant.
    fn operation(
        &self,
        expression: Expr,
        block: &[Statement],
    ) -> Option<(Expr, BinaryOperator, Option<i64>)> {
        let expressions = &self.function.expressions;
        let Expression::Binary { op, left, right } = expressions[expression] else { return None };
        let Expression::Load { pointer } = expressions[left] else { return None };
        let is_fresh = block.iter().filter_map(emitted).flatten().any(|it| it == left);
        let constant = self.slots[right.index()].value.and_then(Value::as_const);
        let number = constant.and_then(|it| self.code.cx.constants.bits(it)).map(|bits| {
            if self.kind(right) == naga::ScalarKind::Sint {
                (bits as i32).into()
            } else {
                bits as i64
            }
        });
        Some((self.local_pointer(pointer).filter(|_| is_fresh)?, op, number))
    }

    /// The one expression that stands for the local variable that `pointer` names.
    fn local_pointer(&self, pointer: Expr) -> Option<Expr> {
        let Expression::LocalVariable(local) = self.function.expressions[pointer] else {
            return None;
        };
        self.local_pointers[local.index()]
    }

    /// Notes that the local variable behind `pointer`, if there is one, may change here.
    pub(crate) fn note_write(&mut self, pointer: Expr) {
        if let Some(variable) = self.local_pointer(pointer) {
            self.slots[variable.index()].writes += 1;
        }
    }
}

/// A counted loop of our own, whose body is being built. It runs at least once.
pub(crate) struct Count {
    pub(crate) index: Inst,
    first: Value,
    before: Block,
    header: Block,
}

impl Code<'_> {
    pub(crate) fn begin_count(&mut self, first: Value) -> Count {
        let (before, header) = (self.block, self.body.create_block());
        self.jump(header);
        self.start(header);
        Count { index: self.inst(Op::Phi, Type::I32, &[]), first, before, header }
    }

    /// Repeats the body while the index is below `end`.
    pub(crate) fn end_count(&mut self, count: Count, step: u32, end: u32) {
        let Count { index, first, before, header } = count;
        let (latch, after) = (self.block, self.body.create_block());
        let next = self.with_int(BinaryOp::Add, index.into(), step.into());
        self.body.set_operands(index, &[first, before.into(), next, latch.into()]);
        let has_work = self.compare_int(IntPredicate::Ult, next, end.into());
        self.branch(has_work, header, after);
        self.start(after);
    }
}

fn emitted(statement: &Statement) -> Option<naga::Range<Expression>> {
    if let Statement::Emit(range) = statement { Some(range.clone()) } else { None }
}

/// A block's statements from the first that is no `Emit`.
fn after_emits(block: &[Statement]) -> &[Statement] {
    &block[block.iter().map_while(emitted).count()..]
}
