//! Values that are kept in memory, their *home*: those that are indexed at run time, and large ones.
//!
//! A large value has nothing but its home. It is passed and returned by address, and is copied only
//! where the memory that it was loaded from could change.

use dxilc_ir::{ConstKind, Result, Value};
use naga::proc::TypeResolution;
use naga::{AddressSpace, Expression, Statement, StorageAccess, TypeInner};

use crate::function::{Emitter, Expr};
use crate::memory::{Address, Elements};

/// How many statements after a load its use is looked for.
const LOOKAHEAD: usize = 16;

impl Emitter<'_, '_> {
    pub(crate) fn is_large(&self, handle: Expr) -> bool {
        self.unit.types.contents(self.inner(handle)).is_large()
    }

    /// The home of a value, which gets one now if it has none.
    pub(crate) fn home(&mut self, handle: Expr) -> Result<Address> {
        if let Some(home) = self.slots[handle.index()].home {
            return Ok(home);
        }
        let value = self.value(handle)?;
        Ok(self.spill(value))
    }

    pub(crate) fn spill(&mut self, value: Value) -> Address {
        Address::plain(match value.as_const() {
            Some(constant) => self.unit.table(self.code.cx, constant),
            None => {
                let ty = self.code.type_of(value);
                let copy = self.code.alloca(ty);
                self.code.store(copy, value);
                copy
            }
        })
    }

    /// Gives a large value a local variable to live in.
    pub(crate) fn new_home(&mut self, handle: Expr) -> Result<Address> {
        let ty = self.type_of(handle)?;
        let home = Address::plain(self.code.alloca(ty));
        self.slots[handle.index()].home = Some(home);
        Ok(home)
    }

    /// Where an expression's value lies in memory, if it is to be read from there.
    pub(crate) fn find_home(&mut self, handle: Expr) -> Result<Option<Address>> {
        let info = self.info;
        match self.function.expressions[handle] {
            Expression::Load { pointer } if self.is_read_only(pointer) => {
                self.address(pointer).map(Some)
            }
            Expression::Load { pointer } if self.is_large(handle) => {
                let source = self.address(pointer)?;
                if self.is_used_before_any_write(handle, pointer) {
                    return Ok(Some(source));
                }
                self.snapshot(handle, source).map(Some)
            }
            Expression::Compose { ref components, .. } if self.is_large(handle) => {
                let home = self.new_home(handle)?;
                for (index, &component) in (0..).zip(components) {
                    let member = self.member(home, &info[handle].ty, index)?;
                    self.put(member, component)?;
                }
                Ok(Some(home))
            }
            Expression::Access { base, index } => {
                let is_vector = matches!(self.inner(base), TypeInner::Vector { .. });
                // Picking a lane costs less than loading from a buffer again.
                let home = self.slots[base.index()].home.filter(|it| !(is_vector && it.in_buffer));
                let Some((home, elements)) = home.zip(Elements::of(self.module, self.inner(base)))
                else {
                    return Ok(None);
                };
                let index = self.index(index, elements.count)?;
                self.element(home, &elements, index).map(Some)
            }
            Expression::AccessIndex { base, index } => {
                let (whole, part) = (self.slots[base.index()], self.slots[handle.index()]);
                let home = whole.home.filter(|_| whole.value.is_none() || part.indexed);
                home.map(|home| self.member(home, &info[base].ty, index)).transpose()
            }
            _ => Ok(None),
        }
    }

    /// Makes a copy of what lies at `source` the home of a large value.
    pub(crate) fn snapshot(&mut self, handle: Expr, source: Address) -> Result<Address> {
        let home = self.new_home(handle)?;
        self.copy(home, Some(source), &self.info[handle].ty).map(|()| home)
    }

    fn is_read_only(&self, pointer: Expr) -> bool {
        match self.inner(pointer).pointer_space() {
            Some(AddressSpace::Storage { access }) => access == StorageAccess::LOAD,
            space => matches!(space, Some(AddressSpace::Uniform | AddressSpace::Immediate)),
        }
    }

    /// Whether only the next statement uses a load, and is done with it before its memory changes.
    fn is_used_before_any_write(&self, load: Expr, pointer: Expr) -> bool {
        let mut upcoming = self.upcoming.iter().take(LOOKAHEAD);
        let is_used = match upcoming.find(|it| !matches!(it, Statement::Emit(_))) {
            Some(&(Statement::Store { value, .. } | Statement::Return { value: Some(value) })) => {
                value == load
            }
            Some(&Statement::Call { function, ref arguments, .. }) => {
                let is_out_of_reach = match self.inner(pointer).pointer_space() {
                    Some(AddressSpace::Function) => true,
                    Some(AddressSpace::Private) => {
                        // naga counts a write through a pointer argument as a mere read.
                        let global = self.function.originating_global(pointer);
                        global.is_some_and(|global| self.unit.info[function][global].is_empty())
                    }
                    _ => false,
                };
                let is_pointer = |&it: &Expr| self.inner(it).pointer_space().is_some();
                is_out_of_reach && arguments.contains(&load) && !arguments.iter().any(is_pointer)
            }
            _ => false,
        };
        is_used && self.info[load].ref_count == 1
    }

    /// Writes an expression's value to memory.
    pub(crate) fn put(&mut self, to: Address, source: Expr) -> Result<()> {
        let ty = &self.info[source].ty;
        let is_looped = self.unit.types.contents(self.inner(source)).is_copied_by_loop();
        let is_zero = |value: Value| {
            value.as_const().is_some_and(|it| self.code.cx.constants[it].kind == ConstKind::Null)
        };
        let from = match self.slots[source.index()].value {
            Some(value) if !is_looped => return self.write(to, self.inner(source), value),
            Some(value) if is_zero(value) => None,
            _ => Some(self.home(source)?),
        };
        self.copy(to, from, ty)
    }

    /// Copies a `ty`, or without a source zeroes it. Padding stays as it is.
    fn copy(&mut self, to: Address, from: Option<Address>, ty: &TypeResolution) -> Result<()> {
        let inner = ty.inner_with(&self.module.types);
        let contents = self.unit.types.contents(inner);
        if !contents.is_copied_by_loop() || from.is_none() && !to.in_buffer {
            let value = match from {
                Some(from) => self.read(from, ty)?,
                None => {
                    let ty = self.unit.types.resolve(self.code.cx, ty)?;
                    self.code.cx.zero(ty).into()
                }
            };
            return self.write(to, inner, value);
        }
        self.check_scalars(contents.copied)?;
        if let TypeInner::Struct { members, .. } = inner {
            for (index, member) in (0..).zip(members) {
                let from = from.map(|from| self.member(from, ty, index)).transpose()?;
                let to = self.member(to, ty, index)?;
                self.copy(to, from, &TypeResolution::Handle(member.ty))?;
            }
        } else if let Some(elements) = Elements::of(self.module, inner) {
            let counter = self.code.begin_count(Value::ZERO);
            let index = counter.index.into();
            let from = from.map(|from| self.element(from, &elements, index)).transpose()?;
            let to = self.element(to, &elements, index)?;
            self.copy(to, from, &elements.ty)?;
            self.code.end_count(counter, 1, elements.count.unwrap_or(0));
        }
        Ok(())
    }
}
