//! Appends instructions to a body, for front ends.

use dxilc_spec::DxOp;
use smallvec::SmallVec;

use crate::{
    BinaryOp, Block, Body, CastOp, Context, FloatPredicate, Func, Inst, InstData, InstFlags,
    IntPredicate, Op, Ordering, Origin, RmwOp, Type, Value,
};

/// Appends instructions to one block of a body at a time. It neither folds nor checks.
pub struct Builder<'a> {
    pub cx: &'a mut Context,
    pub body: &'a mut Body,
    /// Where instructions go.
    pub block: Block,
    /// The origin of what is built next.
    pub origin: Origin,
    /// The fast-math flags of the float operations built next.
    pub fast_math: InstFlags,
}

impl<'a> Builder<'a> {
    /// Starts at a new block at the end of `body`: its entry, if it is the first.
    pub fn new(cx: &'a mut Context, body: &'a mut Body) -> Self {
        let block = body.append_block();
        Self { cx, body, block, origin: Origin::default(), fast_math: InstFlags::empty() }
    }

    /// Puts a block from [`Body::create_block`] at the end of the layout, and goes on there.
    pub fn start(&mut self, block: Block) {
        self.body.layout.push(block);
        self.block = block;
    }

    /// The type of a value.
    pub fn type_of(&self, value: Value) -> Type {
        self.body.type_of(self.cx, value)
    }

    /// Appends any instruction.
    pub fn inst(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let mut data = InstData::new(op, ty, self.origin);
        let computes_floats = match op {
            Op::Binary(_) | Op::FNeg | Op::Call(_) => self.cx.types.lanes(ty).0.is_float(),
            _ => matches!(op, Op::FCmp(_)),
        };
        if computes_floats {
            data.flags = self.fast_math;
        }
        if matches!(op, Op::AtomicRmw(_) | Op::CmpXchg) {
            data.ordering = Ordering::SeqCst;
        }
        self.body.append(self.block, data, operands)
    }

    /// An `i32` constant.
    pub fn i32(&mut self, value: u32) -> Value {
        self.cx.i32(value).into()
    }

    /// Arithmetic on scalars or vectors.
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.inst(Op::Binary(op), self.type_of(left), &[left, right]).into()
    }

    /// An integer comparison.
    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.compare(Op::ICmp(predicate), left, right)
    }

    /// A float comparison.
    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.compare(Op::FCmp(predicate), left, right)
    }

    fn compare(&mut self, op: Op, left: Value, right: Value) -> Value {
        let shape = self.type_of(left);
        let ty = self.cx.types.with_lanes_of(shape, Type::I1);
        self.inst(op, ty, &[left, right]).into()
    }

    /// A conversion.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        self.inst(Op::Cast(op), ty, &[value]).into()
    }

    /// One of two values.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.inst(Op::Select, self.type_of(if_true), &[condition, if_true, if_false]).into()
    }

    /// A member of a vector, array or struct.
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        let whole_ty = self.type_of(whole);
        let ty = self.cx.types.member(whole_ty, index).unwrap_or(Type::VOID);
        if self.cx.types.lanes(whole_ty).0 == whole_ty {
            return self.inst(Op::ExtractValue(index), ty, &[whole]).into();
        }
        let index = self.i32(index);
        self.inst(Op::ExtractElement, ty, &[whole, index]).into()
    }

    /// A vector, array or struct of these members.
    pub fn compose(&mut self, ty: Type, members: &[Value]) -> Value {
        let is_vector = self.cx.types.lanes(ty).0 != ty;
        let mut whole = self.cx.poison(ty).into();
        for (index, &member) in (0..).zip(members) {
            whole = if is_vector {
                let index = self.i32(index);
                self.inst(Op::InsertElement, ty, &[whole, member, index]).into()
            } else {
                self.inst(Op::InsertValue(index), ty, &[whole, member]).into()
            };
        }
        whole
    }

    /// A local variable, made in the entry block.
    pub fn alloca(&mut self, ty: Type) -> Value {
        let one = self.i32(1);
        let data = InstData::new(Op::Alloca(ty), self.cx.pointer_to(ty, 0), self.origin);
        let inst = self.body.create(data, &[one]);
        let entry = self.body.entry();
        let last = self.body.blocks[entry].last();
        let finished = last.is_some_and(|&last| self.body[last].op.is_terminator());
        let insts = &mut self.body.blocks[entry];
        insts.insert(insts.len() - usize::from(finished), inst);
        inst.into()
    }

    /// `getelementptr` on an opaque pointer.
    pub fn gep(&mut self, source: Type, pointer: Value, indices: &[Value]) -> Value {
        let mut operands = SmallVec::<[Value; 8]>::from_slice(&[pointer]);
        operands.extend_from_slice(indices);
        self.inst(Op::Gep(source), self.type_of(pointer), &operands).into()
    }

    /// A load.
    pub fn load(&mut self, ty: Type, pointer: Value) -> Value {
        self.inst(Op::Load, ty, &[pointer]).into()
    }

    /// A store.
    pub fn store(&mut self, pointer: Value, value: Value) {
        self.inst(Op::Store, Type::VOID, &[pointer, value]);
    }

    /// An atomic update, giving the old value.
    pub fn atomic(&mut self, op: RmwOp, pointer: Value, value: Value) -> Value {
        self.inst(Op::AtomicRmw(op), self.type_of(value), &[pointer, value]).into()
    }

    /// A call.
    pub fn call(&mut self, callee: Func, arguments: &[Value]) -> Value {
        let (result, _) = self.cx.types.signature(self.cx.functions[callee].ty);
        self.inst(Op::Call(callee), result, arguments).into()
    }

    /// A call of an intrinsic, named without its overload suffix.
    pub fn intrinsic(&mut self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let params: SmallVec<[Type; 8]> = arguments.iter().map(|&it| self.type_of(it)).collect();
        let callee = self.cx.intrinsic(name, result, &params);
        self.call(callee, arguments)
    }

    /// A DXIL op with its exact operands, but for the code. Handles may have their modern types.
    pub fn dx(&mut self, op: DxOp, overload: Type, operands: &[Value]) -> Value {
        let ty = self.cx.op_type(op.info().class.result, overload);
        self.inst(Op::Dx(op, overload), ty, operands).into()
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self, target: Block) -> Inst {
        self.inst(Op::Jump, Type::VOID, &[target.into()])
    }

    /// Ends the block with a conditional branch.
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.inst(Op::Branch, Type::VOID, &[condition, if_true.into(), if_false.into()])
    }

    /// Ends the block with a return.
    pub fn ret(&mut self, value: Option<Value>) {
        self.inst(Op::Return, Type::VOID, value.as_slice());
    }
}
