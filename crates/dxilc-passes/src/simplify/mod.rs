//! The optimizer's main loop: fold and number values, drop dead code, tidy the control flow.

mod dead;
mod facts;
mod flags;
mod flow;
mod propagate;

use dxilc_ir::Result;

pub(crate) use self::dead::remove_dead_code;
pub(crate) use self::flags::narrow_flags;
pub(crate) use self::flow::cost;
use crate::edit::Editor;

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
