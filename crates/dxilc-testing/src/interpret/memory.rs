//! Byte-addressed objects, with noise for whatever is undefined and a check for data races.

use dxilc_ir::{Context, Layouts, Type, TypeData};
use num_bigint::BigUint;

use super::value::{Pointer, Scalar, Val};
use super::{Result, fault};

/// Who touches memory, and how.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Access {
    pub thread: usize,
    pub atomic: bool,
}

struct Object {
    bytes: Vec<u8>,
    /// Each byte's last write, and the number of barriers before it.
    writes: Vec<Option<(Access, u32)>>,
    /// Direct3D reads zeros from beyond a buffer and drops writes there.
    is_buffer: bool,
}

pub(super) struct Memory<'a> {
    cx: &'a Context,
    pub layouts: Layouts,
    objects: Vec<Object>,
    /// Stored pointers and handles. Memory holds their indices.
    stored: Vec<Val>,
    barriers: u32,
    noise: fastrand::Rng,
}

pub(super) fn scalar(cx: &Context, ty: Type) -> Option<Scalar> {
    Some(Scalar { width: cx.types.bits(ty)?, is_float: ty.is_float() })
}

pub(super) fn members(cx: &Context, ty: Type) -> impl Iterator<Item = (u32, Type)> {
    (0..).map_while(move |index| Some((index, cx.types.member(ty, index)?)))
}

impl Val {
    pub(super) fn pointer(&self) -> Result<Pointer> {
        match self {
            Self::Pointer(pointer) if pointer.object != Pointer::NULL.object => Ok(*pointer),
            _ => fault("a null or undefined pointer is used"),
        }
    }
}

impl Pointer {
    pub(super) const NULL: Self = Self { object: usize::MAX, offset: 0 };

    pub(super) fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }
}

impl<'a> Memory<'a> {
    pub(super) fn new(cx: &'a Context, noise_seed: u64) -> Self {
        let (layouts, noise) = (Layouts::new(cx), fastrand::Rng::with_seed(noise_seed));
        Self { cx, layouts, objects: Vec::new(), stored: vec![Val::Undefined], barriers: 0, noise }
    }

    pub(super) fn add_buffer(&mut self, bytes: Vec<u8>) -> Pointer {
        self.objects.push(Object { writes: vec![None; bytes.len()], bytes, is_buffer: true });
        Pointer { object: self.objects.len() - 1, offset: 0 }
    }

    /// Makes an object that is not initialized.
    pub(super) fn allocate(&mut self, size: u32) -> Pointer {
        let noise = self.noise_bytes(size);
        let pointer = self.add_buffer(noise);
        self.objects[pointer.object].is_buffer = false;
        pointer
    }

    pub(super) fn contents(&self, object: usize) -> &[u8] {
        &self.objects[object].bytes
    }

    /// Makes all writes so far visible to every thread.
    pub(super) fn synchronize(&mut self) {
        self.barriers += 1;
    }

    fn noise_bytes(&mut self, count: u32) -> Vec<u8> {
        (0..count).map(|_| self.noise.u8(..)).collect()
    }

    /// Replaces the undefined numbers in a value by noise.
    pub(super) fn settle(&mut self, ty: Type, value: &mut Val) {
        let cx = self.cx;
        if let (Val::Undefined, Some(count)) = (&*value, cx.types.member_count(ty)) {
            *value = Val::Many(vec![Val::Undefined; count as usize]);
        }
        match (&mut *value, scalar(cx, ty)) {
            (Val::Many(lanes), _) => {
                members(cx, ty).zip(lanes).for_each(|((_, ty), lane)| self.settle(ty, lane));
            }
            (Val::Undefined, Some(scalar)) => {
                let noise = self.noise_bytes(scalar.width.div_ceil(8));
                *value = Val::from_bits(scalar, BigUint::from_bytes_le(&noise));
            }
            _ => {}
        }
    }

    fn races(&self, object: usize, at: usize, access: Access) -> bool {
        self.objects[object].writes[at].is_some_and(|(other, barriers)| {
            barriers == self.barriers
                && other.thread != access.thread
                && !(other.atomic && access.atomic)
        })
    }

    /// The bytes of an access that lie in its object.
    fn span(&self, pointer: Pointer, len: usize) -> Result<std::ops::Range<usize>> {
        let (object, start) = (&self.objects[pointer.object], pointer.offset as usize);
        if len > 0 && start + len > object.bytes.len() && !object.is_buffer {
            return fault("an access lies outside its object");
        }
        Ok(start..object.bytes.len().min(start + len))
    }

    /// A byte that another thread has written since the last barrier reads as noise.
    pub(super) fn read(&mut self, pointer: Pointer, len: usize, access: Access) -> Result<Vec<u8>> {
        let span = self.span(pointer, len)?;
        let mut bytes = vec![0; len];
        for (byte, at) in bytes.iter_mut().zip(span) {
            let races = !access.atomic && self.races(pointer.object, at, access);
            *byte = if races { self.noise.u8(..) } else { self.objects[pointer.object].bytes[at] };
        }
        Ok(bytes)
    }

    /// An atomic write counts only for the bytes that it changes.
    pub(super) fn write(&mut self, pointer: Pointer, bytes: &[u8], access: Access) -> Result<()> {
        for (&byte, at) in bytes.iter().zip(self.span(pointer, bytes.len())?) {
            if access.atomic && byte == self.objects[pointer.object].bytes[at] {
                continue;
            }
            if self.races(pointer.object, at, access) {
                return fault("two threads write one byte");
            }
            let object = &mut self.objects[pointer.object];
            (object.bytes[at], object.writes[at]) = (byte, Some((access, self.barriers)));
        }
        Ok(())
    }

    /// Whether the lanes of a vector share bytes, which makes it one integer in memory.
    fn packed_bits(&self, ty: Type) -> Option<u32> {
        let (element, count) = self.cx.types.lanes(ty);
        let width = self.cx.types.bits(element)?;
        (element == ty || width % 8 != 0).then_some(width * count)
    }

    pub(super) fn load(&mut self, pointer: Pointer, ty: Type, access: Access) -> Result<Val> {
        let cx = self.cx;
        if let Some(width) = self.packed_bits(ty) {
            let bytes = self.read(pointer, width.div_ceil(8) as usize, access)?;
            return Ok(from_bits(cx, ty, &BigUint::from_bytes_le(&bytes)));
        }
        if cx.types.member_count(ty).is_none() {
            let index = self.load(pointer, Type::I32, access)?.u32();
            return Ok(self.stored.get(index as usize).cloned().unwrap_or_default());
        }
        let member = |(index, member)| {
            let offset = self.layouts.offset(cx, ty, index);
            self.load(pointer.plus(offset), member, access)
        };
        members(cx, ty).map(member).collect::<Result<_>>().map(Val::Many)
    }

    pub(super) fn store(
        &mut self,
        pointer: Pointer,
        ty: Type,
        value: &Val,
        access: Access,
    ) -> Result<()> {
        let cx = self.cx;
        if let Some(width) = self.packed_bits(ty) {
            let mut bytes = value.to_bits().bits.to_bytes_le();
            bytes.resize(width.div_ceil(8) as usize, 0);
            return self.write(pointer, &bytes, access);
        }
        if matches!(cx.types[ty], TypeData::Pointer { .. } | TypeData::Target { .. }) {
            self.stored.push(value.clone());
            return self.store(pointer, Type::I32, &Val::i32(self.stored.len() - 1), access);
        }
        members(cx, ty).zip(value.lanes()).try_for_each(|((index, member), value)| {
            let offset = self.layouts.offset(cx, ty, index);
            self.store(pointer.plus(offset), member, value, access)
        })
    }

    /// Replaces a value by a function of it in one step, and gives the old one.
    pub(super) fn update(
        &mut self,
        pointer: Pointer,
        ty: Type,
        thread: usize,
        change: impl FnOnce(&Val) -> Result<Val>,
    ) -> Result<Val> {
        let access = Access { thread, atomic: true };
        let old = self.load(pointer, ty, access)?;
        self.store(pointer, ty, &change(&old)?, access)?;
        Ok(old)
    }

    /// `getelementptr`
    pub(super) fn element_pointer(&mut self, mut ty: Type, operands: &[Val]) -> Val {
        let (cx, &Val::Pointer(mut pointer)) = (self.cx, &operands[0]) else {
            return Val::Undefined;
        };
        for (level, index) in operands[1..].iter().enumerate() {
            let index = Val::i32(index.int().signed()).u32();
            if level == 0 {
                pointer = pointer.plus(self.layouts.size(cx, ty).wrapping_mul(index));
                continue;
            }
            pointer = pointer.plus(self.layouts.offset(cx, ty, index));
            ty = match &cx.types[ty] {
                TypeData::Array { element, .. } | TypeData::Vector { element, .. } => *element,
                _ => cx.types.member(ty, index).unwrap_or(Type::VOID),
            };
        }
        Val::Pointer(pointer)
    }
}

/// The number or vector in the low bits of `bits`.
pub(super) fn from_bits(cx: &Context, ty: Type, bits: &BigUint) -> Val {
    let (element, count) = cx.types.lanes(ty);
    let Some(scalar) = scalar(cx, element) else { return Val::Undefined };
    let lane = |index| Val::from_bits(scalar, bits >> (index * scalar.width));
    if element == ty { lane(0) } else { Val::Many((0..count).map(lane).collect()) }
}
