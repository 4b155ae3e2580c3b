//! What LLVM 3.7's reader and verifier demand beyond the IR's own verifier.

use dxilc_ir::{CastOp, Op, Ordering, Type, TypeData, Value};
use smallvec::SmallVec;

use super::code::Instruction;
use super::types;
use crate::Rule;

/// One more than the logarithm of the greatest alignment.
const MAX_ENCODED_ALIGN: u8 = 30;

pub(super) fn check_instruction(it: &Instruction) {
    if let Err(fault) = find_fault(it) {
        it.report(Rule::BitcodeValid, &fault);
    }
}

fn ensure(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

fn find_fault(it: &Instruction) -> Result<(), &'static str> {
    let (types, data) = (&it.cx().types, it.data);
    ensure(data.encoded_align <= MAX_ENCODED_ALIGN, "the alignment is too great")?;
    match (data.op, it.operands) {
        (Op::Load, _) => check_ordering(it, data.ty, Ordering::Release),
        (Op::Store, &[_, value]) => check_ordering(it, it.type_of(value), Ordering::Acquire),
        (Op::AtomicRmw(_) | Op::CmpXchg, &[_, value, ..]) => {
            let is_ordered = !matches!(data.ordering, Ordering::NotAtomic | Ordering::Unordered);
            ensure(is_ordered, "an atomic instruction needs an ordering")?;
            let bits = types.int_bits(it.type_of(value));
            ensure(bits.is_some_and(|bits| bits >= 8), "an atomic instruction needs an integer")
        }
        (Op::Alloca(object), _) => {
            let is_sized = !matches!(types[object], TypeData::Opaque(_));
            ensure(is_sized && types.address_space(data.ty) == Some(0), "it cannot be allocated")
        }
        (Op::Gep(source), &[base, ref indices @ ..]) => check_indexing(it, source, base, indices),
        (Op::Cast(cast @ (CastOp::Bitcast | CastOp::AddrSpace)), &[value]) => {
            let keeps_space =
                types.address_space(it.type_of(value)) == types.address_space(data.ty);
            let fault = "`addrspacecast`, and no other cast, changes an address space";
            ensure(keeps_space == (cast == CastOp::Bitcast), fault)
        }
        (Op::ExtractValue(_), &[aggregate]) => {
            let is_vector = matches!(types[it.type_of(aggregate)], TypeData::Vector { .. });
            ensure(!is_vector, "a vector is no aggregate")
        }
        (Op::Switch, [_, _, cases @ ..]) => {
            let mut values: SmallVec<[Value; 16]> = cases.iter().step_by(2).copied().collect();
            ensure(values.iter().all(|&case| it.bits(case).is_some()), "a case is no number")?;
            values.sort_unstable();
            ensure(values.windows(2).all(|pair| pair[0] != pair[1]), "a case is repeated")
        }
        _ => Ok(()),
    }
}

fn check_ordering(it: &Instruction, ty: Type, forbidden: Ordering) -> Result<(), &'static str> {
    let ordering = it.data.ordering;
    let is_possible = ordering != forbidden
        && ordering != Ordering::AcqRel
        && it.data.encoded_align != 0
        && it.cx().types.int_bits(ty).is_some();
    ensure(
        ordering == Ordering::NotAtomic || is_possible,
        "the access cannot be atomic in this way",
    )
}

fn check_indexing(
    it: &Instruction,
    source: Type,
    base: Value,
    indices: &[Value],
) -> Result<(), &'static str> {
    let cx = it.cx();
    ensure(
        cx.types.pointee(it.type_of(base)) == Some(source),
        "the pointer leads to another type",
    )?;
    let mut ty = source;
    for &index in indices.iter().skip(1) {
        let fits = !types::is_struct(cx, ty) || it.type_of(index) == Type::I32;
        ensure(fits, "the index of a field must be an `i32`")?;
        let member = match cx.types[ty] {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => Some(element),
            _ => it.bits(index).and_then(|field| cx.types.member(ty, field as u32)),
        };
        ty = member.ok_or("an index leads nowhere")?;
    }
    ensure(cx.types.pointee(it.data.ty) == Some(ty), "the result has another type")
}
