//! The rules on the declarations of variables and functions.

use dxilc_dxil::Entry;
use dxilc_ir::{
    AttributeTarget, AttributeValue, ConstKind, Context, Func, Global, Linkage, SecondaryMap, Type,
    TypeData,
};
use dxilc_spec::{GROUPSHARED_SPACE, Stage};

use super::code::{Survey, constant_root};
use super::types;
use crate::Rule;
use crate::checker::{Checker, Subject};
use crate::describe::Place;

/// Parts of the names of HLSL's object types, each followed by its template arguments or nothing.
const OBJECT_NAMES: &[&str] = &[
    "Buffer",
    "Texture1D",
    "Texture1DArray",
    "Texture2D",
    "Texture2DArray",
    "Texture2DMS",
    "Texture2DMSArray",
    "Texture3D",
    "TextureCube",
    "TextureCubeArray",
    "StructuredBuffer",
    "AppendStructuredBuffer",
    "ConsumeStructuredBuffer",
    "ByteAddressBuffer",
    "ConstantBuffer",
    "TextureBuffer",
    "FeedbackTexture2D",
    "FeedbackTexture2DArray",
    "SamplerState",
    "SamplerComparisonState",
    "RaytracingAccelerationStructure",
    "PointStream",
    "LineStream",
    "TriangleStream",
];

pub(super) fn check(checker: &Checker, survey: &Survey) {
    let cx = checker.cx;
    let is_named_by_constant = named_by_constants(checker);
    for (global, _) in cx.globals.iter().filter(|(_, variable)| !variable.removed) {
        check_variable(checker, global, survey, is_named_by_constant[global]);
    }
    let mut is_free_of_objects = SecondaryMap::new();
    for (func, function) in cx.functions.iter().filter(|(_, function)| !function.removed) {
        let subject = checker.at(Place::Function(func));
        // The calls of real ops have been raised.
        if cx.function_name(func).starts_with("dx.op.") {
            let is_unused = !checker.module.is_defined(func) && !survey.functions[func].is_called;
            subject.require_that(
                is_unused,
                Rule::InstrCallOload,
                "only ops have names in `dx.op.`",
            );
            continue;
        }
        if checker.module.is_defined(func) {
            check_parameters(&subject, func, survey.entry(checker, func));
        } else if check_external(&subject, func, survey) {
            continue;
        }
        let mut mentioned = cx.types.children(function.ty).map(|ty| target(cx, ty));
        let has_object = mentioned.any(|ty| holds_object(cx, ty, &mut is_free_of_objects));
        subject.require(!has_object, Rule::DeclResourceInFnSig);
        check_notes(&subject, func);
    }
}

/// The variables that an initializer or a resource's symbol names, which counts as a use.
fn named_by_constants(checker: &Checker) -> SecondaryMap<Global, bool> {
    let cx = checker.cx;
    let lists = cx.globals.values().filter(|variable| variable.linkage == Linkage::Appending);
    let listed = lists.filter_map(|list| match &cx.constants[list.initializer?].kind {
        ConstKind::Aggregate(members) => Some(members.iter().copied()),
        _ => None,
    });
    let symbols = checker.program.resources.iter().filter_map(|resource| resource.symbol);
    let casts =
        symbols.filter(|&symbol| matches!(cx.constants[symbol].kind, ConstKind::Expr { .. }));
    let mut is_named = SecondaryMap::new();
    for global in listed.flatten().chain(casts).filter_map(|it| constant_root(cx, it)) {
        is_named[global] = true;
    }
    is_named
}

fn check_variable(checker: &Checker, global: Global, survey: &Survey, is_named: bool) {
    let (variable, facts) = (&checker.cx.globals[global], survey.globals[global]);
    let subject = checker.at(Place::Global(global));
    let is_static = variable.linkage == Linkage::Internal && variable.space == 0;
    let holds_data = is_static || variable.space == GROUPSHARED_SPACE;
    let is_helper_flag = checker.program.is_library()
        && variable.ty == Type::I32
        && &checker.cx.strings[variable.name] == "dx.ishelper";
    if holds_data || is_helper_flag || checker.resource_in(global).is_some() {
        subject.require(facts.user.is_some() || is_named, Rule::DeclUsedInternal);
    } else {
        subject.require(!facts.is_used_directly, Rule::DeclNotUsedExternal);
    }
    if holds_data {
        types::check_stored(&subject, variable.ty);
    }
}

/// Checks a function without a body, and tells whether it is one of LLVM's own.
fn check_external(subject: &Subject, func: Func, survey: &Survey) -> bool {
    let checker = subject.checker;
    let name = checker.cx.function_name(func);
    let marks_lifetime = name.starts_with("llvm.lifetime.") && checker.has_model(6);
    // A compile leaves these out of what it signs, and a container is checked for them itself.
    let is_left_out = name.starts_with("llvm.dbg.");
    if !marks_lifetime
        && !is_left_out
        && subject.require(checker.program.is_library(), Rule::DeclDxilFnExtern)
    {
        subject.require(survey.functions[func].is_called, Rule::DeclUsedExternalFunction);
    }
    name.starts_with("llvm.")
}

/// What a parameter of this type passes: the thing itself, or what it points to.
pub(super) fn target(cx: &Context, ty: Type) -> Type {
    cx.types.pointee(ty).unwrap_or(ty)
}

fn check_parameters(subject: &Subject, func: Func, entry: Option<&Entry>) {
    let cx = subject.checker.cx;
    let (result, params) = cx.types.signature(cx.functions[func].ty);
    let is_struct = |&ty: &Type| types::is_struct(cx, target(cx, ty));
    let Some(entry) = entry else {
        let holds_struct =
            |&ty: &Type| types::is_struct(cx, types::without_arrays(cx, target(cx, ty)));
        let is_flat = subject.checker.program.is_library() || !params.iter().any(holds_struct);
        subject.require(is_flat, Rule::DeclFnFlattenParam);
        return;
    };
    subject.require(result == Type::VOID, Rule::DeclShaderReturnVoid);
    let expected: &[Rule] = match entry.stage {
        Stage::AnyHit | Stage::ClosestHit => &[Rule::DeclPayloadStruct, Rule::DeclAttrStruct],
        Stage::Miss => &[Rule::DeclPayloadStruct],
        Stage::Callable => &[Rule::DeclParamStruct],
        _ if params.is_empty() => &[],
        _ => return subject.refuse(Rule::FlowFunctionCall),
    };
    subject.require(params.len() <= expected.len(), Rule::DeclExtraArgs);
    subject.require(params.len() >= expected.len(), Rule::DeclShaderMissingArg);
    for (param, &rule) in params.iter().zip(expected) {
        subject.require(is_struct(param), rule);
    }
}

/// Recurses no deeper than the verifier lets types nest.
fn holds_object(cx: &Context, ty: Type, is_free: &mut SecondaryMap<Type, bool>) -> bool {
    let ty = types::without_arrays(cx, ty);
    let TypeData::Struct { fields, .. } = &cx.types[ty] else { return false };
    if !is_free[ty] {
        is_free[ty] = !is_object_name(types::struct_name(cx, ty))
            && !fields.iter().any(|&field| holds_object(cx, field, is_free));
    }
    !is_free[ty]
}

fn is_object_name(name: &str) -> bool {
    let bare = ["class.", "struct.", "RasterizerOrdered", "RW"]
        .iter()
        .fold(name, |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
    let (template, _) = bare.split_once('<').unwrap_or((bare, ""));
    name.starts_with("dx.types.") || OBJECT_NAMES.contains(&template)
}

fn check_notes(subject: &Subject, func: Func) {
    let cx = subject.checker.cx;
    let notes = cx.notes(cx.functions[func].notes);
    for &(kind, _) in &notes.attachments {
        let kind = &cx.strings[kind];
        subject.require_that(kind == "dbg", Rule::MetaUsed, format_args!("found `!{kind}`"));
    }
    if subject.checker.program.is_library() {
        return;
    }
    for attribute in notes.attributes.iter().filter(|it| it.target == AttributeTarget::Function) {
        if let AttributeValue::Quoted(value) = attribute.value {
            let (name, value) = (&cx.strings[attribute.name], &cx.strings[value]);
            let is_known = matches!(
                (name, value),
                ("fp32-denorm-mode", "any" | "ftz" | "preserve")
                    | ("waveops-include-helper-lanes", _)
            );
            let found = format_args!("found {name:?}={value:?}");
            subject.require_that(is_known, Rule::DeclFnAttribute, found);
        }
    }
}
