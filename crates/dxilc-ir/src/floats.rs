//! Floats of each width as their bits.

use rustc_apfloat::ieee::{Double, Half};
use rustc_apfloat::{Float, FloatConvert};

use crate::Type;

/// The bits of the float of type `ty` that is nearest to `value`.
pub fn encode_float(ty: Type, value: f64) -> u64 {
    // Hosts differ in the NaNs that they make.
    let value = if value.is_nan() { f64::from_bits(0x7ff8 << 48) } else { value };
    match ty {
        Type::F16 => {
            let half: Half = Double::from_bits(value.to_bits().into()).convert(&mut false).value;
            half.to_bits() as u64
        }
        Type::F32 if value.is_nan() => 0x7fc0_0000,
        Type::F32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// The value of the float of type `ty` with these bits.
pub fn decode_float(ty: Type, bits: u64) -> f64 {
    match ty {
        Type::F16 => {
            let double: Double = Half::from_bits(bits.into()).convert(&mut false).value;
            f64::from_bits(double.to_bits() as u64)
        }
        Type::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}
