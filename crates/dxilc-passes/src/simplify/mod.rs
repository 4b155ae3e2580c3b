//! The optimizer's main loop: fold and number values, drop dead code, tidy the control flow.

mod dead;
mod flow;
mod numbering;
mod propagate;

use dxilc_ir::{Cfg, Result};

pub(crate) use self::dead::remove_dead_code;
pub(crate) use self::numbering::Numbering;
use crate::edit::{Editor, Values};

/// Runs until nothing more is to be gained, but at most `rounds` times.
pub(crate) fn simplify(ed: &mut Editor, rounds: u32) -> Result<()> {
    for _ in 0..rounds {
        let has_more = propagate::propagate(ed)?;
        remove_dead_code(ed, &[]);
        let has_moved_code = flow::tidy(ed);
        if !has_more && !has_moved_code {
            break;
        }
    }
    ed.check()
}

/// Drops the blocks that the entry does not reach, and what phis take from edges that are gone.
pub(crate) fn prune(ed: &mut Editor, cfg: &Cfg) {
    ed.body.layout.retain(|&block| cfg.is_reachable(block));
    let mut leads_to = ed.body.block_table(None);
    for &block in cfg.order() {
        for &source in cfg.predecessors(block) {
            leads_to[source] = Some(block);
        }
        for index in 0..ed.body.phis(block).len() {
            let phi = ed.body.blocks[block][index];
            if ed.body.operands(phi).len() != cfg.predecessors(block).len() * 2 {
                let kept = ed.body.incoming(phi).filter(|it| leads_to[it.1] == Some(block));
                let operands: Values =
                    kept.flat_map(|(value, from)| [value, from.into()]).collect();
                ed.body.set_operands(phi, &operands);
            }
        }
    }
}
