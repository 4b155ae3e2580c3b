//! Matrices of both orders in one shader.
//!
//! Clang 23 keeps a matrix value in the order of its variable, and copies it unconverted. So the
//! other order is taken off everything but fields and cbuffer members, where it decides a layout,
//! and each read or write of a whole one of those goes through a function of `orders.h`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::dialect::ORDERS;
use super::edits::Edits;
use super::members::Member;
use super::syntax::{Matrix, Node, Refusal};
use crate::compile::in_identifier;

const CONVERSIONS: &str = include_str!("../../../header/orders.h");
const WHOLE_ARRAY: &str = "clang cannot copy a whole array of {} matrices; copy them one by one";

/// `root` is the tree of `source` with `row_major` as the default order or not. Tells which the
/// default must be for the edited source.
pub(super) fn mend(
    source: &str,
    root: &Node,
    members: &[Member],
    row_major: bool,
    edits: &mut Edits,
) -> Result<bool, Refusal> {
    let is_turned = must_turn_default(root, members)?;
    let (written, keyword) =
        (ORDERS[usize::from(!row_major)], ORDERS[usize::from(row_major == is_turned)]);
    edits.replace(0..0, CONVERSIONS.replace("_OTHER", keyword));
    for (start, _) in source.match_indices(written) {
        let end = start + written.len();
        if !source[..start].ends_with(in_identifier) && !source[end..].starts_with(in_identifier) {
            edits.replace(start..end, "");
        }
    }
    let (declarations, holders, sizes) = Default::default();
    let mut uses = Uses { keyword, declarations, holders, sizes, edits, refusal: None };
    for Member { node, .. } in members.iter().filter(|it| it.ty.is_other != is_turned) {
        let start = node.span().start;
        uses.declarations.insert(node.id);
        uses.edits.replace(start..start, format!(" {keyword} "));
    }
    uses.visit(root);
    uses.refusal.map_or(Ok(row_major != is_turned), Err)
}

/// In a cbuffer, clang gives an array the size that it has in the default order. Tells whether
/// the other order must therefore become the default.
fn must_turn_default(root: &Node, members: &[Member]) -> Result<bool, Refusal> {
    let is_oblong_array = |it: &&Member| {
        it.is_in_cbuffer && it.ty.is_array && it.ty.matrix.rows != it.ty.matrix.columns
    };
    let arrays = || members.iter().filter(is_oblong_array);
    let Some(Member { node, .. }) = arrays().find(|it| it.ty.is_other) else { return Ok(false) };
    if arrays().all(|it| it.ty.is_other) && !has_buffer_of_matrices(root) {
        return Ok(true);
    }
    Err(node.refusal(format!(
        "clang gives `{}` the wrong size, unless all arrays of matrices in cbuffers and all \
         buffers of matrices have its order",
        node.name
    )))
}

/// Their elements have the default order. `_data` is how the header reaches into a raw buffer.
fn has_buffer_of_matrices(node: &Node) -> bool {
    let is_buffer = node.name.ends_with("Buffer") || node.name == "_data";
    let is_element = |it: &Node| it.kind == "TemplateArgument" && it.matrices().is_some();
    node.inner.iter().any(|it| (is_buffer && is_element(it)) || has_buffer_of_matrices(it))
}

struct Uses<'a> {
    keyword: &'a str,
    /// The ids of those that keep the other order.
    declarations: HashSet<&'a str>,
    /// The names of the structs that hold one of those, and of their typedefs.
    holders: HashSet<&'a str>,
    /// The size of each member that an expression names, if it has the other order.
    sizes: HashMap<Range<usize>, Option<[u32; 2]>>,
    edits: &'a mut Edits,
    refusal: Option<Refusal>,
}

impl<'a> Uses<'a> {
    /// Converts what is read and written inside a node. Tells whether it has the other order itself.
    fn visit(&mut self, node: &'a Node) -> bool {
        let children = node.inner.iter().filter(|it| !it.is_implicit);
        let is_other: Vec<_> = children.map(|child| (child, self.visit(child))).collect();
        if self.declares_holder(node) {
            self.holders.insert(&node.name);
        } else if node.cast_kind == "HLSLElementwiseCast"
            && node.inner.iter().chain([node]).any(|it| self.names_holder(it.type_words()))
        {
            self.refuse(node, "clang cannot cast a struct with a {} matrix; copy its members");
        }
        let first_is_other = is_other.first().is_some_and(|it| it.1);
        // Whether the first child is used as a place, and whether the node then stands for that.
        let (is_place, stays) = match (node.kind, node.opcode, node.cast_kind) {
            ("DeclRefExpr", ..) => return self.declarations.contains(node.referent()),
            ("MemberExpr", ..) => return self.visit_member(node),
            ("MatrixSubscriptExpr" | "MatrixSingleSubscriptExpr" | "MatrixElementExpr", ..)
            | ("UnaryExprOrTypeTraitExpr", ..) => (true, false),
            ("ParenExpr" | "ArraySubscriptExpr" | "OpaqueValueExpr" | "ExprWithCleanups", ..)
            | ("ImplicitCastExpr", _, "ArrayToPointerDecay") => (true, true),
            ("BinaryOperator", "=", _) | ("CompoundAssignOperator", ..) => {
                if let (true, [_, value]) = (first_is_other, &node.inner[..]) {
                    self.write(node, value);
                }
                (true, true)
            }
            ("HLSLOutArgExpr", ..) => {
                if first_is_other {
                    self.refuse(
                        node,
                        "clang cannot pass a {} member as `out` or `inout`; pass a copy",
                    );
                }
                return false;
            }
            _ => (false, false),
        };
        let read = is_other.iter().skip(is_place.into()).filter(|it| it.1);
        read.for_each(|(child, _)| self.read(child));
        stays && first_is_other
    }

    fn declares_holder(&self, node: &Node) -> bool {
        let holds = |field: &Node| {
            field.kind == "FieldDecl"
                && (self.declarations.contains(field.id)
                    || self.names_holder(field.all_type_words()))
        };
        let is_alias = node.is_typedef() && self.names_holder(node.all_type_words());
        !node.name.is_empty()
            && (is_alias || node.inner.iter().any(holds) || self.names_holder(node.base_words()))
    }

    fn names_holder<'w>(&self, mut words: impl Iterator<Item = &'w str>) -> bool {
        words.any(|word| self.holders.contains(word))
    }

    fn visit_member(&mut self, node: &Node) -> bool {
        let is_other = self.declarations.contains(node.referent());
        let size = is_other.then(|| node.matrices().map_or([0; 2], |it| [it.rows, it.columns]));
        let is_known = node.matrices().is_some() || is_other;
        if is_known && *self.sizes.entry(node.span()).or_insert(size) != size {
            self.refuse(node, "the instances of this template differ in a {} member");
        }
        is_other
    }

    fn read(&mut self, place: &Node) {
        match place.matrix() {
            Some(_) => self.edits.call("__orders::_from_other", place.span(), 0),
            None => self.refuse(place, WHOLE_ARRAY),
        }
    }

    fn write(&mut self, assignment: &Node, mut value: &Node) {
        while let ("ImplicitCastExpr", [inner]) = (value.kind, &value.inner[..]) {
            value = inner;
        }
        match assignment.matrix() {
            // Clang puts a scalar or a list in the right order by itself.
            Some(_) if value.matrix().is_none() || value.kind == "InitListExpr" => {}
            Some(Matrix { rows, columns, .. }) => {
                let function = format!("__orders::_to_other<{rows}, {columns}>");
                self.edits.call(&function, value.span(), 1);
            }
            None => self.refuse(assignment, WHOLE_ARRAY),
        }
    }

    fn refuse(&mut self, node: &Node, cause: &str) {
        self.refusal.get_or_insert(node.refusal(cause.replace("{}", self.keyword)));
    }
}
