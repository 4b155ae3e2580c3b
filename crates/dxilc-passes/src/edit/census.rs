//! Which kinds of instructions a function has, so that passes with nothing to do cost nothing.

use dxilc_ir::{CastOp, Inst, Op, Type};
use dxilc_spec::DxOp;

use super::Editor;

bitflags::bitflags! {
    /// A flag may outlive what it stands for, but is never missing.
    #[derive(Clone, Copy)]
    pub(crate) struct Census: u8 {
        /// Locals, statics or groupshared variables.
        const VARIABLES = 1;
        /// Loads, stores, atomics or fences.
        const ACCESSES = 1 << 1;
        /// Phis or selects of pointers or handles.
        const MERGES = 1 << 2;
        const ODD_INTEGERS = 1 << 3;
        const NON_UNIFORM = 1 << 4;
        const TIES = 1 << 5;
        const RAW_LOADS = 1 << 6;
    }
}

impl Editor<'_> {
    pub(crate) fn has(&self, any: Census) -> bool {
        self.census.intersects(any)
    }

    /// Whether a type is an integer of a width that DXIL lacks.
    #[inline]
    pub(crate) fn is_odd(&self, ty: Type) -> bool {
        !matches!(ty, Type::I32 | Type::F32 | Type::I1 | Type::VOID)
            && self.cx.types.int_bits(ty).is_some_and(|width| !self.is_native_width(width))
    }

    #[inline(always)]
    pub(super) fn count(&mut self, inst: Inst) {
        let data = &self.body[inst];
        let variables = || match self.body.operands(inst)[0].as_const() {
            Some(_) => Census::VARIABLES,
            None => Census::empty(),
        };
        let found = match data.op {
            Op::Binary(_) | Op::ExtractValue(_) if matches!(data.ty, Type::I32 | Type::F32) => {
                return;
            }
            Op::Alloca(_) => Census::VARIABLES,
            Op::Offset(_) | Op::Cast(CastOp::AddrSpace) => variables(),
            Op::Load | Op::Store | Op::AtomicRmw(_) | Op::CmpXchg | Op::Cast(CastOp::PtrToInt) => {
                Census::ACCESSES | variables()
            }
            Op::Fence | Op::ElementKey(_) => Census::ACCESSES,
            Op::Call(_) | Op::Return if self.target.is_library() => {
                Census::ACCESSES | Census::VARIABLES
            }
            Op::Phi | Op::Select if self.is_reference(data.ty) => Census::MERGES,
            Op::NonUniform => Census::NON_UNIFORM,
            Op::OpaqueTrue => Census::TIES,
            Op::Dx(DxOp::RawBufferLoad, _) => Census::RAW_LOADS,
            _ => Census::empty(),
        };
        self.census |= if self.is_odd(data.ty) { found | Census::ODD_INTEGERS } else { found };
    }
}
