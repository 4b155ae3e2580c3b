//! Keeps the attributes that LLVM 3.7 and the validator know.

use dxilc_ir::{
    Attribute, AttributeTarget, AttributeValue, Context, Module, Notes, Op, SecondaryMap,
};

/// The built-in attributes that stay, sorted.
#[rustfmt::skip]
const BUILT_IN: [&str; 44] = [
    "align", "alignstack", "alwaysinline", "builtin", "byval", "cold", "convergent",
    "dereferenceable", "dereferenceable_or_null", "inalloca", "inlinehint", "inreg", "jumptable",
    "memory", "minsize", "naked", "nest", "noalias", "nobuiltin", "noduplicate", "noimplicitfloat",
    "noinline", "nonlazybind", "nonnull", "noredzone", "noreturn", "nounwind", "optnone", "optsize",
    "readnone", "readonly", "returned", "returns_twice", "safestack", "sanitize_address",
    "sanitize_memory", "sanitize_thread", "signext", "sret", "ssp", "sspreq", "sspstrong",
    "uwtable", "zeroext",
];

/// The string attributes that a function and its result keep.
const QUOTED: [&str; 2] = ["waveops-include-helper-lanes", "fp32-denorm-mode"];

/// Filters the attributes of every function and call. `experimental` keeps `exp-*` too.
pub(crate) fn filter(module: &mut Module, experimental: bool) {
    let Module { cx, bodies } = module;
    let is_known = |name: &str| QUOTED.contains(&name) || experimental && name.starts_with("exp-");
    let mut filtered = SecondaryMap::<Notes, Option<Notes>>::new();
    for func in cx.functions.keys() {
        if cx.functions[func].removed {
            continue;
        }
        cx.functions[func].notes = filter_notes(cx, cx.functions[func].notes, is_known);
        let body = &mut bodies[func];
        let is_call = |inst: &_| matches!(body[*inst].op, Op::Call(_));
        for call in body.insts().filter(is_call).collect::<Vec<_>>() {
            let notes = body[call].notes;
            let new = filtered[notes].unwrap_or_else(|| filter_notes(cx, notes, |_| true));
            (body[call].notes, filtered[notes]) = (new, Some(new));
        }
    }
}

fn filter_notes(cx: &mut Context, notes: Notes, keeps_quoted: impl Fn(&str) -> bool) -> Notes {
    let mut data = cx.notes(notes).clone();
    data.attributes.retain(|&Attribute { target, name, value }| match (value, target) {
        (AttributeValue::Quoted(_), AttributeTarget::Param(_)) => true,
        (AttributeValue::Quoted(_), _) => keeps_quoted(&cx.strings[name]),
        _ => BUILT_IN.binary_search(&&cx.strings[name]).is_ok(),
    });
    if cx.typed_pointers {
        data.attributes =
            data.attributes.iter().flat_map(|it| in_old_form(cx, *it)).flatten().collect();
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
