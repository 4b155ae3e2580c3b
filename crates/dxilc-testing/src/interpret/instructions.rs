//! Constants, and the instructions that one thread runs on its own.

use dxilc_ir::{CastOp, Const, ConstKind, Global, InstData, Op, Origin, RmwOp, Type};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::arithmetic::{binary, compare_floats, compare_integers, convert};
use super::intrinsics::combine;
use super::memory::{Access, from_bits, members, scalar};
use super::value::{Pointer, Val, lanewise};
use super::{Machine, Result, fault};

const CBUFFER_SPACE: u32 = 2;
const GROUPSHARED_SPACE: u32 = 3;

impl Machine<'_> {
    pub(super) fn constant(&mut self, constant: Const, thread: usize) -> Result<Val> {
        let cx = self.cx;
        let ty = cx.constants[constant].ty;
        let mut all = |parts: &[Const]| -> Result<Vec<Val>> {
            parts.iter().map(|&part| self.constant(part, thread)).collect()
        };
        let mut value = match &cx.constants[constant].kind {
            &ConstKind::Bits(bits) => return Ok(from_bits(cx, ty, &bits.into())),
            ConstKind::Wide(words) => {
                let bits = words.iter().rev().fold(BigUint::ZERO, |high, &low| (high << 64) + low);
                from_bits(cx, ty, &bits)
            }
            ConstKind::Aggregate(parts) => return all(parts).map(Val::Many),
            ConstKind::Expr { op, operands, .. } => {
                let operands = all(operands)?;
                self.step(&InstData::new(*op, ty, Origin::default()), &operands, &[], thread)?
            }
            ConstKind::Null => self.zero(ty),
            &ConstKind::Global(global) => Val::Pointer(self.global(global, thread)?),
            _ => Val::Undefined,
        };
        self.memory.settle(ty, &mut value);
        Ok(value)
    }

    fn zero(&self, ty: Type) -> Val {
        match self.cx.types.member_count(ty) {
            Some(_) => Val::Many(members(self.cx, ty).map(|(_, ty)| self.zero(ty)).collect()),
            None if self.cx.types.address_space(ty).is_some() => Val::Pointer(Pointer::NULL),
            None => from_bits(self.cx, ty, &BigUint::ZERO),
        }
    }

    /// A variable's address. Each thread has its own statics.
    fn global(&mut self, global: Global, thread: usize) -> Result<Pointer> {
        let (cx, variable) = (self.cx, &self.cx.globals[global]);
        let owner = (variable.space != GROUPSHARED_SPACE).then_some(thread);
        if variable.space == CBUFFER_SPACE {
            return self.cbuffer_member(global, thread);
        }
        if let Some(&pointer) = self.globals.get(&(global, owner)) {
            return Ok(pointer);
        }
        let size = self.memory.layouts.size(cx, variable.ty);
        let pointer = self.memory.allocate(size);
        self.globals.insert((global, owner), pointer);
        if let Some(initializer) = variable.initializer.filter(|_| owner.is_some()) {
            let value = self.constant(initializer, thread)?;
            self.memory.store(pointer, variable.ty, &value, Access { thread, atomic: false })?;
        }
        Ok(pointer)
    }

    /// `hlsl.cbs` lists each cbuffer's handle variable, then a variable for each field that is
    /// not padding.
    fn cbuffer_member(&mut self, global: Global, thread: usize) -> Result<Pointer> {
        let cx = self.cx;
        let variable = |md: &Option<_>| match cx.constants[cx.md_as_const((*md)?)?].kind {
            ConstKind::Global(global) => Some(global),
            _ => None,
        };
        let found = cx.named_metadata("hlsl.cbs").iter().find_map(|&list| {
            let (handle, fields) = cx.metadata.operands(list).split_first()?;
            Some((variable(handle)?, fields.iter().position(|it| variable(it) == Some(global))?))
        });
        let Some((holder, position)) = found else { return fault("a variable is in no cbuffer") };
        let handle_type = cx.globals[holder].ty;
        let layout = cx.types.children(handle_type).next().unwrap_or(Type::VOID);
        let is_padding = |ty| matches!(cx.types[ty], dxilc_ir::TypeData::Target { .. });
        let field = members(cx, layout).filter(|&(_, ty)| !is_padding(ty)).nth(position);
        let Some((index, _)) = field else { return fault("a cbuffer lacks a field") };
        let holder = self.global(holder, thread)?;
        let handle = self.memory.load(holder, handle_type, Access { thread, atomic: false })?;
        Ok(self.buffer(&handle)?.1.plus(self.memory.layouts.offset(cx, layout, index)))
    }

    /// Any instruction but a phi, a call or a terminator.
    pub(super) fn step(
        &mut self,
        inst: &InstData,
        args: &[Val],
        arg_types: &[Type],
        thread: usize,
    ) -> Result<Val> {
        let cx = self.cx;
        let access = Access { thread, atomic: inst.ordering != dxilc_ir::Ordering::NotAtomic };
        let lane_index = |at: usize| {
            args[at].int().bits.to_usize().filter(|&index| index < args[0].lanes().len())
        };
        let with_member = |index: usize| {
            let mut all = args[0].lanes().to_vec();
            all[index] = args[1].clone();
            Val::Many(all)
        };
        Ok(match inst.op {
            Op::Binary(op) => lanewise(args, |it| binary(op, inst.flags, &it[0], &it[1]))?,
            Op::FNeg => {
                lanewise(args, |it| Ok(it[0].float().with_sign(!it[0].float().is_negative())))?
            }
            Op::ICmp(how) => lanewise(args, |it| Ok(compare_integers(how, &it[0], &it[1])))?,
            Op::FCmp(how) => lanewise(args, |it| Ok(compare_floats(how, &it[0], &it[1])))?,
            Op::Cast(op) => match (op, scalar(cx, cx.types.lanes(inst.ty).0)) {
                (CastOp::Bitcast | CastOp::AddrSpace, None) => args[0].clone(),
                (CastOp::Bitcast, _) => from_bits(cx, inst.ty, &args[0].to_bits().bits),
                (_, Some(to)) => lanewise(args, |it| convert(op, &it[0], to))?,
                (_, None) => return fault("`inttoptr` is not interpreted"),
            },
            Op::Select => {
                let choose = |it: &[Val]| Ok(it[if it[0].is_true() { 1 } else { 2 }].clone());
                if matches!(args[0], Val::Many(_)) { lanewise(args, choose) } else { choose(args) }?
            }
            Op::Freeze | Op::NonUniform => args[0].clone(),
            Op::ExtractElement => {
                lane_index(1).map(|at| args[0].lanes()[at].clone()).unwrap_or_default()
            }
            Op::InsertElement => lane_index(2).map(with_member).unwrap_or_default(),
            Op::Shuffle => {
                let both = [args[0].lanes(), args[1].lanes()].concat();
                let lane = |at: &Val| both.get(at.u32() as usize).cloned().unwrap_or_default();
                Val::Many(args[2].lanes().iter().map(lane).collect())
            }
            Op::ExtractValue(index) => args[0].lanes()[index as usize].clone(),
            Op::InsertValue(index) => with_member(index as usize),
            Op::Alloca(ty) => {
                let size = self.memory.layouts.size(cx, ty) * args[0].u32();
                Val::Pointer(self.memory.allocate(size))
            }
            Op::Gep(ty) => lanewise(args, |it| Ok(self.memory.element_pointer(ty, it)))?,
            Op::Load => self.memory.load(args[0].pointer()?, inst.ty, access)?,
            Op::Store => {
                self.memory.store(args[0].pointer()?, arg_types[1], &args[1], access)?;
                Val::Undefined
            }
            Op::AtomicRmw(op) => {
                let change = |old: &Val| modified(op, old, &args[1]);
                self.memory.update(args[0].pointer()?, inst.ty, thread, change)?
            }
            Op::CmpXchg => {
                let change = |old: &Val| Ok(if *old == args[1] { &args[2] } else { old }.clone());
                let old = self.memory.update(args[0].pointer()?, arg_types[1], thread, change)?;
                let matched = Val::bool(old == args[1]);
                Val::Many(vec![old, matched])
            }
            Op::Fence => Val::Undefined,
            Op::OpaqueTrue => Val::bool(true),
            op => return fault(format!("{op:?} is not interpreted")),
        })
    }
}

/// What `atomicrmw` leaves in memory.
pub(super) fn modified(op: RmwOp, old: &Val, operand: &Val) -> Result<Val> {
    let same = |number| Val::wrap(old.int().width, number);
    let (a, b) = (old.to_bits().unsigned(), operand.to_bits().unsigned());
    let name = match op {
        RmwOp::Exchange => return Ok(operand.clone()),
        RmwOp::Nand => return Ok(same(!(a & b))),
        RmwOp::UIncWrap => return Ok(same(if a >= b { 0.into() } else { a + 1 })),
        RmwOp::UDecWrap => return Ok(same(if a == 0.into() || a > b { b } else { a - 1 })),
        RmwOp::USubCond => return Ok(same(if a >= b { a - b } else { a })),
        RmwOp::USubSat => "usub.sat",
        RmwOp::Max => "smax",
        RmwOp::Min => "smin",
        RmwOp::FMax => "maxnum",
        RmwOp::FMin => "minnum",
        RmwOp::FMaximum => "maximum",
        RmwOp::FMinimum => "minimum",
        op => op.name(),
    };
    combine(name, old, operand)
}
