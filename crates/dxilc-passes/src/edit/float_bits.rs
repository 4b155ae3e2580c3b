//! Floats by their sign, exponent and fraction.

use dxilc_ir::{Type, Value};
use dxilc_spec::DxOp;

use super::{Editor, mask};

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

pub(crate) fn is_in_classes(ed: &mut Editor, x: Value, classes: Value) -> Value {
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

pub(crate) fn copy_sign(ed: &mut Editor, size: Value, sign: Value) -> Value {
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

/// Two to the power of an `i32` within the normal range of `ty`.
pub(super) fn power_of_two(ed: &mut Editor, ty: Type, n: Value) -> Value {
    let (fraction, bias) = format(ty);
    let top = build!(ed, (shl (add n bias) {fraction % 32}));
    if ty == Type::F64 { ed.join(&[(0, Value::ZERO), (32, top)], ty) } else { ed.int_as(top, ty) }
}

/// `x * 2^n`, in three steps so that no factor overflows. Only the last one rounds.
pub(crate) fn scale(ed: &mut Editor, x: Value, n: Value) -> Value {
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

pub(crate) fn split_exponent(ed: &mut Editor, x: Value) -> [Value; 2] {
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

/// What one of DXIL's four tests gives, found from the bits.
pub(super) fn classify_like(ed: &mut Editor, op: DxOp, x: Value) -> Value {
    let classes = CLASS_TESTS.iter().find(|test| test.0 == op).map_or(0, |test| test.1);
    classify(ed, x, classes)
}
