//! Every bound on what dxilc takes in.

use crate::{Error, Origin, Result};

/// Bounds on the input and on its growth. The defaults lie well above real use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes of input.
    pub input_bytes: usize,
    /// Levels of nesting in a type, a constant or a metadata node.
    pub nesting: usize,
    /// Bits in an integer type.
    pub integer_bits: usize,
    /// Bytes in a local, static or groupshared variable, and in all that stay in memory.
    pub object_bytes: usize,
    /// Scalars in one vector or aggregate value.
    pub value_scalars: usize,
    /// Instructions made for one function, those from inlining, unrolling and splitting included.
    pub instructions: usize,
    /// Iterations of a loop that is unrolled whole. A longer loop stays a loop.
    pub unrolled_iterations: usize,
    /// Levels that naga may recurse to on WGSL or SPIR-V, as for a chain of operators or `else if`.
    pub naga_depth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            input_bytes: 256 << 20,
            nesting: 128,
            integer_bits: 4096,
            object_bytes: 16 << 20,
            value_scalars: 1 << 16,
            instructions: 8 << 20,
            unrolled_iterations: 4096,
            naga_depth: 1 << 15,
        }
    }
}

impl Limits {
    /// Refuses an `amount` above `limit`, naming the limit by its field.
    pub fn check(amount: usize, limit: usize, field: &str, origin: Origin) -> Result<()> {
        if amount <= limit {
            return Ok(());
        }
        Err(Error::new(origin, format!("the input exceeds the limit `{field}` of {limit}")))
    }
}
