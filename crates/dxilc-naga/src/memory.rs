//! Indexing, loads, stores and atomics.
//!
//! Buffers are addressed in bytes, in WGSL's layout. All other memory has the IR's own.

use dxilc_ir::{BinaryOp, ConstKind, Layouts, Limits, Op, Result, RmwOp, Type, Value};
use dxilc_spec::DxOp;
use naga::proc::{Alignment, TypeResolution};
use naga::{AddressSpace, AtomicFunction, Expression, ScalarKind, TypeInner};

use crate::code::{Code, Values, by_kind};
use crate::function::{Emitter, Expr};
use crate::types::{fixed_length, stored_type};

/// Memory with more bytes than this is zeroed by a loop, not by one store for each scalar.
const UNROLLED_BYTES: u32 = 256;

/// The members of an array, matrix or vector in a buffer.
struct Elements {
    ty: TypeResolution,
    stride: u32,
    count: Option<u32>,
}

impl Elements {
    fn of(module: &naga::Module, inner: &TypeInner) -> Option<Self> {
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
    fn is_in_buffer(&self, pointer: Expr) -> bool {
        use AddressSpace::{Immediate, Storage, Uniform};
        matches!(self.inner(pointer).pointer_space(), Some(Uniform | Storage { .. } | Immediate))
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
        let (index, value) = (self.index(index, count)?, self.value(base)?);
        if self.is_in_buffer(base) {
            let element = self.code.cx.types.array(Type::I8, elements.stride);
            return Ok(self.code.gep(element, value, &[index]));
        }
        let ty = self.unit.types.resolve(self.code.cx, &elements.ty)?;
        let stored = stored_type(self.code.cx, ty);
        if self.inner(base).pointer_space().is_some() {
            return Ok(self.code.gep(stored, value, &[index]));
        }
        let Some(home) = self.slots[base.index()].home else {
            return Ok(self.code.inst(Op::ExtractElement, ty, &[value, index]).into());
        };
        let address = self.code.gep(stored, home, &[index]);
        self.slots[result.index()].home = Some(address);
        Ok(self.code.load_value(ty, address))
    }

    /// An index as an `i32`, clamped to `count` if that is given.
    fn index(&mut self, index: Expr, count: Option<u32>) -> Result<Value> {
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
        let value = self.value(base)?;
        if self.inner(base).pointer_space().is_none() {
            let (member, ty) = (self.code.member(value, index), self.type_of(result)?);
            return Ok(self.code.value_form(member, ty));
        }
        let whole = self.pointee(base);
        if self.is_in_buffer(base) {
            let member = buffer_member(self.module, whole.inner_with(&self.module.types), index);
            return Ok(self.code.offset(value, member.map_or(0, |(_, offset)| offset)));
        }
        let whole = self.unit.types.resolve(self.code.cx, &whole)?;
        let whole = stored_type(self.code.cx, whole);
        Ok(self.code.member_address(whole, value, index))
    }

    pub(crate) fn load(&mut self, result: Expr, pointer: Expr) -> Result<Value> {
        let (address, ty) = (self.value(pointer)?, self.type_of(result)?);
        if self.inner(pointer).is_atomic_pointer(&self.module.types) {
            // A plain load could come from a cache that other threads do not write to.
            return self.on_atomic_bits(RmwOp::Or, address, ty, None);
        }
        if !self.is_in_buffer(pointer) {
            return Ok(self.code.load_value(ty, address));
        }
        self.check_size(self.inner(result))?;
        Ok(self.load_from_buffer(self.inner(result), ty, address, 0))
    }

    pub(crate) fn store(&mut self, pointer: Expr, value: Value) -> Result<()> {
        self.note_write(pointer);
        let address = self.value(pointer)?;
        if self.inner(pointer).is_atomic_pointer(&self.module.types) {
            self.on_atomic_bits(RmwOp::Exchange, address, self.code.type_of(value), Some(value))?;
        } else if self.is_in_buffer(pointer) {
            let whole = self.pointee(pointer);
            let whole = whole.inner_with(&self.module.types);
            self.check_size(whole)?;
            self.store_to_buffer(whole, address, 0, value);
        } else {
            self.code.store_value(address, value);
        }
        Ok(())
    }

    fn check_size(&self, inner: &TypeInner) -> Result<()> {
        let count = self.unit.types.contents(inner).count as usize;
        Limits::check(count, self.unit.limits.value_scalars, "value_scalars", self.code.origin)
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

    /// An atomic operation on the bits of a scalar, with `operand` or else zero.
    fn on_atomic_bits(
        &mut self,
        op: RmwOp,
        address: Value,
        ty: Type,
        operand: Option<Value>,
    ) -> Result<Value> {
        let word = if ty == Type::I64 { ty } else { Type::I32 };
        let operand = operand.unwrap_or_else(|| self.code.cx.zero(word).into());
        let operand = self.code.cast_lanes(dxilc_ir::CastOp::Bitcast, operand, word);
        self.require_atomic(operand)?;
        let old = self.code.atomic(op, address, operand);
        Ok(self.code.cast_lanes(dxilc_ir::CastOp::Bitcast, old, ty))
    }

    pub(crate) fn require_atomic(&mut self, operand: Value) -> Result<()> {
        match self.code.type_of(operand) {
            Type::I32 => Ok(()),
            Type::I64 => self.unit.require(6, "64-bit atomics", self.code.origin),
            _ => Err(self.unsupported("atomic sums of floats")),
        }
    }

    pub(crate) fn atomic(
        &mut self,
        pointer: Expr,
        function: AtomicFunction,
        value: Expr,
    ) -> Result<Value> {
        let (address, kind, value) = (self.value(pointer)?, self.kind(value), self.value(value)?);
        let ty = self.code.type_of(value);
        if function == (AtomicFunction::Exchange { compare: None }) {
            return self.on_atomic_bits(RmwOp::Exchange, address, ty, Some(value));
        }
        self.require_atomic(value)?;
        let op = match function {
            AtomicFunction::Add => RmwOp::Add,
            AtomicFunction::Subtract => RmwOp::Sub,
            AtomicFunction::And => RmwOp::And,
            AtomicFunction::InclusiveOr => RmwOp::Or,
            AtomicFunction::ExclusiveOr => RmwOp::Xor,
            AtomicFunction::Min => by_kind(kind, [RmwOp::FMin, RmwOp::Min, RmwOp::UMin]),
            AtomicFunction::Max => by_kind(kind, [RmwOp::FMax, RmwOp::Max, RmwOp::UMax]),
            AtomicFunction::Exchange { compare } => {
                let expected = self.optional(compare)?.unwrap_or(value);
                let result = self.code.cx.types.tuple(&[ty, Type::I1]);
                let result = self.code.inst(Op::CmpXchg, result, &[address, expected, value]);
                let [old, exchanged] = [0, 1].map(|field| self.code.extract(result.into(), field));
                return Ok(self.code.pair(old, exchanged));
            }
        };
        Ok(self.code.atomic(op, address, value))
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
