//! Removes phis and selects of pointers and handles.
//!
//! Each becomes phis or selects of integers: which base it has, and where within that it points.
//! A use rebuilds the pointer or handle, in one arm of a switch for each base that it may have.

use dxilc_ir::{CastOp, EntityRef, Inst, Op, Result, SecondaryMap, Type, TypeData, Value};
use dxilc_spec::OpTraits;
use rustc_hash::FxHashMap;

use crate::edit::{Census, Editor, Values, gcd};

/// Which merges to remove.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MergeScope {
    /// Those of pointers that are all known to point into variables.
    Variables,
    Handles,
    /// Those of any pointers, once those of handles are gone.
    Pointers,
}

/// The part of a pointer or handle that must be known when compiling.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Base {
    Variable(Value),
    Handle { binding: u32, ty: Type },
    Element { binding: u32, handle_type: Type, coordinates: usize },
}

/// The number of the base, the offset, the index within a binding, and three coordinates.
type Fields = [Value; 6];

/// Merges that feed one another.
#[derive(Default)]
struct Web {
    bases: Vec<Base>,
    /// Every offset is a multiple of this.
    unit: u32,
    is_unclear: bool,
}

struct Merges {
    /// A union-find forest over the merges and the offsets from them.
    parents: SecondaryMap<Inst, Option<Inst>>,
    webs: FxHashMap<Inst, Web>,
    numbers: FxHashMap<(Inst, Base), u32>,
    fields: FxHashMap<Inst, Fields>,
    /// The fields of struct results that now come from several arms.
    results: FxHashMap<Value, Values>,
}

/// Tells whether there were any.
pub(crate) fn resolve_merges(ed: &mut Editor, which: MergeScope) -> Result<bool> {
    let is_merge = |ed: &Editor, inst: Inst| {
        matches!(ed.body[inst].op, Op::Phi | Op::Select)
            && match ed.cx.types[ed.body[inst].ty] {
                TypeData::Target { .. } => which == MergeScope::Handles,
                TypeData::Pointer { .. } => which != MergeScope::Handles,
                _ => false,
            }
    };
    if !ed.has(Census::MERGES) || !ed.body.insts().any(|inst| is_merge(ed, inst)) {
        return Ok(false);
    }
    let cfg = dxilc_ir::Cfg::new(ed.body);
    let (webs, numbers, fields, results) = Default::default();
    let mut merges = Merges { parents: ed.body.inst_table(None), webs, numbers, fields, results };
    let mut nodes = Vec::new();
    for &inst in cfg.order().iter().flat_map(|&block| &ed.body.blocks[block]) {
        let is_moved = matches!(ed.body[inst].op, Op::Offset(_) | Op::Cast(CastOp::AddrSpace));
        if is_merge(ed, inst) || (is_moved && merges.web_of(ed.body.operands(inst)[0]).is_some()) {
            merges.parents[inst] = Some(inst);
            nodes.push(inst);
        }
    }
    merges.connect(ed, &nodes, which);
    if which == MergeScope::Variables {
        merges.webs.retain(|_, web| !web.is_unclear);
    }
    if merges.webs.is_empty() {
        return Ok(false);
    }
    let mut phis = Vec::new();
    ed.rewrite(cfg.order(), |ed, inst| match merges.live_web(inst.into()) {
        Some(web) => {
            let fields = merges.split(ed, web, inst);
            merges.fields.insert(inst, fields);
            phis.extend((ed.body[inst].op == Op::Phi).then_some((web, inst)));
        }
        None => merges.visit_user(ed, inst),
    })?;
    for (web, phi) in phis {
        merges.fill_phi(ed, web, phi);
    }
    ed.check().map(|()| true)
}

/// The pointers or handles that a node is made of.
fn inputs(ed: &Editor, node: Inst) -> Values {
    ed.body.operands(node).iter().copied().filter(|&it| ed.is_reference(ed.ty(it))).collect()
}

/// The base of a value that is no node, and its index and coordinates.
fn base_of(ed: &Editor, root: Value) -> Option<(Base, Values)> {
    Some(match ed.definition(root) {
        Some((Op::Handle(binding), &[index, _])) => {
            (Base::Handle { binding, ty: ed.ty(root) }, Values::from_slice(&[index]))
        }
        Some((Op::ElementPointer, &[handle, ref rest @ ..])) if rest.len() <= 3 => {
            let (Op::Handle(binding), &[index, _]) = ed.definition(handle)? else { return None };
            let base =
                Base::Element { binding, handle_type: ed.ty(handle), coordinates: rest.len() };
            (base, [index].iter().chain(rest).copied().collect())
        }
        None | Some((Op::Alloca(_) | Op::Param(_), _)) => (Base::Variable(root), Values::new()),
        _ => return None,
    })
}

impl Merges {
    fn web_of(&mut self, value: Value) -> Option<Inst> {
        let mut node = value.as_inst()?;
        while let parent = self.parents[node]?
            && parent != node
        {
            self.parents[node] = self.parents[parent];
            node = parent;
        }
        Some(node)
    }

    /// The web of a value, if it is being removed.
    fn live_web(&mut self, value: Value) -> Option<Inst> {
        self.web_of(value).filter(|web| self.webs.contains_key(web))
    }

    fn connect(&mut self, ed: &mut Editor, nodes: &[Inst], which: MergeScope) {
        for &node in nodes {
            for input in inputs(ed, node) {
                if let (Some(a), Some(b)) = (self.web_of(node.into()), self.web_of(input)) {
                    self.parents[a.max(b)] = Some(a.min(b));
                }
            }
        }
        for &node in nodes {
            let name = self.web_of(node.into()).unwrap_or(node);
            let mut leaves = inputs(ed, node);
            leaves.retain(|&mut it| self.web_of(it).is_none() && !ed.is_poison(it));
            let web = self.webs.entry(name).or_default();
            if let (Op::Offset(scale), &[_, index]) = (ed.body[node].op, ed.body.operands(node)) {
                let bytes =
                    ed.bits(index).map(|it| (scale.wrapping_mul(it as u32) as i32).unsigned_abs());
                web.unit = gcd(web.unit, bytes.unwrap_or(scale));
            }
            for address in leaves.into_iter().map(|leaf| ed.address(leaf)).collect::<Vec<_>>() {
                web.unit = gcd(web.unit, gcd(address.step(), address.constant.unsigned_abs()));
                let base = base_of(ed, address.root).map(|it| it.0);
                web.is_unclear |= !matches!(base, Some(Base::Variable(_)));
                if base.is_none() && which != MergeScope::Variables {
                    ed.origin = ed.body[node].origin;
                    ed.refuse(
                        Type::I32,
                        "the variable or resource that this leads to cannot be found",
                    );
                }
                self.numbers
                    .entry((name, base.unwrap_or(Base::Variable(Value::ZERO))))
                    .or_insert_with_key(|key| {
                        web.bases.push(key.1);
                        web.bases.len() as u32 - 1
                    });
            }
        }
        self.webs.values_mut().for_each(|web| web.unit = web.unit.max(1));
    }

    fn fields_of(&self, ed: &mut Editor, web: Inst, value: Value) -> Fields {
        if let Some(&fields) = value.as_inst().and_then(|inst| self.fields.get(&inst)) {
            return fields;
        }
        let (mut fields, address) = ([ed.poison(Type::I32); 6], ed.address(value));
        if let Some((base, rest)) = base_of(ed, address.root)
            && let Some(&number) = self.numbers.get(&(web, base))
        {
            (fields[0], fields[1]) = (ed.i32(number), ed.offset_in(&address, self.webs[&web].unit));
            fields[2..][..rest.len()].copy_from_slice(&rest);
        }
        fields
    }

    fn split(&self, ed: &mut Editor, web: Inst, node: Inst) -> Fields {
        let operands = ed.operands(node);
        match ed.body[node].op {
            Op::Phi => std::array::from_fn(|_| ed.append(Op::Phi, Type::I32, &operands).into()),
            Op::Select => {
                let [a, b] = [1, 2].map(|side| self.fields_of(ed, web, operands[side]));
                std::array::from_fn(|index| ed.select(operands[0], a[index], b[index]))
            }
            Op::Offset(_) => {
                let mut fields = self.fields_of(ed, web, operands[0]);
                let moved = ed.create(ed.body[node].op, Type::PTR, &[Value::ZERO, operands[1]]);
                let steps = ed.offset_in(&ed.address(moved.into()), self.webs[&web].unit);
                fields[1] = ed.add(fields[1], steps);
                fields
            }
            _ => self.fields_of(ed, web, operands[0]),
        }
    }

    fn fill_phi(&self, ed: &mut Editor, web: Inst, phi: Inst) {
        ed.enter(phi);
        let parts = self.fields[&phi].map(|part| Inst::new(part.as_inst().map_or(0, Inst::index)));
        for (index, (_, source)) in ed.body.incoming(parts[0]).enumerate().collect::<Vec<_>>() {
            let value = ed.body.operands(phi)[index * 2];
            let fields = ed.at_end_of(source, |ed| self.fields_of(ed, web, value));
            for (part, field) in parts.into_iter().zip(fields) {
                ed.body.operands_mut(part)[index * 2] = field;
            }
        }
    }

    fn visit_user(&mut self, ed: &mut Editor, inst: Inst) {
        let mut operands = ed.operands(inst);
        if let Op::ExtractValue(index) = ed.body[inst].op
            && let Some(fields) = self.results.get(&operands[0])
        {
            return ed.body.replace(inst, fields[index as usize]);
        }
        let webs: Vec<_> = operands.iter().filter_map(|&it| self.live_web(it)).collect();
        if webs.iter().all(|web| self.webs[web].bases.len() <= 1) {
            for (index, &operand) in operands.iter().enumerate().filter(|_| !webs.is_empty()) {
                if let Some(web) = self.live_web(operand) {
                    ed.body.operands_mut(inst)[index] = self.rebuild(ed, web, operand, 0);
                }
            }
            return ed.keep(inst);
        }
        if ed.body[inst].op.is_terminator() || webs.len() > 2 {
            ed.refuse(
                Type::I32,
                "this must refer to one variable or resource, whichever path leads here",
            );
            return;
        }
        let results = self.for_each_base(ed, inst, &mut operands);
        match results[..] {
            [value] if ed.ty(value) == ed.body[inst].ty => ed.body.replace(inst, value),
            _ => _ = self.results.insert(inst.into(), results),
        }
    }

    /// Runs a copy of `user` for the bases that its operands have. Gives its scalars.
    fn for_each_base(&mut self, ed: &mut Editor, user: Inst, operands: &mut Values) -> Values {
        let found = operands
            .iter()
            .enumerate()
            .find_map(|(index, &it)| Some((index, it, self.live_web(it)?)));
        let Some((index, merged, web)) = found.filter(|_| !ed.is_doomed()) else {
            let ty = ed.body[user].ty;
            let copy = ed.append_like(user, ty, operands).into();
            return match ed.cx.types.member_count(ty) {
                Some(count) => (0..count).map(|index| ed.field(copy, index)).collect(),
                None => Values::from_iter((ty != Type::VOID).then_some(copy)),
            };
        };
        let (tag, count) = (self.fields_of(ed, web, merged)[0], self.webs[&web].bases.len() as u32);
        let mut case = |ed: &mut Editor, number: u32| {
            let mut operands = operands.clone();
            operands[index] = self.rebuild(ed, web, merged, number);
            self.for_each_base(ed, user, &mut operands)
        };
        // Derivatives need all lanes of a quad, so such an op cannot go under a branch.
        let takes_derivatives = matches!(ed.body[user].op, Op::Dx(op, _) if op.info().traits.contains(OpTraits::GRADIENT));
        if count > 1 && !takes_derivatives {
            return ed.switch(tag, count, case);
        }
        let all: Vec<Values> = (0..count.max(1)).map(|number| case(ed, number)).collect();
        let choices = |field: usize| all.iter().map(|it| it[field]).collect::<Values>();
        (0..all[0].len()).map(|field| ed.choose(tag, &choices(field))).collect()
    }

    fn rebuild(&self, ed: &mut Editor, web: Inst, merged: Value, number: u32) -> Value {
        let ([_, offset, index, coordinates @ ..], ty) =
            (self.fields_of(ed, web, merged), ed.ty(merged));
        let Web { ref bases, unit, .. } = self.webs[&web];
        // Lanes may have come here by different paths.
        let handle =
            |ed: &mut Editor, binding, ty| ed.emit(Op::Handle(binding), ty, &[index, Value::TRUE]);
        let start = match bases.get(number as usize) {
            None => return ed.poison(ty),
            Some(&Base::Handle { binding, ty }) => return handle(ed, binding, ty),
            Some(&Base::Variable(root)) if ed.cx.types.address_space(ty).is_none() => {
                return root;
            }
            Some(&Base::Variable(root)) => ed.cast(CastOp::AddrSpace, root, ty),
            Some(&Base::Element { binding, handle_type, coordinates: count }) => {
                let mut operands = Values::from_slice(&coordinates[..count]);
                operands.insert(0, handle(ed, binding, handle_type));
                ed.emit(Op::ElementPointer, ty, &operands)
            }
        };
        ed.offset(start, offset, unit)
    }
}
