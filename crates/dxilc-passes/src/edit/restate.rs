//! What LLVM's IR says in one way and the passes in another.

use dxilc_ir::{Const, ConstKind, Global, Inst, InstFlags, Op, Type, TypeData, Value};

use super::{Editor, Values, sign_extend};

impl Editor<'_> {
    /// Takes a call's convergence token from its operands.
    #[inline]
    pub(crate) fn drop_token(&mut self, inst: Inst) {
        if self.body[inst].flags.contains(InstFlags::CONVERGENCE_TOKEN) {
            let operands = self.operands(inst);
            self.body.set_operands(inst, &operands[..operands.len() - 1]);
        }
    }

    /// A constant as the passes want it.
    pub(crate) fn constant_value(&mut self, constant: Const) -> Value {
        self.expand_constant(constant, &|_, _, _| None)
    }

    /// The same, where `moved` gives the address of a variable that lies somewhere else.
    #[inline]
    pub(crate) fn expand_constant(
        &mut self,
        constant: Const,
        moved: &impl Fn(&mut Self, Global, Type) -> Option<Value>,
    ) -> Value {
        let ty = self.cx.constants[constant].ty;
        match self.cx.constants[constant].kind {
            ConstKind::Undef => self.poison(ty),
            ConstKind::Global(global) => moved(self, global, ty).unwrap_or(constant.into()),
            ConstKind::Expr { op, ref operands, .. } => {
                let operands = operands.clone();
                let expand = |&operand: &Const| self.expand_constant(operand, moved);
                let operands: Values = operands.iter().map(expand).collect();
                let restated = self.restate(op, ty, &operands);
                restated.unwrap_or_else(|| self.append(op, ty, &operands).into())
            }
            _ => constant.into(),
        }
    }

    /// The value of an operation that the passes express in another way.
    pub(crate) fn restate(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Gep(_), _) if self.cx.types.member_count(ty).is_some() => None,
            (Op::Gep(source), [base, indices @ ..]) => Some(self.walk(source, *base, indices)),
            // No value of ours differs between its uses, except poison itself.
            (Op::Freeze, &[value]) if self.is_poison(value) => Some(self.cx.zero(ty).into()),
            (Op::Freeze, _) if self.width(self.cx.types.lanes(ty).0) > 0 => None,
            (Op::Freeze, &[value]) => Some(value),
            (Op::Cast(_), &[value]) => (self.ty(value) == ty).then_some(value),
            _ => None,
        }
    }

    /// The pointer that a `getelementptr` gives.
    pub(crate) fn walk(&mut self, source: Type, mut pointer: Value, indices: &[Value]) -> Value {
        let (mut ty, mut constant) = (source, 0u32);
        for (depth, &index) in indices.iter().enumerate() {
            let scale = if depth == 0 {
                self.size(source)
            } else if let TypeData::Struct { .. } = self.cx.types[ty] {
                let field = self.bits(index).unwrap_or(0) as u32;
                constant = constant.wrapping_add(self.layouts.offset(self.cx, ty, field));
                ty = self.cx.types.member(ty, field).unwrap_or(ty);
                continue;
            } else {
                let stride = self.layouts.stride(self.cx, ty);
                ty = self.cx.types.children(ty).next().unwrap_or(ty);
                stride
            };
            match self.bits(index) {
                Some(bits) => {
                    let index = sign_extend(bits, self.width(self.ty(index)));
                    constant = constant.wrapping_add(scale.wrapping_mul(index as u32));
                }
                None => {
                    let index = self.resize_signed(index, Type::I32);
                    pointer = self.offset(pointer, index, scale);
                }
            }
        }
        self.offset_bytes(pointer, constant)
    }
}
