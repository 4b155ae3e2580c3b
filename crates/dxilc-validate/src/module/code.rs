//! The one walk over the code: it checks each instruction, and notes what later checks need.

use std::ops::Deref;

use dxilc_dxil::Entry;
use dxilc_ir::{
    Block, Body, CastOp, Const, ConstKind, Context, Func, Global, Inst, InstData, Op, Result,
    SecondaryMap, Type, Value, ValueKind, verified_flow,
};
use dxilc_spec::{DxOp, GROUPSHARED_SPACE, Stage};
use rustc_hash::FxHashMap;

use super::flow::Flow;
use super::{attachments, instruction, llvm, op, stage_op};
use crate::Rule;
use crate::checker::{Checker, Subject};
use crate::describe::Place;

/// What the walk found out about one function.
#[derive(Clone, Default)]
pub(super) struct FunctionFacts {
    /// The entry whose function or patch-constant function this is.
    entry: Option<usize>,
    /// With repeats.
    pub(super) callees: Vec<Func>,
    pub(super) is_called: bool,
    /// The groupshared variables that it names, each once.
    pub(super) groupshared: Vec<Global>,
    /// The ops whose rules depend on an entry's properties; see [`stage_op`].
    pub(super) stage_ops: Vec<Inst>,
}

/// What the walk found out about one variable.
#[derive(Clone, Copy, Default)]
pub(super) struct GlobalFacts {
    /// The last function that names it.
    pub(super) user: Option<Func>,
    /// An instruction has it as an operand, with no constant expression in between.
    pub(super) is_used_directly: bool,
}

/// What the walk found out about the module.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) functions: SecondaryMap<Func, FunctionFacts>,
    pub(super) globals: SecondaryMap<Global, GlobalFacts>,
    /// For each UAV, by id: whether its counter was seen to count up, or down.
    pub(super) counts_up: FxHashMap<Value, bool>,
}

impl Survey {
    /// The entry whose function or patch-constant function `func` is.
    pub(super) fn entry<'a>(&self, checker: &Checker<'a>, func: Func) -> Option<&'a Entry> {
        self.functions[func].entry.map(|index| &checker.program.entries[index])
    }
}

/// Verifies and checks every function's code.
pub(super) fn check(checker: &Checker) -> Result<Survey> {
    let mut survey = Survey::default();
    survey.functions.resize(checker.cx.functions.len());
    for (index, entry) in checker.program.entries.iter().enumerate() {
        for func in [entry.tessellation.patch_function, Some(entry.function)].into_iter().flatten()
        {
            survey.functions[func].entry = Some(index);
        }
    }
    for func in checker.module.definitions() {
        check_function(&mut Code::new(checker, func, survey.entry(checker, func)), &mut survey)?;
    }
    Ok(survey)
}

fn check_function(code: &mut Code, survey: &mut Survey) -> Result<()> {
    let body = code.body;
    let (cfg, dominators) = verified_flow(code.checker.cx, code.func, body)?;
    let unreachable = body.layout.iter().filter(|&&block| !cfg.is_reachable(block));
    for &block in cfg.order().iter().chain(unreachable) {
        for &inst in &body.blocks[block] {
            if let Some(root) = check_instruction(&code.instruction(inst), block, survey) {
                code.roots[inst] = Some(root);
            }
        }
    }
    Flow { code, cfg, dominators }.check(&survey.functions[code.func].stage_ops);
    Ok(())
}

/// Checks an instruction, and returns the variable that its result leads to.
#[inline(always)]
fn check_instruction(it: &Instruction, block: Block, survey: &mut Survey) -> Option<Global> {
    attachments::check(it);
    match it.data.op {
        Op::Dx(op, overload) => {
            if op::check(it, op, overload, survey) && stage_op::depends_on_entry(op) {
                let is_placed = it.code.entry.is_some() || !stage_op::needs_entry(op);
                it.require(is_placed, Rule::InstrSignatureOperationNotInEntry);
                survey.functions[it.code.func].stage_ops.push(it.inst);
            }
            // An op's operands are numbers and objects, but for those of its overload.
            if overload < Type::PTR {
                return None;
            }
        }
        Op::Call(callee) => {
            survey.functions[it.code.func].callees.push(callee);
            survey.functions[callee].is_called = true;
        }
        _ => {
            llvm::check_instruction(it);
            instruction::check(it, block);
            if is_plain(it) {
                return None;
            }
            instruction::check_values(it);
        }
    }
    note_uses(it, survey)
}

/// Whether an instruction has to do only with blocks, and with defined numbers of DXIL's types.
#[inline(always)]
fn is_plain(it: &Instruction) -> bool {
    // The types with a name of their own come first, up to `ptr`.
    let is_plain = |ty| ty < Type::PTR && ty != Type::I8;
    is_plain(it.data.ty)
        && it.operands.iter().all(|&operand| match operand.kind() {
            ValueKind::Inst(inst) => is_plain(it.code.body[inst].ty),
            ValueKind::Const(constant) => {
                let constant = &it.cx().constants[constant];
                is_plain(constant.ty) && matches!(constant.kind, ConstKind::Bits(_))
            }
            ValueKind::Block(_) => true,
        })
}

/// Notes the variables that an instruction uses, and returns the one that its result leads to.
fn note_uses(it: &Instruction, survey: &mut Survey) -> Option<Global> {
    let cx = it.cx();
    let mut first = None;
    for (index, &operand) in it.operands.iter().enumerate() {
        if it.type_of(operand) <= Type::PTR {
            continue;
        }
        let constant = it.constant(operand);
        if let Some(&ConstKind::Function(func)) = constant {
            it.require(it.checker.module.is_defined(func), Rule::DeclFnIsCalled);
        }
        let Some(global) = it.code.root(operand) else { continue };
        let facts = &mut survey.globals[global];
        facts.is_used_directly |= matches!(constant, Some(ConstKind::Global(_)));
        let is_new = facts.user.replace(it.code.func) != Some(it.code.func);
        if is_new && cx.globals[global].space == GROUPSHARED_SPACE {
            survey.functions[it.code.func].groupshared.push(global);
        }
        let is_resource = it.checker.resource_in(global).is_some();
        let leads_on = match it.data.op {
            Op::Gep(_) | Op::Cast(CastOp::Bitcast) => true,
            Op::Load => is_resource,
            _ => false,
        };
        let suits_resource = matches!(it.data.op, Op::Gep(_) | Op::Load | Op::Call(_) | Op::Dx(..));
        it.require(!is_resource || suits_resource, Rule::InstrResourceUser);
        if index == 0 && leads_on {
            first = Some(global);
        }
    }
    first
}

/// The variable that a constant pointer leads into.
pub(super) fn constant_root(cx: &Context, mut constant: Const) -> Option<Global> {
    loop {
        match &cx.constants[constant].kind {
            ConstKind::Global(global) => return Some(*global),
            ConstKind::Expr { operands, .. } => constant = *operands.first()?,
            _ => return None,
        }
    }
}

/// A function whose code is being checked.
pub(super) struct Code<'a> {
    pub(super) checker: &'a Checker<'a>,
    pub(super) func: Func,
    pub(super) body: &'a Body,
    /// The entry whose function or patch-constant function this is.
    pub(super) entry: Option<&'a Entry>,
    /// What it runs as: `Library` for a library's function that belongs to no entry.
    pub(super) stage: Stage,
    roots: SecondaryMap<Inst, Option<Global>>,
}

impl<'a> Code<'a> {
    pub(super) fn new(checker: &'a Checker, func: Func, entry: Option<&'a Entry>) -> Self {
        let stage = entry.map_or(checker.program.stage, |entry| entry.stage);
        let body = &checker.module.bodies[func];
        Self { checker, func, body, entry, stage, roots: SecondaryMap::new() }
    }

    #[inline]
    pub(super) fn instruction(&self, inst: Inst) -> Instruction<'_> {
        let subject = self.checker.at(Place::Instruction(self.func, inst));
        let (data, operands) = (&self.body[inst], self.body.operands(inst));
        Instruction { subject, code: self, inst, data, operands }
    }

    /// The variable that a pointer leads into, or that a resource was loaded from.
    #[inline]
    pub(super) fn root(&self, value: Value) -> Option<Global> {
        match value.kind() {
            ValueKind::Inst(inst) => self.roots[inst],
            ValueKind::Const(constant) => constant_root(self.checker.cx, constant),
            ValueKind::Block(_) => None,
        }
    }
}

/// An instruction, as the subject of rules.
pub(super) struct Instruction<'a> {
    subject: Subject<'a>,
    pub(super) code: &'a Code<'a>,
    pub(super) inst: Inst,
    pub(super) data: &'a InstData,
    pub(super) operands: &'a [Value],
}

impl<'a> Deref for Instruction<'a> {
    type Target = Subject<'a>;

    fn deref(&self) -> &Subject<'a> {
        &self.subject
    }
}

impl<'a> Instruction<'a> {
    pub(super) fn cx(&self) -> &'a Context {
        self.checker.cx
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.code.body.type_of(self.cx(), value)
    }

    pub(super) fn constant(&self, value: Value) -> Option<&'a ConstKind> {
        Some(&self.cx().constants[value.as_const()?].kind)
    }

    /// The bits of a constant number.
    pub(super) fn bits(&self, value: Value) -> Option<u64> {
        self.cx().constants.bits(value.as_const()?)
    }

    /// Whether a value is `undef`, or `poison`, which is written as that.
    pub(super) fn is_undef(&self, value: Value) -> bool {
        matches!(self.constant(value), Some(ConstKind::Undef | ConstKind::Poison))
    }

    /// What computes a value, and from which operands: an instruction or a constant expression.
    pub(super) fn producer(&self, value: Value) -> Option<Op> {
        match self.constant(value) {
            Some(ConstKind::Expr { op, .. }) => Some(*op),
            _ => Some(self.code.body[value.as_inst()?].op),
        }
    }

    /// The DXIL op that computes a value, and its operands.
    pub(super) fn producing_op(&self, value: Value) -> Option<(DxOp, &'a [Value])> {
        let Op::Dx(op, _) = self.producer(value)? else { return None };
        Some((op, self.code.body.operands(value.as_inst()?)))
    }

    /// The bits of an operand that must be a constant number.
    pub(super) fn require_constant(&self, value: Value, what: &str) -> Option<u64> {
        let bits = self.bits(value);
        self.require_that(bits.is_some(), Rule::InstrOpConst, what);
        bits
    }

    /// Requires that a number is below `count`.
    pub(super) fn require_below(&self, number: u64, count: u32, what: &str) -> bool {
        let found = format_args!("{what} is {number}, but there are {count}");
        self.require_that(number < count.into(), Rule::InstrOperandRange, found)
    }
}
