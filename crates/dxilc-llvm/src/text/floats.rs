//! Floating-point literals.

use dxilc_ir::Type;
use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

/// The bits of a literal of a float type. `payload` is the argument of `nan(...)` or `snan(...)`.
pub(super) fn parse(ty: Type, literal: &str, payload: Option<&str>) -> Option<u64> {
    match ty {
        Type::F16 => parse_as::<Half>(literal, payload),
        Type::F32 => parse_as::<Single>(literal, payload),
        _ => parse_as::<Double>(literal, payload),
    }
}

fn parse_as<F: Float>(literal: &str, payload: Option<&str>) -> Option<u64>
where
    Double: FloatConvert<F>,
{
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let fraction_bits = F::PRECISION - 1;
    let (infinity, sign) = (F::INFINITY.to_bits() as u64, 1 << (F::BITS - 1));
    let quiet = 1 << (fraction_bits - 1);
    let magnitude = literal.strip_prefix(['+', '-']).unwrap_or(literal);
    let signed = |bits: u64| if literal.starts_with('-') { bits | sign } else { bits };
    let payload = || hex(payload?.trim().strip_prefix("0x")?).filter(|&bits| bits < quiet);
    match magnitude.as_bytes() {
        [b'0', b'x', b'H', ..] | [b'f', b'0', b'x', ..] => {
            let is_typed_right = magnitude.starts_with('f') || F::BITS == 16;
            hex(literal.get(3..)?).filter(|&bits| is_typed_right && bits >> 1 < sign)
        }
        [b'0', b'x', ..] if magnitude.contains(['p', 'P']) => {
            let value = F::from_str_r(literal, Round::NearestTiesToEven).ok()?.value;
            Some(value.to_bits() as u64)
        }
        // Whatever the type, these digits spell a `double`, which must fit it exactly.
        [b'0', b'x', ..] => {
            let bits = hex(literal.get(2..)?)?;
            if f64::from_bits(bits).is_nan() {
                let fraction = (bits & ((1 << 52) - 1)) >> (52 - fraction_bits);
                return (fraction != 0).then_some(((bits >> 63) * sign) | infinity | fraction);
            }
            let mut is_inexact = false;
            let value: F = Double::from_bits(bits.into()).convert(&mut is_inexact).value;
            (!is_inexact).then_some(value.to_bits() as u64)
        }
        b"inf" => Some(signed(infinity)),
        b"qnan" => Some(signed(infinity | quiet)),
        b"nan" => Some(signed(infinity | quiet | payload()?)),
        b"snan" => Some(signed(infinity | payload().filter(|&bits| bits != 0)?)),
        [b'0'..=b'9', ..] if F::BITS == 32 => Some(literal.parse::<f32>().ok()?.to_bits().into()),
        [b'0'..=b'9', ..] => {
            let double = Double::from_bits(literal.parse::<f64>().ok()?.to_bits().into());
            let value: F = double.convert(&mut false).value;
            Some(value.to_bits() as u64)
        }
        _ => None,
    }
}
