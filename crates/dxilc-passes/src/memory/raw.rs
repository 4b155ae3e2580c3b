//! The loads and stores of raw and structured buffers, which each shader model spells its own way.

use dxilc_ir::{BinaryOp, Inst, Op, Type, Value};
use dxilc_spec::DxOp;

use crate::edit::{Address, Census, Editor, Values};

/// The handle and the two coordinates of a byte in a raw or structured buffer.
pub(super) fn raw_coordinates(ed: &mut Editor, address: &Address) -> (Value, [Value; 2]) {
    let offset = ed.offset_in(address, 1);
    match ed.definition(address.root) {
        Some((Op::ElementPointer, &[handle, start, _])) => {
            (handle, [ed.binary(BinaryOp::Add, start, offset), ed.unused(Type::I32)])
        }
        Some((Op::ElementPointer, &[handle, index, ..])) => (handle, [index, offset]),
        _ => (address.root, [offset, ed.unused(Type::I32)]),
    }
}

fn lane_mask(ed: &mut Editor, count: usize) -> Value {
    ed.int(Type::I8, (1 << count.clamp(1, 4)) - 1)
}

/// Makes each raw load fetch no more components than are used.
pub(crate) fn trim_loads(ed: &mut Editor) {
    let is_load =
        |ed: &Editor, inst: Inst| matches!(ed.body[inst].op, Op::Dx(DxOp::RawBufferLoad, _));
    let insts = ed.has(Census::RAW_LOADS).then(|| ed.body.insts().collect::<Vec<_>>());
    for inst in insts.unwrap_or_default() {
        let (load, count) =
            match (ed.body[inst].op, ed.body.operands(inst).first().and_then(|it| it.as_inst())) {
                (Op::ExtractValue(lane @ 1..4), Some(load)) if is_load(ed, load) => {
                    (load, lane as usize + 1)
                }
                _ if is_load(ed, inst) => (inst, 1),
                _ => continue,
            };
        if load == inst
            || ed.bits(ed.body.operands(load)[3]).is_some_and(|mask| mask >> (count - 1) == 0)
        {
            ed.body.operands_mut(load)[3] = lane_mask(ed, count);
        }
    }
}

/// Loads four scalars from a raw or structured buffer; see [`trim_loads`].
pub(crate) fn load_words(ed: &mut Editor, handle: Value, at: [Value; 2], ty: Type) -> Value {
    if !ed.target.shader_model.at_least(6, 2) {
        return ed.dx(DxOp::BufferLoad, ty, &[handle, at[0], at[1]]);
    }
    let (mask, align) = (lane_mask(ed, 4), ed.i32(ed.bytes(ty)));
    ed.dx(DxOp::RawBufferLoad, ty, &[handle, at[0], at[1], mask, align])
}

pub(super) fn store_words(ed: &mut Editor, address: &Address, lanes: &[Value]) {
    let ((handle, at), ty) = (raw_coordinates(ed, address), ed.ty(lanes[0]));
    let mut operands = Values::from_slice(&[handle, at[0], at[1]]);
    operands.extend_from_slice(lanes);
    operands.resize(7, ed.unused(ty));
    operands.push(lane_mask(ed, lanes.len()));
    if ed.target.shader_model.at_least(6, 2) {
        operands.push(ed.i32(ed.bytes(ty)));
        ed.dx(DxOp::RawBufferStore, ty, &operands);
    } else {
        ed.dx(DxOp::BufferStore, ty, &operands);
    }
}
