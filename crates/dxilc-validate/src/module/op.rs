//! The rules on every DXIL op, and on those ops that touch no resource or signature.

use dxilc_dxil::ResourceType;
use dxilc_ir::{ConstKind, Context, Op, Type, TypeData, Value};
use dxilc_spec::{DxOp, OpInfo, OpTraits, OpType, Overloads, Stages};

use super::code::{Instruction, Survey};
use super::entry::{BROADCASTING, THREAD_LAUNCH};
use super::{barrier_op, resource_op, types};
use crate::Rule;
use crate::checker::Checker;

const RAY_FLAG_FORCE_TWO_STATE_MICROMAPS: u64 = 0x400;
const QUERY_FLAG_ALLOW_MICROMAPS: u64 = 1;

/// Checks an op, and tells whether it is well-formed and available.
pub(super) fn check(it: &Instruction, op: DxOp, overload: Type, survey: &mut Survey) -> bool {
    let (info, model, stage) = (op.info(), it.checker.program.shader_model, it.code.stage);
    let is_usable = it
        .require(!info.traits.contains(OpTraits::RESERVED), Rule::InstrOpCodeReserved)
        && it.require(has_overload(it, info, overload), Rule::InstrOload)
        && it.require(has_its_types(it, info, overload), Rule::InstrCallOload)
        && it.require_that(
            model >= info.since && info.allowed_in(stage),
            Rule::SmOpcode,
            format_args!("`{}` is not in {stage} {model}", info.name),
        );
    if is_usable {
        if let Some(resource) = check_objects(it, op) {
            resource_op::check_access(it, op, overload, resource, survey);
        }
        check_constants(it, op, overload);
        check_place(it, op);
        barrier_op::check(it, op);
        resource_op::check_creation(it, op);
    }
    is_usable
}

fn has_overload(it: &Instruction, info: &OpInfo, overload: Type) -> bool {
    let cx = it.cx();
    match cx.types[overload] {
        TypeData::Void => info.overloads.is_empty() && info.vector_overloads.is_empty(),
        TypeData::Vector { element, .. } => {
            it.checker.has_model(9) && info.vector_overloads.intersects(overload_kind(cx, element))
        }
        _ => info.overloads.intersects(overload_kind(cx, overload)),
    }
}

fn overload_kind(cx: &Context, ty: Type) -> Overloads {
    match cx.types[ty] {
        TypeData::Half => Overloads::F16,
        TypeData::Float => Overloads::F32,
        TypeData::Double => Overloads::F64,
        TypeData::Int(1) => Overloads::I1,
        TypeData::Int(8) => Overloads::I8,
        TypeData::Int(16) => Overloads::I16,
        TypeData::Int(32) => Overloads::I32,
        TypeData::Int(64) => Overloads::I64,
        TypeData::Pointer { pointee: Some(target), .. } if types::is_struct(cx, target) => {
            Overloads::UDT
        }
        _ if !types::struct_name(cx, ty).is_empty() => Overloads::OBJECT,
        _ => Overloads::empty(),
    }
}

fn has_its_types(it: &Instruction, info: &OpInfo, overload: Type) -> bool {
    let fits = |expected, ty| is_op_type(it.checker, expected, overload, ty);
    let mut operands = info.class.params.iter().zip(it.operands);
    fits(info.class.result, it.data.ty)
        && operands.all(|(&(_, expected), &operand)| fits(expected, it.type_of(operand)))
}

/// Whether `ty` is what `expected` stands for in an op with this overload.
#[inline(always)]
fn is_op_type(checker: &Checker, expected: OpType, overload: Type, ty: Type) -> bool {
    let cx = checker.cx;
    let has_lanes = |lane| cx.types.lanes(ty) == (lane, cx.types.lanes(overload).1);
    match expected {
        OpType::Void => ty == Type::VOID,
        OpType::I1 => ty == Type::I1,
        OpType::I8 => ty == Type::I8,
        OpType::I16 => ty == Type::I16,
        OpType::I32 => ty == Type::I32,
        OpType::I64 => ty == Type::I64,
        OpType::F16 => ty == Type::F16,
        OpType::F32 => ty == Type::F32,
        OpType::F64 => ty == Type::F64,
        OpType::Overload => ty == overload,
        OpType::Element => ty == cx.types.lanes(overload).0,
        OpType::LanesI1 => has_lanes(Type::I1),
        OpType::LanesI32 => has_lanes(Type::I32),
        OpType::Handle => Some(ty) == checker.handle_type,
        OpType::F32Pointer => cx.types.pointee(ty) == Some(Type::F32),
        _ => match expected.fixed_struct() {
            Some((name, _)) => types::struct_name(cx, ty) == name,
            None => cx.types.member(ty, 0) == Some(overload),
        },
    }
}

/// Checks the handles and hit objects that an op takes, and tells what its first handle is to.
fn check_objects(it: &Instruction, op: DxOp) -> Option<ResourceType> {
    use DxOp::*;
    if matches!(op, AnnotateHandle | AnnotateNodeHandle | AnnotateNodeRecordHandle) {
        return None;
    }
    let mut first = None;
    // Objects come before an op's other operands, but for the number of a ray query.
    for (&(_, ty), &operand) in op.info().class.params.iter().zip(it.operands) {
        let is_missing = || it.is_undef(operand) || it.constant(operand) == Some(&ConstKind::Null);
        match ty {
            OpType::Handle | OpType::NodeHandle | OpType::NodeRecordHandle if is_missing() => {
                it.refuse(Rule::InstrNoReadingUninitialized);
                return None;
            }
            OpType::Handle => first = first.or(Some(resource_op::check_handle(it, operand)?)),
            OpType::HitObject if it.is_undef(operand) => it.refuse(Rule::InstrUndefHitObject),
            OpType::I32 if op == RayQuery_TraceRayInline => {}
            _ => break,
        }
    }
    first
}

fn check_constants(it: &Instruction, op: DxOp, overload: Type) {
    use DxOp::*;
    let finite = |value, rule| _ = it.require(!is_infinity(it, value), rule);
    let defined = |values: &[Value]| {
        it.require(
            !values.iter().any(|&value| it.is_undef(value)),
            Rule::InstrNoReadingUninitialized,
        );
    };
    let within = |value, count, what| {
        it.require_constant(value, what).map(|number| it.require_below(number, count, what));
    };
    match (op, it.operands) {
        (Asin, &[value]) => finite(value, Rule::InstrNoIndefiniteAsin),
        (Acos, &[value]) => finite(value, Rule::InstrNoIndefiniteAcos),
        (Log, &[value]) => finite(value, Rule::InstrNoIndefiniteLog),
        (DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY, &[value]) => {
            finite(value, Rule::InstrNoIndefiniteDsxy);
        }
        (IsNaN | IsInf | IsFinite | IsNormal, _) => {
            it.require(overload != Type::F16 || it.checker.has_model(9), Rule::SmIsSpecialFloat);
        }
        (CheckAccessFullyMapped, &[status]) => {
            it.require(is_status(it, status), Rule::InstrCheckAccessFullyMapped);
        }
        (AllocateRayQuery, &[flags]) => {
            it.require(flags.as_const().is_some(), Rule::DeclAllocateRayQueryFlagsAreConst);
        }
        (AllocateRayQuery2, &[ray, query]) => check_query_flags(it, ray, query),
        (MaybeReorderThread, &[_, hint, width]) => {
            let lacks_hint = it.is_undef(hint) && it.bits(width).is_some_and(|bits| bits != 0);
            let is_defined = !it.is_undef(width) && !lacks_hint;
            it.require(is_defined, Rule::InstrMayReorderThreadUndefCoherenceHintParam);
        }
        (HitObject_FromRayQuery | HitObject_FromRayQueryWithAttrs, all) => defined(all),
        (HitObject_TraceRay | HitObject_Invoke | HitObject_SetShaderTableIndex, [_, rest @ ..]) => {
            defined(rest)
        }
        (HitObject_MakeMiss, &[flags, shader, ..]) => defined(&[flags, shader]),
        (HitObject_LoadLocalRootTableConstant, &[_, offset]) => {
            defined(&[offset]);
            it.require(it.bits(offset).is_none_or(|at| at % 4 == 0), Rule::InstrParamMultiple);
        }
        (HitObject_WorldRayOrigin | HitObject_WorldRayDirection, &[_, component])
        | (HitObject_ObjectRayOrigin | HitObject_ObjectRayDirection, &[_, component]) => {
            within(component, 3, "the component");
        }
        (HitObject_ObjectToWorld3x4 | HitObject_WorldToObject3x4, &[_, row, column]) => {
            within(row, 3, "the row");
            within(column, 4, "the column");
        }
        _ => {}
    }
}

fn is_infinity(it: &Instruction, value: Value) -> bool {
    matches!(
        (it.type_of(value), it.bits(value)),
        (Type::F16, Some(0x7c00 | 0xfc00)) | (Type::F32, Some(0x7f80_0000 | 0xff80_0000))
    )
}

/// Whether a value is the last member of a `%dx.types.ResRet.*`.
fn is_status(it: &Instruction, value: Value) -> bool {
    let (Some(inst), Some(Op::ExtractValue(index))) = (value.as_inst(), it.producer(value)) else {
        return false;
    };
    let ty = it.type_of(it.code.body.operands(inst)[0]);
    types::struct_name(it.cx(), ty).starts_with("dx.types.ResRet.")
        && it.cx().types.member_count(ty) == Some(index + 1)
}

fn check_query_flags(it: &Instruction, ray: Value, query: Value) {
    let Some((ray, query)) = it.bits(ray).zip(it.bits(query)) else {
        return it.refuse(Rule::DeclAllocateRayQuery2FlagsAreConst);
    };
    let is_allowed =
        ray & RAY_FLAG_FORCE_TWO_STATE_MICROMAPS == 0 || query & QUERY_FLAG_ALLOW_MICROMAPS != 0;
    it.require(is_allowed, Rule::DeclAllowOpacityMicromapsExpectedGivenForceOMM2State);
}

/// Where an op may stand, beyond the stages and shader models that the op table gives.
fn check_place(it: &Instruction, op: DxOp) {
    use DxOp::*;
    let (checker, is_library) = (it.checker, it.checker.program.is_library());
    let launch = || Some(it.code.entry?.node.as_ref()?.launch);
    let only = |holds, detail| it.require_that(holds, Rule::SmOpcodeInInvalidFunction, detail);
    match op {
        CreateHandle => {
            only(!is_library && !checker.has_model(6), "this op is for shaders before 6.6")
        }
        CreateHandleForLib => only(is_library, "this op is for libraries"),
        ThreadId | GroupId => {
            let has_grid = launch().is_none_or(|launch| launch == BROADCASTING);
            it.require(has_grid, Rule::InstrSVConflictingLaunchMode)
        }
        ThreadIdInGroup | FlattenedThreadIdInGroup => {
            it.require(launch() != Some(THREAD_LAUNCH), Rule::InstrSVConflictingLaunchMode)
        }
        _ if op.info().traits.contains(OpTraits::GRADIENT) => {
            let has_groups = Stages::THREAD_GROUPS.has(checker.program.stage);
            let has_quads = !has_groups || checker.has_model(6);
            it.require(has_quads, Rule::SmIncompatibleDerivInComputeShaderModel)
        }
        _ => true,
    };
}
