//! Intrinsics that count and reorder the bits of an integer of any width.

use dxilc_ir::{Type, Value};
use dxilc_spec::DxOp;

use crate::edit::Editor;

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
