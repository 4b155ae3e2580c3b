//! The values that enter and leave a stage.

use dxilc_spec::{ComponentType, InterpolationMode, Semantic};
use smallvec::SmallVec;

/// One semantic's rows and columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    /// How ops name it: in valid DXIL, its place in the signature.
    pub id: u32,
    /// Without an index.
    pub name: String,
    pub component_type: ComponentType,
    /// `Arbitrary` also where a system value's name has no meaning.
    pub semantic: Semantic,
    /// The semantic index of each row.
    pub indices: SmallVec<[u32; 4]>,
    pub interpolation: InterpolationMode,
    pub rows: u32,
    pub columns: u8,
    /// The first row and column, if it has a register.
    pub start: Option<(u32, u8)>,
    /// The output stream of a geometry shader.
    pub stream: u32,
    /// The columns whose row is chosen at run time, from the element's first.
    pub dynamic_index_mask: u8,
    /// The columns that are read or written, from the element's first.
    pub usage_mask: u8,
}

impl Element {
    /// A bit for each column that it takes in its registers.
    pub fn register_mask(&self) -> u8 {
        self.place((1 << self.columns.min(4)) - 1)
    }

    /// Moves a mask of the element's columns to where they stand in its registers.
    pub fn place(&self, mask: u8) -> u8 {
        mask << self.start.map_or(0, |(_, column)| column.min(4)) & 15
    }
}

/// The inputs, outputs or patch constants of an entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub elements: Vec<Element>,
}

impl Signature {
    /// How many registers a stream spans.
    pub fn rows(&self, stream: u32) -> u32 {
        let in_stream = self.elements.iter().filter(|element| element.stream == stream);
        let end = |element: &Element| Some(element.start?.0.saturating_add(element.rows));
        in_stream.filter_map(end).max().unwrap_or(0)
    }

    /// Whether an element is this system value.
    pub fn has(&self, semantic: Semantic) -> bool {
        self.elements.iter().any(|element| element.semantic == semantic)
    }
}
