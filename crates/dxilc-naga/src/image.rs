//! Textures: samples, gathers, loads, stores, atomics and queries.

use dxilc_ir::{CastOp, Result, Type, Value};
use dxilc_spec::{AtomicOp, DxOp, ResourceKind};
use naga::{
    AtomicFunction, Expression, ImageClass, ImageDimension, ImageQuery, Scalar, ScalarKind,
    TypeInner,
};
use smallvec::smallvec;

use crate::code::{Code, Values};
use crate::function::{Emitter, Expr};
use crate::resources::texel;
use crate::types::scalar_type;

/// WGSL clamps a sample's bias to this; Direct3D leaves any other undefined.
const BIAS_RANGE: [f64; 2] = [-16.0, 15.99];

#[derive(Clone, Copy)]
struct Texture {
    handle: Value,
    kind: ResourceKind,
    class: ImageClass,
}

pub(crate) fn texture_kind(
    dimension: ImageDimension,
    arrayed: bool,
    class: ImageClass,
) -> Option<ResourceKind> {
    use ImageDimension::*;
    use ResourceKind::*;
    let [single, array] = match (dimension, class.is_multisampled()) {
        (D1, false) => [Texture1D, Texture1DArray],
        (D2, false) => [Texture2D, Texture2DArray],
        (D2, true) => [Texture2DMS, Texture2DMSArray],
        (D3, false) if !arrayed => [Texture3D; 2],
        (Cube, false) => [TextureCube, TextureCubeArray],
        _ => return None,
    };
    Some(if arrayed { array } else { single })
}

impl Emitter<'_, '_> {
    fn texture(&self, image: Expr) -> Result<Texture> {
        if let TypeInner::Image { dim, arrayed, class } = *self.inner(image)
            && let Some(kind) = texture_kind(dim, arrayed, class)
        {
            return Ok(Texture { handle: self.value(image)?, kind, class });
        }
        Err(self.unsupported("textures of this shape"))
    }

    /// The lanes of the expressions that are given, as `f32` or `i32`, then `undef` up to `count`.
    fn operands(&mut self, parts: &[Option<Expr>], scalar: Scalar, count: usize) -> Result<Values> {
        let mut lanes = Values::new();
        for &part in parts.iter().flatten() {
            let (value, from) = (self.value(part)?, self.inner(part).scalar().unwrap_or(scalar));
            let value = self.code.convert(value, from, scalar);
            lanes.extend(self.code.members(value));
        }
        lanes.resize(count, self.code.undef(scalar_type(scalar)));
        Ok(lanes)
    }

    pub(crate) fn image_expression(&mut self, result: Expr) -> Result<Value> {
        match self.function.expressions[result] {
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                let texture = self.texture(image)?;
                if texture.class == ImageClass::External {
                    return self.load_external(texture.handle, self.value(coordinate)?);
                }
                let level = self.operands(&[sample.or(level)], Scalar::I32, 1)?[0];
                let coordinates =
                    self.operands(&[Some(coordinate), array_index], Scalar::I32, 3)?;
                Ok(self.image_load(texture, level, &coordinates))
            }
            Expression::ImageQuery { image, query } => {
                self.image_query(self.texture(image)?, query)
            }
            Expression::ImageSample { image, sampler, coordinate, clamp_to_edge: true, .. } => {
                let (texture, sampler, position) =
                    (self.texture(image)?, self.value(sampler)?, self.value(coordinate)?);
                if texture.class == ImageClass::External {
                    return self.sample_external(texture.handle, sampler, position);
                }
                let corners = [0.0, 1.0].map(|it| self.code.float_like(position, it));
                Ok(self.code.sample_within(texture.handle, sampler, position, corners))
            }
            _ => self.image_sample(result),
        }
    }

    fn image_sample(&mut self, result: Expr) -> Result<Value> {
        let Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            ..
        } = self.function.expressions[result]
        else {
            return Err(self.unsupported("texture operations of this kind"));
        };
        let texture = self.texture(image)?;
        let mut operands: Values = smallvec![texture.handle, self.value(sampler)?];
        operands.extend(self.operands(&[Some(coordinate), array_index], Scalar::F32, 4)?);
        let mut offsets =
            self.operands(&[offset], Scalar::I32, if gather.is_some() { 2 } else { 3 })?;
        if offset.is_none() {
            offsets.iter_mut().take(texture.kind.offset_count()).for_each(|it| *it = Value::ZERO);
        }
        operands.extend(offsets);
        operands.extend(gather.map(|channel| self.code.i32(channel.index())));
        operands.extend(self.optional(depth_ref)?);
        let op = match (gather, depth_ref) {
            (Some(_), None) => DxOp::TextureGather,
            (Some(_), Some(_)) => DxOp::TextureGatherCmp,
            (None, _) => self.level_operands(level, depth_ref.is_some(), &mut operands)?,
        };
        let (scalar, lanes) = texel(texture.class);
        if scalar.kind != ScalarKind::Float && gather.is_none() {
            self.unit.require(7, "samples of integer textures", self.code.origin)?;
        }
        self.unit.require(op.info().since.minor, "samples of this kind", self.code.origin)?;
        let texels = self.code.dx(op, scalar_type(scalar), &operands);
        Ok(self.code.leading(texels, if gather.is_some() { 4 } else { lanes }))
    }

    /// Adds the operands that choose a sample's level, and gives the op that takes them.
    fn level_operands(
        &mut self,
        level: naga::SampleLevel,
        compares: bool,
        operands: &mut Values,
    ) -> Result<DxOp> {
        use DxOp::*;
        let [plain, comparing] = match level {
            naga::SampleLevel::Auto => [Sample, SampleCmp],
            naga::SampleLevel::Zero => {
                operands.extend((!compares).then(|| self.code.cx.zero(Type::F32).into()));
                return Ok(if compares { SampleCmpLevelZero } else { SampleLevel });
            }
            naga::SampleLevel::Exact(level) => {
                operands.extend(self.operands(&[Some(level)], Scalar::F32, 1)?);
                return Ok(if compares { SampleCmpLevel } else { SampleLevel });
            }
            naga::SampleLevel::Bias(bias) => {
                let bias = self.operands(&[Some(bias)], Scalar::F32, 1)?[0];
                let [low, high] = BIAS_RANGE.map(|end| self.code.float_like(bias, end));
                operands.push(self.code.clamp(ScalarKind::Float, bias, low, high));
                [SampleBias, SampleCmpBias]
            }
            naga::SampleLevel::Gradient { x, y } => {
                operands.extend(self.operands(&[Some(x)], Scalar::F32, 3)?);
                operands.extend(self.operands(&[Some(y)], Scalar::F32, 3)?);
                [SampleGrad, SampleCmpGrad]
            }
        };
        let no_clamp = self.code.undef(Type::F32);
        operands.push(no_clamp);
        Ok(if compares { comparing } else { plain })
    }

    fn image_load(&mut self, texture: Texture, mut level: Value, coordinates: &[Value]) -> Value {
        let is_storage = matches!(texture.class, ImageClass::Storage { .. });
        if !is_storage && level == self.code.undef(Type::I32) {
            level = Value::ZERO;
        }
        let (scalar, lanes) = texel(texture.class);
        let lane = scalar_type(scalar);
        let overload = if lane == Type::I64 { Type::I32 } else { lane };
        let texels = self.code.load_texel(texture.handle, overload, level, coordinates);
        if !is_storage || lanes == 4 {
            return self.code.leading(texels, lanes);
        }
        let words = self.code.leading(texels, u32::from(scalar.width) / 4);
        let red =
            if lane == Type::I64 { self.code.cast(CastOp::Bitcast, words, lane) } else { words };
        let zero = self.code.int_like(red, 0);
        let one = if lane.is_float() {
            self.code.float_like(red, 1.0)
        } else {
            self.code.int_like(red, 1)
        };
        self.code.vector(&[red, zero, zero, one])
    }

    fn image_query(&mut self, texture: Texture, query: ImageQuery) -> Result<Value> {
        if texture.class == ImageClass::External {
            return self.external_size(texture.handle);
        }
        let level = match query {
            _ if texture.kind.is_multisampled() => self.code.undef(Type::I32),
            ImageQuery::Size { level: Some(level) } => {
                self.operands(&[Some(level)], Scalar::I32, 1)?[0]
            }
            _ => Value::ZERO,
        };
        let dimensions = self.code.dx(DxOp::GetDimensions, Type::VOID, &[texture.handle, level]);
        let axes = if texture.kind.is_cube() { 2 } else { texture.kind.gradient_count() as u32 };
        Ok(match query {
            ImageQuery::Size { .. } => self.code.leading(dimensions, axes),
            ImageQuery::NumLayers => self.code.extract(dimensions, axes),
            ImageQuery::NumLevels | ImageQuery::NumSamples => self.code.extract(dimensions, 3),
        })
    }

    pub(crate) fn image_store(
        &mut self,
        image: Expr,
        coordinate: Expr,
        layer: Option<Expr>,
        value: Expr,
    ) -> Result<()> {
        let (texture, value) = (self.texture(image)?, self.value(value)?);
        let mut operands: Values = smallvec![texture.handle];
        operands.extend(self.operands(&[Some(coordinate), layer], Scalar::I32, 3)?);
        let mut lanes = self.code.members(value);
        lanes.truncate(texel(texture.class).1 as usize);
        if self.code.type_of(lanes[0]) == Type::I64 {
            let words = self.code.cx.types.vector(Type::I32, 2);
            let words = self.code.cast(CastOp::Bitcast, lanes[0], words);
            lanes = self.code.members(words);
        }
        // A typed store must write all four components.
        operands.extend(lanes.iter().copied().cycle().take(4));
        operands.push(self.code.i8(0b1111));
        let overload = self.code.type_of(lanes[0]);
        self.code.dx(DxOp::TextureStore, overload, &operands);
        Ok(())
    }

    pub(crate) fn image_atomic(
        &mut self,
        image: Expr,
        coordinate: Expr,
        layer: Option<Expr>,
        function: AtomicFunction,
        value: Expr,
    ) -> Result<()> {
        let (is_signed, mut value) = (self.kind(value) == ScalarKind::Sint, self.value(value)?);
        self.require_atomic(value)?;
        let op = match function {
            AtomicFunction::Add => AtomicOp::Add,
            AtomicFunction::Subtract => {
                value = self.code.negate(value);
                AtomicOp::Add
            }
            AtomicFunction::And => AtomicOp::And,
            AtomicFunction::InclusiveOr => AtomicOp::Or,
            AtomicFunction::ExclusiveOr => AtomicOp::Xor,
            AtomicFunction::Min => {
                if is_signed {
                    AtomicOp::IMin
                } else {
                    AtomicOp::UMin
                }
            }
            AtomicFunction::Max => {
                if is_signed {
                    AtomicOp::IMax
                } else {
                    AtomicOp::UMax
                }
            }
            AtomicFunction::Exchange { .. } => {
                return Err(self.unsupported("atomic exchanges of texels"));
            }
        };
        let mut operands: Values = smallvec![self.value(image)?, self.code.i32(op.code())];
        operands.extend(self.operands(&[Some(coordinate), layer], Scalar::I32, 3)?);
        operands.push(value);
        let overload = self.code.type_of(value);
        self.code.dx(DxOp::AtomicBinOp, overload, &operands);
        Ok(())
    }
}

impl Code<'_> {
    /// The first fields of an op's result, as a vector.
    pub(crate) fn leading(&mut self, result: Value, count: u32) -> Value {
        let lanes: Values = (0..count).map(|index| self.extract(result, index)).collect();
        self.vector(&lanes)
    }

    pub(crate) fn load_texel(
        &mut self,
        handle: Value,
        overload: Type,
        level: Value,
        coordinates: &[Value],
    ) -> Value {
        let mut operands: Values = smallvec![handle, level];
        operands.extend_from_slice(coordinates);
        operands.resize(DxOp::TextureLoad.info().class.params.len(), self.undef(Type::I32));
        self.dx(DxOp::TextureLoad, overload, &operands)
    }

    /// The size of a 2D texture's first level.
    pub(crate) fn size_2d(&mut self, handle: Value) -> Value {
        let dimensions = self.dx(DxOp::GetDimensions, Type::VOID, &[handle, Value::ZERO]);
        self.leading(dimensions, 2)
    }

    /// Samples a 2D texture's first level, at least half a texel inside a rectangle.
    pub(crate) fn sample_within(
        &mut self,
        handle: Value,
        sampler: Value,
        position: Value,
        [low, high]: [Value; 2],
    ) -> Value {
        let size = self.size_2d(handle);
        let (half, size) =
            (self.float_like(position, 0.5), self.cast_lanes(CastOp::UiToFp, size, Type::F32));
        let margin = self.div(half, size);
        let (low, high) = (self.add(low, margin), self.sub(high, margin));
        let position = self.clamp(ScalarKind::Float, position, low, high);
        let [x, y] = [0, 1].map(|axis| self.member(position, axis));
        let [no_float, no_int] = [Type::F32, Type::I32].map(|ty| self.undef(ty));
        let level = self.cx.zero(Type::F32).into();
        let operands =
            [handle, sampler, x, y, no_float, no_float, Value::ZERO, Value::ZERO, no_int, level];
        let texels = self.dx(DxOp::SampleLevel, Type::F32, &operands);
        self.leading(texels, 4)
    }
}
