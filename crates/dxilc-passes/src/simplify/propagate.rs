//! One walk that folds every instruction, numbers values, and follows constant branches.

use dxilc_ir::{Block, Cfg, Dominators, Inst, Op, Result, SecondaryMap, Value};

use super::facts::Facts;
use crate::edit::{Editor, Numbering};

/// Tells whether another walk would find more.
pub(super) fn propagate(ed: &mut Editor) -> Result<bool> {
    let cfg = Cfg::new(ed.body);
    let dominators = Dominators::new(ed.body, &cfg);
    let order = dominators.preorder(&cfg);
    if ed.optimizes() {
        let size = order.iter().map(|&block| ed.body.blocks[block].len()).sum();
        ed.numbering = Some(Numbering::new(dominators, size));
    }
    let mut walk = Walk {
        cfg: &cfg,
        current: None,
        exits: ed.body.block_table(Exits::All),
        facts: Facts::default(),
        has_cut_edges: false,
    };
    let walked = ed.rewrite(&order, |ed, inst| walk.visit(ed, inst));
    ed.numbering = None;
    walked?;
    if walk.has_cut_edges {
        ed.order_blocks();
    }
    // What comes round a loop, or along an edge that was cut later, is known only now.
    let mut has_more = false;
    for &block in order.iter().rev().filter(|&&it| walk.exits[it] != Exits::None) {
        for index in 0..ed.body.phis(block).len() {
            let phi = ed.body.blocks[block][index];
            ed.body.resolve_operands(phi);
            if let Some(value) = only_value(ed, phi, |_| true) {
                ed.body.replace(phi, value);
                has_more = true;
            }
        }
    }
    Ok(has_more)
}

/// Which of a block's edges can be taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exits {
    All,
    Only(Block),
    None,
}

struct Walk<'a> {
    cfg: &'a Cfg,
    current: Option<Block>,
    exits: SecondaryMap<Block, Exits>,
    facts: Facts,
    has_cut_edges: bool,
}

impl Walk<'_> {
    fn is_open(&self, source: Block, target: Block) -> bool {
        self.exits[source] == Exits::All || self.exits[source] == Exits::Only(target)
    }

    fn start_block(&mut self, ed: &mut Editor) {
        let (block, sources) = (ed.block, self.cfg.predecessors(ed.block));
        self.current = Some(block);
        let is_forward = |&&source: &&Block| !self.cfg.is_retreating(source, block);
        if !sources.is_empty()
            && !sources.iter().filter(is_forward).any(|&it| self.is_open(it, block))
        {
            self.exits[block] = Exits::None;
            return;
        }
        let Some(numbering) = &mut ed.numbering else { return };
        if sources.last().is_some_and(|last| !is_forward(&last)) {
            numbering.forget_memory();
        }
        if let ([source], Some(numbering)) = (sources, &ed.numbering) {
            self.facts.learn(ed, &numbering.dominators, *source);
        }
    }

    fn visit(&mut self, ed: &mut Editor, inst: Inst) {
        if self.current != Some(ed.block) {
            self.start_block(ed);
        }
        if self.exits[ed.block] == Exits::None {
            return;
        }
        let (op, block) = (ed.body[inst].op, ed.block);
        let known = self.facts.apply(ed, inst);
        let folded = match op {
            Op::Branch | Op::Switch => return self.visit_branch(ed, inst),
            Op::Phi => only_value(ed, inst, |source| self.is_open(source, block)),
            _ => known.or_else(|| ed.fold_inst(inst)),
        };
        let value = folded.unwrap_or_else(|| ed.keep_unless_repeated(inst));
        if value != inst.into() {
            ed.body.replace(inst, value);
        }
    }

    fn visit_branch(&mut self, ed: &mut Editor, inst: Inst) {
        let is_switch = ed.body[inst].op == Op::Switch;
        if !is_switch && let Some(flag) = ed.negated(ed.body.operands(inst)[0]) {
            ed.body.operands_mut(inst)[0] = flag;
            ed.body.operands_mut(inst).swap(1, 2);
        }
        if let Some(target) = ed.taken_target(inst, ed.bits(ed.body.operands(inst)[0])) {
            ed.make_jump(inst, target);
            self.exits[ed.block] = Exits::Only(target);
            self.has_cut_edges = true;
        }
        ed.keep(inst);
    }
}

/// The one value that a phi can have, if only the edges that are `open` count.
fn only_value(ed: &mut Editor, phi: Inst, is_open: impl Fn(Block) -> bool) -> Option<Value> {
    let (mut only, mut has_poison) = (None, false);
    for (value, _) in ed.body.incoming(phi).filter(|it| it.0 != phi.into() && is_open(it.1)) {
        if ed.is_poison(value) {
            has_poison = true;
        } else if *only.get_or_insert(value) != value {
            return None;
        }
    }
    match only {
        // Beside poison, an instruction need not dominate the phi.
        Some(value) => (!has_poison || value.as_const().is_some()).then_some(value),
        None => Some(ed.poison(ed.body[phi].ty)),
    }
}
