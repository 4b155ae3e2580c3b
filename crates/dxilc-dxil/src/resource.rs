//! Resources: what they are, and where they are bound.

use std::ops::{Index, IndexMut};

use dxilc_ir::{Const, ConstKind, Context, Global, Origin, Type, TypeData};
use dxilc_spec::{ComponentType, OpType, ResourceClass, ResourceKind, SamplerKind};

/// A range of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Binding {
    pub space: u32,
    /// [`Binding::UNASSIGNED`] in a library that leaves the choice to a linker.
    pub lower_bound: u32,
    /// How many registers, or [`Binding::UNBOUNDED`].
    pub size: u32,
}

impl Binding {
    pub const UNBOUNDED: u32 = u32::MAX;
    pub const UNASSIGNED: u32 = u32::MAX;

    /// The last register; `u32::MAX` if there is none.
    pub fn upper_bound(self) -> u32 {
        match self.size {
            Self::UNBOUNDED => u32::MAX,
            size => self.lower_bound.wrapping_add(size).wrapping_sub(1),
        }
    }

    /// The `%dx.types.ResBind` that `CreateHandleFromBinding` takes.
    pub fn constant(self, cx: &mut Context, class: ResourceClass) -> Const {
        let mut fields = self.fields(class).map(|field| (Type::I32, field));
        fields[3].0 = Type::I8;
        struct_constant(cx, OpType::ResBind, &fields)
    }

    pub(crate) fn fields(self, class: ResourceClass) -> [u32; 4] {
        [self.lower_bound, self.upper_bound(), self.space, class.code()]
    }
}

fn struct_constant(cx: &mut Context, ty: OpType, fields: &[(Type, u32)]) -> Const {
    let ty = cx.op_type(ty, Type::VOID);
    if fields.iter().all(|&(_, value)| value == 0) {
        return cx.zero(ty);
    }
    let members = fields.iter().map(|&(ty, value)| cx.int(ty, value.into())).collect();
    cx.constants.intern(ty, ConstKind::Aggregate(members))
}

/// What a type is an array of, through all dimensions; itself if it is no array.
pub(crate) fn innermost_element(cx: &Context, mut ty: Type) -> Type {
    while let TypeData::Array { element, .. } = cx.types[ty] {
        ty = element;
    }
    ty
}

/// The numbers in a constant struct of `N` integers.
pub(crate) fn struct_fields<const N: usize>(cx: &Context, constant: Const) -> Option<[u32; N]> {
    let mut fields = [0; N];
    match &cx.constants[constant].kind {
        ConstKind::Null => {}
        ConstKind::Aggregate(members) if members.len() == N => {
            for (field, &member) in fields.iter_mut().zip(members) {
                *field = cx.constants.bits(member)? as u32;
            }
        }
        _ => return None,
    }
    Some(fields)
}

/// What a resource is, wherever it is bound: all that `AnnotateHandle` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceType {
    pub class: ResourceClass,
    pub kind: ResourceKind,
    /// Of a texture or typed buffer. DXIL keeps 64-bit floats there as pairs of `U32`.
    pub component_type: ComponentType,
    pub component_count: u8,
    /// Of a multisampled texture; zero if not stated.
    pub sample_count: u32,
    /// Bytes in a cbuffer, or in one element of a structured buffer.
    pub size: u32,
    /// The logarithm of a structured buffer's alignment; zero if not stated.
    pub align_log2: u8,
    pub sampler_kind: SamplerKind,
    /// Of a feedback texture: 0 for the least mip level, 1 for the regions used.
    pub feedback: u32,
    pub globally_coherent: bool,
    pub reorder_coherent: bool,
    pub rasterizer_ordered: bool,
    pub has_counter: bool,
}

impl ResourceType {
    /// A type with nothing but its class and kind.
    pub fn new(class: ResourceClass, kind: ResourceKind) -> Self {
        Self {
            class,
            kind,
            component_type: ComponentType::Invalid,
            component_count: 0,
            sample_count: 0,
            size: 0,
            align_log2: 0,
            sampler_kind: SamplerKind::Default,
            feedback: 0,
            globally_coherent: false,
            reorder_coherent: false,
            rasterizer_ordered: false,
            has_counter: false,
        }
    }

    /// The two words that `AnnotateHandle` takes.
    pub fn properties(&self) -> [u32; 2] {
        let flags = [
            self.class == ResourceClass::Uav,
            self.rasterizer_ordered,
            self.globally_coherent,
            self.has_counter || self.sampler_kind == SamplerKind::Comparison,
            self.reorder_coherent,
        ];
        let flags = (12..).zip(flags).fold(0, |all, (bit, flag)| all | u32::from(flag) << bit);
        let detail = match self.kind {
            kind if kind.is_typed() => {
                let (ty, samples) = (self.component_type as u8, self.sample_count as u8);
                u32::from_le_bytes([ty, self.component_count, samples, 0])
            }
            kind if kind.is_feedback() => self.feedback,
            ResourceKind::StructuredBuffer | ResourceKind::CBuffer => self.size,
            _ => 0,
        };
        [self.kind.code() | u32::from(self.align_log2 & 15) << 8 | flags, detail]
    }

    /// The inverse of [`Self::properties`]. Unknown kinds and component types become `Invalid`.
    fn from_properties([basic, detail]: [u32; 2]) -> Self {
        let flag = |bit: u32| basic >> bit & 1 != 0;
        let kind = ResourceKind::from_code(basic & 255).unwrap_or(ResourceKind::Invalid);
        let class = match kind {
            ResourceKind::CBuffer => ResourceClass::CBuffer,
            ResourceKind::Sampler => ResourceClass::Sampler,
            _ if flag(12) => ResourceClass::Uav,
            _ => ResourceClass::Srv,
        };
        let mut ty = Self::new(class, kind);
        ty.align_log2 = (basic >> 8 & 15) as u8;
        (ty.rasterizer_ordered, ty.globally_coherent) = (flag(13), flag(14));
        (ty.has_counter, ty.reorder_coherent) =
            (flag(15) && kind != ResourceKind::Sampler, flag(16));
        match kind {
            _ if kind.is_typed() => {
                let [component, count, samples, _] = detail.to_le_bytes();
                ty.component_type =
                    ComponentType::from_code(component.into()).unwrap_or(ComponentType::Invalid);
                (ty.component_count, ty.sample_count) = (count, samples.into());
            }
            _ if kind.is_feedback() => ty.feedback = detail,
            ResourceKind::Sampler if flag(15) => ty.sampler_kind = SamplerKind::Comparison,
            _ => ty.size = detail,
        }
        ty
    }

    /// The `%dx.types.ResourceProperties` that `AnnotateHandle` takes.
    pub fn constant(&self, cx: &mut Context) -> Const {
        let fields = self.properties().map(|word| (Type::I32, word));
        struct_constant(cx, OpType::ResourceProperties, &fields)
    }

    /// The inverse of [`Self::constant`].
    pub fn from_constant(cx: &Context, constant: Const) -> Option<Self> {
        struct_fields(cx, constant).map(Self::from_properties)
    }
}

/// A resource, or an array of them, in a range of registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    /// How `CreateHandle` names it: in valid DXIL, its place among those of its class.
    pub id: u32,
    pub name: String,
    pub binding: Binding,
    pub ty: ResourceType,
    /// The type of a cbuffer's contents or of one element, as the input has it.
    pub contents: Option<Type>,
    /// A 64-bit atomic op uses it.
    pub has_64_bit_atomics: bool,
    /// The pointer in its metadata, whose type describes it. [`crate::Program::finish`] makes it.
    pub symbol: Option<Const>,
    /// In a library, the variable whose value `CreateHandleForLib` takes.
    pub global: Option<Global>,
    pub origin: Origin,
}

impl Resource {
    /// A resource that has no id yet; see [`Resources::push`].
    pub fn new(name: String, binding: Binding, ty: ResourceType) -> Self {
        Self {
            id: 0,
            name,
            binding,
            ty,
            contents: None,
            has_64_bit_atomics: false,
            symbol: None,
            global: None,
            origin: Origin::default(),
        }
    }

    /// The struct that its symbol points to, or to an array of.
    pub fn class_type(&self, cx: &Context) -> Option<Type> {
        let pointee = cx.types.pointee(cx.constants[self.symbol?].ty)?;
        Some(innermost_element(cx, pointee))
    }
}

/// A module's resources. Indexing by class gives those of the class, in order of their ids.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resources([Vec<Resource>; 4]);

impl Resources {
    /// Adds a resource as the last of its class, and returns the id that this gives it.
    pub fn push(&mut self, resource: Resource) -> u32 {
        let class = &mut self[resource.ty.class];
        let id = class.len() as u32;
        class.push(Resource { id, ..resource });
        id
    }

    /// Every resource, in the order of parts and listings: cbuffers, samplers, SRVs, UAVs.
    pub fn iter(&self) -> impl Iterator<Item = &Resource> + Clone {
        let [srvs, uavs, cbuffers, samplers] = &self.0;
        [cbuffers, samplers, srvs, uavs].into_iter().flatten()
    }

    /// Every resource, in the order of [`Self::iter`].
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Resource> {
        let [srvs, uavs, cbuffers, samplers] = &mut self.0;
        [cbuffers, samplers, srvs, uavs].into_iter().flatten()
    }

    /// Whether there is no resource.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }
}

impl Index<ResourceClass> for Resources {
    type Output = Vec<Resource>;

    fn index(&self, class: ResourceClass) -> &Vec<Resource> {
        &self.0[class as usize]
    }
}

impl IndexMut<ResourceClass> for Resources {
    fn index_mut(&mut self, class: ResourceClass) -> &mut Vec<Resource> {
        &mut self.0[class as usize]
    }
}
