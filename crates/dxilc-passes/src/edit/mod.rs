//! The editor through which every pass rewrites a function.

mod address;
mod arithmetic;
mod bits;
mod census;
mod control;
mod demote;
mod doubles;
mod effects;
pub(crate) mod float_bits;
mod fold;
mod leaves;
mod numbering;
mod ops;
mod restate;
mod shapes;

use dxilc_ir::{
    Block, Body, Cfg, Const, ConstKind, Context, Error, Inst, InstData, InstFlags, Layouts, Limits,
    Op, Origin, Result, SecondaryMap, Type, TypeData, Value,
};
use smallvec::SmallVec;

pub(crate) use self::address::{Address, gcd, within_step};
pub(crate) use self::bits::{mask, sign_extend};
pub(crate) use self::census::Census;
pub(crate) use self::effects::{has_effects, is_read_only};
pub(crate) use self::fold::compare;
pub(crate) use self::leaves::Leaf;
pub(crate) use self::numbering::Numbering;
pub(crate) use self::shapes::Shape;
use self::shapes::Shapes;
use crate::{Level, Target};

/// A short list of operands or lanes.
pub(crate) type Values = SmallVec<[Value; 8]>;

/// What the editors of one module share.
pub(crate) struct Shared {
    pub target: Target,
    pub layouts: Layouts,
    shapes: Shapes,
}

impl Shared {
    pub(crate) fn new(cx: &Context, target: Target) -> Self {
        Self { target, layouts: Layouts::new(cx), shapes: Shapes::default() }
    }
}

/// Appends instructions to a block, folding each as it comes.
///
/// Between passes, the layout of a body is a reverse postorder of its reachable blocks.
/// Emitting never fails: a refusal is kept until [`Self::check`], and a placeholder stands in.
pub(crate) struct Editor<'a> {
    pub cx: &'a mut Context,
    pub body: &'a mut Body,
    pub layouts: &'a mut Layouts,
    pub target: &'a Target,
    /// Where instructions go.
    pub block: Block,
    pub origin: Origin,
    /// The fast-math flags of the float operations made next.
    pub fast_math: InstFlags,
    /// [`InstFlags::PRECISE`], if the ops made next must carry it.
    pub precise: InstFlags,
    shapes: &'a mut Shapes,
    pub census: Census,
    /// While this is set, an instruction that repeats a dominating one is not made again.
    pub numbering: Option<Numbering>,
    refusal: Option<Error>,
}

impl<'a> Editor<'a> {
    pub(crate) fn new(cx: &'a mut Context, body: &'a mut Body, shared: &'a mut Shared) -> Self {
        let (block, Shared { target, layouts, shapes }) = (body.entry(), shared);
        let (origin, fast_math, precise, numbering, refusal) = Default::default();
        let census = Census::all();
        Self {
            cx,
            body,
            layouts,
            target,
            block,
            origin,
            fast_math,
            precise,
            shapes,
            census,
            numbering,
            refusal,
        }
    }

    pub(crate) fn optimizes(&self) -> bool {
        self.target.level == Level::Optimize
    }

    /// Empties each block of `order`, a reverse postorder, and offers its instructions to `visit`,
    /// which must keep, replace or drop each one. It may split the block.
    pub(crate) fn rewrite(
        &mut self,
        order: &[Block],
        mut visit: impl FnMut(&mut Self, Inst),
    ) -> Result<()> {
        let mut ends_in = SecondaryMap::<Block, Option<Block>>::new();
        let mut insts = Vec::new();
        self.census = Census::empty();
        for &block in order {
            insts.clear();
            insts.append(&mut self.body.blocks[block]);
            self.block = block;
            for &inst in &insts {
                self.enter(inst);
                visit(self, inst);
                if self.is_doomed() {
                    return self.check();
                }
            }
            if self.block != block {
                ends_in[block] = Some(self.block);
            }
        }
        self.settle_phis(order, |source| ends_in[source].unwrap_or(source));
        if !ends_in.is_empty() {
            self.order_blocks();
        }
        Ok(())
    }

    /// [`Self::rewrite`] on every block.
    pub(crate) fn rewrite_all(&mut self, visit: impl FnMut(&mut Self, Inst)) -> Result<()> {
        self.rewrite(&SmallVec::<[Block; 16]>::from_slice(&self.body.layout), visit)
    }

    /// Sorts the layout again, drops the blocks that the entry does not reach, and drops what phis
    /// take from edges that are gone.
    pub(crate) fn order_blocks(&mut self) -> Cfg {
        let cfg = Cfg::new(self.body);
        self.body.layout.clear();
        self.body.layout.extend_from_slice(cfg.order());
        let mut leads_to = SecondaryMap::new();
        for &block in cfg.order() {
            let sources = cfg.predecessors(block);
            let is_stale = |&phi: &Inst| self.body.operands(phi).len() != sources.len() * 2;
            let stale: Vec<Inst> = self.body.phis(block).iter().copied().filter(is_stale).collect();
            for &source in sources.iter().filter(|_| !stale.is_empty()) {
                leads_to[source] = Some(block);
            }
            for phi in stale {
                let kept = self.body.incoming(phi).filter(|it| leads_to[it.1] == Some(block));
                let operands: Values =
                    kept.flat_map(|(value, from)| [value, from.into()]).collect();
                self.body.set_operands(phi, &operands);
            }
        }
        cfg
    }

    /// Resolves the operands of `inst`, and lends its origin and flags to what is made next.
    #[inline(always)]
    pub(crate) fn enter(&mut self, inst: Inst) {
        self.body.resolve_operands(inst);
        self.origin = self.body[inst].origin;
        self.fast_math = self.body[inst].flags & InstFlags::FAST;
    }

    /// Resolves the values of the phis in `blocks`, and renames the blocks that they come from.
    pub(crate) fn settle_phis(&mut self, blocks: &[Block], mut rename: impl FnMut(Block) -> Block) {
        for &block in blocks {
            for index in 0..self.body.phis(block).len() {
                let phi = self.body.blocks[block][index];
                self.body.resolve_operands(phi);
                for operand in self.body.operands_mut(phi) {
                    if let Some(source) = operand.as_block() {
                        *operand = rename(source).into();
                    }
                }
            }
        }
    }

    /// Reports that the function has grown too large, or else the first refusal.
    #[inline]
    pub(crate) fn check(&mut self) -> Result<()> {
        let limit = self.target.limits.instructions;
        Limits::check(self.body.inst_count(), limit, "instructions", self.origin)?;
        self.refusal.take().map_or(Ok(()), Err)
    }

    /// Whether a long expansion should stop, since [`Self::check`] will fail.
    #[inline]
    pub(crate) fn is_doomed(&self) -> bool {
        self.refusal.is_some() || self.body.inst_count() > self.target.limits.instructions
    }

    /// Refuses the input at the current origin, and gives a placeholder of type `ty`.
    #[cold]
    pub(crate) fn refuse(&mut self, ty: Type, cause: impl Into<Box<str>>) -> Value {
        self.refusal.get_or_insert(Error::new(self.origin, cause));
        self.poison(ty)
    }

    /// Whether `amount` is within a limit; if not, the input is refused.
    pub(crate) fn is_within(&mut self, amount: usize, limit: usize, name: &str) -> bool {
        let Err(error) = Limits::check(amount, limit, name, self.origin) else { return true };
        self.refusal.get_or_insert(error);
        false
    }

    /// Appends an existing instruction.
    #[inline]
    pub(crate) fn keep(&mut self, inst: Inst) {
        self.count(inst);
        self.body.blocks[self.block].push(inst);
    }

    /// Gives the value of an operation, which is appended unless it folds.
    pub(crate) fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        if let Some(value) = self.fold(op, ty, operands) {
            return value;
        }
        let inst = self.create(op, ty, operands);
        self.keep_unless_repeated(inst)
    }

    /// Appends `inst`, or gives an earlier value that equals it.
    #[inline]
    pub(crate) fn keep_unless_repeated(&mut self, inst: Inst) -> Value {
        if let Some(numbering) = &mut self.numbering
            && let Some(earlier) = numbering.visit(self.cx, self.body, self.block, inst)
        {
            return earlier;
        }
        self.keep(inst);
        inst.into()
    }

    /// Appends an operation as it is.
    pub(crate) fn append(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let inst = self.create(op, ty, operands);
        self.keep(inst);
        inst
    }

    /// Makes an instruction that is in no block.
    #[inline]
    pub(crate) fn create(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let mut data = InstData::new(op, ty, self.origin);
        if matches!(op, Op::FCmp(_)) || (ty.is_float() && matches!(op, Op::Binary(_))) {
            data.flags = self.fast_math;
        } else if ty.is_float() && matches!(op, Op::Dx(..)) {
            data.flags = self.precise;
        }
        self.body.create(data, operands)
    }

    /// Appends a copy of `inst` with other operands and type.
    pub(crate) fn append_like(&mut self, inst: Inst, ty: Type, operands: &[Value]) -> Inst {
        let mut data = self.body[inst];
        data.ty = ty;
        let copy = self.body.create(data, operands);
        self.keep(copy);
        copy
    }

    /// Keeps `inst`, unless it folds. Tells whether it did.
    pub(crate) fn keep_or_fold(&mut self, inst: Inst) -> bool {
        let folded = self.fold_inst(inst);
        match folded {
            Some(value) => self.body.replace(inst, value),
            None => self.keep(inst),
        }
        folded.is_some()
    }

    /// A copy of an instruction's operands.
    #[inline]
    pub(crate) fn operands(&self, inst: Inst) -> Values {
        Values::from_slice(self.body.operands(inst))
    }

    /// The operation and operands that make a value, unless it is a constant.
    #[inline]
    pub(crate) fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        let inst = value.as_inst()?;
        Some((self.body[inst].op, self.body.operands(inst)))
    }

    #[inline]
    pub(crate) fn ty(&self, value: Value) -> Type {
        self.body.type_of(self.cx, value)
    }

    /// The width of a number; zero for any other type.
    #[inline]
    pub(crate) fn width(&self, ty: Type) -> u32 {
        self.cx.types.bits(ty).unwrap_or(0)
    }

    /// How many bytes a load or store of a scalar touches.
    pub(crate) fn bytes(&self, ty: Type) -> u32 {
        Layouts::scalar_bytes(self.cx, ty)
    }

    pub(crate) fn size(&mut self, ty: Type) -> u32 {
        self.layouts.size(self.cx, ty)
    }

    /// Whether a type is a pointer or a handle, neither of which DXIL can keep in a variable.
    #[inline]
    pub(crate) fn is_reference(&self, ty: Type) -> bool {
        matches!(self.cx.types[ty], TypeData::Pointer { .. } | TypeData::Target { .. })
    }

    /// The bits of a constant number of up to 64 bits. Poison, which may be any value, is zero.
    #[inline]
    pub(crate) fn bits(&self, value: Value) -> Option<u64> {
        let data = &self.cx.constants[value.as_const()?];
        match data.kind {
            ConstKind::Bits(bits) => Some(bits),
            ConstKind::Poison if (1..=64).contains(&self.width(data.ty)) => Some(0),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn is_poison(&self, value: Value) -> bool {
        let is_poison = |it: Const| matches!(self.cx.constants[it].kind, ConstKind::Poison);
        value.as_const().is_some_and(is_poison)
    }

    /// A value of the program that may be anything. What is left of these becomes zero.
    pub(crate) fn poison(&mut self, ty: Type) -> Value {
        self.cx.poison(ty).into()
    }

    /// An operand that a DXIL op does not use.
    pub(crate) fn unused(&mut self, ty: Type) -> Value {
        self.cx.undef(ty).into()
    }

    /// The number with these bits.
    #[inline]
    pub(crate) fn int(&mut self, ty: Type, bits: u64) -> Value {
        self.cx.int(ty, bits).into()
    }

    #[inline]
    pub(crate) fn i32(&mut self, value: u32) -> Value {
        self.cx.i32(value).into()
    }
}
