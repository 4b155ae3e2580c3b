//! `texture_external`: one plane of RGBA, or two or three of YCbCr, and a cbuffer that says which.

use dxilc_ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Op, Result, Type, Value};
use naga::{ScalarKind, TypeInner};

use crate::code::Code;
use crate::function::Emitter;

/// The members of naga's `NagaExternalTextureParams`, in order.
#[derive(Clone, Copy)]
enum Parameter {
    YuvMatrix,
    GamutMatrix,
    SourceTransfer,
    TargetTransfer,
    SampleTransform,
    LoadTransform,
    Size,
    PlaneCount,
}

impl Emitter<'_, '_> {
    fn parameter(&mut self, texture: Value, parameter: Parameter) -> Result<Value> {
        let types = &self.module.types;
        let member =
            match self.module.special_types.external_texture_params.map(|ty| &types[ty].inner) {
                Some(TypeInner::Struct { members, .. }) => members.get(parameter as usize),
                _ => None,
            };
        let member =
            member.ok_or_else(|| self.error("the module lacks the external texture types"))?;
        let handle = self.code.member(texture, 3);
        let (start, ty) =
            (self.cbuffer_start(handle), self.unit.types.value(self.code.cx, member.ty)?);
        Ok(self.load_from_buffer(&types[member.ty].inner, ty, start, member.offset))
    }

    /// The size in the parameters, or that of the first plane if they give none.
    pub(crate) fn external_size(&mut self, texture: Value) -> Result<Value> {
        let given = self.parameter(texture, Parameter::Size)?;
        let code = &mut self.code;
        let (either, plane) = (code.reduce(BinaryOp::Or, given), code.member(texture, 0));
        let (is_given, whole) =
            (code.compare_int(IntPredicate::Ne, either, 0), code.size_2d(plane));
        Ok(code.select(is_given, given, whole))
    }

    pub(crate) fn load_external(&mut self, texture: Value, position: Value) -> Result<Value> {
        let (size, transform) =
            (self.external_size(texture)?, self.parameter(texture, Parameter::LoadTransform)?);
        let code = &mut self.code;
        let last = code.with_int(BinaryOp::Sub, size, 1);
        let position = code.min(ScalarKind::Uint, position, last);
        let position = code.cast_lanes(CastOp::UiToFp, position, Type::F32);
        let position = code.transform_point(transform, position);
        let position = code.apply("llvm.roundeven", &[position]);
        let first = code.member(texture, 0);
        self.combine_planes(texture, |code, index, plane| {
            let mut position = position;
            if index != 0 {
                let [own, full] = [plane, first].map(|plane| {
                    let size = code.size_2d(plane);
                    code.cast_lanes(CastOp::UiToFp, size, Type::F32)
                });
                let scaled = code.mul(position, own);
                position = code.div(scaled, full);
            }
            let position = code.cast_lanes(CastOp::FpToUi, position, Type::I32);
            let coordinates = code.members(position);
            let texel = code.load_texel(plane, Type::F32, Value::ZERO, &coordinates);
            code.leading(texel, 4)
        })
    }

    pub(crate) fn sample_external(
        &mut self,
        texture: Value,
        sampler: Value,
        position: Value,
    ) -> Result<Value> {
        let transform = self.parameter(texture, Parameter::SampleTransform)?;
        let code = &mut self.code;
        let [zero, one] = [0.0, 1.0].map(|it| code.float_like(position, it));
        let [position, a, b] = [position, zero, one].map(|it| code.transform_point(transform, it));
        let corners = [code.min(ScalarKind::Float, a, b), code.max(ScalarKind::Float, a, b)];
        self.combine_planes(texture, |code, _, plane| {
            code.sample_within(plane, sampler, position, corners)
        })
    }

    /// The colour from as many planes as there are, each read by `read`.
    fn combine_planes(
        &mut self,
        texture: Value,
        read: impl Fn(&mut Code, u32, Value) -> Value,
    ) -> Result<Value> {
        let count = self.parameter(texture, Parameter::PlaneCount)?;
        let read = |code: &mut Code, index| {
            let plane = code.member(texture, index);
            read(code, index, plane)
        };
        let first = read(&mut self.code, 0);
        self.unless_planes(count, 1, first, |this| {
            let second = read(&mut this.code, 1);
            let green = this.code.member(second, 1);
            let cr = this.unless_planes(count, 2, green, |this| {
                let third = read(&mut this.code, 2);
                Ok(this.code.member(third, 0))
            })?;
            let [y, cb] = [first, second].map(|texel| this.code.member(texel, 0));
            this.yuv_to_rgba(texture, [y, cb, cr])
        })
    }

    /// `value` if there are this many planes, and else what `otherwise` computes.
    fn unless_planes(
        &mut self,
        count: Value,
        planes: u64,
        value: Value,
        otherwise: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let (before, more, end) = (self.code.block, self.new_block(), self.new_block());
        let is_all = self.code.compare_int(IntPredicate::Eq, count, planes);
        self.code.branch(is_all, end, more);
        self.code.start(more);
        let incoming = [value, before.into(), otherwise(self)?, self.code.block.into()];
        self.code.jump(end);
        self.code.start(end);
        let ty = self.code.type_of(value);
        Ok(self.code.inst(Op::Phi, ty, &incoming).into())
    }

    fn yuv_to_rgba(&mut self, texture: Value, yuv: [Value; 3]) -> Result<Value> {
        let (to_rgb, gamut) = (
            self.parameter(texture, Parameter::YuvMatrix)?,
            self.parameter(texture, Parameter::GamutMatrix)?,
        );
        let source = self.parameter(texture, Parameter::SourceTransfer)?;
        let target = self.parameter(texture, Parameter::TargetTransfer)?;
        let code = &mut self.code;
        let yuv = code.vector(&yuv);
        let rgba = code.transform_point(to_rgb, yuv);
        let rgb = code.swizzle(rgba, &[0, 1, 2]);
        let linear = code.decode(source, rgb);
        let linear = code.transform(gamut, linear);
        let rgb = code.encode(target, linear);
        Ok(code.with_one(rgb))
    }
}

impl Code<'_> {
    fn with_one(&mut self, vector: Value) -> Value {
        let mut lanes = self.members(vector);
        lanes.push(self.float_like(lanes[0], 1.0));
        self.vector(&lanes)
    }

    fn transform_point(&mut self, matrix: Value, point: Value) -> Value {
        let homogeneous = self.with_one(point);
        self.transform(matrix, homogeneous)
    }

    /// A transfer function's `a`, `b`, `g` and `k`, then 1, each for three channels.
    fn coefficients(&mut self, transfer: Value) -> [Value; 5] {
        let [a, b, g, k] = [0, 1, 2, 3].map(|index| {
            let coefficient = self.member(transfer, index);
            self.splat(coefficient, 3)
        });
        [a, b, g, k, self.float_like(a, 1.0)]
    }

    /// `x < k * b ? x / k : pow((x + a - 1) / a, g)`
    fn decode(&mut self, transfer: Value, x: Value) -> Value {
        let [a, b, g, k, one] = self.coefficients(transfer);
        let (knee, line, bias) = (self.mul(k, b), self.div(x, k), self.sub(a, one));
        let biased = self.add(x, bias);
        let base = self.div(biased, a);
        let (is_low, curve) =
            (self.fcmp(FloatPredicate::Olt, x, knee), self.apply("llvm.pow", &[base, g]));
        self.select(is_low, line, curve)
    }

    /// `x < b ? k * x : a * pow(x, 1 / g) + (1 - a)`
    fn encode(&mut self, transfer: Value, x: Value) -> Value {
        let [a, b, g, k, one] = self.coefficients(transfer);
        let (line, exponent, bias) = (self.mul(k, x), self.div(one, g), self.sub(one, a));
        let power = self.apply("llvm.pow", &[x, exponent]);
        let (is_low, curve) = (self.fcmp(FloatPredicate::Olt, x, b), self.mad(a, power, bias));
        self.select(is_low, line, curve)
    }
}
