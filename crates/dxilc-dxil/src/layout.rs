//! The variables in cbuffers and structured buffers, as a module's type annotations give them.

use dxilc_ir::{Context, Error, Layouts, Result, Type, TypeData};
use dxilc_spec::{ComponentType, ResourceKind};

use crate::annotations::{self, Annotations, FieldAnnotation, Matrix};
use crate::resource::innermost_element;
use crate::{Program, Resource};

/// Structs may share members, so their expansion is bounded: each counts this much and its name.
const VARIABLE_COST: usize = 64;
const BUDGET: usize = 64 << 20;
const ROW_BYTES: u32 = 16;

/// A cbuffer's contents, a structured buffer's element, or a member of either.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    /// Bytes from the start of the cbuffer or of the element.
    pub offset: u32,
    pub size: u32,
    /// The elements of an array, all dimensions multiplied.
    pub array_len: Option<u32>,
    /// False for a cbuffer's own member that the shader never reads.
    pub is_used: bool,
    pub shape: Shape,
}

/// The type of a [`Variable`], or of each element if that is an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar(ComponentType),
    Vector(ComponentType, u32),
    Matrix(ComponentType, Matrix),
    /// The struct's name in the IR, and its members.
    Struct(String, Vec<Variable>),
}

impl Program {
    /// For each of [`crate::Resources::iter`], its contents if the module has annotations for them.
    pub fn layouts(&self, cx: &Context) -> Result<Vec<Option<Variable>>> {
        let mut reader = Reader {
            cx,
            annotations: &annotations::read(cx)?,
            layouts: Layouts::new(cx),
            budget: BUDGET,
            is_cbuffer: false,
        };
        self.resources.iter().map(|resource| reader.resource(resource)).collect()
    }
}

struct Reader<'a> {
    cx: &'a Context,
    annotations: &'a Annotations,
    layouts: Layouts,
    budget: usize,
    is_cbuffer: bool,
}

impl Reader<'_> {
    fn resource(&mut self, resource: &Resource) -> Result<Option<Variable>> {
        let Some(class) = resource.class_type(self.cx) else { return Ok(None) };
        let Some(annotation) = self.annotations.get(&class) else { return Ok(None) };
        self.is_cbuffer = resource.ty.kind != ResourceKind::StructuredBuffer;
        match (resource.ty.kind, annotation.fields.first().zip(resource.contents)) {
            (ResourceKind::StructuredBuffer, Some((field, element))) => {
                let field = FieldAnnotation { name: "$Element".into(), ..field.clone() };
                self.variable(element, &field, 0).map(Some)
            }
            (kind @ (ResourceKind::CBuffer | ResourceKind::TBuffer), _) => {
                let field = FieldAnnotation { name: resource.name.clone(), ..Default::default() };
                let mut whole = self.variable(class, &field, 0)?;
                whole.size =
                    if kind == ResourceKind::CBuffer { resource.ty.size } else { annotation.size };
                if let Shape::Struct(_, members) = &mut whole.shape
                    && members.len() > 1
                {
                    members
                        .iter_mut()
                        .zip(&annotation.fields)
                        .for_each(|(it, field)| it.is_used = field.is_used);
                }
                Ok(Some(whole))
            }
            _ => Ok(None),
        }
    }

    fn spend(&mut self, name: &str) -> Result<String> {
        let left = self.budget.checked_sub(VARIABLE_COST + name.len());
        self.budget =
            left.ok_or_else(|| Error::unlocated("the buffers have too many members to list"))?;
        Ok(name.to_owned())
    }

    fn variable(&mut self, ty: Type, field: &FieldAnnotation, offset: u32) -> Result<Variable> {
        let cx = self.cx;
        let component = field.component_type.unwrap_or(ComponentType::Invalid);
        let element = innermost_element(cx, ty);
        let mut dimensions: Vec<_> =
            std::iter::successors(Some(ty), |&ty| cx.types.children(ty).next())
                .map_while(|ty| match cx.types[ty] {
                    TypeData::Array { len, .. } => Some(len),
                    _ => None,
                })
                .collect();
        let shape = match (field.matrix, &cx.types[element]) {
            (Some(matrix), data) => {
                // The innermost array is the matrix's own, unless a struct or one vector holds it.
                let is_whole =
                    cx.types.lanes(element).1 == matrix.rows.saturating_mul(matrix.columns);
                if !matches!(data, TypeData::Struct { .. })
                    && (!is_whole || dimensions.last() == Some(&1))
                {
                    dimensions.pop();
                }
                Shape::Matrix(component, matrix)
            }
            (_, &TypeData::Struct { name, .. }) => {
                Shape::Struct(self.spend(&cx.strings[name])?, self.members(element, offset)?)
            }
            (_, &TypeData::Vector { len, .. }) => Shape::Vector(component, len),
            _ => Shape::Scalar(component),
        };
        let array_len = dimensions.into_iter().reduce(u32::saturating_mul);
        let size = match self.is_cbuffer {
            true => in_rows(array_len.unwrap_or(1), self.cbuffer_size(&shape, element, offset)),
            false => self.layouts.size(cx, ty),
        };
        Ok(Variable {
            name: self.spend(&field.name)?,
            offset,
            size,
            array_len,
            is_used: true,
            shape,
        })
    }

    fn members(&mut self, ty: Type, base: u32) -> Result<Vec<Variable>> {
        let (cx, annotations) = (self.cx, self.annotations);
        let fields = annotations.get(&ty).map_or(&[][..], |annotation| &annotation.fields);
        let members =
            (0..).zip(cx.types.children(ty)).zip(fields).map(|((index, member), field)| {
                let offset =
                    if self.is_cbuffer { field.offset } else { self.layouts.offset(cx, ty, index) };
                self.variable(member, field, base.wrapping_add(offset))
            });
        members.collect()
    }

    fn cbuffer_size(&mut self, shape: &Shape, element: Type, offset: u32) -> u32 {
        let scalar = self.layouts.size(self.cx, self.cx.types.lanes(element).0);
        match *shape {
            Shape::Scalar(_) => scalar,
            Shape::Vector(_, len) => scalar.saturating_mul(len),
            Shape::Matrix(_, Matrix { rows, columns, row_major }) => {
                let (vectors, len) = if row_major { (rows, columns) } else { (columns, rows) };
                in_rows(vectors, scalar.saturating_mul(len))
            }
            Shape::Struct(_, ref members) => {
                let ends = members.iter().map(|member| member.offset.saturating_add(member.size));
                ends.max().map_or(0, |end| end.saturating_sub(offset))
            }
        }
    }
}

/// The bytes that `count` items span if each starts a row of a cbuffer.
fn in_rows(count: u32, size: u32) -> u32 {
    let stride = size.div_ceil(ROW_BYTES).saturating_mul(ROW_BYTES);
    stride.saturating_mul(count.saturating_sub(1)).saturating_add(size)
}
