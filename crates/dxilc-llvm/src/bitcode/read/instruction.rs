//! Instructions.

use dxilc_ir::{
    Block, ConstKind, FloatPredicate, InstData, InstFlags, IntPredicate, Op, Ordering, Origin,
    RmwOp, Type,
};
use smallvec::SmallVec;

use super::constants::cast_op;
use super::function::{Code, block_at};
use super::metadata::Piece;
use super::record::{self, Record, malformed};
use super::{Reader, Result, Symbol};
use crate::bitcode::{
    ALLOCA_HAS_TYPE, CALL_HAS_FLAGS, CALL_HAS_TYPE, CALL_IS_TAIL, FIRST_INT_PREDICATE, FLOAT_FLAGS,
    code, flags_of,
};
use crate::bitstream::decode_signed;
use crate::typing;

#[inline]
fn decode_flags(mut bits: u64, meanings: &[InstFlags]) -> InstFlags {
    let mut flags = InstFlags::empty();
    while let Some(&flag) = meanings.get(bits.trailing_zeros() as usize) {
        flags |= flag;
        bits &= bits - 1;
    }
    flags
}

#[inline]
fn plain(op: Op, ty: Type) -> InstData {
    InstData::new(op, ty, Origin::default())
}

#[inline]
fn flagged(op: Op, ty: Type, bits: u64, meanings: &[InstFlags]) -> InstData {
    let mut data = plain(op, ty);
    data.flags = decode_flags(bits, meanings);
    data
}

/// A memory access. Zero stands for no alignment, and for not being volatile or atomic.
fn access(op: Op, ty: Type, [align, volatile, ordering]: [u64; 3]) -> Result<InstData> {
    let mut data = flagged(op, ty, volatile, &[InstFlags::VOLATILE]);
    data.ordering = record::entry(Ordering::ALL, ordering, "ordering")?;
    data.encoded_align = if align <= 30 { align as u8 } else { return malformed("alignment") };
    Ok(data)
}

impl Reader<'_> {
    /// Reads an instruction, leaving its operands in `code.operands`.
    #[inline(always)]
    pub(super) fn instruction(
        &mut self,
        code: &mut Code,
        block: Block,
        kind: u32,
        mut record: Record,
    ) -> Result<InstData> {
        let record = &mut record;
        Ok(match kind {
            code::CALL => self.call(code, record)?,
            code::BINARY => {
                let ty = self.operand_pair(code, record)?;
                let op = self.binary_op(record.next()?, ty)?;
                flagged(Op::Binary(op), ty, record.get(0), flags_of(op))
            }
            code::EXTRACT_VALUE | code::INSERT_VALUE => {
                self.member_access(code, block, kind, record)?
            }
            code::CAST => {
                let (from, to) = (self.typed_operand(code, record)?, self.ty(record.next()?)?);
                let op = typing::intended_cast(&self.cx, cast_op(record.next()?)?, from, to);
                let is_float = [from, to].iter().all(|&ty| self.cx.types.lanes(ty).0.is_float());
                flagged(Op::Cast(op), to, record.get(0), if is_float { FLOAT_FLAGS } else { &[] })
            }
            code::COMPARE => self.comparison(code, record)?,
            code::SELECT => {
                let ty = self.operand_pair(code, record)?;
                self.typed_operand(code, record)?;
                code.operands.rotate_right(1);
                flagged(Op::Select, ty, record.get(0), FLOAT_FLAGS)
            }
            code::PHI => self.phi(code, record)?,
            code::UNARY => {
                flagged(Op::FNeg, self.typed_operand(code, record)?, record.get(1), FLOAT_FLAGS)
            }
            code::FREEZE => plain(Op::Freeze, self.typed_operand(code, record)?),
            code::EXTRACT_ELEMENT | code::INSERT_ELEMENT | code::SHUFFLE => {
                self.vector_instruction(code, kind, record)?
            }
            code::RETURN | code::BRANCH | code::SWITCH | code::UNREACHABLE => {
                plain(self.terminator(code, kind, record)?, Type::VOID)
            }
            _ => self.memory_instruction(code, kind, record)?,
        })
    }

    #[inline(always)]
    fn operand_pair(&self, code: &mut Code, record: &mut Record) -> Result<Type> {
        let ty = self.typed_operand(code, record)?;
        self.operand(code, record, ty).map(|()| ty)
    }

    fn comparison(&mut self, code: &mut Code, record: &mut Record) -> Result<InstData> {
        let compared = self.operand_pair(code, record)?;
        let ty = self.cx.types.with_lanes_of(compared, Type::I1);
        let number = record.next()?;
        Ok(match number.checked_sub(FIRST_INT_PREDICATE) {
            Some(number) => {
                plain(Op::ICmp(record::entry(IntPredicate::ALL, number, "predicate")?), ty)
            }
            None => {
                let predicate = record::entry(FloatPredicate::ALL, number, "predicate")?;
                flagged(Op::FCmp(predicate), ty, record.get(0), FLOAT_FLAGS)
            }
        })
    }

    fn phi(&mut self, code: &mut Code, record: &mut Record) -> Result<InstData> {
        let ty = self.ty(record.next()?)?;
        while let [distance, source, ref rest @ ..] = *record.0 {
            self.operand_at(code, self.absolute(decode_signed(distance) as u64), ty)?;
            code.operands.push(block_at(&code.body.layout, source)?.into());
            record.0 = rest;
        }
        Ok(flagged(Op::Phi, ty, record.get(0), FLOAT_FLAGS))
    }

    #[inline]
    fn member_access(
        &mut self,
        code: &mut Code,
        block: Block,
        kind: u32,
        record: &mut Record,
    ) -> Result<InstData> {
        let aggregate = self.typed_operand(code, record)?;
        if kind == code::INSERT_VALUE {
            self.typed_operand(code, record)?;
        } else if let &[index @ ..16] = record.0
            && let Some(ty) = self.cx.types.member(aggregate, index as u32)
        {
            // Nearly every path is one step into the result of an op.
            return Ok(plain(Op::ExtractValue(index as u32), ty));
        }
        let path: SmallVec<[u32; 4]> =
            record.0.iter().map(|&it| it.min(u32::MAX.into()) as u32).collect();
        let Code { body, operands, .. } = code;
        let mut insts = std::mem::take(&mut body.blocks[block]);
        let access =
            typing::member_access(&self.cx, body, &mut insts, Origin::default(), operands, &path);
        body.blocks[block] = insts;
        access.map_or_else(|| malformed("path to a member"), |(op, ty)| Ok(plain(op, ty)))
    }

    fn vector_instruction(
        &mut self,
        code: &mut Code,
        kind: u32,
        record: &mut Record,
    ) -> Result<InstData> {
        let vector = self.typed_operand(code, record)?;
        let lane = self.cx.types.lanes(vector).0;
        match kind {
            code::INSERT_ELEMENT => self.operand(code, record, lane)?,
            code::SHUFFLE => self.operand(code, record, vector)?,
            _ => {}
        }
        let last = self.typed_operand(code, record)?;
        Ok(match kind {
            code::INSERT_ELEMENT => plain(Op::InsertElement, vector),
            code::SHUFFLE => plain(Op::Shuffle, self.cx.types.with_lanes_of(last, lane)),
            _ => plain(Op::ExtractElement, lane),
        })
    }

    fn terminator(&mut self, code: &mut Code, kind: u32, record: &mut Record) -> Result<Op> {
        let target = |code: &mut Code, id| {
            block_at(&code.body.layout, id).map(|block| code.operands.push(block.into()))
        };
        match (kind, record.0) {
            (code::UNREACHABLE, _) => Ok(Op::Unreachable),
            (code::RETURN, []) => Ok(Op::Return),
            (code::RETURN, _) => self.typed_operand(code, record).map(|_| Op::Return),
            (code::BRANCH, &[id]) => target(code, id).map(|()| Op::Jump),
            (code::BRANCH, &[if_true, if_false, condition]) => {
                self.operand_at(code, self.absolute(condition), Type::I1)?;
                target(code, if_true)?;
                target(code, if_false).map(|()| Op::Branch)
            }
            (code::SWITCH, &[ty, value, default, ref cases @ ..]) if cases.len() % 2 == 0 => {
                self.operand_at(code, self.absolute(value), self.ty(ty)?)?;
                target(code, default)?;
                for case in cases.chunks_exact(2) {
                    code.operands.push(self.constant(case[0])?.into());
                    target(code, case[1])?;
                }
                Ok(Op::Switch)
            }
            _ => malformed("branch"),
        }
    }

    fn memory_instruction(
        &mut self,
        code: &mut Code,
        kind: u32,
        record: &mut Record,
    ) -> Result<InstData> {
        match kind {
            code::ALLOCA => self.alloca(code, record),
            code::GEP => self.gep(code, record),
            code::LOAD | code::ATOMIC_LOAD => {
                self.typed_operand(code, record)?;
                access(
                    Op::Load,
                    self.ty(record.next()?)?,
                    [record.next()?, record.next()?, record.get(0)],
                )
            }
            code::STORE | code::ATOMIC_STORE => {
                self.typed_operand(code, record)?;
                self.typed_operand(code, record)?;
                access(Op::Store, Type::VOID, [record.next()?, record.next()?, record.get(0)])
            }
            code::ATOMIC_RMW | code::OLD_ATOMIC_RMW => {
                let pointer = self.typed_operand(code, record)?;
                let ty =
                    match self.cx.types.pointee(pointer).filter(|_| kind == code::OLD_ATOMIC_RMW) {
                        Some(ty) => self.operand(code, record, ty).map(|()| ty)?,
                        None => self.typed_operand(code, record)?,
                    };
                let op = record::entry(RmwOp::ALL, record.next()?, "atomic operation")?;
                access(Op::AtomicRmw(op), ty, [record.get(3), record.next()?, record.next()?])
            }
            code::CMP_XCHG => {
                self.typed_operand(code, record)?;
                let ty = self.operand_pair(code, record)?;
                let ty = self.cx.types.tuple(&[ty, Type::I1]);
                access(Op::CmpXchg, ty, [record.get(5), record.next()?, record.next()?])
            }
            code::FENCE => access(Op::Fence, Type::VOID, [0, 0, record.next()?]),
            _ => record::refuse(&format!("DXIL has no instruction with the code {kind}")),
        }
    }

    fn alloca(&mut self, code: &mut Code, record: &mut Record) -> Result<InstData> {
        let &[object, count_type, count, packed, ..] = record.0 else { return malformed("alloca") };
        let mut object = self.ty(object)?;
        if packed & ALLOCA_HAS_TYPE == 0 {
            object = self.pointer_parts(object)?.0;
        }
        self.operand_at(code, count as u32, self.ty(count_type)?)?;
        let ty = self.cx.pointer_to(object, record.get(4) as u32);
        access(Op::Alloca(object), ty, [packed & 31, 0, 0])
    }

    fn gep(&mut self, code: &mut Code, record: &mut Record) -> Result<InstData> {
        let (flags, source) = (record.next()?, self.ty(record.next()?)?);
        while !record.is_empty() {
            self.typed_operand(code, record)?;
        }
        let describe = |cx: &_, value| typing::describe_value(cx, &code.body, value);
        match typing::gep_type(&mut self.cx, source, &code.operands, describe) {
            Some(ty) => Ok(flagged(Op::Gep(source), ty, flags, &[InstFlags::INBOUNDS])),
            None => malformed("getelementptr"),
        }
    }

    #[inline(always)]
    fn call(&mut self, code: &mut Code, record: &mut Record) -> Result<InstData> {
        let (attributes, kind) = (record.next()?, record.next()?);
        let flags = if kind & CALL_HAS_FLAGS != 0 { record.next()? } else { 0 };
        let stated = if kind & CALL_HAS_TYPE != 0 { Some(self.ty(record.next()?)?) } else { None };
        let callee = self.symbols.get(self.absolute(record.next()?) as usize);
        let Some(&(Symbol::Function(callee), _)) = callee else {
            return record::refuse("DXIL can only call a function by its name");
        };
        let ty = self.cx.functions[callee].ty;
        if stated.is_some_and(|stated| stated != ty) {
            return record::refuse("a call's type is not that of its function");
        }
        let (result, params) = self.cx.types.signature(ty);
        let mut data = flagged(Op::Call(callee), result, flags, FLOAT_FLAGS);
        if params.contains(&Type::METADATA) {
            self.metadata_arguments(code, record, ty)?;
        } else {
            params.iter().try_for_each(|&param| self.operand(code, record, param))?;
        }
        while !record.is_empty() {
            self.typed_operand(code, record)?;
        }
        data.flags.set(InstFlags::TAIL, kind & CALL_IS_TAIL != 0);
        if let Some(token) = code.token.take() {
            data.flags |= InstFlags::CONVERGENCE_TOKEN;
            code.operands.push(token);
        }
        data.notes = self.attribute_list(attributes)?;
        Ok(data)
    }

    /// The arguments of a function of type `ty`, some of which are metadata.
    fn metadata_arguments(&mut self, code: &mut Code, record: &mut Record, ty: Type) -> Result<()> {
        for param in SmallVec::<[Type; 8]>::from_slice(self.cx.types.signature(ty).1) {
            if param != Type::METADATA {
                self.operand(code, record, param)?;
                continue;
            }
            match record::entry(&self.metadata, self.absolute(record.next()?).into(), "metadata")? {
                Piece::Local(ty, id) => self.operand_at(code, id as u32, ty)?,
                Piece::Md(md) => {
                    code.operands
                        .push(self.cx.constants.intern(param, ConstKind::Metadata(md)).into());
                }
            }
        }
        Ok(())
    }
}
