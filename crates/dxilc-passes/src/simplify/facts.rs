//! What a branch tells the blocks that only one of its edges leads to.

use dxilc_ir::{BinaryOp, Block, Dominators, Inst, IntPredicate, Op, SecondaryMap, Type, Value};

use crate::edit::{Editor, compare, mask};

/// Two numbers below this have a sum that is not negative.
const MODEST: u64 = 1 << 30;

/// The least and the most that a value is, without sign, in the blocks that `scope` dominates.
#[derive(Clone, Copy)]
struct Fact {
    scope: Block,
    range: [u64; 2],
}

#[derive(Default)]
pub(super) struct Facts(SecondaryMap<Inst, Option<Fact>>);

impl Facts {
    /// Takes note of the branch that ends `source`, the only way to the current block.
    pub(super) fn learn(&mut self, ed: &Editor, dominators: &Dominators, source: Block) {
        let branch = ed.body.terminator(source);
        let (Op::Branch, &[condition, if_true, _]) = (ed.body[branch].op, ed.body.operands(branch))
        else {
            return;
        };
        let Some(condition) = condition.as_inst().filter(|_| !ed.is_opaque(condition)) else {
            return;
        };
        let (scope, holds) = (ed.block, if_true == ed.block.into());
        self.0[condition] = Some(Fact { scope, range: [holds.into(); 2] });
        if let (Op::ICmp(test), &[value, limit]) =
            (ed.body[condition].op, ed.body.operands(condition))
            && let (Some(inst), Some(limit), Type::I32) =
                (value.as_inst(), ed.bits(limit), ed.ty(limit))
        {
            use IntPredicate::*;
            let [least, most] = self.range(ed, dominators, value).unwrap_or([0, mask(32)]);
            let counts_up = || limit < MODEST && counts_up(ed, dominators, inst);
            let range = match if holds { test } else { test.inverse() } {
                Eq => [limit, limit],
                Ugt => [limit + 1, most],
                Uge => [limit, most],
                test @ (Ult | Slt) if test == Ult || counts_up() => {
                    [least, limit.saturating_sub(1)]
                }
                test @ (Ule | Sle) if test == Ule || counts_up() => [least, limit],
                _ => return,
            };
            self.0[inst] = Some(Fact { scope, range: [range[0].max(least), range[1].min(most)] });
        }
    }

    fn range(&self, ed: &Editor, dominators: &Dominators, value: Value) -> Option<[u64; 2]> {
        let fact = self.0[value.as_inst()?].filter(|it| it.range[0] <= it.range[1])?;
        dominators.dominates(fact.scope, ed.block).then_some(fact.range)
    }

    /// Gives the value of `inst` if the facts tell it, and else may make its first operand constant.
    #[inline]
    pub(super) fn apply(&self, ed: &mut Editor, inst: Inst) -> Option<Value> {
        use dxilc_spec::DxOp::UMin;
        let op = ed.body[inst].op;
        if !matches!(op, Op::Branch | Op::Select | Op::ICmp(_) | Op::Dx(UMin, _)) {
            return None;
        }
        let &[value, other, ..] = ed.body.operands(inst) else { return None };
        let [least, most] = self.range(ed, &ed.numbering.as_ref()?.dominators, value)?;
        if least == most {
            ed.body.operands_mut(inst)[0] = ed.int(ed.ty(value), least);
            return None;
        }
        let limit = ed.bits(other)?;
        let Op::ICmp(test) = op else { return (most <= limit).then_some(value) };
        let is_ordered = match test {
            IntPredicate::Eq | IntPredicate::Ne => !(least..=most).contains(&limit),
            _ => !test.is_signed() || most < 1 << 31,
        };
        let [first, last] = [least, most].map(|it| compare(test, it, limit, 32));
        (is_ordered && first == last).then(|| first.into())
    }
}

/// Whether a phi starts at no negative number, and grows only in blocks that the current one
/// dominates. If it is modest here, it can then never turn negative.
fn counts_up(ed: &Editor, dominators: &Dominators, phi: Inst) -> bool {
    let is_modest = |bits: u64| bits < MODEST;
    ed.body[phi].op == Op::Phi
        && ed.body.operands(phi).len() <= 8
        && ed.body.incoming(phi).all(|(value, source)| {
            let value = ed.body.resolve(value);
            let step = ed.with_constant(BinaryOp::Add, value);
            let step =
                step.filter(|it| it.0 == phi.into() && dominators.dominates(ed.block, source));
            ed.bits(value).or(step.map(|it| it.1)).is_some_and(is_modest)
        })
}
