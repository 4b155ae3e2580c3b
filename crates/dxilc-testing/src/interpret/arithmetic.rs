//! LLVM's arithmetic instructions on scalars, as its language reference defines them.

use std::cmp::Ordering;

use dxilc_ir::{BinaryOp, CastOp, FloatPredicate, InstFlags, IntPredicate};
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive, Zero};

use super::value::{Int, Scalar, Val, fits};
use super::{Result, fault};

pub(super) fn binary(op: BinaryOp, flags: InstFlags, left: &Val, right: &Val) -> Result<Val> {
    if !op.is_float() {
        return integer_binary(op, flags, left.int(), right.int());
    }
    // A double has more than twice the digits of a float, so rounding twice does no harm.
    let (a, b) = (left.float().value(), right.float().value());
    let exact = match op {
        BinaryOp::FAdd => a + b,
        BinaryOp::FSub => a - b,
        BinaryOp::FMul => a * b,
        BinaryOp::FDiv => a / b,
        _ => a % b,
    };
    Ok(Val::round(left.float().width, exact))
}

fn integer_binary(op: BinaryOp, flags: InstFlags, left: &Int, right: &Int) -> Result<Val> {
    use BinaryOp::*;
    let width = left.width;
    let signed = matches!(op, SDiv | SRem | AShr);
    let divides = matches!(op, UDiv | SDiv | URem | SRem);
    let count = right.bits.to_u32().filter(|&count| count < width);
    if divides && right.bits.is_zero() {
        return fault("division by zero");
    }
    if divides && signed && !fits(&(left.signed() / right.signed()), width, true) {
        return fault("overflow in a division");
    }
    if matches!(op, Shl | LShr | AShr) && count.is_none() {
        return Ok(Val::Undefined);
    }
    let count = count.unwrap_or(0);
    let exact = |signed| {
        let (a, b) = (left.read(signed), right.read(signed));
        match op {
            Add => a + b,
            Sub => a - b,
            Mul => a * b,
            UDiv | SDiv => a / b,
            URem | SRem => a % b,
            Shl => a << count,
            LShr | AShr => a >> count,
            And => a & b,
            Or => a | b,
            _ => a ^ b,
        }
    };
    let result = exact(signed);
    let wraps = |flag, signed| flags.contains(flag) && !fits(&exact(signed), width, signed);
    let undone = || if divides { &result * right.read(signed) } else { &result << count };
    let breaks_promise = wraps(InstFlags::NO_UNSIGNED_WRAP, false)
        || wraps(InstFlags::NO_SIGNED_WRAP, true)
        || (flags.contains(InstFlags::EXACT) && undone() != left.read(signed));
    Ok(if breaks_promise { Val::Undefined } else { Val::wrap(width, result) })
}

pub(super) fn compare_integers(predicate: IntPredicate, left: &Val, right: &Val) -> Val {
    use IntPredicate::*;
    let signed = matches!(predicate, Sgt | Sge | Slt | Sle);
    let order = match (left, right) {
        (Val::Int(a), Val::Int(b)) => a.read(signed).cmp(&b.read(signed)),
        (Val::Pointer(a), Val::Pointer(b)) => (a.object, a.offset).cmp(&(b.object, b.offset)),
        _ => return Val::Undefined,
    };
    Val::bool(match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    })
}

pub(super) fn compare_floats(predicate: FloatPredicate, left: &Val, right: &Val) -> Val {
    let bit = match left.float().value().partial_cmp(&right.float().value()) {
        Some(Ordering::Equal) => 1,
        Some(Ordering::Greater) => 2,
        Some(Ordering::Less) => 4,
        None => 8,
    };
    Val::bool(predicate as u8 & bit != 0)
}

/// Any conversion between numbers.
pub(super) fn convert(op: CastOp, value: &Val, to: Scalar) -> Result<Val> {
    use CastOp::*;
    let signed = matches!(op, SExt | FpToSi | SiToFp);
    Ok(match op {
        Trunc | ZExt | SExt => Val::wrap(to.width, value.int().read(signed)),
        FpTrunc | FpExt => Val::round(to.width, value.float().value()),
        FpToUi | FpToSi => BigInt::from_f64(value.float().value().trunc())
            .filter(|whole| fits(whole, to.width, signed))
            .map_or(Val::Undefined, |whole| Val::wrap(to.width, whole)),
        UiToFp | SiToFp => {
            let whole = value.int().read(signed);
            let near = if to.width == 32 { whole.to_f32().map(f64::from) } else { whole.to_f64() };
            near.map_or(Val::Undefined, |near| Val::round(to.width, near))
        }
        _ => return fault(format!("`{}` is not interpreted", op.name())),
    })
}
