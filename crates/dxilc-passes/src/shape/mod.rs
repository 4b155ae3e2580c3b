//! Gives control flow the shapes that DXC's has, since drivers are tested with no others.

mod isolate;
mod rotate;
mod switches;

use dxilc_ir::{Cfg, Dominators, Loops, Result};

pub(crate) use self::isolate::isolate_loops;
use crate::edit::Editor;

/// What the optimizer may still clean up after.
pub(crate) fn reshape(ed: &mut Editor) -> Result<()> {
    switches::split_switches(ed);
    rotate::rotate_loops(ed);
    ed.check()
}

fn find_loops(ed: &Editor) -> Option<(Cfg, Dominators, Loops)> {
    ed.optimizes().then(|| crate::loops::find_loops(ed))?
}
