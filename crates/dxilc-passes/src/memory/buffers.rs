//! Resources as memory. Neighbouring scalars within a block share one load or store.

use dxilc_ir::{BinaryOp, Op, Origin, Type, Value};
use dxilc_spec::{DxOp, ResourceClass, ResourceKind};

use super::raw::{load_words, raw_coordinates, store_words};
use super::rearrange::{Rearranged, rearrange};
use super::split::{self, Atomic, Memory};
use super::texel::{Texel, padded};
use super::{Access, alignment, atomics, term_alignment};
use crate::edit::{Address, Editor, Shape, Values};

/// How many recent loads a new one may join.
const WINDOW: usize = 16;

/// A load, of which more components can still be taken.
struct OpenLoad {
    start: Address,
    ty: Type,
    result: Value,
}

/// A store that waits for more components.
struct OpenStore {
    start: Address,
    shape: Shape,
    ty: Type,
    lanes: [Option<Value>; 4],
    origin: Origin,
}

#[derive(Default)]
pub(super) struct Buffers {
    loads: Vec<OpenLoad>,
    store: Option<OpenStore>,
}

impl Buffers {
    /// Ends all sharing, ahead of something that may read or write a resource.
    pub(super) fn settle(&mut self, ed: &mut Editor) {
        self.flush(ed);
        self.loads.clear();
    }

    fn flush(&mut self, ed: &mut Editor) {
        let Some(OpenStore { start, shape, ty, lanes, origin }) = self.store.take() else { return };
        let origin = std::mem::replace(&mut ed.origin, origin);
        if shape.ty.kind.is_typed() {
            let (texel, mut old) = (texel(ed, &start), None);
            let mut lane = |index: u8| {
                lanes[usize::from(index)].unwrap_or_else(|| {
                    let old = *old.get_or_insert_with(|| texel.load(ed, ty, None, &[]));
                    Texel::lane(ed, old, ty, index.into())
                })
            };
            let lanes: Values = (0..shape.ty.component_count).map(&mut lane).collect();
            texel.store(ed, &lanes);
        } else {
            store_words(ed, &start, &lanes.into_iter().flatten().collect::<Values>());
        }
        ed.origin = origin;
    }

    pub(super) fn lower(&mut self, ed: &mut Editor, mut access: Access) {
        let element = ed.operands(access.address.root.as_inst().unwrap_or(access.inst));
        let Some(shape) = ed.element_shape(access.address.root) else { return };
        let kind = shape.ty.kind;
        if ed.body[access.inst].op != Op::Load && shape.ty.class != ResourceClass::Uav {
            ed.refuse(access.ty, "this resource is read-only");
            return;
        }
        let is_flat = matches!(kind, ResourceKind::RawBuffer | ResourceKind::CBuffer);
        let wanted = if kind == ResourceKind::CBuffer { 0 } else { kind.coordinate_count().min(1) };
        let is_addressable = is_flat || kind.is_typed() || kind == ResourceKind::StructuredBuffer;
        if !is_addressable || element.len() <= wanted {
            ed.refuse(access.ty, "this resource cannot be accessed through such a pointer");
            return;
        }
        if is_flat && !(kind == ResourceKind::RawBuffer && shape.is_rearranged) {
            // Direct3D wants a byte address to suit what is accessed there.
            if element.len() > 1 {
                access.align = access.align.min(1 << ed.bytes(access.ty).min(8).ilog2());
            }
            access.address.root = element[0];
            access.address.terms.extend(element.get(1).map(|&bytes| (bytes, 1)));
            peel(ed, &mut access.address);
            access.align = access.align.max(alignment(ed, &access.address));
        }
        let memory = &mut Resource { buffers: self, shape };
        match shape.contents.filter(|_| shape.is_rearranged) {
            Some(contents) => memory.lower_rearranged(ed, contents, &access),
            None => super::lower(ed, memory, &access),
        }
    }
}

/// Moves constant terms and factors out of the indices, where neighbours can be told by them.
fn peel(ed: &Editor, address: &mut Address) {
    let constant = &mut address.constant;
    address.terms.retain(|(index, scale)| {
        loop {
            let is_disjoint = |it: &(Value, u64)| ed.possible_bits(it.0) & it.1 == 0;
            let added = ed.with_constant(BinaryOp::Add, *index);
            let added =
                added.or_else(|| ed.with_constant(BinaryOp::Or, *index).filter(is_disjoint));
            let shifted =
                ed.with_constant(BinaryOp::Shl, *index).map(|it| (it.0, 1 << (it.1 % 32)));
            if let Some(bytes) = ed.bits(*index).or(added.map(|it| it.1)) {
                *constant = constant.wrapping_add_unsigned(scale.wrapping_mul(bytes as u32));
                let Some((rest, _)) = added else { return false };
                *index = rest;
            } else if let Some((rest, factor)) = shifted.or(ed.with_constant(BinaryOp::Mul, *index))
            {
                (*index, *scale) = (rest, scale.wrapping_mul(factor as u32));
            } else {
                return true;
            }
            // Unfolded code may hold long chains.
            if !ed.optimizes() {
                return true;
            }
        }
    });
}

fn texel(ed: &Editor, address: &Address) -> Texel {
    let operands = ed.definition(address.root).map_or(&[][..], |it| it.1);
    Texel { handle: operands[0], coordinates: operands[1..].into() }
}

/// Which component of an access at `start` lies at `address`.
fn lane_at(start: &Address, address: &Address, bytes: u32) -> Option<u32> {
    let distance = address.constant.wrapping_sub(start.constant) as u32;
    let is_near = start.root == address.root && start.terms == address.terms;
    (is_near && distance.is_multiple_of(bytes)).then_some(distance / bytes)
}

fn start_of(address: &Address) -> Address {
    Address { root: address.root, constant: 0, terms: Default::default() }
}

struct Resource<'a> {
    buffers: &'a mut Buffers,
    shape: Shape,
}

impl Resource<'_> {
    /// An access may span several scalars, which are neighbours no longer.
    fn lower_rearranged(&mut self, ed: &mut Editor, contents: Type, access: &Access) {
        let (total, stored) = (ed.bytes(access.ty), ed.body.operands(access.inst).get(1).copied());
        let (mut done, mut pieces) = (0, Vec::new());
        while done < total {
            let (address, length) =
                match rearrange(ed, self.shape.ty.kind, contents, &access.address.moved(done)) {
                    Rearranged::At(address, length) => (address, length.min(total - done)),
                    Rearranged::Padding => {
                        done += 1;
                        continue;
                    }
                    Rearranged::Unclear => {
                        ed.refuse(
                            access.ty,
                            "this offset does not follow the type of the buffer's contents",
                        );
                        return;
                    }
                };
            let align = alignment(ed, &address);
            if length == total {
                return super::lower(ed, self, &Access { address, align, ..*access });
            }
            let ty = ed.cx.types.int(length * 8);
            match stored {
                Some(value) => {
                    let piece = ed.slice(value, done * 8, ty);
                    split::store(ed, self, &address, piece, align);
                }
                None => pieces.push((done * 8, split::load(ed, self, &address, ty, align))),
            }
            done += length;
        }
        match ed.body[access.inst].op {
            Op::Store => {}
            Op::Load => {
                let value = ed.join(&pieces, access.ty);
                ed.body.replace(access.inst, value);
            }
            _ => {
                _ = ed.refuse(access.ty, "an atomic operation must be on one member of the element")
            }
        }
    }

    /// The validator refuses a constant offset past the end of a cbuffer or an element.
    fn is_outside(&self, ed: &Editor, address: &Address, ty: Type) -> bool {
        let size = match self.shape.ty.kind {
            ResourceKind::RawBuffer => return false,
            ResourceKind::CBuffer => self.shape.ty.size.div_ceil(16).saturating_mul(16),
            ResourceKind::StructuredBuffer => self.shape.ty.size,
            _ => u32::from(self.shape.ty.component_count) * ed.bytes(ty),
        };
        address.terms.is_empty() && address.constant as u32 >= size
    }

    /// The load that starts at `start`.
    fn open_load(
        &mut self,
        start: Address,
        ty: Type,
        load: impl FnOnce(&Address) -> Value,
    ) -> Value {
        let mut recent = self.buffers.loads.iter().rev().take(WINDOW);
        if let Some(open) = recent.find(|open| open.ty == ty && open.start == start) {
            return open.result;
        }
        let result = load(&start);
        self.buffers.loads.push(OpenLoad { start, ty, result });
        result
    }

    fn read_row(&mut self, ed: &mut Editor, address: &Address, ty: Type) -> Value {
        let bytes = ed.bytes(ty);
        let is_fixed = term_alignment(ed, address) >= 16;
        let within = if is_fixed { address.constant as u32 % 16 } else { 0 };
        let row = self.open_load(address.moved(within.wrapping_neg()), ty, |start| {
            let row = ed.offset_in(start, 16);
            ed.dx(DxOp::CBufferLoadLegacy, ty, &[start.root, row])
        });
        if is_fixed {
            return ed.field(row, within / bytes);
        }
        let lanes: Values = (0..16 / bytes).map(|index| ed.field(row, index)).collect();
        let index = ed.offset_in(address, bytes);
        let index = ed.and(index, 16 / bytes - 1);
        ed.choose(index, &lanes)
    }

    fn read_texel(&mut self, ed: &mut Editor, address: &Address, ty: Type) -> Value {
        let loaded =
            self.open_load(start_of(address), ty, |it| texel(ed, it).load(ed, ty, None, &[]));
        let index = ed.offset_in(address, ed.bytes(ty));
        if let Some(index) = ed.bits(index) {
            return Texel::lane(ed, loaded, ty, index as u32);
        }
        let indices = 0..u32::from(self.shape.ty.component_count);
        let lanes: Values = indices.map(|index| Texel::lane(ed, loaded, ty, index)).collect();
        ed.choose(index, &lanes)
    }

    fn read_raw(&mut self, ed: &mut Editor, address: &Address, ty: Type) -> Value {
        let recent = self.buffers.loads.iter().rev().take(WINDOW).filter(|open| open.ty == ty);
        let near =
            recent.filter_map(|it| Some((it.result, lane_at(&it.start, address, ed.bytes(ty))?)));
        let Some((result, lane)) = near.into_iter().find(|it| it.1 < 4) else {
            let result = self.open_load(address.clone(), ty, |start| {
                let (handle, at) = raw_coordinates(ed, start);
                load_words(ed, handle, at, ty)
            });
            return ed.field(result, 0);
        };
        ed.field(result, lane)
    }
}

impl Memory for Resource<'_> {
    fn unit(&self, ed: &mut Editor, ty: Type, align: u32) -> Type {
        let kind = self.shape.ty.kind;
        if let Some(contents) = self.shape.contents.filter(|_| kind.is_typed()) {
            return ed.cx.types.lanes(contents).0;
        }
        let has_halves = ed.target.has_16_bit_integers;
        let has_doubles = kind == ResourceKind::CBuffer || ed.target.shader_model.at_least(6, 3);
        match ed.width(ty) {
            32 if align >= 4 => ty,
            64 if align >= 8 && has_doubles => ty,
            16 if align >= 2 && has_halves => ty,
            _ if align == 2 && has_halves && ed.bytes(ty).is_multiple_of(2) => Type::I16,
            _ => Type::I32,
        }
    }

    fn read(&mut self, ed: &mut Editor, address: &Address, ty: Type) -> Value {
        if self.shape.ty.class == ResourceClass::Uav {
            self.buffers.flush(ed);
        }
        match self.shape.ty.kind {
            _ if self.is_outside(ed, address, ty) => ed.int(ty, 0),
            ResourceKind::CBuffer => self.read_row(ed, address, ty),
            kind if kind.is_typed() => self.read_texel(ed, address, ty),
            _ => self.read_raw(ed, address, ty),
        }
    }

    fn write(&mut self, ed: &mut Editor, address: &Address, value: Value) {
        let (ty, shape) = (ed.ty(value), self.shape);
        let is_typed = shape.ty.kind.is_typed();
        if self.is_outside(ed, address, ty) {
            return;
        }
        if is_typed && !address.terms.is_empty() {
            let index = ed.offset_in(address, ed.bytes(ty));
            let places = (0..shape.ty.component_count).map(u32::from);
            let places: Vec<_> =
                places.map(|it| (it, start_of(address).moved(it * ed.bytes(ty)))).collect();
            let old: Values = places.iter().map(|it| self.read(ed, &it.1, ty)).collect();
            for ((lane, place), old) in places.into_iter().zip(old) {
                let new = build!(ed, (select (eq index lane) value old));
                self.write(ed, &place, new);
            }
            return;
        }
        let bytes = ed.bytes(ty);
        let lane_in = |open: &OpenStore| {
            let lane =
                lane_at(&open.start, address, bytes).filter(|&it| it < 4 && open.ty == ty)?;
            (is_typed || lane == 0 || open.lanes[lane as usize - 1].is_some())
                .then_some(lane as usize)
        };
        if self.buffers.store.as_ref().and_then(lane_in).is_none() {
            self.buffers.flush(ed);
            let start = if is_typed { start_of(address) } else { address.clone() };
            self.buffers.store =
                Some(OpenStore { start, shape, ty, lanes: [None; 4], origin: ed.origin });
        }
        self.buffers.loads.clear();
        if let Some(open) = &mut self.buffers.store
            && let Some(lane) = lane_in(open)
        {
            open.lanes[lane] = Some(value);
        }
    }

    fn atomic(&mut self, ed: &mut Editor, address: &Address, atomic: Atomic) -> Value {
        self.buffers.settle(ed);
        let (Atomic::Update(_, value) | Atomic::CompareExchange { new: value, .. }) = atomic;
        let (ty, resource) = (ed.ty(value), self.shape.ty);
        let (handle, coordinates) = if resource.kind.is_typed() {
            let Texel { handle, coordinates } = texel(ed, address);
            let is_whole = self.shape.contents.is_some_and(|it| ed.size(it) == ed.bytes(ty));
            if !is_whole || !matches!(ty, Type::I32 | Type::I64) {
                return ed.refuse(
                    ty,
                    "atomics on a typed resource need elements of one 32- or 64-bit scalar",
                );
            }
            (handle, padded(ed, &coordinates, resource.kind.coordinate_count(), 3))
        } else {
            let (handle, at) = raw_coordinates(ed, address);
            (handle, padded(ed, &at, 2, 3))
        };
        let (op, before, after) = match atomic {
            Atomic::Update(op, _) => {
                (DxOp::AtomicBinOp, atomics::native(op).map(|it| ed.i32(it.code())), None)
            }
            Atomic::CompareExchange { expected, .. } => {
                (DxOp::AtomicCompareExchange, None, Some(expected))
            }
        };
        let operands =
            [handle].into_iter().chain(before).chain(coordinates).chain(after).chain([value]);
        ed.dx(op, ty, &operands.collect::<Values>())
    }

    fn is_shared(&self) -> bool {
        true
    }
}
