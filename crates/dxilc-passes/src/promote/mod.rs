//! Turns local and static variables into SSA values.

mod cells;
mod copies;
mod placement;
mod small_arrays;
mod uses;

use dxilc_ir::{Block, Cfg, Dominators, Inst, Op, Result, SecondaryMap, Type, Value};

use self::cells::Cells;
pub(crate) use self::copies::read_through_copies;
pub(crate) use self::small_arrays::index_by_select;
pub(crate) use self::uses::Statics;
use self::uses::Uses;
use crate::edit::{Editor, Leaf};
use crate::trace::Residents;

/// What promotion may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Granularity {
    /// Values may be vectors and aggregates. Only locals that are never punned are taken.
    Whole,
    /// Every value is a scalar.
    Scalars(Statics),
}

/// Promotes the variables that are only read and written at constant offsets, and deletes those
/// that are never read. Tells whether there were any.
pub(crate) fn promote(ed: &mut Editor, granularity: Granularity) -> Result<bool> {
    if !Uses::may_find_any(ed, granularity) {
        return Ok(false);
    }
    let cfg = Cfg::new(ed.body);
    let dominators = Dominators::new(ed.body, &cfg);
    let order = dominators.preorder(&cfg);
    let mut uses = Uses::new(ed, &order, granularity);
    let mut cells = Cells::new(ed, &mut uses, granularity);
    if !uses.objects.iter().any(|object| object.is_promoted) {
        return Ok(false);
    }
    let phis = placement::place_phis(ed, &cfg, &dominators, &uses, &cells);
    let current = cells.initial_values(ed, &uses);
    let filled = ed.body.block_table(0);
    let residents = Residents::new(ed, |pointer| {
        let place = uses.promoted_place(ed, pointer)?;
        (!uses.objects[place.object as usize].is_indexed).then_some((place.object, place.offset))
    });
    for (cell, &value) in (0..).zip(&current).filter(|_| !residents.is_empty()) {
        let object = cells.object_of(cell);
        if uses.objects[object as usize].initializer.is_some() {
            residents.assign(ed, object, cells.all[cell as usize].offset, value);
        }
    }
    let mut renamer = Renamer {
        uses,
        cells,
        phis,
        filled,
        current,
        residents,
        undo: Vec::new(),
        open: Vec::new(),
    };
    ed.rewrite(&order, |ed, inst| renamer.visit(ed, &dominators, inst))?;
    Ok(true)
}

/// How many stores go to static variables that hold handles.
pub(crate) fn count_handle_stores(ed: &Editor) -> usize {
    let uses = Uses::new(ed, &ed.body.layout, Granularity::Scalars(Statics::Handles));
    let is_static = |object: u32| uses.objects[object as usize].initializer.is_some();
    uses.accesses.iter().filter(|it| it.is_store && is_static(it.object)).count()
}

pub(crate) fn has_locals(ed: &Editor) -> bool {
    ed.body.blocks[ed.body.entry()].iter().any(|&inst| matches!(ed.body[inst].op, Op::Alloca(_)))
}

/// Walks the dominator tree, knowing the value of each cell.
struct Renamer {
    uses: Uses,
    cells: Cells,
    /// The new phis of each block, with their cells.
    phis: SecondaryMap<Block, Vec<(u32, Inst)>>,
    /// How many operands of a block's new phis are filled in.
    filled: SecondaryMap<Block, usize>,
    current: Vec<Value>,
    residents: Residents,
    undo: Vec<(u32, Value)>,
    /// The dominators of the current block, each with the length that `undo` had at its start.
    open: Vec<(Block, usize)>,
}

impl Renamer {
    fn visit(&mut self, ed: &mut Editor, dominators: &Dominators, inst: Inst) {
        if self.open.last().is_none_or(|it| it.0 != ed.block) {
            self.start_block(ed, dominators);
        }
        if !self.residents.is_empty() {
            ed.body.trace_past(inst);
        }
        let op = ed.body[inst].op;
        if op.is_terminator() {
            self.fill_phis(ed, inst);
        }
        let pointer = match op {
            Op::Alloca(_) | Op::Offset(_) | Op::Cast(_) => inst.into(),
            Op::Load | Op::Store => ed.body.operands(inst)[0],
            _ => return ed.keep(inst),
        };
        let Some(place) = self.uses.promoted_place(ed, pointer) else { return ed.keep(inst) };
        match op {
            Op::Load => {
                let value = self.read(ed, place.object, place.offset, ed.body[inst].ty);
                ed.body.replace(inst, value);
            }
            Op::Store => self.write(ed, place.object, place.offset, ed.body.operands(inst)[1]),
            _ => {}
        }
    }

    fn start_block(&mut self, ed: &mut Editor, dominators: &Dominators) {
        while let Some((_, length)) = self.open.pop_if(|it| !dominators.dominates(it.0, ed.block)) {
            for (cell, value) in self.undo.drain(length..).rev() {
                self.current[cell as usize] = value;
            }
        }
        self.open.push((ed.block, self.undo.len()));
        for index in 0..self.phis[ed.block].len() {
            let (cell, phi) = self.phis[ed.block][index];
            ed.keep(phi);
            self.set(cell, phi.into());
            if !self.residents.is_empty() {
                let Leaf { offset, .. } = self.cells.all[cell as usize];
                self.residents.assign(ed, self.cells.object_of(cell), offset, phi.into());
            }
        }
    }

    fn fill_phis(&mut self, ed: &mut Editor, terminator: Inst) {
        for index in 0..ed.body.operands(terminator).len() {
            let Some(target) = ed.body.operands(terminator)[index].as_block() else { continue };
            let Some(&(_, first)) = self.phis[target].first() else { continue };
            let (filled, source) = (self.filled[target], ed.block.into());
            if ed.body.operands(first)[..filled].last() == Some(&source) {
                continue;
            }
            for &(cell, phi) in &self.phis[target] {
                let pair = [self.current[cell as usize], source];
                ed.body.operands_mut(phi)[filled..][..2].copy_from_slice(&pair);
            }
            self.filled[target] += 2;
        }
    }

    fn set(&mut self, cell: u32, value: Value) {
        self.undo.push((cell, std::mem::replace(&mut self.current[cell as usize], value)));
    }

    fn read(&mut self, ed: &mut Editor, object: u32, offset: u32, ty: Type) -> Value {
        let cells = self.cells.covering(ed, object, offset, ty);
        if cells.len() == 1 {
            return ed.slice(self.current[cells.start], 0, ty);
        }
        let piece = |cell: usize| ((self.cells.all[cell].offset - offset) * 8, self.current[cell]);
        ed.join(&cells.map(piece).collect::<Vec<_>>(), ty)
    }

    fn write(&mut self, ed: &mut Editor, object: u32, offset: u32, value: Value) {
        self.residents.assign(ed, object, offset, value);
        for index in self.cells.covering(ed, object, offset, ed.ty(value)) {
            let cell = self.cells.all[index];
            let piece = ed.slice(value, (cell.offset - offset) * 8, cell.ty);
            self.set(index as u32, piece);
        }
    }
}
