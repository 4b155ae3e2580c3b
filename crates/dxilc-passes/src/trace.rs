//! Keeps a body's trace of source variables true as code is copied, promoted and split.
//!
//! Nothing here makes an instruction, so the code is the same with and without a trace.

use dxilc_ir::{Anchor, Assignment, AssignmentKind, Block, Body, EntityRef, Inst, Mark, Md, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::Editor;

/// A value with more scalars than this is not followed once it is split.
pub(crate) const MAX_PARTS: usize = 64;

/// Puts the copy of `callee` that `copy` maps to under the call at the editor's origin.
pub(crate) fn inline(ed: &mut Editor, callee: &Body, copy: impl Fn(Value) -> Value) {
    let call_site = ed.origin.debug.expand();
    let mut inlined = FxHashMap::default();
    let mut relocate = |location: Md| match call_site {
        Some(site) => {
            *inlined.entry(location).or_insert_with(|| ed.cx.inlined_location(location, site))
        }
        None => location,
    };
    if call_site.is_some() {
        for inst in callee.insts().filter_map(|inst| copy(inst.into()).as_inst()) {
            let location = &mut ed.body[inst].origin.debug;
            *location = location.expand().map(&mut relocate).or(call_site).into();
        }
    }
    ed.body.trace.marks.extend(callee.trace.marks.iter().map(|&mark| match mark {
        Mark::Assignment(it) => {
            let (location, value) = (relocate(it.location), copy(callee.resolve(it.value)));
            Mark::Assignment(Assignment { location, value, ..it })
        }
        Mark::Code(location) => Mark::Code(relocate(location)),
        Mark::BlockEnd => mark,
    }));
}

/// Keeps assignments from following an instruction to another block.
pub(crate) fn detach(ed: &mut Editor, inst: Inst) {
    let location = &mut ed.body[inst].origin.debug;
    *location = location.expand().map(|it| ed.cx.metadata.duplicate(it)).into();
}

/// The variables that live in the objects being promoted, each with its offset in bytes.
#[derive(Default)]
pub(crate) struct Residents(FxHashMap<u32, Vec<(u32, Assignment)>>);

impl Residents {
    /// `locate` gives the object and offset that a pointer leads to, if that is promoted.
    pub(crate) fn new(ed: &Editor, mut locate: impl FnMut(Value) -> Option<(u32, u32)>) -> Self {
        let mut residents = Self::default();
        for variable in ed.body.trace.assignments().filter(|it| it.kind == AssignmentKind::Address)
        {
            if let Some((object, offset)) = locate(ed.body.resolve(variable.value)) {
                residents.0.entry(object).or_default().push((offset, variable));
            }
        }
        residents
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Notes that an object holds `value` at `offset` from here on.
    #[inline]
    pub(crate) fn assign(&self, ed: &mut Editor, object: u32, offset: u32, value: Value) {
        for &(start, variable) in self.0.get(&object).into_iter().flatten() {
            let bits = offset.checked_sub(start).and_then(|bytes| bytes.checked_mul(8));
            if let Some(offset) = bits.and_then(|bits| bits.checked_add(variable.offset)) {
                ed.body.trace.assign(Assignment {
                    offset,
                    value,
                    kind: AssignmentKind::Value,
                    ..variable
                });
            }
        }
    }
}

/// Replaces each assignment of a value that `parts` can split with one for each scalar. Those come
/// with their offsets in bytes.
pub(crate) fn split(
    ed: &mut Editor,
    mut parts: impl FnMut(&mut Editor, Value) -> Option<Vec<(u32, Value)>>,
) {
    for mark in std::mem::take(&mut ed.body.trace.marks) {
        if let Mark::Assignment(whole) = mark
            && let Some(parts) = parts(ed, ed.body.resolve(whole.value))
        {
            for (bytes, value) in parts {
                let offset = whole.offset.saturating_add(bytes.saturating_mul(8));
                ed.body.trace.assign(Assignment { offset, value, ..whole });
            }
        } else {
            ed.body.trace.marks.push(mark);
        }
    }
}

/// An array that takes the place of a local's scalars at `start + n * step` bytes.
pub(crate) struct Move {
    pub local: Value,
    pub array: Value,
    pub start: u32,
    pub step: u32,
}

/// Tells the variables in moved locals where they are now.
pub(crate) fn follow(body: &mut Body, mut moves: Vec<Move>) {
    moves.sort_by_key(|it| it.local);
    let variables: Vec<_> =
        body.trace.assignments().filter(|it| it.kind == AssignmentKind::Address).collect();
    for variable in variables.into_iter().filter(|it| it.offset == 0) {
        let local = body.resolve(variable.value);
        let own = moves[moves.partition_point(|it| it.local < local)..].iter();
        for it in own.take_while(|it| it.local == local) {
            let (offset, kind) =
                (it.start.saturating_mul(8), AssignmentKind::Elements(it.step.saturating_mul(8)));
            body.trace.marks.extend([
                Mark::Assignment(Assignment { offset, value: it.array, kind, ..variable }),
                Mark::BlockEnd,
            ]);
        }
    }
}

/// The assignments around each location that the code still has, for copying with that code.
pub(crate) struct Anchors(FxHashMap<Anchor, Vec<Assignment>>);

impl Anchors {
    pub(crate) fn new(body: &Body) -> Option<Self> {
        body.trace.marks.first()?;
        let present: FxHashSet<Md> = body.insts().filter_map(|inst| body[inst].anchor()).collect();
        let mut anchors = FxHashMap::<_, Vec<_>>::default();
        let anchored = body.trace.anchored(|location| present.contains(&location));
        for (anchor, assignment) in
            anchored.into_iter().filter(|it| it.1.kind == AssignmentKind::Value)
        {
            anchors.entry(anchor).or_default().push(assignment);
        }
        Some(Self(anchors))
    }

    fn assign(&self, body: &mut Body, anchor: Anchor, copy: impl Fn(Value) -> Value) {
        for &it in self.0.get(&anchor).into_iter().flatten() {
            let value = copy(body.resolve(it.value));
            body.trace.assign(Assignment { value, ..it });
        }
    }

    /// Traces one copy of a loop's `blocks`: the instructions from `first` on, which `copy` maps to.
    pub(crate) fn repeat(
        &self,
        ed: &mut Editor,
        blocks: &[Block],
        first: usize,
        copy: impl Fn(Value) -> Value,
    ) {
        let mut renewed = FxHashMap::default();
        for (index, &block) in blocks.iter().enumerate() {
            for rank in 0..ed.body.blocks[block].len() {
                let Some(old) = ed.body[ed.body.blocks[block][rank]].anchor() else { continue };
                renewed.entry(old).or_insert_with(|| {
                    let new = ed.cx.metadata.duplicate(old);
                    self.assign(ed.body, Anchor::Before(old), &copy);
                    ed.body.trace.marks.push(Mark::Code(new));
                    self.assign(ed.body, Anchor::After(old), &copy);
                    new
                });
            }
            // The header's test folds away, and its assignments then belong to the next block.
            ed.body.trace.marks.extend((index > 0).then_some(Mark::BlockEnd));
        }
        for inst in (first..ed.body.inst_count()).map(Inst::new) {
            let location = &mut ed.body[inst].origin.debug;
            *location =
                location.expand().map(|old| renewed.get(&old).map_or(old, |&new| new)).into();
        }
    }
}
