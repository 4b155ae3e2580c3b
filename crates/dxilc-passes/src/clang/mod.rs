//! Gives clang's unoptimized HLSL the meaning that it has for DXC, where the two differ.

mod bools;
mod matrices;

use dxilc_ir::{Func, Result};

pub(crate) use self::matrices::{convert_splat, padded_offsets};
use crate::edit::Editor;

/// The repairs that must come before inlining.
pub(crate) fn repair(ed: &mut Editor, func: Func) -> Result<()> {
    if !is_in_header(ed, func) {
        matrices::multiply_by_element(ed)?;
    }
    bools::widen_bools(ed)
}

/// Whether a function is one of `hlsl.h`.
fn is_in_header(ed: &Editor, func: Func) -> bool {
    ed.cx.function_name(func).starts_with("_ZN4hlsl")
}
