//! Removes what no effect depends on.

use dxilc_ir::{Body, Inst, InstFlags, Op, Value};
use dxilc_spec::{Effects, OpTraits};

use crate::edit::Editor;

pub(crate) fn has_effects(body: &Body, inst: Inst) -> bool {
    match body[inst].op {
        Op::Store | Op::AtomicRmw(_) | Op::CmpXchg | Op::Fence | Op::Call(_) => true,
        Op::Load => body[inst].flags.contains(InstFlags::VOLATILE),
        // Wave ops count as writing only so that nothing moves them.
        Op::Dx(op, _) => {
            op.info().effects == Effects::Writes && !op.info().traits.contains(OpTraits::WAVE)
        }
        op => op.is_terminator(),
    }
}

/// Also resolves every alias. What is `pinned` stays.
pub(crate) fn remove_dead_code(ed: &mut Editor, pinned: &[Value]) {
    let body = &mut *ed.body;
    let mut is_live = body.inst_table(false);
    let mut pending = Vec::with_capacity(64);
    pending.extend(body.insts().filter(|&it| has_effects(body, it)));
    pending.extend(pinned.iter().filter_map(|&value| body.resolve(value).as_inst()));
    pending.iter().for_each(|&inst| is_live[inst] = true);
    while let Some(inst) = pending.pop() {
        body.resolve_operands(inst);
        for used in body.operands(inst).iter().filter_map(|it| it.as_inst()) {
            if !std::mem::replace(&mut is_live[used], true) {
                pending.push(used);
            }
        }
    }
    for &block in &body.layout {
        body.blocks[block].retain(|&inst| is_live[inst]);
    }
}
