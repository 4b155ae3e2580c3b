//! Natural loops and their nesting.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};

use crate::{Block, Body, Cfg, Dominators};

id!(
    /// A natural loop.
    Loop,
    "loop"
);

#[derive(Clone, Debug)]
struct LoopData {
    header: Block,
    parent: Option<Loop>,
    /// The range of this loop's blocks in `Loops::blocks`.
    start: u32,
    len: u32,
}

/// A body's natural loops. Cycles with several entries are not among them.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    /// Inner loops come before those around them.
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, PackedOption<Loop>>,
    blocks: Vec<Block>,
}

impl Loops {
    /// Finds the loops.
    pub fn new(body: &Body, cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut this = Self::default();
        // For each loop, one that holds it, or itself: a union-find forest.
        let mut outer: PrimaryMap<Loop, Loop> = PrimaryMap::new();
        let mut pending = Vec::new();
        for &header in cfg.order().iter().rev() {
            let sources = cfg.predecessors(header).iter().copied();
            pending.extend(sources.filter(|&from| dominators.dominates(header, from)));
            if pending.is_empty() {
                continue;
            }
            if this.loops.is_empty() {
                this.innermost = body.block_table(None.into());
            }
            let id = this.loops.push(LoopData { header, parent: None, start: 0, len: 1 });
            outer.push(id);
            this.innermost[header] = id.into();
            while let Some(mut block) = pending.pop() {
                if let Some(mut inner) = this.innermost[block].expand() {
                    while outer[inner] != inner {
                        outer[inner] = outer[outer[inner]];
                        inner = outer[inner];
                    }
                    if inner == id {
                        continue;
                    }
                    outer[inner] = id;
                    this.loops[inner].parent = Some(id);
                    this.loops[id].len += this.loops[inner].len;
                    block = this.loops[inner].header;
                } else {
                    this.innermost[block] = id.into();
                    this.loops[id].len += 1;
                }
                pending.extend_from_slice(cfg.predecessors(block));
            }
        }
        this.group_blocks(cfg);
        this
    }

    /// Lists the blocks so that each loop's are adjacent, and no forward edge goes backwards.
    fn group_blocks(&mut self, cfg: &Cfg) {
        self.blocks = cfg.order().to_vec();
        let mut next: SecondaryMap<Loop, u32> = SecondaryMap::new();
        let mut next_outside = 0;
        for &block in cfg.order() {
            let own = self.innermost(block);
            let heads = own.filter(|&id| self.loops[id].header == block);
            let (around, len) = heads.map_or((own, 1), |id| (self.parent(id), self.loops[id].len));
            let cursor = around.map_or(&mut next_outside, |id| &mut next[id]);
            let start = std::mem::replace(cursor, *cursor + len);
            self.blocks[start as usize] = block;
            if let Some(id) = heads {
                (self.loops[id].start, next[id]) = (start, start + 1);
            }
        }
    }

    /// Every loop, inner ones before those around them.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Loop> + use<> {
        self.loops.keys()
    }

    /// The block through which a loop is entered.
    pub fn header(&self, id: Loop) -> Block {
        self.loops[id].header
    }

    /// The loop directly around a loop.
    pub fn parent(&self, id: Loop) -> Option<Loop> {
        self.loops[id].parent
    }

    /// The innermost loop that holds a block.
    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block].expand()
    }

    /// A loop's blocks, those of inner loops included, starting with its header.
    pub fn blocks(&self, id: Loop) -> &[Block] {
        let LoopData { start, len, .. } = self.loops[id];
        &self.blocks[start as usize..][..len as usize]
    }

    /// Every reachable block, in a reverse postorder that keeps each loop together.
    pub fn order(&self) -> &[Block] {
        &self.blocks
    }

    /// Whether a loop holds a block.
    pub fn contains(&self, id: Loop, block: Block) -> bool {
        let LoopData { start, len, .. } = self.loops[id];
        self.innermost(block).is_some_and(|inner| self.loops[inner].start.wrapping_sub(start) < len)
    }
}
