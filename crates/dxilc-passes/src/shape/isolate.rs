//! Keeps the edges into and out of a loop apart from others.

use dxilc_ir::{Block, Result, Value};
use rustc_hash::FxHashSet;

use super::find_loops;
use crate::edit::Editor;

/// Gives each loop a block to enter it from, and blocks to leave it to that nothing else reaches.
pub(crate) fn isolate_loops(ed: &mut Editor) -> Result<()> {
    let Some((cfg, _, loops)) = find_loops(ed) else { return Ok(()) };
    for &block in cfg.order().iter().filter(|&&it| cfg.predecessors(it).len() > 1) {
        let sources = cfg.predecessors(block);
        let left = |&from: &Block| loops.innermost(from).filter(|&id| !loops.contains(id, block));
        let mut entries = sources.to_vec();
        entries.retain(|&from| !cfg.is_retreating(from, block));
        if entries.len() < sources.len() {
            if !matches!(entries[..], [only] if ed.body.successors(only).count() == 1) {
                gather(ed, &entries, block);
            }
            continue;
        }
        entries.sort_by_key(left);
        for group in entries.chunk_by(|a, b| left(a) == left(b)) {
            if left(&group[0]).is_some() && group.len() < entries.len() {
                gather(ed, group, block);
            }
        }
    }
    ed.order_blocks();
    ed.check()
}

/// Leads the edges from `sources` to `target` through one new block.
fn gather(ed: &mut Editor, sources: &[Block], target: Block) {
    let is_source: FxHashSet<Block> = sources.iter().copied().collect();
    ed.block = ed.body.append_block();
    ed.origin = ed.body[ed.body.terminator(sources[0])].origin;
    for phi in ed.body.phis(target).to_vec() {
        let (moved, kept): (Vec<_>, Vec<_>) =
            ed.body.incoming(phi).partition(|it| is_source.contains(&it.1));
        let operands = |edges: &[(Value, Block)]| -> Vec<Value> {
            edges.iter().flat_map(|&(value, source)| [value, source.into()]).collect()
        };
        let value = match moved.iter().all(|it| it.0 == moved[0].0) {
            true => moved[0].0,
            false => ed.append_like(phi, ed.body[phi].ty, &operands(&moved)).into(),
        };
        ed.body.set_operands(phi, &[operands(&kept), vec![value, ed.block.into()]].concat());
    }
    ed.jump(target);
    sources.iter().for_each(|&source| ed.retarget(source, target, ed.block));
}
