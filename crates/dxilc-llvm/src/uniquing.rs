//! Finds equal metadata, which LLVM's formats hold only once.

use std::hash::{Hash, Hasher};

use dxilc_ir::{DebugField, EntityRef, Md, MdData, Metadata};
use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// The metadata that a piece mentions.
pub(crate) fn children(data: &MdData) -> impl DoubleEndedIterator<Item = Md> {
    let (operands, fields): (&[_], &[_]) = match data {
        MdData::Node { operands, .. } => (operands, &[]),
        MdData::Debug(node) => (&[], &node.fields),
        _ => (&[], &[]),
    };
    operands.iter().flatten().copied().chain(fields.iter().filter_map(|field| field.1.md()))
}

pub(crate) fn is_distinct(data: &MdData) -> bool {
    match data {
        MdData::Node { distinct, .. } => *distinct,
        MdData::Debug(node) => node.distinct,
        _ => false,
    }
}

const UNSEEN: u32 = u32::MAX;
/// Its children are being visited.
const OPEN: u32 = u32::MAX - 1;

/// Numbers metadata, children first where there is no cycle, and equal pieces alike.
pub(crate) struct Uniquer {
    numbers: Vec<u32>,
    /// The first piece with each number.
    pub(crate) order: Vec<Md>,
    by_content: HashTable<(u64, Md)>,
    stack: Vec<(Md, bool)>,
}

impl Uniquer {
    pub(crate) fn new(metadata: &Metadata) -> Self {
        let numbers = vec![UNSEEN; metadata.iter().len()];
        let (order, stack) = (Vec::with_capacity(112), Vec::with_capacity(32));
        Self { numbers, order, by_content: HashTable::with_capacity(112), stack }
    }

    /// The number of a piece that was added, or is reachable from one.
    #[inline]
    pub(crate) fn number(&self, md: Md) -> u32 {
        self.numbers[md.index()]
    }

    /// The first piece that equals this one.
    pub(crate) fn stand_in(&self, md: Md) -> Md {
        self.order.get(self.number(md) as usize).copied().unwrap_or(md)
    }

    /// Adds a piece and all that it reaches; returns its number.
    pub(crate) fn add(&mut self, metadata: &Metadata, root: Md) -> u32 {
        self.stack.push((root, false));
        while let Some((md, children_are_done)) = self.stack.pop() {
            if children_are_done {
                self.finish(metadata, md);
            } else if self.number(md) == UNSEEN {
                self.numbers[md.index()] = OPEN;
                self.stack.push((md, true));
                children(&metadata[md]).rev().for_each(|child| self.stack.push((child, false)));
            }
        }
        self.number(root)
    }

    fn finish(&mut self, metadata: &Metadata, md: Md) {
        let (data, numbers) = (&metadata[md], &self.numbers);
        let mut hasher = FxHasher::default();
        let mut is_unique = is_distinct(data);
        match data {
            MdData::String(_) | MdData::Value(_) => data.hash(&mut hasher),
            MdData::Node { operands, .. } => {
                operands.iter().for_each(|it| it.is_some().hash(&mut hasher))
            }
            MdData::Debug(node) => node.fields.iter().for_each(|it| it.1.int().hash(&mut hasher)),
        }
        children(data).for_each(|child| {
            // What closes a cycle cannot be compared before the cycle is numbered.
            is_unique |= numbers[child.index()] == OPEN;
            numbers[child.index()].hash(&mut hasher);
        });
        let hash = hasher.finish();
        let is_equal = |it: &(u64, Md)| it.0 == hash && are_equal(numbers, data, &metadata[it.1]);
        let equal = if is_unique { None } else { self.by_content.find(hash, is_equal) };
        if let Some(&(_, equal)) = equal {
            self.numbers[md.index()] = self.number(equal);
            return;
        }
        if !is_unique {
            self.by_content.insert_unique(hash, (hash, md), |entry| entry.0);
        }
        self.numbers[md.index()] = self.order.len() as u32;
        self.order.push(md);
    }
}

fn are_equal(numbers: &[u32], a: &MdData, b: &MdData) -> bool {
    let number = |md: Md| numbers[md.index()];
    let same_shape = match (a, b) {
        (MdData::Node { operands: a, .. }, MdData::Node { operands: b, .. }) => {
            a.iter().map(Option::is_some).eq(b.iter().map(Option::is_some))
        }
        (MdData::Debug(a), MdData::Debug(b)) => {
            let shape = |field: &(_, DebugField)| (field.0, field.1.int());
            a.kind == b.kind && a.fields.iter().map(shape).eq(b.fields.iter().map(shape))
        }
        _ => return a == b,
    };
    same_shape && children(a).map(number).eq(children(b).map(number))
}
