//! The metadata that instructions may carry.

use dxilc_ir::{InstFlags, Md, MdData, Notes, Op, Type};
use dxilc_spec::Features;

use super::code::Instruction;
use crate::Rule;

const HINT_BRANCH: u64 = 1;
const HINT_FLATTEN: u64 = 2;
const HINT_FORCE_CASE: u64 = 5;
/// How far a chain of nodes is followed. A longer one is taken for a cycle.
const MAX_CHAIN: usize = 256;

#[inline]
pub(super) fn check(it: &Instruction) {
    if it.data.flags.contains(InstFlags::PRECISE) {
        check_precise_operands(it);
    }
    if it.data.notes != Notes::NONE {
        for &(kind, node) in &it.cx().notes(it.data.notes).attachments {
            check_attachment(it, &it.cx().strings[kind], node);
        }
    }
}

fn check_attachment(it: &Instruction, kind: &str, node: Md) {
    let is_well_formed = match kind {
        "dx.controlflow.hints" => check_flow_hints(it, node),
        "dx.precise" if has_minimum_precision(it) => check_precise(it, node),
        "dx.nonuniform" => check_non_uniform(it, node),
        "llvm.loop" => is_loop_hint(it, node),
        "tbaa" => is_alias_type(it, node),
        "range" => is_range(it, node),
        "dx.precise" | "noalias" | "alias.scope" => true,
        _ => return it.report(Rule::MetaUsed, &format_args!("found `!{kind}`")),
    };
    it.require_that(is_well_formed, Rule::MetaWellFormed, format_args!("see `!{kind}`"));
}

fn integer(it: &Instruction, operand: Option<Md>) -> Option<u64> {
    let cx = it.cx();
    let constant = cx.md_as_const(operand?)?;
    cx.constants.bits(constant).filter(|_| !cx.constants[constant].ty.is_float())
}

fn only_integer(it: &Instruction, node: Md) -> Option<u64> {
    let &[operand] = it.cx().metadata.operands(node) else { return None };
    integer(it, operand)
}

fn check_flow_hints(it: &Instruction, node: Md) -> bool {
    it.require(it.data.op.is_terminator(), Rule::MetaControlFlowHintNotOnControlFlow);
    let hints = it.cx().metadata.operands(node).iter().skip(2).map(|&hint| integer(it, hint));
    let has = |wanted| hints.clone().any(|hint| hint == Some(wanted));
    let is_known = |hint| matches!(hint, None | Some(HINT_BRANCH | HINT_FLATTEN | HINT_FORCE_CASE));
    it.require(hints.clone().all(is_known), Rule::MetaInvalidControlFlowHint);
    it.require(!(has(HINT_BRANCH) && has(HINT_FLATTEN)), Rule::MetaBranchFlatten);
    it.require(!has(HINT_FORCE_CASE) || it.data.op == Op::Switch, Rule::MetaForceCaseOnSwitch);
    hints.clone().all(|hint| hint.is_some())
}

fn has_minimum_precision(it: &Instruction) -> bool {
    it.checker.program.flags.features().contains(Features::MINIMUM_PRECISION)
}

fn check_precise(it: &Instruction, node: Md) -> bool {
    let Some(value) = only_integer(it, node) else { return false };
    it.require(value <= 1, Rule::MetaValueRange);
    if value == 1 {
        check_precise_operands(it);
    }
    true
}

fn check_precise_operands(it: &Instruction) {
    let is_narrow = |&operand| matches!(it.type_of(operand), Type::F16 | Type::I16);
    let is_vague = it.operands.iter().any(is_narrow) && has_minimum_precision(it);
    it.require(!is_vague, Rule::InstrMinPrecisionNotPrecise);
}

fn check_non_uniform(it: &Instruction, node: Md) -> bool {
    let detail = "`!dx.nonuniform` is for libraries";
    it.require_that(it.checker.program.is_library(), Rule::MetaUsed, detail);
    let Some(value) = only_integer(it, node) else { return false };
    it.require(value == 1, Rule::MetaValueRange);
    matches!(it.data.op, Op::Gep(_))
}

/// A node that starts with itself, then at most one hint on unrolling or another such node.
fn is_loop_hint(it: &Instruction, mut node: Md) -> bool {
    let cx = it.cx();
    for depth in 0..MAX_CHAIN {
        let (first, second) = match *cx.metadata.operands(node) {
            [Some(first)] => (first, None),
            [Some(first), second] => (first, Some(second)),
            _ => return false,
        };
        match (cx.md_as_str(first).filter(|_| depth > 0), second) {
            (Some("llvm.loop.unroll.full" | "llvm.loop.unroll.disable"), _) => return true,
            (Some("llvm.loop.unroll.count"), Some(count)) => return integer(it, count).is_some(),
            (_, Some(Some(next))) if first == node => node = next,
            _ => return first == node && second.is_none(),
        }
    }
    false
}

/// A chain of nodes, each naming its parent second, that ends in a node of one string.
fn is_alias_type(it: &Instruction, mut node: Md) -> bool {
    let metadata = &it.cx().metadata;
    for _ in 0..MAX_CHAIN {
        node = match *metadata.operands(node) {
            [Some(name)] => return matches!(metadata[name], MdData::String(_)),
            [_, Some(parent)] => parent,
            [_, Some(parent), flag] if integer(it, flag).is_some_and(|flag| flag <= 1) => parent,
            _ => return false,
        };
    }
    false
}

/// Pairs of bounds, of the type that a load or call gives.
fn is_range(it: &Instruction, node: Md) -> bool {
    let (cx, bounds) = (it.cx(), it.cx().metadata.operands(node));
    let bound =
        |md: Option<Md>| cx.md_as_const(md?).filter(|&at| cx.constants[at].ty == it.data.ty);
    let is_pair = |pair: &[Option<Md>]| matches!(*pair, [low, high] if bound(low).zip(bound(high)).is_some_and(|(a, b)| a != b));
    matches!(it.data.op, Op::Load | Op::Call(_) | Op::Dx(..))
        && !bounds.is_empty()
        && bounds.chunks(2).all(is_pair)
}
