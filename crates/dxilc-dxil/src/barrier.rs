//! What a barrier's operands ask of the stage that runs it.

use dxilc_ir::{Context, Value};
use dxilc_spec::{BarrierMode, BarrierSemantics, DxOp, MemoryTypes};

/// What a barrier needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BarrierNeeds {
    /// A thread group.
    pub group: bool,
    /// A work graph node.
    pub node: bool,
    /// A ray generation shader that reorders threads.
    pub reorder: bool,
    /// Shader model 6.8: no mode of the `Barrier` op says the same.
    pub(crate) new_form: bool,
}

impl BarrierNeeds {
    /// The needs of an op with these operands; none, unless it is a barrier.
    pub fn of(cx: &Context, op: DxOp, operands: &[Value]) -> Self {
        let number =
            |index: usize| Some(cx.constants.bits(operands.get(index)?.as_const()?)? as u32);
        let memory = match op {
            DxOp::Barrier => {
                let group = number(0).is_some_and(|it| it != BarrierMode::UAV_FENCE_GLOBAL.bits());
                return Self { group, ..Self::default() };
            }
            DxOp::BarrierByMemoryType => MemoryTypes::from_bits_retain(number(0).unwrap_or(0)),
            DxOp::BarrierByMemoryHandle | DxOp::BarrierByNodeRecordHandle => MemoryTypes::empty(),
            _ => return Self::default(),
        };
        // "All memory" stands for whatever memory the stage has.
        let memory = if memory == MemoryTypes::all() { MemoryTypes::UAV } else { memory };
        let semantics = BarrierSemantics::from_bits_retain(number(1).unwrap_or(0));
        let of_group = BarrierSemantics::GROUP_SYNC | BarrierSemantics::GROUP_SCOPE;
        let has_node_memory = memory.intersects(MemoryTypes::NODE_INPUT | MemoryTypes::NODE_OUTPUT);
        let is_by_record = op == DxOp::BarrierByNodeRecordHandle;
        let group = memory.contains(MemoryTypes::GROUPSHARED) || semantics.intersects(of_group);
        let reorder = !is_by_record && semantics.contains(BarrierSemantics::REORDER_SCOPE);
        let has_mode = semantics.contains(BarrierSemantics::GROUP_SYNC)
            || memory.contains(MemoryTypes::GROUPSHARED)
            || number(0) == Some(MemoryTypes::all().bits())
            || memory.contains(MemoryTypes::UAV) && !semantics.is_empty();
        let new_form = op != DxOp::BarrierByMemoryType || has_node_memory || reorder || !has_mode;
        Self { group, node: is_by_record || has_node_memory, reorder, new_form }
    }
}
