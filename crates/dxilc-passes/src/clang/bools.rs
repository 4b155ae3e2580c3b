//! Clang reads only the lowest bit of a `bool` in memory, and does arithmetic on `bool` in one bit.
//! DXC tests the whole word, and computes with `int`.

use dxilc_ir::{BinaryOp, CastOp, Inst, IntPredicate, Op, Result, SecondaryMap, Type, Value};

use super::is_in_header;
use crate::edit::{Editor, Values};

pub(super) fn widen_bools(ed: &mut Editor) -> Result<()> {
    let mut sums = Sums::default();
    ed.rewrite_all(|ed, inst| sums.visit(ed, inst))
}

/// For each `bool` that arithmetic has made, its value as an `int`.
#[derive(Default)]
struct Sums(SecondaryMap<Inst, Option<Value>>);

fn is_bool(ed: &Editor, ty: Type) -> bool {
    ed.cx.types.lanes(ty).0 == Type::I1
}

fn is_nonzero(ed: &mut Editor, inst: Inst, value: Value) {
    let zero = ed.cx.zero(ed.ty(value)).into();
    ed.body[inst].op = Op::ICmp(IntPredicate::Ne);
    ed.body.set_operands(inst, &[value, zero]);
}

impl Sums {
    fn of(&self, value: Value) -> Option<Value> {
        self.0[value.as_inst()?]
    }

    fn widened(&self, ed: &mut Editor, value: Value) -> Value {
        if !is_bool(ed, ed.ty(value)) {
            return value;
        }
        let ty = ed.cx.types.with_lanes_of(ed.ty(value), Type::I32);
        self.of(value).unwrap_or_else(|| ed.append(Op::Cast(CastOp::ZExt), ty, &[value]).into())
    }

    fn visit(&mut self, ed: &mut Editor, inst: Inst) {
        use BinaryOp::*;
        let (op, ty, mut operands) = (ed.body[inst].op, ed.body[inst].ty, ed.operands(inst));
        let has_sum = operands.iter().any(|&it| self.of(it).is_some());
        let is_new_sum = matches!(op, Op::Binary(Add | Sub | Shl)) && is_bool(ed, ty);
        match (op, &operands[..]) {
            (Op::Cast(CastOp::Trunc), &[word]) if is_bool(ed, ty) => is_nonzero(ed, inst, word),
            _ if !has_sum && !is_new_sum => {}
            // This is `!`.
            (Op::Binary(Xor), &[_, other]) if other.as_const().is_some() => {}
            // This is `&&` or `||`.
            (Op::Phi, _) if operands.iter().any(|it| it.as_const().is_some()) => {}
            (Op::Binary(op), &[_, other]) => {
                // Clang has masked a shift's amount to the width of one bit.
                if let (Shl | LShr, Some((Op::Binary(And), &[amount, _]))) =
                    (op, ed.definition(other))
                {
                    operands[1] = amount;
                }
                let signed = [(UDiv, SDiv), (URem, SRem), (LShr, AShr)];
                let op = signed.iter().find(|it| it.0 == op).map_or(op, |it| it.1);
                let sum = self.repeat(ed, inst, Op::Binary(op), &operands, 0);
                is_nonzero(ed, inst, sum);
            }
            (Op::Select, _) if is_bool(ed, ty) => _ = self.repeat(ed, inst, op, &operands, 1),
            (Op::InsertElement | Op::ExtractElement | Op::Shuffle, _) => {
                self.repeat(ed, inst, op, &operands, 0);
            }
            (Op::Phi, _) => {
                for edge in operands.chunks_mut(2) {
                    let Some(source) = edge[1].as_block() else { continue };
                    edge[0] = ed.at_end_of(source, |ed| self.widened(ed, edge[0]));
                }
                self.repeat(ed, inst, op, &operands, 0);
            }
            (Op::ICmp(test), &[a, b]) => {
                let operands = [a, b].map(|it| self.widened(ed, it));
                ed.body[inst].op = Op::ICmp(test.signed());
                ed.body.set_operands(inst, &operands);
            }
            (Op::Cast(cast @ (CastOp::ZExt | CastOp::UiToFp)), &[flag]) => {
                let sum = self.widened(ed, flag);
                ed.body[inst].op = Op::Cast(match ed.width(ed.cx.types.lanes(ty).0) {
                    _ if cast == CastOp::UiToFp => CastOp::SiToFp,
                    32 => return ed.body.replace(inst, sum),
                    ..32 => CastOp::Trunc,
                    _ => CastOp::SExt,
                });
                ed.body.set_operands(inst, &[sum]);
            }
            (Op::Call(callee), _) if is_in_header(ed, callee) => {
                let cause = "clang takes this sum of bools for a bool: cast one of them to int";
                ed.refuse(ty, cause);
            }
            _ => {}
        }
        ed.keep(inst);
    }

    /// Does `op` on integers too. The first `kept` operands stay as they are.
    fn repeat(
        &mut self,
        ed: &mut Editor,
        inst: Inst,
        op: Op,
        operands: &[Value],
        kept: usize,
    ) -> Value {
        let widen = |(index, &value)| if index < kept { value } else { self.widened(ed, value) };
        let operands: Values = operands.iter().enumerate().map(widen).collect();
        let ty = ed.cx.types.with_lanes_of(ed.body[inst].ty, Type::I32);
        *self.0[inst].insert(ed.append(op, ty, &operands).into())
    }
}
