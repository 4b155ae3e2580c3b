//! The code of one function.

use std::fmt;
use std::ops::{Index, IndexMut};

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};

use crate::{Const, Context, InstData, Op, Origin, Str, Trace, Type};

id!(
    /// An instruction or parameter, which doubles as its result.
    Inst,
    "inst"
);
id!(
    /// A basic block.
    Block,
    "block"
);

/// An operand: an instruction's result, a constant or a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

/// A [`Value`], unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Inst(Inst),
    Const(Const),
    Block(Block),
}

const CONST_TAG: u32 = 1 << 30;
const BLOCK_TAG: u32 = 2 << 30;

impl Value {
    pub const FALSE: Self = Self(Const::FALSE.0 | CONST_TAG);
    pub const TRUE: Self = Self(Const::TRUE.0 | CONST_TAG);
    /// `i32 0`
    pub const ZERO: Self = Self(Const::ZERO.0 | CONST_TAG);

    /// What this is.
    #[inline]
    pub fn kind(self) -> ValueKind {
        match self.0 {
            ..CONST_TAG => ValueKind::Inst(Inst(self.0)),
            CONST_TAG..BLOCK_TAG => ValueKind::Const(Const(self.0 - CONST_TAG)),
            BLOCK_TAG.. => ValueKind::Block(Block(self.0 - BLOCK_TAG)),
        }
    }

    /// The instruction or parameter, if this is one.
    #[inline]
    pub fn as_inst(self) -> Option<Inst> {
        (self.0 < CONST_TAG).then_some(Inst(self.0))
    }

    /// The constant, if this is one.
    #[inline]
    pub fn as_const(self) -> Option<Const> {
        (self.0 >> 30 == 1).then_some(Const(self.0 ^ CONST_TAG))
    }

    /// The block, if this is one.
    #[inline]
    pub fn as_block(self) -> Option<Block> {
        (self.0 >= BLOCK_TAG).then_some(Block(self.0 ^ BLOCK_TAG))
    }
}

impl From<Inst> for Value {
    #[inline]
    fn from(inst: Inst) -> Self {
        Self(inst.0)
    }
}

impl From<Const> for Value {
    #[inline]
    fn from(constant: Const) -> Self {
        Self(constant.0 | CONST_TAG)
    }
}

impl From<Block> for Value {
    #[inline]
    fn from(block: Block) -> Self {
        Self(block.0 | BLOCK_TAG)
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.kind().fmt(formatter)
    }
}

/// The code of one function. Only what [`Self::layout`] reaches is part of it.
///
/// Between passes no operand is an alias, and no block lists an alias or a `Nop`.
#[derive(Clone, Debug, Default)]
pub struct Body {
    insts: PrimaryMap<Inst, InstData>,
    pool: Vec<Value>,
    /// Each block's instructions: phis first, and one terminator last.
    pub blocks: PrimaryMap<Block, Vec<Inst>>,
    /// The blocks in order, starting with the entry.
    pub layout: Vec<Block>,
    pub params: Vec<Inst>,
    /// Names for printing, which readers keep only on request.
    pub inst_names: SecondaryMap<Inst, Str>,
    pub block_names: SecondaryMap<Block, Str>,
    pub trace: Trace,
}

impl Body {
    /// A body with these parameters and no blocks.
    pub fn new(params: &[Type], origin: Origin) -> Self {
        let mut body = Self::default();
        for (index, &ty) in params.iter().enumerate() {
            let param = body.create(InstData::new(Op::Param(index as u32), ty, origin), &[]);
            body.params.push(param);
        }
        body
    }

    /// Makes room for about this many more instructions.
    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.pool.reserve(insts * 2);
    }

    /// How many instructions were ever made: the size of a table indexed by them.
    #[inline]
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// Makes an instruction that is in no block yet.
    #[inline]
    pub fn create(&mut self, mut data: InstData, operands: &[Value]) -> Inst {
        (data.start, data.len) = (self.pool.len() as u32, operands.len() as u32);
        self.pool.extend_from_slice(operands);
        self.insts.push(data)
    }

    /// Makes an instruction at the end of a block.
    #[inline]
    pub fn append(&mut self, block: Block, data: InstData, operands: &[Value]) -> Inst {
        let inst = self.create(data, operands);
        self.blocks[block].push(inst);
        inst
    }

    /// Overwrites an instruction, such as the placeholder for a forward reference.
    pub fn redefine(&mut self, inst: Inst, data: InstData, operands: &[Value]) {
        let InstData { start, len, .. } = self[inst];
        self[inst] = InstData { start, len, ..data };
        self.set_operands(inst, operands);
    }

    /// Copies in all of `other`, leaving its blocks out of the layout. The function returned maps
    /// a value of `other` to its copy.
    pub fn absorb(&mut self, other: &Self) -> impl Fn(Value) -> Value + Copy + use<> {
        let (insts, blocks) = (self.insts.len() as u32, self.blocks.len() as u32);
        let moved =
            move |value: Value| Value(value.0 + [insts, 0, blocks, 0][value.0 as usize >> 30]);
        let pool = self.pool.len() as u32;
        self.pool.extend(other.pool.iter().map(|&value| moved(value)));
        self.insts.reserve(other.insts.len());
        for data in other.insts.values() {
            self.insts.push(InstData { start: data.start + pool, ..*data });
        }
        for list in other.blocks.values() {
            self.blocks.push(list.iter().map(|inst| Inst(inst.0 + insts)).collect());
        }
        moved
    }

    /// Makes an empty block that is not in the layout yet.
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(Vec::new())
    }

    /// Makes an empty block at the end of the layout.
    pub fn append_block(&mut self) -> Block {
        let block = self.create_block();
        self.layout.push(block);
        block
    }

    /// The first block.
    pub fn entry(&self) -> Block {
        self.layout[0]
    }

    /// Every instruction, in layout order.
    pub fn insts(&self) -> impl Iterator<Item = Inst> {
        self.layout.iter().flat_map(|&block| self.blocks[block].iter().copied())
    }

    /// An instruction's operands.
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        let InstData { start, len, .. } = self.insts[inst];
        &self.pool[start as usize..][..len as usize]
    }

    /// An instruction's operands, for changing in place.
    #[inline]
    pub fn operands_mut(&mut self, inst: Inst) -> &mut [Value] {
        let InstData { start, len, .. } = self.insts[inst];
        &mut self.pool[start as usize..][..len as usize]
    }

    /// Gives an instruction other operands.
    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        let data = &mut self.insts[inst];
        if operands.len() > data.len as usize {
            data.start = self.pool.len() as u32;
            self.pool.extend_from_slice(operands);
        } else {
            self.pool[data.start as usize..][..operands.len()].copy_from_slice(operands);
        }
        data.len = operands.len() as u32;
    }

    /// Removes the first operand of an instruction that has one.
    #[inline]
    pub fn drop_first_operand(&mut self, inst: Inst) {
        let data = &mut self.insts[inst];
        (data.start, data.len) = (data.start + 1, data.len - 1);
    }

    /// The type of a value.
    #[inline]
    pub fn type_of(&self, cx: &Context, value: Value) -> Type {
        match value.kind() {
            ValueKind::Inst(inst) => self[inst].ty,
            ValueKind::Const(constant) => cx.constants[constant].ty,
            ValueKind::Block(_) => Type::LABEL,
        }
    }

    /// The last instruction of a finished block.
    #[inline]
    pub fn terminator(&self, block: Block) -> Inst {
        let insts = &self.blocks[block];
        insts[insts.len() - 1]
    }

    /// The targets of a block's terminator, once per edge.
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        self.operands(self.terminator(block)).iter().filter_map(|operand| operand.as_block())
    }

    /// The phis at the start of a block.
    pub fn phis(&self, block: Block) -> &[Inst] {
        let insts = &self.blocks[block];
        &insts[..insts.iter().take_while(|&&inst| self[inst].op == Op::Phi).count()]
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> {
        self.operands(phi).chunks_exact(2).filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
    }

    /// Makes `inst` stand for `value`. [`Self::sweep`] later updates its users and unlists it.
    #[inline]
    pub fn replace(&mut self, inst: Inst, value: Value) {
        debug_assert!(self.resolve(value) != inst.into(), "an alias of itself");
        (self[inst].op, self[inst].len) = (Op::Alias(value), 0);
    }

    /// Deletes an instruction that has no users. [`Self::sweep`] later unlists it.
    #[inline]
    pub fn remove(&mut self, inst: Inst) {
        (self[inst].op, self[inst].len) = (Op::Nop, 0);
    }

    /// What a value stands for, through any aliases.
    #[inline]
    pub fn resolve(&self, value: Value) -> Value {
        resolve(&self.insts, value)
    }

    /// Rewrites an instruction's operands to what they stand for.
    #[inline]
    pub fn resolve_operands(&mut self, inst: Inst) {
        let InstData { start, len, .. } = self.insts[inst];
        for operand in &mut self.pool[start as usize..][..len as usize] {
            // The tags put constants and blocks past the end of the table.
            if self.insts.get(Inst(operand.0)).is_some_and(|it| matches!(it.op, Op::Alias(_))) {
                *operand = resolve_and_shorten(&mut self.insts, *operand);
            }
        }
    }

    /// Unlists replaced and removed instructions, and resolves every operand.
    pub fn sweep(&mut self) {
        for index in 0..self.layout.len() {
            let block = self.layout[index];
            let mut insts = std::mem::take(&mut self.blocks[block]);
            insts.retain(|&inst| {
                self.resolve_operands(inst);
                !matches!(self[inst].op, Op::Alias(_) | Op::Nop)
            });
            self.blocks[block] = insts;
        }
    }

    /// How often each instruction is an operand of any other, listed in a block or not.
    pub fn use_counts(&self) -> SecondaryMap<Inst, u32> {
        let mut counts = self.inst_table(0);
        for &operand in self.insts.keys().flat_map(|inst| self.operands(inst)) {
            if let Some(used) = self.resolve(operand).as_inst() {
                counts[used] += 1;
            }
        }
        counts
    }

    /// A table with one entry for each instruction made so far.
    pub fn inst_table<T: Clone>(&self, fill: T) -> SecondaryMap<Inst, T> {
        table(self.insts.len(), fill)
    }

    /// A table with one entry for each block made so far.
    pub fn block_table<T: Clone>(&self, fill: T) -> SecondaryMap<Block, T> {
        table(self.blocks.len(), fill)
    }
}

fn table<Id: EntityRef, T: Clone>(len: usize, fill: T) -> SecondaryMap<Id, T> {
    let mut table = SecondaryMap::with_default(fill);
    table.resize(len);
    table
}

#[inline]
fn resolve(insts: &PrimaryMap<Inst, InstData>, mut value: Value) -> Value {
    while let Some(Op::Alias(target)) = value.as_inst().map(|inst| insts[inst].op) {
        value = target;
    }
    value
}

/// Points a whole chain of aliases at its end, so that no chain is walked twice.
fn resolve_and_shorten(insts: &mut PrimaryMap<Inst, InstData>, mut value: Value) -> Value {
    let end = resolve(insts, value);
    while value != end {
        let Op::Alias(next) = &mut insts[Inst(value.0)].op else { break };
        value = std::mem::replace(next, end);
    }
    end
}

impl Index<Inst> for Body {
    type Output = InstData;

    #[inline]
    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl IndexMut<Inst> for Body {
    #[inline]
    fn index_mut(&mut self, inst: Inst) -> &mut InstData {
        &mut self.insts[inst]
    }
}
