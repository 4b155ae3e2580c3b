//! Integer scalars and vectors, from instructions and intrinsics.

use super::emit::Value;
use super::types::{F32, I1, I32, Ty};
use super::{Feature, Generator};

impl Generator<'_> {
    pub(super) fn int_value(&mut self, ty: &Ty) -> Value {
        let special = match self.choices.below(16) {
            _ if ty.width() == 1 && self.choices.percent(70) => Some(self.condition(ty)),
            0 => Some(self.shifted(ty)),
            1 if ty.width() > 1 => Some(self.divided(ty)),
            2 | 3 => {
                let source = ty.with_lane(self.int_type());
                let (value, extension) = (self.value(&source), self.choices.word("zext sext"));
                Some(self.resize(extension, &value, ty))
            }
            4 if ty.width() > 3 => Some(self.with_promise(ty)),
            5 if self.has(Feature::Floats) => Some(self.converted_float(ty)),
            6..=9 if self.has(Feature::Intrinsics) => self.generic_intrinsic(ty),
            10 | 11 if self.has(Feature::Intrinsics) => self.directx_intrinsic(ty),
            _ => None,
        };
        special.unwrap_or_else(|| {
            let (op, [left, right]) =
                (self.choices.word("add sub mul and or xor"), self.values(ty));
            self.binary(op, &left, &right)
        })
    }

    fn condition(&mut self, ty: &Ty) -> Value {
        let operand = ty.with_lane(self.scalar_type());
        let [left, right] = self.values(&operand);
        match self.choices.below(8) {
            0 if operand.is_float() && self.has(Feature::Intrinsics) => {
                // Arithmetic may quiet a NaN, so the two kinds are asked for together.
                let mask = self.choices.below(256) << 2 | self.choices.pick(&[0, 3]);
                self.intrinsic("is.fpclass", ty, &[left, Value::i32(mask)])
            }
            1 if operand.is_float() && self.has(Feature::Intrinsics) => {
                let name = self.choices.word("dx.isnan dx.isinf");
                self.intrinsic(name, ty, &[left])
            }
            _ if operand.is_float() => {
                let predicate = self
                    .choices
                    .word("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true false");
                self.compare(predicate, &left, &right)
            }
            2 if self.has(Feature::Intrinsics) => self.with_overflow(&left, &right, 1),
            _ => {
                let predicate = self.choices.word("eq ne ugt uge ult ule sgt sge slt sle");
                self.compare(predicate, &left, &right)
            }
        }
    }

    fn with_overflow(&mut self, left: &Value, right: &Value, member: usize) -> Value {
        let name = format!("{}.with.overflow", self.choices.word("sadd uadd ssub usub smul umul"));
        let pair = Ty::Struct(vec![left.ty.clone(), left.ty.with_lane(I1)]);
        let pair = self.intrinsic(&name, &pair, &[left.clone(), right.clone()]);
        self.extract(&pair, member)
    }

    fn shift_count(&mut self, ty: &Ty) -> Value {
        if ty.width() == 1 || self.choices.percent(50) {
            return Value::int(ty, self.choices.below(ty.width()));
        }
        let count = self.value(ty);
        self.with_int("and", &count, ty.width() - 1)
    }

    fn shifted(&mut self, ty: &Ty) -> Value {
        if ty.width() > 7 && self.choices.percent(20) {
            // The shift is poison wherever the select does not take it.
            let ([value, count], op) = (self.values(ty), self.choices.word("shl lshr ashr"));
            let count = self.with_int("and", &count, 63);
            let (shifted, fits) = (
                self.binary(op, &value, &count),
                self.compare("ult", &count, &Value::int(ty, ty.width().min(40))),
            );
            return self.select(&fits, &shifted, &value);
        }
        let (value, count, op) =
            (self.value(ty), self.shift_count(ty), self.choices.word("shl lshr ashr"));
        self.binary(op, &value, &count)
    }

    fn divided(&mut self, ty: &Ty) -> Value {
        let (op, dividend) = (self.choices.word("udiv sdiv urem srem"), self.value(ty));
        if ty.width() > 7 && self.choices.percent(40) {
            let divisor = self.choices.pick(&[1, 2, 3, 4, 7, 16, -2, -5, -8]);
            return self.with_int(op, &dividend, divisor);
        }
        // Neither 0 nor -1.
        let divisor = self.value(ty);
        let next = self.with_int("add", &divisor, 1);
        let is_safe = self.compare("ugt", &next, &Value::int(ty, 1));
        let divisor = self.select(&is_safe, &divisor, &Value::int(ty, 1));
        self.binary(op, &dividend, &divisor)
    }

    /// An instruction whose flags hold.
    fn with_promise(&mut self, ty: &Ty) -> Value {
        let (half, [left, right]) = (ty.width() / 2 + 1, self.values(ty));
        let (narrowing, ops) = self.choices.pick(&[
            ("lshr", ["add nuw", "mul nuw nsw", "sub nsw"]),
            ("ashr", ["add nsw", "mul nsw", "sub nsw"]),
        ]);
        if self.choices.percent(25) {
            let (even, op) = (
                self.with_int("and", &left, -4),
                self.choices.pick(&["lshr exact", "ashr exact", "sdiv exact", "udiv exact"]),
            );
            return self.with_int(op, &even, 2);
        }
        let (left, right) =
            (self.with_int(narrowing, &left, half), self.with_int(narrowing, &right, half));
        let op = self.choices.pick(&ops);
        self.binary(op, &left, &right)
    }

    fn converted_float(&mut self, ty: &Ty) -> Value {
        let source = ty.with_lane(self.float_type());
        let (value, op) = (self.value(&source), self.choices.word("fptosi fptoui"));
        if self.sometimes(Feature::Intrinsics, 30) {
            return self.intrinsic(&format!("{op}.sat"), ty, &[value]);
        }
        let size = self.intrinsic("fabs", &source, std::slice::from_ref(&value));
        let limit = Value::float(&source, 2f64.powi(ty.width() as i32 - i32::from(op == "fptosi")));
        let fits = self.compare("olt", &size, &limit);
        let value = self.select(
            &fits,
            if op == "fptosi" { &value } else { &size },
            &Value::float(&source, 0.5),
        );
        self.cast(op, &value, ty)
    }

    fn generic_intrinsic(&mut self, ty: &Ty) -> Option<Value> {
        let (width, is_scalar) = (ty.width(), ty.lane() == ty);
        let (names, args): (_, Vec<Value>) = match self.choices.below(12) {
            0 => ("ctpop bitreverse", vec![self.value(ty)]),
            1 if width.is_multiple_of(16) => ("bswap", vec![self.value(ty)]),
            2 | 3 => ("abs ctlz cttz", vec![self.value(ty), Value::int(&I1, 0)]),
            4 | 5 => (
                "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat",
                self.values::<2>(ty).into(),
            ),
            6 => ("fshl fshr", self.values::<3>(ty).into()),
            7 => ("sshl.sat ushl.sat", vec![self.value(ty), self.shift_count(ty)]),
            8 if width > 1 => {
                let operand = ty.with_lane(self.int_type());
                ("scmp ucmp", self.values::<2>(&operand).into())
            }
            9 => {
                let [left, right] = self.values(ty);
                return Some(self.with_overflow(&left, &right, 0));
            }
            10 if is_scalar && self.has(Feature::Vectors) => {
                let vector = ty.clone().vector(self.lane_count());
                let name = format!(
                    "vector.reduce.{}",
                    self.choices.word("add mul and or xor smin smax umin umax")
                );
                let vector = self.value(&vector);
                return Some(self.intrinsic(&name, ty, &[vector]));
            }
            11 if !is_scalar && width > 1 => return Some(self.matrix_product(ty, Self::value)),
            _ => return None,
        };
        let name = self.choices.word(names);
        Some(self.intrinsic(name, ty, &args))
    }

    pub(super) fn matrix_product(
        &mut self,
        ty: &Ty,
        operand: fn(&mut Self, &Ty) -> Value,
    ) -> Value {
        let (len, inner) = (ty.lane_count(), self.choices.between(1, 3));
        let rows =
            self.choices.any((1..=len).filter(|rows| len.is_multiple_of(*rows))).unwrap_or(1);
        let left = operand(self, &ty.lane().clone().vector(rows * inner));
        let right = operand(self, &ty.lane().clone().vector(inner * len / rows));
        let args = [left, right, Value::i32(rows), Value::i32(inner), Value::i32(len / rows)];
        self.intrinsic("matrix.multiply", ty, &args)
    }

    fn directx_intrinsic(&mut self, ty: &Ty) -> Option<Value> {
        let (is_word, is_scalar) = (ty.width() == 32, ty.lane() == ty);
        let (names, args): (_, Vec<Value>) = match self.choices.below(8) {
            _ if *ty == I1 => {
                let operand = self.native_scalar_type();
                let operand = self.shape(operand);
                ("dx.all dx.any", vec![self.value(&operand)])
            }
            _ if !self.is_native(ty.lane()) => return None,
            0 | 1 => ("dx.imad dx.umad dx.sclamp dx.uclamp", self.values::<3>(ty).into()),
            2 if is_scalar => {
                let vector = ty.clone().vector(self.choices.between(2, 4));
                ("dx.sdot dx.udot", self.values::<2>(&vector).into())
            }
            3 | 4 if is_word => {
                let operand = ty.with_lane(self.native_scalar_type());
                let names = if operand.is_float() {
                    "dx.sign"
                } else {
                    "dx.sign dx.firstbitlow dx.firstbituhigh dx.firstbitshigh"
                };
                let value = self.value(&operand);
                (names, vec![self.settled(&value)])
            }
            5 if *ty == I32 && self.shader_model >= 4 => {
                ("dx.dot4add.i8packed dx.dot4add.u8packed", self.values::<3>(ty).into())
            }
            6 if is_word && self.has(Feature::Floats) && self.has(Feature::Doubles) => {
                let double = self.value(&ty.with_lane(Ty::Float(64)));
                let (double, pair) = (self.settled(&double), Ty::Struct(vec![ty.clone(); 2]));
                let (halves, half) =
                    (self.intrinsic("dx.splitdouble", &pair, &[double]), self.choices.below(2));
                return Some(self.extract(&halves, half as usize));
            }
            // Devices round to half in different ways, so the float is one that needs no rounding.
            7 if is_word && self.has(Feature::Floats) => {
                let bits = self.value(ty);
                let float = self.intrinsic("dx.legacyf16tof32", &ty.with_lane(F32), &[bits]);
                ("dx.legacyf32tof16", vec![self.settled(&float)])
            }
            _ => return None,
        };
        let name = self.choices.word(names);
        Some(self.intrinsic(name, ty, &args))
    }

    /// Whether HLSL has this scalar type, `bool` aside.
    pub(super) fn is_native(&self, scalar: &Ty) -> bool {
        matches!(scalar.width(), 32 | 64) || (scalar.width() == 16 && self.has(Feature::Native16))
    }

    pub(super) fn native_scalar_type(&mut self) -> Ty {
        let ty = self.scalar_type();
        if self.is_native(&ty) { ty } else { I32 }
    }
}
