//! The rules on LLVM's own instructions, other than calls.

use dxilc_ir::{BinaryOp, Block, CastOp, ConstKind, Op, RmwOp, Type, TypeData, Value};
use dxilc_spec::{DxOp, GROUPSHARED_SPACE, OpTraits, Stage};

use super::code::Instruction;
use super::{resource_op, types};
use crate::Rule;

const GENERIC_SPACE: u32 = 4;
const NODE_RECORD_SPACE: u32 = 6;

pub(super) fn check(it: &Instruction, block: Block) {
    if !it.require(is_allowed(it, block), Rule::InstrAllowed) {
        return;
    }
    match (it.data.op, it.operands) {
        (Op::Binary(BinaryOp::SDiv), &[_, divisor]) => {
            it.require(it.bits(divisor) != Some(0), Rule::InstrNoIDivByZero);
        }
        (Op::Binary(BinaryOp::UDiv), &[_, divisor]) => {
            it.require(it.bits(divisor) != Some(0), Rule::InstrNoUDivByZero);
        }
        (Op::ExtractValue(index), &[aggregate]) => check_extract(it, aggregate, index),
        (Op::Alloca(object), _) => types::check_stored(it, object),
        (Op::Load, _) => types::check_stored(it, it.data.ty),
        (Op::Store, &[_, value]) => types::check_stored(it, it.type_of(value)),
        (Op::AtomicRmw(_) | Op::CmpXchg, &[pointer, value, ..]) => check_atomic(it, pointer, value),
        (Op::Gep(source), [_, indices @ ..]) => check_indexing(it, source, indices),
        (Op::Cast(CastOp::Bitcast), &[value]) => check_bitcast(it, value),
        (Op::Cast(CastOp::AddrSpace), &[pointer]) => {
            let spaces =
                [it.data.ty, it.type_of(pointer)].map(|ty| it.cx().types.address_space(ty));
            it.require(spaces.contains(&Some(GENERIC_SPACE)), Rule::InstrNoGenericPtrAddrSpaceCast);
        }
        _ => {}
    }
}

fn is_allowed(it: &Instruction, block: Block) -> bool {
    let is_lenient =
        matches!(it.checker.program.stage, Stage::Library | Stage::Mesh | Stage::Amplification);
    match it.data.op {
        Op::Cast(cast) => !matches!(cast, CastOp::PtrToInt | CastOp::IntToPtr),
        Op::AtomicRmw(operation) => operation as u8 <= RmwOp::UMin as u8,
        Op::ExtractElement | Op::InsertElement | Op::Shuffle => {
            is_lenient || it.checker.has_model(9)
        }
        Op::Unreachable => {
            let ends_shader = |op: DxOp| op.info().traits.contains(OpTraits::NO_RETURN);
            let previous = it.code.body.blocks[block].iter().nth_back(1);
            let previous = previous.and_then(|&inst| it.producing_op(inst.into()));
            is_lenient && previous.is_some_and(|(op, _)| ends_shader(op))
        }
        Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Phi => true,
        Op::Alloca(_) | Op::Gep(_) | Op::Load | Op::Store | Op::CmpXchg => true,
        Op::ExtractValue(_) | Op::Jump | Op::Branch | Op::Switch | Op::Return => true,
        _ => false,
    }
}

/// Checks the operands and the result, whatever is done with them.
pub(super) fn check_values(it: &Instruction) {
    for (index, &operand) in it.operands.iter().enumerate() {
        check_operand(it, index, operand);
    }
    check_result(it);
}

fn check_operand(it: &Instruction, index: usize, operand: Value) {
    let is_defined = match it.constant(operand) {
        Some(ConstKind::Undef | ConstKind::Poison) => matches!(
            (it.data.op, index),
            (Op::Phi, _) | (Op::InsertElement, 0) | (Op::Shuffle | Op::Store, 1)
        ),
        Some(ConstKind::Expr { operands, .. }) => {
            !operands.iter().any(|&part| it.is_undef(part.into()))
        }
        _ => true,
    };
    it.require(is_defined, Rule::InstrNoReadingUninitialized);
    let ty = it.type_of(operand);
    check_integer(it, ty);
    if ty > Type::PTR && matches!(it.producing_op(operand), Some((DxOp::GetDimensions, _))) {
        it.require(matches!(it.data.op, Op::ExtractValue(_) | Op::Phi), Rule::InstrDxilStructUser);
    }
}

fn check_integer(it: &Instruction, ty: Type) {
    it.require(ty != Type::I8, Rule::TypesI8);
    if ty > Type::PTR {
        types::check_integer_width(it, ty);
    }
}

fn check_result(it: &Instruction) {
    let cx = it.cx();
    let Some(space) = cx.types.address_space(it.data.ty) else {
        return check_integer(it, types::without_arrays(cx, it.data.ty));
    };
    if let Some(target) = cx.types.pointee(it.data.ty).filter(|_| !is_lifetime_cast(it)) {
        check_integer(it, types::without_arrays(cx, target));
    }
    if space == GROUPSHARED_SPACE {
        let is_plain = matches!(it.data.op, Op::Gep(_) | Op::Cast(CastOp::Bitcast))
            && it.code.root(it.operands[0]).is_some();
        it.require(is_plain, Rule::InstrFailToResloveTGSMPointer);
    }
}

/// Whether this makes the `i8*` that `llvm.lifetime.*` takes. Any other use of that pointer is an
/// access to an `i8`, or a call in a library.
fn is_lifetime_cast(it: &Instruction) -> bool {
    it.checker.has_model(6)
        && it.data.op == Op::Cast(CastOp::Bitcast)
        && it.cx().types[it.data.ty] == TypeData::Pointer { space: 0, pointee: Some(Type::I8) }
}

fn check_extract(it: &Instruction, aggregate: Value, index: u32) {
    match it.producer(aggregate) {
        Some(Op::CmpXchg) => {}
        Some(Op::Dx(DxOp::GetDimensions, _)) => resource_op::check_dimension(it, aggregate, index),
        Some(Op::Dx(..)) => {}
        _ => {
            let name = types::struct_name(it.cx(), it.type_of(aggregate));
            it.require(name.starts_with("dx.types."), Rule::InstrExtractValue);
        }
    }
}

fn check_atomic(it: &Instruction, pointer: Value, value: Value) {
    let cx = it.cx();
    check_atomic_width(it, it.type_of(value));
    let space = cx.types.address_space(it.type_of(pointer));
    let is_shared = matches!(space, Some(GROUPSHARED_SPACE | NODE_RECORD_SPACE));
    it.require(is_shared, Rule::InstrAtomicOpNonGroupsharedOrRecord);
    let is_constant = it.code.root(pointer).is_some_and(|global| cx.globals[global].constant);
    it.require(!is_constant, Rule::InstrAtomicConst);
}

pub(super) fn check_atomic_width(it: &Instruction, ty: Type) {
    let is_available = ty != Type::I64 || it.checker.has_model(6);
    let detail = "64-bit atomics need shader model 6.6";
    it.require_that(is_available, Rule::SmOpcodeInInvalidFunction, detail);
}

fn check_indexing(it: &Instruction, source: Type, indices: &[Value]) {
    let Some(target) = it.cx().types.pointee(it.data.ty) else { return };
    types::check_stored(it, target);
    if let Some(offset) = constant_offset(it, source, indices) {
        // Microsoft's validator counts in 32 bits, so an index of -1 ends just within bounds.
        let end = offset.wrapping_add(it.checker.size_of(target));
        it.require(end <= it.checker.size_of(source), Rule::InstrInBoundsAccess);
    }
}

fn constant_offset(it: &Instruction, source: Type, indices: &[Value]) -> Option<u32> {
    if indices.iter().any(|&index| it.bits(index).is_none()) {
        return None;
    }
    let (cx, mut layouts) = (it.cx(), it.checker.layouts());
    let mut numbers = indices.iter().filter_map(|&index| it.bits(index)).map(|bits| bits as u32);
    let (mut offset, mut ty) = (numbers.next()?.wrapping_mul(layouts.size(cx, source)), source);
    for number in numbers {
        let (member, start) = match cx.types[ty] {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
                (element, number.wrapping_mul(layouts.size(cx, element)))
            }
            _ => (cx.types.member(ty, number)?, layouts.offset(cx, ty, number)),
        };
        (offset, ty) = (offset.wrapping_add(start), member);
    }
    Some(offset)
}

fn check_bitcast(it: &Instruction, value: Value) {
    let types = &it.cx().types;
    let (from, to) = (it.type_of(value), it.data.ty);
    match (types.pointee(from), types.pointee(to)) {
        _ if is_lifetime_cast(it) => {}
        (Some(from), Some(to)) => check_pointer_cast(it, from, to),
        _ => check_reinterpretation(it, from, to),
    }
}

fn check_pointer_cast(it: &Instruction, from: Type, to: Type) {
    let is_same_size = it.checker.size_of(from) == it.checker.size_of(to);
    if it.require(is_same_size, Rule::InstrPtrBitCast) {
        let [from, to] = [from, to].map(|ty| types::without_arrays(it.cx(), ty));
        check_reinterpretation(it, from, to);
    }
}

fn check_reinterpretation(it: &Instruction, from: Type, to: Type) {
    let (cx, program) = (it.cx(), it.checker.program);
    let has_struct = types::is_struct(cx, from) || types::is_struct(cx, to);
    it.require(!has_struct || program.is_library(), Rule::InstrStructBitCast);
    let is_narrow = |ty| {
        let (lane, lanes) = cx.types.lanes(ty);
        cx.types.bits(lane).is_some_and(|bits| bits.saturating_mul(lanes) <= 24)
    };
    let is_exact = program.options.native_low_precision || !(is_narrow(from) || is_narrow(to));
    it.require(is_exact, Rule::InstrMinPrecisonBitCast);
}
