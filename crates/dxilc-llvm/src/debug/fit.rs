//! Keeps of each field what LLVM 3.7's verifier takes. It would crash on some of the rest.

use dxilc_ir::DebugKind::*;
use dxilc_ir::{Context, DebugField, DebugKey, DebugKind, Md, MdData};

use crate::dwarf::TAGS;

const TYPES: &[DebugKind] = &[BasicType, DerivedType, CompositeType, SubroutineType];
const SCOPES: &[DebugKind] =
    &[Subprogram, LexicalBlock, LexicalBlockFile, File, CompileUnit, Namespace, CompositeType];
const ELEMENTS: &[DebugKind] = &[DerivedType, CompositeType, Subprogram, Subrange, Enumerator];
const ENTITIES: &[DebugKind] =
    &[Namespace, Subprogram, GlobalVariable, BasicType, DerivedType, CompositeType];

/// What is left of a field of a node of kind `owner`.
pub(super) fn fitted(
    cx: &Context,
    owner: DebugKind,
    key: DebugKey,
    field: DebugField,
) -> Option<DebugField> {
    let md = match (key, field) {
        (DebugKey::Tag, DebugField::Int(tag)) => {
            return Some(DebugField::Int(known_tag(owner, tag)));
        }
        (_, DebugField::Md(md)) => md,
        _ => return Some(field),
    };
    let (kinds, is_list): (&[DebugKind], _) = match (owner, key) {
        (_, DebugKey::File) => (&[File], false),
        (_, DebugKey::Scope) => (SCOPES, false),
        (_, DebugKey::Entity) => (ENTITIES, false),
        (Subprogram, DebugKey::Type) => (&[SubroutineType], false),
        (Subprogram, DebugKey::Declaration) => (&[Subprogram], false),
        (_, DebugKey::Declaration) => (&[DerivedType], false),
        (_, DebugKey::Type | DebugKey::BaseType) => (TYPES, false),
        (_, DebugKey::ContainingType | DebugKey::VtableHolder) => (TYPES, false),
        (_, DebugKey::ExtraData | DebugKey::Value) if cx.debug_node(md).is_some() => (TYPES, false),
        (_, DebugKey::Types | DebugKey::RetainedTypes) => (TYPES, true),
        (_, DebugKey::Elements) => (ELEMENTS, true),
        (_, DebugKey::Enums) => (&[CompositeType], true),
        (_, DebugKey::Imports) => (&[ImportedEntity], true),
        (_, DebugKey::TemplateParams) => (&[TemplateType, TemplateValue], true),
        _ => return Some(field),
    };
    let fits = |md: Md| cx.debug_node(md).is_some_and(|node| kinds.contains(&node.kind));
    if !is_list {
        return fits(md).then_some(field);
    }
    let MdData::Node { operands, .. } = &cx.metadata[md] else { return None };
    // Among a function's types, none stands for `void`.
    let all_fit = operands.iter().all(|it| it.map_or(key == DebugKey::Types, fits));
    all_fit.then_some(field)
}

/// `tag`, or else the first that such a node may have.
fn known_tag(kind: DebugKind, tag: u64) -> u64 {
    let names = match kind {
        BasicType => "base_type unspecified_type",
        DerivedType => {
            "typedef member inheritance friend pointer_type ptr_to_member_type reference_type \
             rvalue_reference_type const_type volatile_type restrict_type"
        }
        CompositeType => "structure_type class_type union_type array_type enumeration_type",
        TemplateValue => {
            "template_value_parameter GNU_template_template_param GNU_template_parameter_pack"
        }
        ImportedEntity => "imported_declaration imported_module",
        _ => return tag,
    };
    let mut tags = names.split(' ').map(|name| TAGS.number(name));
    let first = tags.clone().next();
    tags.find(|&it| it == tag).or(first).unwrap_or(tag)
}
