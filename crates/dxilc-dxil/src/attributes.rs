//! Keeps the attributes that LLVM 3.7 and the validator know.

use dxilc_ir::{Attribute, AttributeTarget, AttributeValue, Context, Module, Notes, Op, Type};

/// What a built-in attribute may describe.
#[derive(Clone, Copy)]
enum Subject {
    Function,
    /// A parameter or a result, of any type.
    Value,
    Integer,
    Pointer,
    PointerParameter,
    /// A function, or a pointer parameter.
    Memory,
    /// It means nothing to a driver, so only a pass that runs on its own keeps it.
    Nothing,
}

/// The subject of each built-in attribute that stays.
#[rustfmt::skip]
fn subject(name: &str) -> Option<Subject> {
    Some(match name {
        "alignstack" | "alwaysinline" | "argmemonly" | "cold" | "convergent" | "inlinehint"
        | "memory" | "minsize" | "naked" | "nobuiltin" | "noduplicate" | "noimplicitfloat"
        | "noinline" | "nonlazybind" | "noredzone" | "noreturn" | "nounwind" | "optnone"
        | "optsize" | "returns_twice" | "safestack" | "sanitize_address" | "sanitize_memory"
        | "sanitize_thread" | "ssp" | "sspreq" | "sspstrong" | "uwtable" => Subject::Function,
        "align" | "inreg" => Subject::Value,
        "signext" | "zeroext" => Subject::Integer,
        "dereferenceable" | "dereferenceable_or_null" | "noalias" | "nonnull" => Subject::Pointer,
        "byval" | "sret" => Subject::PointerParameter,
        "readnone" | "readonly" => Subject::Memory,
        "builtin" | "inalloca" | "jumptable" | "nest" | "returned" => Subject::Nothing,
        _ => return None,
    })
}

const EXCLUSIVE: [[&str; 2]; 7] = [
    ["readnone", "readonly"],
    ["noinline", "alwaysinline"],
    ["zeroext", "signext"],
    ["optnone", "optsize"],
    ["optnone", "minsize"],
    ["byval", "sret"],
    ["byval", "inreg"],
];

/// Whether LLVM 3.7's verifier takes an attribute, among `all` of a function of type `ty`.
pub fn is_sound_attribute(cx: &Context, ty: Type, all: &[Attribute], attribute: Attribute) -> bool {
    let (name, (result, params)) = (&cx.strings[attribute.name], cx.types.signature(ty));
    let (described, is_parameter) = match attribute.target {
        AttributeTarget::Function => (None, false),
        AttributeTarget::Result => (Some(result), false),
        AttributeTarget::Param(index) if index as usize >= params.len() => return false,
        AttributeTarget::Param(index) => (Some(params[index as usize]), true),
    };
    let is_pointer = described.is_some_and(|ty| cx.types.address_space(ty).is_some());
    let is_placed = match subject(name) {
        _ if matches!(attribute.value, AttributeValue::Quoted(_)) => return true,
        Some(Subject::Function) => described.is_none(),
        Some(Subject::Value) => described.is_some(),
        Some(Subject::Integer) => described.is_some_and(|ty| cx.types.int_bits(ty).is_some()),
        Some(Subject::Pointer) => is_pointer,
        Some(Subject::PointerParameter) => is_pointer && is_parameter,
        Some(Subject::Memory) => described.is_none() || (is_pointer && is_parameter),
        // A compile drops these, but a container from elsewhere may have them.
        Some(Subject::Nothing) | None => match name {
            "inalloca" | "nest" | "nocapture" => is_pointer && is_parameter,
            "returned" => is_parameter && described == Some(result),
            _ => true,
        },
    };
    let has = |target, name: &str| {
        all.iter().any(|it| it.target == target && &cx.strings[it.name] == name)
    };
    let is_in_company = match (name, attribute.target) {
        ("optnone", target) => has(target, "noinline"),
        ("sret", AttributeTarget::Param(index @ 1..)) => {
            index == 1 && !has(AttributeTarget::Param(0), "sret")
        }
        _ => true,
    };
    let is_excluded = |&[one, other]: &[&str; 2]| other == name && has(attribute.target, one);
    is_placed && is_in_company && !EXCLUSIVE.iter().any(is_excluded)
}

/// The string attributes that a function and its result keep.
const QUOTED: [&str; 2] = ["waveops-include-helper-lanes", "fp32-denorm-mode"];

/// Filters the attributes of every function and call. `experimental` keeps `exp-*` too.
pub(crate) fn filter(module: &mut Module, experimental: bool) {
    let Module { cx, bodies } = module;
    let is_known = |name: &str| QUOTED.contains(&name) || experimental && name.starts_with("exp-");
    for func in cx.functions.keys() {
        if cx.functions[func].removed {
            continue;
        }
        let (notes, ty) = (cx.functions[func].notes, cx.functions[func].ty);
        cx.functions[func].notes = filter_notes(cx, notes, ty, is_known);
        let body = &mut bodies[func];
        let as_call =
            |inst| if let Op::Call(callee) = body[inst].op { Some((inst, callee)) } else { None };
        for (call, callee) in body.insts().filter_map(as_call).collect::<Vec<_>>() {
            body[call].notes =
                filter_notes(cx, body[call].notes, cx.functions[callee].ty, |_| true);
        }
    }
}

fn filter_notes(
    cx: &mut Context,
    notes: Notes,
    ty: Type,
    keeps_quoted: impl Fn(&str) -> bool,
) -> Notes {
    let mut data = cx.notes(notes).clone();
    data.attributes.retain(|&Attribute { target, name, value }| match (value, target) {
        (AttributeValue::Quoted(_), AttributeTarget::Param(_)) => true,
        (AttributeValue::Quoted(_), _) => keeps_quoted(&cx.strings[name]),
        _ => subject(&cx.strings[name])
            .is_some_and(|it| !(cx.typed_pointers && matches!(it, Subject::Nothing))),
    });
    if cx.typed_pointers {
        data.attributes =
            data.attributes.iter().flat_map(|it| in_old_form(cx, *it)).flatten().collect();
        let all = data.attributes.clone();
        data.attributes.retain(|&it| is_sound_attribute(cx, ty, &all, it));
    }
    cx.intern_notes(data)
}

/// What an attribute is in LLVM 3.7, where none has a type or text in parentheses.
fn in_old_form(cx: &mut Context, attribute: Attribute) -> [Option<Attribute>; 2] {
    let flag = |name| Attribute { name, value: AttributeValue::Flag, ..attribute };
    match attribute.value {
        AttributeValue::Other(effects) if &cx.strings[attribute.name] == "memory" => {
            memory_attributes(&cx.strings[effects]).map(|name| Some(flag(cx.strings.intern(name?))))
        }
        AttributeValue::Other(_) | AttributeValue::Type(_) => [Some(flag(attribute.name)), None],
        _ => [Some(attribute), None],
    }
}

/// The old attributes that say what the text in `memory(...)` does.
fn memory_attributes(effects: &str) -> [Option<&'static str>; 2] {
    let accesses = effects.split(',').map(str::trim).filter(|part| !part.ends_with("none"));
    if accesses.clone().next().is_none() {
        return [Some("readnone"), None];
    }
    [
        accesses.clone().all(|part| part.ends_with("read")).then_some("readonly"),
        accesses.clone().all(|part| part.starts_with("argmem")).then_some("argmemonly"),
    ]
}
