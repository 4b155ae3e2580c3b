//! Clang's products, casts and loads of matrices.

use dxilc_ir::{BinaryOp, CastOp, Inst, Notes, Op, Result, Type, Value};
use dxilc_spec::ResourceKind;

use crate::edit::Editor;

const REGISTER_BYTES: u32 = 16;

/// Clang takes `*` of two matrices for `mul`, which itself reaches the intrinsic only in the header.
pub(super) fn multiply_by_element(ed: &mut Editor) -> Result<()> {
    let is_product = |&inst: &Inst| {
        matches!(ed.body[inst].op, Op::Call(callee)
            if ed.cx.function_name(callee).starts_with("llvm.matrix.multiply."))
    };
    for inst in ed.body.insts().filter(is_product).collect::<Vec<_>>() {
        let (ty, operands) = (ed.body[inst].ty, ed.operands(inst));
        match operands[..] {
            [a, b, ..] if ed.ty(a) == ty && ed.ty(b) == ty => {
                let is_float = ed.cx.types.lanes(ty).0.is_float();
                ed.body[inst].op =
                    Op::Binary(if is_float { BinaryOp::FMul } else { BinaryOp::Mul });
                ed.body[inst].notes = Notes::NONE;
                ed.body.set_operands(inst, &[a, b]);
            }
            _ => {
                ed.origin = ed.body[inst].origin;
                ed.refuse(ty, "`*` takes matrices of one size; their product is `mul`");
            }
        }
    }
    ed.check()
}

/// Clang loads a matrix in a cbuffer's struct as if its columns had no padding. Gives the offsets
/// from `pointer` of the lanes of a `ty`, if they do not follow one another.
pub(crate) fn padded_offsets(ed: &mut Editor, pointer: Value, ty: Type) -> Option<Vec<u32>> {
    let mut address = ed.address(pointer);
    // Both sides of a `?:` have the same type, and so the same padding.
    for _ in 0..ed.target.limits.nesting {
        let (Some((Op::Phi, &[side, ..])) | Some((Op::Select, &[_, side, _]))) =
            ed.definition(address.root)
        else {
            break;
        };
        address = ed.address(ed.body.resolve(side)).moved(address.constant as u32);
    }
    let shape = ed.element_shape(address.root).filter(|it| it.ty.kind == ResourceKind::CBuffer)?;
    let (lane, count) = ed.cx.types.lanes(ty);
    let (start, mut leaves) = (u32::try_from(address.constant).ok()?, Vec::new());
    let end = start.saturating_add(count.min(16) * REGISTER_BYTES);
    ed.leaves(shape.contents?, 0, &(start..end), &mut leaves);
    let lanes = leaves.get(..count as usize).filter(|it| it.iter().all(|leaf| leaf.ty == lane))?;
    let offsets: Vec<u32> = lanes.iter().map(|leaf| leaf.offset - start).collect();
    (*offsets.last()? > (count - 1) * ed.bytes(lane)).then_some(offsets)
}

/// For a cast such as `(float2x2)3`, clang stores the scalar without converting it. Gives the
/// vector type that belongs at `pointer` and its scalar, if `lanes` are such a cast.
pub(crate) fn convert_splat(
    ed: &mut Editor,
    pointer: Value,
    lanes: &[Value],
) -> Option<(Type, Value)> {
    let (&scalar, address) = (lanes.first()?, ed.address(pointer));
    let is_bytes =
        ed.element_shape(address.root).is_some_and(|it| it.ty.kind == ResourceKind::RawBuffer);
    if is_bytes || lanes.iter().any(|&lane| lane != scalar) {
        return None;
    }
    let object = ed.contents_type(address.root)?;
    let (start, mut leaves) = (u32::try_from(address.constant).ok()?, Vec::new());
    ed.leaves(object, 0, &(start..start + 1), &mut leaves);
    let (from, to) = (ed.ty(scalar), leaves.first().filter(|leaf| leaf.offset == start)?.ty);
    let converted = match (from.is_float(), to.is_float()) {
        _ if from == to || ed.width(from) < 16 || ed.width(to) < 16 => return None,
        (true, true) => ed.resize_float(scalar, to),
        (true, false) => ed.cast(CastOp::FpToSi, scalar, to),
        (false, true) => ed.cast(CastOp::SiToFp, scalar, to),
        (false, false) => ed.resize_signed(scalar, to),
    };
    Some((ed.cx.types.vector(to, lanes.len() as u32), converted))
}
