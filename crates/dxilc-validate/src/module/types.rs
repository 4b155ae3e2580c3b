//! The types that memory may hold.

use dxilc_ir::{Context, Type, TypeData};

use crate::Rule;
use crate::checker::Subject;

/// Checks the type of a variable, or of a value that is loaded or stored.
pub(super) fn check_stored(subject: &Subject, ty: Type) {
    let types = &subject.checker.cx.types;
    if ty.is_float() || matches!(ty, Type::I1 | Type::I16 | Type::I32 | Type::I64) {
        return;
    }
    let ty = types.pointee(ty).unwrap_or(ty);
    if let TypeData::Array { element, .. } = types[ty] {
        subject.require(!matches!(types[element], TypeData::Array { .. }), Rule::TypesNoMultiDim);
    }
    check_member(subject, ty);
}

/// Recurses no deeper than the verifier lets types nest, and visits each type once.
fn check_member(subject: &Subject, ty: Type) {
    let checker = subject.checker;
    let cx = checker.cx;
    let ty = without_arrays(cx, ty);
    if std::mem::replace(&mut checker.checked_types.borrow_mut()[ty], true) {
        return;
    }
    match &cx.types[ty] {
        TypeData::Half | TypeData::Float | TypeData::Double => {}
        TypeData::Int(_) => check_integer_width(subject, ty),
        TypeData::Pointer { .. } => subject.refuse(Rule::TypesNoPtrToPtr),
        TypeData::Struct { .. } | TypeData::Opaque(_) => match struct_name(cx, ty) {
            "dx.types.Handle" | "dx.types.HitObject" => {}
            name if name.starts_with("dx.") => subject.report(Rule::DeclDxilNsReserved, &name),
            _ => cx.types.children(ty).for_each(|field| check_member(subject, field)),
        },
        &TypeData::Vector { len, .. } => {
            let is_allowed = checker.program.is_library() || (len > 1 && checker.has_model(9));
            subject.require(is_allowed, Rule::TypesNoVector);
        }
        _ => subject.refuse(Rule::TypesDefined),
    }
}

pub(super) fn check_integer_width(subject: &Subject, ty: Type) {
    if let Some(bits) = subject.checker.cx.types.int_bits(ty) {
        let is_allowed = matches!(bits, 1 | 8 | 16 | 32 | 64);
        subject.require_that(is_allowed, Rule::TypesIntWidth, format_args!("found {bits}"));
    }
}

/// The innermost element of an array; any other type is returned as it is.
pub(super) fn without_arrays(cx: &Context, mut ty: Type) -> Type {
    while let TypeData::Array { element, .. } = cx.types[ty] {
        ty = element;
    }
    ty
}

pub(super) fn is_struct(cx: &Context, ty: Type) -> bool {
    matches!(cx.types[ty], TypeData::Struct { .. } | TypeData::Opaque(_))
}

/// The name of a struct; empty for any other type.
pub(super) fn struct_name(cx: &Context, ty: Type) -> &str {
    match cx.types[ty] {
        TypeData::Struct { name, .. } | TypeData::Opaque(name) => &cx.strings[name],
        _ => "",
    }
}
