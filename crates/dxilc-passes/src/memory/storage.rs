//! Chooses the arrays that hold a variable.
//!
//! An array of structs or vectors becomes one array for each member, where every access allows
//! that. Otherwise the object is one array of the largest unit that divides all its accesses.

use dxilc_ir::{Const, Inst, Op, Type, Value};
use dxilc_spec::GROUPSHARED_SPACE;

use super::array::Array;
use crate::Target;
use crate::edit::{Editor, within_step};

/// Groupshared memory is scarce, so above this size narrow units are packed into words.
const LARGEST_WIDENED: u32 = 4096;

/// One way in which an object is accessed.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub constant: i32,
    pub ty: Type,
    pub align: u32,
    pub is_read: bool,
    pub is_written: bool,
    pub is_atomic: bool,
    /// The constant that this store puts at a constant offset, before any load can run.
    pub fills_with: Option<Const>,
}

#[derive(Default)]
pub(super) struct Object {
    pub uses: Vec<Use>,
    /// Every variable offset is a multiple of this.
    pub step: u32,
    /// Code that we cannot see has its address, so it is an array of words.
    pub escapes: bool,
    /// Of what a parameter points to, if its attributes tell.
    pub stated_size: Option<u32>,
    /// By the offset of their first element. Empty until the first access is lowered.
    pub arrays: Vec<Array>,
    pub first_address: Option<u32>,
}

/// Chooses an object's arrays, and makes their variables.
pub(super) fn plan(
    ed: &mut Editor,
    root: Value,
    object: &mut Object,
    locals: &mut Vec<Inst>,
    total_bytes: &mut usize,
) -> Vec<Array> {
    let global = ed.global(root).map(|global| ed.cx.globals[global].clone());
    let is_parameter = matches!(ed.definition(root), Some((Op::Param(_), _)));
    let size = match ed.object_type(root) {
        Some(ty) => ed.size(ty).max(1),
        None if is_parameter && object.escapes => parameter_size(ed, object),
        None => return Vec::new(),
    };
    let space = global
        .as_ref()
        .map_or(0, |it| if it.space == GROUPSHARED_SPACE { GROUPSHARED_SPACE } else { 0 });
    if let Some(global) = global.as_ref().filter(|it| it.initializer.is_none() && space == 0) {
        let name = &ed.cx.strings[global.name];
        ed.refuse(Type::I32, format!("the variable `{name}` is declared, but not defined"));
    }
    *total_bytes = total_bytes.saturating_add(size as usize);
    if !ed.is_within(*total_bytes, ed.target.limits.object_bytes, "object_bytes") {
        return Vec::new();
    }
    let step = if object.step == 0 { size } else { object.step };
    let start_of = |it: &Use| within_step(it.constant, step);
    object.uses.sort_by_key(start_of);
    let is_split = !object.escapes && can_split(ed, &object.uses, step, space);
    let groups: Vec<&[Use]> = match is_split {
        true => object.uses.chunk_by(|a, b| start_of(a) == start_of(b)).collect(),
        false => vec![&object.uses],
    };
    let mut arrays = Vec::new();
    for &uses in &groups {
        let unit =
            if object.escapes { Type::I32 } else { unit_of(ed, uses, is_split, space, size) };
        let (start, step) = if is_split { (start_of(&uses[0]), step) } else { (0, ed.bytes(unit)) };
        let len = size.saturating_sub(start).div_ceil(step).max(1);
        let is_native = unit.is_float() || (unit != Type::I1 && ed.is_native_width(ed.width(unit)));
        let element = if is_native { unit } else { Type::I32 };
        let is_indexed = !is_split || object.step != 0;
        let (variable, table, is_volatile) = (None, None, false);
        let mut array = Array {
            start,
            step,
            len,
            unit,
            element,
            variable,
            table,
            space,
            is_indexed,
            is_volatile,
        };
        let is_needed =
            space == GROUPSHARED_SPACE || object.escapes || uses.iter().any(|it| it.is_read);
        if is_parameter {
            array.variable = Some(root);
        } else if is_needed {
            let first = global.as_ref().and_then(|it| it.initializer);
            let is_fixed = space == 0 && !object.escapes;
            array.table = is_fixed.then(|| array.fixed_contents(ed, first, uses)).flatten();
            let suffix = (groups.len() > 1).then_some(arrays.len());
            array.variable = Some(array.declare(ed, global.as_ref(), suffix, locals));
        }
        arrays.push(array);
    }
    arrays
}

/// As far as its attributes say, or as the function reaches at constant offsets.
fn parameter_size(ed: &mut Editor, object: &Object) -> u32 {
    if object.stated_size.is_none()
        && (object.step != 0 || object.uses.iter().any(|it| it.constant < 0))
    {
        let cause =
            "an export can index a pointer only if it is `dereferenceable`, `byval` or `sret`";
        ed.refuse(Type::I32, cause);
    }
    let end = |it: &Use| (it.constant.max(0) as u32).saturating_add(ed.bytes(it.ty));
    object.uses.iter().map(end).fold(object.stated_size.unwrap_or(1), u32::max)
}

/// Whether the accesses fall into classes by `offset % step`, each of which is one whole unit.
fn can_split(ed: &Editor, uses: &[Use], step: u32, space: u32) -> bool {
    let mut last = (u32::MAX, 0);
    uses.iter().all(|it| {
        let start = within_step(it.constant, step);
        let (bytes, previous) = (ed.bytes(it.ty), last);
        last = (start, start.saturating_add(bytes));
        let is_apart = last == previous || previous.0 == u32::MAX || start >= previous.1;
        let is_shared_part = space == GROUPSHARED_SPACE && is_widened(ed.target, it.ty, bytes);
        let is_small_atomic = it.is_atomic && bytes < 4;
        is_apart
            && last.1 <= step
            && matches!(bytes, 1 | 2 | 4 | 8)
            && !is_shared_part
            && !is_small_atomic
    })
}

fn is_widened(target: &Target, ty: Type, bytes: u32) -> bool {
    bytes == 1
        || (bytes == 2 && (!target.has_16_bit_integers || !matches!(ty, Type::I16 | Type::F16)))
}

fn unit_of(ed: &mut Editor, uses: &[Use], is_split: bool, space: u32, size: u32) -> Type {
    let piece = |it: &Use| {
        if is_split {
            ed.bytes(it.ty)
        } else {
            1 << (ed.bytes(it.ty) | it.align | 8).trailing_zeros()
        }
    };
    let mut bytes = uses.iter().map(piece).min().unwrap_or(4);
    let atomics = uses.iter().filter(|it| it.is_atomic && space == GROUPSHARED_SPACE);
    let widest_atomic = atomics.map(|it| ed.bytes(it.ty).clamp(4, 8)).max();
    if space == GROUPSHARED_SPACE
        && is_widened(ed.target, Type::I16, bytes)
        && size / bytes > LARGEST_WIDENED / 4
    {
        bytes = 4;
    }
    let common = uses.first().map(|it| it.ty).filter(|&ty| uses.iter().all(|it| it.ty == ty));
    let is_unit =
        |&ty: &Type| ed.bytes(ty) == bytes && (ty == Type::I1 || ed.width(ty) == bytes * 8);
    match common.filter(is_unit) {
        Some(ty) if widest_atomic.is_none() => ty,
        _ => ed.cx.types.int(widest_atomic.map_or(bytes, u32::next_power_of_two) * 8),
    }
}
