//! Float intrinsics that have no op of their own.

use std::f64::consts::{FRAC_PI_2, PI};

use dxilc_ir::{CastOp, FloatPredicate, InstFlags, Type, Value};
use dxilc_spec::DxOp;

use super::Call;
use super::wide::wide_cast;
use crate::edit::float_bits::copy_sign;
use crate::edit::{Editor, Values};

pub(super) fn round_half_away(ed: &mut Editor, x: Value) -> Value {
    ed.exactly(|ed| {
        let size = ed.unary(DxOp::FAbs, x);
        let down = ed.round(DxOp::Round_z, size);
        let rounded = build!(ed, (select (oge (fsub size down) 0.5) (fadd down 1.0) down));
        copy_sign(ed, rounded, x)
    })
}

pub(super) fn power(ed: &mut Editor, x: Value, y: Value) -> Value {
    match ed.float(y) {
        Some(0.0) => ed.like(x, 1.0),
        Some(1.0) => x,
        Some(2.0) => ed.fmul(x, x),
        _ => build!(ed, (unary {DxOp::Exp} (fmul (unary {DxOp::Log} x) y))),
    }
}

/// By repeated squaring.
pub(super) fn integer_power(ed: &mut Editor, x: Value, n: Value) -> Value {
    let (n, one) = (ed.resize_signed(n, Type::I32), ed.like(x, 1.0));
    let step = |ed: &mut Editor, carried: &[Value]| {
        let (product, square, rest) = (carried[0], carried[1], carried[2]);
        let product = build!(ed, (select (ne (and rest 1) 0) (fmul product square) product));
        let rest = ed.lshr(rest, 1);
        (Values::from_slice(&[product, ed.fmul(square, square), rest]), ed.ne(rest, 0))
    };
    let mut carried = Values::from_slice(&[one, x, build!(ed, (select (slt n 0) (neg n) n))]);
    while ed.bits(carried[2]).is_some_and(|rest| rest != 0) {
        carried = step(ed, &carried).0;
    }
    let product = if ed.bits(n).is_some() { carried[0] } else { ed.do_while(&carried, step)[0] };
    build!(ed, (select (slt n 0) (fdiv one product) product))
}

/// `atan2`, as DXC expands it.
pub(super) fn angle(ed: &mut Editor, y: Value, x: Value) -> Value {
    let base = build!(ed, (unary {DxOp::Atan} (fdiv y x)));
    let is_below = ed.olt(y, 0.0);
    let behind = build!(ed, (fadd base (select is_below (like y {-PI}) PI)));
    let upright = build!(ed, (select is_below (like y {-FRAC_PI_2}) FRAC_PI_2));
    build!(ed, (select (oeq x 0.0) upright (select (olt x 0.0) behind base)))
}

/// DXIL fuses only doubles. A narrower product is exact in the next wider type.
pub(super) fn fused_multiply_add(ed: &mut Editor, a: Value, b: Value, c: Value) -> Value {
    let ty = ed.ty(a);
    if ty == Type::F64 {
        return ed.op(DxOp::Fma, &[a, b, c]);
    }
    if ed.fast_math.intersects(InstFlags::REASSOC | InstFlags::APPROX_FUNC) {
        return ed.op(DxOp::FMad, &[a, b, c]);
    }
    let wide = if ty == Type::F16 { Type::F32 } else { Type::F64 };
    let [a, b, c] = [a, b, c].map(|it| ed.resize_float(it, wide));
    let product = ed.fmul(a, b);
    let sum = ed.fadd(product, c);
    // Rounding the sum to odd keeps the second rounding from going wrong.
    let share = ed.fsub(sum, product);
    let error = build!(ed, (fadd (fsub product (fsub sum share)) (fsub c share)));
    let bits = ed.as_int(sum);
    let is_too_far = build!(ed, (resize (xor (olt error 0.0) (olt sum 0.0)) {ed.ty(bits)}));
    let odd = build!(ed, (bitcast (or (sub bits is_too_far) 1) wide));
    build!(ed, (resize_float (select (fcmp {FloatPredicate::One} error 0.0) odd sum) ty))
}

pub(super) fn split_fraction(ed: &mut Editor, x: Value) -> [Value; 2] {
    let whole = ed.round(DxOp::Round_z, x);
    let fraction = build!(ed, (select (oeq x whole) (like x 0.0) (fsub x whole)));
    [copy_sign(ed, fraction, x), whole]
}

pub(super) fn saturate_to_int(ed: &mut Editor, call: &Call, cast: CastOp) -> Values {
    let lane = |(&x, &ty): (&Value, &Type)| {
        let Some(width) = ed.cx.types.int_bits(ty) else { return x };
        let is_signed = cast == CastOp::FpToSi;
        let end = libm::ldexp(1.0, width as i32 - i32::from(is_signed));
        let least =
            if is_signed { build!(ed, (shl (int ty 1) {width - 1})) } else { ed.int(ty, 0) };
        let is_low = ed.fcmp(FloatPredicate::Ole, x, if is_signed { -end } else { 0.0 });
        let wide = (width > 64).then(|| wide_cast(ed, cast, x, ty)).flatten();
        let converted = wide.unwrap_or_else(|| ed.cast(cast, x, ty));
        let inside = ed.select(is_low, least, converted);
        let bounded = build!(ed, (select (oge x end) (not least) inside));
        build!(ed, (select (oeq x x) bounded 0))
    };
    call.arguments[0].iter().zip(call.results).map(lane).collect()
}

pub(super) fn round_to_int(
    ed: &mut Editor,
    call: &Call,
    round: fn(&mut Editor, Value) -> Value,
) -> Values {
    let convert = |(&x, &ty): (&Value, &Type)| {
        let whole = round(ed, x);
        if ed.cx.types.int_bits(ty).is_some() { ed.cast(CastOp::FpToSi, whole, ty) } else { whole }
    };
    call.arguments[0].iter().zip(call.results).map(convert).collect()
}
