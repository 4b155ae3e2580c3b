//! Places signature elements in registers, by the rules that decide which may share one.

use dxilc_spec::{InterpolationMode, Interpretation, Packing};

use crate::Element;

/// How many registers a signature has.
pub(crate) const ROWS: u32 = 32;
/// How many of them clip and cull distances may take.
const CLIP_ROWS: u32 = 2;

/// Why an element cannot stand at some place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    /// It reaches past the last row or column.
    DoesNotFit,
    /// A system value would share a row with an array.
    Indexed,
    /// A tessellation factor would share a row with an array that reaches beyond it.
    IndexedTessFactor,
    Interpolation,
    /// 16-bit and 32-bit values would share a row.
    DataWidth,
    /// The row has too few free columns, wherever it starts.
    NoRoom,
    Overlap,
    /// In a row, arbitrary values come first, then system values, then generated ones.
    ComponentOrder,
}

/// All of an element that matters to its placing.
#[derive(Clone, Copy)]
struct Shape {
    rows: u32,
    columns: u8,
    meaning: Interpretation,
    interpolation: InterpolationMode,
    /// Zero for a width that goes with any other.
    bits: u32,
}

impl Shape {
    /// Where it stands in the order of a row's columns.
    fn rank(self) -> u8 {
        match self.meaning {
            Interpretation::Arbitrary => 0,
            Interpretation::Generated => 2,
            _ => 1,
        }
    }

    fn forbids_indexing(self) -> bool {
        matches!(self.meaning, Interpretation::SystemValue | Interpretation::Generated)
    }

    /// Whether it goes on above (1) and below (2) its row of this number.
    fn reach(self, row: u32) -> u8 {
        u8::from(row > 0) | u8::from(row + 1 < self.rows) << 1
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    /// The rank of the element in each column.
    ranks: [Option<u8>; 4],
    interpolation: Option<InterpolationMode>,
    bits: u32,
    /// As [`Shape::reach`], of all elements in the row.
    reach: u8,
    reach_is_fixed: bool,
}

impl Row {
    fn check(&self, shape: Shape, reach: u8) -> Result<(), Conflict> {
        let joint = reach | self.reach;
        let fits_at = |column| self.check_columns(shape, column).is_ok();
        Err(
            if self.reach != 0 && shape.forbids_indexing()
                || self.reach_is_fixed && joint != self.reach
            {
                Conflict::Indexed
            } else if shape.meaning == Interpretation::TessFactor && joint != reach {
                Conflict::IndexedTessFactor
            } else if self.interpolation.is_some_and(|mode| mode != shape.interpolation) {
                Conflict::Interpolation
            } else if self.bits != 0 && self.bits != shape.bits {
                Conflict::DataWidth
            } else if !(0..4).any(fits_at) {
                Conflict::NoRoom
            } else {
                return Ok(());
            },
        )
    }

    fn check_columns(&self, shape: Shape, column: u8) -> Result<(), Conflict> {
        let (start, rank) = (usize::from(column), shape.rank());
        let end = start + usize::from(shape.columns);
        if self.ranks.get(start..end).ok_or(Conflict::DoesNotFit)?.iter().any(Option::is_some) {
            return Err(Conflict::Overlap);
        }
        let is_ordered = self.ranks[..start].iter().flatten().all(|&left| left <= rank)
            && self.ranks[end..].iter().flatten().all(|&right| right >= rank);
        is_ordered.then_some(()).ok_or(Conflict::ComponentOrder)
    }
}

/// The registers of one stream of a signature, and what stands in them.
#[derive(Clone)]
pub struct Registers {
    rows: [Row; ROWS as usize],
    native_low_precision: bool,
}

impl Registers {
    /// Empty registers.
    pub fn new(native_low_precision: bool) -> Self {
        Self { rows: Default::default(), native_low_precision }
    }

    /// Puts an element where it says that it starts, unless that breaks a rule.
    pub fn add(&mut self, element: &Element, meaning: Interpretation) -> Result<(), Conflict> {
        let Some(start) = element.start else { return Ok(()) };
        let shape = self.shape(element, meaning);
        self.check(shape, start)?;
        self.occupy(shape, start);
        Ok(())
    }

    fn shape(&self, element: &Element, meaning: Interpretation) -> Shape {
        let bits = match element.component_type.bits() {
            16 if self.native_low_precision => 16,
            1 | 16 | 32 => 32,
            _ => 0,
        };
        let &Element { rows, columns, interpolation, .. } = element;
        Shape { rows, columns, meaning, interpolation, bits }
    }

    fn check(&self, shape: Shape, (row, column): (u32, u8)) -> Result<(), Conflict> {
        let rows = self.rows.get(row as usize..).and_then(|rest| rest.get(..shape.rows as usize));
        let rows = rows.ok_or(Conflict::DoesNotFit)?;
        (0..).zip(rows).try_for_each(|(index, row)| row.check(shape, shape.reach(index)))?;
        rows.iter().try_for_each(|row| row.check_columns(shape, column))
    }

    fn occupy(&mut self, shape: Shape, (row, column): (u32, u8)) {
        for (index, row) in (0..shape.rows).zip(&mut self.rows[row as usize..]) {
            row.ranks[column.into()..][..shape.columns.into()].fill(Some(shape.rank()));
            row.interpolation =
                Some(shape.interpolation).filter(|&mode| mode != InterpolationMode::Undefined);
            row.bits = shape.bits;
            row.reach |= shape.reach(index);
            row.reach_is_fixed |=
                shape.forbids_indexing() || shape.meaning == Interpretation::TessFactor;
        }
    }

    /// Takes the first place that fits, starting in one of `rows`.
    fn take(&mut self, shape: Shape, rows: impl Iterator<Item = u32>) -> Option<(u32, u8)> {
        let columns = 0..=4 - shape.columns;
        let mut places = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
        let start = places.find(|&start| self.check(shape, start).is_ok())?;
        self.occupy(shape, start);
        Some(start)
    }
}

/// Packs so that no element's place depends on those after it, which lets a stage drop trailing
/// inputs. Clip and cull distances share up to two registers, which are reserved whole.
struct StablePacker {
    registers: Registers,
    distances: Registers,
    distance_rows: Vec<u32>,
}

impl StablePacker {
    fn place(&mut self, element: &Element, meaning: Interpretation) -> Option<(u32, u8)> {
        let shape = self.registers.shape(element, meaning);
        if meaning != Interpretation::ClipCull {
            return self.registers.take(shape, 0..ROWS);
        }
        let (row, column) = self.distances.take(shape, 0..=CLIP_ROWS.checked_sub(shape.rows)?)?;
        let missing = (row + shape.rows).saturating_sub(self.distance_rows.len() as u32);
        if missing > 0 {
            let whole = Shape { rows: missing, columns: 4, ..shape };
            let (first, _) = self.registers.take(whole, 0..ROWS)?;
            self.distance_rows.extend(first..first + missing);
        }
        let is_adjacent = shape.rows == 1 || self.distance_rows[0] + 1 == self.distance_rows[1];
        is_adjacent.then_some((self.distance_rows[row as usize], column))
    }
}

/// Gives each element its place, or names the first for which there is none.
pub(crate) fn place_all(
    elements: &mut [(&mut Element, Interpretation)],
    packing: Packing,
    native_low_precision: bool,
) -> Result<(), String> {
    let registers = Registers::new(native_low_precision);
    let mut packer =
        StablePacker { distances: registers.clone(), registers, distance_rows: Vec::new() };
    let mut next_row = 0;
    for (element, meaning) in elements {
        element.start = match packing {
            Packing::InputAssembler => Some((next_row, 0)),
            Packing::Target => Some((element.indices[0], 0)),
            _ => packer.place(element, *meaning),
        };
        match element.start.map(|(row, _)| row.saturating_add(element.rows)) {
            Some(end @ ..=ROWS) => next_row = end,
            _ => return Err(element.name.clone()),
        }
    }
    Ok(())
}
