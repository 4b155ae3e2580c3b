//! Line info for input that has none of its own, such as WGSL: the input itself is the source.

use dxilc_ir::{
    Assignment, Body, Context, DebugField, DebugKey, DebugKind, GlobalVariable, Inst, Md, Module,
    Op, Origin,
};
use rustc_hash::FxHashMap;

use super::{UNITS, global_variable, list, set_field};
use crate::dwarf::{EMISSION_KINDS, SUBPROGRAM_FLAGS};

/// Gives a module without debug info that of `source`, into which its origins point.
///
/// A front end may have described variables by only a name and a type. Each local one takes its
/// value where that is made, and gets its line from there.
pub fn add_line_info(module: &mut Module, file_name: &str, source: &str) {
    use DebugKey::*;
    if !module.cx.named_metadata(UNITS).is_empty() {
        return;
    }
    let functions: Vec<_> = module.definitions().collect();
    let Module { cx, bodies } = module;
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', source.as_bytes()).collect();
    let position = |origin: Origin| {
        let offset = origin.offset()?;
        let line = line_ends.partition_point(|&end| end < offset);
        let start = line.checked_sub(1).map_or(0, |previous| line_ends[previous] + 1);
        Some([(Line, line as u64 + 1), (Column, (offset - start) as u64 + 1)])
    };
    let [file_name, source, producer] = [file_name, source, "dxilc"].map(|text| cx.md_string(text));
    let file = cx.add_debug_node(DebugKind::File, &[], &[(Filename, file_name), (Source, source)]);
    let emission = (EmissionKind, EMISSION_KINDS.number("FullDebug"));
    let unit = cx.add_debug_node(
        DebugKind::CompileUnit,
        &[emission],
        &[(File, file), (Producer, producer)],
    );
    cx.set_named_metadata(UNITS, vec![unit]);
    let mut globals = Vec::new();
    for global in cx.globals.keys() {
        let GlobalVariable { notes, origin, .. } = cx.globals[global];
        let Some(description) = cx.attachment(notes, "dbg") else { continue };
        let Some(variable) = global_variable(cx, description) else { continue };
        let line = position(origin).map(|[line, _]| DebugField::Int(line.1));
        set_field(cx, variable, Line, line);
        set_field(cx, variable, Scope, Some(DebugField::Md(unit)));
        set_field(cx, variable, File, Some(DebugField::Md(file)));
        globals.push(description);
    }
    let globals = list(cx, globals);
    set_field(cx, unit, Globals, Some(DebugField::Md(globals)));
    let no_types = list(cx, []);
    let ty = cx.add_debug_node(DebugKind::SubroutineType, &[], &[(Types, no_types)]);
    for func in functions {
        let (function, body) = (cx.functions[func].clone(), &mut bodies[func]);
        let insts: Vec<_> = body.insts().collect();
        let first = position(function.origin)
            .or_else(|| insts.iter().find_map(|&it| position(body[it].origin)));
        let line = first.map_or(0, |[line, _]| line.1);
        let ints =
            [(Line, line), (ScopeLine, line), (SpFlags, SUBPROGRAM_FLAGS.number("Definition"))];
        // What follows a dot only makes a name unique.
        let name =
            cx.function_name(func).split('.').find(|it| !it.is_empty()).unwrap_or("").to_owned();
        let mds = [(Name, cx.md_string(&name)), (Scope, file), (File, file), (Type, ty)];
        let subprogram = cx.add_debug_node(DebugKind::Subprogram, &ints, &mds);
        cx.functions[func].notes = cx.with_attachment(function.notes, "dbg", Some(subprogram));
        let start = cx.add_debug_node(DebugKind::Location, &[(Line, line)], &[(Scope, subprogram)]);
        for inst in insts {
            let locate =
                |at: [_; 2]| cx.add_debug_node(DebugKind::Location, &at, &[(Scope, subprogram)]);
            body[inst].origin.debug = position(body[inst].origin).map(locate).into();
        }
        place_variables(cx, body, start, &[(Scope, subprogram), (File, file)]);
    }
}

/// Puts each traced variable after the instruction that makes its value, or else at `start`.
fn place_variables(cx: &mut Context, body: &mut Body, start: Md, fields: &[(DebugKey, Md)]) {
    let mut made_by = FxHashMap::<Option<Inst>, Vec<Assignment>>::default();
    for assignment in std::mem::take(&mut body.trace).assignments() {
        let maker = assignment.value.as_inst().filter(|&it| !matches!(body[it].op, Op::Param(_)));
        let location = maker.and_then(|it| body[it].origin.debug.expand()).unwrap_or(start);
        let line = cx.debug_node(location).and_then(|it| it.field(DebugKey::Line));
        set_field(cx, assignment.variable, DebugKey::Line, line);
        for &(key, md) in fields {
            set_field(cx, assignment.variable, key, Some(DebugField::Md(md)));
        }
        made_by.entry(maker).or_default().push(Assignment { location, ..assignment });
    }
    if made_by.is_empty() {
        return;
    }
    for maker in [None].into_iter().chain(body.insts().map(Some)).collect::<Vec<_>>() {
        maker.into_iter().for_each(|inst| body.trace_past(inst));
        made_by.remove(&maker).into_iter().flatten().for_each(|it| body.trace.assign(it));
    }
}
