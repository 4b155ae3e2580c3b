//! Shader flags. The validator recomputes them and demands equality, so the rules are DXC's,
//! with the differences between its versions.

use dxilc_container::SubobjectKind;
use dxilc_ir::{
    BinaryOp, Body, CastOp, ConstKind, Context, Func, Inst, Module, Op, SecondaryMap, Type, Value,
};
use dxilc_spec::{
    DxOp, GROUPSHARED_SPACE, OpTraits, ResourceClass, Semantic, ShaderFlags, SignatureKind, Stage,
    Stages, Version,
};

use crate::calls::Calls;
use crate::{BarrierNeeds, Entry, Handle, Handles, Program};

/// Flags that describe one function and never reach the module's mask.
const LOCAL: ShaderFlags = ShaderFlags::USES_DERIVATIVES.union(ShaderFlags::REQUIRES_GROUP);

/// The flags that validators before version 1.`x` know nothing of.
const INTRODUCED: [(ShaderFlags, u32); 3] =
    [(ShaderFlags::BARYCENTRICS, 6), (LOCAL, 8), (ShaderFlags::SAMPLER_FEEDBACK, 9)];

/// The shader flags that a module's code and resources call for.
pub struct FlagAnalysis {
    /// The union over all functions, with the flags that the resources set.
    pub module: ShaderFlags,
    /// The ids of the UAVs that 64-bit atomic ops use.
    pub uavs_with_64_bit_atomics: Vec<u32>,
    of_resources: ShaderFlags,
    /// Each function's flags without its callees'.
    pub(crate) own: SecondaryMap<Func, ShaderFlags>,
    pub(crate) merged: SecondaryMap<Func, ShaderFlags>,
    pub(crate) calls: Calls,
}

impl FlagAnalysis {
    /// Analyzes a module whose ops are instructions.
    pub fn new(module: &Module, program: &Program) -> Self {
        let mut scan = Scan {
            cx: &module.cx,
            program,
            validator: program.validator_version(),
            handles: Handles::new(program),
            flags: ShaderFlags::empty(),
            uavs_with_64_bit_atomics: Vec::new(),
            calls: Calls::default(),
        };
        let mut own = SecondaryMap::new();
        let everywhere = flags_of_every_function(program);
        for func in module.definitions() {
            own[func] = scan.function(func, &module.bodies[func]) | everywhere;
        }
        let has_derivatives = |flags: ShaderFlags| flags.contains(ShaderFlags::USES_DERIVATIVES);
        let is_meshlike = |stage| matches!(stage, Stage::Mesh | Stage::Amplification);
        let is_new = scan.validator.at_least(1, 8);
        for entry in &program.entries {
            own[entry.function] |= signature_flags(entry, scan.validator);
            if has_derivatives(own[entry.function]) && !is_new && is_meshlike(program.stage) {
                own[entry.function] |= ShaderFlags::DERIVATIVES_IN_MESH_AND_AMPLIFICATION;
            }
        }
        let unknown = INTRODUCED.iter().filter(|&&(_, minor)| !scan.validator.at_least(1, minor));
        let mut unknown = unknown.fold(ShaderFlags::empty(), |all, &(flags, _)| all | flags);
        if program.options.resources_may_alias || !program.dxil_version.at_least(1, 7) {
            unknown |= ShaderFlags::RESOURCES_MAY_NOT_ALIAS;
        }
        own.values_mut().for_each(|flags| *flags -= unknown);

        let mut merged = own.clone();
        scan.calls.propagate(&mut merged, ShaderFlags::union);
        for entry in program.entries.iter().filter(|entry| is_meshlike(entry.stage)) {
            if has_derivatives(merged[entry.function]) {
                merged[entry.function] |= ShaderFlags::DERIVATIVES_IN_MESH_AND_AMPLIFICATION;
            }
        }
        let of_resources = resource_flags(program);
        let module = merged.values().fold(of_resources, |all, &flags| all | flags) - LOCAL;
        let Scan { uavs_with_64_bit_atomics, calls, .. } = scan;
        Self { module, uavs_with_64_bit_atomics, of_resources, own, merged, calls }
    }

    /// A function's mask: the module-wide flags, its own and its callees'.
    pub fn function(&self, func: Func) -> ShaderFlags {
        (self.merged[func] | self.of_resources) - LOCAL
    }
}

/// The union of the flags whose conditions hold.
fn flags_if<const N: usize>(rows: [(ShaderFlags, bool); N]) -> ShaderFlags {
    rows.into_iter().filter(|row| row.1).map(|row| row.0).collect()
}

fn flags_of_every_function(program: &Program) -> ShaderFlags {
    let (options, validator) = (program.options, program.validator_version());
    // Older validators took these from the declarations, whichever function uses them.
    let is_old = !validator.at_least(1, 8);
    let uavs = &program.resources[ResourceClass::Uav];
    let needs_tier_1_1 = program.subobjects.iter().any(|subobject| match subobject.kind {
        SubobjectKind::PipelineConfig { flags, .. } => flags.is_some(),
        SubobjectKind::StateObjectConfig { flags } => flags & 4 != 0,
        _ => false,
    });
    flags_if([
        (ShaderFlags::NATIVE_LOW_PRECISION, options.native_low_precision),
        (ShaderFlags::DISABLE_OPTIMIZATIONS, options.disable_optimizations),
        (ShaderFlags::ALL_RESOURCES_BOUND, options.all_resources_bound),
        (ShaderFlags::RESOURCES_MAY_NOT_ALIAS, is_old && !uavs.is_empty()),
        (
            ShaderFlags::WRITEABLE_MSAA_TEXTURES,
            is_old && uavs.iter().any(|uav| uav.ty.kind.is_multisampled()),
        ),
        (ShaderFlags::RAYTRACING_1_1, is_old && validator.at_least(1, 5) && needs_tier_1_1),
    ])
}

fn resource_flags(program: &Program) -> ShaderFlags {
    const SMALL_UAV_COUNT: u64 = 8;
    let (uavs, validator) = (&program.resources[ResourceClass::Uav], program.validator_version());
    let registers: u64 = uavs.iter().map(|uav| u64::from(uav.binding.size)).sum();
    let slots = if validator.at_least(1, 6) { registers } else { uavs.len() as u64 };
    let unusual_stages = match validator.at_least(1, 8) {
        true => Stages::VERTEX | Stages::PRIMITIVES,
        false => !(Stages::COMPUTE | Stages::PIXEL),
    };
    let has_raw = program.resources.iter().any(|resource| resource.ty.kind.is_raw_or_structured());
    flags_if([
        (ShaderFlags::MAX_64_UAVS, slots > SMALL_UAV_COUNT),
        (ShaderFlags::UAVS_AT_EVERY_STAGE, registers > 0 && unusual_stages.has(program.stage)),
        (ShaderFlags::ROVS, uavs.iter().any(|uav| uav.ty.rasterizer_ordered)),
        (ShaderFlags::RAW_AND_STRUCTURED_BUFFERS, has_raw),
    ])
}

fn signature_flags(entry: &Entry, validator: Version) -> ShaderFlags {
    let inputs = entry.signature(SignatureKind::Input);
    let outputs = entry.signature(SignatureKind::Output);
    let reading = if validator.at_least(1, 4) { Stages::PRIMITIVES } else { Stages::GEOMETRY };
    let writing = Stages::VERTEX | Stages::TESSELLATION;
    let has_layer = [(inputs, reading), (outputs, writing)].into_iter().any(|(it, stages)| {
        stages.has(entry.stage)
            && (it.has(Semantic::RenderTargetArrayIndex) || it.has(Semantic::ViewportArrayIndex))
    });
    let has_rate = inputs.has(Semantic::ShadingRate) || outputs.has(Semantic::ShadingRate);
    flags_if([
        (ShaderFlags::VIEWPORT_AND_TARGET_ARRAY_INDEX, has_layer),
        (ShaderFlags::SHADING_RATE, has_rate),
        (ShaderFlags::BARYCENTRICS, inputs.has(Semantic::Barycentrics)),
        (
            ShaderFlags::STENCIL_REF,
            entry.stage == Stage::Pixel && outputs.has(Semantic::StencilRef),
        ),
    ])
}

/// The flags that an op sets whatever its operands.
fn op_flags(op: DxOp) -> ShaderFlags {
    use DxOp::*;
    let traits = op.info().traits;
    match op {
        CheckAccessFullyMapped => ShaderFlags::TILED_RESOURCES,
        Msad => ShaderFlags::SHADER_EXTENSIONS,
        Fma => ShaderFlags::DOUBLE_EXTENSIONS,
        InnerCoverage => ShaderFlags::INNER_COVERAGE,
        ViewID => ShaderFlags::VIEW_ID,
        AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => ShaderFlags::RAYTRACING_1_1,
        AttributeAtVertex => ShaderFlags::BARYCENTRICS,
        SampleCmpLevel | TextureGatherRaw => ShaderFlags::ADVANCED_TEXTURE_OPS,
        TextureStoreSample => {
            ShaderFlags::ADVANCED_TEXTURE_OPS | ShaderFlags::WRITEABLE_MSAA_TEXTURES
        }
        StartVertexLocation | StartInstanceLocation => ShaderFlags::EXTENDED_COMMAND_INFO,
        _ if traits.contains(OpTraits::WAVE) => ShaderFlags::WAVE_OPS,
        _ if traits.contains(OpTraits::FEEDBACK) => ShaderFlags::SAMPLER_FEEDBACK,
        _ if traits.contains(OpTraits::GRADIENT) => ShaderFlags::USES_DERIVATIVES,
        _ => ShaderFlags::empty(),
    }
}

/// A walk over code that gathers the flags of one function after another.
struct Scan<'a> {
    cx: &'a Context,
    program: &'a Program,
    validator: Version,
    handles: Handles<'a>,
    flags: ShaderFlags,
    uavs_with_64_bit_atomics: Vec<u32>,
    calls: Calls,
}

impl<'a> Scan<'a> {
    fn function(&mut self, func: Func, body: &Body) -> ShaderFlags {
        for inst in body.insts() {
            match body[inst].op {
                Op::Call(callee) => self.calls.add(func, callee),
                Op::ExtractElement | Op::InsertElement => {}
                Op::Binary(_) if matches!(body[inst].ty, Type::I32 | Type::F32 | Type::I1) => {}
                _ => self.instruction(body, inst),
            }
        }
        std::mem::take(&mut self.flags)
    }

    fn add(&mut self, flags: ShaderFlags, condition: bool) {
        if condition {
            self.flags |= flags;
        }
    }

    /// Only scalars count: DXC does not look into vectors.
    fn type_flags(&self, ty: Type) -> ShaderFlags {
        match ty {
            Type::I32 | Type::F32 | Type::I1 | Type::I8 | Type::VOID | Type::LABEL => {
                ShaderFlags::empty()
            }
            Type::F64 => ShaderFlags::DOUBLES,
            Type::I64 => ShaderFlags::INT64_OPS,
            Type::F16 | Type::I16 => ShaderFlags::LOW_PRECISION_PRESENT,
            _ if self.cx.types.address_space(ty) == Some(GROUPSHARED_SPACE) => {
                ShaderFlags::REQUIRES_GROUP
            }
            _ => ShaderFlags::empty(),
        }
    }

    fn instruction(&mut self, body: &Body, inst: Inst) {
        use CastOp::{FpToSi, FpToUi, SiToFp, UiToFp};
        let types = body.operands(inst).iter().map(|&operand| body.type_of(self.cx, operand));
        let found = types.fold(self.type_flags(body[inst].ty), |all, ty| all | self.type_flags(ty));
        self.flags |= found;
        let has_64_bits = found.contains(ShaderFlags::INT64_OPS);
        match body[inst].op {
            Op::Binary(BinaryOp::FDiv) | Op::Cast(FpToSi | FpToUi | SiToFp | UiToFp) => {
                self.add(ShaderFlags::DOUBLE_EXTENSIONS, found.contains(ShaderFlags::DOUBLES));
            }
            Op::AtomicRmw(_) | Op::CmpXchg => {
                self.add(ShaderFlags::ATOMIC_INT64_ON_GROUPSHARED, has_64_bits);
            }
            Op::Dx(DxOp::AtomicBinOp | DxOp::AtomicCompareExchange, _) if has_64_bits => {
                self.wide_atomic(body, body.operands(inst)[0]);
            }
            Op::Dx(DxOp::Fma, overload) if overload != Type::F64 => {}
            Op::Dx(op, _) => {
                self.flags |= op_flags(op);
                self.operands_of(op, body, inst);
            }
            _ => {}
        }
    }

    fn operands_of(&mut self, op: DxOp, body: &Body, inst: Inst) {
        use DxOp::*;
        let operands = body.operands(inst);
        match op {
            BufferLoad | TextureLoad => {
                self.offsets(operands.get(5..).unwrap_or_default());
                let counts = self.uav(body, operands[0]).is_some_and(|Handle { ty, .. }| {
                    !self.validator.at_least(1, 1) || ty.kind.is_typed() && ty.component_count > 1
                });
                self.add(ShaderFlags::TYPED_UAV_LOAD_ADDITIONAL_FORMATS, counts);
            }
            SampleLevel | SampleCmpLevelZero => self.offsets(&operands[6..9]),
            Sample | SampleBias | SampleCmp | SampleCmpBias | SampleGrad | SampleCmpGrad => {
                self.offsets(&operands[6..9]);
                let clamps = !self.is_zero_or_undefined(operands[operands.len() - 1]);
                self.add(ShaderFlags::TILED_RESOURCES, clamps && self.validator.at_least(1, 8));
                // DXC overwrites this flag at each of these ops, so the last one decides.
                let is_extended = matches!(op, SampleCmpBias | SampleCmpGrad);
                self.flags.set(ShaderFlags::SAMPLE_CMP_GRADIENT_OR_BIAS, is_extended);
            }
            CreateHandleFromHeap if operands[1] == Value::TRUE => {
                self.flags |= ShaderFlags::SAMPLER_HEAP_INDEXING;
            }
            CreateHandleFromHeap => self.flags |= ShaderFlags::RESOURCE_HEAP_INDEXING,
            CreateHandle | CreateHandleForLib | AnnotateHandle => {
                if let Some(Handle { ty, .. }) = self.uav(body, inst.into()) {
                    self.flags |= ShaderFlags::RESOURCES_MAY_NOT_ALIAS;
                    let counts = ty.kind.is_multisampled() && self.validator.at_least(1, 8);
                    self.add(ShaderFlags::WRITEABLE_MSAA_TEXTURES, counts);
                }
            }
            _ => {
                self.add(ShaderFlags::REQUIRES_GROUP, BarrierNeeds::of(self.cx, op, operands).group)
            }
        }
    }

    fn offsets(&mut self, offsets: &[Value]) {
        let varies = offsets.iter().any(|offset| offset.as_const().is_none());
        self.add(ShaderFlags::ADVANCED_TEXTURE_OPS, varies);
    }

    fn is_zero_or_undefined(&self, float: Value) -> bool {
        float.as_const().is_some_and(|constant| match self.cx.constants[constant].kind {
            ConstKind::Bits(bits) => f32::from_bits(bits as u32) == 0.0,
            _ => true,
        })
    }

    /// The handle, if DXC can tell that it is a UAV's.
    fn uav(&self, body: &Body, handle: Value) -> Option<Handle<'a>> {
        let handle = self.handles.resolve(self.cx, body, handle)?;
        let is_known = !handle.is_array_element || self.program.shader_model.at_least(6, 6);
        (is_known && handle.ty.class == ResourceClass::Uav).then_some(handle)
    }

    fn wide_atomic(&mut self, body: &Body, handle: Value) {
        let handle = self.uav(body, handle);
        let is_typed = handle.is_some_and(|handle| handle.ty.kind.is_typed());
        self.add(ShaderFlags::ATOMIC_INT64_ON_TYPED_RESOURCE, is_typed);
        match handle.filter(|handle| !handle.is_array_element).and_then(|handle| handle.resource) {
            Some(resource) => self.uavs_with_64_bit_atomics.push(resource.id),
            None => self.flags |= ShaderFlags::ATOMIC_INT64_ON_HEAP_RESOURCE,
        }
    }
}
