//! The rules on barriers.

use dxilc_dxil::BarrierNeeds;
use dxilc_ir::Value;
use dxilc_spec::{BarrierMode, BarrierSemantics, DxOp, MemoryTypes, Stage, Stages};

use super::code::Instruction;
use crate::Rule;

pub(super) fn check(it: &Instruction, op: DxOp) {
    match (op, it.operands) {
        (DxOp::Barrier, &[mode]) => check_mode(it, mode),
        (DxOp::BarrierByMemoryType, &[memory, semantics]) => {
            check_flags(it, memory, MemoryTypes::all().bits());
            check_scope(it, op, semantics);
        }
        (DxOp::BarrierByMemoryHandle | DxOp::BarrierByNodeRecordHandle, &[_, semantics]) => {
            check_scope(it, op, semantics);
        }
        _ => {}
    }
}

/// Whether the function has a thread group, or may be called by one that has.
fn may_have_group(it: &Instruction) -> bool {
    (Stages::THREAD_GROUPS | Stages::LIBRARY).has(it.code.stage)
}

fn check_mode(it: &Instruction, mode: Value) {
    let Some(mode) = it.require_constant(mode, "the barrier's mode") else { return };
    let mode = BarrierMode::from_bits_retain(mode as u32);
    if !may_have_group(it) {
        it.require(mode == BarrierMode::UAV_FENCE_GLOBAL, Rule::InstrBarrierModeForNonCS);
        return;
    }
    let uav_fences = BarrierMode::UAV_FENCE_GLOBAL | BarrierMode::UAV_FENCE_THREAD_GROUP;
    it.require(!mode.contains(uav_fences), Rule::InstrBarrierModeUselessUGroup);
    let fences_memory = mode.intersects(uav_fences | BarrierMode::GROUPSHARED_FENCE);
    it.require(fences_memory, Rule::InstrBarrierModeNoMemory);
}

fn check_flags(it: &Instruction, flags: Value, defined: u32) {
    match it.bits(flags) {
        Some(flags) => _ = it.require(flags as u32 & !defined == 0, Rule::InstrBarrierFlagInvalid),
        None => it.refuse(Rule::InstrBarrierNonConstantFlagArgument),
    }
}

fn check_scope(it: &Instruction, op: DxOp, semantics: Value) {
    let mut defined = BarrierSemantics::all();
    defined.set(BarrierSemantics::REORDER_SCOPE, it.checker.has_model(9));
    check_flags(it, semantics, defined.bits());
    let needs = BarrierNeeds::of(it.cx(), op, it.operands);
    let may_be_node = matches!(it.code.stage, Stage::Node | Stage::Library);
    it.require(!needs.node || may_be_node, Rule::InstrBarrierRequiresNode);
    it.require(!needs.group || may_have_group(it), Rule::InstrBarrierModeForNonCS);
}
