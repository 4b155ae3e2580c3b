//! The steps that feed one another, while locals and loops are still there to be removed.

use dxilc_ir::Result;

use crate::edit::{Census, Editor};
use crate::loops::dissolve_loops;
use crate::memory::{MergeScope, resolve_merges};
use crate::promote::{
    Granularity, Statics, has_locals, index_by_select, promote, read_through_copies,
};
use crate::simplify::{narrow_flags, simplify};

/// This many rounds cover deep nests of loops.
const ROUNDS: u32 = 12;

/// Code that had no locals has been through an optimizer, so the one at the end is enough for it.
pub(crate) fn optimize(ed: &mut Editor, statics: Statics, had_locals: bool) -> Result<()> {
    promote(ed, Granularity::Scalars(statics))?;
    if had_locals || ed.has(Census::MERGES) || has_locals(ed) {
        simplify(ed, 1)?;
    }
    run_rounds(ed, statics)?;
    if had_locals && ed.optimizes() {
        narrow_flags(ed);
    }
    Ok(())
}

fn run_rounds(ed: &mut Editor, statics: Statics) -> Result<()> {
    let promote_all = |ed: &mut Editor| promote(ed, Granularity::Scalars(statics));
    for _ in 0..ROUNDS {
        // Each step is tried only once the ones before it have nothing left to give.
        if !promote_all(ed)? {
            if !(dissolve_loops(ed)?
                || resolve_merges(ed, MergeScope::Variables)?
                || read_through_copies(ed)?
                || index_by_select(ed, statics)?)
            {
                return Ok(());
            }
            promote_all(ed)?;
        }
        simplify(ed, 1)?;
    }
    // Pointers and handles must leave memory, however long their chain is.
    while promote_all(ed)? {}
    Ok(())
}
