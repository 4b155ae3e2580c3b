//! The matrices whose layout can be seen from outside: fields, and the members of cbuffers.

use std::collections::{HashMap, HashSet};

use super::syntax::{Matrix, Node};

/// What a type is made of.
#[derive(Clone, Copy)]
pub(super) struct Matrices<'a> {
    pub matrix: Matrix<'a>,
    pub is_array: bool,
    /// It has the order that is not the default.
    pub is_other: bool,
}

pub(super) struct Member<'a> {
    pub node: &'a Node<'a>,
    pub ty: Matrices<'a>,
    pub is_in_cbuffer: bool,
}

/// `other_order` is the keyword that counts.
pub(super) fn find_members<'a>(root: &'a Node, other_order: Option<&str>) -> Vec<Member<'a>> {
    let (mut typedefs, mut members) = (HashMap::<&str, Matrices>::new(), Vec::new());
    // The names in the types of the uniforms, and in those of each struct or typedef.
    let (mut pending, mut parts) = (Vec::new(), HashMap::<&str, Vec<&str>>::new());
    root.walk(&mut |parent, node| {
        let owner = match node.kind {
            _ if node.is_typedef() => Some(node.name.as_str()),
            "FieldDecl" => Some(parent.name.as_str()),
            "CXXRecordDecl" => {
                return parts.entry(&node.name).or_default().extend(node.base_words());
            }
            _ if is_uniform(parent, node) => None,
            _ => return,
        };
        // What another kind of buffer holds is not in the cbuffer.
        if !node.type_words().any(|word| word.ends_with("StructuredBuffer")) {
            let names = owner.map_or(&mut pending, |owner| parts.entry(owner).or_default());
            names.extend(node.all_type_words());
        }
        let named = node.type_words().find_map(|word| typedefs.get(word)).copied();
        let Some(matrix) = node.matrices().or(named.map(|it| it.matrix)) else { return };
        let ty = Matrices {
            matrix,
            is_array: node.has_brackets() || named.is_some_and(|it| it.is_array),
            is_other: node.type_words().any(|word| Some(word) == other_order)
                || named.is_some_and(|it| it.is_other),
        };
        if node.is_typedef() {
            typedefs.insert(&node.name, ty);
        } else {
            members.push((owner, node, ty));
        }
    });
    let mut in_cbuffers = HashSet::new();
    while let Some(name) = pending.pop() {
        in_cbuffers.insert(name);
        pending.extend(parts.remove(name).unwrap_or_default());
    }
    let member = |(owner, node, ty): (Option<&str>, _, _)| Member {
        node,
        ty,
        is_in_cbuffer: owner.is_none_or(|it| in_cbuffers.contains(it)),
    };
    members.into_iter().map(member).collect()
}

/// Whether a node is a variable in a cbuffer, be it the one for all loose globals.
fn is_uniform(parent: &Node, node: &Node) -> bool {
    node.kind == "VarDecl"
        && matches!(parent.kind, "HLSLBufferDecl" | "TranslationUnitDecl" | "NamespaceDecl")
        && node.storage_class != "static"
        && !node.type_words().any(|word| word == "groupshared")
}
