//! Shorthands for scalar arithmetic, which `build!` nests.

use dxilc_ir::{
    BinaryOp, CastOp, ConstKind, FloatPredicate, InstFlags, IntPredicate, Op, Type, Value,
};

use super::Editor;
use dxilc_ir::encode_float;

/// An operand, or a literal that takes the type of its partner.
pub(crate) trait Operand: Copy {
    fn typed(self, ed: &mut Editor, ty: Type) -> Value;
}

impl Operand for Value {
    fn typed(self, _: &mut Editor, _: Type) -> Value {
        self
    }
}

impl Operand for i32 {
    fn typed(self, ed: &mut Editor, ty: Type) -> Value {
        let width = ed.width(ty);
        if width <= 64 || self >= 0 {
            return ed.int(ty, i64::from(self) as u64);
        }
        let mut words = vec![u64::MAX; width.div_ceil(64) as usize];
        words[0] = i64::from(self) as u64;
        words[(width as usize - 1) / 64] &= super::mask((width - 1) % 64 + 1);
        ed.cx.constants.intern(ty, ConstKind::Wide(words.into())).into()
    }
}

impl Operand for u32 {
    fn typed(self, ed: &mut Editor, ty: Type) -> Value {
        ed.int(ty, self.into())
    }
}

impl Operand for u64 {
    fn typed(self, ed: &mut Editor, ty: Type) -> Value {
        ed.int(ty, self)
    }
}

impl Operand for f64 {
    fn typed(self, ed: &mut Editor, ty: Type) -> Value {
        ed.int(ty, encode_float(ty, self))
    }
}

macro_rules! shorthands {
    ($method:ident, $family:ident: $($name:ident $variant:ident),*) => {$(
        pub(crate) fn $name(&mut self, left: Value, right: impl Operand) -> Value {
            self.$method($family::$variant, left, right)
        }
    )*};
}

impl Editor<'_> {
    shorthands!(binary, BinaryOp: add Add, sub Sub, mul Mul, udiv UDiv, urem URem, shl Shl,
        lshr LShr, ashr AShr, and And, or Or, xor Xor, fadd FAdd, fsub FSub, fmul FMul, fdiv FDiv);
    shorthands!(icmp, IntPredicate: eq Eq, ne Ne, ult Ult, ugt Ugt, uge Uge, slt Slt, sgt Sgt);
    shorthands!(fcmp, FloatPredicate: oeq Oeq, olt Olt, ogt Ogt, oge Oge, une Une);

    /// A literal with the type of `partner`.
    pub(crate) fn like(&mut self, partner: Value, literal: impl Operand) -> Value {
        literal.typed(self, self.ty(partner))
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, left: Value, right: impl Operand) -> Value {
        let right = self.like(left, right);
        self.emit(Op::Binary(op), self.ty(left), &[left, right])
    }

    pub(crate) fn icmp(&mut self, test: IntPredicate, left: Value, right: impl Operand) -> Value {
        let right = self.like(left, right);
        self.emit(Op::ICmp(test), Type::I1, &[left, right])
    }

    pub(crate) fn fcmp(&mut self, test: FloatPredicate, left: Value, right: impl Operand) -> Value {
        let right = self.like(left, right);
        self.emit(Op::FCmp(test), Type::I1, &[left, right])
    }

    pub(crate) fn not(&mut self, value: Value) -> Value {
        self.xor(value, -1)
    }

    pub(crate) fn neg(&mut self, value: Value) -> Value {
        let zero = self.like(value, 0);
        self.sub(zero, value)
    }

    pub(crate) fn fneg(&mut self, value: Value) -> Value {
        let zero = self.like(value, -0.0);
        self.fsub(zero, value)
    }

    pub(crate) fn select(&mut self, test: Value, if_true: Value, if_false: impl Operand) -> Value {
        let if_false = self.like(if_true, if_false);
        self.emit(Op::Select, self.ty(if_true), &[test, if_true, if_false])
    }

    /// The member of `choices` at `index`; any of them if it is out of range.
    pub(crate) fn choose(&mut self, index: Value, choices: &[Value]) -> Value {
        let index = self.resize(index, Type::I32);
        if let Some(index) = self.bits(index) {
            return *choices.get(index as usize).unwrap_or(&choices[0]);
        }
        let others = (1u32..).zip(&choices[1..]);
        others.fold(choices[0], |so_far, (at, &it)| build!(self, (select (eq index at) it so_far)))
    }

    pub(crate) fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty { value } else { self.emit(Op::Cast(op), ty, &[value]) }
    }

    pub(crate) fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        self.cast(CastOp::Bitcast, value, ty)
    }

    /// An unsigned integer at another width.
    pub(crate) fn resize(&mut self, value: Value, ty: Type) -> Value {
        self.widen_or_narrow(value, ty, [CastOp::ZExt, CastOp::Trunc])
    }

    /// A signed integer at another width.
    pub(crate) fn resize_signed(&mut self, value: Value, ty: Type) -> Value {
        self.widen_or_narrow(value, ty, [CastOp::SExt, CastOp::Trunc])
    }

    /// A float at another width.
    pub(crate) fn resize_float(&mut self, value: Value, ty: Type) -> Value {
        self.widen_or_narrow(value, ty, [CastOp::FpExt, CastOp::FpTrunc])
    }

    fn widen_or_narrow(&mut self, value: Value, ty: Type, [widen, narrow]: [CastOp; 2]) -> Value {
        let widens = self.width(self.ty(value)) < self.width(ty);
        self.cast(if widens { widen } else { narrow }, value, ty)
    }

    /// A field of the struct that an op returns.
    pub(crate) fn field(&mut self, whole: Value, index: u32) -> Value {
        let ty = self.cx.types.member(self.ty(whole), index).unwrap_or(Type::I32);
        self.emit(Op::ExtractValue(index), ty, &[whole])
    }

    /// Builds float arithmetic that must be done exactly as written.
    pub(crate) fn exactly<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let flags = std::mem::replace(&mut self.fast_math, InstFlags::empty());
        let built = build(self);
        self.fast_math = flags;
        built
    }
}
