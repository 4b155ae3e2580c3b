//! Takes out of switches what dxil-spirv, and so Proton, cannot translate: comparisons of 64 bits,
//! the test that ends a loop, and cases that join one another before the end.

use dxilc_ir::{Block, Cfg, Dominators, Loops, Op, Type, Value};
use rustc_hash::FxHashMap;

use crate::edit::Editor;

/// A switch with more cases is worth keeping, however they join.
const FEW: usize = 8;

pub(super) fn split_switches(ed: &mut Editor) {
    let is_switch = |&block: &Block| ed.body[ed.body.terminator(block)].op == Op::Switch;
    let switches: Vec<Block> = ed.body.layout.iter().copied().filter(is_switch).collect();
    if switches.is_empty() {
        return;
    }
    let cfg = Cfg::new(ed.body);
    let dominators = Dominators::new(ed.body, &cfg);
    let loops = Loops::new(ed.body, &cfg, &dominators);
    let mut joins = ed.body.block_table(0);
    for &block in cfg.order() {
        let entries = cfg.predecessors(block).iter().filter(|&&it| !cfg.is_retreating(it, block));
        if entries.count() > 1 {
            joins[dominators.parent(block)] += 1;
        }
    }
    let mut has_changed = false;
    for block in switches {
        let operands = ed.body.operands(ed.body.terminator(block));
        let is_tangled = operands.len() / 2 - 1 <= FEW && {
            let is_shared = |&to: &Block| to == block || dominators.parent(to) != block;
            let mut shared: Vec<Block> = ed.body.successors(block).filter(is_shared).collect();
            shared.sort_unstable();
            shared.dedup();
            joins[block] + shared.len() > 1
        };
        let is_unfit = is_tangled || ed.ty(operands[0]) == Type::I64;
        let headed = loops.innermost(block).filter(|&id| loops.header(id) == block);
        let is_taken_out = |to: Block| is_unfit || headed.is_some_and(|id| !loops.contains(id, to));
        if ed.body.successors(block).any(is_taken_out) {
            split(ed, block, is_taken_out);
            has_changed = true;
        }
    }
    if has_changed {
        ed.order_blocks();
    }
}

/// Reaches some targets of the switch that ends `block` by branches before it.
fn split(ed: &mut Editor, block: Block, is_taken_out: impl Fn(Block) -> bool) {
    let switch = ed.body.terminator(block);
    let (operands, notes) = (ed.operands(switch), ed.body[switch].notes);
    let (selector, Some(mut default)) = (operands[0], operands[1].as_block()) else { return };
    let cases = operands[2..].chunks(2).filter_map(|case| Some((case[1].as_block()?, case[0])));
    let mut cases: Vec<(Block, Value)> = cases.filter(|case| case.0 != default).collect();
    cases.sort_by_key(|case| (!is_taken_out(case.0), case.0));

    ed.body.blocks[block].pop();
    (ed.block, ed.origin) = (block, ed.body[switch].origin);
    let mut sources = FxHashMap::default();
    // Goes to `target` if whether the selector is among `cases` equals `wanted`.
    let mut leave = |ed: &mut Editor, cases: &[(Block, Value)], wanted: bool, target: Block| {
        let is_among = cases
            .iter()
            .fold(Value::FALSE, |any, &(_, case)| build!(ed, (or any (eq selector case))));
        let next = ed.body.append_block();
        let [if_true, if_false] = if wanted { [target, next] } else { [next, target] };
        let branch = ed.branch(is_among, if_true, if_false);
        ed.body[branch].notes = notes;
        sources.insert(target, std::mem::replace(&mut ed.block, next));
    };
    let (taken_out, mut kept) = cases.split_at(cases.partition_point(|case| is_taken_out(case.0)));
    for group in taken_out.chunk_by(|a, b| a.0 == b.0) {
        leave(ed, group, true, group[0].0);
    }
    if let Some(&(last, _)) = kept.last().filter(|_| is_taken_out(default)) {
        leave(ed, kept, false, default);
        (default, kept) = (last, &kept[..kept.partition_point(|case| case.0 < last)]);
    }
    let rest = kept.iter().flat_map(|&(target, case)| [case, target.into()]);
    ed.body.set_operands(
        switch,
        &[selector, default.into()].into_iter().chain(rest).collect::<Vec<_>>(),
    );
    if kept.is_empty() {
        ed.make_jump(switch, default);
    }
    ed.keep(switch);
    sources.extend(ed.body.successors(ed.block).map(|target| (target, ed.block)));
    for (target, source) in sources {
        ed.settle_phis(&[target], |from| if from == block { source } else { from });
    }
}
