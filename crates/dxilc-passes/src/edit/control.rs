//! Control flow made in the middle of a block.

use dxilc_ir::{Block, Inst, Notes, Op, Type, Value};

use super::{Editor, Values};

impl Editor<'_> {
    pub(crate) fn jump(&mut self, target: Block) -> Inst {
        self.append(Op::Jump, Type::VOID, &[target.into()])
    }

    pub(crate) fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.append(Op::Branch, Type::VOID, &[condition, if_true.into(), if_false.into()])
    }

    /// A loop that carries `initial`. `step` gives the next values and whether to go round again.
    /// The last of them are returned.
    pub(crate) fn do_while(
        &mut self,
        initial: &[Value],
        step: impl FnOnce(&mut Self, &[Value]) -> (Values, Value),
    ) -> Values {
        let (before, header) = (self.block, self.body.append_block());
        self.jump(header);
        self.block = header;
        let phi = |&value: &Value| self.append(Op::Phi, self.ty(value), &[]);
        let phis: Vec<Inst> = initial.iter().map(phi).collect();
        let (next, again) = step(self, &phis.iter().map(|&it| it.into()).collect::<Values>());
        for ((&phi, &first), &next) in phis.iter().zip(initial).zip(&next) {
            self.body.set_operands(phi, &[first, before.into(), next, self.block.into()]);
        }
        let after = self.body.append_block();
        self.branch(again, header, after);
        self.block = after;
        next
    }

    /// Runs `step` for each index below `count`.
    pub(crate) fn repeat(&mut self, count: Value, step: impl FnOnce(&mut Self, Value)) {
        let (run, after) = (self.body.append_block(), self.body.append_block());
        let any = self.ne(count, 0);
        self.branch(any, run, after);
        self.block = run;
        self.do_while(&[Value::ZERO], |ed, carried| {
            step(ed, carried[0]);
            let next = ed.add(carried[0], 1);
            (Values::from_slice(&[next]), ed.ult(next, count))
        });
        self.jump(after);
        self.block = after;
    }

    /// Runs `case(n)` where `tag` is `n`, of `count` cases. Each gives the same types of values.
    pub(crate) fn switch(
        &mut self,
        tag: Value,
        count: u32,
        mut case: impl FnMut(&mut Self, u32) -> Values,
    ) -> Values {
        let arms: Vec<Block> = (0..count).map(|_| self.body.append_block()).collect();
        if let [zero, one] = arms[..] {
            let is_one = self.ne(tag, 0);
            self.branch(is_one, one, zero);
        } else {
            let mut operands = vec![tag, arms[0].into()];
            for (number, &arm) in (0..).zip(&arms).skip(1) {
                operands.extend([self.i32(number), arm.into()]);
            }
            self.append(Op::Switch, Type::VOID, &operands);
        }
        let after = self.body.append_block();
        let mut incoming: Vec<Vec<Value>> = Vec::new();
        for (number, &arm) in (0..).zip(&arms) {
            self.block = arm;
            let results = case(self, number);
            incoming.resize(results.len(), Vec::new());
            for (operands, result) in incoming.iter_mut().zip(results) {
                operands.extend([result, self.block.into()]);
            }
            self.jump(after);
        }
        self.block = after;
        incoming.iter().map(|it| self.append(Op::Phi, self.ty(it[0]), it).into()).collect()
    }

    /// The header that a block is tied to, by a back edge that is never taken.
    pub(crate) fn tie_target(&self, block: Block) -> Option<Block> {
        let &[condition, _, header] = self.body.operands(self.body.terminator(block)) else {
            return None;
        };
        header.as_block().filter(|_| self.is_opaque(condition))
    }

    /// Whether this is the condition of a tie, which no pass may see through.
    pub(crate) fn is_opaque(&self, condition: Value) -> bool {
        matches!(self.definition(condition), Some((Op::OpaqueTrue, _)))
    }

    /// Turns a terminator into a jump, which keeps any loop hint but no branch hint.
    pub(crate) fn make_jump(&mut self, terminator: Inst, target: Block) {
        let notes = self.body[terminator].notes;
        if notes != Notes::NONE {
            let hints = self.cx.attachment(notes, "llvm.loop");
            self.body[terminator].notes = self.cx.with_attachment(Notes::NONE, "llvm.loop", hints);
        }
        self.body[terminator].op = Op::Jump;
        self.body.set_operands(terminator, &[target.into()]);
    }

    /// Makes the edges from `source` to `old` lead to `new`.
    pub(crate) fn retarget(&mut self, source: Block, old: Block, new: Block) {
        let terminator = self.body.terminator(source);
        for operand in self.body.operands_mut(terminator) {
            if *operand == old.into() {
                *operand = new.into();
            }
        }
    }

    /// Appends what `build` makes to a finished block, ahead of its terminator.
    pub(crate) fn at_end_of<T>(&mut self, block: Block, build: impl FnOnce(&mut Self) -> T) -> T {
        let current = std::mem::replace(&mut self.block, block);
        let terminator = self.body.blocks[block].pop();
        let built = build(self);
        self.body.blocks[block].extend(terminator);
        self.block = current;
        built
    }

    /// Puts instructions at the start of the entry block.
    pub(crate) fn prepend(&mut self, insts: impl IntoIterator<Item = Inst>) {
        let entry = self.body.entry();
        let length = self.body.blocks[entry].len();
        self.body.blocks[entry].splice(0..0, insts);
        for index in 0..self.body.blocks[entry].len() - length {
            self.count(self.body.blocks[entry][index]);
        }
    }

    /// A local variable that is in no block yet; see [`Self::prepend`].
    pub(crate) fn create_local(&mut self, ty: Type) -> Inst {
        let one = self.i32(1);
        self.create(Op::Alloca(ty), Type::PTR, &[one])
    }

    /// Where a branch or switch must go, given the bits of its condition if they are known.
    pub(crate) fn taken_target(&self, inst: Inst, condition: Option<u64>) -> Option<Block> {
        let operands = self.body.operands(inst);
        let mut targets = operands.iter().filter_map(|it| it.as_block());
        match (self.body[inst].op, condition) {
            (Op::Branch, Some(bits)) => targets.nth(usize::from(bits == 0)),
            (Op::Switch, Some(bits)) => {
                let case = operands[2..].chunks(2).find(|case| self.bits(case[0]) == Some(bits));
                case.map_or(operands[1], |case| case[1]).as_block()
            }
            _ => targets.next().filter(|&first| targets.all(|it| it == first)),
        }
    }
}
