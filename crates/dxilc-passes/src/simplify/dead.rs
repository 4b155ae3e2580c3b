//! Removes what no effect depends on.

use dxilc_ir::Value;

use crate::edit::{Editor, has_effects};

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
