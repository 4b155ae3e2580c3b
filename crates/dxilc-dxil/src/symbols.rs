//! The types by which metadata describes resources, in the form that DXC gives them: structs
//! named after HLSL's classes, without padding, and with annotations that hold the offsets.

use dxilc_ir::{ConstKind, Context, Layouts, Result, Str, Type, TypeData};
use dxilc_spec::{ComponentType, ResourceClass, ResourceKind, SamplerKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::annotations::{Annotations, FieldAnnotation, Matrix, StructAnnotation};
use crate::metadata::Fields;
use crate::resource::innermost_element;
use crate::{Binding, Program, Resource, ResourceType};

/// What the input says about its buffers for the sake of reflection alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Descriptions {
    /// The fields of structs, padding left out. Offsets are not set.
    members: FxHashMap<Type, Vec<FieldAnnotation>>,
    /// The contents of the cbuffer in a space and register, where code has another type for them.
    cbuffers: FxHashMap<[u32; 2], Type>,
}

/// Gathers the names that clang gives a cbuffer's members, `dx.struct.members` and
/// `dx.cbuffer.layouts`.
pub(crate) fn descriptions(cx: &Context) -> Result<Descriptions> {
    let mut names = FxHashMap::default();
    for record in Fields::all(cx, "hlsl.cbs") {
        let variable = |index| match cx.constants[record.constant(index).ok()?].kind {
            ConstKind::Global(global) => Some(&cx.globals[global]),
            _ => None,
        };
        let Some(layout) = variable(0).and_then(|it| cx.types.children(it.ty).next()) else {
            continue;
        };
        let name = |index| variable(index).map_or("", |member| &cx.strings[member.name]);
        let field = |index| FieldAnnotation { name: name(index).to_owned(), ..Default::default() };
        names.insert(layout, (1..record.len()).map(field).collect());
    }
    for record in Fields::all(cx, "dx.struct.members") {
        names.insert(cx.constants[record.constant(0)?].ty, record.map_nodes(1, member)?);
    }
    let cbuffers = Fields::all(cx, "dx.cbuffer.layouts")
        .map(|record| Ok((record.ints(0)?, cx.constants[record.constant(2)?].ty)));
    Ok(Descriptions { members: names, cbuffers: cbuffers.collect::<Result<_>>()? })
}

fn member(fields: Fields) -> Result<FieldAnnotation> {
    let component_type = fields.coded(1, "component type", ComponentType::from_code)?;
    let matrix = (fields.len() > 2).then(|| fields.ints(2)).transpose()?;
    Ok(FieldAnnotation {
        name: fields.string(0)?.to_owned(),
        component_type: Some(component_type).filter(|&ty| ty != ComponentType::Invalid),
        matrix: matrix.map(Matrix::from_words),
        ..Default::default()
    })
}

impl Program {
    /// Gives each resource its symbol: `undef` of a pointer to its class.
    pub(crate) fn declare_symbols(&mut self, cx: &mut Context, typed_pointers: bool) {
        if self.resources.is_empty() {
            return;
        }
        let mut builder = SymbolBuilder {
            layouts: Layouts::new(cx),
            natural: Layouts::natural(),
            cx,
            descriptions: &self.descriptions,
            annotations: &mut self.annotations,
            converted: FxHashMap::default(),
            renamed: 0,
        };
        // Cbuffers come first, so a struct that buffers share with them has their offsets.
        for resource in self.resources.iter_mut().filter(|resource| resource.symbol.is_none()) {
            let class = builder.class(resource);
            let ty = resource.array_of(builder.cx, class);
            let pointer = builder.cx.types.pointer(0, typed_pointers.then_some(ty));
            resource.symbol = Some(builder.cx.undef(pointer));
        }
    }
}

impl Resource {
    /// The type of as many of `element` as there are registers.
    pub(crate) fn array_of(&self, cx: &mut Context, element: Type) -> Type {
        match self.binding.size {
            1 => element,
            Binding::UNBOUNDED => cx.types.array(element, 0),
            size => cx.types.array(element, size),
        }
    }
}

impl ResourceType {
    /// The name of the HLSL class, as a prefix and the rest.
    pub fn class_name(&self) -> [&'static str; 2] {
        use ResourceKind::*;
        let prefix = match self.class {
            ResourceClass::Uav if self.rasterizer_ordered => "RasterizerOrdered",
            ResourceClass::Uav if !self.kind.is_feedback() => "RW",
            _ => "",
        };
        let name = match self.kind {
            TypedBuffer => "Buffer",
            RawBuffer => "ByteAddressBuffer",
            Sampler if self.sampler_kind == SamplerKind::Comparison => "SamplerComparisonState",
            Sampler => "SamplerState",
            RTAccelerationStructure => "RaytracingAccelerationStructure",
            kind => kind.variant_name(),
        };
        [prefix, name]
    }
}

struct SymbolBuilder<'a> {
    cx: &'a mut Context,
    /// Those of the input, which hold for cbuffers, and those of structured buffers.
    layouts: Layouts,
    natural: Layouts,
    descriptions: &'a Descriptions,
    annotations: &'a mut Annotations,
    /// The result for each struct of the input.
    converted: FxHashMap<Type, Type>,
    /// How many names were found taken.
    renamed: u32,
}

impl SymbolBuilder<'_> {
    fn class(&mut self, resource: &Resource) -> Type {
        let ty = &resource.ty;
        let [prefix, name] = ty.class_name();
        // Bytes say nothing about what they hold.
        let stated = resource.contents.filter(|&it| innermost_element(self.cx, it) != Type::I8);
        match ty.kind {
            ResourceKind::CBuffer => {
                let place = [resource.binding.space, resource.binding.lower_bound];
                let contents =
                    self.descriptions.cbuffers.get(&place).copied().or(stated).unwrap_or_else(
                        || {
                            let row = self.cx.types.vector(Type::I32, 4);
                            self.cx.types.array(row, ty.size.div_ceil(16))
                        },
                    );
                self.cbuffer(resource, contents)
            }
            ResourceKind::StructuredBuffer => {
                // Reflection takes the stride from the type, so plain words stand in where that would differ.
                let element = stated
                    .map(|it| self.convert(it))
                    .filter(|&it| self.natural.size(self.cx, it) == ty.size);
                let element =
                    element.unwrap_or_else(|| self.cx.types.array(Type::I32, ty.size / 4));
                let name = ["class.", prefix, name, "<", self.type_name(element), ">"].concat();
                self.wrap(&name, "h", element, ty.size)
            }
            kind if kind.is_typed() => {
                let element = self.typed_element(resource);
                let name = ["class.", prefix, name, "<", &self.cx.overload_suffix(element), ">"];
                self.define(&name.concat(), &[element])
            }
            _ => self.define(&["struct.", prefix, name].concat(), &[Type::I32]),
        }
    }

    /// The members of a `cbuffer` block are its variables. Any other contents are one variable.
    fn cbuffer(&mut self, resource: &Resource, contents: Type) -> Type {
        if self.struct_name(self.unwrap_layout(contents)).starts_with("__cblayout_") {
            return self.convert_struct(contents, &resource.name);
        }
        let element = self.convert(contents);
        self.wrap(&resource.name, &resource.name, element, resource.ty.size)
    }

    fn typed_element(&mut self, resource: &Resource) -> Type {
        let component = resource.ty.component_type;
        let scalar = match (resource.contents.map(|it| self.cx.types.lanes(it).0), component.bits())
        {
            (Some(wide @ (Type::F64 | Type::I64)), _) => wide,
            (_, 16) if component.is_float() => Type::F16,
            (_, 32) if component.is_float() => Type::F32,
            (_, 64) if component.is_float() => Type::F64,
            (_, bits) => self.cx.types.int(if bits < 16 { 32 } else { bits }),
        };
        match resource.ty.component_count {
            0 | 1 => scalar,
            count => self.cx.types.vector(scalar, count.into()),
        }
    }

    /// An annotated struct of one field.
    fn wrap(&mut self, name: &str, field: &str, element: Type, size: u32) -> Type {
        let ty = self.define(name, &[element]);
        let component_type = component_type(self.cx, element);
        let field =
            FieldAnnotation { name: field.to_owned(), component_type, ..Default::default() };
        self.annotations
            .entry(ty)
            .or_insert_with(|| StructAnnotation { size, fields: vec![field] });
        ty
    }

    /// The struct with these fields and this name, or a name like it if that is taken.
    fn define(&mut self, name: &str, fields: &[Type]) -> Type {
        let mut candidate = self.cx.strings.intern(name);
        loop {
            let ty = self.cx.types.named(candidate);
            match &self.cx.types[ty] {
                TypeData::Opaque(_) => return self.cx.types.define(candidate, fields, false),
                TypeData::Struct { fields: its, packed: false, .. } if **its == *fields => {
                    return ty;
                }
                _ => self.renamed += 1,
            }
            candidate = self.cx.strings.intern(&format!("{name}.{}", self.renamed));
        }
    }

    /// A struct's name without the prefixes that compilers add; empty for any other type.
    fn struct_name(&self, ty: Type) -> &str {
        match self.cx.types[ty] {
            TypeData::Struct { name, .. } => plain_name(&self.cx.strings[name]),
            _ => "",
        }
    }

    fn type_name(&self, ty: Type) -> &str {
        match self.cx.types.lanes(innermost_element(self.cx, ty)).0 {
            Type::F16 => "half",
            Type::F32 => "float",
            Type::F64 => "double",
            Type::I16 => "int16_t",
            Type::I32 => "int",
            Type::I64 => "int64_t",
            other => self.struct_name(other),
        }
    }

    /// The operands of a target type of this name.
    fn target(&self, ty: Type, wanted: &str) -> Option<(&[Type], &[u32])> {
        match &self.cx.types[ty] {
            TypeData::Target { name, types, ints } if &self.cx.strings[*name] == wanted => {
                Some((types, ints))
            }
            _ => None,
        }
    }

    /// Before version 23, clang also spells gaps as arrays of bytes.
    fn is_padding(&self, ty: Type) -> bool {
        self.target(ty, "dx.Padding").is_some()
            || matches!(self.cx.types[ty], TypeData::Array { element: Type::I8, .. })
    }

    /// The struct inside clang 21's `dx.Layout`; any other type is itself.
    fn unwrap_layout(&self, ty: Type) -> Type {
        self.target(ty, "dx.Layout").and_then(|(types, _)| types.first().copied()).unwrap_or(ty)
    }

    /// The element of the literal struct `<{ element, padding }>`.
    fn padded_element(&self, ty: Type) -> Option<Type> {
        match &self.cx.types[ty] {
            TypeData::Struct { name: Str::EMPTY, fields, .. } if fields.len() == 2 => {
                self.target(fields[1], "dx.Padding").map(|_| fields[0])
            }
            _ => None,
        }
    }

    /// The element and length of a cbuffer's array: `<{ [n x <{ T, padding }>], T }>`.
    fn padded_array(&self, ty: Type) -> Option<(Type, u32)> {
        let TypeData::Struct { name: Str::EMPTY, fields, .. } = &self.cx.types[ty] else {
            return None;
        };
        let &[most, last] = &**fields else { return None };
        let TypeData::Array { element, len } = self.cx.types[most] else { return None };
        (self.padded_element(element) == Some(last)).then_some((last, len.saturating_add(1)))
    }

    fn convert(&mut self, ty: Type) -> Type {
        let array = match self.cx.types[ty] {
            TypeData::Array { element, len } => {
                Some((self.padded_element(element).unwrap_or(element), len))
            }
            _ => self.padded_array(ty),
        };
        if let Some((element, len)) = array {
            let element = self.convert(element);
            return self.cx.types.array(element, len);
        }
        match self.cx.types[self.unwrap_layout(ty)] {
            TypeData::Struct { .. } if self.converted.contains_key(&ty) => self.converted[&ty],
            TypeData::Struct { .. } => {
                let name = self.struct_name(self.unwrap_layout(ty));
                let name = ["hostlayout.struct.", if name.is_empty() { "anon" } else { name }];
                let converted = self.convert_struct(ty, &name.concat());
                *self.converted.entry(ty).or_insert(converted)
            }
            TypeData::Vector { element, len } => {
                let element = self.convert(element);
                self.cx.types.vector(element, len)
            }
            TypeData::Half | TypeData::Float | TypeData::Double | TypeData::Int(16 | 64) => ty,
            _ => Type::I32,
        }
    }

    fn convert_struct(&mut self, ty: Type, name: &str) -> Type {
        let plain = self.unwrap_layout(ty);
        let stated =
            SmallVec::<[u32; 16]>::from(self.target(ty, "dx.Layout").unwrap_or_default().1);
        let described = self.descriptions.members.get(&ty).map_or(&[][..], Vec::as_slice);
        let (mut types, mut fields) = (SmallVec::<[Type; 16]>::new(), Vec::new());
        for index in 0..self.cx.types.member_count(plain).unwrap_or(0) {
            let member = self.cx.types.member(plain, index);
            let Some(member) = member.filter(|&it| !self.is_padding(it)) else {
                continue;
            };
            let member = self.convert(member);
            let mut field = described.get(fields.len()).cloned().unwrap_or_default();
            if field.name.is_empty() {
                field.name = format!("member{}", fields.len());
            }
            field.component_type = field.component_type.or(component_type(self.cx, member));
            field.offset = match stated.get(1 + index as usize) {
                Some(&offset) => offset,
                None => self.layouts.offset(self.cx, plain, index),
            };
            types.push(member);
            fields.push(field);
        }
        let size = stated.first().copied().unwrap_or_else(|| self.layouts.size(self.cx, plain));
        let converted = self.define(name, &types);
        self.annotations.entry(converted).or_insert(StructAnnotation { size, fields });
        converted
    }
}

/// A struct's name as its source has it, without prefixes or a number that keeps it unique.
pub fn plain_name(name: &str) -> &str {
    let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."];
    let name = prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    let numbered = name.rsplit_once('.').filter(|(_, suffix)| suffix.parse::<u32>().is_ok());
    numbered.map_or(name, |(plain, _)| plain)
}

/// The scalar that a type is made of. The IR does not say whether an integer is signed.
fn component_type(cx: &Context, ty: Type) -> Option<ComponentType> {
    Some(match cx.types.lanes(innermost_element(cx, ty)).0 {
        Type::F16 => ComponentType::F16,
        Type::F32 => ComponentType::F32,
        Type::F64 => ComponentType::F64,
        Type::I16 => ComponentType::I16,
        Type::I32 => ComponentType::I32,
        Type::I64 => ComponentType::I64,
        _ => return None,
    })
}
