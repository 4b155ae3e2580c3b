//! Removes loops that leave nothing behind.

use dxilc_ir::{Block, Inst, Loop, Loops, Op, SecondaryMap};
use dxilc_spec::Effects;

use crate::edit::{Editor, has_effects, is_read_only};

/// Takes the innermost ones, and tells whether there were any. Dead code must be gone.
pub(super) fn remove_idle_loops(ed: &mut Editor, loops: &Loops) -> bool {
    let mut is_outer = SecondaryMap::<Loop, bool>::new();
    loops.iter().filter_map(|id| loops.parent(id)).for_each(|id| is_outer[id] = true);
    let mut exits = SecondaryMap::<Loop, Option<(Block, Block)>>::new();
    let mut homes = SecondaryMap::<Inst, Option<Loop>>::new();
    for id in loops.iter().filter(|&id| !is_outer[id]) {
        let insts = || loops.blocks(id).iter().flat_map(|&block| &ed.body.blocks[block]);
        if insts().all(|&inst| is_quiet(ed, inst)) {
            exits[id] = only_exit(ed, loops, id);
            insts().for_each(|&inst| homes[inst] = Some(id));
        }
    }
    if exits.values().all(Option::is_none) {
        return false;
    }
    for user in ed.body.insts() {
        let used = ed.body.operands(user).iter().filter_map(|it| homes[it.as_inst()?]);
        used.filter(|&id| homes[user] != Some(id)).for_each(|id| exits[id] = None);
    }
    let mut taken_over = SecondaryMap::<Block, Option<Block>>::new();
    for (id, &exit) in exits.iter() {
        let Some((last, after)) = exit else { continue };
        let (header, terminator) = (loops.header(id), ed.body.terminator(loops.header(id)));
        ed.make_jump(terminator, after);
        ed.body.blocks[header] = vec![terminator];
        taken_over[last] = Some(header);
    }
    if taken_over.is_empty() {
        return false;
    }
    ed.settle_phis(loops.order(), |source| taken_over[source].unwrap_or(source));
    ed.order_blocks();
    true
}

/// A loop that reads what other threads can write may be waiting for them.
fn is_quiet(ed: &Editor, inst: Inst) -> bool {
    let op = ed.body[inst].op;
    let reads = match op {
        Op::Dx(op, _) => op.info().effects != Effects::None,
        _ => op == Op::Load,
    };
    op.is_terminator() || !has_effects(ed.body, inst) && (!reads || is_read_only(ed, inst))
}

/// The block after a loop, and one that leads there, if it does not matter by which edge.
fn only_exit(ed: &Editor, loops: &Loops, id: Loop) -> Option<(Block, Block)> {
    let edges = |&from: &Block| ed.body.successors(from).map(move |to| (from, to));
    let mut exits = loops.blocks(id).iter().flat_map(edges).filter(|it| !loops.contains(id, it.1));
    let first = exits.next()?;
    let has_phis = !ed.body.phis(first.1).is_empty();
    exits.all(|it| it == first || (it.1 == first.1 && !has_phis)).then_some(first)
}
