//! Gets rid of loops: those that do nothing, those that ask to be unrolled, and small ones.

mod idle;
mod trips;
mod unroll;

use dxilc_ir::{Cfg, Dominators, Loops, Result};

use crate::edit::Editor;

/// The analyses of a function, if it has any loop.
pub(crate) fn find_loops(ed: &Editor) -> Option<(Cfg, Dominators, Loops)> {
    let cfg = (ed.body.layout.len() >= 3).then(|| Cfg::new(ed.body)).filter(Cfg::has_cycles)?;
    let dominators = Dominators::new(ed.body, &cfg);
    let loops = Loops::new(ed.body, &cfg, &dominators);
    Some((cfg, dominators, loops))
}

/// Removes or unrolls loops of which none holds another, and tells whether there were any.
pub(crate) fn dissolve_loops(ed: &mut Editor) -> Result<bool> {
    let Some((cfg, dominators, loops)) = find_loops(ed) else { return Ok(false) };
    let has_removed = ed.optimizes() && idle::remove_idle_loops(ed, &loops);
    Ok(has_removed || unroll::unroll(ed, &cfg, &dominators, &loops)?)
}
