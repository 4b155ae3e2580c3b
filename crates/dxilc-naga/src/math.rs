//! WGSL's numeric built-in functions.

use dxilc_ir::{BinaryOp, FloatPredicate, Type, Value};
use dxilc_spec::ShaderModel;
use naga::ScalarKind::{Float, Sint};
use naga::{MathFunction, ScalarKind};

use crate::code::{Code, by_kind};

/// The intrinsic that is a function on floats, if there is one.
fn float_intrinsic(function: MathFunction) -> Option<&'static str> {
    use MathFunction::*;
    Some(match function {
        Abs => "llvm.fabs",
        Saturate => "llvm.dx.saturate",
        Cos => "llvm.cos",
        Cosh => "llvm.cosh",
        Sin => "llvm.sin",
        Sinh => "llvm.sinh",
        Tan => "llvm.tan",
        Tanh => "llvm.tanh",
        Acos => "llvm.acos",
        Asin => "llvm.asin",
        Atan => "llvm.atan",
        Atan2 => "llvm.atan2",
        Radians => "llvm.dx.radians",
        Degrees => "llvm.dx.degrees",
        Ceil => "llvm.ceil",
        Floor => "llvm.floor",
        Round => "llvm.roundeven",
        Fract => "llvm.dx.frac",
        Trunc => "llvm.trunc",
        Ldexp => "llvm.ldexp",
        Exp => "llvm.exp",
        Exp2 => "llvm.exp2",
        Log => "llvm.log",
        Log2 => "llvm.log2",
        Pow => "llvm.pow",
        Cross => "llvm.dx.cross",
        Normalize => "llvm.dx.normalize",
        Fma => "llvm.fmuladd",
        Step => "llvm.dx.step",
        Sqrt => "llvm.sqrt",
        InverseSqrt => "llvm.dx.rsqrt",
        _ => return None,
    })
}

impl Code<'_> {
    /// A built-in function whose first argument has scalars of this kind.
    pub(crate) fn math(
        &mut self,
        function: MathFunction,
        kind: ScalarKind,
        arguments: &[Value],
        model: ShaderModel,
    ) -> Value {
        use MathFunction::*;
        if let Some(name) = float_intrinsic(function).filter(|_| kind == Float) {
            return self.apply(name, arguments);
        }
        match (function, arguments) {
            (Abs, &[x]) if kind == Sint => self.apply("llvm.abs", &[x, Value::FALSE]),
            (Abs, &[x]) => x,
            (Min, &[x, y]) => self.min(kind, x, y),
            (Max, &[x, y]) => self.max(kind, x, y),
            (Clamp, &[x, low, high]) => self.clamp(kind, x, low, high),
            (Sign, &[x]) => self.sign(kind, x),
            (Asinh, &[x]) => self.asinh(x),
            (Acosh, &[x]) => self.log_of_sum_with_root(x, -1.0),
            (Atanh, &[x]) => self.atanh(x),
            (Modf, &[x]) => {
                let whole = self.apply("llvm.trunc", &[x]);
                let fraction = self.sub(x, whole);
                self.pair(fraction, whole)
            }
            (Frexp, &[x]) => {
                let fields = [self.type_of(x), self.type_like(x, Type::I32)];
                let result = self.cx.types.tuple(&fields);
                self.intrinsic("llvm.frexp", result, &[x])
            }
            (Mix, &[x, y, weight]) => {
                let weight = self.broadcast(weight, x);
                self.apply("llvm.dx.lerp", &[x, y, weight])
            }
            (SmoothStep, &[low, high, x]) => self.smoothstep(low, high, x),
            (Dot, &[x, y]) => self.dot(kind, x, y),
            (Length, &[x]) => self.length(x),
            (Distance, &[x, y]) => {
                let difference = self.sub(x, y);
                self.length(difference)
            }
            (FaceForward, &[normal, incident, reference]) => {
                let cosine = self.dot(Float, incident, reference);
                let is_facing = self.compare_to_zero(FloatPredicate::Olt, cosine);
                let flipped = self.negate(normal);
                self.select(is_facing, normal, flipped)
            }
            (Reflect, &[incident, normal]) => {
                let cosine = self.dot(Float, normal, incident);
                let twice = self.with_float(BinaryOp::FMul, cosine, 2.0);
                let change = self.scale(normal, twice);
                self.sub(incident, change)
            }
            (Refract, &[incident, normal, ratio]) => self.refract(incident, normal, ratio),
            (Outer, &[column, row]) => self.outer_product(column, row),
            (Transpose, &[matrix]) => self.transpose(matrix),
            (Determinant, &[matrix]) => self.determinant(matrix),
            (Inverse, &[matrix]) => self.inverse(matrix),
            _ => self.bit_function(function, kind, arguments, model),
        }
    }

    pub(crate) fn dot(&mut self, kind: ScalarKind, left: Value, right: Value) -> Value {
        let lane = self.shape(left).0;
        self.intrinsic(
            by_kind(kind, ["llvm.dx.fdot", "llvm.dx.sdot", "llvm.dx.udot"]),
            lane,
            &[left, right],
        )
    }

    /// A vector times a scalar.
    pub(crate) fn scale(&mut self, vector: Value, factor: Value) -> Value {
        let factor = self.broadcast(factor, vector);
        self.mul(vector, factor)
    }

    fn length(&mut self, value: Value) -> Value {
        if self.shape(value).1 == 1 {
            return self.apply("llvm.fabs", &[value]);
        }
        let square = self.dot(Float, value, value);
        self.apply("llvm.sqrt", &[square])
    }

    fn sign(&mut self, kind: ScalarKind, value: Value) -> Value {
        if kind != Float {
            let [low, high] = [u64::MAX, 1].map(|end| self.int_like(value, end));
            return self.clamp(kind, value, low, high);
        }
        let zero = self.int_like(value, 0);
        [(FloatPredicate::Olt, -1.0), (FloatPredicate::Ogt, 1.0)].into_iter().fold(
            zero,
            |otherwise, (side, sign)| {
                let (is_on_side, sign) =
                    (self.fcmp(side, value, zero), self.float_like(value, sign));
                self.select(is_on_side, sign, otherwise)
            },
        )
    }

    /// `log(x + sqrt(x * x + addend))`
    fn log_of_sum_with_root(&mut self, x: Value, addend: f64) -> Value {
        let addend = self.float_like(x, addend);
        let square = self.mad(x, x, addend);
        let root = self.apply("llvm.sqrt", &[square]);
        let sum = self.add(x, root);
        self.apply("llvm.log", &[sum])
    }

    /// Works on the magnitude: for a negative number the sum in the logarithm would cancel.
    fn asinh(&mut self, x: Value) -> Value {
        let magnitude = self.apply("llvm.fabs", &[x]);
        let result = self.log_of_sum_with_root(magnitude, 1.0);
        let (is_negative, negated) =
            (self.compare_to_zero(FloatPredicate::Olt, x), self.negate(result));
        self.select(is_negative, negated, result)
    }

    fn atanh(&mut self, x: Value) -> Value {
        let one = self.float_like(x, 1.0);
        let (above, below) = (self.add(one, x), self.sub(one, x));
        let ratio = self.div(above, below);
        let log = self.apply("llvm.log2", &[ratio]);
        self.with_float(BinaryOp::FMul, log, std::f64::consts::LN_2 / 2.0)
    }

    fn smoothstep(&mut self, low: Value, high: Value, x: Value) -> Value {
        let (offset, width) = (self.sub(x, low), self.sub(high, low));
        let ratio = self.div(offset, width);
        let t = self.apply("llvm.dx.saturate", &[ratio]);
        let [slope, three] = [-2.0, 3.0].map(|it| self.float_like(t, it));
        let (square, line) = (self.mul(t, t), self.mad(t, slope, three));
        self.mul(square, line)
    }

    fn refract(&mut self, incident: Value, normal: Value, ratio: Value) -> Value {
        let cosine = self.dot(Float, normal, incident);
        let one = self.float_like(cosine, 1.0);
        let (cosine_squared, ratio_squared) = (self.mul(cosine, cosine), self.mul(ratio, ratio));
        let minus_sine_squared = self.sub(cosine_squared, one);
        let k = self.mad(ratio_squared, minus_sine_squared, one);
        let root = self.apply("llvm.sqrt", &[k]);
        let bend = self.mad(ratio, cosine, root);
        let (along, across) = (self.scale(incident, ratio), self.scale(normal, bend));
        let refracted = self.sub(along, across);
        let (is_reflected, zero) =
            (self.compare_to_zero(FloatPredicate::Olt, k), self.int_like(incident, 0));
        self.select(is_reflected, zero, refracted)
    }
}
