//! Shorthands over the IR's builder. They treat a scalar as a vector of one lane.

use std::ops::{Deref, DerefMut};

use dxilc_ir::{
    BinaryOp, Builder, CastOp, ConstKind, FloatPredicate, IntPredicate, Op, Type, Value,
};
use naga::{Literal, ScalarKind};
use smallvec::{SmallVec, smallvec};

use crate::types::scalar_type;

/// The lanes of a vector, or the operands of an op.
pub(crate) type Values = SmallVec<[Value; 16]>;

pub(crate) struct Code<'a>(pub(crate) Builder<'a>);

impl<'a> Deref for Code<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Code<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Declares methods for operators that have an integer and a float form.
macro_rules! arithmetic {
    ($($name:ident $integer:ident $float:ident,)*) => {$(
        pub(crate) fn $name(&mut self, left: Value, right: Value) -> Value {
            let op = if self.is_float(left) { BinaryOp::$float } else { BinaryOp::$integer };
            self.binary(op, left, right)
        }
    )*};
}

impl Code<'_> {
    arithmetic! { add Add FAdd, sub Sub FSub, mul Mul FMul, div UDiv FDiv, }

    /// The type and the number of a value's lanes.
    pub(crate) fn shape(&self, value: Value) -> (Type, u32) {
        self.cx.types.lanes(self.type_of(value))
    }

    pub(crate) fn is_float(&self, value: Value) -> bool {
        self.shape(value).0.is_float()
    }

    /// The width of a value's lanes.
    pub(crate) fn lane_bits(&self, value: Value) -> u32 {
        self.cx.types.bits(self.shape(value).0).unwrap_or(0)
    }

    /// The type with the lanes of `like`, each of type `lane`.
    pub(crate) fn type_like(&mut self, like: Value, lane: Type) -> Type {
        let shape = self.type_of(like);
        self.cx.types.with_lanes_of(shape, lane)
    }

    pub(crate) fn literal(&mut self, literal: Literal) -> Value {
        let bits = match literal {
            Literal::F64(it) | Literal::AbstractFloat(it) => it.to_bits(),
            Literal::F32(it) => it.to_bits().into(),
            Literal::F16(it) => it.to_bits().into(),
            Literal::U16(it) => it.into(),
            Literal::I16(it) => it as u64,
            Literal::U32(it) => it.into(),
            Literal::I32(it) => it as u64,
            Literal::U64(it) => it,
            Literal::I64(it) | Literal::AbstractInt(it) => it as u64,
            Literal::Bool(it) => it.into(),
        };
        self.cx.int(scalar_type(literal.scalar()), bits).into()
    }

    /// A constant of the type of `like`, with these bits in each lane.
    pub(crate) fn int_like(&mut self, like: Value, bits: u64) -> Value {
        let (lane, count) = self.shape(like);
        let lane = self.cx.int(lane, bits).into();
        self.splat(lane, count)
    }

    /// A constant of the type of `like`, with this number in each lane.
    pub(crate) fn float_like(&mut self, like: Value, number: f64) -> Value {
        let bits = dxilc_ir::encode_float(self.shape(like).0, number);
        self.int_like(like, bits)
    }

    pub(crate) fn i8(&mut self, value: u32) -> Value {
        self.cx.int(Type::I8, value.into()).into()
    }

    pub(crate) fn undef(&mut self, ty: Type) -> Value {
        self.cx.undef(ty).into()
    }

    /// An integer operator with a constant on its right.
    pub(crate) fn with_int(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.int_like(left, right);
        self.binary(op, left, right)
    }

    /// A float operator with a constant on its right.
    pub(crate) fn with_float(&mut self, op: BinaryOp, left: Value, right: f64) -> Value {
        let right = self.float_like(left, right);
        self.binary(op, left, right)
    }

    pub(crate) fn compare_int(
        &mut self,
        predicate: IntPredicate,
        left: Value,
        right: u64,
    ) -> Value {
        let right = self.int_like(left, right);
        self.icmp(predicate, left, right)
    }

    pub(crate) fn compare_to_zero(&mut self, predicate: FloatPredicate, left: Value) -> Value {
        let zero = self.int_like(left, 0);
        self.fcmp(predicate, left, zero)
    }

    /// A member of a vector, array or struct. That of a constant is a constant.
    pub(crate) fn member(&mut self, whole: Value, index: u32) -> Value {
        match whole.as_const().and_then(|whole| self.cx.member(whole, index)) {
            Some(member) => member.into(),
            None => self.extract(whole, index),
        }
    }

    /// The members of a vector, array or struct; a scalar is its own.
    pub(crate) fn members(&mut self, whole: Value) -> Values {
        match self.cx.types.member_count(self.type_of(whole)) {
            Some(count) => (0..count).map(|index| self.member(whole, index)).collect(),
            None => smallvec![whole],
        }
    }

    /// A vector, array or struct of exactly these members. That of constants is a constant.
    pub(crate) fn join(&mut self, ty: Type, members: &[Value]) -> Value {
        if members.iter().any(|member| member.as_const().is_none()) {
            return self.compose(ty, members);
        }
        let constants = members.iter().filter_map(|member| member.as_const()).collect();
        self.cx.constants.intern(ty, ConstKind::Aggregate(constants)).into()
    }

    pub(crate) fn vector(&mut self, lanes: &[Value]) -> Value {
        if let [only] = lanes {
            return *only;
        }
        let lane = self.type_of(lanes[0]);
        let ty = self.cx.types.vector(lane, lanes.len() as u32);
        self.join(ty, lanes)
    }

    pub(crate) fn array(&mut self, elements: &[Value]) -> Value {
        let element = self.type_of(elements[0]);
        let ty = self.cx.types.array(element, elements.len() as u32);
        self.join(ty, elements)
    }

    pub(crate) fn pair(&mut self, first: Value, second: Value) -> Value {
        let second = self.stored_form(second);
        let fields = [self.type_of(first), self.type_of(second)];
        let ty = self.cx.types.tuple(&fields);
        self.join(ty, &[first, second])
    }

    /// WGSL's constructors: a vector takes the lanes of all its parts.
    pub(crate) fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        let members: Values = if self.cx.types.lanes(ty).1 > 1 {
            parts.iter().flat_map(|&part| self.members(part)).collect()
        } else {
            parts.iter().map(|&part| self.stored_form(part)).collect()
        };
        self.join(ty, &members)
    }

    pub(crate) fn splat(&mut self, lane: Value, count: u32) -> Value {
        self.vector(&[lane; 4][..count as usize])
    }

    /// `value` with as many lanes as `like`, if it is a scalar.
    pub(crate) fn broadcast(&mut self, value: Value, like: Value) -> Value {
        if self.shape(value).1 == 1 { self.splat(value, self.shape(like).1) } else { value }
    }

    /// Two or more lanes of a vector.
    pub(crate) fn swizzle(&mut self, vector: Value, lanes: &[u32]) -> Value {
        let mask: Values = lanes.iter().map(|&lane| self.i32(lane)).collect();
        let mask = self.vector(&mask);
        let ty = self.type_like(mask, self.shape(vector).0);
        self.inst(Op::Shuffle, ty, &[vector, vector, mask]).into()
    }

    /// The vector of what `each` makes of a value's lanes.
    pub(crate) fn map_lanes(
        &mut self,
        value: Value,
        mut each: impl FnMut(&mut Self, Value) -> Value,
    ) -> Value {
        let lanes: Values = self.members(value).into_iter().map(|lane| each(self, lane)).collect();
        self.vector(&lanes)
    }

    /// All lanes of a value, combined by an operator.
    pub(crate) fn reduce(&mut self, op: BinaryOp, value: Value) -> Value {
        let lanes = self.members(value);
        lanes[1..].iter().fold(lanes[0], |all, &lane| self.binary(op, all, lane))
    }

    /// A value as memory and aggregates hold it. That of a constant is a constant.
    pub(crate) fn stored_form(&mut self, value: Value) -> Value {
        if self.shape(value).0 != Type::I1 {
            return value;
        }
        self.map_lanes(value, |code, lane| match lane.as_const() {
            Some(_) => code.i32((lane == Value::TRUE).into()),
            None => code.cast(CastOp::ZExt, lane, Type::I32),
        })
    }

    /// The `ty` that a stored form stands for.
    pub(crate) fn value_form(&mut self, stored: Value, ty: Type) -> Value {
        if self.type_of(stored) == ty {
            stored
        } else {
            self.compare_int(IntPredicate::Ne, stored, 0)
        }
    }

    /// An intrinsic whose result has the type of its first argument.
    pub(crate) fn apply(&mut self, name: &str, arguments: &[Value]) -> Value {
        let ty = self.type_of(arguments[0]);
        self.intrinsic(name, ty, arguments)
    }

    /// An intrinsic on each lane of a value, with results of type `lane`.
    pub(crate) fn apply_as(&mut self, name: &str, lane: Type, value: Value) -> Value {
        let ty = self.type_like(value, lane);
        self.intrinsic(name, ty, &[value])
    }

    /// A conversion of each lane to the type `lane`.
    pub(crate) fn cast_lanes(&mut self, op: CastOp, value: Value, lane: Type) -> Value {
        let ty = self.type_like(value, lane);
        if ty == self.type_of(value) { value } else { self.cast(op, value, ty) }
    }

    /// Integers of this kind, cut or extended to the type `lane`.
    pub(crate) fn resize(&mut self, kind: ScalarKind, value: Value, lane: Type) -> Value {
        let op = match kind {
            _ if self.cx.types.bits(lane) < Some(self.lane_bits(value)) => CastOp::Trunc,
            ScalarKind::Sint => CastOp::SExt,
            _ => CastOp::ZExt,
        };
        self.cast_lanes(op, value, lane)
    }

    pub(crate) fn min(&mut self, kind: ScalarKind, left: Value, right: Value) -> Value {
        self.apply(by_kind(kind, ["llvm.minnum", "llvm.smin", "llvm.umin"]), &[left, right])
    }

    pub(crate) fn max(&mut self, kind: ScalarKind, left: Value, right: Value) -> Value {
        self.apply(by_kind(kind, ["llvm.maxnum", "llvm.smax", "llvm.umax"]), &[left, right])
    }

    pub(crate) fn clamp(
        &mut self,
        kind: ScalarKind,
        value: Value,
        low: Value,
        high: Value,
    ) -> Value {
        let raised = self.max(kind, value, low);
        self.min(kind, raised, high)
    }

    /// The smaller of unsigned integers and a constant.
    pub(crate) fn at_most(&mut self, value: Value, limit: u32) -> Value {
        let limit = self.int_like(value, limit.into());
        self.min(ScalarKind::Uint, value, limit)
    }

    /// `left * right + addend`, on floats.
    pub(crate) fn mad(&mut self, left: Value, right: Value, addend: Value) -> Value {
        self.apply("llvm.fmuladd", &[left, right, addend])
    }
}

/// The choice for floats, for signed integers, or for the rest.
pub(crate) fn by_kind<T>(kind: ScalarKind, [float, signed, unsigned]: [T; 3]) -> T {
    match kind {
        ScalarKind::Float => float,
        ScalarKind::Sint => signed,
        _ => unsigned,
    }
}
