//! Lowers each load, store and atomic to what its kind of memory offers.

mod array;
mod atomics;
mod buffers;
mod merges;
mod objects;
mod raw;
mod rearrange;
mod split;
mod storage;
mod texel;

use dxilc_ir::{CastOp, Inst, Op, Result, Type, Value};
use dxilc_spec::{BarrierMode, DxOp, Effects, Stages};

use self::buffers::Buffers;
pub(crate) use self::merges::{MergeScope, resolve_merges};
pub(crate) use self::objects::Objects;
pub(crate) use self::raw::{load_words, trim_loads};
use self::split::Memory;
pub(crate) use self::texel::Texel;
use crate::Level;
use crate::edit::{Address, Census, Editor};

/// A load, store or atomic.
struct Access {
    inst: Inst,
    address: Address,
    ty: Type,
    /// The address is a multiple of this.
    align: u32,
}

impl Access {
    fn of(ed: &Editor, inst: Inst) -> Option<Self> {
        let (data, operands) = (&ed.body[inst], ed.body.operands(inst));
        let ty = match data.op {
            Op::Load => data.ty,
            Op::Store | Op::AtomicRmw(_) | Op::CmpXchg => ed.ty(operands[1]),
            _ => return None,
        };
        let address = ed.address(operands[0]);
        let stated = data.align().unwrap_or(1 << ed.bytes(ty).min(8).ilog2());
        // What is stated may be too much, as where clang takes the alignment of a whole vector.
        let align = match alignment(ed, &address) {
            found if address.terms.is_empty() => found,
            found => found.max(stated.min(1 << ed.bytes(ty).ilog2())),
        };
        Some(Self { inst, address, ty, align })
    }
}

/// A power of two, of at most 16, that divides the variable part of an address.
fn term_alignment(ed: &Editor, address: &Address) -> u32 {
    let zeros = |&(index, scale): &(Value, u32)| {
        scale.trailing_zeros()
            + if scale % 16 == 0 { 0 } else { ed.possible_bits(index).trailing_zeros() }
    };
    1 << address.terms.iter().map(zeros).fold(4, u32::min)
}

fn alignment(ed: &Editor, address: &Address) -> u32 {
    1 << (address.constant as u32 | term_alignment(ed, address)).trailing_zeros()
}

/// Lowers the accesses of one function. In a fragment, only those to resources.
pub(crate) fn lower_accesses(ed: &mut Editor, objects: &mut Objects) -> Result<()> {
    let mut buffers = Buffers::default();
    let is_fragment = ed.target.level == Level::Fragment;
    objects.start_function();
    if !ed.has(Census::ACCESSES) {
        return Ok(());
    }
    ed.rewrite_all(|ed, inst| {
        let op = ed.body[inst].op;
        if let Some(access) = Access::of(ed, inst) {
            let is_plain = matches!(op, Op::Load | Op::Store);
            if !is_plain {
                buffers.settle(ed);
            }
            match ed.element_handle(access.address.root) {
                Some(_) => buffers.lower(ed, access),
                None if is_fragment => ed.keep(inst),
                None => objects.lower(ed, &access),
            }
            if !is_plain {
                buffers.settle(ed);
            }
            return;
        }
        let touches_memory = match op {
            Op::Dx(op, _) => op.info().effects != Effects::None,
            _ => op.is_terminator() || matches!(op, Op::Call(_) | Op::Fence),
        };
        if touches_memory {
            buffers.settle(ed);
        }
        match (op, ed.body.operands(inst)) {
            // A lowered `cmpxchg` is only its old value.
            (Op::ExtractValue(0), &[old]) if ed.width(ed.ty(old)) > 0 => ed.body.replace(inst, old),
            (Op::ExtractValue(_), &[old]) if ed.width(ed.ty(old)) > 0 => {}
            _ if is_fragment => ed.keep(inst),
            (Op::Fence, _) => fence(ed),
            (Op::Cast(CastOp::PtrToInt), &[pointer]) => {
                let number = objects.pointer_bits(ed, pointer);
                let number = ed.resize(number, ed.body[inst].ty);
                ed.body.replace(inst, number);
            }
            (Op::ElementKey(word), &[pointer]) => {
                let key = ed.element_key(pointer, word);
                ed.body.replace(inst, key.unwrap_or(Value::ZERO));
            }
            (Op::Call(_) | Op::Return, _) => objects.pass_pointers(ed, inst),
            _ => ed.keep(inst),
        }
    })?;
    ed.prepend(objects.take_locals());
    crate::trace::follow(ed.body, std::mem::take(&mut objects.moves));
    Ok(())
}

fn lower(ed: &mut Editor, memory: &mut impl Memory, access: &Access) {
    let Access { inst, ref address, ty, align } = *access;
    let value = match ed.body[inst].op {
        _ if ed.is_reference(ty) => {
            ed.refuse(ty, "DXIL cannot keep a pointer or a resource in this kind of memory")
        }
        Op::Load => split::load(ed, memory, address, ty, align),
        Op::Store => return split::store(ed, memory, address, ed.body.operands(inst)[1], align),
        _ => atomics::lower(ed, memory, access),
    };
    ed.body.replace(inst, value);
}

fn fence(ed: &mut Editor) {
    let mut mode = BarrierMode::UAV_FENCE_GLOBAL;
    mode.set(BarrierMode::GROUPSHARED_FENCE, Stages::THREAD_GROUPS.has(ed.target.stage));
    let mode = ed.i32(mode.bits());
    ed.op(DxOp::Barrier, &[mode]);
}
