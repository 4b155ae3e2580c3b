//! Operations on vectors and aggregates, as operations on their scalars.

use std::ops::Range;

use dxilc_ir::{CastOp, Inst, Op, Type, TypeData, Value};
use smallvec::SmallVec;

use super::{Scalarizer, Span, legal_scalar};
use crate::edit::{Editor, Values};

/// From this many scalars on, copying a value for each insertion would be quadratic work.
const LARGE: u32 = 32;

impl Scalarizer<'_> {
    /// The scalars of an operation's result.
    pub(super) fn split(
        &mut self,
        ed: &mut Editor,
        op: Op,
        ty: Type,
        operands: &[Value],
    ) -> Values {
        match (op, operands) {
            (Op::ExtractValue(index), &[whole]) => {
                let range = self.member_range(ed, ed.ty(whole), index);
                self.some_lanes(ed, whole, range)
            }
            (Op::ExtractElement, &[vector, index]) => {
                let count = self.count(ed, ed.ty(vector));
                let lane = match ed.bits(index).map(|index| index as usize) {
                    Some(index) if index < count => {
                        return self.some_lanes(ed, vector, index..index + 1);
                    }
                    None if count > 0 => {
                        let lanes = self.lanes(ed, vector);
                        self.picker.pick(ed, vector, &lanes, index)
                    }
                    _ => ed.poison(ty),
                };
                Values::from_slice(&[lane])
            }
            (Op::Shuffle, &[left, right, mask]) => {
                let mut both = self.lanes(ed, left);
                both.extend(self.lanes(ed, right));
                let (mask, poison) = (self.lanes(ed, mask), ed.poison(ed.cx.types.lanes(ty).0));
                let position = |it: &Value| ed.bits(*it).filter(|_| !ed.is_poison(*it));
                let pick = |it| position(it).and_then(|at| both.get(at as usize).copied());
                mask.iter().map(|it| pick(it).unwrap_or(poison)).collect()
            }
            (Op::Cast(CastOp::Bitcast), &[value]) => {
                let (row, types) = (self.lanes(ed, value), self.lane_types(ed, ty));
                let stride = ed.bit_size(ed.cx.types.lanes(ed.ty(value)).0);
                let lane = |(index, ty)| ed.slice_row(&row, stride, index * ed.bit_size(ty), ty);
                (0..).zip(types).map(lane).collect()
            }
            (Op::AtomicRmw(_), _) => {
                ed.refuse(ty, "DXIL has no atomic operations on vectors");
                Values::new()
            }
            _ => {
                let all: SmallVec<[Values; 3]> =
                    operands.iter().map(|&it| self.lanes(ed, it)).collect();
                let types = self.lane_types(ed, ty);
                let types = if ed.is_doomed() { &[] } else { &types[..] };
                let lane = |(index, &ty): (usize, &Type)| {
                    let operands: Values = all.iter().map(|it| it[index % it.len()]).collect();
                    legal_scalar(ed, op, ty, &operands)
                        .unwrap_or_else(|| ed.emit(op, ty, &operands))
                };
                types.iter().enumerate().map(lane).collect()
            }
        }
    }

    fn some_lanes(&mut self, ed: &mut Editor, whole: Value, range: Range<usize>) -> Values {
        match whole.as_inst().and_then(|inst| self.spans[inst]) {
            Some(span) => self.slice(span).get(range).unwrap_or_default().into(),
            None => self.lanes(ed, whole).get(range).unwrap_or_default().into(),
        }
    }

    /// Which scalars of an aggregate belong to a member.
    fn member_range(&mut self, ed: &mut Editor, ty: Type, index: u32) -> Range<usize> {
        let count = ed.cx.types.member(ty, index).map_or(0, |member| self.count(ed, member));
        if !matches!(ed.cx.types[ty], TypeData::Struct { .. }) {
            return index as usize * count..(index as usize + 1) * count;
        }
        if !self.field_starts.contains_key(&ty) {
            let (fields, mut end): (Vec<Type>, _) = (ed.cx.types.children(ty).collect(), 0);
            let start = |field| {
                let next = end + self.count(ed, field);
                std::mem::replace(&mut end, next)
            };
            let starts = fields.into_iter().map(start).collect();
            self.field_starts.insert(ty, starts);
        }
        let start = self.field_starts[&ty][index as usize];
        start..start + count
    }

    pub(super) fn insert(&mut self, ed: &mut Editor, inst: Inst) {
        let operands = ed.operands(inst);
        let (whole, member) = (operands[0], self.lanes(ed, operands[1]));
        match self.take_over(ed, whole) {
            Some(span) => self.spans[inst] = Some(span),
            None => {
                let lanes = self.lanes(ed, whole);
                self.record(ed, inst, &lanes);
            }
        }
        let start = match ed.body[inst].op {
            Op::InsertValue(index) => Some(self.member_range(ed, ed.ty(whole), index).start),
            _ => ed.bits(operands[2]).map(|index| index as usize),
        };
        let Some(span) = self.spans[inst] else { return };
        let lanes = &mut self.pool[span.start as usize..][..span.len as usize];
        match start {
            Some(start) => lanes.iter_mut().skip(start).zip(member).for_each(|(it, new)| *it = new),
            None => {
                let index = ed.resize(operands[2], Type::I32);
                for (at, lane) in (0u32..).zip(lanes) {
                    *lane = build!(ed, (select (eq index at) {member[0]} {*lane}));
                }
            }
        }
    }

    /// The scalars of a large value that nothing else reads, to be changed in place.
    fn take_over(&mut self, ed: &Editor, whole: Value) -> Option<Span> {
        // A phi's scalars are read once more, to fill in their operands.
        let inst = whole.as_inst().filter(|&it| ed.body[it].op != Op::Phi)?;
        let span = self.spans[inst].filter(|span| span.len >= LARGE)?;
        let counts = self.use_counts.get_or_insert_with(|| ed.body.use_counts());
        (counts[inst] == 1).then_some(span)
    }
}
