//! `memcpy`, `memmove` and `memset` of any length, as loads and stores of scalars.

use dxilc_ir::{CastOp, Type, Value};

use crate::edit::{Editor, Leaf, Values};

/// A longer transfer becomes a loop, and so keeps its objects in memory.
const LONGEST_UNROLLED: u32 = 1024;

/// The types in the `length` bytes at a pointer, as far as its object tells.
fn known_leaves(ed: &mut Editor, pointer: Value, length: u32) -> Option<(Type, Vec<Leaf>)> {
    let address = ed.address(pointer);
    let object = ed.contents_type(address.root)?;
    let (start, mut leaves) = (u32::try_from(address.constant).ok()?, Vec::new());
    ed.leaves(object, 0, &(start..start.saturating_add(length)), &mut leaves);
    leaves.iter_mut().for_each(|leaf| leaf.offset -= start);
    // Bytes say nothing of what is kept in them.
    leaves.retain(|leaf| ed.bit_size(leaf.ty) >= 16 && ed.bit_size(leaf.ty).is_power_of_two());
    (!leaves.is_empty()).then_some((object, leaves))
}

/// Pieces that cover a constant length exactly, unless a loop serves better.
fn pieces(ed: &mut Editor, pointers: &[Value], length: Value) -> Option<Vec<Leaf>> {
    let length = u32::try_from(ed.bits(length)?).ok()?;
    let mut holds_references = |&pointer: &Value| {
        let object = known_leaves(ed, pointer, 16);
        object.is_some_and(|(object, _)| ed.holds_references(object) && length <= ed.size(object))
    };
    if length > LONGEST_UNROLLED && !pointers.iter().any(&mut holds_references) {
        return None;
    }
    let known = pointers.iter().find_map(|&pointer| known_leaves(ed, pointer, length));
    let mut known = known.map(|it| it.1).unwrap_or_default().into_iter().peekable();
    let (mut pieces, mut offset) = (Vec::new(), 0);
    while offset < length {
        let leaf = known.next_if(|leaf| leaf.offset == offset);
        let ty = leaf.map(|it| it.ty).filter(|&it| offset + ed.bytes(it) <= length);
        let room = known.peek().map_or(length, |next| next.offset) - offset;
        let bytes = 1 << (offset | 4).trailing_zeros().min(room.max(1).ilog2());
        let ty = ty.unwrap_or_else(|| ed.cx.types.int(bytes * 8));
        pieces.push(Leaf { offset, ty });
        offset += ed.bytes(ty);
    }
    Some(pieces)
}

/// The type that a loop moves at each step, and how many steps it takes.
fn steps(ed: &mut Editor, pointers: &[Value], length: Value) -> (Type, Value) {
    let length = ed.resize(length, Type::I32);
    let fits = |ed: &Editor, ty| ed.possible_bits(length).is_multiple_of(ed.bytes(ty).into());
    let first = pointers.iter().find_map(|&pointer| known_leaves(ed, pointer, 8));
    let first = first.map(|it| it.1[0].ty).filter(|&ty| !ed.is_reference(ty));
    let ty = first.into_iter().chain([Type::I32, Type::I16]).find(|&ty| fits(ed, ty));
    let ty = ty.unwrap_or(Type::I8);
    (ty, ed.lshr(length, ed.bytes(ty).ilog2()))
}

/// `aligns` are those of the destination and the source.
pub(super) fn copy_memory(ed: &mut Editor, operands: [Value; 3], aligns: [u32; 2], overlaps: bool) {
    let [destination, source, length] = operands;
    if let Some(pieces) = pieces(ed, &[source, destination], length) {
        let load = |piece: &Leaf| {
            let pointer = ed.offset_bytes(source, piece.offset);
            ed.load(piece.ty, pointer, aligns[1] | piece.offset)
        };
        let values: Values = pieces.iter().map(load).collect();
        for (piece, value) in pieces.iter().zip(values) {
            let pointer = ed.offset_bytes(destination, piece.offset);
            ed.store(pointer, value, aligns[0] | piece.offset);
        }
        return;
    }
    let (ty, count) = steps(ed, &[source, destination], length);
    let (bytes, last) = (ed.bytes(ty), ed.sub(count, 1));
    let backwards = overlaps.then(|| {
        let [to, from] = [destination, source].map(|it| ed.cast(CastOp::PtrToInt, it, Type::I32));
        ed.ugt(to, from)
    });
    ed.repeat(count, |ed, step| {
        let index = backwards.map_or(step, |it| build!(ed, (select it (sub last step) step)));
        let [to, from] = [destination, source].map(|it| ed.offset(it, index, bytes));
        let value = ed.load(ty, from, aligns[1] | bytes);
        ed.store(to, value, aligns[0] | bytes);
    });
}

pub(super) fn fill_memory(ed: &mut Editor, [destination, byte, length]: [Value; 3], align: u32) {
    let pattern = |ed: &mut Editor, ty: Type| {
        if ed.is_reference(ty) {
            return ed.poison(ty);
        }
        let (int, width) = (ed.cx.types.int(ed.width(ty)), ed.width(ty));
        let mut value = ed.resize(byte, int);
        for step in 3..width.ilog2() {
            value = build!(ed, (or value (shl value {1u32 << step})));
        }
        ed.bitcast(value, ty)
    };
    if let Some(pieces) = pieces(ed, &[destination], length) {
        for Leaf { offset, ty } in pieces {
            let (pointer, value) = (ed.offset_bytes(destination, offset), pattern(ed, ty));
            ed.store(pointer, value, align | offset);
        }
        return;
    }
    let (ty, count) = steps(ed, &[destination], length);
    let (bytes, value) = (ed.bytes(ty), pattern(ed, ty));
    ed.repeat(count, |ed, index| {
        let pointer = ed.offset(destination, index, bytes);
        ed.store(pointer, value, align | bytes);
    });
}
