//! Identities of comparisons and selects.

use dxilc_ir::{BinaryOp, CastOp, IntPredicate, Op, Type, Value};

use super::evaluate::compare;
use crate::edit::{Editor, mask};

impl Editor<'_> {
    pub(super) fn fold_comparison(
        &mut self,
        test: IntPredicate,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        use IntPredicate::*;
        let width = self.width(self.ty(a));
        if a == b {
            return Some(compare(test, 0, 0, 1).into());
        }
        if self.bits(a).is_some() && b.as_const().is_none() {
            return Some(self.icmp(test.swapped(), b, a));
        }
        if let Some([a, b]) = self.offsets_in_one_object(a, b) {
            // An offset may be negative, where an address cannot.
            return Some(self.icmp(test.signed(), a, b));
        }
        if width == 1 && !matches!(test, Eq | Ne) {
            // As a signed number, true is the lesser.
            let (a, b) = if test.is_signed() { (b, a) } else { (a, b) };
            let (less, more) = if matches!(test, Ult | Ule | Slt | Sle) { (a, b) } else { (b, a) };
            let is_strict = matches!(test, Ult | Ugt | Slt | Sgt);
            let not_less = self.not(less);
            return Some(self.binary(
                if is_strict { BinaryOp::And } else { BinaryOp::Or },
                not_less,
                more,
            ));
        }
        let constant = self.bits(b).filter(|_| self.optimizes())?;
        let holds = |bits| compare(test, bits, constant, width);
        if let Some((flag, if_true, if_false)) = self.two_valued(a) {
            return Some(self.select(flag, holds(if_true).into(), Value::from(holds(if_false))));
        }
        let possible = self.possible_bits(a);
        if matches!(test, Eq | Ne) {
            if constant & !possible != 0 {
                return Some((test == Ne).into());
            }
            let (Op::Binary(BinaryOp::Sub | BinaryOp::Xor), &[x, y]) = self.definition(a)? else {
                return None;
            };
            return (constant == 0).then(|| self.icmp(test, x, y));
        }
        let is_ordered = !test.is_signed() || possible >> (width - 1) == 0;
        (is_ordered && holds(0) == holds(possible)).then(|| holds(0).into())
    }

    /// The offsets of two pointers, given as integers, if both point into the same object.
    pub(super) fn offsets_in_one_object(&mut self, a: Value, b: Value) -> Option<[Value; 2]> {
        let address = |number| match self.definition(number)? {
            (Op::Cast(CastOp::PtrToInt), &[pointer]) => Some(self.address(pointer)),
            _ => None,
        };
        let (addresses, ty) = ([address(a)?, address(b)?], self.ty(a));
        (addresses[0].root == addresses[1].root && self.width(ty) >= 32)
            .then(|| addresses.map(|it| build!(self, (resize_signed (offset_in {&it} 1) ty))))
    }

    /// The flag that chooses between the only two values of an integer, and those values.
    fn two_valued(&self, value: Value) -> Option<(Value, u64, u64)> {
        let ty = self.ty(value);
        match self.definition(value)? {
            _ if ty == Type::I1 => Some((value, 1, 0)),
            (Op::Select, &[flag, a, b]) => Some((flag, self.bits(a)?, self.bits(b)?)),
            (Op::Cast(cast), &[flag]) if self.ty(flag) == Type::I1 => {
                Some((flag, if cast == CastOp::ZExt { 1 } else { mask(self.width(ty)) }, 0))
            }
            _ => None,
        }
    }

    /// The opposite of a comparison.
    pub(super) fn invert(&mut self, flag: Value) -> Option<Value> {
        let inst = flag.as_inst()?;
        let op = match self.body[inst].op {
            Op::ICmp(test) => Op::ICmp(test.inverse()),
            Op::FCmp(test) => Op::FCmp(test.inverse()),
            _ => return None,
        };
        let flags = std::mem::replace(&mut self.fast_math, self.body[inst].flags);
        let inverse = self.emit(op, Type::I1, &self.operands(inst));
        self.fast_math = flags;
        Some(inverse)
    }

    /// The flag of which `flag` is the negation.
    pub(crate) fn negated(&self, flag: Value) -> Option<Value> {
        self.with_constant(BinaryOp::Xor, flag).filter(|it| it.1 == 1).map(|it| it.0)
    }

    pub(super) fn fold_select(&mut self, test: Value, a: Value, b: Value) -> Option<Value> {
        match self.bits(test) {
            Some(0) => return Some(b),
            Some(_) => return Some(a),
            None if a == b || self.is_poison(b) => return Some(a),
            None if self.is_poison(a) => return Some(b),
            None if !self.optimizes() => return None,
            None => {}
        }
        if let Some(test) = self.negated(test) {
            return Some(self.select(test, b, a));
        }
        let ty = self.ty(a);
        let arm = |value, side: usize| match self.definition(value) {
            Some((Op::Select, operands)) if operands[0] == test => Some(operands[side]),
            _ => None,
        };
        if let (inner_a, inner_b) = (arm(a, 1), arm(b, 2))
            && inner_a.or(inner_b).is_some()
        {
            return Some(self.select(test, inner_a.unwrap_or(a), inner_b.unwrap_or(b)));
        }
        Some(match (self.bits(a), self.bits(b)) {
            (Some(1), Some(0)) if !ty.is_float() => self.resize(test, ty),
            _ if ty != Type::I1 => return None,
            (Some(1), _) => self.or(test, b),
            (_, Some(0)) => self.and(test, a),
            (Some(_), _) => build!(self, (and (not test) b)),
            (_, Some(_)) => build!(self, (or (not test) a)),
            _ => return None,
        })
    }
}
