//! Gives functions and variables their places in the source, for messages about them.

use dxilc_ir::{ConstKind, Context, DebugKey, DebugKind, Md, Module, Value};
use rustc_hash::FxHashMap;

use super::global_variable;

pub(super) fn locate(module: &mut Module) {
    locate_functions(&mut module.cx);
    locate_variables(module);
}

fn locate_functions(cx: &mut Context) {
    let mut by_name = FxHashMap::default();
    for func in cx.functions.keys() {
        let subprogram = cx.attachment(cx.functions[func].notes, "dbg");
        let Some(node) = subprogram.and_then(|it| cx.debug_node(it)) else { continue };
        let name = cx.strings.find(cx.debug_text(node, DebugKey::Name));
        cx.functions[func].origin.debug = subprogram.and_then(|it| start_of(cx, it)).into();
        by_name.extend(name.map(|name| (name, cx.functions[func].origin.debug)));
    }
    // Clang's entry point is a wrapper that has only the name of the user's function.
    for function in cx.functions.values_mut().filter(|it| it.origin.debug.is_none()) {
        function.origin.debug = by_name.get(&function.name).copied().unwrap_or_default();
    }
}

/// Clang 23 does not describe groupshared variables, so a use stands in. Nor does it give a line to
/// the call that binds a resource, so there the variable does.
fn locate_variables(Module { cx, bodies }: &mut Module) {
    let variable =
        |cx: &Context, global| global_variable(cx, cx.attachment(cx.globals[global].notes, "dbg")?);
    for global in cx.globals.keys() {
        cx.globals[global].origin.debug =
            variable(cx, global).and_then(|it| start_of(cx, it)).into();
    }
    for body in bodies.values_mut() {
        for inst in body.insts().collect::<Vec<_>>() {
            let Some(location) = body[inst].origin.debug.expand() else { continue };
            let global = |operand: &Value| match cx.constants[operand.as_const()?].kind {
                ConstKind::Global(global) => Some(global),
                _ => None,
            };
            let Some(global) = body.operands(inst).iter().find_map(global) else { continue };
            match variable(cx, global) {
                Some(it) => {
                    body[inst].origin.debug =
                        with_line_of(cx, location, it).or(Some(location)).into()
                }
                None if cx.globals[global].origin.debug.is_some() => {}
                None => cx.globals[global].origin.debug = location.into(),
            }
        }
    }
}

/// A location in the same scope at a variable's line, if `location` has no line.
fn with_line_of(cx: &mut Context, location: Md, variable: Md) -> Option<Md> {
    use DebugKey::*;
    let (location, variable) = (cx.debug_node(location)?, cx.debug_node(variable)?);
    let is_bare = location.int(Line) == 0 && location.md(InlinedAt).is_none();
    let (scope, line) = (location.md(Scope).filter(|_| is_bare)?, variable.int(Line));
    let fields = [(Scope, scope), (File, variable.md(File)?)];
    let scope = cx.add_debug_node(DebugKind::LexicalBlockFile, &[], &fields);
    Some(cx.add_debug_node(DebugKind::Location, &[(Line, line)], &[(Scope, scope)]))
}

/// The location of a subprogram's or a variable's declaration.
pub(super) fn start_of(cx: &mut Context, declaration: Md) -> Option<Md> {
    let line = (DebugKey::Line, cx.debug_node(declaration)?.int(DebugKey::Line));
    Some(cx.add_debug_node(DebugKind::Location, &[line], &[(DebugKey::Scope, declaration)]))
}
