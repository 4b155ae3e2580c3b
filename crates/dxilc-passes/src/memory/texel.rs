//! Whole elements of textures and typed buffers.

use dxilc_ir::{Type, Value};
use dxilc_spec::{DxOp, ResourceClass};

use crate::edit::{Editor, Values};

#[derive(Clone)]
pub(crate) struct Texel {
    pub handle: Value,
    pub coordinates: Values,
}

/// The overload that carries components of type `ty`.
fn carrier(ed: &Editor, ty: Type) -> Type {
    if ed.width(ty) == 64 { Type::I32 } else { ty }
}

/// The first `used` of `values`, filled up to `count` operands.
pub(super) fn padded(ed: &mut Editor, values: &[Value], used: usize, count: usize) -> Values {
    let mut operands: Values = values.iter().copied().take(used).collect();
    operands.resize(count, ed.unused(Type::I32));
    operands
}

impl Texel {
    /// The op's result, of which [`Self::lane`] takes components of type `ty`.
    pub(crate) fn load(
        &self,
        ed: &mut Editor,
        ty: Type,
        level: Option<Value>,
        offsets: &[Value],
    ) -> Value {
        let resource = ed.shape_of(self.handle).ty;
        let (kind, overload) = (resource.kind, carrier(ed, ty));
        let mut operands = Values::from_slice(&[self.handle]);
        if !kind.is_texture() {
            operands.extend(padded(ed, &self.coordinates, 1, 2));
            return ed.dx(DxOp::BufferLoad, overload, &operands);
        }
        let is_writable = resource.class == ResourceClass::Uav;
        let has_level = !is_writable || kind.is_multisampled();
        let level = level.map_or(Value::ZERO, |level| ed.resize(level, Type::I32));
        operands.extend(padded(ed, &[level], has_level.into(), 1));
        operands.extend(padded(ed, &self.coordinates, kind.coordinate_count(), 3));
        let is_moved = !is_writable && offsets.iter().any(|&it| ed.bits(it) != Some(0));
        operands.extend(padded(ed, offsets, if is_moved { kind.offset_count() } else { 0 }, 3));
        ed.dx(DxOp::TextureLoad, overload, &operands)
    }

    pub(crate) fn lane(ed: &mut Editor, loaded: Value, ty: Type, index: u32) -> Value {
        let words = ed.width(ty).div_ceil(32).max(1);
        if (index + 1) * words > 4 {
            return ed.refuse(ty, "an element of a typed resource has at most four words");
        }
        let word = |at| (at * 32, ed.field(loaded, index * words + at));
        let words: smallvec::SmallVec<[_; 2]> = (0..words).map(word).collect();
        ed.join(&words, ty)
    }

    /// DXIL wants four components whatever the format has, so the first is repeated.
    pub(crate) fn store(&self, ed: &mut Editor, lanes: &[Value]) {
        let (kind, ty) = (ed.shape_of(self.handle).ty.kind, ed.ty(lanes[0]));
        let overload = carrier(ed, ty);
        let starts = (0..ed.width(ty)).step_by(32);
        let words = lanes.iter().flat_map(|&lane| starts.clone().map(move |start| (lane, start)));
        let mut words: Values =
            words.map(|(lane, start)| ed.slice(lane, start, overload)).collect();
        words.resize(4, words[0]);
        let (op, count) =
            if kind.is_texture() { (DxOp::TextureStore, 3) } else { (DxOp::BufferStore, 2) };
        let mut operands = Values::from_slice(&[self.handle]);
        operands.extend(padded(ed, &self.coordinates, kind.coordinate_count(), count));
        operands.extend(words);
        operands.push(ed.int(Type::I8, 15));
        ed.dx(op, overload, &operands);
    }
}
