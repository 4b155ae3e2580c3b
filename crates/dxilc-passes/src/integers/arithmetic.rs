//! Arithmetic on limbs.

use dxilc_ir::{BinaryOp, Type, Value};

use super::{clean, with_sign};
use crate::edit::{Editor, Values};

/// Wide division and variable shifts have been expanded earlier.
pub(super) fn binary(
    ed: &mut Editor,
    op: BinaryOp,
    mut a: Values,
    mut b: Values,
    width: u32,
) -> Option<Values> {
    use BinaryOp::*;
    if matches!(op, SDiv | SRem | AShr) {
        a = with_sign(ed, a, width);
    }
    if matches!(op, SDiv | SRem) {
        b = with_sign(ed, b, width);
    }
    let result = match op {
        _ if a.len() == 1 || matches!(op, And | Or | Xor) => {
            a.into_iter().zip(b).map(|(a, b)| ed.binary(op, a, b)).collect()
        }
        Add | Sub => add(ed, op, &a, &b),
        Mul => multiply(ed, &a, &b),
        Shl | LShr | AShr => shift(ed, op, &a, ed.bits(b[0])?.min(width.into()) as i64),
        _ => return None,
    };
    let stays_clean = matches!(op, And | Or | Xor | LShr | URem);
    Some(if stays_clean { result } else { clean(ed, result, width) })
}

/// A sum or a difference.
fn add(ed: &mut Editor, op: BinaryOp, a: &[Value], b: &[Value]) -> Values {
    let mut carry = ed.int(Type::I64, 0);
    let limb = |(&a, &b): (&Value, &Value)| {
        let partial = ed.binary(op, a, b);
        let total = ed.binary(op, partial, carry);
        let wraps = match op {
            BinaryOp::Add => build!(ed, (or (ult partial a) (ult total partial))),
            _ => build!(ed, (or (ult a b) (ult partial carry))),
        };
        carry = ed.resize(wraps, Type::I64);
        total
    };
    a.iter().zip(b).map(limb).collect()
}

/// Long multiplication on halves of limbs, whose products fit a limb with room for two carries.
fn multiply(ed: &mut Editor, a: &[Value], b: &[Value]) -> Values {
    let halves = |ed: &mut Editor, limbs: &[Value]| -> Vec<Value> {
        limbs.iter().flat_map(|&limb| [ed.and(limb, u32::MAX), ed.lshr(limb, 32)]).collect()
    };
    let (a, b, zero) = (halves(ed, a), halves(ed, b), ed.int(Type::I64, 0));
    let mut product = vec![zero; a.len()];
    for (start, &a) in a.iter().enumerate() {
        let mut carry = zero;
        for (digit, &b) in product[start..].iter_mut().zip(&b) {
            let sum = build!(ed, (add (add (mul a b) {*digit}) carry));
            (*digit, carry) = (ed.and(sum, u32::MAX), ed.lshr(sum, 32));
        }
    }
    product.chunks(2).map(|pair| build!(ed, (or {pair[0]} (shl {pair[1]} 32)))).collect()
}

fn shift(ed: &mut Editor, op: BinaryOp, limbs: &[Value], amount: i64) -> Values {
    let zero = ed.int(Type::I64, 0);
    let above = if op == BinaryOp::AShr { ed.ashr(limbs[limbs.len() - 1], 63) } else { zero };
    let limb =
        |index: i64| usize::try_from(index).map_or(zero, |it| *limbs.get(it).unwrap_or(&above));
    let first_bit = if op == BinaryOp::Shl { -amount } else { amount };
    let (skipped, bits) = (first_bit.div_euclid(64), first_bit.rem_euclid(64) as u32);
    let moved = |index: i64| match (limb(index + skipped), limb(index + skipped + 1)) {
        (low, _) if bits == 0 => low,
        (low, high) => build!(ed, (or (lshr low bits) (shl high {64 - bits}))),
    };
    (0..limbs.len() as i64).map(moved).collect()
}
