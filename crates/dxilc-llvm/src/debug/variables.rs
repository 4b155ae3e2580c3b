//! Source variables: from modern debug records into a body's trace, and from there into calls of
//! `llvm.dbg.value` and `llvm.dbg.declare`.

use dxilc_ir::{
    Anchor, Assignment, AssignmentKind, Attribute, AttributeTarget, AttributeValue, Block, Body,
    CastOp, Cfg, ConstKind, Context, DebugField, DebugKey, DebugKind, Dominators, Func, Function,
    Inst, InstData, Layouts, Md, Module, Notes, NotesData, Op, Origin, SecondaryMap, Trace, Type,
    Value,
};
use rustc_hash::FxHashMap;

use super::{list, node_of};
use crate::dwarf::OPERATIONS;

/// What a debug record says. A value that it computes, or lacks, is taken for optimized away.
pub(crate) fn assignment(
    cx: &mut Context,
    value: Option<Value>,
    [variable, expression, location]: [Md; 3],
    is_address: bool,
) -> Option<Assignment> {
    // The parameters of clang's built-in methods have no line, and no place in the source.
    node_of(cx, variable, DebugKind::LocalVariable).filter(|it| it.int(DebugKey::Line) != 0)?;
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
    let kind = if is_address { AssignmentKind::Address } else { AssignmentKind::Value };
    Some(Assignment { variable, location, offset, value, kind })
}

pub(super) fn insert_records(module: &mut Module) {
    let mut records = Records { layouts: Layouts::new(&module.cx), functions: [None; 2] };
    for func in module.definitions().collect::<Vec<_>>() {
        let body = &mut module.bodies[func];
        if !body.trace.marks.is_empty() {
            let placed = Placer::new(body).place(&body.trace);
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
                if let Some(location) = body[inst].anchor() {
                    located.entry(location).or_insert([inst; 2])[1] = inst;
                }
            }
        }
        let cfg = Cfg::new(body);
        Self { body, dominators: Dominators::new(body, &cfg), cfg, after, located }
    }

    fn place(&self, trace: &Trace) -> Vec<Placed> {
        let anchored = trace.anchored(|location| self.located.contains_key(&location));
        anchored
            .into_iter()
            .filter_map(|(anchor, assignment)| self.settle(anchor, assignment))
            .collect()
    }

    fn place_of(&self, anchor: Anchor) -> Option<Place> {
        match anchor {
            Anchor::Before(location) => {
                self.after[self.located.get(&location)?[0]].map(|it| (it.0, it.1 - 1))
            }
            Anchor::After(location) => self.after[self.located.get(&location)?[1]],
            Anchor::BlockStart | Anchor::Lost => None,
        }
    }

    fn settle(&self, anchor: Anchor, mut assignment: Assignment) -> Option<Placed> {
        assignment.value = self.body.resolve(assignment.value);
        // A `bool` is widened only to be stored.
        if let Some(inst) = assignment.value.as_inst().filter(|&it| self.after[it].is_none())
            && let (Op::Cast(CastOp::ZExt), &[narrow]) =
                (self.body[inst].op, self.body.operands(inst))
        {
            assignment.value = self.body.resolve(narrow);
        }
        let is_address = assignment.kind != AssignmentKind::Value;
        let home = assignment.value.as_inst().map(|inst| self.after[inst]);
        let is_merge = assignment.value.as_inst().is_some_and(|it| {
            anchor == Anchor::BlockStart && matches!(self.body[it].op, Op::Phi | Op::Select)
        });
        let wanted =
            self.place_of(anchor).filter(|place| !is_address && self.cfg.is_reachable(place.0));
        let (place, is_available) = match (home, wanted) {
            (None, place) => (place?, true),
            (Some(None), place) => (place?, false),
            // A block that only merged values may be gone, while its phis live on as selects.
            (Some(Some(home)), None) if is_address || is_merge => (home, true),
            (Some(Some(_)), None) => return None,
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
        let Assignment { variable, location, offset, mut value, kind } = placed.assignment;
        let (ty, whole) = (body.type_of(cx, value), variable_bits(cx, variable)?);
        let (is_address, mut notes) = (kind != AssignmentKind::Value, Notes::NONE);
        let bits = match value.as_inst().map(|inst| body[inst].op) {
            Some(Op::Alloca(object)) if is_address => {
                let mut bits = u64::from(self.layouts.size(cx, object)) * 8;
                if let (AssignmentKind::Elements(stride), Some(count)) =
                    (kind, cx.types.member_count(object))
                    && u64::from(stride) * u64::from(count) != bits
                {
                    // As with DXC, the piece is the first element; the layout gives the rest.
                    bits /= u64::from(count.max(1));
                    let layout = [offset, stride, count].map(|number| cx.md_i32(number));
                    let layout = list(cx, layout);
                    notes = cx.with_attachment(notes, "dx.dbg.varlayout", Some(layout));
                }
                bits
            }
            _ if is_address => return None,
            _ if ty == Type::VOID => whole,
            // HLSL gives a `bool` a word.
            _ if ty == Type::I1 => 32,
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
            cx.add_debug_node(DebugKind::Expression, if bits == whole { &[] } else { &piece }, &[]);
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
        let mut data = InstData::new(Op::Call(callee), Type::VOID, origin);
        data.notes = notes;
        Some(body.append(block, data, &operands))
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
