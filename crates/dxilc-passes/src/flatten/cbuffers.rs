//! Turns the variables that `!hlsl.cbs` lists into places in their cbuffers.

use dxilc_ir::{
    Const, ConstKind, Global, Inst, Layouts, Module, Op, SecondaryMap, Type, TypeData, Value,
};
use rustc_hash::FxHashMap;

use crate::edit::{Editor, Values};

/// The variables that stand for the members of cbuffers.
pub(super) struct CBufferMembers {
    /// For each, the variable with the buffer's handle, and the member's offset.
    places: SecondaryMap<Global, Option<(Const, Type, u32)>>,
    /// For a handle's variable, the call with constant arguments that gives its only value.
    /// Clang initializes statics from a cbuffer before it stores that.
    bindings: FxHashMap<Const, Option<(Op, Values)>>,
}

impl CBufferMembers {
    pub(super) fn new(module: &Module, layouts: &mut Layouts) -> Self {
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
            if !matches!(cx.types[handle], TypeData::Target { name, .. } if &cx.strings[name] == "dx.CBuffer")
            {
                continue;
            }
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

    /// A constant as the passes want it, with each member in its buffer.
    #[inline]
    pub(super) fn expand(&self, ed: &mut Editor, constant: Const) -> Value {
        ed.expand_constant(constant, &|ed, member, ty| self.address(ed, member, ty))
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
