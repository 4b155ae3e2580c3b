//! The scalars within types and constants.

use std::ops::Range;

use dxilc_ir::{Const, ConstKind, Type, TypeData, Value};

use super::Editor;

/// A scalar within a larger type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    pub offset: u32,
    pub ty: Type,
}

impl Editor<'_> {
    /// The struct that a `dx.Layout` describes; any other type is itself.
    pub(crate) fn described(&self, ty: Type) -> Type {
        match &self.cx.types[ty] {
            TypeData::Target { name, types, .. } if &self.cx.strings[*name] == "dx.Layout" => {
                types.first().copied().unwrap_or(ty)
            }
            _ => ty,
        }
    }

    pub(crate) fn is_padding(&self, ty: Type) -> bool {
        matches!(self.cx.types[ty], TypeData::Target { name, .. }
            if &self.cx.strings[name] == "dx.Padding")
    }

    /// Lists the scalars of a `ty` at `base` that start within `range`.
    pub(crate) fn leaves(&mut self, ty: Type, base: u32, range: &Range<u32>, out: &mut Vec<Leaf>) {
        self.parts(ty, base, range, |_, _| false, out);
    }

    /// As [`Self::leaves`], but a member that `is_whole` is not taken apart.
    pub(crate) fn parts(
        &mut self,
        ty: Type,
        base: u32,
        range: &Range<u32>,
        is_whole: impl Fn(&Self, Type) -> bool + Copy,
        out: &mut Vec<Leaf>,
    ) {
        let ty = self.described(ty);
        let Some(count) = self.cx.types.member_count(ty).filter(|_| !is_whole(self, ty)) else {
            if range.contains(&base) && !self.is_padding(ty) {
                out.push(Leaf { offset: base, ty });
            }
            return;
        };
        if self.size(ty) == 0 {
            return;
        }
        let first = self.member_at(ty, range.start.saturating_sub(base)).map_or(count, |it| it.0);
        for index in first..count {
            let start = base.saturating_add(self.layouts.offset(self.cx, ty, index));
            let Some(member) = self.cx.types.member(ty, index).filter(|_| start < range.end) else {
                break;
            };
            self.parts(member, start, range, is_whole, out);
        }
    }

    /// How many scalars a type has, or some number above `limit`.
    pub(crate) fn scalar_count(&self, ty: Type, limit: usize) -> usize {
        match self.cx.types[self.described(ty)] {
            TypeData::Vector { element, len } | TypeData::Array { element, len } => {
                self.scalar_count(element, limit).saturating_mul(len.max(1) as usize)
            }
            TypeData::Struct { ref fields, .. } => fields.iter().fold(1, |sum, &field| {
                if sum > limit {
                    sum
                } else {
                    sum.saturating_add(self.scalar_count(field, limit - sum))
                }
            }),
            _ => 1,
        }
    }

    /// The index and start of the last member that starts at or before `offset`.
    pub(crate) fn member_at(&mut self, ty: Type, offset: u32) -> Option<(u32, u32)> {
        let last = self.cx.types.member_count(ty)?.checked_sub(1)?;
        let index = match self.layouts.stride(self.cx, ty) {
            0 => {
                let starts = self.layouts.field_offsets(self.cx, ty);
                starts.partition_point(|&start| start <= offset).checked_sub(1)? as u32
            }
            stride => last.min(offset / stride),
        };
        Some((index, self.layouts.offset(self.cx, ty, index)))
    }

    /// Whether a pointer or a handle is part of a type.
    pub(crate) fn holds_references(&self, ty: Type) -> bool {
        let (mut pending, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
        while let Some(ty) = pending.pop() {
            let ty = self.described(ty);
            if self.is_reference(ty) && !self.is_padding(ty) {
                return true;
            }
            pending.extend(self.cx.types.children(ty).filter(|&child| seen.insert(child)));
        }
        false
    }

    /// What a load of the scalar `ty` at `offset` reads from memory that holds `whole`.
    pub(crate) fn read_constant(&mut self, whole: Const, offset: u32, ty: Type) -> Value {
        let mut pieces = Vec::new();
        let (mut done, bytes) = (0, self.bytes(ty));
        while done < bytes {
            let (part, within) = self.constant_leaf(whole, offset.wrapping_add(done));
            let part_ty = self.cx.constants[part].ty;
            match self.cx.constants[part].kind {
                ConstKind::Null if self.is_reference(ty) => return self.poison(ty),
                _ if self.is_packed(part_ty) => {
                    pieces.push((done * 8, self.packed_byte(part, within)));
                }
                _ if self.cx.types.member_count(part_ty).is_some() => {}
                _ if within >= self.bytes(part_ty) => {}
                _ => {
                    let value = self.constant_value(part);
                    if part_ty == ty && (done, within) == (0, 0) {
                        return value;
                    }
                    let length = (self.bytes(part_ty) - within).min(bytes - done).min(8);
                    let piece = self.cx.types.int(length * 8);
                    pieces.push((done * 8, self.slice(value, within * 8, piece)));
                    done += length - 1;
                }
            }
            done += 1;
        }
        if pieces.is_empty() && matches!(self.cx.constants[whole].kind, ConstKind::Poison) {
            return self.poison(ty);
        }
        self.join(&pieces, ty)
    }

    /// Whether a type is a vector whose lanes share bytes, which makes it one integer in memory.
    pub(crate) fn is_packed(&self, ty: Type) -> bool {
        matches!(self.cx.types[ty], TypeData::Vector { element, .. } if !self.width(element).is_multiple_of(8))
    }

    fn packed_byte(&mut self, vector: Const, offset: u32) -> Value {
        let width = u64::from(self.width(self.cx.types.lanes(self.cx.constants[vector].ty).0));
        let bit = |index: u32| {
            let position = u64::from(offset) * 8 + u64::from(index);
            let lane = self.cx.member(vector, (position / width).try_into().ok()?)?;
            let lane = self.constant_value(lane);
            Some((index, self.slice(lane, (position % width) as u32, Type::I1)))
        };
        let bits: Vec<_> = (0..8).filter_map(bit).collect();
        self.join(&bits, Type::I8)
    }

    /// The innermost member of a constant at or before `offset`, and the distance from its start.
    fn constant_leaf(&mut self, mut constant: Const, mut offset: u32) -> (Const, u32) {
        while let ty = self.cx.constants[constant].ty
            && !self.is_packed(ty)
            && let Some((index, start)) = self.member_at(ty, offset)
            && let Some(member) = self.cx.member(constant, index)
        {
            (constant, offset) = (member, offset - start);
        }
        (constant, offset)
    }
}
