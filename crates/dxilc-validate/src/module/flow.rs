//! The rules on a function's control flow, and on the order of ops in it.

use dxilc_ir::{Block, Body, Cfg, Dominators, Inst, Loops, Op, SecondaryMap};
use dxilc_spec::{DxOp, Stage};

use super::code::Code;
use crate::Rule;
use crate::describe::Place;

pub(super) fn check(code: &Code, cfg: &Cfg, stage_ops: &[Inst]) {
    let body = code.body;
    let is_loop_header = |&block: &Block| {
        cfg.predecessors(block).last().is_some_and(|&source| cfg.is_retreating(source, block))
    };
    if cfg.order().iter().any(is_loop_header) {
        check_loops(code, cfg);
    }
    let has = |wanted| stage_ops.iter().any(|&inst| op_of(body, inst) == Some(wanted));
    if has(DxOp::OutputComplete) {
        check_completed_records(code, cfg);
    }
    match code.entry.map(|entry| entry.stage) {
        Some(Stage::Mesh) => check_output_counts(code, cfg),
        Some(Stage::Amplification) => check_dispatch(code),
        _ => {}
    }
}

fn op_of(body: &Body, inst: Inst) -> Option<DxOp> {
    match body[inst].op {
        Op::Dx(op, _) => Some(op),
        _ => None,
    }
}

fn check_loops(code: &Code, cfg: &Cfg) {
    let (body, function) = (code.body, code.checker.at(Place::Function(code.func)));
    let dominators = Dominators::new(body, cfg);
    if !function.require(dominators.is_reducible(), Rule::FlowReducible) {
        return;
    }
    let loops = Loops::new(body, cfg, &dominators);
    for outermost in loops.iter().filter(|&it| loops.parent(it).is_none()) {
        let mut targets = loops.blocks(outermost).iter().flat_map(|&block| body.successors(block));
        let has_exit = targets.any(|target| !loops.contains(outermost, target));
        let branch = body.terminator(loops.header(outermost));
        code.instruction(branch).require(has_exit, Rule::FlowDeadLoop);
    }
}

/// Visits reachable instructions so that a block's dominators come before it, and its other
/// descendants in the dominator tree directly after.
fn in_dominator_order(code: &Code, cfg: &Cfg, mut visit: impl FnMut(&Dominators, Block, Inst)) {
    let dominators = Dominators::new(code.body, cfg);
    for block in dominators.preorder(cfg) {
        code.body.blocks[block].iter().for_each(|&inst| visit(&dominators, block, inst));
    }
}

fn check_completed_records(code: &Code, cfg: &Cfg) {
    let mut completed_in: SecondaryMap<Inst, Option<Block>> = SecondaryMap::new();
    in_dominator_order(code, cfg, |dominators, block, inst| {
        let it = code.instruction(inst);
        for handle in it.operands.iter().filter_map(|operand| operand.as_inst()) {
            if completed_in[handle].is_some_and(|earlier| dominators.dominates(earlier, block)) {
                it.refuse(Rule::InstrNodeRecordHandleUseAfterComplete);
            } else if op_of(code.body, inst) == Some(DxOp::OutputComplete) {
                completed_in[handle] = Some(block);
            }
        }
    });
}

fn check_output_counts(code: &Code, cfg: &Cfg) {
    let body = code.body;
    let is_ever_set = body.insts().any(|it| op_of(body, it) == Some(DxOp::SetMeshOutputCounts));
    let (mut set_in, mut has_payload) = (None, false);
    in_dominator_order(code, cfg, |dominators, block, inst| {
        let it = code.instruction(inst);
        let (holds, rule) = match op_of(body, inst) {
            Some(DxOp::SetMeshOutputCounts) => {
                (set_in.replace(block).is_none(), Rule::InstrMultipleSetMeshOutputCounts)
            }
            Some(DxOp::GetMeshPayload) => {
                (!std::mem::replace(&mut has_payload, true), Rule::InstrMultipleGetMeshPayload)
            }
            Some(DxOp::StoreVertexOutput | DxOp::StorePrimitiveOutput | DxOp::EmitIndices) => {
                let is_set = set_in.is_some_and(|earlier| dominators.dominates(earlier, block));
                match is_ever_set {
                    true => (is_set, Rule::InstrNonDominatingSetMeshOutputCounts),
                    false => (false, Rule::InstrMissingSetMeshOutputCounts),
                }
            }
            _ => return,
        };
        it.require(holds, rule);
    });
}

fn check_dispatch(code: &Code) {
    let body = code.body;
    let placed = body.layout.iter().flat_map(|&at| body.blocks[at].iter().map(move |&it| (at, it)));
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
