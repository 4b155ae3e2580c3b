//! Float intrinsics that have no op of their own.

use std::f64::consts::{FRAC_PI_2, PI};

use dxilc_ir::{CastOp, FloatPredicate, InstFlags, Type, Value};
use dxilc_spec::DxOp;

use super::Call;
use crate::edit::{Editor, Values, mask};

/// The bits of `llvm.is.fpclass` that DXIL's four tests stand for.
const CLASS_TESTS: [(DxOp, u64); 4] =
    [(DxOp::IsNaN, 0x3), (DxOp::IsInf, 0x204), (DxOp::IsFinite, 0x1f8), (DxOp::IsNormal, 0x108)];

/// How many bits of a float hold its fraction, and the bias of its exponent.
fn format(ty: Type) -> (u32, i32) {
    match ty {
        Type::F16 => (10, 15),
        Type::F32 => (23, 127),
        _ => (52, 1023),
    }
}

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

    /// `minimum` or `maximum`, for which a NaN wins and -0 is below +0.
    pub(crate) fn strict_extreme(&mut self, op: DxOp, a: Value, b: Value) -> Value {
        let mut result = self.op(op, &[a, b]);
        if !self.fast_math.contains(InstFlags::NO_SIGNED_ZEROS) {
            let top = self.width(self.ty(a)) - 1;
            let is_negative = self.slice(a, top, Type::I1);
            let [if_negative, otherwise] = if op == DxOp::FMin { [a, b] } else { [b, a] };
            result =
                build!(self, (select (oeq a b) (select is_negative if_negative otherwise) result));
        }
        if !self.fast_math.contains(InstFlags::NO_NANS) {
            result =
                build!(self, (select (fcmp {FloatPredicate::Uno} a b) (like a {f64::NAN}) result));
        }
        result
    }

    /// What one of DXIL's four tests gives, found from the bits.
    pub(crate) fn classify_like(&mut self, op: DxOp, x: Value) -> Value {
        let classes = CLASS_TESTS.iter().find(|test| test.0 == op).map_or(0, |test| test.1);
        classify(self, x, classes)
    }
}

pub(super) fn is_in_classes(ed: &mut Editor, x: Value, classes: Value) -> Value {
    let Some(classes) = ed.bits(classes) else {
        return ed.refuse(Type::I1, "the classes of `llvm.is.fpclass` must be constant");
    };
    match CLASS_TESTS.iter().find(|test| test.1 == classes) {
        Some(&(op, _)) => ed.unary(op, x),
        None => classify(ed, x, classes),
    }
}

fn classify(ed: &mut Editor, x: Value, classes: u64) -> Value {
    // The low word of a double only matters for whether it is zero.
    let (bits, fraction) = match ed.ty(x) {
        Type::F64 => {
            let [low, high] = [0, 32].map(|start| ed.slice(x, start, Type::I32));
            (build!(ed, (or high (resize (ne low 0) {Type::I32}))), 20)
        }
        ty => (ed.as_int(x), format(ty).0),
    };
    let width = ed.width(ed.ty(bits));
    let (size, is_negative) = (ed.and(bits, mask(width - 1)), ed.slt(bits, 0));
    let (normal, infinity) = (1 << fraction, mask(width - 1) >> fraction << fraction);
    let quiet = infinity + normal / 2;
    // Each range of magnitudes, with its bits for the negative and the positive sign.
    let ranges = [
        (0..1, 5, 6),
        (1..normal, 4, 7),
        (normal..infinity, 3, 8),
        (infinity..infinity + 1, 2, 9),
        (infinity + 1..quiet, 0, 0),
        (quiet..1 << (width - 1), 1, 1),
    ];
    ranges.into_iter().fold(Value::FALSE, |so_far, (range, negative, positive)| {
        let [negative, positive] =
            [negative, positive].map(|it| Value::from(classes >> it & 1 != 0));
        let is_inside = build!(ed, (ult (sub size {range.start}) {range.end - range.start}));
        build!(ed, (or so_far (and is_inside (select is_negative negative positive))))
    })
}

pub(super) fn copy_sign(ed: &mut Editor, size: Value, sign: Value) -> Value {
    let ty = ed.ty(size);
    let (start, word) = match ty {
        Type::F16 => (0, Type::I16),
        _ => (ed.width(ty) - 32, Type::I32),
    };
    let bit = 1u32 << (ed.width(word) - 1);
    let top =
        build!(ed, (or (and (slice size start word) {bit - 1}) (and (slice sign start word) bit)));
    if start == 0 {
        return ed.bitcast(top, ty);
    }
    let low = ed.slice(size, 0, word);
    ed.join(&[(0, low), (start, top)], ty)
}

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

/// Two to the power of an `i32` within the normal range of `ty`.
fn power_of_two(ed: &mut Editor, ty: Type, n: Value) -> Value {
    let (fraction, bias) = format(ty);
    let top = build!(ed, (shl (add n bias) {fraction % 32}));
    if ty == Type::F64 { ed.join(&[(0, Value::ZERO), (32, top)], ty) } else { ed.int_as(top, ty) }
}

/// `x * 2^n`, in three steps so that no factor overflows. Only the last one rounds.
pub(super) fn scale(ed: &mut Editor, x: Value, n: Value) -> Value {
    let ty = if ed.ty(x) == Type::F16 { Type::F32 } else { ed.ty(x) };
    let (fraction, bias) = format(ty);
    let clamp = |ed: &mut Editor, n: Value, low: i32, high: i32| build!(ed, (extreme {DxOp::IMin} (extreme {DxOp::IMax} n (like n low)) (like n high)));
    let wide = ed.cx.types.int(ed.width(ed.ty(n)).max(32));
    let n = ed.resize_signed(n, wide);
    let n = clamp(ed, n, -4 * bias, 4 * bias);
    let mut rest = ed.resize(n, Type::I32);
    let mut steps = Vec::new();
    for _ in 0..3 {
        steps.push(clamp(ed, rest, 1 - bias + fraction as i32 + 1, bias));
        rest = ed.sub(rest, steps[steps.len() - 1]);
    }
    ed.exactly(|ed| {
        let start = ed.resize_float(x, ty);
        let scaled = steps.into_iter().rev().fold(start, |value, step| {
            let factor = power_of_two(ed, ty, step);
            ed.fmul(value, factor)
        });
        ed.resize_float(scaled, ed.ty(x))
    })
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

pub(super) fn split_exponent(ed: &mut Editor, x: Value) -> [Value; 2] {
    let ty = ed.ty(x);
    let (fraction, bias) = format(ty);
    let is_denormal = classify(ed, x, 0x90);
    let lift = (1u64 << fraction) as f64;
    let normal = ed.exactly(|ed| build!(ed, (select is_denormal (fmul x lift) x)));
    let (bits, field) = (ed.as_int(normal), 2 * bias as u64 + 1);
    let stored = build!(ed, (resize (and (lshr bits fraction) field) {Type::I32}));
    let exponent =
        build!(ed, (sub stored (select is_denormal (i32 {bias as u32 - 1 + fraction}) {bias - 1})));
    let halved = build!(ed, (or (and bits {!(field << fraction)}) {(bias as u64 - 1) << fraction}));
    let is_plain = build!(ed, (and (ne stored 0) (ne stored field)));
    [build!(ed, (select is_plain (bitcast halved ty) x)), ed.select(is_plain, exponent, 0)]
}

pub(super) fn saturate_to_int(ed: &mut Editor, call: &Call, cast: CastOp) -> Values {
    let lane = |(&x, &ty): (&Value, &Type)| {
        let Some(width) = ed.cx.types.int_bits(ty) else { return x };
        let is_signed = cast == CastOp::FpToSi;
        let end = libm::ldexp(1.0, width as i32 - i32::from(is_signed));
        let least =
            if is_signed { build!(ed, (shl (int ty 1) {width - 1})) } else { ed.int(ty, 0) };
        let is_low = ed.fcmp(FloatPredicate::Ole, x, if is_signed { -end } else { 0.0 });
        let wide = (width > 64).then(|| ed.wide_cast(cast, x, ty)).flatten();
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
