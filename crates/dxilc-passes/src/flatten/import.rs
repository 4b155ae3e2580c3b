//! Brings a function into the form that the passes share: byte offsets in place of
//! `getelementptr`, no constant expressions or tokens, and poison for every undefined value.

use dxilc_ir::{
    Block, CastOp, Cfg, Const, ConstKind, Global, Inst, InstFlags, Layouts, Module, Notes, Op,
    Result, SecondaryMap, Type, TypeData, Value,
};
use rustc_hash::FxHashMap;

use crate::edit::{Editor, Values};
use crate::intrinsics::Intrinsics;

/// The variables that stand for the members of cbuffers.
pub(crate) struct CBufferMembers {
    /// For each, the variable with the buffer's handle, and the member's offset.
    places: SecondaryMap<Global, Option<(Const, Type, u32)>>,
    /// For a handle's variable, the call with constant arguments that gives its only value.
    /// Clang initializes statics from a cbuffer before it stores that.
    bindings: FxHashMap<Const, Option<(Op, Values)>>,
}

impl CBufferMembers {
    pub(crate) fn new(module: &Module, layouts: &mut Layouts) -> Self {
        let (cx, mut places) = (&module.cx, SecondaryMap::new());
        let variable = |md: &Option<_>| {
            let address = cx.md_as_const((*md)?)?;
            let ConstKind::Global(global) = cx.constants[address].kind else { return None };
            Some((address, global))
        };
        for &list in cx.named_metadata("hlsl.cbs") {
            let Some((buffer, listed)) = cx.metadata.operands(list).split_first() else { continue };
            let Some((address, buffer)) = variable(buffer) else { continue };
            let handle = cx.globals[buffer].ty;
            let mut contents = handle;
            while let TypeData::Target { types, .. } = &cx.types[contents]
                && let Some(&inner) = types.first()
            {
                contents = inner;
            }
            let TypeData::Struct { fields, .. } = &cx.types[contents] else { continue };
            // Padding is the only target type without type parameters that a cbuffer holds.
            let is_member =
                |ty| !matches!(&cx.types[ty], TypeData::Target { types, .. } if types.is_empty());
            let offsets = layouts.field_offsets(cx, contents).iter().zip(fields);
            for ((&offset, _), member) in offsets.filter(|it| is_member(*it.1)).zip(listed) {
                if let Some((_, member)) = variable(member) {
                    places[member] = Some((address, handle, offset));
                }
            }
        }
        let bindings = if places.is_empty() { FxHashMap::default() } else { bindings(module) };
        Self { places, bindings }
    }

    /// The address of a variable, if it is a member.
    fn address(&self, ed: &mut Editor, member: Global, ty: Type) -> Option<Value> {
        let (variable, handle, offset) = self.places[member]?;
        let handle = match self.bindings.get(&variable) {
            Some(Some((call, arguments))) => ed.append(*call, handle, arguments).into(),
            _ => ed.load(handle, variable.into(), 0),
        };
        let start = ed.emit(Op::ElementPointer, ty, &[handle]);
        Some(ed.offset_bytes(start, offset))
    }
}

fn bindings(module: &Module) -> FxHashMap<Const, Option<(Op, Values)>> {
    let mut bindings = FxHashMap::default();
    for body in module.definitions().map(|func| &module.bodies[func]) {
        for store in body.insts().filter(|&it| body[it].op == Op::Store) {
            let &[pointer, value] = body.operands(store) else { continue };
            let Some(variable) = pointer.as_const() else { continue };
            let ConstKind::Global(global) = module.cx.constants[variable].kind else { continue };
            let is_binding = |&it: &Inst| {
                body[it].ty == module.cx.globals[global].ty
                    && matches!(body[it].op, Op::Call(callee) if !module.is_defined(callee))
                    && body.operands(it).iter().all(|argument| argument.as_const().is_some())
            };
            let call = value.as_inst().filter(is_binding);
            let call = call.map(|it| (body[it].op, Values::from_slice(body.operands(it))));
            let known = bindings.entry(variable).or_insert_with(|| call.clone());
            known.take_if(|known| call.as_ref() != Some(known));
        }
    }
    bindings
}

pub(super) fn import(
    ed: &mut Editor,
    members: &CBufferMembers,
    intrinsics: &mut Intrinsics,
) -> Result<()> {
    let mut order = ed.body.layout.clone();
    let mut phis = Vec::new();
    let cfg = (order.len() > 1).then(|| Cfg::new(ed.body));
    if let Some(cfg) = &cfg {
        order = cfg.order().to_vec();
        ed.body.layout.clone_from(&order);
    }
    let (mut locals, entry) = (Vec::new(), ed.body.entry());
    let mut kept_flags = InstFlags::VOLATILE | InstFlags::PRECISE;
    kept_flags.set(InstFlags::FAST, !ed.target.strict_floats);
    ed.rewrite(&order, |ed, inst| {
        let op = ed.body[inst].op;
        ed.drop_token(inst);
        ed.body[inst].flags &= kept_flags;
        // Branches keep their hints, and calls the alignments of their pointers.
        if !op.is_terminator() && !matches!(op, Op::Call(_)) {
            ed.body[inst].notes = Notes::NONE;
        }
        match op {
            Op::Call(callee) if intrinsics.is_ignored(ed.cx, callee) => {
                let nothing = ed.poison(ed.body[inst].ty);
                return ed.body.replace(inst, nothing);
            }
            Op::Phi => {
                phis.push(inst);
                return ed.keep(inst);
            }
            _ => {}
        }
        for index in 0..ed.body.operands(inst).len() {
            if let Some(constant) = ed.body.operands(inst)[index].as_const()
                && !(matches!(op, Op::Dx(..)) && ed.cx.constants[constant].kind == ConstKind::Undef)
            {
                let value = ed.expand_constant(constant, Some(members));
                ed.body.operands_mut(inst)[index] = value;
            }
        }
        match op {
            Op::Alloca(ty) => {
                fix_size(ed, inst, ty);
                if ed.block == entry { ed.keep(inst) } else { locals.push(inst) }
            }
            Op::Gep(_) | Op::Freeze | Op::Cast(CastOp::Bitcast | CastOp::AddrSpace) => {
                let (ty, operands) = (ed.body[inst].ty, ed.operands(inst));
                match ed.restate(op, ty, &operands) {
                    Some(value) => ed.body.replace(inst, value),
                    None => ed.keep(inst),
                }
            }
            _ => ed.keep(inst),
        }
    })?;
    ed.prepend(locals);
    if let Some(cfg) = cfg {
        import_phis(ed, &cfg, &phis, members);
    }
    ed.check()
}

/// Lists each reachable predecessor once.
fn import_phis(ed: &mut Editor, cfg: &Cfg, phis: &[Inst], members: &CBufferMembers) {
    let mut listed_in = SecondaryMap::<Block, Option<Inst>>::new();
    for &phi in phis {
        let mut operands = Values::new();
        ed.origin = ed.body[phi].origin;
        for (mut value, source) in ed.body.incoming(phi).collect::<Vec<_>>() {
            if !cfg.is_reachable(source) || listed_in[source].replace(phi) == Some(phi) {
                continue;
            }
            if let Some(constant) = value.as_const() {
                value = ed.at_end_of(source, |ed| ed.expand_constant(constant, Some(members)));
            }
            operands.extend([value, source.into()]);
        }
        ed.body.set_operands(phi, &operands);
    }
}

/// Makes a local's count part of its type.
fn fix_size(ed: &mut Editor, alloca: Inst, element: Type) {
    let count = ed.bits(ed.body.operands(alloca)[0]);
    let Some(count) = count.map(|count| u32::try_from(count).unwrap_or(u32::MAX)) else {
        ed.refuse(element, "the size of a local variable must be constant");
        return;
    };
    let ty = if count == 1 { element } else { ed.cx.types.array(element, count) };
    let (one, size) = (ed.i32(1), ed.size(ty));
    ed.is_within(size as usize, ed.target.limits.object_bytes, "object_bytes");
    ed.body[alloca].op = Op::Alloca(ty);
    ed.body.set_operands(alloca, &[one]);
}

impl Editor<'_> {
    /// Takes a call's convergence token from its operands.
    #[inline]
    pub(crate) fn drop_token(&mut self, inst: Inst) {
        if self.body[inst].flags.contains(InstFlags::CONVERGENCE_TOKEN) {
            let operands = self.operands(inst);
            self.body.set_operands(inst, &operands[..operands.len() - 1]);
        }
    }

    /// A constant as the passes want it.
    pub(crate) fn constant_value(&mut self, constant: Const) -> Value {
        self.expand_constant(constant, None)
    }

    #[inline]
    fn expand_constant(&mut self, constant: Const, members: Option<&CBufferMembers>) -> Value {
        let ty = self.cx.constants[constant].ty;
        match self.cx.constants[constant].kind {
            ConstKind::Undef => self.poison(ty),
            ConstKind::Global(global) => {
                members.and_then(|it| it.address(self, global, ty)).unwrap_or(constant.into())
            }
            ConstKind::Expr { op, ref operands, .. } => {
                let operands = operands.clone();
                let expand = |&operand: &Const| self.expand_constant(operand, members);
                let operands: Values = operands.iter().map(expand).collect();
                let restated = self.restate(op, ty, &operands);
                restated.unwrap_or_else(|| self.append(op, ty, &operands).into())
            }
            _ => constant.into(),
        }
    }

    /// The value of an operation that the passes express in another way.
    pub(crate) fn restate(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Gep(_), _) if self.cx.types.member_count(ty).is_some() => None,
            (Op::Gep(source), [base, indices @ ..]) => Some(self.walk(source, *base, indices)),
            // No value of ours differs between its uses, except poison itself.
            (Op::Freeze, &[value]) if self.is_poison(value) => Some(self.cx.zero(ty).into()),
            (Op::Freeze, _) if self.width(self.cx.types.lanes(ty).0) > 0 => None,
            (Op::Freeze, &[value]) => Some(value),
            (Op::Cast(_), &[value]) => (self.ty(value) == ty).then_some(value),
            _ => None,
        }
    }

    /// The pointer that a `getelementptr` gives.
    pub(crate) fn walk(&mut self, source: Type, mut pointer: Value, indices: &[Value]) -> Value {
        let (mut ty, mut constant) = (source, 0u32);
        for (depth, &index) in indices.iter().enumerate() {
            let scale = if depth == 0 {
                self.size(source)
            } else if let TypeData::Struct { .. } = self.cx.types[ty] {
                let field = self.bits(index).unwrap_or(0) as u32;
                constant = constant.wrapping_add(self.layouts.offset(self.cx, ty, field));
                ty = self.cx.types.member(ty, field).unwrap_or(ty);
                continue;
            } else {
                let stride = self.layouts.stride(self.cx, ty);
                ty = self.cx.types.children(ty).next().unwrap_or(ty);
                stride
            };
            match self.bits(index) {
                Some(bits) => {
                    let index = crate::edit::sign_extend(bits, self.width(self.ty(index)));
                    constant = constant.wrapping_add(scale.wrapping_mul(index as u32));
                }
                None => {
                    let index = self.resize_signed(index, Type::I32);
                    pointer = self.offset(pointer, index, scale);
                }
            }
        }
        self.offset_bytes(pointer, constant)
    }
}
