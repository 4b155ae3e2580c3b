//! Atomics: as they are where DXIL has them, and else as a loop around a compare-exchange.

use dxilc_ir::{Op, RmwOp, Type, Value};
use dxilc_spec::{AtomicOp, DxOp};

use super::Access;
use super::split::{self, Atomic, Memory};
use crate::edit::{Editor, Values};

pub(super) fn native(op: RmwOp) -> Option<AtomicOp> {
    Some(match op {
        RmwOp::Add => AtomicOp::Add,
        RmwOp::And => AtomicOp::And,
        RmwOp::Or => AtomicOp::Or,
        RmwOp::Xor => AtomicOp::Xor,
        RmwOp::Min => AtomicOp::IMin,
        RmwOp::Max => AtomicOp::IMax,
        RmwOp::UMin => AtomicOp::UMin,
        RmwOp::UMax => AtomicOp::UMax,
        RmwOp::Exchange => AtomicOp::Exchange,
        _ => return None,
    })
}

/// Gives the old value.
pub(super) fn lower(ed: &mut Editor, memory: &mut impl Memory, access: &Access) -> Value {
    let Access { inst, ref address, ty, align } = *access;
    let operands = ed.operands(inst);
    let atomic = match ed.body[inst].op {
        Op::AtomicRmw(RmwOp::Sub) if !ty.is_float() => {
            Atomic::Update(RmwOp::Add, ed.neg(operands[1]))
        }
        Op::AtomicRmw(op) => Atomic::Update(op, operands[1]),
        _ => Atomic::CompareExchange { expected: operands[1], new: operands[2] },
    };
    if !memory.is_shared() {
        let old = split::load(ed, memory, address, ty, align);
        let new = apply(ed, atomic, old);
        split::store(ed, memory, address, new, align);
        return old;
    }
    let wanted = if ed.bytes(ty) > 4 { Type::I64 } else { Type::I32 };
    let unit = memory.unit(ed, wanted, 8);
    let int = ed.cx.types.int(ed.width(unit).max(ed.width(wanted)));
    if ed.width(ty) > 64 || align < ed.bytes(ty).min(4) {
        return ed.refuse(ty, "an atomic operation must be aligned, and at most 64 bits wide");
    }
    if ed.width(ty) == ed.width(int) {
        let whole = match atomic {
            Atomic::Update(op, value) => native(op).map(|_| Atomic::Update(op, ed.as_int(value))),
            Atomic::CompareExchange { expected, new } => {
                Some(Atomic::CompareExchange { expected: ed.as_int(expected), new: ed.as_int(new) })
            }
        };
        if let Some(whole) = whole {
            let old = memory.atomic(ed, address, whole);
            return ed.bitcast(old, ty);
        }
    }
    let (address, position) = match ed.bytes(ty) < ed.bytes(int) {
        true => split::enclosing(ed, address, int),
        false => (address.clone(), ed.int(int, 0)),
    };
    let guess = ed.int(int, 0);
    let seen = ed.do_while(&[guess], |ed, carried| {
        let expected = carried[0];
        let old = build!(ed, (int_as (lshr expected position) ty));
        let new = apply(ed, atomic, old);
        let new = split::splice(ed, expected, position, new);
        let seen = memory.atomic(ed, &address, Atomic::CompareExchange { expected, new });
        (Values::from_slice(&[seen]), ed.ne(seen, expected))
    });
    build!(ed, (int_as (lshr {seen[0]} position) ty))
}

/// The value that an atomic leaves in place of `old`.
fn apply(ed: &mut Editor, atomic: Atomic, old: Value) -> Value {
    let (op, x) = match atomic {
        Atomic::Update(op, value) => (op, value),
        Atomic::CompareExchange { expected, new } => {
            return build!(ed, (select (eq (as_int old) (as_int expected)) new old));
        }
    };
    match op {
        RmwOp::Exchange => x,
        RmwOp::Add => ed.add(old, x),
        RmwOp::Sub => ed.sub(old, x),
        RmwOp::And => ed.and(old, x),
        RmwOp::Nand => build!(ed, (not (and old x))),
        RmwOp::Or => ed.or(old, x),
        RmwOp::Xor => ed.xor(old, x),
        RmwOp::Max => ed.extreme(DxOp::IMax, old, x),
        RmwOp::Min => ed.extreme(DxOp::IMin, old, x),
        RmwOp::UMax => ed.extreme(DxOp::UMax, old, x),
        RmwOp::UMin => ed.extreme(DxOp::UMin, old, x),
        RmwOp::FAdd => ed.fadd(old, x),
        RmwOp::FSub => ed.fsub(old, x),
        RmwOp::FMax => ed.extreme(DxOp::FMax, old, x),
        RmwOp::FMin => ed.extreme(DxOp::FMin, old, x),
        RmwOp::FMaximum => ed.strict_extreme(DxOp::FMax, old, x),
        RmwOp::FMinimum => ed.strict_extreme(DxOp::FMin, old, x),
        RmwOp::UIncWrap => build!(ed, (select (ult old x) (add old 1) 0)),
        RmwOp::UDecWrap => build!(ed, (select (or (eq old 0) (ugt old x)) x (sub old 1))),
        RmwOp::USubCond => build!(ed, (select (uge old x) (sub old x) old)),
        RmwOp::USubSat => build!(ed, (select (uge old x) (sub old x) 0)),
    }
}
