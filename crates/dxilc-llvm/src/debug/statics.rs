//! Static variables seldom stay in memory. As with DXC, each is also a local variable of every
//! entry and export, named `global.` and its own name.

use dxilc_ir::{
    Assignment, AssignmentKind, Context, DebugKey, DebugKind, Func, Global, Linkage, Mark, Md,
    Module,
};
use rustc_hash::FxHashSet;

use super::declarations::start_of;
use super::{global_variable, node_of};

/// Bounds the work for a library with many exports and many statics.
const MAX_LOCALS: usize = 1 << 14;

pub(super) fn trace(module: &mut Module) {
    let Module { cx, bodies } = module;
    let described = |global: Global| {
        let variable = &cx.globals[global];
        let is_static = variable.space == 0 && !variable.constant;
        let description = cx.attachment(variable.notes, "dbg").filter(|_| is_static)?;
        Some((global, global_variable(cx, description)?))
    };
    let statics: Vec<_> = cx.globals.keys().filter_map(described).collect();
    let roots = roots(cx);
    let pairs = roots.iter().flat_map(|&root| statics.iter().map(move |&it| (root, it)));
    for ((func, subprogram), (global, description)) in pairs.take(MAX_LOCALS) {
        if let Some(assignment) = local(cx, subprogram, global, description) {
            bodies[func].trace.marks.extend([Mark::Assignment(assignment), Mark::BlockEnd]);
        }
    }
}

/// Each entry and export with its subprogram. For a wrapper that is the function of its name.
fn roots(cx: &Context) -> Vec<(Func, Md)> {
    let is_public =
        |func: Func| cx.functions[func].linkage == Linkage::External && !cx.functions[func].hidden;
    let public = cx.functions.keys().filter(|&func| is_public(func));
    let names: FxHashSet<_> = public.map(|func| cx.function_name(func)).collect();
    let root = |func: Func| {
        let subprogram = cx.attachment(cx.functions[func].notes, "dbg")?;
        let name = cx.debug_text(node_of(cx, subprogram, DebugKind::Subprogram)?, DebugKey::Name);
        (is_public(func) || names.contains(name)).then_some((func, subprogram))
    };
    cx.functions.keys().filter_map(root).collect()
}

fn local(cx: &mut Context, subprogram: Md, global: Global, description: Md) -> Option<Assignment> {
    use DebugKey::*;
    let node = node_of(cx, description, DebugKind::GlobalVariable)?;
    let (line, file, ty) = (node.int(Line), node.md(File)?, node.md(Type)?);
    let name = format!("global.{}", cx.debug_text(node, Name));
    let fields = [(Name, cx.md_string(&name)), (Scope, subprogram), (File, file), (Type, ty)];
    Some(Assignment {
        variable: cx.add_debug_node(DebugKind::LocalVariable, &[(Line, line)], &fields),
        location: start_of(cx, subprogram)?,
        offset: 0,
        value: cx.global_address(global).into(),
        kind: AssignmentKind::Address,
    })
}
