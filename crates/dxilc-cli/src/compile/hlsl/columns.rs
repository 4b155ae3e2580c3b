//! Clang 22 confuses rows and columns where it truncates a matrix, where it lists a matrix's
//! elements, and where it fills a row-major one from a list.

use std::ops::Range;

use memchr::memmem;

use super::edits::Edits;
use super::syntax::{Matrix, Node, Refusal};

const HELPERS: &str = include_str!("../../../header/columns.h");
/// How the types of matrices start. In memory they are arrays, and as values vectors.
const TRACES: [&str; 6] = ["[4 x ", "<6 x ", "<8 x ", "<9 x ", "<12 x ", "<16 x "];

pub(super) fn is_from_clang_22(ir: &[u8]) -> bool {
    memmem::find(ir, "clang version 22.".as_bytes()).is_some()
}

/// Whether IR comes from that clang and may have a matrix.
pub(super) fn is_suspected(ir: &[u8]) -> bool {
    let is_of_numbers = |rest: &[u8]| !rest.starts_with(b"i8]") && rest[0].is_ascii_lowercase();
    let has = |start: &&str| {
        let mut rests = memmem::find_iter(ir, start).map(|at| &ir[at + start.len()..]);
        rests.any(|rest| !rest.is_empty() && is_of_numbers(rest))
    };
    is_from_clang_22(ir) && TRACES.iter().any(has)
}

pub(super) fn mend(root: &Node, row_major: bool, edits: &mut Edits) -> Result<(), Refusal> {
    let (mut template, mut refusal): (Range<usize>, _) = (0..0, None);
    root.walk(&mut |_, node| {
        if node.kind.ends_with("TemplateDecl") && node.span().end > template.end {
            template = node.span();
        }
        let (function, operand) = match (node.kind, node.cast_kind, node.inner.first()) {
            (_, "HLSLMatrixTruncation", Some(operand)) => {
                let Some(Matrix { rows, columns, .. }) = node.matrix() else { return };
                (Some(format!("__columns::_truncated<{rows}, {columns}>")), operand)
            }
            // For a list, clang makes subscripts that take no room in the source.
            ("MatrixSubscriptExpr", _, Some(base)) if base.span() == node.span() => {
                (Some("__form::_unrolled".into()), base)
            }
            ("InitListExpr", ..) if row_major => (None, node),
            _ => return,
        };
        if operand.matrix().is_none_or(|it| it.rows == 1 || it.columns == 1) {
            return;
        }
        // An edit in a template would hold for all of its instances.
        match function.filter(|_| !template.contains(&node.span().start)) {
            Some(function) => {
                edits.replace(0..0, HELPERS);
                edits.call(&function, operand.span(), 0);
            }
            None => {
                let cause = "clang 22 mixes up the elements of this matrix; use clang 23";
                refusal.get_or_insert(node.refusal(cause.into()));
            }
        }
    });
    refusal.map_or(Ok(()), Err)
}
