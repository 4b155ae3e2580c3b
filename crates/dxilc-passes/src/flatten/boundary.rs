//! The copies that passing a pointer to or from another library implies.
//!
//! A pointer that crosses a library's boundary leads to an array of words, whose length follows
//! from the parameter's attributes. Without one, each side goes by the type that it uses.

use dxilc_dxil::bytes_behind;
use dxilc_ir::{Attribute, AttributeTarget, AttributeValue, Func, Inst, Op, Result, Type};

use super::by_value::{by_value, copy, is_copy, param_attribute};
use crate::edit::Editor;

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
    if param_attribute(ed, callee, index, "sret").is_none() {
        let fill = copy(ed, local.into(), pointer, bytes);
        ed.keep(fill);
    }
    let is_unchanged = by_value(ed, callee, index).is_some()
        || param_attribute(ed, callee, index, "readonly").is_some();
    (!is_unchanged).then(|| copy(ed, pointer, local.into(), bytes))
}
