//! `dx.typeAnnotations`: the names, offsets and HLSL types of the fields of structs.

use dxilc_ir::Type;
use dxilc_spec::ComponentType;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The shape of a matrix, which the IR holds as an array of vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Matrix {
    pub(crate) rows: u32,
    pub(crate) columns: u32,
    pub(crate) row_major: bool,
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
