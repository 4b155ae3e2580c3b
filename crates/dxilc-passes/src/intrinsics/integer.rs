//! Integer intrinsics at any width.

use dxilc_ir::{BinaryOp, CastOp, IntPredicate, Type, Value};
use dxilc_spec::DxOp;

use super::Call;
use super::wide::shift;
use crate::Level;
use crate::edit::{Editor, Values};

impl Editor<'_> {
    pub(crate) fn unary(&mut self, op: DxOp, value: Value) -> Value {
        self.op(op, &[value])
    }

    /// One of DXIL's minimum and maximum ops.
    pub(crate) fn extreme(&mut self, op: DxOp, a: Value, b: Value) -> Value {
        let test = match op {
            _ if self.width(self.ty(a)) <= 64 => return self.op(op, &[a, b]),
            DxOp::IMax => IntPredicate::Sgt,
            DxOp::IMin => IntPredicate::Slt,
            DxOp::UMax => IntPredicate::Ugt,
            _ => IntPredicate::Ult,
        };
        build!(self, (select (icmp test a b) a b))
    }
}

/// An integer as pieces that DXIL's ops take: each one's start, its true width, and its value.
fn words(ed: &mut Editor, value: Value) -> Vec<(u32, u32, Value)> {
    let width = ed.width(ed.ty(value));
    let word = |start: u32| {
        let bits = (width - start).min(64);
        let native = [16, 32, 64].into_iter().find(|&it| it >= bits && ed.is_native_width(it));
        let ty = ed.cx.types.int(native.unwrap_or(64));
        (start, bits, ed.slice(value, start, ty))
    };
    (0..width).step_by(64).map(word).collect()
}

pub(super) fn count_ones(ed: &mut Editor, value: Value) -> Value {
    let words = words(ed, value);
    let add = |sum, (_, _, word)| build!(ed, (add sum (unary {DxOp::Countbits} word)));
    words.into_iter().fold(Value::ZERO, add)
}

pub(super) fn leading_zeros(ed: &mut Editor, value: Value) -> Value {
    let width = ed.width(ed.ty(value));
    let mut count = ed.i32(width);
    for (start, _, word) in words(ed, value) {
        let above = width.wrapping_sub(start + ed.width(ed.ty(word)));
        count = build!(ed, (select (ne word 0) (add (unary {DxOp::FirstbitHi} word) above) count));
    }
    count
}

pub(super) fn trailing_zeros(ed: &mut Editor, value: Value) -> Value {
    let mut count = ed.i32(ed.width(ed.ty(value)));
    for (start, _, word) in words(ed, value).into_iter().rev() {
        count = build!(ed, (select (ne word 0) (add (unary {DxOp::FirstbitLo} word) start) count));
    }
    count
}

/// The op counts from the top of its operand, which may have been widened.
pub(super) fn first_high_bit(ed: &mut Editor, op: DxOp, value: Value) -> Value {
    let (width, found) = (ed.width(ed.ty(value)), ed.unary(op, value));
    if width > 1 && ed.is_native_width(width) {
        return found;
    }
    let added = width.next_power_of_two().max(if ed.is_native_width(16) { 16 } else { 32 }) - width;
    build!(ed, (select (slt found 0) found (sub found added)))
}

pub(super) fn reverse_bits(ed: &mut Editor, value: Value) -> Value {
    let (ty, mut pieces) = (ed.ty(value), Vec::new());
    for (start, bits, word) in words(ed, value) {
        let unused = ed.width(ed.ty(word)) - bits;
        let reversed = build!(ed, (lshr (unary {DxOp::Bfrev} word) unused));
        pieces.push((ed.width(ty) - start - bits, reversed));
    }
    ed.join(&pieces, ty)
}

pub(super) fn swap_bytes(ed: &mut Editor, value: Value) -> Value {
    let ty = ed.ty(value);
    let (bytes, width) = (0..ed.width(ty) / 8, ed.width(ty));
    let moved = |index: u32| (width - 8 - index * 8, ed.slice(value, index * 8, Type::I8));
    let pieces: Vec<_> = bytes.map(moved).collect();
    ed.join(&pieces, ty)
}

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
            ed.wide_binary(BinaryOp::URem, by, modulus).unwrap_or(by)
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
