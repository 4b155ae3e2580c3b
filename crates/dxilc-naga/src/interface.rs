//! The code that reads an entry point's inputs and writes its outputs.

use dxilc_ir::{BinaryOp, IntPredicate, Result, Type, Value};
use dxilc_spec::{DxOp, Semantic};
use naga::{Binding, BuiltIn, EntryPoint, Interpolation};

use crate::code::Values;
use crate::function::Emitter;
use crate::signature::{Element, Signatures, Varying, varyings};
use crate::types::scalar_type;
use crate::workgroup::thread_count;

impl Emitter<'_, '_> {
    /// The values of the entry point's arguments.
    pub(crate) fn read_inputs(
        &mut self,
        entry: &EntryPoint,
        signatures: &Signatures,
    ) -> Result<Values> {
        if signatures.results.iter().any(|it| it.built_in() == Some(BuiltIn::PointSize)) {
            return Err(self.unsupported("point sizes"));
        }
        if signatures.inputs.iter().chain(&signatures.outputs).any(|it| it.scalar.width == 8) {
            return Err(self.unsupported("64-bit inputs and outputs"));
        }
        let mut arguments = Values::new();
        for argument in &entry.function.arguments {
            let parts = varyings(self.module, argument.ty, &argument.binding);
            let parts = parts
                .map(|it| self.input(it, entry, &signatures.inputs))
                .collect::<Result<Values>>()?;
            let ty = self.unit.types.value(self.code.cx, argument.ty)?;
            arguments.push(if argument.binding.is_some() {
                parts[0]
            } else {
                self.code.construct(ty, &parts)
            });
        }
        Ok(arguments)
    }

    fn input(
        &mut self,
        varying: Varying,
        entry: &EntryPoint,
        elements: &[Element],
    ) -> Result<Value> {
        let ty = self.unit.types.value(self.code.cx, varying.ty)?;
        if let Some(built_in) = varying.built_in()
            && let Some(value) = self.computed_input(built_in, entry)?
        {
            return Ok(value);
        }
        let rows = || (0..).zip(elements).filter(|(_, it)| it.varying.binding == varying.binding);
        if rows().next().is_none() {
            let name = varying.built_in().map(|it| format!("{it:?}")).unwrap_or_default();
            return Err(self.error(&format!("Direct3D has no built-in input `{name}`")));
        }
        let read = |this: &mut Self, op, vertex| -> Values {
            rows().flat_map(|(id, element)| this.read_element(op, id, element, vertex)).collect()
        };
        if let Binding::Location { interpolation: Some(Interpolation::PerVertex), .. } =
            varying.binding
        {
            self.unit.require(1, "per-vertex inputs", self.code.origin)?;
            let vertices = [0, 1, 2].map(|vertex| {
                let vertex = self.code.i8(vertex);
                let lanes = read(self, DxOp::AttributeAtVertex, vertex);
                self.code.vector(&lanes)
            });
            return Ok(self.code.join(ty, &vertices));
        }
        let no_vertex = self.code.undef(Type::I32);
        let mut lanes = read(self, DxOp::LoadInput, no_vertex);
        if let Some(built_in) = varying.built_in() {
            self.adjust_input(built_in, &mut lanes)?;
        }
        Ok(if self.code.cx.types.member_count(ty).is_some() {
            self.code.join(ty, &lanes)
        } else {
            lanes[0]
        })
    }

    fn read_element(&mut self, op: DxOp, id: u32, element: &Element, vertex: Value) -> Values {
        let lane = scalar_type(element.scalar);
        let (id, overload) = (self.code.i32(id), if lane == Type::I1 { Type::I32 } else { lane });
        let lanes = (0..element.columns).map(|column| {
            let column = self.code.i8(column);
            let value = self.code.dx(op, overload, &[id, Value::ZERO, column, vertex]);
            if lane == Type::I1 { self.code.compare_int(IntPredicate::Ne, value, 0) } else { value }
        });
        lanes.collect()
    }

    /// Turns a system value into what WGSL defines.
    fn adjust_input(&mut self, built_in: BuiltIn, lanes: &mut [Value]) -> Result<()> {
        match (built_in, lanes) {
            (BuiltIn::Position { .. }, [.., w]) => {
                let one = self.code.float_like(*w, 1.0);
                *w = self.code.div(one, *w);
            }
            (BuiltIn::VertexIndex | BuiltIn::InstanceIndex, [index])
                if self.unit.options.special_constants.is_some() =>
            {
                let first = self.special_constant((built_in == BuiltIn::InstanceIndex).into());
                *index = self.code.add(*index, first);
            }
            (BuiltIn::Barycentric { .. }, _) => {
                self.unit.require(1, "barycentric coordinates", self.code.origin)?
            }
            _ => {}
        }
        Ok(())
    }

    /// A built-in input that is not loaded from the signature.
    fn computed_input(&mut self, built_in: BuiltIn, entry: &EntryPoint) -> Result<Option<Value>> {
        let scalar = |this: &mut Self, op| this.code.dx(op, Type::I32, &[]);
        let of_wave = |this: &mut Self, op| this.code.dx(op, Type::VOID, &[]);
        let ids = |this: &mut Self, op| {
            this.per_axis(|this, axis| {
                let axis = this.code.i32(axis);
                this.code.dx(op, Type::I32, &[axis])
            })
        };
        Ok(Some(match built_in {
            BuiltIn::GlobalInvocationId => ids(self, DxOp::ThreadId),
            BuiltIn::LocalInvocationId => ids(self, DxOp::ThreadIdInGroup),
            BuiltIn::WorkGroupId => ids(self, DxOp::GroupId),
            BuiltIn::LocalInvocationIndex => scalar(self, DxOp::FlattenedThreadIdInGroup),
            BuiltIn::WorkGroupSize => {
                self.per_axis(|this, axis| this.code.i32(entry.workgroup_size[axis as usize]))
            }
            BuiltIn::NumWorkGroups => self.per_axis(Self::special_constant),
            BuiltIn::SampleIndex => scalar(self, DxOp::SampleIndex),
            BuiltIn::SampleMask => scalar(self, DxOp::Coverage),
            BuiltIn::ViewIndex => {
                self.unit.require(1, "view indices", self.code.origin)?;
                scalar(self, DxOp::ViewID)
            }
            BuiltIn::SubgroupSize => of_wave(self, DxOp::WaveGetLaneCount),
            BuiltIn::SubgroupInvocationId => of_wave(self, DxOp::WaveGetLaneIndex),
            BuiltIn::SubgroupId => {
                let thread = scalar(self, DxOp::FlattenedThreadIdInGroup);
                let size = of_wave(self, DxOp::WaveGetLaneCount);
                self.code.div(thread, size)
            }
            BuiltIn::NumSubgroups => {
                let size = of_wave(self, DxOp::WaveGetLaneCount);
                let rounded_up = self.code.with_int(
                    BinaryOp::Add,
                    size,
                    thread_count(entry).saturating_sub(1).into(),
                );
                self.code.div(rounded_up, size)
            }
            _ => return Ok(None),
        }))
    }

    fn per_axis(&mut self, each: impl Fn(&mut Self, u32) -> Value) -> Value {
        let lanes = [0, 1, 2].map(|axis| each(self, axis));
        self.code.vector(&lanes)
    }

    pub(crate) fn write_outputs(&mut self, signatures: &Signatures, result: Value) {
        let code = &mut self.code;
        for (id, element) in (0..).zip(&signatures.outputs) {
            let value = element.varying.member.map_or(result, |member| code.member(result, member));
            let is_distance =
                matches!(element.semantic, Semantic::ClipDistance | Semantic::CullDistance);
            let skipped = if is_distance { 4 * element.index as usize } else { 0 };
            for (column, lane) in
                (0..element.columns).zip(code.members(value).into_iter().skip(skipped))
            {
                let operands = [code.i32(id), Value::ZERO, code.i8(column), lane];
                code.dx(DxOp::StoreOutput, scalar_type(element.scalar), &operands);
            }
        }
    }
}
