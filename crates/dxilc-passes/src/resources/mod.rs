//! Handles: from the bindings that a module names to DXIL's resources and handle ops.

mod lower;
mod registers;

use dxilc_dxil::Binding;
use dxilc_ir::{Global, Origin, Type};
use rustc_hash::FxHashMap;

pub(crate) use self::lower::{HandleMaker, Handles};

/// Where the descriptors of a resource are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Registers(Binding),
    /// Registers that we choose, in the order of `rank`.
    Implicit {
        rank: u32,
        space: u32,
        size: u32,
    },
    Heap,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Declaration {
    pub place: Place,
    pub handle_type: Type,
    pub name: Option<Global>,
}

/// The resources that a module names. [`dxilc_ir::Op::Handle`] numbers them.
#[derive(Default)]
pub(crate) struct Bindings {
    all: Vec<(Declaration, Origin)>,
    numbers: FxHashMap<Declaration, u32>,
}

impl Bindings {
    pub(crate) fn number(&mut self, declaration: Declaration, origin: Origin) -> u32 {
        *self.numbers.entry(declaration).or_insert_with(|| {
            self.all.push((declaration, origin));
            self.all.len() as u32 - 1
        })
    }
}
