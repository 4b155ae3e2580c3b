//! Source variables: from modern debug records into a body's trace, and from there into calls of
//! `llvm.dbg.value` and `llvm.dbg.declare`.

use dxilc_ir::{
    Assignment, Attribute, AttributeTarget, AttributeValue, Block, Body, Cfg, ConstKind, Context,
    DebugField, DebugKey, DebugKind, Dominators, Func, Function, Inst, InstData, Layouts, Mark, Md,
    Module, NotesData, Op, Origin, SecondaryMap, Type, Value,
};
use rustc_hash::FxHashMap;

use super::{add_node, node_of};
use crate::dwarf::OPERATIONS;

/// What a debug record says. A value that it computes, or lacks, is taken for optimized away.
pub(crate) fn assignment(
    cx: &mut Context,
    value: Option<Value>,
    [variable, expression, location]: [Md; 3],
    is_address: bool,
) -> Option<Assignment> {
    node_of(cx, variable, DebugKind::LocalVariable)?;
    let fragment = DebugField::Int(OPERATIONS.number("LLVM_fragment"));
    let (computation, offset, bits) = match *node_of(cx, expression, DebugKind::Expression)?.fields
    {
        [
            ref rest @ ..,
            (_, operation),
            (_, DebugField::Int(offset)),
            (_, DebugField::Int(bits)),
        ] if operation == fragment => {
            (rest.len(), offset.try_into().ok()?, bits.clamp(1, 64) as u32)
        }
        ref all => (all.len(), 0, 0),
    };
    let value = match value.filter(|_| computation == 0) {
        Some(value) => value,
        None if is_address => return None,
        None => {
            let ty = if bits == 0 { Type::VOID } else { cx.types.int(bits) };
            cx.undef(ty).into()
        }
    };
    Some(Assignment { variable, location, offset, value, is_address })
}

pub(super) fn insert_records(module: &mut Module) {
    let mut records = Records { layouts: Layouts::new(&module.cx), functions: [None; 2] };
    for func in module.definitions().collect::<Vec<_>>() {
        let body = &mut module.bodies[func];
        let marks = std::mem::take(&mut body.trace.marks);
        if !marks.is_empty() {
            let placed = Placer::new(body).place(&marks);
            records.insert(&mut module.cx, body, placed);
        }
    }
}

/// A block, and how many of its instructions come first.
type Place = (Block, usize);

/// An assignment whose value is the final one, unless that is gone.
struct Placed {
    place: Place,
    assignment: Assignment,
    is_available: bool,
}

/// Finds where assignments belong in the final code.
struct Placer<'a> {
    body: &'a Body,
    cfg: Cfg,
    dominators: Dominators,
    /// The place after each instruction.
    after: SecondaryMap<Inst, Option<Place>>,
    /// The first and the last instruction with each location.
    located: FxHashMap<Md, [Inst; 2]>,
}

impl<'a> Placer<'a> {
    fn new(body: &'a Body) -> Self {
        let (mut after, mut located) = (body.inst_table(None), FxHashMap::default());
        body.params.iter().for_each(|&param| after[param] = Some((body.entry(), 0)));
        for &block in &body.layout {
            for (count, &inst) in (1..).zip(&body.blocks[block]) {
                after[inst] = Some((block, count));
                // Phis borrow their locations, and allocas are moved.
                let is_anchor = !matches!(body[inst].op, Op::Phi | Op::Alloca(_));
                if let Some(location) = body[inst].origin.debug.expand().filter(|_| is_anchor) {
                    located.entry(location).or_insert([inst; 2])[1] = inst;
                }
            }
        }
        let cfg = Cfg::new(body);
        Self { body, dominators: Dominators::new(body, &cfg), cfg, after, located }
    }

    /// An assignment goes before the next code of its block that is left, or else after the last.
    fn place(&self, marks: &[Mark]) -> Vec<Placed> {
        let (mut placed, mut pending, mut previous) = (Vec::new(), Vec::new(), None);
        for &mark in marks {
            let place = match mark {
                Mark::Assignment(assignment) => {
                    pending.push(assignment);
                    continue;
                }
                Mark::Code(location) => {
                    let Some(&[first, last]) = self.located.get(&location) else { continue };
                    previous = self.after[last];
                    self.after[first].map(|(block, count)| (block, count - 1))
                }
                Mark::BlockEnd => previous.take(),
            };
            placed
                .extend(pending.drain(..).filter_map(|assignment| self.settle(assignment, place)));
        }
        placed
    }

    fn settle(&self, mut assignment: Assignment, wanted: Option<Place>) -> Option<Placed> {
        assignment.value = self.body.resolve(assignment.value);
        let home = assignment.value.as_inst().map(|inst| self.after[inst]);
        let wanted =
            wanted.filter(|place| !assignment.is_address && self.cfg.is_reachable(place.0));
        let (place, is_available) = match (home, wanted) {
            (None, place) => (place?, true),
            (Some(None), place) => (place?, false),
            (Some(Some(home)), None) => (home, true),
            (Some(Some(home)), Some(place)) if home.0 == place.0 => (home.max(place), true),
            (Some(Some(home)), Some(place)) => {
                (place, self.cfg.is_reachable(home.0) && self.dominators.dominates(home.0, place.0))
            }
        };
        Some(Placed { place, assignment, is_available })
    }
}

struct Records {
    layouts: Layouts,
    /// `llvm.dbg.value` and `llvm.dbg.declare`, once they are declared.
    functions: [Option<Func>; 2],
}

impl Records {
    fn insert(&mut self, cx: &mut Context, body: &mut Body, mut placed: Vec<Placed>) {
        placed.sort_by_key(|it| it.place);
        for in_block in placed.chunk_by(|a, b| a.place.0 == b.place.0) {
            let block = in_block[0].place.0;
            let (phis, code) = (body.phis(block).len(), std::mem::take(&mut body.blocks[block]));
            let mut done = 0;
            for placed in in_block {
                let count = placed.place.1.clamp(phis, code.len() - 1);
                body.blocks[block].extend(&code[std::mem::replace(&mut done, count)..count]);
                self.record(cx, body, block, placed);
            }
            body.blocks[block].extend(&code[done..]);
        }
    }

    /// Appends the call for an assignment, if it describes something that DXIL has.
    fn record(
        &mut self,
        cx: &mut Context,
        body: &mut Body,
        block: Block,
        placed: &Placed,
    ) -> Option<Inst> {
        let Assignment { variable, location, offset, mut value, is_address } = placed.assignment;
        let (ty, whole) = (body.type_of(cx, value), variable_bits(cx, variable)?);
        let bits = match value.as_inst().map(|inst| body[inst].op) {
            Some(Op::Alloca(object)) if is_address => {
                Some(u64::from(self.layouts.size(cx, object)) * 8).filter(|&bits| bits == whole)?
            }
            _ if is_address => return None,
            _ if ty == Type::VOID => whole,
            _ => cx.types.bits(ty).filter(|&bits| bits <= 64)?.next_multiple_of(8).into(),
        };
        let bits = bits.min(whole.checked_sub(offset.into()).filter(|&room| room > 0)?);
        let is_number = |it| cx.constants.bits(it).is_some();
        if !placed.is_available || !value.as_const().is_none_or(is_number) {
            value = cx.undef(if ty.is_float() { ty } else { Type::I32 }).into();
        }
        let piece =
            [OPERATIONS.number("bit_piece"), offset.into(), bits].map(|it| (DebugKey::Operand, it));
        let expression =
            add_node(cx, DebugKind::Expression, if bits == whole { &[] } else { &piece }, &[]);
        let mut operands = vec![value.as_const().map_or(value, |it| {
            let md = cx.md_value(it);
            argument(cx, md)
        })];
        operands.extend((!is_address).then(|| Value::from(cx.int(Type::I64, 0))));
        operands.extend([variable, expression].map(|md| argument(cx, md)));
        let callee =
            *self.functions[usize::from(is_address)].get_or_insert_with(|| declare(cx, is_address));
        let mut origin = Origin::default();
        origin.debug = location.into();
        Some(body.append(block, InstData::new(Op::Call(callee), Type::VOID, origin), &operands))
    }
}

fn argument(cx: &mut Context, md: Md) -> Value {
    cx.constants.intern(Type::METADATA, ConstKind::Metadata(md)).into()
}

/// The size of a variable's type, through typedefs and qualifiers.
fn variable_bits(cx: &Context, variable: Md) -> Option<u64> {
    const MAX_TYPEDEFS: usize = 64;
    let ty = cx.debug_node(cx.debug_node(variable)?.md(DebugKey::Type)?);
    let bases = std::iter::successors(ty, |ty| cx.debug_node(ty.md(DebugKey::BaseType)?));
    bases.take(MAX_TYPEDEFS).map(|ty| ty.int(DebugKey::Size)).find(|&bits| bits != 0)
}

fn declare(cx: &mut Context, is_address: bool) -> Func {
    const MD: Type = Type::METADATA;
    let (name, params): (_, &[_]) = match is_address {
        true => ("llvm.dbg.declare", &[MD, MD, MD]),
        false => ("llvm.dbg.value", &[MD, Type::I64, MD, MD]),
    };
    let (target, value) = (AttributeTarget::Function, AttributeValue::Flag);
    let attribute = |name| Attribute { target, name: cx.strings.intern(name), value };
    let attributes = ["nounwind", "readnone"].map(attribute).into();
    let notes = cx.intern_notes(NotesData { attributes, attachments: Vec::new() });
    let (name, ty) = (cx.strings.intern(name), cx.types.function(Type::VOID, params));
    cx.functions.push(Function { notes, ..Function::new(name, ty) })
}
