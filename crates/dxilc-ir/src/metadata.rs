//! Metadata nodes and named metadata.

use std::ops::Index;

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;

use crate::{Const, Context, DebugNode, Str};

id!(
    /// A piece of metadata. Equal pieces may have different ids.
    Md,
    "md"
);

/// What a piece of metadata is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MdData {
    String(Str),
    Value(Const),
    /// `!{...}`; an operand may be `null`.
    Node {
        distinct: bool,
        operands: SmallVec<[Option<Md>; 4]>,
    },
    Debug(DebugNode),
}

/// A module's metadata. Writers emit only what is reachable, and each equal piece once.
#[derive(Clone, Debug)]
pub struct Metadata {
    table: PrimaryMap<Md, MdData>,
    /// Named metadata, in order.
    pub named: Vec<(Str, Vec<Md>)>,
}

impl Default for Metadata {
    fn default() -> Self {
        Self { table: PrimaryMap::with_capacity(128), named: Vec::with_capacity(12) }
    }
}

impl Metadata {
    /// Adds a piece.
    pub fn push(&mut self, data: MdData) -> Md {
        self.table.push(data)
    }

    /// Adds a copy of a piece, which only its id tells apart.
    pub fn duplicate(&mut self, md: Md) -> Md {
        self.push(self[md].clone())
    }

    /// Adds a node that is not distinct.
    pub fn node(&mut self, operands: &[Option<Md>]) -> Md {
        self.push(MdData::Node { distinct: false, operands: SmallVec::from_slice(operands) })
    }

    /// Overwrites a piece: the way to make forward and self references.
    pub fn set(&mut self, md: Md, data: MdData) {
        self.table[md] = data;
    }

    /// The operands of a node; anything else has none.
    pub fn operands(&self, md: Md) -> &[Option<Md>] {
        match &self[md] {
            MdData::Node { operands, .. } => operands,
            _ => &[],
        }
    }

    /// One operand of a node, unless it is missing or `null`.
    pub fn operand(&self, md: Md, index: usize) -> Option<Md> {
        *self.operands(md).get(index)?
    }

    /// Every piece.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Md, &MdData)> {
        self.table.iter()
    }
}

impl Index<Md> for Metadata {
    type Output = MdData;

    fn index(&self, md: Md) -> &MdData {
        &self.table[md]
    }
}

impl Context {
    /// Adds a string as metadata.
    pub fn md_string(&mut self, text: &str) -> Md {
        let text = self.strings.intern(text);
        self.metadata.push(MdData::String(text))
    }

    /// Adds a constant as metadata.
    pub fn md_value(&mut self, constant: Const) -> Md {
        self.metadata.push(MdData::Value(constant))
    }

    /// Adds an `i32` as metadata.
    pub fn md_i32(&mut self, value: u32) -> Md {
        let constant = self.i32(value);
        self.md_value(constant)
    }

    /// The text of a metadata string.
    pub fn md_as_str(&self, md: Md) -> Option<&str> {
        match self.metadata[md] {
            MdData::String(text) => Some(&self.strings[text]),
            _ => None,
        }
    }

    /// The constant that a piece of metadata wraps.
    pub fn md_as_const(&self, md: Md) -> Option<Const> {
        match self.metadata[md] {
            MdData::Value(constant) => Some(constant),
            _ => None,
        }
    }

    /// The bits of the number that a piece of metadata wraps.
    pub fn md_as_bits(&self, md: Md) -> Option<u64> {
        self.constants.bits(self.md_as_const(md)?)
    }

    /// The operands of named metadata; none if the module lacks it.
    pub fn named_metadata(&self, name: &str) -> &[Md] {
        let found =
            self.metadata.named.iter().find(|(key, _)| self.strings.bytes(*key) == name.as_bytes());
        found.map_or(&[], |(_, operands)| operands)
    }

    /// Adds or replaces named metadata.
    pub fn set_named_metadata(&mut self, name: &str, operands: Vec<Md>) {
        let name = self.strings.intern(name);
        match self.metadata.named.iter_mut().find(|(key, _)| *key == name) {
            Some((_, old)) => *old = operands,
            None => self.metadata.named.push((name, operands)),
        }
    }

    /// The number that `llvm.module.flags` holds under `key`.
    pub fn module_flag(&self, key: &str) -> Option<u64> {
        self.named_metadata("llvm.module.flags").iter().find_map(|&flag| {
            let [_, Some(name), Some(value)] = *self.metadata.operands(flag) else { return None };
            self.md_as_bits(value).filter(|_| self.md_as_str(name) == Some(key))
        })
    }
}
