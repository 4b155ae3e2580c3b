//! Intrinsics that shift, compare and overflow, at any width.

use dxilc_ir::{BinaryOp, CastOp, IntPredicate, Type, Value};
use dxilc_spec::DxOp;

use super::Call;
use super::wide::{shift, wide_binary};
use crate::Level;
use crate::edit::{Editor, Values};

/// Shifts `value`, and fills the gap from `filler`.
pub(super) fn funnel(
    ed: &mut Editor,
    op: BinaryOp,
    [value, filler]: [Value; 2],
    by: Value,
) -> Value {
    let (ty, width) = (ed.ty(value), ed.width(ed.ty(value)));
    let by = match width {
        1 => return value,
        _ if width.is_power_of_two() => ed.and(by, width - 1),
        ..=64 => ed.urem(by, width),
        _ => {
            let modulus = ed.like(by, width);
            wide_binary(ed, BinaryOp::URem, by, modulus).unwrap_or(by)
        }
    };
    let back = if op == BinaryOp::Shl { BinaryOp::LShr } else { BinaryOp::Shl };
    // Two steps, since one by the whole width is not defined.
    let rest = build!(ed, (sub (int ty {u64::from(width) - 1}) by));
    let filler = ed.binary(back, filler, 1);
    let filler =
        if ed.bits(by) == Some(0) { ed.like(value, 0) } else { shift(ed, back, filler, rest) };
    let moved = shift(ed, op, value, by);
    ed.or(moved, filler)
}

/// -1, 0 or 1.
pub(super) fn order(ed: &mut Editor, call: &Call, greater: IntPredicate) -> Values {
    let lanes = call.arguments[0].iter().zip(&call.arguments[1]).zip(call.results);
    let lane = |((&a, &b), &ty)| {
        let ty = if ed.cx.types.int_bits(ty).is_some() { ty } else { Type::I32 };
        build!(ed, (sub (resize (icmp greater a b) ty) (resize (icmp greater b a) ty)))
    };
    lanes.map(lane).collect()
}

/// LLVM's lowering pass gives `UAddc`. A shader does without: that is shorter, and dxil-spirv
/// turns the op into invalid SPIR-V.
pub(super) fn add_unsigned(ed: &mut Editor, operands: &[Value]) -> [Value; 2] {
    if ed.ty(operands[0]) == Type::I32 && ed.target.level == Level::Fragment {
        let both = ed.op(DxOp::UAddc, operands);
        return [ed.field(both, 0), ed.field(both, 1)];
    }
    let sum = ed.add(operands[0], operands[1]);
    [sum, ed.ult(sum, operands[0])]
}

/// A sum or difference, and whether it overflows.
pub(super) fn add_signed(ed: &mut Editor, op: BinaryOp, operands: &[Value]) -> [Value; 2] {
    let (a, b) = (operands[0], operands[1]);
    let result = ed.binary(op, a, b);
    let other = if op == BinaryOp::Add { result } else { a };
    [result, build!(ed, (slt (and (xor result a) (xor other b)) 0))]
}

pub(super) fn multiply(ed: &mut Editor, extend: CastOp, operands: &[Value]) -> [Value; 2] {
    let ty = ed.ty(operands[0]);
    let double = ed.cx.types.int(ed.width(ty) * 2);
    let full =
        build!(ed, (mul (cast extend {operands[0]} double) (cast extend {operands[1]} double)));
    let product = ed.resize(full, ty);
    [product, build!(ed, (ne (cast extend product double) full))]
}

/// A signed sum or difference that saturates; or a left shift, named by the shift that undoes it.
pub(super) fn saturate(ed: &mut Editor, op: BinaryOp, a: Value, b: Value) -> Value {
    let [result, overflows] = if matches!(op, BinaryOp::Add | BinaryOp::Sub) {
        add_signed(ed, op, &[a, b])
    } else {
        let shifted = shift(ed, BinaryOp::Shl, a, b);
        let undone = shift(ed, op, shifted, b);
        [shifted, ed.ne(undone, a)]
    };
    let (ones, top) = (ed.like(a, -1), ed.width(ed.ty(a)) - 1);
    let bound = match op {
        BinaryOp::LShr => ones,
        _ => build!(ed, (xor (ashr a top) (not (shl ones top)))),
    };
    ed.select(overflows, bound, result)
}
