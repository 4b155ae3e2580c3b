//! Float scalars and vectors. Values in scope are exact; what may round otherwise goes straight
//! to a buffer that is compared with a tolerance.

use super::emit::Value;
use super::types::{F32, I32, Ty};
use super::{Feature, Generator};
use crate::differential::APPROXIMATE_SPACE;

impl Generator<'_> {
    pub(super) fn float_value(&mut self, ty: &Ty) -> Value {
        match self.choices.below(10) {
            0 => {
                let value = self.value(ty);
                self.emit(ty, format!("fneg {value}"))
            }
            1 => {
                let source = ty.with_lane(self.int_type());
                let (value, op) = (self.value(&source), self.choices.word("sitofp uitofp"));
                self.cast(op, &value, ty)
            }
            2 => {
                let source = ty.with_lane(self.float_type());
                let value = self.value(&source);
                match source.width().cmp(&ty.width()) {
                    std::cmp::Ordering::Less => self.cast("fpext", &value, ty),
                    std::cmp::Ordering::Equal => value,
                    std::cmp::Ordering::Greater => self.cast("fptrunc", &value, ty),
                }
            }
            3..=5 if self.has(Feature::Intrinsics) => self.exact_intrinsic(ty),
            // Devices round the remainder of narrower floats in their own ways.
            6 if ty.width() == 64 => {
                let [left, right] = self.values(ty);
                self.binary("frem", &left, &right)
            }
            _ => {
                let (op, [left, right]) =
                    (self.choices.word("fadd fadd fsub fsub fmul fmul fdiv"), self.values(ty));
                self.binary(op, &left, &right)
            }
        }
    }

    fn exact_intrinsic(&mut self, ty: &Ty) -> Value {
        let (names, args): (_, Vec<Value>) = match self.choices.below(12) {
            0 | 1 => ("minnum maxnum", self.values::<2>(ty).into()),
            2 | 3 => ("minimum maximum minimumnum maximumnum", self.values::<2>(ty).into()),
            4 => {
                let [size, sign] = self.values(ty);
                ("copysign", vec![size, self.settled(&sign)])
            }
            5 => {
                let exponent = self.value(&ty.with_lane(I32));
                let spread = if self.has(Feature::SpecialFloats) { 400 } else { 8 };
                ("ldexp", vec![self.value(ty), self.with_int("srem", &exponent, spread)])
            }
            6 if ty.width() == 64 => ("fma", self.values::<3>(ty).into()),
            7 if ty.width() == 64 => ("dx.asdouble", self.values::<2>(&ty.with_lane(I32)).into()),
            8 if ty.lane() == ty => {
                let vector = ty.clone().vector(self.lane_count());
                if self.choices.percent(50) {
                    (
                        "vector.reduce.fadd vector.reduce.fmul",
                        vec![self.value(ty), self.value(&vector)],
                    )
                } else {
                    let names = "vector.reduce.fmin vector.reduce.fmax vector.reduce.fminimum vector.reduce.fmaximum";
                    (names, vec![self.value(&vector)])
                }
            }
            9 => ("dx.nclamp", self.values::<3>(ty).into()),
            10 => ("dx.step", self.values::<2>(ty).into()),
            _ => (
                "fabs floor ceil trunc round roundeven rint nearbyint dx.saturate",
                vec![self.value(ty)],
            ),
        };
        let name = self.choices.word(names);
        // Whether a signalling NaN gives the other operand is open, and so is the sign of a zero.
        let is_open =
            ["num", "nclamp", "fmin", "fmax", "saturate"].iter().any(|it| name.ends_with(it));
        if !is_open {
            return self.intrinsic(name, ty, &args);
        }
        let args: Vec<_> = args.iter().map(|arg| self.quieted(arg)).collect();
        let result = self.intrinsic(name, ty, &args);
        self.binary("fadd", &result, &Value::float(ty, 0.0))
    }

    fn quieted(&mut self, value: &Value) -> Value {
        let is_nan = self.compare("uno", value, value);
        self.select(&is_nan, &Value::float(&value.ty, f64::NAN), value)
    }

    /// Floats between an eighth and one, where every function is well conditioned.
    fn tame_value(&mut self, ty: &Ty) -> Value {
        if self.choices.percent(25) {
            return Value::float(ty, self.choices.pick(&[0.25, 0.5, 0.75, 1.0]));
        }
        let word = self.value(&ty.with_lane(I32));
        let low = self.with_int("and", &word, 31);
        let steps = self.with_int("add", &low, 8);
        let steps = self.cast("uitofp", &steps, ty);
        self.binary("fmul", &steps, &Value::float(ty, 1.0 / 64.0))
    }

    fn fast_value(&mut self, ty: &Ty, depth: u32) -> Value {
        if depth == 0 {
            return self.tame_value(ty);
        }
        let left = self.fast_value(ty, depth - 1);
        let right =
            if self.choices.percent(20) { left.clone() } else { self.fast_value(ty, depth - 1) };
        let op =
            self.choices.word(if depth == 2 { "fadd fsub fmul fdiv" } else { "fadd fmul fdiv" });
        self.binary(&format!("{op} fast"), &left, &right)
    }

    /// Stores a result that may differ by rounding.
    pub(super) fn approximation(&mut self) {
        let vector = F32.vector(self.choices.between(2, 4));
        let (names, operand, count, result) = match self.choices.below(10) {
            0 => ("dx.fdot", vector, 2, F32),
            1 => ("dx.normalize", vector.clone(), 1, vector),
            2 => ("dx.cross", F32.vector(3), 2, F32.vector(3)),
            3 => ("pow atan2", F32, 2, F32),
            4 => ("fmuladd fma dx.lerp", F32, 3, F32),
            _ => {
                let names = "sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 \
                             sqrt dx.rsqrt dx.degrees dx.radians dx.frac";
                let ty = self.shape(F32);
                (names, ty.clone(), 1, ty)
            }
        };
        let value = match self.choices.below(8) {
            0 | 1 => self.fast_value(&result, 2),
            2 if result != F32 => self.matrix_product(&result, Self::tame_value),
            3 => {
                let (base, exponent) = (self.tame_value(&result), self.number_below(7));
                let exponent = self.with_int("sub", &exponent, 3);
                self.intrinsic("powi", &result, &[base, exponent])
            }
            _ => {
                let args: Vec<_> = (0..count).map(|_| self.tame_value(&operand)).collect();
                let name = self.choices.word(names);
                self.intrinsic(name, &result, &args)
            }
        };
        let lane = self.choices.below(result.lane_count()) as usize;
        let value = if result == F32 { value } else { self.extract(&value, lane) };
        let slot = Value::i32(self.choices.below(super::SLOTS));
        let pointer = self.result_slot(APPROXIMATE_SPACE, &F32, &slot);
        self.store(&pointer, &value);
    }
}
