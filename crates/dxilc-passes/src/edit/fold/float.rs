//! Identities of float arithmetic. Those that can change a value need their fast-math flags.

use dxilc_ir::{BinaryOp, InstFlags, Op, Type, Value, decode_float, encode_float};

use crate::edit::Editor;

impl Editor<'_> {
    pub(crate) fn float(&self, value: Value) -> Option<f64> {
        Some(decode_float(self.ty(value), self.bits(value)?))
    }

    /// The float of which `value` is the negation.
    fn negation_of(&self, value: Value) -> Option<Value> {
        let (Op::Binary(BinaryOp::FSub), &[zero, it]) = self.definition(value)? else {
            return None;
        };
        self.float(zero).filter(|zero| zero.to_bits() == (-0.0f64).to_bits()).map(|_| it)
    }

    pub(super) fn fold_float(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        use BinaryOp::*;
        // Even `x * 1` flushes a denormal, where the shader asks for that.
        let must_flush = self.target.flushes_denormals && self.ty(a) == Type::F32;
        if !self.optimizes() || self.target.strict_floats || must_flush {
            return None;
        }
        if op.is_commutative() && a.as_const().is_some() && b.as_const().is_none() {
            return Some(self.binary(op, b, a));
        }
        if let Some(constant) = self.float(b) {
            return self.fold_float_constant(op, a, constant);
        }
        let is_negation = op == FSub && self.float(a) == Some(0.0) && self.bits(a) != Some(0);
        Some(match (op, self.negation_of(a), self.negation_of(b)) {
            (FSub, _, Some(y)) if is_negation => y,
            (FSub, _, Some(y)) => self.fadd(a, y),
            (FAdd, _, Some(y)) => self.fsub(a, y),
            (FAdd, Some(x), _) => self.fsub(b, x),
            (FMul | FDiv, Some(x), Some(y)) => self.binary(op, x, y),
            _ => return None,
        })
    }

    fn fold_float_constant(&mut self, op: BinaryOp, a: Value, constant: f64) -> Option<Value> {
        use BinaryOp::*;
        let (ty, flags) = (self.ty(a), self.fast_math);
        let is_normal = |value: f64| {
            let least = [(Type::F16, 6.2e-5), (Type::F32, f32::MIN_POSITIVE.into())];
            let least = least.iter().find(|it| it.0 == ty).map_or(f64::MIN_POSITIVE, |it| it.1);
            value.abs() >= least && decode_float(ty, encode_float(ty, value)).is_finite()
        };
        let ignores_zero_sign = flags.contains(InstFlags::NO_SIGNED_ZEROS);
        Some(match op {
            FSub if !constant.is_nan() => self.fadd(a, -constant),
            FAdd if constant == 0.0 && (ignores_zero_sign || constant.is_sign_negative()) => a,
            FMul | FDiv if constant == 1.0 => a,
            FMul if constant == 0.0 && ignores_zero_sign && flags.contains(InstFlags::NO_NANS) => {
                self.like(a, 0.0)
            }
            FMul if constant == -1.0 => self.fneg(a),
            FMul if self.negation_of(a).is_some() => self.fmul(self.negation_of(a)?, -constant),
            FDiv if is_normal(constant) && is_normal(1.0 / constant) => {
                let is_exact = constant.to_bits() << 12 == 0;
                let may_round = flags.contains(InstFlags::ALLOW_RECIPROCAL) && ty == Type::F32;
                (is_exact || may_round).then(|| self.fmul(a, 1.0 / constant))?
            }
            FAdd | FMul => {
                let loose = InstFlags::REASSOC | InstFlags::NO_SIGNED_ZEROS;
                let inner = self.body[a.as_inst()?];
                let &[x, first] = self.body.operands(a.as_inst()?) else { return None };
                if inner.op != Op::Binary(op) || !(inner.flags & flags).contains(loose) {
                    return None;
                }
                let first = self.float(first)?;
                let both = if op == FAdd { first + constant } else { first * constant };
                is_normal(both).then(|| self.binary(op, x, both))?
            }
            _ => return None,
        })
    }

    /// `FMad` may round its product or not, so it may be taken apart where that saves work.
    pub(super) fn fold_multiply_add(&mut self, a: Value, b: Value, c: Value) -> Option<Value> {
        let is_trivial = |it| self.float(it).is_some_and(|it| it == 0.0 || it.abs() == 1.0);
        let are_constant = a.as_const().and(b.as_const()).is_some();
        let saves = are_constant || is_trivial(a) || is_trivial(b) || self.float(c) == Some(0.0);
        (saves && self.fast_math.contains(InstFlags::NO_SIGNED_ZEROS | InstFlags::NO_NANS))
            .then(|| build!(self, (fadd (fmul a b) c)))
    }
}
