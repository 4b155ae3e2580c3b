//! Locals, statics and groupshared variables as memory: flat arrays of one scalar type each.
//!
//! An array of structs or vectors becomes one array for each member, where every access allows
//! that. Otherwise the object is one array of the largest unit that divides all its accesses.

use dxilc_ir::{
    Const, ConstKind, Func, GlobalVariable, Inst, InstFlags, Linkage, Op, Ordering, Result, Type,
    Value,
};
use rustc_hash::FxHashMap;

use super::Access;
use super::split::{Atomic, Memory};
use crate::edit::{Address, Census, Editor, gcd};
use crate::trace::Move;
use crate::{GROUPSHARED, Target};

/// Groupshared memory is scarce, so above this size narrow units are packed into words.
const LARGEST_WIDENED: u32 = 4096;

/// One way in which an object is accessed.
#[derive(Clone, Copy)]
struct Use {
    constant: i32,
    ty: Type,
    align: u32,
    is_read: bool,
    is_written: bool,
    is_atomic: bool,
    /// The constant that this store puts at a constant offset, before any load can run.
    fills_with: Option<Const>,
}

#[derive(Default)]
struct Object {
    uses: Vec<Use>,
    /// Every variable offset is a multiple of this.
    step: u32,
    /// Code that we cannot see has its address, so it is an array of words.
    escapes: bool,
    /// Of what a parameter points to, if its attributes tell.
    stated_size: Option<u32>,
    /// By the offset of their first element. Empty until the first access is lowered.
    arrays: Vec<Array>,
    first_address: Option<u32>,
}

/// The scalars at `start + n * step` in an object.
#[derive(Clone, Copy)]
struct Array {
    start: u32,
    step: u32,
    len: u32,
    unit: Type,
    /// `unit`, or a wider type where DXIL lacks that one.
    element: Type,
    /// What holds the elements; nothing if no one reads them.
    variable: Option<Value>,
    /// The contents, if they never change.
    table: Option<Const>,
    space: u32,
    is_indexed: bool,
    is_volatile: bool,
}

/// First [`Self::survey`] each function, then lower each.
#[derive(Default)]
pub(crate) struct Objects {
    /// By root and, unless that is a constant, by the number of its function.
    all: FxHashMap<(Value, u32), Object>,
    surveyed: u32,
    /// The function that is being lowered, counted from one.
    current: u32,
    locals: Vec<Inst>,
    pub(super) moves: Vec<Move>,
    next_address: u32,
}

fn key(root: Value, function: u32) -> (Value, u32) {
    (root, if root.as_const().is_some() { 0 } else { function })
}

impl Objects {
    pub(crate) fn survey(&mut self, ed: &mut Editor, func: Func) -> Result<()> {
        self.surveyed += 1;
        for (index, &param) in ed.body.params.iter().enumerate() {
            if ed.cx.types.address_space(ed.body[param].ty) == Some(0) {
                let stated_size = dxilc_dxil::bytes_behind(ed.cx, ed.layouts, func, index);
                let object = Object { escapes: true, stated_size, ..Object::default() };
                self.all.insert((param.into(), self.surveyed), object);
            }
        }
        if !ed.has(Census::VARIABLES) {
            return Ok(());
        }
        let entry = ed.body.entry();
        for (block, &inst) in ed
            .body
            .layout
            .iter()
            .flat_map(|&it| ed.body.blocks[it].iter().map(move |inst| (it, inst)))
        {
            let op = ed.body[inst].op;
            let passed =
                ed.body.operands(inst).iter().filter(|_| matches!(op, Op::Call(_) | Op::Return));
            for &pointer in passed.filter(|&&it| ed.is_reference(ed.ty(it))) {
                self.all.entry(key(ed.address(pointer).root, self.surveyed)).or_default().escapes =
                    true;
            }
            let Some(Access { address, ty, align, .. }) = Access::of(ed, inst) else { continue };
            if ed.element_handle(address.root).is_some() {
                continue;
            }
            let object = self.all.entry(key(address.root, self.surveyed)).or_default();
            object.step = gcd(object.step, address.step());
            // Until it is written a local holds anything, but a static holds its first value.
            let comes_first = address.root.as_inst().is_some()
                || (block == entry
                    && !ed.target.is_library()
                    && object.uses.last().is_none_or(|it| it.fills_with.is_some()));
            let stored = ed.body.operands(inst).get(1).and_then(|it| it.as_const());
            object.uses.push(Use {
                constant: address.constant,
                ty,
                align,
                is_read: op != Op::Store,
                is_written: op != Op::Load,
                is_atomic: !matches!(op, Op::Load | Op::Store),
                fills_with: stored
                    .filter(|_| op == Op::Store && address.terms.is_empty() && comes_first),
            });
        }
        ed.check()
    }

    pub(super) fn start_function(&mut self) {
        self.current += 1;
    }

    pub(super) fn take_locals(&mut self) -> Vec<Inst> {
        std::mem::take(&mut self.locals)
    }

    /// The array that holds the byte at an address.
    fn array(&mut self, ed: &mut Editor, address: &Address) -> Option<Array> {
        let object = self.all.get_mut(&key(address.root, self.current))?;
        if object.arrays.is_empty() {
            object.arrays = plan(ed, address.root, object, &mut self.locals);
            let unchanged = object.arrays.iter().filter(|it| it.element == it.unit);
            self.moves.extend(unchanged.filter(|_| !ed.body.trace.marks.is_empty()).filter_map(
                |it| {
                    Some(Move {
                        local: address.root,
                        array: it.variable?,
                        start: it.start,
                        step: it.step,
                    })
                },
            ));
        }
        let start =
            i64::from(address.constant).rem_euclid(object.arrays.first()?.step.into()) as u32;
        let index = object.arrays.partition_point(|array| array.start <= start);
        object.arrays.get(index.checked_sub(1)?).copied()
    }

    pub(super) fn lower(&mut self, ed: &mut Editor, access: &Access) {
        // A merge with `null` leaves an access on a path that the shader must not take.
        if access
            .address
            .root
            .as_const()
            .is_some_and(|it| ed.cx.constants[it].kind == ConstKind::Null)
        {
            let nothing = ed.poison(access.ty);
            return ed.body.replace(access.inst, nothing);
        }
        let Some(mut array) = self.array(ed, &access.address) else {
            ed.refuse(access.ty, "this pointer does not lead to any variable or resource");
            return;
        };
        array.is_volatile = ed.body[access.inst].flags.contains(InstFlags::VOLATILE);
        super::lower(ed, &mut array, access);
    }

    /// Keeps a call or a return, with each pointer to the array that now stands in its place.
    pub(super) fn pass_pointers(&mut self, ed: &mut Editor, inst: Inst) {
        for (index, pointer) in ed.operands(inst).into_iter().enumerate() {
            if ed.is_reference(ed.ty(pointer)) {
                let address = ed.address(pointer);
                let element = self.array(ed, &address).and_then(|array| array.variable);
                let cause = "a resource cannot pass to or from another library";
                let element = element.unwrap_or_else(|| ed.refuse(ed.ty(pointer), cause));
                ed.body.operands_mut(inst)[index] = element;
            }
        }
        ed.keep(inst);
    }

    /// A number for a pointer, such that comparisons and differences come out right.
    pub(super) fn pointer_bits(&mut self, ed: &mut Editor, pointer: Value) -> Value {
        let address = ed.address(pointer);
        let offset = ed.offset_in(&address, 1);
        if let Some((Op::ElementPointer, &[handle, index, ..])) = ed.definition(address.root) {
            let stride = ed.shape_of(handle).contents.map_or(1, |it| ed.size(it));
            return build!(ed, (add (mul index stride) offset));
        }
        let Some(ty) = ed.object_type(address.root) else { return offset };
        let object = self.all.entry(key(address.root, self.current)).or_default();
        let start = *object.first_address.get_or_insert_with(|| {
            let start = self.next_address.wrapping_add(256);
            self.next_address = start.wrapping_add(ed.size(ty) | 255).wrapping_add(1);
            start
        });
        ed.add(offset, start)
    }
}

/// Chooses an object's arrays, and makes their variables.
fn plan(ed: &mut Editor, root: Value, object: &mut Object, locals: &mut Vec<Inst>) -> Vec<Array> {
    let global = ed.global(root).map(|global| ed.cx.globals[global].clone());
    let is_parameter = matches!(ed.definition(root), Some((Op::Param(_), _)));
    let size = match ed.object_type(root) {
        Some(ty) => ed.size(ty).max(1),
        None if is_parameter && object.escapes => parameter_size(ed, object),
        None => return Vec::new(),
    };
    let space =
        global.as_ref().map_or(0, |it| if it.space == GROUPSHARED { GROUPSHARED } else { 0 });
    if let Some(global) = global.as_ref().filter(|it| it.initializer.is_none() && space == 0) {
        let name = &ed.cx.strings[global.name];
        ed.refuse(Type::I32, format!("the variable `{name}` is declared, but not defined"));
    }
    if !ed.is_within(size as usize, ed.target.limits.object_bytes, "object_bytes") {
        return Vec::new();
    }
    let step = if object.step == 0 { size } else { object.step };
    let start_of = |it: &Use| i64::from(it.constant).rem_euclid(step.into()) as u32;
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
        let is_needed = space == GROUPSHARED || object.escapes || uses.iter().any(|it| it.is_read);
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
        let start = i64::from(it.constant).rem_euclid(step.into()) as u32;
        let (bytes, previous) = (ed.bytes(it.ty), last);
        last = (start, start.saturating_add(bytes));
        let is_apart = last == previous || previous.0 == u32::MAX || start >= previous.1;
        let is_shared_part = space == GROUPSHARED && is_widened(ed.target, it.ty, bytes);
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
    let atomics = uses.iter().filter(|it| it.is_atomic && space == GROUPSHARED);
    let widest_atomic = atomics.map(|it| ed.bytes(it.ty).clamp(4, 8)).max();
    if space == GROUPSHARED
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

impl Array {
    fn variable_type(&self, ed: &mut Editor) -> Type {
        if self.is_indexed { ed.cx.types.array(self.element, self.len) } else { self.element }
    }

    /// The constant that holds the part of `whole` that belongs to this array.
    fn contents(
        &self,
        ed: &mut Editor,
        whole: Option<Const>,
        changes: &FxHashMap<u32, Value>,
    ) -> Const {
        let ty = self.variable_type(ed);
        let is_blank = |it: Const| {
            matches!(
                ed.cx.constants[it].kind,
                ConstKind::Null | ConstKind::Undef | ConstKind::Poison
            )
        };
        let whole = whole.filter(|&it| !is_blank(it));
        if whole.is_none() && changes.is_empty() {
            return ed.cx.zero(ty);
        }
        let mut element = |index: u32| {
            let first = |ed: &mut Editor| {
                Some(ed.read_constant(whole?, self.start + index * self.step, self.unit))
            };
            let value = changes.get(&index).copied().or_else(|| first(ed)).unwrap_or(Value::ZERO);
            let bits = ed.bits(value).unwrap_or_else(|| {
                ed.refuse(self.unit, "the first value of a variable must be made of plain numbers");
                0
            });
            ed.cx.int(self.element, bits)
        };
        if !self.is_indexed {
            return element(0);
        }
        let elements = (0..self.len).map(element).collect();
        ed.cx.constants.intern(ty, ConstKind::Aggregate(elements))
    }

    /// The contents, if all stores together only spell out one constant.
    fn fixed_contents(&self, ed: &mut Editor, first: Option<Const>, uses: &[Use]) -> Option<Const> {
        let mut changes = FxHashMap::default();
        for store in uses.iter().filter(|it| it.is_written) {
            let value = Value::from(store.fills_with.filter(|_| ed.optimizes())?);
            let offset = (store.constant as u32).checked_sub(self.start)?;
            let is_whole = ed.bytes(store.ty) == ed.bytes(self.unit) && offset % self.step == 0;
            if !is_whole
                || ed.bits(value).is_none()
                || *changes.entry(offset / self.step).or_insert(value) != value
            {
                return None;
            }
        }
        Some(self.contents(ed, first, &changes))
    }

    fn declare(
        &self,
        ed: &mut Editor,
        original: Option<&GlobalVariable>,
        suffix: Option<usize>,
        locals: &mut Vec<Inst>,
    ) -> Value {
        let (ty, align) = (self.variable_type(ed), ed.bytes(self.element));
        if original.is_none() && self.table.is_none() {
            let local = ed.create_local(ty);
            ed.body[local].set_align(align);
            locals.push(local);
            return local.into();
        }
        let name = match (original.map(|it| it.name), suffix) {
            (Some(name), None) => name,
            (Some(name), Some(suffix)) => {
                ed.cx.strings.intern(&format!("{}.{suffix}", &ed.cx.strings[name]))
            }
            (None, _) => ed.cx.strings.intern(&format!("table.{}", ed.cx.globals.len())),
        };
        let is_shared = self.space == GROUPSHARED;
        let first = match self.table {
            Some(table) => table,
            None if is_shared => ed.cx.undef(ty),
            None => {
                self.contents(ed, original.and_then(|it| it.initializer), &FxHashMap::default())
            }
        };
        let global = ed.cx.globals.push(GlobalVariable {
            initializer: Some(first),
            constant: self.table.is_some(),
            linkage: if is_shared { Linkage::External } else { Linkage::Internal },
            align,
            origin: original.map_or(ed.origin, |it| it.origin),
            ..GlobalVariable::new(name, ty, self.space)
        });
        ed.cx.global_address(global).into()
    }

    /// The element at an address. There is none at a constant index out of range.
    fn pointer(&self, ed: &mut Editor, address: &Address) -> Option<Value> {
        let (variable, index) = (self.variable?, ed.offset_in(address, self.step));
        if ed.bits(index).is_some_and(|index| index >= self.len.into()) {
            return None;
        }
        if !self.is_indexed {
            return Some(variable);
        }
        let ty = self.variable_type(ed);
        Some(ed.emit(Op::Gep(ty), ed.ty(variable), &[variable, Value::ZERO, index]))
    }

    fn access(&self, ed: &mut Editor, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let (inst, align) = (ed.append(op, ty, operands), ed.bytes(self.element));
        match op {
            Op::Load | Op::Store => ed.body[inst].set_align(align),
            _ => ed.body[inst].ordering = Ordering::SeqCst,
        }
        ed.body[inst].flags.set(InstFlags::VOLATILE, self.is_volatile);
        inst
    }
}

impl Memory for Array {
    fn unit(&self, _: &mut Editor, _: Type, _: u32) -> Type {
        self.unit
    }

    fn read(&mut self, ed: &mut Editor, address: &Address, unit: Type) -> Value {
        let Some(pointer) = self.pointer(ed, address) else { return ed.int(unit, 0) };
        let known = ed.fold(Op::Load, self.element, &[pointer]);
        let value =
            known.unwrap_or_else(|| self.access(ed, Op::Load, self.element, &[pointer]).into());
        ed.resize(value, unit)
    }

    fn write(&mut self, ed: &mut Editor, address: &Address, value: Value) {
        let is_needed = self.table.is_none() && !ed.is_poison(value);
        if let Some(pointer) = is_needed.then(|| self.pointer(ed, address)).flatten() {
            let value = ed.resize(value, self.element);
            self.access(ed, Op::Store, Type::VOID, &[pointer, value]);
        }
    }

    fn atomic(&mut self, ed: &mut Editor, address: &Address, atomic: Atomic) -> Value {
        match (self.pointer(ed, address), atomic) {
            (None, _) => ed.int(self.unit, 0),
            (Some(pointer), Atomic::Update(op, value)) => {
                self.access(ed, Op::AtomicRmw(op), self.unit, &[pointer, value]).into()
            }
            (Some(pointer), Atomic::CompareExchange { expected, new }) => {
                let pair = ed.cx.types.tuple(&[self.unit, Type::I1]);
                let both = self.access(ed, Op::CmpXchg, pair, &[pointer, expected, new]);
                ed.field(both.into(), 0)
            }
        }
    }

    fn is_shared(&self) -> bool {
        self.space == GROUPSHARED
    }
}
