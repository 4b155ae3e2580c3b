//! One flat array of scalars: its variable, its first contents, and accesses to it.

use dxilc_ir::{
    Const, ConstKind, GlobalVariable, Inst, InstFlags, Linkage, Op, Ordering, Type, Value,
};
use dxilc_spec::GROUPSHARED_SPACE;
use rustc_hash::FxHashMap;

use super::split::{Atomic, Memory};
use super::storage::Use;
use crate::edit::{Address, Editor};

/// The scalars at `start + n * step` in an object.
#[derive(Clone, Copy)]
pub(super) struct Array {
    pub start: u32,
    pub step: u32,
    pub len: u32,
    pub unit: Type,
    /// `unit`, or a wider type where DXIL lacks that one.
    pub element: Type,
    /// What holds the elements; nothing if no one reads them.
    pub variable: Option<Value>,
    /// The contents, if they never change.
    pub table: Option<Const>,
    pub space: u32,
    pub is_indexed: bool,
    pub is_volatile: bool,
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
    pub(super) fn fixed_contents(
        &self,
        ed: &mut Editor,
        first: Option<Const>,
        uses: &[Use],
    ) -> Option<Const> {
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

    pub(super) fn declare(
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
        let is_shared = self.space == GROUPSHARED_SPACE;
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
        self.space == GROUPSHARED_SPACE
    }
}
