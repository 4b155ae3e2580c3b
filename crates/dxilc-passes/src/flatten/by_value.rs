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
    let passed = |index| Some((index, by_value(ed, func, index)?));
    let mut passed: Vec<_> = (0..ed.body.params.len()).filter_map(passed).collect();
    if passed.is_empty() {
        return;
    }
    let reads = |user, index| ed.body[user].op == Op::Load || (is_copy(ed, user) && index > 0);
    let is_only_read = pointers_used_only(ed, ed.body.params.iter().copied(), reads);
    passed.retain(|&(index, _)| !is_only_read(ed.body.params[index].into()));
    for (index, ty) in passed {
        let old = ed.body.params[index];
        // The users of the parameter become those of the local.
        let param = ed.body.create(ed.body[old], &[]);
        let (local, bytes) = (ed.create_local(ty), ed.size(ty));
        ed.body.params[index] = param;
        ed.body.replace(old, local.into());
        let fill = copy(ed, local.into(), param.into(), bytes);
        ed.prepend(vec![local, fill]);
    }
    ed.body.sweep();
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
    // No other function can get the address of a local that has only these uses.
    let hides = |user: Inst, index| match ed.body[user].op {
        Op::Load | Op::Store => index == 0,
        Op::Call(callee) if ed.cx.function_name(callee).starts_with("llvm.") => {
            ed.body[user].ty == Type::VOID
        }
        Op::Call(callee) => by_value(ed, callee, index).is_some(),
        _ => false,
    };
    let locals = ed.body.insts().filter(|&it| ed.is_local(it.into()));
    let is_private = pointers_used_only(ed, locals, hides);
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

/// Tells whether a pointer leads into one of `objects`, and `allows` takes every use of that
/// object. It is given the user and the operand's index.
fn pointers_used_only(
    ed: &Editor,
    objects: impl Iterator<Item = Inst>,
    allows: impl Fn(Inst, usize) -> bool,
) -> Box<dyn Fn(Value) -> bool> {
    let mut roots = SecondaryMap::<Inst, Option<Inst>>::new();
    objects.for_each(|object| roots[object] = Some(object));
    // An address that is computed out of order counts as a use of another kind.
    for inst in ed.body.insts().filter(|&it| matches!(ed.body[it].op, Op::Gep(_))) {
        roots[inst] = ed.body.operands(inst)[0].as_inst().and_then(|base| roots[base]);
    }
    let mut has_other_use = SecondaryMap::<Inst, bool>::new();
    for user in ed.body.insts().filter(|&it| roots[it].is_none()) {
        for (index, operand) in ed.body.operands(user).iter().enumerate() {
            if let Some(root) = operand.as_inst().and_then(|it| roots[it]) {
                has_other_use[root] |= !allows(user, index);
            }
        }
    }
    Box::new(move |pointer| {
        pointer.as_inst().and_then(|it| roots[it]).is_some_and(|it| !has_other_use[it])
    })
}
