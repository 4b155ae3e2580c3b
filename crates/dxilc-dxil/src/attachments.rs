//! Keeps the metadata that the validator knows, and translates hints.

use dxilc_ir::{
    Context, Error, Md, MdData, Module, Notes, NotesData, Origin, Result, SecondaryMap, Str, Type,
};
use rustc_hash::FxHashSet;

/// The kinds that an instruction keeps as they are.
const KEPT_KINDS: [&str; 6] =
    ["dx.nonuniform", "dx.precise", BRANCH_HINTS, "range", "alias.scope", "noalias"];
const BRANCH_HINTS: &str = "dx.controlflow.hints";

/// The named metadata of the input that stays, by the start of its name.
const KEPT_NAMES: [&str; 5] =
    ["llvm.ident", "llvm.module.flags", "llvm.dbg.", "dx.valver", "dx.source."];

/// How deep a `tbaa` type or a chain of loop nodes is followed. Anything deeper may be a cycle.
const MAX_DEPTH: usize = 256;

/// Drops the named metadata that DXIL does not have.
pub(crate) fn filter_named(cx: &mut Context) {
    let is_kept = |name: &str| KEPT_NAMES.iter().any(|kept| name.starts_with(kept));
    cx.metadata.named.retain(|(name, _)| is_kept(&cx.strings[*name]));
}

/// Leaves a finished shader only the identifications and module flags that LLVM 3.7's verifier
/// takes, and no remains of debug information.
pub(crate) fn keep_well_formed(cx: &mut Context) {
    /// Error, warning and override, or one that becomes a warning. The others want a node.
    const fn takes_any_value(behaviour: u64) -> bool {
        matches!(behaviour, 1 | 2 | 4 | 7..)
    }
    let (mut named, mut keys) = (std::mem::take(&mut cx.metadata.named), FxHashSet::default());
    named.retain_mut(|(name, nodes)| {
        nodes.retain(|&node| match (&cx.strings[*name], cx.metadata.operands(node)) {
            ("llvm.ident", &[Some(text)]) => cx.md_as_str(text).is_some(),
            ("llvm.module.flags", &[Some(behaviour), Some(key), Some(value)]) => {
                let is_word =
                    cx.md_as_const(behaviour).is_some_and(|it| cx.constants[it].ty == Type::I32);
                is_word
                    && cx.md_as_bits(behaviour).is_some_and(takes_any_value)
                    && (cx.md_as_bits(value).is_some() || cx.md_as_str(value).is_some())
                    && cx.md_as_str(key).is_some_and(|key| keys.insert(key))
            }
            (name, _) => name == "dx.valver",
        });
        !nodes.is_empty()
    });
    cx.metadata.named = named;
}

/// Turns the behaviours of module flags that LLVM 3.7 lacks into "warning".
pub(crate) fn limit_flag_behaviours(cx: &mut Context) {
    const LAST_KNOWN: u64 = 6;
    const WARNING: u32 = 2;
    for flag in cx.named_metadata("llvm.module.flags").to_vec() {
        let behaviour = cx.metadata.operand(flag, 0).and_then(|md| cx.md_as_bits(md));
        if behaviour.is_some_and(|behaviour| behaviour > LAST_KNOWN) {
            let mut operands = smallvec::SmallVec::from_slice(cx.metadata.operands(flag));
            operands[0] = Some(cx.md_i32(WARNING));
            cx.metadata.set(flag, MdData::Node { distinct: false, operands });
        }
    }
}

/// Filters the attachments of every instruction, and drops those of functions and variables.
pub(crate) fn filter(module: &mut Module) -> Result<()> {
    let Module { cx, bodies } = module;
    let mut filtered = SecondaryMap::<Notes, Option<Notes>>::new();
    for func in cx.functions.keys() {
        if cx.functions[func].removed {
            continue;
        }
        cx.functions[func].notes = with_debug_info_only(cx, cx.functions[func].notes);
        let body = &mut bodies[func];
        for index in 0..body.layout.len() {
            let block = body.layout[index];
            for index in 0..body.blocks[block].len() {
                let inst = body.blocks[block][index];
                let (notes, origin) = (body[inst].notes, body[inst].origin);
                if notes != Notes::NONE {
                    let new =
                        filtered[notes].map_or_else(|| filter_notes(cx, notes, origin), Ok)?;
                    (body[inst].notes, filtered[notes]) = (new, Some(new));
                }
            }
        }
    }
    for global in cx.globals.keys() {
        cx.globals[global].notes = with_debug_info_only(cx, cx.globals[global].notes);
    }
    Ok(())
}

fn with_debug_info_only(cx: &mut Context, notes: Notes) -> Notes {
    if cx.notes(notes).attachments.is_empty() {
        return notes;
    }
    let mut data = cx.notes(notes).clone();
    let has_debug_info = !cx.named_metadata("llvm.dbg.cu").is_empty();
    data.attachments.retain(|&(kind, _)| has_debug_info && &cx.strings[kind] == "dbg");
    cx.intern_notes(data)
}

fn filter_notes(cx: &mut Context, notes: Notes, origin: Origin) -> Result<Notes> {
    let NotesData { attributes, attachments } = cx.notes(notes).clone();
    let mut kept = Vec::new();
    for (kind, node) in attachments {
        kept.extend(match &cx.strings[kind] {
            "llvm.loop" => loop_hints(cx, node, origin)?.map(|node| (kind, node)),
            "hlsl.controlflow.hint" => branch_hint(cx, node),
            "tbaa" => is_well_formed_tbaa(cx, node).then_some((kind, node)),
            name => KEPT_KINDS.contains(&name).then_some((kind, node)),
        });
    }
    Ok(cx.intern_notes(NotesData { attributes, attachments: kept }))
}

/// A distinct node whose first operand is itself.
fn self_referring(cx: &mut Context, rest: &[Option<Md>]) -> Md {
    let node = cx.metadata.node(&[]);
    let operands = [&[Some(node)], rest].concat().into();
    cx.metadata.set(node, MdData::Node { distinct: true, operands });
    node
}

/// DXC's form, since its reader and others see no hint in a shorter node.
fn branch_hint(cx: &mut Context, hint: Md) -> Option<(Str, Md)> {
    let value = cx.md_as_bits(cx.metadata.operand(hint, 1)?)?;
    let rest = [Some(cx.md_string(BRANCH_HINTS)), Some(cx.md_i32(value as u32))];
    Some((cx.strings.intern(BRANCH_HINTS), self_referring(cx, &rest)))
}

/// The loop's node with nothing but its unroll hint; none if it is no loop node.
fn loop_hints(cx: &mut Context, mut node: Md, origin: Origin) -> Result<Option<Md>> {
    let is_loop = |node| cx.metadata.operand(node, 0) == Some(node);
    if !is_loop(node) {
        return Ok(None);
    }
    for _ in 0..MAX_DEPTH {
        match *cx.metadata.operands(node) {
            [_, Some(next)] if is_loop(next) => node = next,
            _ => break,
        }
    }
    let invalid = |why| Error::new(origin, format!("Invalid \"llvm.loop\" metadata: {why}"));
    let mut kept = None;
    for &hint in cx.metadata.operands(node)[1..].iter().flatten() {
        let Some((&Some(name), arguments)) = cx.metadata.operands(hint).split_first() else {
            continue;
        };
        let is_integer = |md| {
            cx.md_as_const(md).is_some_and(|it| {
                cx.constants.bits(it).is_some() && !cx.constants[it].ty.is_float()
            })
        };
        match (cx.md_as_str(name).and_then(|it| it.strip_prefix("llvm.loop.unroll.")), arguments) {
            (Some("count"), &[Some(count)]) if is_integer(count) => {}
            (Some("count"), _) => {
                return Err(invalid("an unroll count takes one integer constant"));
            }
            (Some("disable" | "full"), []) => {}
            (Some("disable" | "full"), _) => {
                return Err(invalid("the unroll hints `disable` and `full` take no argument"));
            }
            _ => continue,
        }
        if kept.replace(Some(hint)).is_some() {
            return Err(invalid("a loop has more than one unroll hint"));
        }
    }
    Ok(Some(self_referring(cx, kept.as_slice())))
}

/// Whether a tag has the form of LLVM 3.7's scalar types, which is all that the validator takes.
fn is_well_formed_tbaa(cx: &Context, mut node: Md) -> bool {
    for _ in 0..MAX_DEPTH {
        node = match *cx.metadata.operands(node) {
            [Some(name)] => return cx.md_as_str(name).is_some(),
            [_, Some(parent)] => parent,
            [_, Some(parent), Some(flag)] if matches!(cx.md_as_bits(flag), Some(0 | 1)) => parent,
            _ => break,
        };
    }
    false
}
