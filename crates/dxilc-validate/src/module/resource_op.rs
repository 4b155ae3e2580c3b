//! The rules on ops that make handles, and on those that reach a resource through one.

use dxilc_dxil::{Resource, ResourceType};
use dxilc_ir::{ConstKind, Type, TypeData, Value};
use dxilc_spec::{ComponentType, DxOp, OpTraits, ResourceClass, ResourceKind, SamplerKind};

use super::code::{Instruction, Survey};
use super::{instruction, resources};
use crate::Rule;

const CBUFFER_ROW_BYTES: u32 = 16;

/// Checks an op that makes a handle.
pub(super) fn check_creation(it: &Instruction, op: DxOp) {
    match (op, it.operands) {
        (DxOp::CreateHandle, &[class, id, index, _]) => check_numbered_handle(it, class, id, index),
        (DxOp::CreateHandleFromBinding, &[binding, index, _]) => {
            check_bound_handle(it, binding, index)
        }
        (DxOp::AnnotateHandle, _) => {
            it.require(resource_type(it, it.inst.into()).is_some(), Rule::InstrOpConstRange);
        }
        _ => {}
    }
}

/// Checks a handle that an op takes, and tells what it is to.
pub(super) fn check_handle(it: &Instruction, handle: Value) -> Option<ResourceType> {
    let resource = resource_type(it, handle);
    it.require(resource.is_some(), Rule::InstrHandleNotFromCreateHandle);
    resource.inspect(|resource| resources::check_coherence(it, resource))
}

/// Checks an op whose first handle is to `resource`.
pub(super) fn check_access(
    it: &Instruction,
    op: DxOp,
    overload: Type,
    resource: ResourceType,
    survey: &mut Survey,
) {
    Access { it, resource }.check(op, overload, &it.operands[1..], survey);
}

/// What the op that makes a handle says about its resource.
fn resource_type(it: &Instruction, handle: Value) -> Option<ResourceType> {
    let ty = match it.producing_op(handle)? {
        (DxOp::AnnotateHandle, &[_, properties]) => {
            ResourceType::from_constant(it.cx(), properties.as_const()?)?
        }
        (DxOp::CreateHandle, &[class, id, ..]) => numbered_resource(it, class, id)?.ty,
        (DxOp::CreateHandleForLib, &[value]) => it.checker.resource_in(it.code.root(value)?)?.ty,
        _ => return None,
    };
    (ty.kind != ResourceKind::Invalid).then_some(ty)
}

fn numbered_resource<'a>(it: &Instruction<'a>, class: Value, id: Value) -> Option<&'a Resource> {
    let class = ResourceClass::from_code(it.bits(class)? as u32)?;
    it.checker.program.resources[class].get(it.bits(id)? as usize)
}

fn check_numbered_handle(it: &Instruction, class: Value, id: Value, index: Value) {
    let Some(resource) = numbered_resource(it, class, id) else {
        return it.report(Rule::InstrOpConstRange, &"there is no such resource");
    };
    let (cx, binding) = (it.cx(), resource.binding);
    let is_in_range = match it.bits(index) {
        Some(register) => {
            (binding.lower_bound..=binding.upper_bound()).contains(&(register as u32))
        }
        None => resources::declared_type(cx, resource)
            .is_some_and(|ty| matches!(cx.types[ty], TypeData::Array { .. })),
    };
    it.require_that(is_in_range, Rule::InstrOpConstRange, "the register is not the resource's");
}

fn check_bound_handle(it: &Instruction, binding: Value, index: Value) {
    let field = |at: usize| match it.constant(binding)? {
        ConstKind::Aggregate(fields) => it.cx().constants.bits(*fields.get(at)?),
        _ => Some(0),
    };
    let is_in_range = || {
        ResourceClass::from_code(field(3)? as u32)?;
        let registers = field(0)?..=field(1)?;
        Some(it.bits(index).is_none_or(|register| registers.contains(&register)))
    };
    if it.checker.has_validator(9) {
        let detail = "the register is not in the binding";
        it.require_that(is_in_range() == Some(true), Rule::InstrOpConstRange, detail);
    }
}

/// Checks that member `index` is one that this result of `GetDimensions` defines.
pub(super) fn check_dimension(it: &Instruction, dimensions: Value, index: u32) {
    use ResourceKind::*;
    let handle = it.producing_op(dimensions).and_then(|(_, operands)| operands.first());
    let is_defined = match handle.and_then(|&handle| resource_type(it, handle)).map(|it| it.kind) {
        Some(TypedBuffer | RawBuffer | StructuredBuffer | TBuffer) => index == 0,
        Some(Texture1D) => index == 0 || index == 3,
        Some(Texture1DArray | Texture2D | Texture2DMS | TextureCube) => index != 2,
        _ => true,
    };
    it.require(is_defined, Rule::InstrUndefResultForGetDimension);
}

/// An op whose first operand is a handle to `resource`.
struct Access<'a> {
    it: &'a Instruction<'a>,
    resource: ResourceType,
}

impl Access<'_> {
    /// `operands` are those after the handle.
    fn check(&self, op: DxOp, overload: Type, operands: &[Value], survey: &mut Survey) {
        use DxOp::*;
        let (it, compares) = (self.it, op.info().traits.contains(OpTraits::COMPARISON));
        match op {
            Sample | SampleLevel | SampleGrad | SampleBias | SampleCmp | SampleCmpLevel
            | SampleCmpLevelZero | SampleCmpGrad | SampleCmpBias => {
                self.check_sample(operands, compares)
            }
            TextureGather | TextureGatherCmp => self.check_gather(operands, compares),
            CalculateLOD => self.check_level_of_detail(operands),
            TextureLoad => self.check_texture_load(operands),
            TextureStore => self.check_texture_store(operands),
            GetDimensions => self.check_dimensions(operands[0]),
            CBufferLoad => self.check_cbuffer_load(operands[0], 1),
            CBufferLoadLegacy => self.check_cbuffer_load(operands[0], CBUFFER_ROW_BYTES),
            BufferLoad | BufferStore => self.check_buffer_access(op, operands),
            RawBufferLoad | RawBufferStore | RawBufferVectorLoad | RawBufferVectorStore => {
                self.check_buffer_access(op, operands);
                self.check_raw_access(overload, operands);
            }
            BufferUpdateCounter => self.check_counter(operands[0], survey),
            AtomicBinOp | AtomicCompareExchange => {
                instruction::check_atomic_width(it, overload);
                self.require_class(ResourceClass::Uav, Rule::InstrAtomicIntrinNonUAV);
            }
            HitObject_TraceRay => {
                let is_scene = self.resource.kind == ResourceKind::RTAccelerationStructure;
                it.require(is_scene, Rule::InstrResourceKindForTraceRay);
            }
            _ => {}
        }
        match op {
            SampleBias => self.check_bias(operands[8]),
            SampleCmpBias => self.check_bias(operands[9]),
            _ => {}
        }
    }

    fn require_class(&self, class: ResourceClass, rule: Rule) -> bool {
        self.it.require(self.resource.class == class, rule)
    }

    fn require_readable(&self) {
        let is_view = matches!(self.resource.class, ResourceClass::Srv | ResourceClass::Uav);
        self.it.require(is_view, Rule::InstrResourceClassForLoad);
    }

    fn can_be_sampled(&self) -> bool {
        self.resource.kind.is_texture() && !self.resource.kind.is_multisampled()
    }

    fn has_texels(&self) -> bool {
        self.resource.kind.is_texture() && !self.resource.kind.is_cube()
    }

    fn sampler_kind(&self, sampler: Value) -> Option<SamplerKind> {
        let ty = resource_type(self.it, sampler).filter(|ty| ty.class == ResourceClass::Sampler)?;
        let compares = ty.sampler_kind == SamplerKind::Comparison;
        Some(if compares { SamplerKind::Comparison } else { SamplerKind::Default })
    }

    fn check_sampler(&self, sampler: Value, compares: bool) {
        let (kind, rule) = match compares {
            true => (SamplerKind::Comparison, Rule::InstrSamplerModeForSampleC),
            false => (SamplerKind::Default, Rule::InstrSamplerModeForSample),
        };
        self.it.require(self.sampler_kind(sampler) == Some(kind), rule);
        self.require_class(ResourceClass::Srv, Rule::InstrResourceClassForSamplerGather);
    }

    fn check_coordinates(&self, coordinates: &[Value], count: usize) {
        for (index, &coordinate) in coordinates.iter().enumerate() {
            let rule = match index < count {
                true => Rule::InstrResourceCoordinateMiss,
                false => Rule::InstrResourceCoordinateTooMany,
            };
            self.it.require(self.it.is_undef(coordinate) != (index < count), rule);
        }
    }

    /// The offsets of a sample or load. The first is not held against the texture's kind.
    fn check_offsets(&self, offsets: &[Value]) {
        let it = self.it;
        let (used, unused) = offsets.split_at(self.resource.kind.offset_count().max(1));
        it.require(unused.iter().all(|&at| it.is_undef(at)), Rule::InstrResourceOffsetTooMany);
        if it.is_undef(used[0]) {
            return;
        }
        for &offset in used {
            let is_small = it.bits(offset).is_some_and(|bits| (-8..=7).contains(&(bits as i32)));
            if it.require(!it.is_undef(offset), Rule::InstrResourceOffsetMiss) {
                it.require(is_small || it.checker.has_model(7), Rule::InstrTextureOffset);
            }
        }
    }

    fn check_sample(&self, operands: &[Value], compares: bool) {
        let (it, ResourceType { kind, component_type, .. }) = (self.it, self.resource);
        self.check_sampler(operands[0], compares);
        let is_filtered = match component_type {
            ComponentType::I16 | ComponentType::U16 | ComponentType::I32 | ComponentType::U32 => {
                !compares && it.checker.has_model(7)
            }
            _ => component_type.is_float() && component_type.bits() <= 32,
        };
        it.require(is_filtered, Rule::InstrSampleCompType);
        let (suits, rule) = match compares {
            true => (kind != ResourceKind::Texture3D, Rule::InstrResourceKindForSampleC),
            false => (true, Rule::InstrResourceKindForSample),
        };
        if it.require(suits && self.can_be_sampled(), rule) {
            self.check_coordinates(&operands[1..5], kind.coordinate_count());
            self.check_offsets(&operands[5..8]);
        }
    }

    fn check_bias(&self, bias: Value) {
        let bias = self.it.bits(bias).map(|bits| f32::from_bits(bits as u32));
        let is_extreme =
            bias.is_some_and(|bias| !bias.is_nan() && !(-16.0..=15.99).contains(&bias));
        self.it.require(!is_extreme, Rule::InstrImmBiasForSampleB);
    }

    fn check_gather(&self, operands: &[Value], compares: bool) {
        let (it, kind) = (self.it, self.resource.kind);
        self.check_sampler(operands[0], compares);
        self.check_coordinates(&operands[1..5], kind.coordinate_count());
        let [has_x, has_y] = [operands[5], operands[6]].map(|offset| !it.is_undef(offset));
        match kind {
            ResourceKind::Texture2D | ResourceKind::Texture2DArray => {
                it.require(has_y || !has_x, Rule::InstrResourceOffsetMiss)
            }
            _ if kind.is_cube() => it.require(!has_x && !has_y, Rule::InstrResourceOffsetTooMany),
            _ => it.require(false, Rule::InstrResourceKindForGather),
        };
    }

    fn check_level_of_detail(&self, operands: &[Value]) {
        let it = self.it;
        let sampler = self.sampler_kind(operands[0]);
        let suits =
            sampler.is_some_and(|it| it == SamplerKind::Default || self.it.checker.has_model(8));
        it.require(suits, Rule::InstrSamplerModeForLOD);
        self.require_class(ResourceClass::Srv, Rule::InstrResourceClassForSamplerGather);
        if it.require(self.can_be_sampled(), Rule::InstrResourceKindForCalcLOD) {
            self.check_coordinates(&operands[1..4], self.resource.kind.gradient_count());
        }
    }

    fn check_texture_load(&self, operands: &[Value]) {
        let (it, offsets) = (self.it, &operands[4..7]);
        let has_level = !it.is_undef(operands[0]);
        self.require_readable();
        if self.resource.kind.is_multisampled() {
            it.require(has_level, Rule::InstrSampleIndexForLoad2DMS);
        } else if self.resource.class == ResourceClass::Uav {
            it.require(!has_level, Rule::InstrMipOnUAVLoad);
        }
        if self.resource.class == ResourceClass::Uav {
            it.require(offsets.iter().all(|&at| it.is_undef(at)), Rule::InstrOffsetOnUAVLoad);
        }
        if it.require(self.has_texels(), Rule::InstrResourceKindForTextureLoad) {
            self.check_offsets(offsets);
        }
    }

    fn check_texture_store(&self, operands: &[Value]) {
        self.check_store(&operands[3..7], operands[7]);
        self.it.require(self.has_texels(), Rule::InstrResourceKindForTextureStore);
    }

    fn check_store(&self, values: &[Value], mask: Value) {
        let it = self.it;
        self.require_class(ResourceClass::Uav, Rule::InstrResourceClassForUAVStore);
        let Some(mask) = it.require_constant(mask, "the mask") else { return };
        let is_typed = !self.resource.kind.is_raw_or_structured();
        it.require(!is_typed || mask == 15, Rule::InstrWriteMaskForTypedUAVStore);
        it.require(matches!(mask, 1 | 3 | 7 | 15), Rule::InstrWriteMaskGapForUAV);
        let defined =
            values.iter().rfold(0, |all, &value| all << 1 | u64::from(!it.is_undef(value)));
        it.require(mask & !defined == 0, Rule::InstrUndefinedValueForUAVStore);
        it.require(defined & !mask == 0, Rule::InstrWriteMaskMatchValueForUAVStore);
    }

    fn check_dimensions(&self, level: Value) {
        let (it, kind) = (self.it, self.resource.kind);
        if is_typed_buffer(kind) || kind.is_raw_or_structured() {
            it.require(it.is_undef(level), Rule::InstrMipLevelForGetDimension);
        } else {
            it.require(kind.is_texture(), Rule::InstrResourceKindForGetDim);
        }
    }

    fn check_cbuffer_load(&self, index: Value, unit: u32) {
        let Some(index) = self.it.bits(index) else { return };
        if self.require_class(ResourceClass::CBuffer, Rule::InstrCBufferClassForCBufferHandle) {
            let (offset, size) = ((index as u32).wrapping_mul(unit), self.resource.size);
            // Microsoft's validator compares signed numbers, and takes no size for an unknown one.
            let is_within = size as i32 <= 0 || (offset as i32) < size as i32;
            let found = format_args!("byte {offset} of {size}");
            self.it.require_that(is_within, Rule::InstrCBufferOutOfBound, found);
        }
    }

    fn check_buffer_access(&self, op: DxOp, operands: &[Value]) {
        let (it, kind) = (self.it, self.resource.kind);
        match op {
            DxOp::BufferStore | DxOp::RawBufferStore => {
                self.check_store(&operands[2..6], operands[6])
            }
            DxOp::RawBufferVectorStore => {
                self.require_class(ResourceClass::Uav, Rule::InstrResourceClassForUAVStore);
                it.require(!it.is_undef(operands[2]), Rule::InstrUndefinedValueForUAVStore);
            }
            _ => self.require_readable(),
        }
        let takes_typed = matches!(op, DxOp::BufferLoad | DxOp::BufferStore);
        let has_offset = !it.is_undef(operands[1]);
        if kind == ResourceKind::StructuredBuffer {
            it.require(has_offset, Rule::InstrCoordinateCountForStructBuf);
        } else if kind == ResourceKind::RawBuffer || (takes_typed && is_typed_buffer(kind)) {
            it.require(!has_offset, Rule::InstrCoordinateCountForRawTypedBuf);
        } else {
            it.refuse(Rule::InstrResourceKindForBufferLoadStore);
        }
    }

    fn check_raw_access(&self, overload: Type, operands: &[Value]) {
        let it = self.it;
        let is_wide = matches!(overload, Type::I64 | Type::F64);
        it.require(!is_wide || it.checker.has_model(3), Rule::Sm64bitRawBufferLoadStore);
        let alignment = operands.last().and_then(|&alignment| it.bits(alignment));
        it.require(alignment.is_some(), Rule::InstrConstAlignForRawBuf);
    }

    fn check_counter(&self, step: Value, survey: &mut Survey) {
        let it = self.it;
        self.require_class(ResourceClass::Uav, Rule::InstrBufferUpdateCounterOnUAV);
        let is_structured = self.resource.kind == ResourceKind::StructuredBuffer;
        it.require(is_structured, Rule::SmCounterOnlyOnStructBuf);
        it.require(self.resource.has_counter, Rule::InstrBufferUpdateCounterOnResHasCounter);
        let Some(step) = it.require_constant(step, "the step") else { return };
        // Only `CreateHandle` names the resource, so only there is the direction compared.
        if let Some((DxOp::CreateHandle, &[_, id, ..])) = it.producing_op(it.operands[0]) {
            let counts_up = *survey.counts_up.entry(id).or_insert(step == 1);
            it.require(counts_up == (step == 1), Rule::InstrOnlyOneAllocConsume);
        }
    }
}

fn is_typed_buffer(kind: ResourceKind) -> bool {
    matches!(kind, ResourceKind::TypedBuffer | ResourceKind::TBuffer)
}
