//! `dx.typeAnnotations`: the names, offsets and HLSL types of the fields of structs.

use dxilc_ir::{Context, Md, Result, Type};
use dxilc_spec::ComponentType;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::metadata::{Fields, NodeBuilder, check_expansion};

/// The shape of a matrix, which the IR holds as an array of vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix {
    pub rows: u32,
    pub columns: u32,
    pub row_major: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FieldAnnotation {
    pub(crate) name: String,
    /// In a cbuffer.
    pub(crate) offset: u32,
    pub(crate) component_type: Option<ComponentType>,
    pub(crate) matrix: Option<Matrix>,
    /// Code reads this member of a cbuffer.
    pub(crate) is_used: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct StructAnnotation {
    /// In a cbuffer.
    pub(crate) size: u32,
    pub(crate) fields: Vec<FieldAnnotation>,
}

pub(crate) type Annotations = IndexMap<Type, StructAnnotation, FxBuildHasher>;

/// The tags of a field's annotation.
mod tag {
    pub(super) const MATRIX: u32 = 2;
    pub(super) const OFFSET: u32 = 3;
    pub(super) const NAME: u32 = 6;
    pub(super) const COMPONENT_TYPE: u32 = 7;
    pub(super) const IS_USED: u32 = 9;
}

const NAME: &str = "dx.typeAnnotations";
/// The first operand of the node that describes structs. Another describes functions.
const STRUCTS: u32 = 0;

impl Matrix {
    /// From the counts of rows and columns, and 1 for row-major or 2 for column-major.
    pub(crate) fn from_words([rows, columns, order]: [u32; 3]) -> Self {
        Self { rows, columns, row_major: order == 1 }
    }
}

pub(crate) fn write(cx: &mut Context, annotations: &Annotations) {
    if annotations.is_empty() {
        return;
    }
    let mut list = NodeBuilder::default();
    list.ints(cx, &[STRUCTS]);
    for (&ty, annotation) in annotations {
        let mut node = NodeBuilder::default();
        node.ints(cx, &[annotation.size]);
        for field in &annotation.fields {
            node.md(write_field(cx, field));
        }
        let key = cx.undef(ty);
        list.constant(cx, key).md(node.finish(cx));
    }
    let list = list.finish(cx);
    cx.set_named_metadata(NAME, vec![list]);
}

fn write_field(cx: &mut Context, field: &FieldAnnotation) -> Md {
    let mut node = NodeBuilder::default();
    node.ints(cx, &[tag::NAME]).string(cx, &field.name);
    if let Some(Matrix { rows, columns, row_major }) = field.matrix {
        let shape = NodeBuilder::of_ints(cx, &[rows, columns, if row_major { 1 } else { 2 }]);
        node.tagged(cx, tag::MATRIX, shape);
    }
    node.ints(cx, &[tag::OFFSET, field.offset]);
    if let Some(ty) = field.component_type {
        node.ints(cx, &[tag::COMPONENT_TYPE, ty.code()]);
    }
    if field.is_used {
        node.ints(cx, &[tag::IS_USED]).number(cx, Type::I1, true);
    }
    node.finish(cx)
}

pub(crate) fn read(cx: &Context) -> Result<Annotations> {
    check_expansion(cx, NAME)?;
    let mut annotations = Annotations::default();
    for list in Fields::all(cx, NAME).filter(|list| list.int(0) == Ok(STRUCTS)) {
        for index in (1..list.len()).step_by(2) {
            let (ty, node) = (cx.constants[list.constant(index)?].ty, list.node(index + 1)?);
            let count = cx.types.member_count(ty).unwrap_or(0) as usize;
            // A struct without data has a field in the IR, but no annotation for it.
            let indices = (1..node.len()).take(count);
            let fields =
                indices.map(|index| read_field(node.node(index)?)).collect::<Result<_>>()?;
            annotations.insert(ty, StructAnnotation { size: node.int(0)?, fields });
        }
    }
    Ok(annotations)
}

fn read_field(list: Fields) -> Result<FieldAnnotation> {
    let mut field = FieldAnnotation::default();
    list.for_each_tag(|tag, at| {
        match tag {
            tag::MATRIX => field.matrix = Some(Matrix::from_words(list.node(at)?.ints(0)?)),
            tag::OFFSET => field.offset = list.int(at)?,
            tag::NAME => list.string(at)?.clone_into(&mut field.name),
            tag::COMPONENT_TYPE => field.component_type = ComponentType::from_code(list.int(at)?),
            tag::IS_USED => field.is_used = list.flag(at)?,
            _ => {}
        }
        Ok(())
    })?;
    Ok(field)
}
