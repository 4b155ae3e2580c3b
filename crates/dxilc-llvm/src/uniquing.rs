//! Finds equal metadata, which LLVM's formats hold only once.

use std::hash::{Hash, Hasher};

use dxilc_ir::{Context, DebugField, EntityRef, Md, MdData, Metadata};
use hashbrown::HashTable;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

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
    by_string: Vec<u32>,
    by_constant: Vec<u32>,
    stack: SmallVec<[(Md, bool); 32]>,
}

impl Uniquer {
    pub(crate) fn new(cx: &Context) -> Self {
        Self {
            numbers: vec![UNSEEN; cx.metadata.iter().len()],
            order: Vec::with_capacity(112),
            by_content: HashTable::with_capacity(28),
            by_string: vec![UNSEEN; cx.strings.count()],
            by_constant: vec![UNSEEN; cx.constants.iter().len()],
            stack: SmallVec::new(),
        }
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
            } else if self.is_new_node(metadata, md) {
                self.numbers[md.index()] = OPEN;
                self.stack.push((md, true));
                let first = self.stack.len();
                children(&metadata[md]).for_each(|child| {
                    if self.is_new_node(metadata, child) {
                        self.stack.push((child, false));
                    }
                });
                self.stack[first..].reverse();
            }
        }
        self.number(root)
    }

    /// Numbers a string or a constant at once.
    #[inline(always)]
    fn is_new_node(&mut self, metadata: &Metadata, md: Md) -> bool {
        let number = match metadata[md] {
            MdData::String(text) => &mut self.by_string[text.index()],
            MdData::Value(constant) => &mut self.by_constant[constant.index()],
            _ => return self.number(md) == UNSEEN,
        };
        if *number == UNSEEN {
            *number = self.order.len() as u32;
            self.order.push(md);
        }
        self.numbers[md.index()] = *number;
        false
    }

    fn finish(&mut self, metadata: &Metadata, md: Md) {
        let (data, numbers) = (&metadata[md], &self.numbers);
        let mut hasher = FxHasher::default();
        let mut is_unique = is_distinct(data);
        if let MdData::Debug(node) = data {
            node.fields.iter().for_each(|it| it.1.int().hash(&mut hasher));
        } else {
            let operands = metadata.operands(md).iter().enumerate();
            operands.filter(|it| it.1.is_none()).for_each(|it| it.0.hash(&mut hasher));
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
        _ => false,
    };
    same_shape && children(a).map(number).eq(children(b).map(number))
}
