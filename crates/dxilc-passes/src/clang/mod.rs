//! Gives clang's unoptimized HLSL the meaning that it has for DXC, where the two differ.

mod bools;
mod matrices;

use dxilc_ir::{Func, Result};

pub(crate) use self::matrices::{convert_splat, padded_offsets};
use crate::edit::Editor;

/// The repairs that must come before inlining.
pub(crate) fn repair(ed: &mut Editor, func: Func) -> Result<()> {
    bools::convert_bools(ed);
    let is_in_header = ed.cx.function_name(func).starts_with("_ZN4hlsl");
    if is_in_header { Ok(()) } else { matrices::multiply_by_element(ed) }
}
