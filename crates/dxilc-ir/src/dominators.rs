//! The dominator tree.

use cranelift_entity::SecondaryMap;

use crate::{Block, Body, Cfg};

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: Block,
    /// An ancestor such that any other is a logarithmic number of steps away.
    shortcut: Block,
    depth: u32,
    /// The numbers of this subtree's nodes in preorder.
    first: u32,
    size: u32,
}

/// Which reachable blocks dominate which.
#[derive(Clone, Debug)]
pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
    reducible: bool,
}

impl Dominators {
    /// Builds the tree. One sweep settles reducible flow; other flow takes more.
    pub fn new(body: &Body, cfg: &Cfg) -> Self {
        let entry = body.entry();
        let root = Node { parent: entry, shortcut: entry, depth: 0, first: u32::MAX, size: 0 };
        let mut tree = Self { nodes: body.block_table(root), reducible: true };
        tree.sweep(cfg, false);
        tree.number(cfg);
        tree.reducible = cfg.order().iter().all(|&block| {
            let mut sources = cfg.predecessors(block).iter();
            sources.all(|&from| !cfg.is_retreating(from, block) || tree.dominates(block, from))
        });
        if !tree.reducible {
            while tree.sweep(cfg, true) {}
            tree.number(cfg);
        }
        tree
    }

    /// Hangs each block below the common dominator of its predecessors; tells if any moved.
    fn sweep(&mut self, cfg: &Cfg, all_edges: bool) -> bool {
        let mut changed = false;
        for &block in &cfg.order()[1..] {
            let sources = cfg.predecessors(block).iter().copied();
            let sources = sources.filter(|&from| all_edges || !cfg.is_retreating(from, block));
            // Depths are stale during later sweeps, so those climb by position instead.
            let parent = if all_edges {
                sources.reduce(|a, b| self.climb_by_position(cfg, a, b))
            } else {
                sources.reduce(|a, b| self.common(a, b))
            };
            let Some(parent) = parent else { continue };
            changed |= self.nodes[block].parent != parent;
            let above = self.nodes[parent];
            let skip = self.nodes[above.shortcut];
            let even = above.depth + self.nodes[skip.shortcut].depth == 2 * skip.depth;
            let shortcut = if even { skip.shortcut } else { parent };
            self.nodes[block] = Node { parent, shortcut, depth: above.depth + 1, ..above };
        }
        changed
    }

    fn climb_by_position(&self, cfg: &Cfg, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let later = if cfg.position(a) > cfg.position(b) { &mut a } else { &mut b };
            *later = self.nodes[*later].parent;
        }
        a
    }

    fn number(&mut self, cfg: &Cfg) {
        for &block in cfg.order() {
            self.nodes[block].size = 1;
        }
        // `first` is at first the distance from the end of the parent's range.
        for &block in cfg.order()[1..].iter().rev() {
            let Node { parent, size, .. } = self.nodes[block];
            self.nodes[block].first = self.nodes[parent].size - 1 + size;
            self.nodes[parent].size += size;
        }
        self.nodes[cfg.order()[0]].first = 0;
        for &block in &cfg.order()[1..] {
            let parent = self.nodes[self.nodes[block].parent];
            self.nodes[block].first = parent.first + parent.size - self.nodes[block].first;
        }
    }

    /// Whether every cycle is entered through one block only.
    pub fn is_reducible(&self) -> bool {
        self.reducible
    }

    /// Whether every path to `b` passes `a`. A reachable block dominates itself.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        self.nodes[b].first.wrapping_sub(self.nodes[a].first) < self.nodes[a].size
    }

    /// The immediate dominator; the entry is its own.
    #[inline]
    pub fn parent(&self, block: Block) -> Block {
        self.nodes[block].parent
    }

    /// How many blocks strictly dominate this one.
    pub fn depth(&self, block: Block) -> u32 {
        self.nodes[block].depth
    }

    /// The nearest block that dominates both.
    pub fn common(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            if self.nodes[a].depth < self.nodes[b].depth {
                std::mem::swap(&mut a, &mut b);
            }
            let (deep, other) = (self.nodes[a], self.nodes[b]);
            if deep.depth > other.depth {
                let overshoots = self.nodes[deep.shortcut].depth < other.depth;
                a = if overshoots { deep.parent } else { deep.shortcut };
            } else if deep.shortcut == other.shortcut {
                (a, b) = (deep.parent, other.parent);
            } else {
                (a, b) = (deep.shortcut, other.shortcut);
            }
        }
        a
    }

    /// The reachable blocks, each followed at once by those that it dominates. Siblings keep
    /// their order in `cfg`, so only retreating edges go against this order too.
    pub fn preorder(&self, cfg: &Cfg) -> Vec<Block> {
        let mut blocks = cfg.order().to_vec();
        for &block in cfg.order() {
            blocks[self.nodes[block].first as usize] = block;
        }
        blocks
    }
}
