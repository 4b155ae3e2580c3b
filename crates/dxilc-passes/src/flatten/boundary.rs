//! The copies that passing a pointer implies: of `byval` arguments, and to and from other libraries.
//!
//! A pointer that crosses a library's boundary leads to an array of words, whose length follows
//! from the parameter's attributes. Without one, each side goes by the type that it uses.

use dxilc_dxil::bytes_behind;
use dxilc_ir::{
    Attribute, AttributeTarget, AttributeValue, Func, Inst, Op, Result, SecondaryMap, Type,
    TypeData, Value,
};

use crate::edit::Editor;

fn has(ed: &Editor, func: Func, index: usize, name: &str) -> Option<AttributeValue> {
    ed.cx.attribute(ed.cx.functions[func].notes, AttributeTarget::Param(index as u32), name)
}

/// The type of a parameter that is passed by value.
fn by_value(ed: &Editor, func: Func, index: usize) -> Option<Type> {
    let AttributeValue::Type(ty) = has(ed, func, index, "byval")? else { return None };
    // Clang 21 marks `out` and `inout` arrays `noalias byval`, and expects to see their changes.
    let is_array = matches!(ed.cx.types[ty], TypeData::Array { .. });
    Some(ty).filter(|_| !is_array || has(ed, func, index, "noalias").is_none())
}

/// Makes the pointer parameters of an export `dereferenceable` as far as its types reach.
pub(super) fn state_sizes(ed: &mut Editor, func: Func) {
    let mut sizes = vec![0; ed.body.params.len()];
    for inst in ed.body.insts() {
        let operands = ed.body.operands(inst);
        let (pointers, bytes) = match ed.body[inst].op {
            Op::Gep(ty) if operands.len() > 2 && ed.bits(operands[1]) == Some(0) => {
                (&operands[..1], ed.layouts.size(ed.cx, ty))
            }
            _ if is_copy(ed, inst) => (&operands[..2], ed.bits(operands[2]).unwrap_or(0) as u32),
            _ => continue,
        };
        for &pointer in pointers {
            if let Some((Op::Param(index), _)) = ed.definition(pointer) {
                sizes[index as usize] = bytes.max(sizes[index as usize]);
            }
        }
    }
    for (index, bytes) in sizes.into_iter().enumerate() {
        if bytes > 0 && bytes_behind(ed.cx, ed.layouts, func, index).is_none() {
            let mut notes = ed.cx.notes(ed.cx.functions[func].notes).clone();
            notes.attributes.push(Attribute {
                target: AttributeTarget::Param(index as u32),
                name: ed.cx.strings.intern("dereferenceable"),
                value: AttributeValue::Int(bytes.into()),
            });
            ed.cx.functions[func].notes = ed.cx.intern_notes(notes);
        }
    }
}

fn is_copy(ed: &Editor, inst: Inst) -> bool {
    matches!(ed.body[inst].op, Op::Call(it) if ed.cx.function_name(it).starts_with("llvm.memcpy"))
        && ed.body.operands(inst).len() > 2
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
    let stated = bytes_behind(ed.cx, ed.layouts, callee, index);
    let mut whole = || ed.object_type(pointer).map(|ty| ed.size(ty).max(1));
    let Some(bytes) = stated.or_else(&mut whole).filter(|_| space == 0) else {
        let cause = "a pointer can pass to another library only in address space 0, and only if it is \
            a whole variable's or its parameter is `dereferenceable`, `byval` or `sret`";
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
    let is_unchanged =
        by_value(ed, callee, index).is_some() || has(ed, callee, index, "readonly").is_some();
    (!is_unchanged).then(|| copy(ed, pointer, local.into(), bytes))
}
