//! Folding: the value of an operation, where something simpler gives it.

mod algebra;
mod evaluate;
mod float;
mod known_bits;
mod logic;

use dxilc_ir::{CastOp, Inst, Op, Type, Value};

pub(crate) use self::evaluate::compare;
use crate::Level;
use crate::edit::{Editor, gcd};

/// How many variable offsets may pile up on a pointer before they are summed.
const LONGEST_CHAIN: usize = 6;

impl Editor<'_> {
    /// [`Self::fold`] for an instruction that exists.
    #[inline]
    pub(crate) fn fold_inst(&mut self, inst: Inst) -> Option<Value> {
        let (op, ty) = (self.body[inst].op, self.body[inst].ty);
        match *self.body.operands(inst) {
            [a] => self.fold(op, ty, &[a]),
            [a, b] => self.fold(op, ty, &[a, b]),
            [a, b, c] => self.fold(op, ty, &[a, b, c]),
            [first, ..] if first.as_const().is_some() => self.fold(op, ty, &self.operands(inst)),
            _ => None,
        }
    }

    /// A simpler value that equals the operation. Any instructions that it needs are emitted.
    pub(crate) fn fold(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Offset(scale), &[base, index]) => self.fold_offset(base, index, scale),
            (Op::Load, &[pointer]) => self.fold_load(ty, pointer),
            (Op::Cast(cast), &[value]) => {
                self.evaluate(op, ty, operands).or_else(|| self.fold_cast(cast, value, ty))
            }
            (Op::ElementKey(word), &[pointer]) => self.element_key(pointer, word),
            (Op::Select, &[test, a, b]) => self.fold_select(test, a, b),
            (Op::NonUniform, &[value]) => value.as_const().map(Value::from),
            (Op::Binary(binary), &[a, b]) => self.evaluate(op, ty, operands).or_else(|| {
                if binary.is_float() {
                    self.fold_float(binary, a, b)
                } else {
                    self.fold_integer(binary, a, b)
                }
            }),
            (Op::ICmp(test), &[a, b]) => {
                self.evaluate(op, ty, operands).or_else(|| self.fold_comparison(test, a, b))
            }
            (Op::FCmp(_), _) => self.evaluate(op, ty, operands),
            _ if self.target.level == Level::Fragment => None,
            (Op::Dx(dx, _), _) => {
                self.evaluate(op, ty, operands).or_else(|| self.fold_op(dx, operands))
            }
            (Op::ExtractValue(index), &[whole]) => self.fold_field(whole, index),
            _ => None,
        }
    }

    /// Keeps a pointer as a few variable offsets under at most one constant one.
    fn fold_offset(&mut self, base: Value, index: Value, scale: u32) -> Option<Value> {
        let bytes = self.bits(index).map(|index| scale.wrapping_mul(index as u32));
        if scale == 0 || bytes == Some(0) {
            return Some(base);
        }
        let (Op::Offset(inner_scale), &[inner, inner_index]) = self.definition(base)? else {
            return None;
        };
        let inner_bytes = self.bits(inner_index).map(|it| inner_scale.wrapping_mul(it as u32));
        Some(match (inner_bytes, bytes) {
            (Some(first), Some(second)) => self.offset_bytes(inner, first.wrapping_add(second)),
            (Some(first), None) => {
                let moved = self.offset(inner, index, scale);
                self.offset_bytes(moved, first)
            }
            (None, None) if self.address(base).terms.len() >= LONGEST_CHAIN => {
                let unit = gcd(scale, inner_scale);
                let sum = build!(self,
                    (add (mul inner_index {inner_scale / unit}) (mul index {scale / unit})));
                self.offset(inner, sum, unit)
            }
            (None, _) => return None,
        })
    }

    fn fold_load(&mut self, ty: Type, pointer: Value) -> Option<Value> {
        let (root, offset) = match self.definition(pointer) {
            Some((Op::Offset(scale), &[base, index])) if base.as_const().is_some() => {
                (base, scale.wrapping_mul(self.bits(index)? as u32))
            }
            Some((Op::Gep(_), &[base, Value::ZERO, index])) if base.as_const().is_some() => {
                (base, self.bytes(ty).wrapping_mul(self.bits(index)? as u32))
            }
            _ => (pointer, 0),
        };
        let global = &self.cx.globals[self.global(root)?];
        let contents = global.initializer.filter(|_| global.constant)?;
        let is_scalar = self.cx.types.member_count(ty).is_none();
        (is_scalar && self.target.level != Level::Fragment)
            .then(|| self.read_constant(contents, offset, ty))
    }

    fn fold_cast(&mut self, cast: CastOp, value: Value, ty: Type) -> Option<Value> {
        use CastOp::*;
        if self.is_poison(value) && cast == Bitcast {
            return Some(self.poison(ty));
        }
        let (Op::Cast(inner), &[source]) = self.definition(value)? else { return None };
        let (from, middle) = (self.ty(source), self.ty(value));
        Some(match (inner, cast) {
            (Bitcast, Bitcast) | (AddrSpace, AddrSpace) | (Trunc, Trunc) => {
                self.cast(cast, source, ty)
            }
            (ZExt, ZExt | SExt | Trunc) => self.resize(source, ty),
            (SExt, SExt | Trunc) => self.resize_signed(source, ty),
            (FpExt, FpExt | FpTrunc) => self.resize_float(source, ty),
            (Trunc, ZExt) if from == ty && self.width(middle) <= 64 => {
                self.and(source, crate::edit::mask(self.width(middle)))
            }
            (ZExt, UiToFp | SiToFp)
                if self.optimizes() && self.is_native_width(self.width(from)) =>
            {
                self.cast(UiToFp, source, ty)
            }
            _ => return None,
        })
    }
}
