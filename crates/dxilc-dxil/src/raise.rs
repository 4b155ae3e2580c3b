//! Turns `dx.op.*` calls back into ops.

use dxilc_ir::{
    Body, Context, Error, Func, Inst, InstFlags, Module, Notes, Op, Result, SecondaryMap, Type,
    TypeData,
};
use dxilc_spec::{DxOp, OpClass, OpType};

use crate::lower::{OP_PREFIX, function_name, parameters};

/// Turns every call of a `dx.op.*` function into its op. The declarations stay.
///
/// A call is refused unless its function has the name and type that its opcode calls for. Whether
/// the op allows that overload is for validation to say.
pub fn raise(module: &mut Module) -> Result<()> {
    let Module { cx, bodies } = module;
    let mut callees = SecondaryMap::<Func, Callee>::new();
    callees.resize(cx.functions.len());
    for (func, function) in cx.functions.iter() {
        if cx.strings[function.name].starts_with(OP_PREFIX) {
            callees[func] = Callee::Unchecked;
        }
    }
    for (_, body) in bodies.iter_mut() {
        for index in 0..body.layout.len() {
            let block = body.layout[index];
            for index in 0..body.blocks[block].len() {
                let inst = body.blocks[block][index];
                match body[inst].op {
                    Op::Call(func) if !matches!(callees[func], Callee::Ordinary) => {
                        raise_call(cx, body, inst, func, &mut callees[func])?;
                    }
                    _ => {}
                }
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
enum Callee {
    #[default]
    Ordinary,
    Unchecked,
    /// It is this overload of this class.
    Checked(&'static OpClass, Type),
}

fn raise_call(
    cx: &mut Context,
    body: &mut Body,
    inst: Inst,
    func: Func,
    callee: &mut Callee,
) -> Result<()> {
    let origin = body[inst].origin;
    let refuse = |cx: &Context, why: String| {
        Error::new(origin, format!("a call of `{}` {why}", cx.function_name(func)))
    };
    let code = body.operands(inst).first().and_then(|code| cx.constants.bits(code.as_const()?));
    let code = code.ok_or_else(|| refuse(cx, "has no constant opcode".into()))?;
    let op = u32::try_from(code).ok().and_then(DxOp::from_code);
    let op = op.ok_or_else(|| refuse(cx, format!("has the unknown opcode {code}")))?;
    let class = op.info().class;
    let overload = match *callee {
        Callee::Checked(known, overload) if std::ptr::eq(known, class) => Some(overload),
        _ => overload_of(cx, op, func),
    };
    let overload = overload
        .filter(|_| body.operands(inst).len() == 1 + class.params.len())
        .ok_or_else(|| refuse(cx, format!("does not fit its op, {}", op.name())))?;
    *callee = Callee::Checked(class, overload);
    body.drop_first_operand(inst);
    body[inst].op = Op::Dx(op, overload);
    if body[inst].notes != Notes::NONE && is_marked_precise(cx, body[inst].notes) {
        body[inst].flags |= InstFlags::PRECISE;
    }
    Ok(())
}

fn is_marked_precise(cx: &Context, notes: Notes) -> bool {
    let value = cx.attachment(notes, "dx.precise").and_then(|node| cx.metadata.operand(node, 0));
    value.and_then(|value| cx.md_as_bits(value)) == Some(1)
}

/// The overload of `op` that a function is, if it is one.
fn overload_of(cx: &mut Context, op: DxOp, func: Func) -> Option<Type> {
    let class = op.info().class;
    let overload =
        if op.info().overloads.is_empty() { Type::VOID } else { carried(cx, class, func)? };
    if cx.function_name(func) != function_name(cx, op, overload) {
        return None;
    }
    let (expected, expected_result) =
        (parameters(cx, op, overload), cx.op_type(class.result, overload));
    let TypeData::Function { result, params, variadic: false } = &cx.types[cx.functions[func].ty]
    else {
        return None;
    };
    // A row holds four minimum-precision values, where it holds eight native ones.
    let is_legacy_row = class.result == OpType::CBufRet
        && cx.types.bits(overload) == Some(16)
        && cx.types.children(*result).eq([overload; 4]);
    (**params == *expected && (*result == expected_result || is_legacy_row)).then_some(overload)
}

/// The type that stands where a class has its overload, or else the one that the name ends in.
fn carried(cx: &Context, class: &OpClass, func: Func) -> Option<Type> {
    let (result, params) = cx.types.signature(cx.functions[func].ty);
    if let Some(index) = class.params.iter().position(|param| param.1 == OpType::Overload) {
        return params.get(1 + index).copied();
    }
    match class.result {
        OpType::Overload => Some(result),
        OpType::ResRet | OpType::CBufRet | OpType::FourOverload => cx.types.member(result, 0),
        _ => {
            let (_, suffix) = cx.function_name(func).rsplit_once('.')?;
            let scalars = [
                Type::I32,
                Type::F32,
                Type::F16,
                Type::F64,
                Type::I1,
                Type::I8,
                Type::I16,
                Type::I64,
            ];
            scalars.into_iter().find(|&ty| cx.overload_suffix(ty) == suffix)
        }
    }
}
