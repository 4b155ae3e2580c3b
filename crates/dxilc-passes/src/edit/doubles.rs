//! What DXIL has for floats, but lacks for doubles.

use dxilc_ir::{InstFlags, Type, Value};
use dxilc_spec::DxOp;

use super::float_bits::{copy_sign, power_of_two, scale, split_exponent};
use super::{Editor, Values};

impl Editor<'_> {
    /// One of the four rounding ops, which DXIL lacks for doubles.
    pub(crate) fn round(&mut self, op: DxOp, x: Value) -> Value {
        if self.ty(x) != Type::F64 {
            return self.unary(op, x);
        }
        self.exactly(|ed| {
            // From here on a double has no fraction, so adding this rounds one away.
            let whole = (1u64 << 52) as f64;
            let size = ed.unary(DxOp::FAbs, x);
            let nearest = build!(ed, (select (olt size whole) (fsub (fadd size whole) whole) size));
            let down = build!(ed, (select (ogt nearest size) (fsub nearest 1.0) nearest));
            let up = build!(ed, (select (olt nearest size) (fadd nearest 1.0) nearest));
            let rounded = match op {
                DxOp::Round_ne => nearest,
                DxOp::Round_z => down,
                DxOp::Round_ni => build!(ed, (select (olt x 0.0) up down)),
                _ => build!(ed, (select (olt x 0.0) down up)),
            };
            copy_sign(ed, rounded, x)
        })
    }

    /// `Sqrt` or `Rsqrt` of a double, which DXIL lacks: that of a float, refined by Newton's method.
    pub(crate) fn double_root(&mut self, op: DxOp, x: Value) -> Value {
        // An even power of two is taken out, so that the rest fits a float.
        let [fraction, exponent] = split_exponent(self, x);
        self.exactly(|ed| {
            let rest = build!(ed, (select (eq (and exponent 1) 0) fraction (fmul fraction 2.0)));
            let (half, narrow) = (ed.ashr(exponent, 1), ed.resize_float(rest, Type::F32));
            let [mut inverse, special] = [DxOp::Rsqrt, op]
                .map(|op| build!(ed, (resize_float (unary op narrow) {Type::F64})));
            for _ in 0..2 {
                let error = build!(ed, (fsub (fmul (fmul rest inverse) inverse) 1.0));
                inverse = build!(ed, (fsub inverse (fmul (fmul inverse 0.5) error)));
            }
            let (root, exponent) = if op == DxOp::Sqrt {
                let root = ed.fmul(rest, inverse);
                let negated = ed.fmul(root, -1.0);
                let error = ed.op(DxOp::Fma, &[negated, root, rest]);
                (build!(ed, (fadd root (fmul (fmul inverse 0.5) error))), half)
            } else {
                (inverse, ed.neg(half))
            };
            let factor = power_of_two(ed, Type::F64, exponent);
            build!(ed, (select (and (ogt rest 0.25) (olt rest 4.0)) (fmul root factor) special))
        })
    }

    /// `frem` of doubles, which DXIL lacks. Unless it may be approximate, this is a long division.
    pub(crate) fn double_remainder(&mut self, a: Value, b: Value) -> Value {
        if self.fast_math.contains(InstFlags::APPROX_FUNC) {
            return build!(self, (fsub a (fmul (round {DxOp::Round_z} (fdiv a b)) b)));
        }
        self.exactly(|ed| {
            let [size, divisor] = [a, b].map(|it| ed.unary(DxOp::FAbs, it));
            let is_defined = build!(ed, (and (olt size {f64::INFINITY}) (ogt divisor 0.0)));
            let first = ed.select(is_defined, size, f64::NAN);
            let [_, least] = split_exponent(ed, divisor);
            let rest = ed.do_while(&[first], |ed, carried| {
                let (rest, [_, exponent]) = (carried[0], split_exponent(ed, carried[0]));
                let distance = ed.sub(exponent, least);
                let near = scale(ed, divisor, distance);
                let step = build!(ed, (select (ogt near rest) (fmul near 0.5) near));
                let rest = build!(ed, (select (oge rest divisor) (fsub rest step) rest));
                (Values::from_slice(&[rest]), ed.oge(rest, divisor))
            });
            copy_sign(ed, rest[0], a)
        })
    }
}
