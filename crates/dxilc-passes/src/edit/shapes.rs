//! What the type of a handle says about its resource, and how the resource's contents lie.

use dxilc_dxil::ResourceType;
use dxilc_ir::{Layouts, Op, Type, TypeData, Value};
use dxilc_spec::{ComponentType, ResourceClass, ResourceKind, SamplerKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Editor;

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub ty: ResourceType,
    /// The type of an element, or of all of a cbuffer.
    pub contents: Option<Type>,
    /// The resource's bytes do not lie as the module's data layout has them.
    pub is_rearranged: bool,
}

/// Remembers shapes and layouts.
#[derive(Default)]
pub(super) struct Shapes {
    known: FxHashMap<Type, Shape>,
    /// For each type, one with the same members that lies as Direct3D lays the type out.
    structured: FxHashMap<Type, (Type, bool)>,
    natural: Option<Layouts>,
}

impl Editor<'_> {
    pub(crate) fn shape_of(&mut self, handle: Value) -> Shape {
        self.shape(self.ty(handle))
    }

    pub(crate) fn shape(&mut self, handle: Type) -> Shape {
        if let Some(&shape) = self.shapes.known.get(&handle) {
            return shape;
        }
        let Some(shape) = self.describe(handle) else {
            self.refuse(handle, "this is not a type of resource handle that DXIL has");
            let ty = ResourceType::new(ResourceClass::Srv, ResourceKind::RawBuffer);
            return Shape { ty, contents: None, is_rearranged: false };
        };
        self.shapes.known.insert(handle, shape);
        shape
    }

    /// The handle of the resource that `root` points into.
    pub(crate) fn element_handle(&self, root: Value) -> Option<Value> {
        self.definition(root).filter(|it| it.0 == Op::ElementPointer).map(|it| it.1[0])
    }

    /// The type of what `root` points to, if that is a variable or a resource's element.
    pub(crate) fn contents_type(&mut self, root: Value) -> Option<Type> {
        self.object_type(root).or_else(|| self.element_shape(root)?.contents)
    }

    /// The shape of the resource that `root` points into, with any struct laid over a raw buffer.
    pub(crate) fn element_shape(&mut self, root: Value) -> Option<Shape> {
        let shape = self.shape_of(self.element_handle(root)?);
        Some(match self.struct_layout(root) {
            Some(layout) => Shape { ty: shape.ty, ..self.shape_of(layout) },
            None => shape,
        })
    }

    /// The handle that describes the struct at `root`, if that lies in a raw buffer.
    pub(crate) fn struct_layout(&self, root: Value) -> Option<Value> {
        let (Op::ElementPointer, &[_, _, layout]) = self.definition(root)? else { return None };
        matches!(self.cx.types[self.ty(layout)], TypeData::Target { .. }).then_some(layout)
    }

    fn describe(&mut self, handle: Type) -> Option<Shape> {
        use ResourceKind::*;
        let TypeData::Target { name, types, ints } = &self.cx.types[handle] else { return None };
        let (mut contents, mut is_rearranged) = (types.first().copied(), false);
        let ints: [u32; 5] = std::array::from_fn(|index| ints.get(index).copied().unwrap_or(0));
        let dimension = |at: usize| ResourceKind::from_code(ints[at]);
        let kind = match &self.cx.strings[*name] {
            "dx.CBuffer" => CBuffer,
            "dx.Sampler" => Sampler,
            "dx.RawBuffer" if matches!(contents?, Type::I8 | Type::VOID) => RawBuffer,
            "dx.RawBuffer" => StructuredBuffer,
            "dx.TypedBuffer" => TypedBuffer,
            "dx.Texture" => dimension(3).filter(|it| it.is_texture() && !it.is_multisampled())?,
            "dx.MSTexture" => dimension(3).filter(|it| it.is_multisampled())?,
            "dx.FeedbackTexture" => dimension(1).filter(|it| it.is_feedback())?,
            "dx.RTAccelerationStructure" => RTAccelerationStructure,
            _ => return None,
        };
        let class = match kind {
            CBuffer => ResourceClass::CBuffer,
            Sampler => ResourceClass::Sampler,
            _ if ints[0] != 0 || kind.is_feedback() => ResourceClass::Uav,
            _ => ResourceClass::Srv,
        };
        let mut ty = ResourceType::new(class, kind);
        match kind {
            CBuffer => {
                is_rearranged = self.described(contents?) != contents?;
                ty.size = self.row_size(contents?);
            }
            Sampler => ty.sampler_kind = SamplerKind::from_code(ints[0])?,
            RawBuffer => contents = None,
            StructuredBuffer => {
                let laid_out;
                (laid_out, is_rearranged) = self.structured(contents?);
                let layout = self.natural(|layouts, cx| layouts.of(cx, laid_out));
                ty.size = layout.size;
                let is_struct = matches!(self.cx.types[laid_out], TypeData::Struct { .. });
                ty.align_log2 = if is_struct { layout.align.ilog2() as u8 } else { 0 };
            }
            _ if kind.is_typed() => {
                let (scalar, count) = self.cx.types.lanes(contents?);
                let stated = ComponentType::from_code(ints[4]).filter(|_| ints[4] != 0);
                ty.component_type = stated.or(component_type(scalar, ints[2] != 0))?;
                ty.component_count = count as u8;
                ty.sample_count = if kind.is_multisampled() { ints[1] } else { 0 };
                (count.checked_mul(self.bytes(scalar).max(4))? <= 16).then_some(())?;
            }
            _ => ty.feedback = ints[0],
        }
        let may_be_ordered =
            kind.is_raw_or_structured() || (kind.is_typed() && !kind.is_multisampled());
        ty.rasterizer_ordered = may_be_ordered && ints[1] != 0;
        ty.globally_coherent = kind.is_raw_or_structured() && ints[2] != 0;
        Some(Shape { ty, contents, is_rearranged })
    }

    fn natural<T>(&mut self, ask: impl FnOnce(&mut Layouts, &dxilc_ir::Context) -> T) -> T {
        ask(self.shapes.natural.get_or_insert_with(Layouts::natural), self.cx)
    }

    /// A type that lies as `ty` does in a structured buffer, and whether that differs from memory.
    ///
    /// There each scalar is aligned to its size and no more. Clang packs its structs, and before
    /// version 23 it gives vectors more room, which it may spell as arrays of bytes.
    fn structured(&mut self, ty: Type) -> (Type, bool) {
        let Some(count) = self.cx.types.member_count(ty) else { return (ty, false) };
        if let Some(&known) = self.shapes.structured.get(&ty) {
            return known;
        }
        let mut differs = false;
        let members: SmallVec<[Type; 8]> = self.cx.types.children(ty).collect();
        let mut member = |ty: Type| {
            let is_bytes = self.cx.types.member(ty, 0) == Some(Type::I8)
                && matches!(self.cx.types[ty], TypeData::Array { .. });
            let (laid_out, inner_differs) = match is_bytes && !self.layouts.is_natural() {
                true => (self.cx.types.array(Type::I8, 0), true),
                false => self.structured(ty),
            };
            differs |= inner_differs;
            laid_out
        };
        let members: SmallVec<[Type; 8]> = members.into_iter().map(&mut member).collect();
        let laid_out = match self.cx.types[ty] {
            TypeData::Struct { .. } => self.cx.types.tuple(&members),
            _ => self.cx.types.array(members[0], count),
        };
        for index in 1..count.min(members.len() as u32 + 1) {
            let natural = self.natural(|layouts, cx| layouts.offset(cx, laid_out, index));
            differs |= natural != self.layouts.offset(self.cx, ty, index);
        }
        self.shapes.structured.insert(ty, (laid_out, differs));
        (laid_out, differs)
    }

    /// The bytes from the start of a type to its end in a cbuffer.
    fn row_size(&mut self, ty: Type) -> u32 {
        match self.cx.types[ty] {
            TypeData::Target { ref ints, .. } if !ints.is_empty() => ints[0],
            TypeData::Vector { element, len } => self.bytes(element).saturating_mul(len),
            TypeData::Array { element, len: len @ 1.. } => {
                let last = self.row_size(element);
                (last.div_ceil(16).saturating_mul(16).saturating_mul(len - 1)).saturating_add(last)
            }
            _ => self.size(ty),
        }
    }

    /// Where a member of `ty` starts in a rearranged resource, unless it takes no room there.
    pub(crate) fn member_offset(
        &mut self,
        kind: ResourceKind,
        ty: Type,
        index: u32,
    ) -> Option<u32> {
        if kind.is_raw_or_structured() {
            let (laid_out, _) = self.structured(ty);
            let member =
                self.cx.types.member(laid_out, index).or(self.cx.types.member(laid_out, 0))?;
            return self.natural(|layouts, cx| {
                (layouts.size(cx, member) > 0).then(|| layouts.offset(cx, laid_out, index))
            });
        }
        match self.cx.types[ty] {
            TypeData::Target { ref ints, .. } => ints.get(index as usize + 1).copied(),
            TypeData::Array { element, .. } => {
                Some(self.row_size(element).div_ceil(16).wrapping_mul(16).wrapping_mul(index))
            }
            _ => Some(self.layouts.offset(self.cx, ty, index)),
        }
    }
}

/// DXIL keeps 64-bit components as pairs of words.
fn component_type(scalar: Type, is_signed: bool) -> Option<ComponentType> {
    Some(match (scalar, is_signed) {
        (Type::F16, _) => ComponentType::F16,
        (Type::F32, _) => ComponentType::F32,
        (Type::I16, true) => ComponentType::I16,
        (Type::I16, false) => ComponentType::U16,
        (Type::I32, true) => ComponentType::I32,
        (Type::I32 | Type::I64 | Type::F64, _) => ComponentType::U32,
        _ => return None,
    })
}
