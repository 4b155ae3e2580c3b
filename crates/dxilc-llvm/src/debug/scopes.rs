//! Makes every location lead, through the calls that it was inlined at, to its own function.

use dxilc_ir::{
    Body, Context, DebugKey, DebugKind, Func, Mark, Md, Module, PackedOption, SecondaryMap,
};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::declarations::start_of;
use super::node_of;

/// The subprograms that have code, each with its function unless it was only inlined.
pub(super) type Subprograms = IndexMap<Md, Option<Func>, FxBuildHasher>;

/// Scopes nested deeper than this are taken for a cycle.
const MAX_SCOPES: usize = 1024;

pub(super) fn settle(
    module: &mut Module,
    declared: &SecondaryMap<Func, Option<Md>>,
) -> Subprograms {
    let mut scopes = Scopes::default();
    for func in module.definitions().collect::<Vec<_>>() {
        let (cx, body) = (&mut module.cx, &mut module.bodies[func]);
        let is_subprogram = |&md: &Md| node_of(cx, md, DebugKind::Subprogram).is_some();
        let own = declared[func].filter(is_subprogram).or_else(|| scopes.guess(cx, func, body));
        let own = own.map(|own| scopes.claim(cx, own, func));
        let mut settled = FxHashMap::default();
        let mut settle = |location: Md| -> Option<Md> {
            *settled.entry(location).or_insert_with(|| scopes.within(cx, location, own?))
        };
        for inst in body.insts().collect::<Vec<_>>() {
            let location = &mut body[inst].origin.debug;
            *location = location.expand().and_then(&mut settle).into();
        }
        body.trace.marks.retain_mut(|mark| {
            let location = match mark {
                Mark::Assignment(assignment) => &mut assignment.location,
                Mark::Code(location) => location,
                Mark::BlockEnd => return true,
            };
            settle(*location).map(|settled| *location = settled).is_some()
        });
    }
    scopes.subprograms
}

#[derive(Default)]
struct Scopes {
    subprograms: Subprograms,
    /// The subprogram of each scope met so far.
    owners: SecondaryMap<Md, PackedOption<Md>>,
}

impl Scopes {
    fn owner(&mut self, cx: &Context, scope: Md) -> Option<Md> {
        let mut current = scope;
        for _ in 0..MAX_SCOPES {
            current = self.owners[current].expand().unwrap_or(current);
            let node = cx.debug_node(current)?;
            match node.kind {
                DebugKind::LexicalBlock | DebugKind::LexicalBlockFile => {
                    current = node.md(DebugKey::Scope)?
                }
                DebugKind::Subprogram => {
                    self.owners[scope] = current.into();
                    return Some(current);
                }
                _ => break,
            }
        }
        None
    }

    /// The subprogram of a location's outermost call, if the location is sound.
    fn outermost(&mut self, cx: &Context, location: Md) -> Option<Md> {
        let mut last = None;
        for frame in cx.frames(location) {
            let scope = frame.md(DebugKey::Scope).filter(|_| frame.kind == DebugKind::Location)?;
            let subprogram = self.owner(cx, scope)?;
            self.subprograms.entry(subprogram).or_insert(None);
            last = Some(subprogram).filter(|_| frame.md(DebugKey::InlinedAt).is_none());
        }
        last
    }

    /// Clang's entry point is a wrapper without a subprogram, around the user's function.
    fn guess(&mut self, cx: &Context, func: Func, body: &Body) -> Option<Md> {
        let locations = body.insts().filter_map(|inst| body[inst].origin.debug.expand());
        let is_namesake = |&md: &Md| {
            cx.debug_node(md)
                .is_some_and(|it| cx.debug_text(it, DebugKey::Name) == cx.function_name(func))
        };
        locations.filter_map(|location| self.outermost(cx, location)).max_by_key(is_namesake)
    }

    /// Gives a function its subprogram, or a copy if another function has that.
    fn claim(&mut self, cx: &mut Context, mut subprogram: Md, func: Func) -> Md {
        if self.subprograms.get(&subprogram).is_some_and(Option::is_some) {
            subprogram = cx.metadata.duplicate(subprogram);
        }
        self.subprograms.insert(subprogram, Some(func));
        subprogram
    }

    /// `location`, inlined at the start of `own` if it came from a call without a location.
    fn within(&mut self, cx: &mut Context, location: Md, own: Md) -> Option<Md> {
        if self.outermost(cx, location)? == own {
            return Some(location);
        }
        let start = start_of(cx, own)?;
        Some(cx.inlined_location(location, start))
    }
}
