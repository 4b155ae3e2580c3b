//! Which memory an instruction reads or changes.

use dxilc_ir::{Body, CastOp, ConstKind, Context, Inst, InstFlags, Op, TypeData, Value};
use dxilc_spec::{DxOp, Effects, OpTraits, OpType};

use super::Editor;

/// Memory that shares no byte with any other region.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Region {
    ReadOnly,
    /// All writable resources, and whatever else ops read and write.
    Device,
    Variable(Value),
}

pub(crate) fn has_effects(body: &Body, inst: Inst) -> bool {
    match body[inst].op {
        Op::Store | Op::AtomicRmw(_) | Op::CmpXchg | Op::Fence | Op::Call(_) => true,
        Op::Load => body[inst].flags.contains(InstFlags::VOLATILE),
        // Wave ops count as writing only so that nothing moves them.
        Op::Dx(op, _) => {
            op.info().effects == Effects::Writes && !op.info().traits.contains(OpTraits::WAVE)
        }
        op => op.is_terminator(),
    }
}

/// Whether an instruction reads memory that never changes, and no other.
pub(crate) fn is_read_only(ed: &Editor, inst: Inst) -> bool {
    Some(Region::ReadOnly)
        == match ed.body[inst].op {
            Op::Load => region_of(ed.cx, ed.body, ed.body.operands(inst)[0]),
            Op::Dx(op, _) if op.info().effects == Effects::Reads => {
                Some(region_read(ed.cx, ed.body, inst, op))
            }
            _ => None,
        }
}

pub(super) fn region_read(cx: &Context, body: &Body, inst: Inst, op: DxOp) -> Region {
    match op.info().class.params.first() {
        Some((_, OpType::Handle)) => resource_region(cx, body, body.operands(inst)[0]),
        _ => Region::Device,
    }
}

fn resource_region(cx: &Context, body: &Body, handle: Value) -> Region {
    // The first number of every type that can be writable says whether it is.
    match &cx.types[body.type_of(cx, handle)] {
        TypeData::Target { ints, .. } if ints.first().is_none_or(|&it| it == 0) => Region::ReadOnly,
        _ => Region::Device,
    }
}

pub(super) fn region_of(cx: &Context, body: &Body, mut pointer: Value) -> Option<Region> {
    while let Some(inst) = pointer.as_inst() {
        match body[inst].op {
            Op::Offset(_) | Op::Gep(_) | Op::Cast(CastOp::AddrSpace) => {
                pointer = body.operands(inst)[0]
            }
            Op::ElementPointer => return Some(resource_region(cx, body, body.operands(inst)[0])),
            Op::Alloca(_) => return Some(Region::Variable(pointer)),
            _ => return None,
        }
    }
    let ConstKind::Global(global) = cx.constants[pointer.as_const()?].kind else { return None };
    Some(if cx.globals[global].constant { Region::ReadOnly } else { Region::Variable(pointer) })
}
