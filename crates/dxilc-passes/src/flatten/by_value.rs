//! The copies that a `byval` argument implies, made only where their absence could be seen.

use dxilc_ir::{
    AttributeTarget, AttributeValue, Func, Inst, Op, Result, SecondaryMap, Type, TypeData, Value,
};

use crate::edit::Editor;

pub(super) fn param_attribute(
    ed: &Editor,
    func: Func,
    index: usize,
    name: &str,
) -> Option<AttributeValue> {
    ed.cx.attribute(ed.cx.functions[func].notes, AttributeTarget::Param(index as u32), name)
}

/// The type of a parameter that is passed by value.
pub(super) fn by_value(ed: &Editor, func: Func, index: usize) -> Option<Type> {
    let AttributeValue::Type(ty) = param_attribute(ed, func, index, "byval")? else { return None };
    // Clang 21 marks `out` and `inout` arrays `noalias byval`, and expects to see their changes.
    let is_array = matches!(ed.cx.types[ty], TypeData::Array { .. });
    Some(ty).filter(|_| !is_array || param_attribute(ed, func, index, "noalias").is_none())
}

pub(super) fn is_copy(ed: &Editor, inst: Inst) -> bool {
    matches!(ed.body[inst].op, Op::Call(it) if ed.cx.function_name(it).starts_with("llvm.memcpy"))
        && ed.body.operands(inst).len() > 2
}

pub(super) fn copy(ed: &mut Editor, to: Value, from: Value, bytes: u32) -> Inst {
    let operands = [to, from, ed.i32(bytes), Value::FALSE];
    let types = operands.map(|it| ed.ty(it));
    let callee = ed.cx.intrinsic("llvm.memcpy", Type::VOID, &types);
    ed.create(Op::Call(callee), Type::VOID, &operands)
}

/// Gives a function its own copy of each `byval` argument that it may change.
pub(super) fn copy_values(ed: &mut Editor, func: Func) {
    for index in 0..ed.body.params.len() {
        let Some(ty) = by_value(ed, func, index) else { continue };
        let old = ed.body.params[index];
        if is_only_read(ed, old) {
            continue;
        }
        // The users of the parameter become those of the local.
        let param = ed.body.create(ed.body[old], &[]);
        let (local, bytes) = (ed.create_local(ty), ed.size(ty));
        ed.body.params[index] = param;
        ed.body.replace(old, local.into());
        let fill = copy(ed, local.into(), param.into(), bytes);
        ed.prepend(vec![local, fill]);
        ed.body.sweep();
    }
}

fn is_only_read(ed: &Editor, pointer: Inst) -> bool {
    let mut is_derived = SecondaryMap::new();
    is_derived[pointer] = true;
    let leads_there = |is_derived: &SecondaryMap<Inst, bool>, value: &Value| {
        value.as_inst().is_some_and(|it| is_derived[it])
    };
    // An address that is computed out of order counts as a use of another kind.
    for inst in ed.body.insts().filter(|&it| matches!(ed.body[it].op, Op::Gep(_))) {
        is_derived[inst] = leads_there(&is_derived, &ed.body.operands(inst)[0]);
    }
    ed.body.insts().all(|inst| {
        let (op, operands) = (ed.body[inst].op, ed.body.operands(inst));
        let others = if is_copy(ed, inst) { &operands[..1] } else { operands };
        op == Op::Load || is_derived[inst] || !others.iter().any(|it| leads_there(&is_derived, it))
    })
}

/// A callee reads a `byval` argument in place, so this copies each one that could change meanwhile.
pub(super) fn copy_shared_values(ed: &mut Editor) -> Result<()> {
    let passed = |ed: &Editor, call: Inst, index: usize| match ed.body[call].op {
        Op::Call(callee) if ed.is_reference(ed.ty(ed.body.operands(call)[index])) => {
            by_value(ed, callee, index)
        }
        _ => None,
    };
    let passes_any =
        |call| (0..ed.body.operands(call).len()).any(|it| passed(ed, call, it).is_some());
    if !ed.body.insts().filter(|&it| matches!(ed.body[it].op, Op::Call(_))).any(passes_any) {
        return Ok(());
    }
    let is_private = private_pointers(ed);
    ed.rewrite_all(|ed, inst| {
        for index in 0..ed.body.operands(inst).len() {
            let pointer = ed.body.operands(inst)[index];
            if let Some(ty) = passed(ed, inst, index).filter(|_| !is_private(pointer)) {
                let (local, bytes) = (ed.create_local(ty), ed.size(ty));
                let fill = copy(ed, local.into(), pointer, bytes);
                ed.keep(local);
                ed.keep(fill);
                ed.body.operands_mut(inst)[index] = local.into();
            }
        }
        ed.keep(inst);
    })
}

/// Tells whether a pointer leads into a local whose address no other function can get.
fn private_pointers(ed: &Editor) -> impl Fn(Value) -> bool + use<> {
    let mut locals = SecondaryMap::<Inst, Option<Inst>>::new();
    for inst in ed.body.insts() {
        locals[inst] = match ed.body[inst].op {
            Op::Alloca(_) => Some(inst),
            Op::Gep(_) => ed.body.operands(inst)[0].as_inst().and_then(|base| locals[base]),
            _ => None,
        };
    }
    let mut escapes = SecondaryMap::<Inst, bool>::new();
    for inst in ed.body.insts() {
        for (index, operand) in ed.body.operands(inst).iter().enumerate() {
            let Some(local) = operand.as_inst().and_then(|it| locals[it]) else { continue };
            escapes[local] |= match ed.body[inst].op {
                Op::Load | Op::Store => index > 0,
                Op::Call(callee) if ed.cx.function_name(callee).starts_with("llvm.") => {
                    ed.body[inst].ty != Type::VOID
                }
                Op::Call(callee) => by_value(ed, callee, index).is_none(),
                _ => locals[inst].is_none(),
            };
        }
    }
    move |pointer| pointer.as_inst().and_then(|it| locals[it]).is_some_and(|it| !escapes[it])
}
