//! Intrinsics that read, write and query resources.

use dxilc_ir::{Op, Type, Value};
use dxilc_spec::{DxOp, ResourceKind};

use super::Call;
use crate::edit::{Editor, Values};
use crate::memory::{Texel, load_words};

/// Where the offsets start in every sample and gather: after two handles and four coordinates.
const OFFSETS: usize = 6;

fn kind(ed: &mut Editor, call: &Call) -> ResourceKind {
    ed.shape_of(call.scalar(0)).ty.kind
}

fn words(ed: &mut Editor, lanes: &[Value]) -> Values {
    lanes.iter().map(|&lane| ed.resize(lane, Type::I32)).collect()
}

pub(super) fn element_pointer(ed: &mut Editor, call: &mut Call) -> Values {
    let mut operands = words(ed, call.arguments.get(1).map_or(&[], |it| it));
    operands.insert(0, call.scalar(0));
    let ty = call.results.first().filter(|&&ty| ed.cx.types.address_space(ty).is_some());
    Values::from_slice(&[ed.emit(Op::ElementPointer, *ty.unwrap_or(&Type::PTR), &operands)])
}

/// A pointer to a struct in a raw buffer. Only the type of the last handle matters: it is that of
/// a structured buffer of the struct, which lies the same way there.
pub(super) fn struct_pointer(ed: &mut Editor, call: &mut Call) -> Values {
    let (offset, layout) = (ed.resize(call.scalar(1), Type::I32), ed.poison(ed.ty(call.scalar(2))));
    Values::from_slice(&[ed.emit(Op::ElementPointer, Type::PTR, &[call.scalar(0), offset, layout])])
}

/// A sample or gather. Each of `slots` names an argument and how many operands it fills.
pub(super) fn sample(ed: &mut Editor, call: &Call, op: DxOp, slots: &[(usize, usize)]) -> Values {
    let (params, kind) = (op.info().class.params, kind(ed, call));
    let mut operands = Values::from_slice(&[call.scalar(0), call.scalar(1)]);
    for &(argument, count) in slots {
        let (_, ty) = params[operands.len()];
        let used = if operands.len() == OFFSETS { kind.offset_count() } else { count };
        let lanes = call.arguments.get(argument).into_iter().flatten().copied().take(used);
        let unused = ed.cx.op_type(ty, Type::F32);
        operands.extend(lanes.chain(std::iter::repeat(ed.unused(unused))).take(count));
    }
    let result = ed.op_for(op, call.results.first().copied().unwrap_or(Type::F32), &operands);
    (0..call.results.len().min(4) as u32).map(|index| ed.field(result, index)).collect()
}

pub(super) fn level_of_detail(ed: &mut Editor, call: &Call, is_clamped: bool) -> Values {
    let mut operands = Values::from_slice(&[call.scalar(0), call.scalar(1)]);
    operands.extend(call.arguments[2].iter().copied().take(kind(ed, call).gradient_count()));
    operands.resize(5, ed.unused(Type::F32));
    operands.push(is_clamped.into());
    Values::from_slice(&[ed.op(DxOp::CalculateLOD, &operands)])
}

pub(super) fn dimensions(ed: &mut Editor, call: &Call, fields: &[u32]) -> Values {
    let kind = kind(ed, call);
    let level = match call.arguments.get(1) {
        _ if !kind.is_texture() || kind.is_multisampled() => ed.unused(Type::I32),
        Some(level) => level[0],
        None => Value::ZERO,
    };
    let all = ed.op(DxOp::GetDimensions, &[call.scalar(0), level]);
    fields.iter().map(|&index| ed.field(all, index)).collect()
}

/// The handle, the coordinates as one or more arguments, and then the values.
pub(super) fn atomic(ed: &mut Editor, call: &Call, op: DxOp) -> Values {
    let all: Values = call.arguments[1..].iter().flatten().copied().collect();
    let Some((coordinates, &[first, second])) = all.split_last_chunk() else {
        return Values::new();
    };
    let mut operands = Values::from_slice(&[call.scalar(0)]);
    // The operation of `atomic.binop` is its last argument but one.
    operands.extend((op == DxOp::AtomicBinOp).then_some(first));
    let (used, end) = (kind(ed, call).coordinate_count(), operands.len() + 3);
    operands.extend(coordinates.iter().copied().take(used));
    operands.resize(end, ed.unused(Type::I32));
    operands.extend((op != DxOp::AtomicBinOp).then_some(first));
    operands.push(second);
    Values::from_slice(&[ed.op(op, &operands)])
}

/// The types of a load's values, and whether a status follows them.
fn loaded<'a>(call: &Call<'a>) -> (&'a [Type], bool) {
    match call.results {
        [values @ .., Type::I1] if !values.is_empty() => (values, true),
        values => (values, false),
    }
}

fn status(ed: &mut Editor, result: Value) -> Value {
    build!(ed, (unary {DxOp::CheckAccessFullyMapped} (field result 4)))
}

pub(super) fn load_texel(ed: &mut Editor, call: &mut Call) -> Values {
    let (types, has_status) = loaded(call);
    let Some(&ty) = types.first() else { return Values::new() };
    let texel = Texel { handle: call.scalar(0), coordinates: words(ed, &call.arguments[1]) };
    let level = call.arguments.get(2).map(|level| level[0]);
    let result = texel.load(ed, ty, level, call.arguments.get(3).map_or(&[], |it| it));
    let mut lanes: Values =
        (0..types.len() as u32).map(|it| Texel::lane(ed, result, ty, it)).collect();
    lanes.extend(has_status.then(|| status(ed, result)));
    lanes
}

pub(super) fn store_texel(ed: &mut Editor, call: &mut Call) -> Values {
    let texel = Texel { handle: call.scalar(0), coordinates: words(ed, &call.arguments[1]) };
    texel.store(ed, &call.arguments[2]);
    Values::new()
}

/// Where a raw access starts: an element and an offset in it, or a byte offset.
fn raw_pointer(ed: &mut Editor, call: &Call) -> (Value, [Value; 2]) {
    let [index, offset] = [1, 2].map(|index| ed.resize(call.scalar(index), Type::I32));
    let element = ed.emit(Op::ElementPointer, Type::PTR, &[call.scalar(0), index]);
    match kind(ed, call) {
        ResourceKind::StructuredBuffer => (ed.offset(element, offset, 1), [index, offset]),
        _ => (element, [index, ed.unused(Type::I32)]),
    }
}

/// The pointers to the scalars of a `ty` at `start`.
fn raw_places(ed: &mut Editor, start: Value, ty: Type) -> Vec<(Value, Type)> {
    let mut leaves = Vec::new();
    if !ed.is_doomed() {
        ed.leaves(ty, 0, &(0..u32::MAX), &mut leaves);
    }
    leaves.into_iter().map(|leaf| (ed.offset_bytes(start, leaf.offset), leaf.ty)).collect()
}

pub(super) fn load_raw(ed: &mut Editor, call: &mut Call) -> Values {
    let (start, coordinates) = raw_pointer(ed, call);
    let Some(ty) = ed.cx.types.member(ed.body[call.inst].ty, 0) else { return Values::new() };
    let places = raw_places(ed, start, ty);
    let mut lanes: Values = places.iter().map(|&(pointer, ty)| ed.load(ty, pointer, 0)).collect();
    // This load is dead unless its status is read.
    let first = places.first().map(|it| it.1).filter(|&ty| ed.width(ty) == 32);
    let probe = load_words(ed, call.scalar(0), coordinates, first.unwrap_or(Type::I32));
    lanes.push(status(ed, probe));
    lanes
}

pub(super) fn store_raw(ed: &mut Editor, call: &mut Call) -> Values {
    let (start, _) = raw_pointer(ed, call);
    let ty = ed.ty(ed.body.operands(call.inst)[3]);
    for ((pointer, _), &lane) in raw_places(ed, start, ty).into_iter().zip(&call.arguments[3]) {
        ed.store(pointer, lane, 0);
    }
    Values::new()
}
