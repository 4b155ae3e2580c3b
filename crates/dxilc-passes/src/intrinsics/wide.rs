//! Operations on integers above 64 bits that cannot be done limb by limb, in terms of those that can.

use dxilc_ir::{BinaryOp, CastOp, Type, Value};
use dxilc_spec::DxOp;

use super::bits::leading_zeros;
use crate::edit::float_bits::{scale, split_exponent};
use crate::edit::{Editor, Values};

/// Division and variable shifts.
pub(crate) fn wide_binary(ed: &mut Editor, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
    use BinaryOp::*;
    let width = ed.width(ed.ty(a));
    Some(match op {
        Shl | LShr | AShr if b.as_const().is_none() => {
            let amount = ed.resize(b, Type::I32);
            (0..=(width - 1).ilog2()).map(|bit| 1u32 << bit).fold(a, |value, step| {
                    build!(ed, (select (ne (and amount step) 0) (binary op value step) value))
                })
        }
        UDiv | URem => long_division(ed, a, b)[usize::from(op == URem)],
        SDiv | SRem => {
            let [sign_a, sign_b] = [a, b].map(|it| ed.ashr(it, width - 1));
            let (a, b) = (with_sign(ed, a, sign_a), with_sign(ed, b, sign_b));
            let magnitude = long_division(ed, a, b)[usize::from(op == SRem)];
            let sign = if op == SRem { sign_a } else { ed.xor(sign_a, sign_b) };
            with_sign(ed, magnitude, sign)
        }
        _ => return None,
    })
}

/// The quotient and the remainder, one bit at a time.
fn long_division(ed: &mut Editor, a: Value, b: Value) -> [Value; 2] {
    let (ty, zero) = (ed.ty(a), ed.like(a, 0));
    let width = ed.width(ty);
    let last = ed.do_while(&[a, zero, Value::ZERO], |ed, carried| {
        let (bits, rest, count) = (carried[0], carried[1], ed.add(carried[2], 1));
        let doubled = build!(ed, (or (shl rest 1) (lshr bits {width - 1})));
        let goes_in = build!(ed, (or (slt rest 0) (uge doubled b)));
        let rest = build!(ed, (select goes_in (sub doubled b) doubled));
        let bits = build!(ed, (or (shl bits 1) (resize goes_in ty)));
        (Values::from_slice(&[bits, rest, count]), ed.ult(count, width))
    });
    [last[0], last[1]]
}

/// A conversion to or from a float.
pub(crate) fn wide_cast(ed: &mut Editor, cast: CastOp, value: Value, ty: Type) -> Option<Value> {
    Some(match cast {
        CastOp::UiToFp => to_float(ed, value, ty),
        CastOp::SiToFp => {
            let sign = ed.ashr(value, ed.width(ed.ty(value)) - 1);
            let size = with_sign(ed, value, sign);
            let size = to_float(ed, size, ty);
            build!(ed, (select (slt value 0) (fneg size) size))
        }
        CastOp::FpToUi | CastOp::FpToSi => {
            let size = ed.unary(DxOp::FAbs, value);
            let size = from_float(ed, size, ty);
            build!(ed, (select (olt value 0.0) (neg size) size))
        }
        _ => return None,
    })
}

/// `value`, negated if `sign` is all ones.
fn with_sign(ed: &mut Editor, value: Value, sign: Value) -> Value {
    build!(ed, (sub (xor value sign) sign))
}

/// A shift at any width.
pub(super) fn shift(ed: &mut Editor, op: BinaryOp, value: Value, amount: Value) -> Value {
    let wide = (ed.width(ed.ty(value)) > 64).then(|| wide_binary(ed, op, value, amount));
    wide.flatten().unwrap_or_else(|| ed.binary(op, value, amount))
}

/// How far an integer of `length` bits must move to fit a limb.
fn excess(ed: &mut Editor, length: Value) -> Value {
    build!(ed, (extreme {DxOp::IMax} (sub length 64) {Value::ZERO}))
}

/// The leading 64 bits round as the whole does, if their last one stands for all that follow.
fn to_float(ed: &mut Editor, size: Value, ty: Type) -> Value {
    let (int, zeros) = (ed.ty(size), leading_zeros(ed, size));
    let length = build!(ed, (sub (i32 {ed.width(int)}) zeros));
    let excess = excess(ed, length);
    let amount = ed.resize(excess, int);
    let leading = shift(ed, BinaryOp::LShr, size, amount);
    let kept = shift(ed, BinaryOp::Shl, leading, amount);
    let limb = build!(ed, (or (resize leading {Type::I64}) (resize (ne kept size) {Type::I64})));
    let rounded = ed.cast(CastOp::UiToFp, limb, ty);
    scale(ed, rounded, excess)
}

fn from_float(ed: &mut Editor, size: Value, ty: Type) -> Value {
    let size = if ed.ty(size) == Type::F16 { ed.resize_float(size, Type::F32) } else { size };
    let [_, length] = split_exponent(ed, size);
    let excess = excess(ed, length);
    let down = ed.neg(excess);
    let leading = scale(ed, size, down);
    let limb = build!(ed, (resize (cast {CastOp::FpToUi} leading {Type::I64}) ty));
    let amount = ed.resize(excess, ty);
    shift(ed, BinaryOp::Shl, limb, amount)
}
