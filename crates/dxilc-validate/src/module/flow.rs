//! The rules on a function's control flow, and on the order of ops in it.

use dxilc_ir::{Block, Body, Cfg, Dominators, Inst, Loops, Op, SecondaryMap};
use dxilc_spec::{DxOp, Stage};

use super::code::Code;
use crate::Rule;
use crate::describe::Place;

/// A function's code, and how control flows through it.
pub(super) struct Flow<'a> {
    pub(super) code: &'a Code<'a>,
    pub(super) cfg: Cfg,
    pub(super) dominators: Dominators,
}

impl Flow<'_> {
    pub(super) fn check(&self, stage_ops: &[Inst]) {
        let (body, cfg) = (self.code.body, &self.cfg);
        let is_loop_header = |&block: &Block| {
            cfg.predecessors(block).last().is_some_and(|&source| cfg.is_retreating(source, block))
        };
        if cfg.order().iter().any(is_loop_header) {
            self.check_loops();
        }
        if stage_ops.iter().any(|&inst| op_of(body, inst) == Some(DxOp::OutputComplete)) {
            self.check_completed_records();
        }
        match self.code.entry.map(|entry| entry.stage) {
            Some(Stage::Mesh) => self.check_output_counts(),
            Some(Stage::Amplification) => check_dispatch(self.code),
            _ => {}
        }
    }

    fn check_loops(&self) {
        let Code { body, checker, func, .. } = *self.code;
        let function = checker.at(Place::Function(func));
        if !function.require(self.dominators.is_reducible(), Rule::FlowReducible) {
            return;
        }
        let loops = Loops::new(body, &self.cfg, &self.dominators);
        for outermost in loops.iter().filter(|&it| loops.parent(it).is_none()) {
            let mut targets =
                loops.blocks(outermost).iter().flat_map(|&block| body.successors(block));
            let has_exit = targets.any(|target| !loops.contains(outermost, target));
            let branch = body.terminator(loops.header(outermost));
            self.code.instruction(branch).require(has_exit, Rule::FlowDeadLoop);
        }
    }

    /// The reachable instructions, with each block followed at once by those that it dominates.
    fn in_dominator_order(&self) -> impl Iterator<Item = (Block, Inst)> {
        with_blocks(self.code.body, self.dominators.preorder(&self.cfg))
    }

    /// Whether `earlier`, which was visited before, is passed on every way to `block`.
    fn has_passed(&self, earlier: Option<Block>, block: Block) -> bool {
        earlier.is_some_and(|earlier| self.dominators.dominates(earlier, block))
    }

    fn check_completed_records(&self) {
        let mut completed_in = SecondaryMap::new();
        for (block, inst) in self.in_dominator_order() {
            let it = self.code.instruction(inst);
            for handle in it.operands.iter().filter_map(|operand| operand.as_inst()) {
                if self.has_passed(completed_in[handle], block) {
                    it.refuse(Rule::InstrNodeRecordHandleUseAfterComplete);
                } else if op_of(self.code.body, inst) == Some(DxOp::OutputComplete) {
                    completed_in[handle] = Some(block);
                }
            }
        }
    }

    fn check_output_counts(&self) {
        let body = self.code.body;
        let if_unset =
            match body.insts().any(|it| op_of(body, it) == Some(DxOp::SetMeshOutputCounts)) {
                true => Rule::InstrNonDominatingSetMeshOutputCounts,
                false => Rule::InstrMissingSetMeshOutputCounts,
            };
        let (mut set_in, mut has_payload) = (None, false);
        for (block, inst) in self.in_dominator_order() {
            let (holds, rule) = match op_of(body, inst) {
                Some(DxOp::SetMeshOutputCounts) => {
                    (set_in.replace(block).is_none(), Rule::InstrMultipleSetMeshOutputCounts)
                }
                Some(DxOp::GetMeshPayload) => {
                    (!std::mem::replace(&mut has_payload, true), Rule::InstrMultipleGetMeshPayload)
                }
                Some(DxOp::StoreVertexOutput | DxOp::StorePrimitiveOutput | DxOp::EmitIndices) => {
                    (self.has_passed(set_in, block), if_unset)
                }
                _ => continue,
            };
            self.code.instruction(inst).require(holds, rule);
        }
    }
}

fn op_of(body: &Body, inst: Inst) -> Option<DxOp> {
    match body[inst].op {
        Op::Dx(op, _) => Some(op),
        _ => None,
    }
}

/// The instructions in `blocks`, each with its block.
fn with_blocks(body: &Body, blocks: Vec<Block>) -> impl Iterator<Item = (Block, Inst)> {
    blocks.into_iter().flat_map(|block| body.blocks[block].iter().map(move |&inst| (block, inst)))
}

fn check_dispatch(code: &Code) {
    let body = code.body;
    let placed = with_blocks(body, body.layout.clone());
    let mut dispatches = placed.filter(|&(_, inst)| op_of(body, inst) == Some(DxOp::DispatchMesh));
    let (Some((block, dispatch)), None) = (dispatches.next(), dispatches.next()) else {
        return code.checker.at(Place::Function(code.func)).refuse(Rule::InstrNotOnceDispatchMesh);
    };
    let is_unavoidable = !can_leave_without(body, block);
    code.instruction(dispatch).require(is_unavoidable, Rule::InstrNonDominatingDispatchMesh);
}

/// Whether some path from the entry ends the function without passing `avoided`.
fn can_leave_without(body: &Body, avoided: Block) -> bool {
    let mut is_seen = body.block_table(false);
    is_seen[avoided] = true;
    let mut pending = vec![body.entry()];
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_seen[block], true) {
            if body.successors(block).next().is_none() {
                return true;
            }
            pending.extend(body.successors(block));
        }
    }
    false
}
