//! The values of operations on constants.

use dxilc_ir::{
    BinaryOp, CastOp, FloatPredicate, IntPredicate, Op, Type, Value, decode_float, encode_float,
};
use dxilc_spec::DxOp;
use smallvec::SmallVec;

use crate::edit::{Editor, mask, sign_extend};

fn is_denormal(ty: Type, bits: u64) -> bool {
    ty == Type::F32 && f32::from_bits(bits as u32).is_subnormal()
}

impl Editor<'_> {
    /// The value of an operation whose operands are all constant.
    #[inline]
    pub(crate) fn evaluate(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        match op {
            Op::FCmp(FloatPredicate::False) => Some(Value::FALSE),
            Op::FCmp(FloatPredicate::True) => Some(Value::TRUE),
            _ if operands.iter().any(|operand| operand.as_const().is_none()) => None,
            _ => self.evaluate_constants(op, ty, operands),
        }
    }

    fn evaluate_constants(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let from = self.ty(*operands.first()?);
        if !(1..=64).contains(&self.width(ty)) || self.is_poison_moved(op, operands[0]) {
            return None;
        }
        let ints: SmallVec<[u64; 4]> =
            operands.iter().map(|&it| self.bits(it)).collect::<Option<_>>()?;
        let floats = || ints.iter().map(|&it| decode_float(from, it)).collect::<SmallVec<[_; 4]>>();
        let width = self.width(from);
        let bits = match (op, &ints[..]) {
            (Op::Cast(cast), &[a]) => convert(cast, a, (from, width), (ty, self.width(ty)))?,
            (Op::ICmp(test), &[a, b]) => compare(test, a, b, width).into(),
            (Op::FCmp(test), _) => {
                let order = floats()[0].partial_cmp(&floats()[1]);
                let bit = order.map_or(8, |order| [4, 1, 2][(order as i32 + 1) as usize]);
                (test as u8 & bit != 0).into()
            }
            (Op::Binary(op), &[a, b]) if !op.is_float() => integer(op, a, b, width),
            (Op::Binary(op), _) => encode_float(ty, float(op, floats()[0], floats()[1])),
            (Op::Dx(op, _), _) if from.is_float() => self.float_op(op, (from, ty), &floats())?,
            (Op::Dx(op, _), _) => integer_op(op, &ints, width)?,
            _ => return None,
        };
        // The shader's mode decides what becomes of denormals.
        let meets_denormal = is_denormal(ty, bits) || ints.iter().any(|&it| is_denormal(from, it));
        let is_arithmetic = from.is_float() && op != Op::Cast(CastOp::Bitcast);
        (!(meets_denormal && is_arithmetic && self.target.flushes_denormals))
            .then(|| self.int(ty, bits))
    }

    /// Whether `op` only retypes poison, which then stays poison.
    fn is_poison_moved(&self, op: Op, operand: Value) -> bool {
        op == Op::Cast(CastOp::Bitcast) && self.is_poison(operand)
    }

    fn float_op(&self, op: DxOp, (from, ty): (Type, Type), operands: &[f64]) -> Option<u64> {
        let round = |value| decode_float(from, encode_float(from, value));
        let may_approximate = !self.target.strict_floats;
        let value = match (op, operands) {
            (DxOp::IsNaN, [a]) => return Some(a.is_nan().into()),
            (DxOp::IsInf, [a]) => return Some(a.is_infinite().into()),
            (DxOp::IsFinite, [a]) => return Some(a.is_finite().into()),
            (DxOp::LegacyF32ToF16, &[a]) => {
                let half = encode_float(Type::F16, a);
                return (decode_float(Type::F16, half) == a).then_some(half);
            }
            (DxOp::FAbs, [a]) => a.abs(),
            (DxOp::Saturate, &[a]) => {
                if a > 0.0 {
                    a.min(1.0)
                } else {
                    0.0
                }
            }
            (DxOp::Round_ne, [a]) => a.round_ties_even(),
            (DxOp::Round_ni, [a]) => a.floor(),
            (DxOp::Round_pi, [a]) => a.ceil(),
            (DxOp::Round_z, [a]) => a.trunc(),
            (DxOp::Frc, [a]) => Some(round(a - a.floor())).filter(|&it| it != 1.0)?,
            (DxOp::FMax, &[a, b]) => {
                if a.is_nan() || b > a {
                    b
                } else {
                    a
                }
            }
            (DxOp::FMin, &[a, b]) => {
                if a.is_nan() || b < a {
                    b
                } else {
                    a
                }
            }
            (DxOp::Fma, &[a, b, c]) => libm::fma(a, b, c),
            (DxOp::FMad, &[a, b, c]) => round(a * b) + c,
            (DxOp::Dot2 | DxOp::Dot3 | DxOp::Dot4, _) if may_approximate => {
                let (left, right) = operands.split_at(operands.len() / 2);
                left.iter().zip(right).map(|(a, b)| round(a * b)).reduce(|a, b| round(a + b))?
            }
            // The validator refuses some of these on an infinite constant.
            (_, &[a]) if may_approximate || a.is_infinite() => transcendental(op)?(a),
            _ => return None,
        };
        Some(encode_float(ty, value))
    }
}

fn transcendental(op: DxOp) -> Option<fn(f64) -> f64> {
    Some(match op {
        DxOp::Cos => libm::cos,
        DxOp::Sin => libm::sin,
        DxOp::Tan => libm::tan,
        DxOp::Acos => libm::acos,
        DxOp::Asin => libm::asin,
        DxOp::Atan => libm::atan,
        DxOp::Hcos => libm::cosh,
        DxOp::Hsin => libm::sinh,
        DxOp::Htan => libm::tanh,
        DxOp::Exp => libm::exp2,
        DxOp::Log => libm::log2,
        DxOp::Sqrt => libm::sqrt,
        DxOp::Rsqrt => |a| 1.0 / libm::sqrt(a),
        DxOp::DerivCoarseX | DxOp::DerivCoarseY | DxOp::DerivFineX | DxOp::DerivFineY => {
            |a| if a.is_finite() { 0.0 } else { f64::NAN }
        }
        _ => return None,
    })
}

/// Rounding once more to a narrower type is harmless for these, as a double has over twice its bits.
fn float(op: BinaryOp, a: f64, b: f64) -> f64 {
    match op {
        BinaryOp::FAdd => a + b,
        BinaryOp::FSub => a - b,
        BinaryOp::FMul => a * b,
        BinaryOp::FDiv => a / b,
        _ => libm::fmod(a, b),
    }
}

/// Where LLVM leaves the result open, this is what Direct3D gives.
fn integer(op: BinaryOp, a: u64, b: u64, width: u32) -> u64 {
    let (signed_a, signed_b) = (sign_extend(a, width), sign_extend(b, width));
    let shift = b % u64::from(width);
    match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a << shift,
        BinaryOp::LShr => a >> shift,
        BinaryOp::AShr => (signed_a >> shift) as u64,
        _ if b == 0 => u64::MAX,
        BinaryOp::UDiv => a / b,
        BinaryOp::URem => a % b,
        BinaryOp::SDiv => signed_a.wrapping_div(signed_b) as u64,
        _ => signed_a.wrapping_rem(signed_b) as u64,
    }
}

pub(crate) fn compare(test: IntPredicate, a: u64, b: u64, width: u32) -> bool {
    use IntPredicate::*;
    let order = if test.is_signed() {
        sign_extend(a, width).cmp(&sign_extend(b, width))
    } else {
        a.cmp(&b)
    };
    match test {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

fn convert(cast: CastOp, a: u64, (from, width): (Type, u32), to: (Type, u32)) -> Option<u64> {
    let (ty, new_width) = to;
    let largest = mask(new_width);
    Some(match cast {
        CastOp::Trunc | CastOp::ZExt | CastOp::Bitcast => a,
        CastOp::SExt => sign_extend(a, width) as u64,
        CastOp::FpToUi => (decode_float(from, a) as u64).min(largest),
        CastOp::FpToSi => {
            let largest = (largest >> 1) as i64;
            (decode_float(from, a) as i64).clamp(!largest, largest) as u64
        }
        CastOp::UiToFp if ty == Type::F32 => (a as f32).to_bits().into(),
        CastOp::SiToFp if ty == Type::F32 => (sign_extend(a, width) as f32).to_bits().into(),
        CastOp::UiToFp => encode_float(ty, a as f64),
        CastOp::SiToFp => encode_float(ty, sign_extend(a, width) as f64),
        CastOp::FpTrunc | CastOp::FpExt => encode_float(ty, decode_float(from, a)),
        CastOp::PtrToInt | CastOp::IntToPtr | CastOp::AddrSpace => return None,
    })
}

fn integer_op(op: DxOp, operands: &[u64], width: u32) -> Option<u64> {
    let signed = |bits| sign_extend(bits, width);
    let from_top = |bits: u64| match bits {
        0 => u64::MAX,
        _ => (bits.leading_zeros() - (64 - width)).into(),
    };
    Some(match (op, operands) {
        (DxOp::Bfrev, &[a]) => a.reverse_bits() >> (64 - width),
        (DxOp::Countbits, &[a]) => a.count_ones().into(),
        (DxOp::FirstbitLo, &[0]) => u64::MAX,
        (DxOp::FirstbitLo, &[a]) => a.trailing_zeros().into(),
        (DxOp::FirstbitHi, &[a]) => from_top(a),
        (DxOp::FirstbitSHi, &[a]) => from_top(if signed(a) < 0 { !a & mask(width) } else { a }),
        (DxOp::IMax, &[a, b]) => signed(a).max(signed(b)) as u64,
        (DxOp::IMin, &[a, b]) => signed(a).min(signed(b)) as u64,
        (DxOp::UMax, &[a, b]) => a.max(b),
        (DxOp::UMin, &[a, b]) => a.min(b),
        (DxOp::IMad | DxOp::UMad, &[a, b, c]) => a.wrapping_mul(b).wrapping_add(c),
        (DxOp::MakeDouble, &[low, high]) => low | high << 32,
        (DxOp::LegacyF16ToF32, &[a]) => {
            encode_float(Type::F32, decode_float(Type::F16, a & 0xffff))
        }
        _ => return None,
    })
}
