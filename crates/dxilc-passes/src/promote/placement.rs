//! Finds the blocks where each cell needs a phi: the iterated dominance frontier of its stores,
//! cut off at the block beyond which the cell is dead.

use dxilc_ir::{Block, Cfg, Dominators, Inst, Op, SecondaryMap, Value};
use smallvec::SmallVec;

use super::cells::Cells;
use super::uses::Uses;
use crate::edit::Editor;

/// A block that accesses a cell.
#[derive(Clone, Copy)]
struct Visit {
    block: Block,
    reads_first: bool,
    stores: bool,
}

pub(super) fn place_phis(
    ed: &mut Editor,
    cfg: &Cfg,
    dominators: &Dominators,
    uses: &Uses,
    cells: &Cells,
) -> SecondaryMap<Block, Vec<(u32, Inst)>> {
    let mut phis = SecondaryMap::<Block, Vec<_>>::new();
    if cfg.order().len() == 1 {
        return phis;
    }
    let mut visits = vec![SmallVec::<[Visit; 2]>::new(); cells.all.len()];
    for access in &uses.accesses {
        let (block, stores) = (access.block, access.is_store);
        for cell in cells.covering(ed, access.object, access.offset, access.ty) {
            match visits[cell].last_mut().filter(|last| last.block == block) {
                Some(last) => last.stores |= stores,
                None => visits[cell].push(Visit { block, reads_first: !stores, stores }),
            }
        }
    }
    let Some(mut placer) = Placer::new(ed, cfg, dominators) else { return phis };
    for (cell, visits) in (0..).zip(&visits) {
        if !visits.iter().any(|visit| visit.reads_first) {
            continue;
        }
        for block in placer.phi_blocks(visits) {
            let operands = vec![Value::ZERO; cfg.predecessors(block).len() * 2];
            ed.origin = ed.body[ed.body.blocks[block][0]].origin;
            phis[block].push((cell, ed.create(Op::Phi, cells.all[cell as usize].ty, &operands)));
        }
    }
    phis
}

struct Placer<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    frontiers: SecondaryMap<Block, SmallVec<[Block; 2]>>,
    /// By position; true of at least every block on a cycle.
    may_repeat: Vec<bool>,
    marks: SecondaryMap<Block, u32>,
    last_mark: u32,
}

impl<'a> Placer<'a> {
    /// Frontiers grow with the square of how deep loops nest, so they count against a limit.
    fn new(ed: &mut Editor, cfg: &'a Cfg, dominators: &'a Dominators) -> Option<Self> {
        let mut frontiers = ed.body.block_table(SmallVec::<[Block; 2]>::new());
        let mut may_repeat = Vec::with_capacity(cfg.order().len());
        let (mut cycle_end, mut total) = (0, 0);
        for (position, &block) in cfg.order().iter().enumerate() {
            for &source in cfg.predecessors(block) {
                cycle_end = cycle_end.max(cfg.position(source) + 1);
                let mut runner = source;
                while runner != dominators.parent(block) && frontiers[runner].last() != Some(&block)
                {
                    frontiers[runner].push(block);
                    (runner, total) = (dominators.parent(runner), total + 1);
                }
                ed.is_within(total, ed.target.limits.instructions, "instructions").then_some(())?;
            }
            may_repeat.push(position < cycle_end);
        }
        let marks = ed.body.block_table(0);
        Some(Self { cfg, dominators, frontiers, may_repeat, marks, last_mark: 0 })
    }

    fn phi_blocks(&mut self, visits: &[Visit]) -> Vec<Block> {
        let blocks = visits.iter().map(|visit| visit.block);
        let mut scope = blocks.fold(visits[0].block, |a, b| self.dominators.common(a, b));
        if self.may_repeat[self.cfg.position(scope)] && self.is_read_first(scope, visits) {
            scope = self.cfg.order()[0];
        }
        self.last_mark += 1;
        let mut pending: Vec<Block> =
            visits.iter().filter(|it| it.stores).map(|it| it.block).collect();
        let mut found = Vec::new();
        while let Some(block) = pending.pop() {
            for &join in &self.frontiers[block] {
                let is_inside = join != scope && self.dominators.dominates(scope, join);
                if is_inside && self.marks[join] != self.last_mark {
                    self.marks[join] = self.last_mark;
                    found.push(join);
                    pending.push(join);
                }
            }
        }
        found
    }

    /// Whether a load may see the value that the cell has as `scope` starts.
    fn is_read_first(&mut self, scope: Block, visits: &[Visit]) -> bool {
        if visits[0].block == scope {
            return visits[0].reads_first;
        }
        self.last_mark += 1;
        visits.iter().for_each(|visit| self.marks[visit.block] = self.last_mark);
        let reading = visits.iter().filter(|visit| visit.reads_first);
        let mut pending: Vec<Block> = reading.map(|visit| visit.block).collect();
        while let Some(block) = pending.pop() {
            for &source in self.cfg.predecessors(block) {
                if source == scope {
                    return true;
                }
                if std::mem::replace(&mut self.marks[source], self.last_mark) != self.last_mark {
                    pending.push(source);
                }
            }
        }
        false
    }
}
