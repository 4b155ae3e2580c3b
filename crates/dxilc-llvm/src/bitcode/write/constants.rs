//! Constants. All are written for the whole module, so that functions share them.

use dxilc_ir::{BinaryOp, Const, ConstKind, Error, Op, Result, Type};

use super::Writer;
use super::numbering::is_plain_data;
use crate::bitcode::{BINARY_OPS, block, constant_record};
use crate::bitstream::Field::{Literal, Vbr};
use crate::bitstream::encode_signed;
use crate::typing::sign_extend;

pub(super) fn binary_code(op: BinaryOp) -> u64 {
    BINARY_OPS.iter().position(|&(int, float)| int == op || float == Some(op)).unwrap_or(0) as u64
}

impl Writer<'_> {
    pub(super) fn constants(&mut self) -> Result<()> {
        if self.ids.constants.is_empty() {
            return Ok(());
        }
        self.out.enter(block::CONSTANTS, 4);
        let set_type =
            self.out.define(&[Literal(constant_record::SET_TYPE.into()), self.type_field]);
        let integer = self.out.define(&[Literal(constant_record::INTEGER.into()), Vbr(8)]);
        let mut current = Type::VOID;
        for &(_, constant) in &self.ids.constants {
            let ty = self.cx.constants[constant].ty;
            if std::mem::replace(&mut current, ty) != ty {
                self.out.abbreviated(&set_type, &[self.ids.ty(ty)]);
            }
            match self.constant_record(constant)? {
                constant_record::INTEGER => self.emit_abbreviated(&integer),
                code => self.emit(code),
            }
        }
        self.out.leave();
        Ok(())
    }

    /// Fills the record; returns its code.
    fn constant_record(&mut self, constant: Const) -> Result<u32> {
        let (cx, ids, record) = (self.cx, self.ids, &mut self.record);
        let ty = cx.constants[constant].ty;
        Ok(match cx.constants[constant].kind {
            ConstKind::Null | ConstKind::Bits(0) => constant_record::NULL,
            ConstKind::Bits(bits) if ty.is_float() => {
                record.push(bits);
                constant_record::FLOAT
            }
            ConstKind::Bits(bits) => {
                record.push(encode_signed(sign_extend(bits, cx.types.bits(ty).unwrap_or(64))));
                constant_record::INTEGER
            }
            ConstKind::Wide(ref words) => {
                record.extend(words.iter().map(|&word| encode_signed(word as i64)));
                constant_record::WIDE_INTEGER
            }
            ConstKind::Aggregate(ref members) if members.is_empty() => constant_record::NULL,
            ConstKind::Aggregate(ref members) if is_plain_data(cx, ty, members) => {
                record.extend(members.iter().filter_map(|&member| cx.constants.bits(member)));
                constant_record::DATA
            }
            ConstKind::Aggregate(ref members) => {
                record.extend(members.iter().map(|&member| ids.constant(member)));
                constant_record::AGGREGATE
            }
            ConstKind::Expr { op, inbounds, ref operands } => {
                self.expression(op, inbounds, operands)?
            }
            _ => constant_record::UNDEF,
        })
    }

    fn expression(&mut self, op: Op, inbounds: bool, operands: &[Const]) -> Result<u32> {
        let (code, first) = match op {
            Op::Binary(op) => (constant_record::BINARY, binary_code(op)),
            Op::Cast(op) => (constant_record::CAST, op as u64),
            Op::Gep(source) if inbounds => (constant_record::OLD_INBOUNDS_GEP, self.ids.ty(source)),
            Op::Gep(source) => (constant_record::OLD_GEP, self.ids.ty(source)),
            _ => return Err(Error::unlocated("DXIL has no such constant expression")),
        };
        self.record.push(first);
        for &operand in operands {
            if code != constant_record::BINARY {
                self.record.push(self.ids.ty(self.cx.constants[operand].ty));
            }
            self.record.push(self.ids.constant(operand));
        }
        Ok(code)
    }
}
