//! What DXC's HLSL has and clang's lacks, where a setting for the whole shader does the same.

use std::ffi::OsString;

use crate::compile::in_identifier;

/// Clang stops at each of these; at all but the first, because the header tells it to.
const UNKNOWN_TO_CLANG: [&str; 4] = ["precise", "pack_matrix", ORDERS[0], ORDERS[1]];
/// Indexed by whether the order is by rows.
pub(super) const ORDERS: [&str; 2] = ["column_major", "row_major"];

#[derive(Clone, Copy, Default)]
pub(crate) struct Dialect {
    /// The order of a matrix that names none.
    pub row_major: bool,
    /// A value is `precise`, so all of them must be.
    pub has_precise: bool,
    pub has_16_bit_types: bool,
    /// The keyword of the order that is not the default, if the source has it.
    pub other_order: Option<&'static str>,
    is_surveyed: bool,
}

impl Dialect {
    /// Whether a failure with these messages is worth a [`Self::survey`].
    pub(super) fn may_explain(messages: &str) -> bool {
        UNKNOWN_TO_CLANG.iter().any(|word| messages.contains(word))
    }

    /// Adapts to a preprocessed source.
    pub(super) fn survey(self, source: &str) -> Result<Self, &'static str> {
        let (mut row_major, mut of_matrices, mut has_precise) = (self.row_major, None, false);
        let mut has_order = [false; 2];
        for line in source.lines() {
            let words = line.split(|c| !in_identifier(c)).filter(|word| !word.is_empty());
            if line.trim_start().starts_with('#') {
                if let ["pragma", "pack_matrix", order] = words.collect::<Vec<_>>()[..] {
                    row_major = order == "row_major";
                }
                continue;
            }
            for word in words {
                has_precise |= word == "precise";
                has_order = [0, 1].map(|it| has_order[it] || word == ORDERS[it]);
                if is_matrix_type(word) && *of_matrices.get_or_insert(row_major) != row_major {
                    return Err("`#pragma pack_matrix` changes the order between two matrices, \
                        but clang has one order for a whole shader");
                }
            }
        }
        let row_major = of_matrices.unwrap_or(false);
        let other = usize::from(!row_major);
        let other_order = has_order[other].then_some(ORDERS[other]);
        Ok(Self { row_major, has_precise, other_order, is_surveyed: true, ..self })
    }

    /// For clang, and for the header's `dialect.h`.
    pub(super) fn flags(self) -> impl Iterator<Item = OsString> {
        let flags = [
            ("-enable-16bit-types", self.has_16_bit_types),
            ("-Zpr", self.row_major),
            ("-D_DXILC_ROW_MAJOR", self.row_major),
            ("-D_DXILC", true),
            ("-D_DXILC_SURVEYED", self.is_surveyed),
        ];
        flags.into_iter().filter(|it| it.1).map(|it| it.0.into())
    }
}

fn is_matrix_type(word: &str) -> bool {
    word == "matrix" || matches!(word.as_bytes(), [_, .., b'1'..=b'4', b'x', b'1'..=b'4'])
}
