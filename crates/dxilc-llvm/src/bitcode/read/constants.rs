//! Constants. One may mention a later one, so those with parts are made when their block ends.

use std::ops::Range;

use dxilc_ir::{BinaryOp, CastOp, Const, ConstKind, Op, Origin, Type, TypeData, Value};
use smallvec::SmallVec;

use super::record::{self, Record, malformed};
use super::types::Extent;
use super::{Reader, Result};
use crate::bitcode::{BINARY_OPS, block, constant_record};
use crate::bitstream::decode_signed;
use crate::typing;

/// A constant whose parts may not all be known yet.
struct Compound {
    id: usize,
    ty: Type,
    /// The operation and whether it is `inbounds`; none for an aggregate.
    op: Option<(Op, bool)>,
    /// Where the numbers of its parts are.
    parts: Range<usize>,
}

#[derive(Default)]
struct Compounds {
    all: Vec<Compound>,
    parts: Vec<u64>,
}

impl Reader<'_> {
    pub(super) fn constant(&self, id: u64) -> Result<Const> {
        let value = record::entry(&self.values, id, "value")?;
        value.as_const().map_or_else(|| record::unknown("constant", id), Ok)
    }

    pub(super) fn constants(&mut self) -> Result<()> {
        let (mut ty, mut compounds) = (Type::I32, Compounds::default());
        self.records(block::CONSTANTS, |reader, code, mut record| {
            if code == constant_record::SET_TYPE {
                ty = reader.ty(record.next()?)?;
                let is_valueless = matches!(ty, Type::VOID | Type::LABEL | Type::METADATA);
                return if is_valueless { malformed("constant") } else { Ok(()) };
            }
            let value = match reader.simple_constant(ty, code, record)? {
                Some(constant) => constant.into(),
                None => reader.compound(ty, code, record, &mut compounds)?,
            };
            reader.values.push(value);
            Ok(())
        })?;
        self.resolve(&compounds)
    }

    #[inline]
    fn simple_constant(&mut self, ty: Type, code: u32, record: Record) -> Result<Option<Const>> {
        use constant_record::*;
        Ok(Some(match code {
            NULL => self.cx.zero(ty),
            UNDEF => self.cx.undef(ty),
            POISON => self.cx.poison(ty),
            INTEGER | BYTE | WIDE_INTEGER | WIDE_BYTE | FLOAT => match self.cx.types[ty] {
                TypeData::Vector { element, len } => {
                    let lane = self.number(element, code, record)?;
                    self.budget.splat(&mut self.cx, lane, len, Origin::default())?
                }
                _ => self.number(ty, code, record)?,
            },
            DATA | STRING => self.data(ty, record.0, None)?,
            C_STRING => self.data(ty, record.0, Some(0))?,
            _ => return Ok(None),
        }))
    }

    #[inline]
    fn number(&mut self, ty: Type, code: u32, mut record: Record) -> Result<Const> {
        match (code, self.cx.types.int_bits(ty)) {
            (constant_record::FLOAT, _) if ty.is_float() => Ok(self.cx.int(ty, record.next()?)),
            (constant_record::FLOAT, _) | (_, None) => malformed("number"),
            (constant_record::WIDE_INTEGER | constant_record::WIDE_BYTE, Some(bits)) => {
                let words: Vec<_> = record.0.iter().map(|&it| decode_signed(it) as u64).collect();
                Ok(typing::integer(&mut self.cx, ty, bits, &words, 0))
            }
            (_, Some(bits)) => {
                let value = decode_signed(record.next()?);
                Ok(typing::integer(&mut self.cx, ty, bits, &[value as u64], (value >> 63) as u64))
            }
        }
    }

    fn data(&mut self, ty: Type, values: &[u64], last: Option<u64>) -> Result<Const> {
        let (TypeData::Array { element, len } | TypeData::Vector { element, len }) =
            self.cx.types[ty]
        else {
            return malformed("constant");
        };
        let is_number = self.cx.types.bits(element).is_some_and(|bits| bits <= 64);
        if !is_number || len as usize != values.len() + last.iter().len() {
            return malformed("constant");
        }
        let members: SmallVec<[Const; 16]> =
            values.iter().chain(&last).map(|&bits| self.cx.int(element, bits)).collect();
        Ok(typing::aggregate(&mut self.cx, ty, &members))
    }

    /// Notes a constant with parts; returns its placeholder, which is a block of the same number.
    fn compound(
        &mut self,
        ty: Type,
        code: u32,
        mut record: Record,
        found: &mut Compounds,
    ) -> Result<Value> {
        use constant_record::{AGGREGATE, BINARY, CAST, GEP, OLD_GEP, OLD_INBOUNDS_GEP};
        let op = match code {
            AGGREGATE => None,
            BINARY => Some((Op::Binary(self.binary_op(record.next()?, ty)?), false)),
            CAST => Some((Op::Cast(cast_op(record.next()?)?), false)),
            GEP | OLD_GEP | OLD_INBOUNDS_GEP => {
                let source = self.ty(record.next()?)?;
                let inbounds = if code == GEP { record.next()? & 1 != 0 } else { code != OLD_GEP };
                Some((Op::Gep(source), inbounds))
            }
            _ => {
                return record::refuse(&format!(
                    "constants with the code {code} are not supported"
                ));
            }
        };
        let start = found.parts.len();
        match code {
            AGGREGATE => found.parts.extend(record.0),
            BINARY => found.parts.extend(record.take(2)?),
            _ => found.parts.extend(record.0.iter().skip(1).step_by(2)),
        }
        found.all.push(Compound { id: self.values.len(), ty, op, parts: start..found.parts.len() });
        Ok(dxilc_ir::Block::from_u32(found.all.len() as u32 - 1).into())
    }

    pub(super) fn binary_op(&self, code: u64, ty: Type) -> Result<BinaryOp> {
        let (int, float) = record::entry(&BINARY_OPS, code, "operation")?;
        match self.cx.types.lanes(ty).0.is_float() {
            true => float.map_or_else(|| record::unknown("float operation", code), Ok),
            false => Ok(int),
        }
    }

    fn resolve(&mut self, compounds: &Compounds) -> Result<()> {
        // Each compound being made, with how many of its parts are known.
        let mut stack = SmallVec::<[(&Compound, usize); 8]>::new();
        for root in &compounds.all {
            stack.push((root, 0));
            while let Some((compound, known)) = stack.pop() {
                let parts = &compounds.parts[compound.parts.clone()];
                if self.values[compound.id].as_const().is_some() {
                    continue;
                }
                let Some(&part) = parts.get(known) else {
                    self.values[compound.id] = self.make(compound, parts)?.into();
                    continue;
                };
                stack.push((compound, known + 1));
                if let Some(waiting) = record::entry(&self.values, part, "value")?.as_block() {
                    // A cycle has no end, so this refuses it too.
                    Self::check_limit(stack.len(), self.options.limits.nesting, "nesting")?;
                    stack.push((&compounds.all[waiting.as_u32() as usize], 0));
                }
            }
        }
        Ok(())
    }

    fn make(&mut self, compound: &Compound, parts: &[u64]) -> Result<Const> {
        let parts: SmallVec<[Const; 16]> =
            parts.iter().map(|&id| self.constant(id)).collect::<Result<_>>()?;
        let extents =
            parts.iter().map(|part| self.extents.get(part).map_or(Extent::LEAF, |&it| it));
        let extent = Extent::of(extents, &self.options.limits)?;
        let (cx, ty) = (&mut self.cx, compound.ty);
        let constant = match compound.op {
            Some((op, inbounds)) => cx
                .constants
                .intern(ty, ConstKind::Expr { op, inbounds, operands: parts.as_slice().into() }),
            None => {
                let fits =
                    |(index, &part)| cx.types.member(ty, index) == Some(cx.constants[part].ty);
                if cx.types.member_count(ty) != Some(parts.len() as u32)
                    || !(0..).zip(&parts).all(fits)
                {
                    return malformed("constant");
                }
                typing::aggregate(cx, ty, &parts)
            }
        };
        self.extents.insert(constant, extent);
        Ok(constant)
    }
}

/// The conversion with this number. The one after the IR's last is `ptrtoaddr`.
pub(super) fn cast_op(code: u64) -> Result<CastOp> {
    match code == CastOp::ALL.len() as u64 {
        true => Ok(CastOp::PtrToInt),
        false => record::entry(CastOp::ALL, code, "conversion"),
    }
}
