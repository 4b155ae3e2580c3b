//! Splits every vector and aggregate into scalars, and expands intrinsics into DXIL ops.

mod fragment;
mod picking;
mod vectors;

use dxilc_ir::{
    BinaryOp, CastOp, Const, Inst, InstData, InstFlags, Op, Result, SecondaryMap, Type, TypeData,
    Value, ValueKind,
};
use rustc_hash::FxHashMap;

pub(crate) use self::fragment::expand_intrinsics_only;
use self::picking::Picker;
use crate::edit::{Editor, Leaf, Values};
use crate::intrinsics::{Intrinsics, wide_binary, wide_cast};
use crate::trace;

const LAYOUT_AS_VALUE: &str = "a `dx.Layout` cannot pass to or from another library";

pub(crate) fn scalarize(ed: &mut Editor, intrinsics: &mut Intrinsics) -> Result<()> {
    let mut scalarizer = Scalarizer::new(intrinsics);
    scalarizer.spans = ed.body.inst_table(None);
    scalarizer.pool.reserve(ed.body.inst_count());
    ed.rewrite_all(|ed, inst| scalarizer.visit(ed, inst))?;
    scalarizer.fill_phis(ed);
    trace::split(ed, |ed, value| scalarizer.known_parts(ed, value));
    ed.check()
}

/// A range of `Scalarizer::pool`.
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    len: u32,
}

struct Scalarizer<'a> {
    intrinsics: &'a mut Intrinsics,
    /// The scalars of each value that has been split.
    spans: SecondaryMap<Inst, Option<Span>>,
    pool: Vec<Value>,
    /// The scalars of each aggregate type.
    leaves: FxHashMap<Type, Vec<Leaf>>,
    /// How many scalars come before each field of a struct.
    field_starts: FxHashMap<Type, Vec<usize>>,
    /// How many operands name each instruction; counted only once a large value is met.
    use_counts: Option<SecondaryMap<Inst, u32>>,
    phis: Vec<Inst>,
    picker: Picker,
}

#[inline]
fn is_compound(ed: &Editor, ty: Type) -> bool {
    match ed.cx.types[ty] {
        TypeData::Vector { .. } | TypeData::Array { .. } | TypeData::Struct { .. } => true,
        TypeData::Target { .. } => ed.described(ty) != ty,
        _ => false,
    }
}

impl<'a> Scalarizer<'a> {
    fn new(intrinsics: &'a mut Intrinsics) -> Self {
        let (spans, leaves, field_starts, picker) = Default::default();
        Self {
            intrinsics,
            spans,
            pool: Vec::new(),
            leaves,
            field_starts,
            use_counts: None,
            phis: Vec::new(),
            picker,
        }
    }

    fn visit(&mut self, ed: &mut Editor, inst: Inst) {
        let (op, ty) = (ed.body[inst].op, ed.body[inst].ty);
        let is_scalar = match op {
            Op::Call(_) | Op::Dx(..) | Op::Return | Op::ExtractElement | Op::ExtractValue(_) => {
                false
            }
            _ if is_compound(ed, ty) => false,
            Op::Store | Op::Cast(_) => {
                !ed.body.operands(inst).iter().any(|&it| is_compound(ed, ed.ty(it)))
            }
            _ => true,
        };
        self.picker.observe(ed, inst, is_scalar);
        if is_scalar {
            match may_be_illegal(ed, op, ty)
                .then(|| legal_scalar(ed, op, ty, &ed.operands(inst)))
                .flatten()
            {
                Some(value) => ed.body.replace(inst, value),
                None => _ = ed.keep_or_fold(inst),
            }
            return;
        }
        let operands = ed.operands(inst);
        let lanes = match (op, &operands[..]) {
            (Op::Call(callee), _) if self.intrinsics.is_known(ed.cx, callee) => {
                self.expand_call(ed, inst)
            }
            (Op::Call(callee), _) if !ed.target.is_library() => {
                let name = ed.cx.function_name(callee);
                ed.refuse(ty, format!("`{name}` is called, but is neither defined nor known"));
                return;
            }
            (Op::CmpXchg, &[_, expected, _]) => {
                ed.keep(inst);
                let old = ed.field(inst.into(), 0);
                Values::from_slice(&[old, ed.eq(old, expected)])
            }
            (Op::Dx(..) | Op::Call(_) | Op::Return, _) => return self.keep_whole(ed, inst),
            (Op::Load, &[pointer]) => self.load(ed, inst, pointer),
            (Op::Store, &[pointer, value]) => return self.store(ed, inst, pointer, value),
            (Op::Phi, _) => self.start_phi(ed, inst),
            (Op::InsertElement | Op::InsertValue(_), _) => return self.insert(ed, inst),
            _ => self.split(ed, op, ty, &operands),
        };
        self.define(ed, inst, &lanes);
    }

    fn expand_call(&mut self, ed: &mut Editor, call: Inst) -> Values {
        let operands = ed.operands(call);
        let arguments: smallvec::SmallVec<[Values; 6]> =
            operands.iter().map(|&it| self.lanes(ed, it)).collect();
        let results = self.lane_types(ed, ed.body[call].ty);
        self.intrinsics.expand(ed, call, &arguments, &results)
    }

    /// Records the scalars of `inst`, which is not kept.
    fn define(&mut self, ed: &mut Editor, inst: Inst, lanes: &[Value]) {
        match *lanes {
            [only] if !is_compound(ed, ed.body[inst].ty) => ed.body.replace(inst, only),
            _ => self.record(ed, inst, lanes),
        }
    }

    fn record(&mut self, ed: &mut Editor, inst: Inst, lanes: &[Value]) {
        self.spans[inst] = Some(Span { start: self.pool.len() as u32, len: lanes.len() as u32 });
        self.pool.extend_from_slice(lanes);
        ed.is_within(self.pool.len(), ed.target.limits.instructions, "instructions");
    }

    /// The scalars of a value. One that was kept whole is taken apart here.
    fn lanes(&mut self, ed: &mut Editor, value: Value) -> Values {
        let mut lanes = Values::new();
        match value.as_inst().and_then(|inst| self.spans[inst]) {
            Some(span) => lanes.extend_from_slice(self.slice(span)),
            None if !is_compound(ed, ed.ty(value)) => lanes.push(value),
            None if self.count(ed, ed.ty(value)) == 0 => {}
            None => take_apart(ed, value, &mut lanes),
        }
        lanes
    }

    /// The scalars of a small value with their offsets, if no instruction is needed to get them.
    fn known_parts(&mut self, ed: &mut Editor, value: Value) -> Option<Vec<(u32, Value)>> {
        let ty = ed.ty(value);
        let is_split = value.as_inst().is_none_or(|inst| self.spans[inst].is_some());
        if !is_split
            || !is_compound(ed, ty)
            || ed.scalar_count(ty, trace::MAX_PARTS) > trace::MAX_PARTS
        {
            return None;
        }
        let lanes = self.lanes(ed, value);
        Some(self.leaves(ed, ty).iter().map(|leaf| leaf.offset).zip(lanes).collect())
    }

    fn slice(&self, span: Span) -> &[Value] {
        &self.pool[span.start as usize..][..span.len as usize]
    }

    /// The scalars of a type, with their offsets. Past the limit there are none.
    fn leaves(&mut self, ed: &mut Editor, ty: Type) -> &[Leaf] {
        self.leaves.entry(ty).or_insert_with(|| {
            let (mut leaves, limit) = (Vec::new(), ed.target.limits.value_scalars);
            if ed.is_within(ed.scalar_count(ty, limit), limit, "value_scalars") {
                ed.leaves(ty, 0, &(0..u32::MAX), &mut leaves);
            }
            leaves
        })
    }

    fn count(&mut self, ed: &mut Editor, ty: Type) -> usize {
        if is_compound(ed, ty) {
            self.leaves(ed, ty).len()
        } else {
            usize::from(!ed.is_padding(ty))
        }
    }

    fn lane_types(&mut self, ed: &mut Editor, ty: Type) -> smallvec::SmallVec<[Type; 8]> {
        match ty {
            Type::VOID => Default::default(),
            _ if is_compound(ed, ty) => self.leaves(ed, ty).iter().map(|leaf| leaf.ty).collect(),
            _ => smallvec::smallvec![ty],
        }
    }

    /// Keeps an instruction whose operands and result stay as they are.
    fn keep_whole(&mut self, ed: &mut Editor, inst: Inst) {
        for (index, operand) in ed.operands(inst).into_iter().enumerate() {
            if let Some(span) = operand.as_inst().and_then(|it| self.spans[it]) {
                let whole = put_together(ed, ed.ty(operand), &mut self.slice(span).iter().copied());
                ed.body.operands_mut(inst)[index] = whole;
            }
        }
        if !ed.keep_or_fold(inst) && is_compound(ed, ed.body[inst].ty) {
            let lanes = self.lanes(ed, inst.into());
            self.record(ed, inst, &lanes);
        }
    }

    fn start_phi(&mut self, ed: &mut Editor, phi: Inst) -> Values {
        self.phis.push(phi);
        let operands = ed.operands(phi);
        let types = self.lane_types(ed, ed.body[phi].ty);
        let is_small = |ed: &mut Editor| {
            let size = types.len().saturating_mul(operands.len());
            ed.is_within(size, ed.target.limits.instructions, "instructions")
        };
        let types = if is_small(ed) { &types[..] } else { &[] };
        types.iter().map(|&ty| ed.append(Op::Phi, ty, &operands).into()).collect()
    }

    fn fill_phis(&mut self, ed: &mut Editor) {
        for phi in std::mem::take(&mut self.phis) {
            ed.enter(phi);
            let parts: Vec<Inst> =
                self.lanes(ed, phi.into()).iter().filter_map(|it| it.as_inst()).collect();
            let Some(&first) = parts.first() else { continue };
            for (index, (_, source)) in ed.body.incoming(first).enumerate().collect::<Vec<_>>() {
                let value = ed.body.operands(phi)[index * 2];
                let lanes = ed.at_end_of(source, |ed| self.lanes(ed, value));
                for (&part, lane) in parts.iter().zip(lanes) {
                    ed.body.operands_mut(part)[index * 2] = lane;
                }
            }
        }
    }

    /// The accesses that make up one of a whole `ty`: their types, pointers and alignments.
    /// A vector whose lanes share bytes is one access.
    fn accesses(
        &mut self,
        ed: &mut Editor,
        inst: Inst,
        ty: Type,
        pointer: Value,
        mut access: impl FnMut(&mut Editor, Type, Value, u32) -> Option<Inst>,
    ) {
        let InstData { flags, .. } = ed.body[inst];
        let align = ed.body[inst].align().unwrap_or_else(|| ed.layouts.of(ed.cx, ty).align);
        let (mut parts, mut with_packed) = (self.leaves(ed, ty), Vec::new());
        if parts.iter().any(|leaf| !ed.width(leaf.ty).is_multiple_of(8)) {
            ed.parts(ty, 0, &(0..u32::MAX), Editor::is_packed, &mut with_packed);
            parts = &with_packed;
        }
        for &Leaf { offset, ty } in parts {
            let pointer = ed.offset_bytes(pointer, offset);
            if let Some(made) = access(ed, ty, pointer, align | offset) {
                ed.body[made].flags = flags & InstFlags::VOLATILE;
            }
        }
    }

    fn load(&mut self, ed: &mut Editor, inst: Inst, pointer: Value) -> Values {
        let (ty, mut lanes) = (ed.body[inst].ty, Values::new());
        if ed.target.is_clang_hlsl
            && let TypeData::Vector { element, .. } = ed.cx.types[ty]
            && let Some(offsets) = crate::clang::padded_offsets(ed, pointer, ty)
        {
            let load = |offset| build!(ed, (load element (offset_bytes pointer offset) 0));
            return offsets.into_iter().map(load).collect();
        }
        self.accesses(ed, inst, ty, pointer, |ed, ty, pointer, align| {
            let ((lane, count), stored) = (ed.cx.types.lanes(ty), stored_form(ed, ty));
            let whole = ed.load(stored, pointer, align);
            lanes.extend((0..count).map(|index| ed.slice(whole, index * ed.width(lane), lane)));
            whole.as_inst()
        });
        lanes
    }

    fn store(&mut self, ed: &mut Editor, inst: Inst, pointer: Value, value: Value) {
        let (mut ty, mut lanes) = (ed.ty(value), self.lanes(ed, value));
        if ed.target.is_clang_hlsl
            && matches!(ed.cx.types[ty], TypeData::Vector { .. })
            && let Some((converted, scalar)) = crate::clang::convert_splat(ed, pointer, &lanes)
        {
            ty = converted;
            lanes.fill(scalar);
        }
        let mut rest = &lanes[..];
        self.accesses(ed, inst, ty, pointer, |ed, ty, pointer, align| {
            let ((lane, count), stored) = (ed.cx.types.lanes(ty), stored_form(ed, ty));
            let whole = match rest.split_off(..count as usize)? {
                &[only] => only,
                row => ed.slice_row(row, ed.width(lane), 0, stored),
            };
            Some(ed.store(pointer, whole, align))
        });
    }
}

/// The scalar that a scalar or a packed vector is in memory.
#[inline]
fn stored_form(ed: &mut Editor, ty: Type) -> Type {
    let (lane, count) = ed.cx.types.lanes(ty);
    let bits = ed.width(lane).saturating_mul(count);
    let fits =
        lane != ty && ed.is_within(bits as usize, ed.target.limits.integer_bits, "integer_bits");
    if fits { ed.cx.types.int(bits) } else { lane }
}

#[inline]
fn may_be_illegal(ed: &Editor, op: Op, ty: Type) -> bool {
    match op {
        Op::Binary(_) => ed.width(ty) >= 64,
        Op::Cast(CastOp::FpToUi | CastOp::FpToSi) => ed.width(ty) > 64,
        Op::Cast(cast) => matches!(cast, CastOp::IntToPtr | CastOp::UiToFp | CastOp::SiToFp),
        _ => matches!(op, Op::FNeg | Op::Freeze | Op::Gep(_) | Op::ICmp(_)),
    }
}

/// What stands in for an operation on scalars that the later passes do not take.
fn legal_scalar(ed: &mut Editor, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    Some(match (op, operands) {
        (Op::FNeg, &[value]) => ed.fneg(value),
        (Op::Freeze, &[value]) if ed.is_poison(value) => ed.cx.zero(ty).into(),
        (Op::Freeze, &[value]) => value,
        (Op::Gep(_), _) => return ed.restate(op, ty, operands),
        (Op::ICmp(test), &[a, b]) if ed.is_reference(ed.ty(a)) => ed.compare_pointers(test, a, b),
        (Op::Cast(CastOp::IntToPtr), _) => {
            ed.refuse(ty, "DXIL cannot make a pointer of an integer")
        }
        (Op::Binary(BinaryOp::FRem), &[a, b]) if ty == Type::F64 => ed.double_remainder(a, b),
        (Op::Binary(op), &[a, b]) if ed.width(ty) > 64 => return wide_binary(ed, op, a, b),
        (Op::Cast(cast), &[value]) if ed.width(ty).max(ed.width(ed.ty(value))) > 64 => {
            return wide_cast(ed, cast, value, ty);
        }
        _ => return None,
    })
}

fn take_apart(ed: &mut Editor, value: Value, lanes: &mut Values) {
    let ty = ed.ty(value);
    let Some(count) = ed.cx.types.member_count(ed.described(ty)) else {
        return lanes.extend((!ed.is_padding(ty)).then_some(value));
    };
    for index in (0..count).take(if ed.size(ty) == 0 { 0 } else { usize::MAX }) {
        let member_ty = ed.cx.types.member(ed.described(ty), index).unwrap_or(ty);
        let member = match (value.kind(), &ed.cx.types[ty]) {
            (ValueKind::Const(whole), _) => constant_member(ed, whole, index, member_ty),
            (_, TypeData::Vector { .. }) => {
                let index = ed.i32(index);
                ed.append(Op::ExtractElement, member_ty, &[value, index]).into()
            }
            (_, TypeData::Target { .. }) => ed.refuse(member_ty, LAYOUT_AS_VALUE),
            _ => ed.field(value, index),
        };
        take_apart(ed, member, lanes);
    }
}

fn constant_member(ed: &mut Editor, whole: Const, index: u32, ty: Type) -> Value {
    match ed.cx.member(whole, index) {
        Some(member) => ed.constant_value(member),
        None => ed.refuse(ty, "a constant expression of a vector type is not supported"),
    }
}

fn put_together(ed: &mut Editor, ty: Type, lanes: &mut impl Iterator<Item = Value>) -> Value {
    if ed.described(ty) != ty {
        return ed.refuse(ty, LAYOUT_AS_VALUE);
    }
    let mut whole = ed.unused(ty);
    let Some(count) = ed.cx.types.member_count(ty) else { return lanes.next().unwrap_or(whole) };
    for index in (0..count).take(if ed.size(ty) == 0 { 0 } else { usize::MAX }) {
        let member = put_together(ed, ed.cx.types.member(ty, index).unwrap_or(ty), lanes);
        let at = ed.i32(index);
        whole = match ed.cx.types[ty] {
            TypeData::Vector { .. } => ed.append(Op::InsertElement, ty, &[whole, member, at]),
            _ => ed.append(Op::InsertValue(index), ty, &[whole, member]),
        }
        .into();
    }
    whole
}
