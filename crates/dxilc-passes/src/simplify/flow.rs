//! Tidies control flow: joins blocks, skips empty ones, and turns small branches into selects.
//!
//! Only pure operations ever move, and no path is threaded past a join, so which lanes run a
//! convergent op together stays as it was.

use dxilc_ir::{Block, Cfg, Inst, Notes, Op, SecondaryMap, Value};
use dxilc_spec::{Effects, OpTraits};
use smallvec::SmallVec;

use crate::edit::{Editor, Values, mask};

/// What an arm may cost if it is to run on both paths; far more under `[flatten]`.
const CHEAP: usize = 4;
const FLATTENED: usize = 256;
/// Phis with more entries than this are left alone, so that no work is quadratic.
const WIDE: u32 = 8;

const BRANCH_HINT: u64 = 1;
const FLATTEN_HINT: u64 = 2;

/// Tells whether any code moved to where it may now repeat other code.
pub(super) fn tidy(ed: &mut Editor) -> bool {
    if ed.body.layout.len() == 1 {
        return false;
    }
    let cfg = Cfg::new(ed.body);
    let mut flow = Flow { blocks: ed.body.block_table(State::default()), has_moved_code: false };
    for &block in cfg.order() {
        let sources = cfg.predecessors(block);
        flow.blocks[block].entering = sources.len() as u32;
        flow.blocks[block].is_header =
            sources.last().is_some_and(|&it| cfg.is_retreating(it, block));
    }
    for &block in if ed.optimizes() { cfg.order() } else { &[] }.iter().rev() {
        ed.block = block;
        branch_in_place_of_switch(ed);
        while flow.absorb_next(ed, FLATTENED / 16) || flow.speculate(ed) || flow.skip_empty(ed) {}
    }
    let is_left =
        |flow: &Flow, block: Block| flow.blocks[block].entering > 0 || block == cfg.order()[0];
    for &block in cfg.order() {
        ed.block = block;
        while is_left(&flow, block) && flow.absorb_next(ed, usize::MAX) {}
    }
    let layout: Vec<Block> = cfg.order().iter().copied().filter(|&it| is_left(&flow, it)).collect();
    if layout.len() < cfg.order().len() {
        ed.settle_phis(&layout, |source| flow.owner(source));
        ed.body.layout = layout;
        ed.body.sweep();
    }
    flow.has_moved_code
}

#[derive(Clone, Copy, Default)]
struct State {
    /// How many blocks lead here; none once it is gone.
    entering: u32,
    is_header: bool,
    /// The block that took over its outgoing edges.
    absorbed_by: Option<Block>,
    /// The last block found to lead here.
    seen_from: Option<Block>,
}

struct Flow {
    blocks: SecondaryMap<Block, State>,
    has_moved_code: bool,
}

/// The terminator of a block, and its operands.
fn ending(ed: &mut Editor, block: Block) -> (Inst, Op, Values) {
    let terminator = ed.body.terminator(block);
    ed.body.resolve_operands(terminator);
    (terminator, ed.body[terminator].op, ed.operands(terminator))
}

/// A switch with two ways to go becomes a branch, which drivers structure more surely.
fn branch_in_place_of_switch(ed: &mut Editor) {
    if ed.body[ed.body.terminator(ed.block)].op != Op::Switch {
        return;
    }
    let (switch, _, operands) = ending(ed, ed.block);
    let (selector, default) = (operands[0], operands[1]);
    let mut cases = operands[2..].chunks(2).filter(|case| case[1] != default);
    let (Some(first), second, None) = (cases.next(), cases.next(), cases.next()) else { return };
    if second.is_some_and(|second| second[1] != first[1]) {
        return;
    }
    ed.origin = ed.body[switch].origin;
    let is_taken = ed.at_end_of(ed.block, |ed| {
        let is_first = ed.eq(selector, first[0]);
        second.map_or(is_first, |second| build!(ed, (or is_first (eq selector {second[0]}))))
    });
    ed.body[switch].op = Op::Branch;
    ed.body.set_operands(switch, &[is_taken, first[1], default]);
}

fn jump_target(ed: &Editor, block: Block) -> Option<Block> {
    let terminator = ed.body.terminator(block);
    ed.body.operands(terminator).first()?.as_block().filter(|_| ed.body[terminator].op == Op::Jump)
}

fn hint(ed: &Editor, branch: Inst) -> Option<u64> {
    let node = ed.cx.attachment(ed.body[branch].notes, "hlsl.controlflow.hint")?;
    ed.cx.md_as_bits(ed.cx.metadata.operand(node, 1)?)
}

/// What it costs to run an instruction where it is not needed, if that is allowed at all.
pub(crate) fn cost(ed: &Editor, inst: Inst) -> Option<usize> {
    use dxilc_ir::BinaryOp::*;
    Some(match ed.body[inst].op {
        // A branch may guard against a divisor of 0 or -1, whose result is undefined.
        Op::Binary(UDiv | SDiv | URem | SRem) => {
            let divisor = ed.bits(ed.body.operands(inst)[1])?;
            (1..mask(ed.width(ed.body[inst].ty))).contains(&divisor).then_some(CHEAP)?
        }
        Op::Binary(FRem) => CHEAP,
        Op::Dx(op, _)
            if op.info().effects == Effects::None
                && !op.info().traits.intersects(OpTraits::CONVERGENT) =>
        {
            2
        }
        Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Offset(_) | Op::Gep(_) => 1,
        Op::Cast(_) | Op::ExtractValue(_) | Op::Alias(_) | Op::Nop => 0,
        _ => return None,
    })
}

impl Flow {
    /// The block that now has the outgoing edges of `block`.
    fn owner(&mut self, mut block: Block) -> Block {
        while let Some(next) = self.blocks[block].absorbed_by {
            self.blocks[block].absorbed_by = self.blocks[next].absorbed_by.or(Some(next));
            block = next;
        }
        block
    }

    /// Moves all of `from` to the end of the current block, in place of its terminator.
    fn absorb(&mut self, ed: &mut Editor, from: Block) {
        let insts = std::mem::take(&mut ed.body.blocks[from]);
        ed.body.blocks[ed.block].pop();
        for inst in insts {
            match ed.body[inst].op {
                Op::Phi => ed.body.replace(inst, ed.body.operands(inst)[0]),
                _ => ed.keep(inst),
            }
        }
        self.blocks[from].entering = 0;
        self.blocks[from].absorbed_by = Some(ed.block);
    }

    fn absorb_next(&mut self, ed: &mut Editor, longest: usize) -> bool {
        let is_only_way = |&next: &Block| {
            next != ed.block
                && self.blocks[next].entering == 1
                && ed.body.blocks[next].len() <= longest
        };
        jump_target(ed, ed.block).filter(is_only_way).map(|next| self.absorb(ed, next)).is_some()
    }

    /// Whether a block is reached only from the current one, and may run on its other path too.
    fn is_arm(&self, ed: &Editor, block: Block, budget: usize) -> bool {
        let Some((&terminator, code)) = ed.body.blocks[block].split_last() else { return false };
        let total = || code.iter().map(|&inst| cost(ed, inst)).sum::<Option<usize>>();
        self.blocks[block].entering == 1
            && block != ed.block
            && ed.body[terminator].notes == Notes::NONE
            && code.len() <= budget * 4
            && total().is_some_and(|total| total <= budget)
    }

    /// For each phi of `join`, the values that come from two blocks, and its other operands.
    fn phi_entries(
        &mut self,
        ed: &mut Editor,
        join: Block,
        sources: [Block; 2],
    ) -> Option<Vec<(Inst, [Value; 2], Values)>> {
        let phis: SmallVec<[Inst; 8]> = ed.body.phis(join).into();
        if self.blocks[join].is_header || (self.blocks[join].entering > WIDE && !phis.is_empty()) {
            return None;
        }
        let entry = |phi: Inst| {
            ed.body.resolve_operands(phi);
            let (mut pair, mut others) = ([Value::ZERO; 2], Values::new());
            for (value, source) in ed.body.incoming(phi) {
                let source = self.owner(source);
                match sources.iter().position(|&it| it == source) {
                    Some(side) => pair[side] = value,
                    None => others.extend([value, source.into()]),
                }
            }
            (phi, pair, others)
        };
        Some(phis.into_iter().map(entry).collect())
    }

    fn speculate(&mut self, ed: &mut Editor) -> bool {
        let (branch, Op::Branch, operands) = ending(ed, ed.block) else { return false };
        let ([Some(if_true), Some(if_false)], condition) =
            ([1, 2].map(|it| operands[it].as_block()), operands[0])
        else {
            return false;
        };
        let budget = match hint(ed, branch) {
            _ if if_true == if_false || ed.is_opaque(condition) => return false,
            Some(BRANCH_HINT) => return false,
            Some(FLATTEN_HINT) => FLATTENED,
            _ if ed.body[branch].notes != Notes::NONE => return false,
            _ => CHEAP,
        };
        ed.origin = ed.body[branch].origin;
        let targets = [if_true, if_false];
        let arms = targets.map(|it| self.is_arm(ed, it, budget));
        let ends = [0, 1].map(|side| jump_target(ed, targets[side]).filter(|_| arms[side]));
        let converted = match ends {
            [Some(a), Some(b)] if a == b => self.convert(ed, condition, targets, a),
            [Some(a), _] if a == if_false => self.convert(ed, condition, [if_true, ed.block], a),
            [_, Some(b)] if b == if_true => self.convert(ed, condition, [ed.block, if_false], b),
            _ => (0..2).any(|side| arms[side] && self.chain(ed, condition, targets, side)),
        };
        self.has_moved_code |= converted;
        converted
    }

    /// Runs both paths to `join`, each of which is an arm or the current block itself.
    fn convert(
        &mut self,
        ed: &mut Editor,
        condition: Value,
        paths: [Block; 2],
        join: Block,
    ) -> bool {
        let Some(entries) = self.phi_entries(ed, join, paths) else { return false };
        for arm in paths.into_iter().filter(|&it| it != ed.block).collect::<SmallVec<[_; 2]>>() {
            self.absorb(ed, arm);
        }
        for (phi, [a, b], mut operands) in entries {
            let value = ed.at_end_of(ed.block, |ed| ed.select(condition, a, b));
            operands.extend([value, ed.block.into()]);
            ed.body.set_operands(phi, &operands);
        }
        self.blocks[join].entering -= 1;
        true
    }

    /// Makes one branch of two that share a target, as `a && b` and `a || b` give them.
    fn chain(&mut self, ed: &mut Editor, first: Value, targets: [Block; 2], side: usize) -> bool {
        let (arm, shared) = (targets[side], targets[1 - side]);
        let (inner, Op::Branch, operands) = ending(ed, arm) else { return false };
        let onward_side = match [1, 2].map(|it| operands[it] == shared.into()) {
            _ if ed.is_opaque(operands[0]) => return false,
            [false, true] => 0,
            [true, false] => 1,
            _ => return false,
        };
        let entries = self.phi_entries(ed, shared, [ed.block, arm]);
        let Some(entries) = entries.filter(|all| all.iter().all(|it| it.1[0] == it.1[1])) else {
            return false;
        };
        for (phi, [value, _], mut operands) in entries {
            operands.extend([value, ed.block.into()]);
            ed.body.set_operands(phi, &operands);
        }
        self.absorb(ed, arm);
        self.blocks[shared].entering -= 1;
        ed.body.operands_mut(inner)[0] = ed.at_end_of(ed.block, |ed| {
            let first = if side == onward_side { first } else { ed.not(first) };
            if onward_side == 0 { ed.and(first, operands[0]) } else { ed.or(first, operands[0]) }
        });
        true
    }

    /// Leads the current block's edges past blocks that only jump, and away from `unreachable`.
    fn skip_empty(&mut self, ed: &mut Editor) -> bool {
        let (block, terminator) = (ed.block, ed.body.terminator(ed.block));
        let lone_op = |ed: &Editor, block: Block| match ed.body.blocks[block][..] {
            [only] if ed.body[only].notes == Notes::NONE => Some(ed.body[only].op),
            _ => None,
        };
        let mut has_changed = self.redirect(ed, |flow, ed, target| {
            lone_op(ed, target).and_then(|_| flow.bypass(ed, target))
        });
        let is_dead_end = |ed: &Editor, it| lone_op(ed, it) == Some(Op::Unreachable);
        if ed.body.successors(block).any(|it| is_dead_end(ed, it)) {
            let elsewhere = ed.body.successors(block).find(|&it| !is_dead_end(ed, it));
            has_changed |= self.redirect(ed, |_, ed, it| elsewhere.filter(|_| is_dead_end(ed, it)));
        }
        if ed.body[terminator].op != Op::Jump
            && let Some(only) = ed.taken_target(terminator, None)
        {
            ed.make_jump(terminator, only);
            return true;
        }
        has_changed
    }

    /// Offers each target of the current block to `replacement`. Tells whether another try pays.
    fn redirect(
        &mut self,
        ed: &mut Editor,
        mut replacement: impl FnMut(&mut Self, &Editor, Block) -> Option<Block>,
    ) -> bool {
        let (block, terminator) = (ed.block, ed.body.terminator(ed.block));
        let mut targets: SmallVec<[Block; 4]> = ed.body.successors(block).collect();
        targets.iter().for_each(|&it| self.blocks[it].seen_from = None);
        targets.retain(|it| self.blocks[*it].seen_from.replace(block).is_none());
        let mut changes = rustc_hash::FxHashMap::default();
        for &target in &targets {
            if let Some(next) = replacement(self, ed, target) {
                self.blocks[target].entering -= 1;
                self.blocks[target].seen_from = None;
                changes.insert(Value::from(target), Value::from(next));
            }
        }
        for operand in ed.body.operands_mut(terminator).iter_mut().filter(|_| !changes.is_empty()) {
            *operand = changes.get(operand).copied().unwrap_or(*operand);
        }
        !changes.is_empty() && targets.len() <= 2
    }

    /// Accounts for an edge from the current block that skips `empty`, and gives its new target.
    fn bypass(&mut self, ed: &Editor, empty: Block) -> Option<Block> {
        let next = jump_target(ed, empty).filter(|&next| !self.blocks[next].is_header)?;
        let is_last = self.blocks[empty].entering == 1;
        let is_new = self.blocks[next].seen_from != Some(ed.block);
        let is_empty_too =
            ed.body.blocks[next].len() == 1 && !is_new && jump_target(ed, next).is_some();
        if self.blocks[empty].is_header
            || is_empty_too
            || !(ed.body.phis(next).is_empty() || (is_last && is_new))
        {
            return None;
        }
        self.blocks[next].seen_from = Some(ed.block);
        self.blocks[next].entering =
            self.blocks[next].entering + u32::from(is_new) - u32::from(is_last);
        self.blocks[empty].absorbed_by = is_last.then_some(ed.block);
        Some(next)
    }
}
