//! The one access splitter: any scalar at any offset, in terms of the units that a memory offers.

use dxilc_ir::{RmwOp, Type, Value};

use super::term_alignment;
use crate::edit::{Address, Editor, mask};

/// What an atomic does to a whole unit.
#[derive(Clone, Copy)]
pub(super) enum Atomic {
    Update(RmwOp, Value),
    CompareExchange { expected: Value, new: Value },
}

/// Memory that is read and written in aligned units.
pub(super) trait Memory {
    /// The type of the units that serve an access to a `ty` with this alignment.
    fn unit(&self, ed: &mut Editor, ty: Type, align: u32) -> Type;
    fn read(&mut self, ed: &mut Editor, address: &Address, unit: Type) -> Value;
    fn write(&mut self, ed: &mut Editor, address: &Address, value: Value);
    /// Gives the old value.
    fn atomic(&mut self, ed: &mut Editor, address: &Address, atomic: Atomic) -> Value;
    /// Whether other threads may write to the rest of a unit meanwhile.
    fn is_shared(&self) -> bool;
}

/// The offsets and sizes of aligned pieces, none of which crosses a unit.
fn pieces(bytes: u32, align: u32, unit: u32) -> impl Iterator<Item = (u32, u32)> {
    let size =
        move |start: u32| 1 << (start | align | unit).trailing_zeros().min((bytes - start).ilog2());
    let next = move |&(start, length): &(u32, u32)| {
        Some(start + length).filter(|&next| next < bytes).map(|next| (next, size(next)))
    };
    std::iter::successors(Some((0, size(0))), next)
}

/// The address of the unit that holds a byte, and the position of that byte's first bit in it.
pub(super) fn enclosing(ed: &mut Editor, address: &Address, unit: Type) -> (Address, Value) {
    let (bytes, int) = (ed.bytes(unit), ed.cx.types.int(ed.bytes(unit) * 8));
    if term_alignment(ed, address) >= bytes {
        let within = address.constant as u32 % bytes;
        return (address.moved(within.wrapping_neg()), ed.int(int, (within * 8).into()));
    }
    let total = ed.offset_in(address, 1);
    let terms = [(ed.and(total, !(bytes - 1)), 1)].into_iter().collect();
    let position = build!(ed, (resize (shl (and total {bytes - 1}) 3) int));
    (Address { root: address.root, constant: 0, terms }, position)
}

/// `whole` with the bits at `position` replaced by `part`.
pub(super) fn splice(ed: &mut Editor, whole: Value, position: Value, part: Value) -> Value {
    let [field, bits] = placed(ed, position, part);
    build!(ed, (or (and (as_int whole) (not field)) bits))
}

/// The mask of the bytes that `part` takes at `position`, and its bits there.
fn placed(ed: &mut Editor, position: Value, part: Value) -> [Value; 2] {
    let (int, ones) = (ed.ty(position), mask(ed.bytes(ed.ty(part)) * 8));
    [
        build!(ed, (shl (int int ones) position)),
        build!(ed, (shl (resize (as_int part) int) position)),
    ]
}

pub(super) fn load(
    ed: &mut Editor,
    memory: &mut impl Memory,
    at: &Address,
    ty: Type,
    align: u32,
) -> Value {
    let unit = memory.unit(ed, ty, align);
    if unit == ty && align >= ed.bytes(ty).min(4) {
        return memory.read(ed, at, unit);
    }
    let mut parts = smallvec::SmallVec::<[_; 4]>::new();
    for (start, length) in pieces(ed.bytes(ty), align, ed.bytes(unit)) {
        let address = at.moved(start);
        let part = if length == ed.bytes(unit) {
            memory.read(ed, &address, unit)
        } else {
            let (address, position) = enclosing(ed, &address, unit);
            let (whole, part) = (memory.read(ed, &address, unit), ed.cx.types.int(length * 8));
            build!(ed, (resize (lshr (as_int whole) position) part))
        };
        parts.push((start * 8, part));
    }
    ed.join(&parts, ty)
}

pub(super) fn store(
    ed: &mut Editor,
    memory: &mut impl Memory,
    at: &Address,
    value: Value,
    align: u32,
) {
    let ty = ed.ty(value);
    let unit = memory.unit(ed, ty, align);
    if unit == ty && align >= ed.bytes(ty).min(4) {
        return memory.write(ed, at, value);
    }
    for (start, length) in pieces(ed.bytes(ty), align, ed.bytes(unit)) {
        let address = at.moved(start);
        if length == ed.bytes(unit) {
            let part = ed.slice(value, start * 8, unit);
            memory.write(ed, &address, part);
            continue;
        }
        let part = ed.cx.types.int(length * 8);
        let part = ed.slice(value, start * 8, part);
        let (address, position) = enclosing(ed, &address, unit);
        if memory.is_shared() {
            let [field, bits] = placed(ed, position, part);
            let others = ed.not(field);
            memory.atomic(ed, &address, Atomic::Update(RmwOp::And, others));
            memory.atomic(ed, &address, Atomic::Update(RmwOp::Or, bits));
        } else {
            let old = memory.read(ed, &address, unit);
            let new = splice(ed, old, position, part);
            let new = ed.bitcast(new, unit);
            memory.write(ed, &address, new);
        }
    }
}
