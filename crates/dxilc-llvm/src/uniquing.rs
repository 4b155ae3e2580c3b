//! Finds equal metadata, which LLVM's formats hold only once.

use dxilc_ir::{DebugField, Md, MdData, Metadata, PackedOption, SecondaryMap};
use rustc_hash::FxHashMap;

/// The metadata that a piece mentions.
pub(crate) fn children(data: &MdData) -> impl DoubleEndedIterator<Item = Md> {
    let (operands, fields): (&[_], &[_]) = match data {
        MdData::Node { operands, .. } => (operands, &[]),
        MdData::Debug(node) => (&[], &node.fields),
        _ => (&[], &[]),
    };
    let fields = fields.iter().filter_map(|field| match field.1 {
        DebugField::Md(md) => Some(md),
        DebugField::Int(_) => None,
    });
    operands.iter().flatten().copied().chain(fields)
}

/// A copy of a piece in which `map` has replaced what it mentions.
pub(crate) fn map_children(data: &MdData, mut map: impl FnMut(Md) -> Md) -> MdData {
    let mut data = data.clone();
    match &mut data {
        MdData::Node { operands, .. } => {
            operands.iter_mut().flatten().for_each(|md| *md = map(*md))
        }
        MdData::Debug(node) => {
            for (_, field) in &mut node.fields {
                if let DebugField::Md(md) = field {
                    *md = map(*md);
                }
            }
        }
        _ => {}
    }
    data
}

pub(crate) fn is_distinct(data: &MdData) -> bool {
    match data {
        MdData::Node { distinct, .. } => *distinct,
        MdData::Debug(node) => node.distinct,
        _ => false,
    }
}

/// Picks one piece to stand for all that equal it.
#[derive(Default)]
pub(crate) struct Uniquer {
    /// Each piece's stand-in; itself while its children are being visited.
    chosen: SecondaryMap<Md, PackedOption<Md>>,
    /// Whether a cycle has fixed a piece as its own stand-in.
    is_mentioned: SecondaryMap<Md, bool>,
    by_content: FxHashMap<MdData, Md>,
    stack: Vec<(Md, bool)>,
    /// The stand-ins so far, children first where there is no cycle.
    pub(crate) order: Vec<Md>,
}

impl Uniquer {
    /// The stand-in of a piece that was added, or is reachable from one.
    pub(crate) fn get(&self, md: Md) -> Md {
        self.chosen[md].expand().unwrap_or(md)
    }

    /// Adds a piece and all that it reaches; returns its stand-in.
    pub(crate) fn add(&mut self, metadata: &Metadata, root: Md) -> Md {
        self.stack.push((root, false));
        while let Some((md, children_are_done)) = self.stack.pop() {
            if children_are_done {
                self.choose(md, &metadata[md]);
            } else if self.chosen[md].is_none() {
                self.chosen[md] = md.into();
                self.stack.push((md, true));
                self.stack.extend(children(&metadata[md]).rev().map(|child| (child, false)));
            }
        }
        self.get(root)
    }

    fn choose(&mut self, md: Md, data: &MdData) {
        let content = map_children(data, |child| {
            self.is_mentioned[child] = true;
            self.get(child)
        });
        let chosen = match is_distinct(data) || self.is_mentioned[md] {
            true => md,
            false => *self.by_content.entry(content).or_insert(md),
        };
        self.chosen[md] = chosen.into();
        if chosen == md {
            self.order.push(md);
        }
    }
}
