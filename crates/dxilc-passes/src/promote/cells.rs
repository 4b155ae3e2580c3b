//! Cuts objects into cells, such that every access covers whole cells.

use std::ops::Range;

use dxilc_ir::{Type, Value};

use super::Granularity;
use super::uses::{Access, Uses};
use crate::edit::{Editor, Leaf};

pub(super) struct Cells {
    pub all: Vec<Leaf>,
    /// Each object's cells, in the order of their offsets.
    ranges: Vec<Range<usize>>,
    /// The object of each cell, once that is asked for.
    owners: Vec<u32>,
}

fn end_of(ed: &mut Editor, offset: u32, ty: Type) -> u64 {
    let is_scalar = ed.cx.types.member_count(ty).is_none();
    u64::from(offset) + u64::from(if is_scalar { ed.bytes(ty) } else { ed.size(ty).max(1) })
}

impl Cells {
    /// Also marks the objects that will be promoted.
    pub(super) fn new(ed: &mut Editor, uses: &mut Uses, granularity: Granularity) -> Self {
        // Most objects are only ever accessed in one way; the others are sorted out below.
        let mut only: Vec<Option<Leaf>> = vec![None; uses.objects.len()];
        let mut varied: Vec<Access> = Vec::new();
        let mut is_varied = vec![false; uses.objects.len()];
        for object in &mut uses.objects {
            object.is_promoted = !(object.escapes || (object.is_indexed && object.is_read));
        }
        for access in &uses.accesses {
            let (index, Access { offset, ty, .. }) = (access.object as usize, *access);
            if uses.objects[index].is_promoted && uses.objects[index].is_read {
                let first = *only[index].get_or_insert(Leaf { offset, ty });
                if (first.offset, first.ty) != (offset, ty) {
                    if !std::mem::replace(&mut is_varied[index], true) {
                        varied.push(Access { offset: first.offset, ty: first.ty, ..*access });
                    }
                    varied.push(*access);
                }
            }
        }
        let mut cells =
            Self { all: Vec::new(), ranges: vec![0..0; uses.objects.len()], owners: Vec::new() };
        for (index, leaf) in only.into_iter().enumerate().filter(|it| !is_varied[it.0]) {
            let start = cells.all.len();
            cells.all.extend(leaf);
            cells.ranges[index] = start..cells.all.len();
        }
        varied.sort_by_key(|access| (access.object, access.offset));
        for accesses in varied.chunk_by(|a, b| a.object == b.object) {
            let (index, start) = (accesses[0].object as usize, cells.all.len());
            if !cells.cut(ed, accesses, granularity) {
                uses.objects[index].is_promoted = false;
                cells.all.truncate(start);
            }
            cells.ranges[index] = start..cells.all.len();
        }
        cells
    }

    /// The object that a cell is part of.
    pub(super) fn object_of(&mut self, cell: u32) -> u32 {
        if self.owners.is_empty() {
            self.owners.resize(self.all.len(), 0);
            (0..).zip(&self.ranges).for_each(|(object, it)| self.owners[it.clone()].fill(object));
        }
        self.owners[cell as usize]
    }

    /// Adds the cells of one object, and tells whether its accesses allow that.
    fn cut(&mut self, ed: &mut Editor, accesses: &[Access], granularity: Granularity) -> bool {
        let mut rest = accesses;
        while let Some(first) = rest.first() {
            let (mut end, mut count) = (u64::from(first.offset) + 1, 0);
            while let Some(next) = rest.get(count).filter(|next| u64::from(next.offset) < end) {
                (end, count) = (end.max(end_of(ed, next.offset, next.ty)), count + 1);
            }
            let overlapping;
            (overlapping, rest) = rest.split_at(count);
            if overlapping.iter().all(|it| (it.offset, it.ty) == (first.offset, first.ty)) {
                self.all.push(Leaf { offset: first.offset, ty: first.ty });
            } else if granularity == Granularity::Whole || end > u32::MAX.into() {
                return false;
            } else {
                self.cut_overlapping(ed, overlapping);
            }
        }
        true
    }

    fn cut_overlapping(&mut self, ed: &mut Editor, accesses: &[Access]) {
        let ends = |it: &Access| [it.offset, it.offset + ed.bytes(it.ty)];
        let mut cuts: Vec<u32> = accesses.iter().flat_map(ends).collect();
        cuts.sort_unstable();
        cuts.dedup();
        for pair in cuts.windows(2) {
            let (offset, bits) = (pair[0], (pair[1] - pair[0]) * 8);
            let here = &accesses[accesses.partition_point(|it| it.offset < offset)..];
            let here = here.iter().take_while(|it| it.offset == offset).map(|it| it.ty);
            // A handle cannot pass through a phi as a number, so it has the first claim.
            let fitting = here.filter(|&ty| ed.bit_size(ty) == bits);
            let ty = fitting.min_by_key(|&ty| !ed.is_reference(ty));
            self.all.push(Leaf { offset, ty: ty.unwrap_or_else(|| ed.cx.types.int(bits)) });
        }
    }

    /// The cells that an access covers. An object that is never read has none.
    #[inline]
    pub(super) fn covering(
        &self,
        ed: &mut Editor,
        object: u32,
        offset: u32,
        ty: Type,
    ) -> Range<usize> {
        let range = self.ranges[object as usize].clone();
        if range.len() <= 1 {
            return range;
        }
        let (cells, end) = (&self.all[range.clone()], end_of(ed, offset, ty));
        let first = cells.partition_point(|cell| cell.offset < offset);
        let count = cells[first..].iter().take_while(|cell| u64::from(cell.offset) < end).count();
        range.start + first..range.start + first + count
    }

    /// The value of each cell as the function starts. Any code for that goes at its very start.
    pub(super) fn initial_values(&self, ed: &mut Editor, uses: &Uses) -> Vec<Value> {
        let mut values = vec![Value::ZERO; self.all.len()];
        ed.block = ed.body.entry();
        let mut code = std::mem::take(&mut ed.body.blocks[ed.block]);
        for (object, range) in uses.objects.iter().zip(&self.ranges) {
            for index in range.clone() {
                let Leaf { offset, ty } = self.all[index];
                values[index] = match object.initializer {
                    Some(contents) => ed.read_constant(contents, offset, ty),
                    None => ed.poison(ty),
                };
            }
        }
        std::mem::swap(&mut code, &mut ed.body.blocks[ed.block]);
        ed.prepend(code);
        values
    }
}
