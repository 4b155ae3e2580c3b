//! How a function uses its variables.

use dxilc_ir::{
    Block, CastOp, Const, ConstKind, Global, Inst, InstFlags, Op, SecondaryMap, Type, Value,
    ValueKind,
};
use dxilc_spec::GROUPSHARED_SPACE;
use rustc_hash::FxHashSet;

use super::Granularity;
use crate::edit::{Census, Editor};

/// Which static variables belong to the function alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Statics {
    All,
    /// Only those with handles, which the function sets up for itself.
    Handles,
}

impl Statics {
    /// The first value of a variable that belongs to the function alone.
    pub(super) fn initializer(self, ed: &Editor, global: Global) -> Option<Const> {
        let variable = &ed.cx.globals[global];
        let is_private = variable.space != GROUPSHARED_SPACE && !variable.constant;
        let contents = variable.initializer.filter(|_| is_private)?;
        (self == Self::All || ed.holds_references(variable.ty)).then_some(contents)
    }
}

#[derive(Default)]
pub(super) struct Object {
    pub initializer: Option<Const>,
    /// Something other than a load or a store takes its address.
    pub escapes: bool,
    pub is_indexed: bool,
    pub is_read: bool,
    pub is_promoted: bool,
}

/// A pointer into an object. The offset means nothing where `is_indexed`.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub object: u32,
    pub offset: u32,
    is_indexed: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub object: u32,
    pub offset: u32,
    pub ty: Type,
    pub block: Block,
    pub is_store: bool,
}

pub(super) struct Uses {
    pub objects: Vec<Object>,
    /// In the order of the walk.
    pub accesses: Vec<Access>,
    /// Where each pointer points.
    places: SecondaryMap<Inst, Option<Place>>,
    /// Set for each variable met so far.
    globals: SecondaryMap<Global, Option<Option<Place>>>,
    granularity: Granularity,
}

impl Uses {
    /// A quick test that spares most optimized input the analysis.
    pub(super) fn may_find_any(ed: &Editor, granularity: Granularity) -> bool {
        let is_static = |&operand: &Value| match (granularity, ed.global(operand)) {
            (Granularity::Scalars(statics), Some(global)) => {
                statics.initializer(ed, global).is_some()
            }
            _ => false,
        };
        ed.has(Census::VARIABLES)
            && ed.body.insts().any(|inst| match ed.body[inst].op {
                Op::Alloca(_) => true,
                Op::Load | Op::Store | Op::Offset(_) | Op::Cast(CastOp::AddrSpace) => {
                    ed.body.operands(inst).first().is_some_and(is_static)
                }
                _ => false,
            })
    }

    pub(super) fn new(ed: &Editor, order: &[Block], granularity: Granularity) -> Self {
        let (places, globals) = (ed.body.inst_table(None), SecondaryMap::new());
        let mut uses =
            Self { objects: Vec::new(), accesses: Vec::new(), places, globals, granularity };
        let mut phis = Vec::new();
        for &block in order {
            for &inst in &ed.body.blocks[block] {
                match ed.body[inst].op {
                    Op::Phi if ed.is_reference(ed.body[inst].ty) => phis.push(inst),
                    Op::Phi | Op::Binary(_) | Op::FCmp(_) | Op::Jump | Op::Branch => {}
                    _ => uses.visit(ed, block, inst),
                }
            }
        }
        for phi in phis {
            uses.let_escape(ed, ed.body.operands(phi));
        }
        uses
    }

    fn visit(&mut self, ed: &Editor, block: Block, inst: Inst) {
        let (data, operands) = (&ed.body[inst], ed.body.operands(inst));
        match data.op {
            Op::Alloca(_) => self.places[inst] = Some(self.add_object(None)),
            Op::Cast(CastOp::AddrSpace) => self.places[inst] = self.place(ed, operands[0]),
            Op::Offset(scale) => {
                self.places[inst] = self.place(ed, operands[0]).map(|base| {
                    let index = ed.bits(operands[1]);
                    let bytes = scale.wrapping_mul(index.unwrap_or(0) as u32);
                    let is_indexed = base.is_indexed || index.is_none();
                    Place { offset: base.offset.wrapping_add(bytes), is_indexed, ..base }
                });
            }
            Op::Load | Op::Store => {
                self.let_escape(ed, &operands[1..]);
                let Some(place) = self.place(ed, operands[0]) else { return };
                let Place { object, offset, is_indexed } = place;
                let ty = operands.get(1).map_or(data.ty, |&value| ed.ty(value));
                let (is_store, state) = (data.op == Op::Store, &mut self.objects[object as usize]);
                state.is_indexed |= is_indexed;
                state.is_read |= !is_store || data.flags.contains(InstFlags::VOLATILE);
                self.accesses.push(Access { object, offset, ty, block, is_store });
            }
            _ => self.let_escape(ed, operands),
        }
    }

    fn add_object(&mut self, initializer: Option<Const>) -> Place {
        self.objects.push(Object { initializer, ..Object::default() });
        Place { object: self.objects.len() as u32 - 1, offset: 0, is_indexed: false }
    }

    #[inline]
    fn place(&mut self, ed: &Editor, pointer: Value) -> Option<Place> {
        if let ValueKind::Inst(inst) = pointer.kind() {
            return self.places[inst];
        }
        let (Granularity::Scalars(statics), Some(global)) = (self.granularity, ed.global(pointer))
        else {
            return None;
        };
        if self.globals[global].is_none() {
            self.add_global(ed, statics, global);
        }
        self.globals[global].flatten()
    }

    /// A variable's first value may hold the addresses of others, which escape through it.
    fn add_global(&mut self, ed: &Editor, statics: Statics, first: Global) {
        let meet = |uses: &mut Self, global: Global, pending: &mut Vec<Const>| {
            if uses.globals[global].is_none() {
                let (variable, own) = (&ed.cx.globals[global], statics.initializer(ed, global));
                uses.globals[global] = Some(own.map(|it| uses.add_object(Some(it))));
                pending.extend(variable.initializer.filter(|_| ed.holds_references(variable.ty)));
            }
            uses.globals[global].flatten()
        };
        let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
        meet(self, first, &mut pending);
        while let Some(constant) = pending.pop() {
            match &ed.cx.constants[constant].kind {
                ConstKind::Aggregate(parts) | ConstKind::Expr { operands: parts, .. } => {
                    pending.extend(parts.iter().filter(|&&part| seen.insert(part)));
                }
                &ConstKind::Global(global) => {
                    if let Some(place) = meet(self, global, &mut pending) {
                        self.objects[place.object as usize].escapes = true;
                    }
                }
                _ => {}
            }
        }
    }

    fn let_escape(&mut self, ed: &Editor, values: &[Value]) {
        for &value in values {
            if let Some(place) = self.place(ed, value) {
                self.objects[place.object as usize].escapes = true;
            }
        }
    }

    /// Where `pointer` points, if that is a promoted object.
    pub(super) fn promoted_place(&mut self, ed: &Editor, pointer: Value) -> Option<Place> {
        let place = match pointer.as_inst() {
            Some(inst) => self.places[inst],
            None => self.globals[ed.global(pointer)?].flatten(),
        };
        place.filter(|place| self.objects[place.object as usize].is_promoted)
    }
}
