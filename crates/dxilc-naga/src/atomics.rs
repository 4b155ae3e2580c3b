//! Atomic operations on buffers and workgroup memory.

use dxilc_ir::{CastOp, Op, Result, RmwOp, Type, Value};
use naga::AtomicFunction;

use crate::code::by_kind;
use crate::function::{Emitter, Expr};

impl Emitter<'_, '_> {
    /// A plain load could come from a cache that other threads do not write to.
    pub(crate) fn atomic_load(&mut self, address: Value, ty: Type) -> Result<Value> {
        let zero = self.code.cx.zero(if ty.is_float() { Type::I32 } else { ty }).into();
        let bits = self.update(RmwOp::Or, address, zero)?;
        Ok(self.code.cast_lanes(CastOp::Bitcast, bits, ty))
    }

    pub(crate) fn update(&mut self, op: RmwOp, address: Value, operand: Value) -> Result<Value> {
        self.require_atomic(operand)?;
        Ok(self.code.atomic(op, address, operand))
    }

    pub(crate) fn require_atomic(&mut self, operand: Value) -> Result<()> {
        match self.code.type_of(operand) {
            Type::I64 => self.unit.require(6, "64-bit atomics", self.code.origin),
            _ => Ok(()),
        }
    }

    pub(crate) fn atomic(
        &mut self,
        pointer: Expr,
        function: AtomicFunction,
        value: Expr,
    ) -> Result<Value> {
        let (address, kind, value) = (self.value(pointer)?, self.kind(value), self.value(value)?);
        let op = match function {
            AtomicFunction::Add => by_kind(kind, [RmwOp::FAdd, RmwOp::Add, RmwOp::Add]),
            AtomicFunction::Subtract => by_kind(kind, [RmwOp::FSub, RmwOp::Sub, RmwOp::Sub]),
            AtomicFunction::And => RmwOp::And,
            AtomicFunction::InclusiveOr => RmwOp::Or,
            AtomicFunction::ExclusiveOr => RmwOp::Xor,
            AtomicFunction::Min => by_kind(kind, [RmwOp::FMin, RmwOp::Min, RmwOp::UMin]),
            AtomicFunction::Max => by_kind(kind, [RmwOp::FMax, RmwOp::Max, RmwOp::UMax]),
            AtomicFunction::Exchange { compare: None } => RmwOp::Exchange,
            AtomicFunction::Exchange { compare: Some(expected) } => {
                self.require_atomic(value)?;
                let (expected, ty) = (self.value(expected)?, self.code.type_of(value));
                let result = self.code.cx.types.tuple(&[ty, Type::I1]);
                let result = self.code.inst(Op::CmpXchg, result, &[address, expected, value]);
                let [old, exchanged] = [0, 1].map(|field| self.code.extract(result.into(), field));
                return Ok(self.code.pair(old, exchanged));
            }
        };
        self.update(op, address, value)
    }
}
