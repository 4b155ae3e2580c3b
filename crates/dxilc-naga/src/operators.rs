//! Operators and conversions, with WGSL's results where LLVM's are undefined.

use dxilc_ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Op, Value};
use naga::proc::min_max_float_representable_by;
use naga::{BinaryOperator, Scalar, ScalarKind, UnaryOperator};

use crate::code::{Code, by_kind};
use crate::types::scalar_type;

impl Code<'_> {
    pub(crate) fn unary(&mut self, operator: UnaryOperator, value: Value) -> Value {
        match operator {
            UnaryOperator::Negate => self.negate(value),
            UnaryOperator::LogicalNot | UnaryOperator::BitwiseNot => {
                self.with_int(BinaryOp::Xor, value, u64::MAX)
            }
        }
    }

    pub(crate) fn negate(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        if self.is_matrix(value) {
            self.map_columns(value, |code, _, column| code.negate(column))
        } else if self.is_float(value) {
            self.inst(Op::FNeg, ty, &[value]).into()
        } else {
            let zero = self.int_like(value, 0);
            self.sub(zero, value)
        }
    }

    /// A binary operator whose left operand has scalars of this kind.
    pub(crate) fn operator(
        &mut self,
        operator: BinaryOperator,
        kind: ScalarKind,
        left: Value,
        right: Value,
    ) -> Value {
        use BinaryOperator::*;
        use FloatPredicate::{Oeq, Oge, Ogt, Ole, Olt, Une};
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        if self.is_matrix(left) || self.is_matrix(right) {
            return self.matrix_operator(operator, left, right);
        }
        let (left, right) = (self.broadcast(left, right), self.broadcast(right, left));
        let (float, signed, unsigned) = match operator {
            Add => return self.add(left, right),
            Subtract => return self.sub(left, right),
            Multiply => return self.mul(left, right),
            Divide | Modulo => return self.divide(operator == Modulo, kind, left, right),
            And | LogicalAnd => return self.binary(BinaryOp::And, left, right),
            InclusiveOr | LogicalOr => return self.binary(BinaryOp::Or, left, right),
            ExclusiveOr => return self.binary(BinaryOp::Xor, left, right),
            ShiftLeft => return self.shift(BinaryOp::Shl, left, right),
            ShiftRight => return self.shift(right_shift(kind), left, right),
            Equal => (Oeq, Eq, Eq),
            NotEqual => (Une, Ne, Ne),
            Less => (Olt, Slt, Ult),
            LessEqual => (Ole, Sle, Ule),
            Greater => (Ogt, Sgt, Ugt),
            GreaterEqual => (Oge, Sge, Uge),
        };
        match kind {
            ScalarKind::Float => self.fcmp(float, left, right),
            ScalarKind::Sint => self.icmp(signed, left, right),
            _ => self.icmp(unsigned, left, right),
        }
    }

    /// A shift by the amount modulo the width.
    fn shift(&mut self, op: BinaryOp, value: Value, amount: Value) -> Value {
        let amount = self.with_int(BinaryOp::And, amount, u64::from(self.lane_bits(value)) - 1);
        let amount = self.resize(ScalarKind::Uint, amount, self.shape(value).0);
        self.binary(op, value, amount)
    }

    fn divide(&mut self, remainder: bool, kind: ScalarKind, left: Value, right: Value) -> Value {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        if kind != ScalarKind::Float {
            let ops = if kind == ScalarKind::Sint { [SDiv, SRem] } else { [UDiv, URem] };
            let divisor = self.safe_divisor(kind, left, right);
            return self.binary(ops[usize::from(remainder)], left, divisor);
        }
        let quotient = self.div(left, right);
        if !remainder {
            return quotient;
        }
        let whole = self.apply("llvm.trunc", &[quotient]);
        let product = self.mul(right, whole);
        self.sub(left, product)
    }

    /// The divisor, or 1 where it is zero or the quotient would overflow.
    fn safe_divisor(&mut self, kind: ScalarKind, dividend: Value, divisor: Value) -> Value {
        let one = self.int_like(divisor, 1);
        if kind == ScalarKind::Uint {
            return self.max(kind, divisor, one);
        }
        let is_lowest =
            self.compare_int(IntPredicate::Eq, dividend, 1 << (self.lane_bits(dividend) - 1));
        let is_minus_one = self.compare_int(IntPredicate::Eq, divisor, u64::MAX);
        let overflows = self.binary(BinaryOp::And, is_lowest, is_minus_one);
        let is_zero = self.compare_int(IntPredicate::Eq, divisor, 0);
        let is_undefined = self.binary(BinaryOp::Or, overflows, is_zero);
        self.select(is_undefined, one, divisor)
    }

    /// A numeric conversion of each lane. Floats saturate at the ends of an integer's range.
    pub(crate) fn convert(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        use CastOp::*;
        use ScalarKind::{Bool, Float};
        let lane = scalar_type(to);
        match (from.kind, to.kind) {
            _ if from == to => value,
            (Float, Bool) => self.compare_to_zero(FloatPredicate::Une, value),
            (_, Bool) => self.compare_int(IntPredicate::Ne, value, 0),
            (kind, Float) => {
                let between_floats = if from.width < to.width { FpExt } else { FpTrunc };
                self.cast_lanes(by_kind(kind, [between_floats, SiToFp, UiToFp]), value, lane)
            }
            (Float, kind) => {
                let [low, high] =
                    <[_; 2]>::from(min_max_float_representable_by(from, to)).map(|end| {
                        let end = self.literal(end);
                        self.broadcast(end, value)
                    });
                let clamped = self.clamp(Float, value, low, high);
                self.cast_lanes(
                    if kind == ScalarKind::Sint { FpToSi } else { FpToUi },
                    clamped,
                    lane,
                )
            }
            (kind, _) => self.resize(kind, value, lane),
        }
    }
}

pub(crate) fn right_shift(kind: ScalarKind) -> BinaryOp {
    if kind == ScalarKind::Sint { BinaryOp::AShr } else { BinaryOp::LShr }
}
