//! Unrolls whole loops: those that ask for it, and small ones.

use dxilc_ir::{
    Block, Cfg, Dominators, Inst, Loop, Loops, Notes, Op, Result, SecondaryMap, Type, Value,
};

use crate::edit::{Editor, Values};
use crate::trace::Anchors;

/// How many instructions a loop without a hint may grow to.
const SMALL: usize = 48;
/// The same, if it indexes a local or picks among resources, which unrolling may put an end to.
const WORTHWHILE: usize = 400;

/// Unrolls loops of which none holds another, and tells whether there were any.
pub(crate) fn unroll(ed: &mut Editor) -> Result<bool> {
    if ed.body.layout.len() < 3 {
        return Ok(false);
    }
    let cfg = Cfg::new(ed.body);
    if !cfg.has_cycles() {
        return Ok(false);
    }
    let dominators = Dominators::new(ed.body, &cfg);
    let loops = Loops::new(ed.body, &cfg, &dominators);
    let mut sizes = SecondaryMap::<Loop, usize>::new();
    for &block in cfg.order() {
        loops.innermost(block).inspect(|&id| sizes[id] += ed.body.blocks[block].len());
    }
    let (mut chosen, mut must_wait) = (Vec::new(), SecondaryMap::<Loop, bool>::new());
    let mut values = SecondaryMap::new();
    for id in loops.iter() {
        let candidate = Candidate::new(ed, &cfg, &loops, id);
        if !must_wait[id]
            && let Some(trips) = candidate.trips(ed, &dominators, sizes[id], &mut values)
        {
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
    ed.demote(
        &cfg,
        |home, user| within[home].is_some() && within[home] != within[user],
        |_| false,
    )?;
    let anchors = Anchors::new(ed.body);
    let mut copier = Copier { values: SecondaryMap::new(), blocks: SecondaryMap::new(), anchors };
    // Later loops come first, so that the phis at a loop's exits are in their final blocks.
    for (candidate, trips) in &chosen {
        copier.copy(ed, candidate, *trips, |block| within[block] == Some(candidate.blocks[0]))?;
    }
    ed.order_blocks();
    Ok(true)
}

struct Candidate<'a> {
    loops: &'a Loops,
    id: Loop,
    /// The header first.
    blocks: &'a [Block],
    entries: Vec<Block>,
    /// The sources of the back edges that can be taken.
    latches: Vec<Block>,
}

/// Whether a block ends in a back edge that only keeps it within a loop.
fn is_tie(ed: &Editor, block: Block, header: Block) -> bool {
    matches!(*ed.body.operands(ed.body.terminator(block)), [condition, _, target]
        if target == header.into() && matches!(ed.definition(condition), Some((Op::OpaqueTrue, _))))
}

impl<'a> Candidate<'a> {
    fn new(ed: &Editor, cfg: &Cfg, loops: &'a Loops, id: Loop) -> Self {
        let header = loops.header(id);
        let (mut latches, entries): (Vec<_>, _) =
            cfg.predecessors(header).iter().partition(|&&from| cfg.is_retreating(from, header));
        latches.retain(|&latch| !is_tie(ed, latch, header));
        Self { loops, id, blocks: loops.blocks(id), entries, latches }
    }

    /// How many iterations may be copied, or `None` where the loop has no hint.
    fn hinted_trips(&self, ed: &Editor) -> Option<usize> {
        let notes = self.latches.iter().map(|&it| ed.body[ed.body.terminator(it)].notes);
        let node = notes.filter_map(|notes| ed.cx.attachment(notes, "llvm.loop")).next()?;
        let most = ed.target.limits.unrolled_iterations;
        ed.cx.metadata.operands(node).iter().flatten().find_map(|&hint| {
            let operand = |index| ed.cx.metadata.operand(hint, index);
            match ed.cx.md_as_str(operand(0)?)?.strip_prefix("llvm.loop.unroll.")? {
                "disable" => Some(0),
                "enable" | "full" => Some(most),
                "count" => Some(most.min(ed.cx.md_as_bits(operand(1)?)? as usize)),
                _ => None,
            }
        })
    }

    fn insts<'e>(&self, ed: &'e Editor) -> impl Iterator<Item = Inst> + use<'a, 'e> {
        let body = &*ed.body;
        self.blocks.iter().flat_map(move |&block| body.blocks[block].iter().copied())
    }

    /// How often the header may run in a loop that is to be unrolled.
    fn most_trips(&self, ed: &Editor, size: usize) -> usize {
        if let Some(hinted) = self.hinted_trips(ed) {
            // The header runs once more than the body.
            let room = ed.target.limits.instructions / 8 / size;
            return if hinted == 0 { 0 } else { (hinted + 1).min(room) };
        }
        if !ed.optimizes() || size > WORTHWHILE / 2 {
            return 0;
        }
        let is_indexed = |inst: Inst| match (ed.body[inst].op, ed.body.operands(inst)) {
            (Op::Offset(_), &[base, index]) if index.as_inst().is_some() => {
                matches!(ed.definition(ed.address(base).root), Some((Op::Alloca(_), _)))
            }
            (Op::Phi, _) => ed.is_reference(ed.body[inst].ty),
            _ => false,
        };
        (if self.insts(ed).any(is_indexed) { WORTHWHILE } else { SMALL } / size).max(2)
    }

    /// Runs the loop on the constants that it starts with, until it must end.
    fn trips(
        &self,
        ed: &mut Editor,
        dominators: &Dominators,
        size: usize,
        known: &mut SecondaryMap<Inst, Option<Value>>,
    ) -> Option<usize> {
        let (header, most) = (self.blocks[0], self.most_trips(ed, size));
        let last_common = self.latches.iter().copied().reduce(|a, b| dominators.common(a, b))?;
        let value_of = |known: &SecondaryMap<Inst, Option<Value>>, value: Value| {
            value.as_inst().map_or(Some(value), |inst| known[inst])
        };
        let phis = ed.body.phis(header).to_vec();
        // Only what every iteration runs can decide the count.
        let above = |&block: &Block| {
            let inner = self.loops.innermost(block).filter(|&it| it != self.id);
            let top = inner.map_or(block, |inner| self.loops.header(inner));
            (block != header).then(|| dominators.parent(top))
        };
        let mut spine: Vec<Block> = std::iter::successors(Some(last_common), above).collect();
        spine.retain(|&block| self.loops.innermost(block) == Some(self.id));
        spine.reverse();
        let mut found = None;
        'trips: for trip in 1..=most {
            let sources = if trip == 1 { &self.entries } else { &self.latches };
            let carried = |&phi: &Inst| {
                let incoming =
                    ed.body.incoming(phi).filter(|it| sources.len() > 8 || sources.contains(&it.1));
                incoming
                    .map(|it| value_of(known, it.0))
                    .reduce(|a, b| a.filter(|_| a == b))
                    .flatten()
            };
            let carried: Vec<Option<Value>> = phis.iter().map(carried).collect();
            phis.iter().zip(carried).for_each(|(&phi, value)| known[phi] = value);
            let mut is_counted = false;
            for &block in &spine {
                for index in ed.body.phis(block).len()..ed.body.blocks[block].len() {
                    let inst = ed.body.blocks[block][index];
                    let (op, ty) = (ed.body[inst].op, ed.body[inst].ty);
                    let operands: Option<Values> =
                        ed.body.operands(inst).iter().map(|&it| value_of(known, it)).collect();
                    let Some(operands) = operands.filter(|_| op != Op::Jump) else {
                        known[inst] = None;
                        continue;
                    };
                    if op.is_terminator() {
                        let is_outside = |block| !self.loops.contains(self.id, block);
                        is_counted |= ed.body.successors(block).any(is_outside);
                        if ed.taken_target(inst, ed.bits(operands[0])).is_some_and(is_outside) {
                            found = Some(trip);
                            break 'trips;
                        }
                    } else if op == Op::Select {
                        known[inst] =
                            ed.bits(operands[0]).map(|it| operands[if it == 0 { 2 } else { 1 }]);
                    } else {
                        known[inst] = ed.evaluate(op, ty, &operands);
                    }
                }
            }
            if !is_counted {
                break;
            }
        }
        spine.iter().flat_map(|&block| &ed.body.blocks[block]).for_each(|&inst| known[inst] = None);
        found
    }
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
            let is_latch = |it: Block| is_inside(it) && !is_tie(ed, it, header);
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
                    if goes_round && is_tie(ed, block, header) {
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
