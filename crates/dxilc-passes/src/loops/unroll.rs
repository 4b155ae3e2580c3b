//! Unrolls whole loops.

use dxilc_ir::{
    Block, Cfg, Dominators, Inst, Loop, Loops, Notes, Op, Result, SecondaryMap, Type, Value,
};

use super::trips::{Budget, Candidate};
use crate::edit::{Editor, Values};
use crate::trace::Anchors;

/// Unrolls loops of which none holds another, and tells whether there were any.
pub(super) fn unroll(
    ed: &mut Editor,
    cfg: &Cfg,
    dominators: &Dominators,
    loops: &Loops,
) -> Result<bool> {
    let mut sizes = SecondaryMap::<Loop, usize>::new();
    for &block in cfg.order() {
        loops.innermost(block).inspect(|&id| sizes[id] += ed.body.blocks[block].len());
    }
    let (mut chosen, mut must_wait) = (Vec::new(), SecondaryMap::<Loop, bool>::new());
    let mut values = SecondaryMap::new();
    let mut budget = Budget::new(ed, loops);
    for id in loops.iter() {
        let candidate = Candidate::new(ed, cfg, loops, id);
        if !must_wait[id]
            && let Some(trips) = candidate.trips(ed, dominators, sizes[id], &budget, &mut values)
        {
            budget.room = budget.room.saturating_sub(trips * sizes[id]);
            must_wait[id] = true;
            chosen.push((candidate, trips));
        }
        if let Some(parent) = loops.parent(id) {
            (must_wait[parent], sizes[parent]) =
                (must_wait[parent] | must_wait[id], sizes[parent] + sizes[id]);
        }
    }
    if chosen.is_empty() {
        return Ok(false);
    }
    let mut within = ed.body.block_table(None);
    for (candidate, _) in &chosen {
        candidate.blocks.iter().for_each(|&block| within[block] = Some(candidate.blocks[0]));
    }
    ed.demote(cfg, |home, user| within[home].is_some() && within[home] != within[user], |_| false)?;
    let anchors = Anchors::new(ed.body);
    let mut copier = Copier { values: SecondaryMap::new(), blocks: SecondaryMap::new(), anchors };
    // Later loops come first, so that the phis at a loop's exits are in their final blocks.
    for (candidate, trips) in &chosen {
        copier.copy(ed, candidate, *trips, |block| within[block] == Some(candidate.blocks[0]))?;
    }
    ed.order_blocks();
    Ok(true)
}

/// Maps a loop's values and blocks to those of the copy being made.
struct Copier {
    values: SecondaryMap<Inst, Option<Value>>,
    blocks: SecondaryMap<Block, Option<Block>>,
    anchors: Option<Anchors>,
}

impl Copier {
    fn map(&self, value: Value) -> Value {
        match (value.as_inst(), value.as_block()) {
            (Some(inst), _) => self.values[inst].unwrap_or(value),
            (_, Some(block)) => self.blocks[block].map_or(value, Value::from),
            _ => value,
        }
    }

    /// A phi's operands for the edges from `sources`, in the current copy.
    fn incoming(&self, ed: &Editor, phi: Inst, is_source: impl Fn(Block) -> bool) -> Vec<Value> {
        let edges = ed.body.incoming(phi).filter(|it| is_source(it.1));
        edges.flat_map(|(value, source)| [self.map(value), self.map(source.into())]).collect()
    }

    fn copy(
        &mut self,
        ed: &mut Editor,
        candidate: &Candidate,
        trips: usize,
        is_inside: impl Fn(Block) -> bool,
    ) -> Result<()> {
        let header = candidate.blocks[0];
        let phis = ed.body.phis(header).to_vec();
        let mut exits: Vec<Block> =
            candidate.blocks.iter().flat_map(|&it| ed.body.successors(it)).collect();
        exits.retain(|&exit| !is_inside(exit));
        exits.sort_unstable();
        exits.dedup();
        let exit_phis = exits.iter().flat_map(|&exit| ed.body.phis(exit));
        let mut exit_phis: Vec<(Inst, Vec<Value>)> =
            exit_phis.map(|&phi| (phi, self.incoming(ed, phi, |it| !is_inside(it)))).collect();

        let mut carried: Vec<_> =
            phis.iter().map(|&phi| self.incoming(ed, phi, |it| !is_inside(it))).collect();
        let mut start = ed.body.append_block();
        for &entry in &candidate.entries {
            ed.retarget(entry, header, start);
        }
        for trip in 0..trips {
            self.blocks[header] = Some(start);
            candidate.blocks[1..]
                .iter()
                .for_each(|&it| self.blocks[it] = Some(ed.body.append_block()));
            ed.block = start;
            for (&phi, incoming) in phis.iter().zip(&carried) {
                self.values[phi] = Some(match incoming[..] {
                    // The block before the first copy may yet be copied itself.
                    [only, _] if trip > 0 || only.as_const().is_some() => only,
                    _ => ed.append_like(phi, ed.body[phi].ty, incoming).into(),
                });
            }
            start = ed.body.append_block();
            let first = ed.body.inst_count();
            self.copy_blocks(ed, candidate, start);
            if let Some(anchors) = &self.anchors {
                anchors.repeat(ed, candidate.blocks, first, |value| self.map(value));
            }
            let is_latch = |it: Block| is_inside(it) && ed.tie_target(it) != Some(header);
            carried = phis.iter().map(|&phi| self.incoming(ed, phi, is_latch)).collect();
            for (phi, operands) in &mut exit_phis {
                operands.extend(self.incoming(ed, *phi, &is_inside));
            }
            ed.check()?;
        }
        ed.block = start;
        ed.append(Op::Unreachable, Type::VOID, &[]);
        for (phi, operands) in exit_phis {
            ed.body.set_operands(phi, &operands);
        }
        Ok(())
    }

    /// Copies one iteration, whose back edges lead to `next`.
    fn copy_blocks(&mut self, ed: &mut Editor, candidate: &Candidate, next: Block) {
        let (header, mut phis) = (candidate.blocks[0], Vec::new());
        for &block in candidate.blocks {
            ed.block = self.blocks[block].unwrap_or(block);
            let first = if block == header { ed.body.phis(header).len() } else { 0 };
            for index in first..ed.body.blocks[block].len() {
                let inst = ed.body.blocks[block][index];
                let (op, ty) = (ed.body[inst].op, ed.body[inst].ty);
                ed.enter(inst);
                let goes_round =
                    op.is_terminator() && ed.body.operands(inst).contains(&header.into());
                let map = |&it: &Value| {
                    if goes_round && it == header.into() { next.into() } else { self.map(it) }
                };
                let operands: Values = ed.body.operands(inst).iter().map(map).collect();
                let copy = ed.fold(op, ty, &operands).unwrap_or_else(|| {
                    let copy = ed.append_like(inst, ty, &operands);
                    phis.extend((op == Op::Phi).then_some((inst, copy)));
                    if goes_round {
                        ed.body[copy].notes = Notes::NONE;
                    }
                    if goes_round && ed.tie_target(block) == Some(header) {
                        ed.make_jump(copy, operands[1].as_block().unwrap_or(next));
                    }
                    copy.into()
                });
                self.values[inst] = Some(copy);
            }
        }
        for (phi, copy) in phis {
            ed.body.set_operands(copy, &self.incoming(ed, phi, |_| true));
        }
    }
}
