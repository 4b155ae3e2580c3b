//! Decides whether a loop is to be unrolled, and finds how often it runs.

use dxilc_ir::{Block, Cfg, Dominators, Inst, Loop, Loops, Op, SecondaryMap, Value};
use rustc_hash::FxHashSet;

use crate::edit::{Editor, Values};

/// How many instructions a loop without a hint may grow to.
const SMALL: usize = 48;
/// The same, if it indexes a local or picks among resources, which unrolling may put an end to.
const WORTHWHILE: usize = 200;
/// The same, if it computes with constants alone, so that nothing will be left of it.
const VANISHING: usize = 2000;

/// What bounds the unrolling that nobody asked for.
pub(super) struct Budget {
    /// Instructions that it may add without bringing the shader near the limit.
    pub room: usize,
    /// Locals that are indexed outside of any loop, and so stay in memory anyway.
    kept_locals: FxHashSet<Value>,
}

impl Budget {
    pub(super) fn new(ed: &Editor, loops: &Loops) -> Self {
        let outside = loops.order().iter().filter(|&&block| loops.innermost(block).is_none());
        let insts = outside.flat_map(|&block| &ed.body.blocks[block]);
        Self {
            room: (ed.target.limits.instructions / 8).saturating_sub(ed.body.inst_count()),
            kept_locals: insts.filter_map(|&inst| indexed_local(ed, inst)).collect(),
        }
    }
}

/// The local into which an instruction points at a variable offset.
fn indexed_local(ed: &Editor, inst: Inst) -> Option<Value> {
    let (Op::Offset(_), &[base, index]) = (ed.body[inst].op, ed.body.operands(inst)) else {
        return None;
    };
    let root = index.as_inst().map(|_| ed.address(base).root)?;
    ed.is_local(root).then_some(root)
}

pub(super) struct Candidate<'a> {
    loops: &'a Loops,
    id: Loop,
    /// The header first.
    pub blocks: &'a [Block],
    pub entries: Vec<Block>,
    /// The sources of the back edges that can be taken.
    latches: Vec<Block>,
}

impl<'a> Candidate<'a> {
    pub(super) fn new(ed: &Editor, cfg: &Cfg, loops: &'a Loops, id: Loop) -> Self {
        let header = loops.header(id);
        let (mut latches, entries): (Vec<_>, _) =
            cfg.predecessors(header).iter().partition(|&&from| cfg.is_retreating(from, header));
        latches.retain(|&latch| ed.tie_target(latch) != Some(header));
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
    fn most_trips(&self, ed: &Editor, size: usize, budget: &Budget) -> usize {
        if let Some(hinted) = self.hinted_trips(ed) {
            // The header runs once more than the body.
            let room = ed.target.limits.instructions / 8 / size;
            return if hinted == 0 { 0 } else { (hinted + 1).min(room) };
        }
        if !ed.optimizes() || size > WORTHWHILE / 2 {
            return 0;
        }
        let is_indexed = |inst: Inst| {
            indexed_local(ed, inst).is_some_and(|local| !budget.kept_locals.contains(&local))
                || (ed.body[inst].op == Op::Phi && ed.is_reference(ed.body[inst].ty))
        };
        let most = match () {
            () if self.is_constant(ed) => VANISHING,
            () if self.insts(ed).any(is_indexed) => WORTHWHILE,
            () => SMALL,
        };
        (most / size).max(2).min(budget.room / size)
    }

    /// Whether this is an innermost loop of arithmetic on its own values and on constants.
    fn is_constant(&self, ed: &Editor) -> bool {
        let is_own =
            |value: &Value| value.as_inst().is_none_or(|it| self.insts(ed).any(|own| own == it));
        let is_arithmetic = |op| {
            matches!(op, Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select)
                || matches!(op, Op::Phi | Op::Jump | Op::Branch)
        };
        self.blocks.iter().all(|&it| self.loops.innermost(it) == Some(self.id))
            && self.insts(ed).all(|inst| is_arithmetic(ed.body[inst].op))
            && self.insts(ed).all(|inst| ed.body.operands(inst).iter().all(is_own))
    }

    /// Runs the loop on the constants that it starts with, until it must end.
    pub(super) fn trips(
        &self,
        ed: &mut Editor,
        dominators: &Dominators,
        size: usize,
        budget: &Budget,
        known: &mut SecondaryMap<Inst, Option<Value>>,
    ) -> Option<usize> {
        let (header, most) = (self.blocks[0], self.most_trips(ed, size, budget));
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
