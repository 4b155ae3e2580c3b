//! Refuses the cbuffers in which clang misplaces a matrix.
//!
//! Clang 22 does not start each column at a multiple of 16 bytes. Clang 23 does, even for a matrix
//! of one column, which DXC packs like a vector.

use super::columns::is_from_clang_22;
use super::dialect::Dialect;
use super::members::Member;
use super::syntax::{Matrix, Refusal};

const REGISTER_BYTES: u32 = 16;
const PADDING: &str = "target(\"dx.Padding\", ";

#[derive(Clone, Copy)]
pub(super) enum Fault {
    TooLittle,
    TooMuch,
}

impl Fault {
    /// The fault that the types in clang's IR may show. There a matrix looks like an array.
    pub(super) fn suspected(ir: &[u8]) -> Option<Self> {
        let ir = memchr::memmem::find(ir, b"dx.CBuffer").map(|_| String::from_utf8_lossy(ir))?;
        let types = ir.lines().filter(|line| line.starts_with('%'));
        if is_from_clang_22(ir.as_bytes()) {
            let mut arrays = types.flat_map(|line| line.split('[').skip(1));
            let is_flat = |rest: &str| {
                let array = rest.split_once(']').map_or("", |it| it.0);
                array.split(' ').count() == 3 && !["16 x float", "16 x i32"].contains(&array)
            };
            return arrays.any(is_flat).then_some(Self::TooLittle);
        }
        let mut gaps = types.flat_map(|line| line.split(PADDING).skip(1));
        gaps.any(|rest| fits_gap(rest) == Some(true)).then_some(Self::TooMuch)
    }

    /// Refuses the first member that has the fault.
    pub(super) fn check(self, members: &[Member], dialect: Dialect) -> Result<(), Refusal> {
        let has_fault = |member: &&Member| {
            let Matrix { element, rows, columns } = member.ty.matrix;
            let by_rows = dialect.row_major != member.ty.is_other;
            let (count, length) = if by_rows { (rows, columns) } else { (columns, rows) };
            let is_half = element.contains("half") && dialect.has_16_bit_types;
            let bytes = length * if is_half { 2 } else { scalar_bytes(element) };
            match self {
                Self::TooLittle => count > 1 && !bytes.is_multiple_of(REGISTER_BYTES),
                Self::TooMuch => count == 1 && bytes < REGISTER_BYTES && !member.ty.is_array,
            }
        };
        let mut in_cbuffers = members.iter().filter(|member| member.is_in_cbuffer);
        let Some(Member { node, .. }) = in_cbuffers.find(has_fault) else { return Ok(()) };
        Err(node.refusal(match self {
            Self::TooLittle => {
                format!("clang 22 misplaces the elements of `{}`; use clang 23", node.name)
            }
            Self::TooMuch => {
                format!("clang misplaces `{}` in its cbuffer; make it a vector", node.name)
            }
        }))
    }
}

/// Whether text such as `8), [1 x <2 x float>]` has a vector that would fit the gap before it.
fn fits_gap(text: &str) -> Option<bool> {
    let (gap, vector) = text.split_once("), [1 x <")?;
    let (length, element) = vector.split_once('>')?.0.split_once(" x ")?;
    let bytes = if element == "half" { 2 } else { scalar_bytes(element) };
    Some(length.parse::<u32>().ok()? * bytes <= gap.parse().ok()?)
}

/// The size of a scalar, by its name in clang's tree or IR.
fn scalar_bytes(name: &str) -> u32 {
    let bytes = name.split(' ').find_map(|word| match word {
        "double" | "long" | "i64" => Some(8),
        "short" | "i16" => Some(2),
        _ => None,
    });
    bytes.unwrap_or(4)
}
