//! What DXC's HLSL has and clang's lacks, where a setting for the whole shader does the same.

use std::ffi::OsString;

use super::outputs::in_identifier;

/// Clang stops at each of these; at the second, because the header tells it to.
const UNKNOWN_TO_CLANG: [&str; 2] = ["precise", "pack_matrix"];

#[derive(Clone, Copy, Default)]
pub(super) struct Dialect {
    /// The order of a matrix that names none.
    pub row_major: bool,
    /// A value is `precise`, so all of them must be.
    pub has_precise: bool,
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
                if is_matrix_type(word) && *of_matrices.get_or_insert(row_major) != row_major {
                    return Err("`#pragma pack_matrix` changes the order between two matrices, \
                        but clang has one order for a whole shader");
                }
            }
        }
        Ok(Self { row_major: of_matrices.unwrap_or(false), has_precise, is_surveyed: true })
    }

    /// For clang, and for the header's `dialect.h`.
    pub(super) fn flags(self) -> impl Iterator<Item = OsString> {
        let flags = [
            ("-Zpr", self.row_major),
            ("-D_DXILC_ROW_MAJOR", self.row_major),
            ("-D_DXILC_COLUMN_MAJOR", !self.row_major),
            ("-D_DXILC_SURVEYED", self.is_surveyed),
        ];
        flags.into_iter().filter(|it| it.1).map(|it| it.0.into())
    }
}

fn is_matrix_type(word: &str) -> bool {
    word == "matrix" || matches!(word.as_bytes(), [_, .., b'1'..=b'4', b'x', b'1'..=b'4'])
}
