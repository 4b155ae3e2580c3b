//! Replaces variable indexing by selects, so that the object can be promoted. That is the only way
//! for objects with handles or pointers, and the faster one for very small objects.

use dxilc_ir::{Inst, Op, Result, Type, Value};
use rustc_hash::FxHashMap;

use super::Statics;
use crate::edit::{Address, Census, Editor, Leaf, within_step};

/// The size of the largest vector of words.
const SMALL_BYTES: u32 = 16;

/// Tells whether anything changed.
pub(crate) fn index_by_select(ed: &mut Editor, statics: Statics) -> Result<bool> {
    if !ed.has(Census::VARIABLES) {
        return Ok(false);
    }
    let mut verdicts = FxHashMap::default();
    let mut indexed_object = |ed: &mut Editor, inst: Inst| {
        if !matches!(ed.body[inst].op, Op::Load | Op::Store) {
            return None;
        }
        let address = ed.address(ed.body.operands(inst)[0]);
        let ty = ed.object_type(address.root).filter(|_| !address.terms.is_empty())?;
        let is_chosen = *verdicts.entry(address.root).or_insert_with(|| {
            let global = ed.global(address.root);
            let is_own = global.is_none_or(|global| statics.initializer(ed, global).is_some());
            let is_small = is_own && ed.optimizes() && ed.size(ty) <= SMALL_BYTES;
            is_small || ed.holds_references(ty)
        });
        is_chosen.then_some((address, ty))
    };
    let insts: Vec<Inst> = ed.body.insts().collect();
    if !insts.into_iter().any(|inst| indexed_object(ed, inst).is_some()) {
        return Ok(false);
    }
    ed.rewrite_all(|ed, inst| match indexed_object(ed, inst) {
        Some((address, ty)) => expand(ed, inst, &address, ty),
        None => ed.keep(inst),
    })?;
    Ok(true)
}

fn expand(ed: &mut Editor, access: Inst, address: &Address, object: Type) {
    // Every other place is written back as it was, so a store must cover whole bytes.
    let stored =
        ed.body.operands(access).get(1).copied().map(|value| match ed.width(ed.ty(value)) {
            width if width % 8 == 0 => value,
            width => {
                let bytes = ed.cx.types.int(width.next_multiple_of(8));
                ed.resize(value, bytes)
            }
        });
    let ty = stored.map_or(ed.body[access].ty, |value| ed.ty(value));
    let (step, size) = (address.step(), ed.size(object));
    let first = within_step(address.constant, step);
    let index = ed.offset_in(address, step);
    let mut result = ed.poison(ty);
    let mut here: Vec<Leaf> = Vec::new();
    for offset in (first..(size + 1).saturating_sub(ed.bytes(ty))).step_by(step as usize) {
        here.clear();
        ed.leaves(object, 0, &(offset..offset + 1), &mut here);
        // A handle is no number, nor a handle of another type.
        let found = here.first().map(|leaf| leaf.ty).filter(|&it| ed.is_reference(it));
        if found != Some(ty).filter(|&it| ed.is_reference(it)) || ed.is_doomed() {
            continue;
        }
        let pointer = ed.offset_bytes(address.root, offset);
        let (is_here, old) = (ed.eq(index, offset / step), ed.load(ty, pointer, 0));
        match stored {
            Some(value) => {
                let new: Value = ed.select(is_here, value, old);
                ed.store(pointer, new, 0);
            }
            None => result = ed.select(is_here, old, result),
        }
    }
    if stored.is_none() {
        ed.body.replace(access, result);
    }
}
