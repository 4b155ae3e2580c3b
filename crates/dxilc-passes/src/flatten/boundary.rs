//! The copies that passing a pointer implies: of `byval` arguments, and to and from other libraries.
//!
//! A pointer that crosses a library's boundary leads to an array of words, whose length follows
//! from the parameter's attributes. Both sides can tell that without knowing each other's code.

use dxilc_dxil::bytes_behind;
use dxilc_ir::{
    AttributeTarget, AttributeValue, Func, Inst, Op, Result, SecondaryMap, Type, Value,
};

use crate::edit::Editor;

fn has(ed: &Editor, func: Func, index: usize, name: &str) -> Option<AttributeValue> {
    ed.cx.attribute(ed.cx.functions[func].notes, AttributeTarget::Param(index as u32), name)
}

fn copy(ed: &mut Editor, to: Value, from: Value, bytes: u32) -> Inst {
    let operands = [to, from, ed.i32(bytes), Value::FALSE];
    let types = operands.map(|it| ed.ty(it));
    let callee = ed.cx.intrinsic("llvm.memcpy", Type::VOID, &types);
    ed.create(Op::Call(callee), Type::VOID, &operands)
}

/// Gives a function its own copy of each `byval` argument that it may change.
pub(super) fn copy_values(ed: &mut Editor, func: Func) {
    for index in 0..ed.body.params.len() {
        let Some(AttributeValue::Type(ty)) = has(ed, func, index, "byval") else { continue };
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
        let is_copy =
            matches!(op, Op::Call(it) if ed.cx.function_name(it).starts_with("llvm.memcpy"));
        let others = if is_copy { &operands[..operands.len().min(1)] } else { operands };
        op == Op::Load || is_derived[inst] || !others.iter().any(|it| leads_there(&is_derived, it))
    })
}

/// Makes each call of a function that `is_imported` pass arrays of words.
pub(super) fn copy_arguments(
    ed: &mut Editor,
    mut is_imported: impl FnMut(&Editor, Func) -> bool,
) -> Result<()> {
    ed.rewrite(&ed.body.layout.clone(), |ed, inst| {
        let mut copies_back = Vec::new();
        if let Op::Call(callee) = ed.body[inst].op
            && is_imported(ed, callee)
        {
            for index in 0..ed.body.operands(inst).len() {
                copies_back.extend(pass_in_words(ed, inst, callee, index));
            }
        }
        ed.keep(inst);
        copies_back.into_iter().for_each(|copy| ed.keep(copy));
    })
}

/// Gives the copy that must follow the call.
fn pass_in_words(ed: &mut Editor, call: Inst, callee: Func, index: usize) -> Option<Inst> {
    let pointer = ed.body.operands(call)[index];
    let space = ed.cx.types.address_space(ed.ty(pointer))?;
    let Some(bytes) = bytes_behind(ed.cx, ed.layouts, callee, index).filter(|_| space == 0) else {
        let cause = "a pointer can pass to another library only in address space 0, and only to a \
            parameter that is `dereferenceable`, `byval` or `sret`";
        ed.refuse(Type::I32, cause);
        return None;
    };
    let words = ed.cx.types.array(Type::I32, bytes.div_ceil(4));
    let local = ed.create_local(words);
    ed.keep(local);
    ed.body.operands_mut(call)[index] = local.into();
    if has(ed, callee, index, "sret").is_none() {
        let fill = copy(ed, local.into(), pointer, bytes);
        ed.keep(fill);
    }
    let is_unchanged = ["byval", "readonly"].iter().any(|it| has(ed, callee, index, it).is_some());
    (!is_unchanged).then(|| copy(ed, pointer, local.into(), bytes))
}
