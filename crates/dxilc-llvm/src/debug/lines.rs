//! Line info for input that has none of its own, such as WGSL: the input itself is the source.

use dxilc_ir::{DebugKey, DebugKind, Md, Module, Origin};

use super::{UNITS, add_node, list};
use crate::dwarf::{EMISSION_KINDS, SUBPROGRAM_FLAGS};

/// Gives a module without debug info that of `source`, into which its origins point.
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
    let file = add_node(cx, DebugKind::File, &[], &[(Filename, file_name), (Source, source)]);
    let emission = (EmissionKind, EMISSION_KINDS.number("FullDebug"));
    let unit =
        add_node(cx, DebugKind::CompileUnit, &[emission], &[(File, file), (Producer, producer)]);
    cx.set_named_metadata(UNITS, vec![unit]);
    let no_types = list(cx, []);
    let ty = add_node(cx, DebugKind::SubroutineType, &[], &[(Types, no_types)]);
    for func in functions {
        let (function, body) = (cx.functions[func].clone(), &mut bodies[func]);
        let insts: Vec<_> = body.insts().collect();
        let first = position(function.origin)
            .or_else(|| insts.iter().find_map(|&it| position(body[it].origin)));
        let line = first.map_or(0, |[line, _]| line.1);
        let ints =
            [(Line, line), (ScopeLine, line), (SpFlags, SUBPROGRAM_FLAGS.number("Definition"))];
        let mds = [(Name, super::text(cx, function.name)), (Scope, file), (File, file), (Type, ty)];
        let subprogram = add_node(cx, DebugKind::Subprogram, &ints, &mds);
        cx.functions[func].notes = cx.with_attachment(function.notes, "dbg", Some(subprogram));
        for inst in insts {
            let locate =
                |at: [_; 2]| add_node(cx, DebugKind::Location, &at, &[(Scope, subprogram)]);
            let location: Option<Md> = position(body[inst].origin).map(locate);
            body[inst].origin.debug = location.into();
        }
    }
}
