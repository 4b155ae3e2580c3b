//! Indexing, loads and stores.
//!
//! Buffers are addressed in bytes, in WGSL's layout. All other memory has the IR's own.

use dxilc_ir::{BinaryOp, ConstKind, Layouts, Limits, Op, Result, RmwOp, Type, Value};
use dxilc_spec::DxOp;
use naga::proc::{Alignment, TypeResolution};
use naga::{AddressSpace, Expression, ScalarKind, TypeInner};

use crate::code::{Code, Values};
use crate::function::{Emitter, Expr};
use crate::types::{fixed_length, stored_type};

/// Memory with more bytes than this is zeroed by a loop, not by one store for each scalar.
const UNROLLED_BYTES: u32 = 256;

/// A pointer, and the layout of what it points to.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub(crate) pointer: Value,
    pub(crate) in_buffer: bool,
}

impl Address {
    /// Memory that is not a buffer.
    pub(crate) fn plain(pointer: Value) -> Self {
        Self { pointer, in_buffer: false }
    }
}

/// The members of an array, matrix or vector.
pub(crate) struct Elements {
    pub(crate) ty: TypeResolution,
    /// In a buffer.
    stride: u32,
    pub(crate) count: Option<u32>,
}

impl Elements {
    pub(crate) fn of(module: &naga::Module, inner: &TypeInner) -> Option<Self> {
        let (ty, stride, count) = match *inner {
            TypeInner::Array { base, size, stride } => {
                (TypeResolution::Handle(base), stride, fixed_length(module, size))
            }
            TypeInner::Matrix { columns, rows, scalar } => {
                let stride = Alignment::from(rows) * u32::from(scalar.width);
                (TypeResolution::Value(scalar.to_inner_vector(rows)), stride, Some(columns.into()))
            }
            TypeInner::Vector { size, scalar } => (
                TypeResolution::Value(scalar.to_inner_scalar()),
                scalar.width.into(),
                Some(size.into()),
            ),
            _ => return None,
        };
        Some(Self { ty, stride, count })
    }
}

/// The type and byte offset of a member in a buffer.
fn buffer_member(
    module: &naga::Module,
    inner: &TypeInner,
    index: u32,
) -> Option<(TypeResolution, u32)> {
    if let TypeInner::Struct { members, .. } = inner {
        return members.get(index as usize).map(|it| (TypeResolution::Handle(it.ty), it.offset));
    }
    Elements::of(module, inner).map(|it| (it.ty, it.stride.wrapping_mul(index)))
}

impl Emitter<'_, '_> {
    /// The value of a pointer.
    pub(crate) fn address(&self, pointer: Expr) -> Result<Address> {
        use AddressSpace::{Immediate, Storage, Uniform};
        let space = self.inner(pointer).pointer_space();
        let in_buffer = matches!(space, Some(Uniform | Storage { .. } | Immediate));
        Ok(Address { pointer: self.value(pointer)?, in_buffer })
    }

    pub(crate) fn element(
        &mut self,
        whole: Address,
        elements: &Elements,
        index: Value,
    ) -> Result<Address> {
        let element = if whole.in_buffer {
            self.code.cx.types.array(Type::I8, elements.stride)
        } else {
            let ty = self.unit.types.resolve(self.code.cx, &elements.ty)?;
            stored_type(self.code.cx, ty)
        };
        Ok(Address { pointer: self.code.gep(element, whole.pointer, &[index]), ..whole })
    }

    /// The address of a member of the `ty` at `whole`.
    pub(crate) fn member(
        &mut self,
        whole: Address,
        ty: &TypeResolution,
        index: u32,
    ) -> Result<Address> {
        let pointer = if whole.in_buffer {
            let member = buffer_member(self.module, ty.inner_with(&self.module.types), index);
            self.code.offset(whole.pointer, member.map_or(0, |(_, offset)| offset))
        } else {
            let ty = self.unit.types.resolve(self.code.cx, ty)?;
            let ty = stored_type(self.code.cx, ty);
            self.code.member_address(ty, whole.pointer, index)
        };
        Ok(Address { pointer, ..whole })
    }

    /// What an expression points to, or its own type if it is no pointer.
    fn pointee(&self, handle: Expr) -> TypeResolution {
        self.inner(handle).pointer_base_type().unwrap_or_else(|| self.info[handle].ty.clone())
    }

    /// `base[index]`, with an index that is known only at run time.
    pub(crate) fn access(&mut self, result: Expr, base: Expr, index: Expr) -> Result<Value> {
        if let Some(array) = self.binding_array(base) {
            let non_uniform = self.info[index].uniformity.non_uniform_result.is_some();
            let index = self.index(index, self.binding_count(array)?)?;
            return self.resource(array, index, non_uniform);
        }
        let whole = self.pointee(base);
        let elements = Elements::of(self.module, whole.inner_with(&self.module.types));
        let elements =
            elements.ok_or_else(|| self.error("this type cannot be indexed at run time"))?;
        let count = if self.is_guarded(base)? { None } else { elements.count };
        let index = self.index(index, count)?;
        if self.inner(base).pointer_space().is_some() {
            return Ok(self.element(self.address(base)?, &elements, index)?.pointer);
        }
        let (vector, ty) = (self.value(base)?, self.type_of(result)?);
        Ok(self.code.inst(Op::ExtractElement, ty, &[vector, index]).into())
    }

    /// An index as an `i32`, clamped to `count` if that is given.
    pub(crate) fn index(&mut self, index: Expr, count: Option<u32>) -> Result<Value> {
        let index = self.value(index)?;
        let index = self.code.resize(ScalarKind::Uint, index, Type::I32);
        let count = count.filter(|_| self.unit.options.checks.clamp_indices);
        Ok(count.map_or(index, |count| self.code.at_most(index, count.saturating_sub(1))))
    }

    /// Whether Direct3D keeps accesses through a pointer within its buffer.
    fn is_guarded(&self, pointer: Expr) -> Result<bool> {
        let space = self.inner(pointer).pointer_space();
        if !matches!(space, Some(AddressSpace::Uniform | AddressSpace::Storage { .. })) {
            return Ok(false);
        }
        let Some(global) = self.function.originating_global(pointer) else { return Ok(false) };
        Ok(!self.bind_target(global)?.root_descriptor)
    }

    /// `base[index]` or `base.member`, with a constant index.
    pub(crate) fn access_member(&mut self, result: Expr, base: Expr, index: u32) -> Result<Value> {
        if let Some(array) = self.binding_array(base) {
            let last = self.binding_count(array)?.map_or(index, |count| count.saturating_sub(1));
            let index = self.code.i32(index.min(last));
            return self.resource(array, index, false);
        }
        if self.inner(base).pointer_space().is_some() {
            return Ok(self.member(self.address(base)?, &self.pointee(base), index)?.pointer);
        }
        let (whole, ty) = (self.value(base)?, self.type_of(result)?);
        let member = self.code.member(whole, index);
        Ok(self.code.value_form(member, ty))
    }

    pub(crate) fn load(&mut self, result: Expr, pointer: Expr) -> Result<Value> {
        let address = self.address(pointer)?;
        if self.inner(pointer).is_atomic_pointer(&self.module.types) {
            let ty = self.type_of(result)?;
            return self.atomic_load(address.pointer, ty);
        }
        self.read(address, &self.info[result].ty)
    }

    pub(crate) fn store(&mut self, pointer: Expr, value: Expr) -> Result<()> {
        self.note_write(pointer);
        let address = self.address(pointer)?;
        if self.inner(pointer).is_atomic_pointer(&self.module.types) {
            return self.update(RmwOp::Exchange, address.pointer, self.value(value)?).map(drop);
        }
        self.put(address, value)
    }

    pub(crate) fn read(&mut self, from: Address, source: &TypeResolution) -> Result<Value> {
        let ty = self.unit.types.resolve(self.code.cx, source)?;
        if !from.in_buffer {
            return Ok(self.code.load_value(ty, from.pointer));
        }
        let inner = source.inner_with(&self.module.types);
        self.check_scalars(self.unit.types.contents(inner).count)?;
        Ok(self.load_from_buffer(inner, ty, from.pointer, 0))
    }

    pub(crate) fn write(&mut self, to: Address, inner: &TypeInner, value: Value) -> Result<()> {
        if to.in_buffer {
            self.check_scalars(self.unit.types.contents(inner).count)?;
            self.store_to_buffer(inner, to.pointer, 0, value);
        } else {
            self.code.store_value(to.pointer, value);
        }
        Ok(())
    }

    pub(crate) fn check_scalars(&self, count: u32) -> Result<()> {
        let limit = self.unit.limits.value_scalars;
        Limits::check(count as usize, limit, "value_scalars", self.code.origin)
    }

    /// Loads each vector and scalar from its own offset, and so skips the padding.
    pub(crate) fn load_from_buffer(
        &mut self,
        inner: &TypeInner,
        ty: Type,
        start: Value,
        offset: u32,
    ) -> Value {
        if inner.vector_size_and_scalar().is_some() || matches!(inner, TypeInner::Atomic(_)) {
            let address = self.code.offset(start, offset);
            return self.code.load(ty, address);
        }
        let members = (0..).map_while(|index| {
            let (member_ty, (member, at)) =
                (self.code.cx.types.member(ty, index)?, buffer_member(self.module, inner, index)?);
            Some(self.load_from_buffer(
                member.inner_with(&self.module.types),
                member_ty,
                start,
                offset + at,
            ))
        });
        let members: Values = members.collect();
        self.code.join(ty, &members)
    }

    fn store_to_buffer(&mut self, inner: &TypeInner, start: Value, offset: u32, value: Value) {
        if inner.vector_size_and_scalar().is_some() || matches!(inner, TypeInner::Atomic(_)) {
            let address = self.code.offset(start, offset);
            return self.code.store(address, value);
        }
        let module = self.module;
        let places = (0..).map_while(|index| buffer_member(module, inner, index));
        for (part, (member, at)) in self.code.members(value).into_iter().zip(places) {
            self.store_to_buffer(member.inner_with(&self.module.types), start, offset + at, part);
        }
    }

    /// How many elements of a runtime-sized array lie in its buffer.
    pub(crate) fn array_length(&mut self, array: Expr) -> Result<Value> {
        let member = match self.function.expressions[array] {
            Expression::AccessIndex { base, index } => {
                let whole = self.pointee(base);
                buffer_member(self.module, whole.inner_with(&self.module.types), index)
                    .map(|(_, offset)| (base, offset))
            }
            _ => None,
        };
        let (variable, offset) = member.unwrap_or((array, 0));
        let elements =
            Elements::of(self.module, self.pointee(array).inner_with(&self.module.types));
        let start = self.value(variable)?.as_inst().map(|call| self.code.body.operands(call));
        let (Some(elements), Some(&[handle, start])) = (elements, start) else {
            return Err(self.error("this array has no length"));
        };
        let no_level = self.code.undef(Type::I32);
        let dimensions = self.code.dx(DxOp::GetDimensions, Type::VOID, &[handle, no_level]);
        let size = self.code.extract(dimensions, 0);
        let size = self.code.sub(size, start);
        let bytes = self.code.with_int(BinaryOp::Sub, size, offset.into());
        Ok(self.code.with_int(BinaryOp::UDiv, bytes, elements.stride.into()))
    }
}

impl Code<'_> {
    /// A pointer moved by a constant number of bytes.
    pub(crate) fn offset(&mut self, pointer: Value, bytes: u32) -> Value {
        let distance = self.i32(bytes);
        if bytes == 0 { pointer } else { self.gep(Type::I8, pointer, &[distance]) }
    }

    /// The address of a member of the `whole` at `pointer`.
    pub(crate) fn member_address(&mut self, whole: Type, pointer: Value, index: u32) -> Value {
        let member = self.i32(index);
        if index == 0 { pointer } else { self.gep(whole, pointer, &[Value::ZERO, member]) }
    }

    /// Whether this is a local `bool` that is not in stored form.
    fn is_flag(&self, address: Value) -> bool {
        address.as_inst().is_some_and(|inst| self.body[inst].op == Op::Alloca(Type::I1))
    }

    /// A load from memory that is not a buffer.
    pub(crate) fn load_value(&mut self, ty: Type, address: Value) -> Value {
        let stored = if self.is_flag(address) { ty } else { stored_type(self.cx, ty) };
        let stored = self.load(stored, address);
        self.value_form(stored, ty)
    }

    /// A store to memory that is not a buffer.
    pub(crate) fn store_value(&mut self, address: Value, value: Value) {
        let value = if self.is_flag(address) { value } else { self.stored_form(value) };
        let zero = value
            .as_const()
            .map(|it| &self.cx.constants[it])
            .filter(|it| it.kind == ConstKind::Null);
        let aggregate = zero.map(|it| it.ty).filter(|&ty| self.cx.types.lanes(ty).1 == 1);
        match aggregate.map(|ty| Layouts::natural().size(self.cx, ty)) {
            Some(bytes) if bytes > UNROLLED_BYTES => {
                let arguments = [address, self.i8(0), self.i32(bytes), Value::FALSE];
                self.intrinsic("llvm.memset", Type::VOID, &arguments);
            }
            _ => self.store(address, value),
        }
    }
}
