//! The signature parts: ISG1, OSG1 and PSG1.

use dxilc_spec::Version;

use crate::Error;
use crate::bytes::{Put, Reader};

const HEADER_SIZE: u32 = 8;
const ROW_SIZE: u32 = 32;

/// One register of a signature element. The codes are those of `d3dcommon.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SignatureRow {
    pub stream: u32,
    /// An index into [`SignaturePart::names`].
    pub name: usize,
    pub semantic_index: u32,
    /// A `D3D_NAME`.
    pub system_value: u32,
    /// A `D3D_REGISTER_COMPONENT_TYPE`.
    pub component_type: u32,
    /// `u32::MAX` for none.
    pub register: u32,
    pub mask: u8,
    /// The components always read, in an input; those never written, in an output.
    pub access_mask: u8,
    /// A `D3D_MIN_PRECISION`.
    pub min_precision: u32,
}

/// A signature, as the runtime links it with its neighbours'.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SignaturePart<'a> {
    pub rows: Vec<SignatureRow>,
    pub names: Vec<&'a str>,
}

impl<'a> SignaturePart<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut part = Reader::new("signature part", bytes);
        let [count, offset] = part.words()?;
        let mut names = Vec::new();
        let rows = part.at(offset)?.list(count, |row| {
            let [stream, name, semantic_index, system_value, component_type, register] =
                row.words()?;
            let ([mask, access_mask, _, _], min_precision) = (row.bytes()?, row.word()?);
            names.push(part.string_at(name)?);
            Ok(SignatureRow {
                stream,
                name: names.len() - 1,
                semantic_index,
                system_value,
                component_type,
                register,
                mask,
                access_mask,
                min_precision,
            })
        })?;
        Ok(Self { rows, names })
    }

    /// Orders the rows by stream, register and name.
    ///
    /// Microsoft's validator compares bytes with the outcome of C++'s `std::sort`, which is not
    /// stable. So equal rows get the order that its Linux builds give them.
    pub fn sort(&mut self) {
        partition_coarsely(&mut self.rows, 2 * usize::BITS);
        self.rows.sort_by_key(SignatureRow::order);
    }

    /// The part as `validator` expects it.
    pub fn to_bytes(&self, validator: Version) -> Vec<u8> {
        let names_at = HEADER_SIZE + ROW_SIZE * self.rows.len() as u32;
        let mut names = Vec::new();
        let offsets: Vec<_> = self.names.iter().map(|name| names.put_string(name)).collect();
        let mut out = Vec::with_capacity(names_at as usize + names.len() + 3);
        out.put(&[self.rows.len() as u32, HEADER_SIZE]);
        for row in &self.rows {
            out.put(&[
                row.stream,
                names_at + offsets[row.name],
                row.semantic_index,
                row.system_value,
                row.component_type,
                row.register,
                u32::from_le_bytes([row.mask, row.access_mask, 0, 0]),
                row.min_precision,
            ]);
        }
        out.append(&mut names);
        if validator.at_least(1, 7) {
            out.pad_to_word();
        }
        out
    }
}

impl SignatureRow {
    fn order(&self) -> (u32, u32, usize) {
        (self.stream, self.register, self.name)
    }
}

/// Splits around a median of three until no run has more than 16 rows, as libstdc++ does.
fn partition_coarsely(rows: &mut [SignatureRow], depth: u32) {
    if rows.len() <= 16 || depth == 0 {
        return;
    }
    let less = |a: usize, b: usize| rows[a].order() < rows[b].order();
    let (a, b, c) = (1, rows.len() / 2, rows.len() - 1);
    let median = match (less(a, b), less(b, c), less(a, c)) {
        (true, true, _) | (false, false, false) => b,
        (true, false, true) | (false, true, false) => c,
        _ => a,
    };
    rows.swap(0, median);
    let (pivot, mut left, mut right) = (rows[0].order(), 1, rows.len());
    loop {
        left += rows[left..].iter().take_while(|row| row.order() < pivot).count();
        right -= 1 + rows[..right].iter().rev().take_while(|row| pivot < row.order()).count();
        if left >= right {
            break;
        }
        rows.swap(left, right);
        left += 1;
    }
    let (low, high) = rows.split_at_mut(left);
    partition_coarsely(low, depth - 1);
    partition_coarsely(high, depth - 1);
}
