//! Moves a loop's test from its top to its bottom, with a copy before the loop.

use dxilc_ir::{Block, Cfg, Inst, Notes, Op, SecondaryMap, Value};
use dxilc_spec::DxOp;
use rustc_hash::FxHashMap;

use super::find_loops;
use crate::edit::{Editor, Values};
use crate::simplify::cost;
use crate::trace;

/// What the part of a test that changes from trip to trip may cost.
const CHEAP: usize = 4;

/// A loop with one way in and one way round, whose header holds only its test.
#[derive(Clone, Copy)]
struct Candidate {
    before: Block,
    header: Block,
    latch: Block,
    inside: Block,
    exit: Block,
}

pub(super) fn rotate_loops(ed: &mut Editor) {
    let Some((cfg, dominators, loops)) = find_loops(ed) else { return };
    // For each value of a header that changes from trip to trip, that header.
    let mut homes = SecondaryMap::<Inst, Option<Block>>::new();
    let mut candidates = SecondaryMap::<Block, Option<Candidate>>::new();
    for id in loops.iter() {
        let header = loops.header(id);
        let found = Candidate::new(ed, &cfg, header, |block| loops.contains(id, block));
        candidates[header] = found.filter(|it| it.mark_changing(ed, &mut homes));
    }

    let mut later_uses = Vec::new();
    for &block in cfg.order() {
        for &user in &ed.body.blocks[block] {
            let operands = ed.body.operands(user);
            for (index, value) in operands.iter().enumerate() {
                let Some(header) = value.as_inst().and_then(|it| homes[it]) else { continue };
                let Some(candidate) = candidates[header] else { continue };
                let source = operands.get(index + 1).and_then(|it| it.as_block());
                let place = source.filter(|_| ed.body[user].op == Op::Phi).unwrap_or(block);
                if dominators.dominates(candidate.exit, place) {
                    later_uses.push((header, user, index));
                } else if place != header && !dominators.dominates(candidate.inside, place) {
                    // Only a phi further on could give this use its value.
                    candidates[header] = None;
                }
            }
        }
    }

    let mut exit_phis = SecondaryMap::<Inst, Option<Inst>>::new();
    for (header, user, index) in later_uses {
        let value = ed.body.operands(user)[index];
        let Some((Candidate { exit, .. }, inst)) = candidates[header].zip(value.as_inst()) else {
            continue;
        };
        let phi = *exit_phis[inst].get_or_insert_with(|| {
            let edges = cfg.predecessors(exit).iter().flat_map(|&from| [value, from.into()]);
            ed.origin = ed.body[inst].origin;
            let phi = ed.create(Op::Phi, ed.ty(value), &edges.collect::<Values>());
            ed.body.blocks[exit].insert(0, phi);
            phi
        });
        ed.body.operands_mut(user)[index] = phi.into();
    }
    candidates.values().flatten().for_each(|candidate| candidate.rotate(ed, &homes));
    ed.order_blocks();
}

impl Candidate {
    fn new(ed: &Editor, cfg: &Cfg, header: Block, holds: impl Fn(Block) -> bool) -> Option<Self> {
        let (&[before, latch], test) = (cfg.predecessors(header), ed.body.terminator(header))
        else {
            return None;
        };
        let &[_, if_true, if_false] = ed.body.operands(test) else { return None };
        let (inside, exit) = match (if_true.as_block()?, if_false.as_block()?) {
            (a, b) if holds(a) => (a, b),
            (a, b) => (b, a),
        };
        let jumps = |block| ed.body[ed.body.terminator(block)].op == Op::Jump;
        let is_header =
            |block| cfg.predecessors(block).iter().any(|&it| cfg.is_retreating(it, block));
        let fits = ed.body[test].notes == Notes::NONE
            && jumps(before)
            && jumps(latch)
            && !holds(exit)
            && !is_header(inside)
            && !is_header(exit);
        fits.then_some(Self { before, header, latch, inside, exit })
    }

    /// Tells whether the rest of the header can leave the loop, and the marked part be copied.
    fn mark_changing(&self, ed: &Editor, homes: &mut SecondaryMap<Inst, Option<Block>>) -> bool {
        let mut total = 0;
        let code = ed.body.blocks[self.header].split_last().map_or(&[][..], |it| it.1);
        code.iter().all(|&inst| {
            let is_marked =
                |it: &Value| it.as_inst().is_some_and(|it| homes[it] == Some(self.header));
            let op = ed.body[inst].op;
            let changes = op == Op::Phi || ed.body.operands(inst).iter().any(is_marked);
            homes[inst] = changes.then_some(self.header);
            match (op, cost(ed, inst)) {
                (Op::Phi, _) => true,
                (Op::Handle(_) | Op::Dx(DxOp::CBufferLoadLegacy, _), _) => !changes,
                (_, Some(cost)) => {
                    total += if changes { cost } else { 0 };
                    total <= CHEAP && !ed.is_reference(ed.body[inst].ty)
                }
                _ => false,
            }
        })
    }

    fn rotate(&self, ed: &mut Editor, homes: &SecondaryMap<Inst, Option<Block>>) {
        let test = ed.body.terminator(self.header);
        let (changing, fixed): (Vec<Inst>, Vec<Inst>) =
            ed.body.blocks[self.header].iter().partition(|&&it| homes[it].is_some() || it == test);
        for inst in fixed {
            trace::detach(ed, inst);
            ed.at_end_of(self.before, |ed| ed.keep(inst));
        }
        let copies = [self.before, self.latch].map(|block| self.copy_test(ed, block, &changing));
        for phi in ed.body.phis(self.exit).to_vec() {
            let mut operands = Values::new();
            for (value, source) in ed.body.incoming(phi) {
                if source != self.header {
                    operands.extend([value, source.into()]);
                    continue;
                }
                for (copy, block) in copies.iter().zip([self.before, self.latch]) {
                    operands.extend([copy.of(value), block.into()]);
                }
            }
            ed.body.set_operands(phi, &operands);
        }
        ed.make_jump(test, self.inside);
        ed.body.blocks[self.header] = changing;
    }

    /// Ends `block` with what the header would do when entered from it.
    fn copy_test(&self, ed: &mut Editor, block: Block, code: &[Inst]) -> Copies {
        let mut copies = Copies::default();
        for &inst in code {
            let (op, ty) = (ed.body[inst].op, ed.body[inst].ty);
            if op == Op::Phi {
                let entry = ed.body.incoming(inst).filter(|it| it.1 == block);
                copies.0.extend(entry.map(|(value, _)| (inst.into(), value)));
                continue;
            }
            let redirect = |it| if it == self.inside.into() { self.header.into() } else { it };
            let operands: Values =
                ed.body.operands(inst).iter().map(|&it| redirect(copies.of(it))).collect();
            if op == Op::Branch {
                let jump = ed.body.terminator(block);
                ed.body[jump].op = op;
                ed.body.set_operands(jump, &operands);
            } else {
                let copy = ed.at_end_of(block, |ed| ed.append_like(inst, ty, &operands));
                trace::detach(ed, copy);
                copies.0.insert(inst.into(), copy.into());
            }
        }
        copies
    }
}

#[derive(Default)]
struct Copies(FxHashMap<Value, Value>);

impl Copies {
    fn of(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(value)
    }
}
