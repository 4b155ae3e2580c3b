//! Rewrites modern debug nodes as LLVM 3.7 has them.

use dxilc_ir::{Context, DebugField, DebugKey, DebugKind, DebugNode, Global, Md, MdData, Str};
use rustc_hash::FxHashMap;

use super::fit::fitted;
use super::scopes::Subprograms;
use super::{global_variable, list, node_of, set_field};
use crate::dwarf::{FLAGS, LANGUAGES, SUBPROGRAM_FLAGS, TAGS};
use crate::schema::Schema;

pub(super) fn downgrade(
    cx: &mut Context,
    unit: Md,
    subprograms: &Subprograms,
    globals: &[(Str, Md)],
) {
    let nodes: Vec<_> = cx.metadata.iter().filter(|it| is_rewritten(it.1)).map(|it| it.0).collect();
    let file = cx.debug_node(unit).and_then(|unit| unit.field(DebugKey::File));
    for md in nodes {
        if let Some(node) = cx.debug_node(md).cloned() {
            let node = rewrite(cx, node, file);
            let schema = Schema::of(node.kind).fields.iter().filter(|it| it.place(true).is_some());
            let fields = schema.filter_map(|it| Some((it.key, node.field(it.key)?)));
            let fields = fields
                .filter_map(|(key, field)| Some((key, fitted(cx, node.kind, key, field)?)))
                .collect();
            cx.metadata.set(md, MdData::Debug(DebugNode { fields, ..node }));
        }
    }
    // LLVM 3.7 points from debug info to code and data, and not the other way.
    for (&subprogram, &func) in subprograms {
        let address = func.map(|func| cx.function_address(func)).map(|it| cx.md_value(it));
        set_field(cx, subprogram, DebugKey::Function, address.map(DebugField::Md));
    }
    // The passes replace a variable with one of the same name.
    let present = cx.globals.iter().filter(|it| !it.1.removed);
    let present: FxHashMap<Str, Global> = present.map(|(global, it)| (it.name, global)).collect();
    for (name, description) in globals {
        if let Some((variable, &global)) = global_variable(cx, *description).zip(present.get(name))
        {
            let address = cx.global_address(global);
            let address = cx.md_value(address);
            set_field(cx, variable, DebugKey::Variable, Some(DebugField::Md(address)));
        }
    }
    let subprograms = list(cx, subprograms.keys().copied());
    set_field(cx, unit, DebugKey::Subprograms, Some(DebugField::Md(subprograms)));
}

fn is_rewritten(data: &MdData) -> bool {
    use DebugKind::{Expression, GlobalVariableExpression, Location};
    matches!(data, MdData::Debug(node) if !matches!(node.kind, Location | Expression | GlobalVariableExpression))
}

/// The members of the list in a field that `keep` has something for.
fn filtered(
    cx: &mut Context,
    node: &DebugNode,
    key: DebugKey,
    keep: fn(&Context, Md) -> Option<Md>,
) -> Option<DebugField> {
    let members = cx.metadata.operands(node.md(key)?).iter().flatten();
    let kept: Vec<_> = members.filter_map(|&member| keep(cx, member)).collect();
    (!kept.is_empty()).then(|| DebugField::Md(list(cx, kept)))
}

fn rewrite(cx: &mut Context, node: DebugNode, main_file: Option<DebugField>) -> DebugNode {
    use DebugKey::*;
    let int = |value: u64| Some(DebugField::Int(value));
    let known_flags = FLAGS.number("ExportSymbols") - 1;
    let node = match node.field(Flags) {
        Some(DebugField::Int(flags)) => node.with(Flags, int(flags & known_flags)),
        _ => node,
    };
    match node.kind {
        DebugKind::CompileUnit => node
            .with(Language, int(LANGUAGES.number("C_plus_plus")))
            .with(Globals, filtered(cx, &node, Globals, global_variable)),
        DebugKind::Subprogram => {
            let has = |flag| int((node.int(SpFlags) & SUBPROGRAM_FLAGS.number(flag) != 0).into());
            let local = |cx: &Context, md| node_of(cx, md, DebugKind::LocalVariable).map(|_| md);
            node.with(IsLocal, has("LocalToUnit"))
                .with(IsDefinition, has("Definition"))
                .with(IsOptimized, has("Optimized"))
                .with(Variables, filtered(cx, &node, RetainedNodes, local))
        }
        DebugKind::LocalVariable => node.with(
            Tag,
            int(TAGS.number(if node.int(Arg) == 0 { "auto_variable" } else { "arg_variable" })),
        ),
        DebugKind::DerivedType => match TAGS.name(node.int(Tag)) {
            Some("variable") => node.with(Tag, int(TAGS.number("member"))),
            Some("template_alias" | "atomic_type") => node.with(Tag, int(TAGS.number("typedef"))),
            _ => node,
        },
        DebugKind::CompositeType => {
            // LLVM 3.7 demands a file of these, which clang's built-in ones lack.
            let needs_file = matches!(TAGS.name(node.int(Tag)), Some("class_type" | "union_type"));
            let file = node.field(File).or(main_file.filter(|_| needs_file));
            // With an identifier, it would expect references to go by that.
            node.with(File, file).with(Identifier, None)
        }
        DebugKind::TemplateValue => {
            let is_address = |md| cx.md_as_const(md).is_some() && cx.md_as_bits(md).is_none();
            if node.md(Value).is_some_and(is_address) { node.with(Value, None) } else { node }
        }
        _ => node,
    }
}
