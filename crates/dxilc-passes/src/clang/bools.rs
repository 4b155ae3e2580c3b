//! Conversions between `bool` and numbers.

use dxilc_ir::{CastOp, IntPredicate, Op, Type};

use crate::edit::Editor;

/// Clang reads only the lowest bit of a `bool` in memory, where DXC tests the whole word. And it
/// gives a comparison of vectors -1 for true, as OpenCL does.
pub(super) fn convert_bools(ed: &mut Editor) {
    let is_bool = |ed: &Editor, ty| ed.cx.types.lanes(ty).0 == Type::I1;
    for inst in ed.body.insts().collect::<Vec<_>>() {
        match (ed.body[inst].op, ed.body.operands(inst)) {
            (Op::Cast(CastOp::Trunc), &[word]) if is_bool(ed, ed.body[inst].ty) => {
                let zero = ed.cx.zero(ed.ty(word)).into();
                ed.body[inst].op = Op::ICmp(IntPredicate::Ne);
                ed.body.set_operands(inst, &[word, zero]);
            }
            (Op::Cast(CastOp::SExt), &[flag]) if is_bool(ed, ed.ty(flag)) => {
                ed.body[inst].op = Op::Cast(CastOp::ZExt);
            }
            _ => {}
        }
    }
}
