//! How listings and summaries spell DXIL's enumerations.

use dxilc_dxil::{Shape, Variable};
use dxilc_spec::{ComponentType, InterpolationMode, ResourceClass};

/// The word of this number in a list of words, or `invalid`.
pub(crate) fn word(words: &str, index: u32) -> &str {
    words.split(' ').nth(index as usize).unwrap_or("invalid")
}

pub(crate) fn class(class: ResourceClass) -> &'static str {
    word("SRV UAV CBV sampler", class.code())
}

/// As in `f32`.
pub(crate) fn component_type(ty: ComponentType) -> &'static str {
    let names = "invalid i1 i16 u16 i32 u32 i64 u64 f16 f32 f64 snorm_f16 unorm_f16 snorm_f32 \
        unorm_f32 snorm_f64 unorm_f64 p32i8 p32u8";
    word(names, ty.code())
}

/// As in `float`.
fn hlsl_scalar(ty: ComponentType, native_low_precision: bool) -> &'static str {
    let names = "unknown bool int16_t uint16_t int uint int64_t uint64_t half float double \
        snorm_half unorm_half snorm_float unorm_float snorm_double unorm_double int8_t_packed \
        uint8_t_packed";
    match (ty, native_low_precision) {
        (ComponentType::I16, false) => "min16i",
        (ComponentType::U16, false) => "min16ui",
        (ComponentType::F16, false) => "min16float",
        _ => word(names, ty.code()),
    }
}

/// As in `row_major float2x3`.
pub(crate) fn hlsl_type(shape: &Shape, native_low_precision: bool) -> String {
    let scalar = |ty| hlsl_scalar(ty, native_low_precision);
    match *shape {
        Shape::Scalar(ty) => scalar(ty).to_owned(),
        Shape::Vector(ty, len) => format!("{}{len}", scalar(ty)),
        Shape::Matrix(ty, matrix) => {
            let order = if matrix.row_major { "row_major" } else { "column_major" };
            format!("{order} {}{}x{}", scalar(ty), matrix.rows, matrix.columns)
        }
        Shape::Struct(ref name, _) => dxilc_dxil::plain_name(name).to_owned(),
    }
}

/// As in `weights[4]`.
pub(crate) fn declarator(variable: &Variable) -> String {
    let name = &variable.name;
    variable.array_len.map_or_else(|| name.clone(), |len| format!("{name}[{len}]"))
}

pub(crate) fn interpolation(mode: InterpolationMode) -> &'static str {
    use InterpolationMode::*;
    match mode {
        Undefined => "",
        Constant => "nointerpolation",
        Linear => "linear",
        LinearCentroid => "centroid",
        LinearNoperspective => "noperspective",
        LinearNoperspectiveCentroid => "noperspective centroid",
        LinearSample => "sample",
        LinearNoperspectiveSample => "noperspective sample",
    }
}

/// The letters of a mask's columns, with `gap` for each that it lacks.
pub(crate) fn mask(mask: u8, gap: &'static str) -> String {
    let letters = (0..).zip(["x", "y", "z", "w"]);
    letters.map(|(bit, letter)| if mask >> bit & 1 != 0 { letter } else { gap }).collect()
}
