//! The least shader model, and the stages, that each function can run in.

use dxilc_ir::{Context, Func, Module, Op, SecondaryMap, Type, Value};
use dxilc_spec::{DxOp, OpTraits, ShaderFlags, ShaderModel, Stage, Stages, Version};

use crate::{BarrierNeeds, Entry, FlagAnalysis, Program};

/// Flags that need shader model 6.`x`.
const FLAG_MODELS: [(ShaderFlags, u32); 6] = {
    use ShaderFlags as F;
    let atomics = F::ATOMIC_INT64_ON_TYPED_RESOURCE
        .union(F::ATOMIC_INT64_ON_GROUPSHARED)
        .union(F::ATOMIC_INT64_ON_HEAP_RESOURCE);
    [
        (F::VIEW_ID.union(F::BARYCENTRICS), 1),
        (F::SHADING_RATE, 4),
        (F::RAYTRACING_1_1.union(F::SAMPLER_FEEDBACK), 5),
        (atomics.union(F::RESOURCE_HEAP_INDEXING).union(F::SAMPLER_HEAP_INDEXING), 6),
        (F::ADVANCED_TEXTURE_OPS.union(F::WRITEABLE_MSAA_TEXTURES), 7),
        (F::SAMPLE_CMP_GRADIENT_OR_BIAS.union(F::EXTENDED_COMMAND_INFO), 8),
    ]
};

/// What a function needs. From validator 1.8 on, that includes its callees' needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compatibility {
    pub shader_model: ShaderModel,
    /// For an entry, its own stage, or nothing if that cannot run it.
    pub stages: Stages,
    /// With the flags that describe a function alone, without those of the module's resources.
    pub flags: ShaderFlags,
}

impl Compatibility {
    const ANY: Self =
        Self { shader_model: Version::new(6, 0), stages: Stages::ANY, flags: ShaderFlags::empty() };

    /// The needs of each function of a module whose ops are instructions.
    pub fn of_functions(
        module: &Module,
        program: &Program,
        flags: FlagAnalysis,
    ) -> SecondaryMap<Func, Self> {
        let validator = program.validator_version();
        let FlagAnalysis { own, merged, mut calls, .. } = flags;
        let mut all = SecondaryMap::with_default(Self::ANY);
        for func in module.definitions() {
            let body = &module.bodies[func];
            // Only a barrier's needs depend on its operands, and only an atomic's on its type.
            let mut is_met = [false; DxOp::ALL.len()];
            for inst in body.insts() {
                if let Op::Dx(op, overload) = body[inst].op
                    && (!is_met[op as usize] || overload == Type::I64)
                {
                    is_met[op as usize] = !op.info().traits.contains(OpTraits::BARRIER);
                    let needs = Self::of_op(&module.cx, program, op, overload, body.operands(inst));
                    all[func] = all[func].merge(needs);
                }
            }
        }
        let is_new = validator.at_least(1, 8);
        if is_new {
            calls.propagate(&mut all, Self::merge);
        }
        let known = Stage::ALL
            .iter()
            .filter(|it| validator.at_least(1, it.since().minor) || it.since().minor <= 3);
        let known: Stages = known.map(|&stage| Stages::of(stage)).collect();
        for func in module.definitions() {
            all[func].add_flags(if is_new { merged[func] } else { own[func] }, is_new);
        }
        let unlimited = all.clone();
        module.definitions().for_each(|func| all[func].stages &= known);
        for entry in &program.entries {
            all[entry.function].stages = unlimited[entry.function].stages & Stages::of(entry.stage);
            if is_new {
                all[entry.function].add_entry(entry);
            }
        }
        all
    }

    fn merge(self, other: Self) -> Self {
        let shader_model = self.shader_model.max(other.shader_model);
        Self { shader_model, stages: self.stages & other.stages, ..self }
    }

    fn require(&mut self, minor: u32, condition: bool) {
        if condition {
            self.shader_model = self.shader_model.max(Version::new(6, minor));
        }
    }

    fn of_op(cx: &Context, program: &Program, op: DxOp, ty: Type, operands: &[Value]) -> Self {
        let (info, validator) = (op.info(), program.validator_version());
        let mut needs = Self { stages: info.stages, ..Self::ANY };
        needs.stages.set(Stages::LIBRARY, info.allowed_in(Stage::Library));
        let is_handle = matches!(op, DxOp::AnnotateHandle | DxOp::CreateHandleFromBinding);
        let is_translated = program.is_library()
            && info.traits.contains(OpTraits::TRANSLATED)
            && !(is_handle && validator == Version::new(1, 6));
        needs.require(info.since.minor, !is_translated);
        if !validator.at_least(1, 8) && info.traits.contains(OpTraits::GRADIENT) {
            needs.stages -= Stages::COMPUTE | Stages::AMPLIFICATION | Stages::MESH;
        }
        if !validator.at_least(1, 5) {
            if info.traits.contains(OpTraits::WAVE) {
                needs.stages = Stages::ANY;
            }
            return needs;
        }
        let is_atomic = matches!(op, DxOp::AtomicBinOp | DxOp::AtomicCompareExchange);
        needs.require(6, is_atomic && ty == Type::I64);
        let barrier = BarrierNeeds::of(cx, op, operands);
        needs.require(8, barrier.new_form);
        needs.require(9, barrier.reorder);
        needs.stages &= Stages::LIBRARY
            | match barrier {
                BarrierNeeds { reorder: true, .. } => Stages::RAY_GENERATION,
                BarrierNeeds { node: true, .. } => Stages::NODE,
                BarrierNeeds { group: true, .. } => Stages::THREAD_GROUPS,
                _ => Stages::ANY,
            };
        needs
    }

    fn add_flags(&mut self, flags: ShaderFlags, is_new: bool) {
        self.flags = flags;
        let native = ShaderFlags::LOW_PRECISION_PRESENT | ShaderFlags::NATIVE_LOW_PRECISION;
        self.require(2, flags.contains(native));
        for (needing, minor) in FLAG_MODELS {
            self.require(minor, flags.intersects(needing) && (is_new || minor == 1));
        }
    }

    fn add_entry(&mut self, entry: &Entry) {
        let has_derivatives = self.flags.contains(ShaderFlags::USES_DERIVATIVES);
        self.require(entry.stage.since().minor, true);
        self.require(6, has_derivatives && Stages::THREAD_GROUPS.has(entry.stage));
        self.require(6, entry.wave_size.is_some());
        self.require(8, entry.wave_size.is_some_and(|size| size.max != 0) || entry.node.is_some());
    }
}
