//! The control-flow graph: an order of the blocks, and their predecessors.

use cranelift_entity::SecondaryMap;

use crate::{Block, Body};

const UNREACHED: u32 = u32::MAX;

/// The blocks that the entry reaches, and the edges between them.
#[derive(Clone, Debug)]
pub struct Cfg {
    order: Vec<Block>,
    position: SecondaryMap<Block, u32>,
    /// The predecessors of `order[n]` start at `starts[n]` and end at `starts[n + 1]`.
    starts: Vec<u32>,
    predecessors: Vec<Block>,
}

impl Cfg {
    /// Analyzes a body whose blocks all end in terminators.
    pub fn new(body: &Body) -> Self {
        let mut position = body.block_table(UNREACHED);
        let mut order = Vec::with_capacity(body.layout.len());
        let mut stack = Vec::with_capacity(body.layout.len().min(64));
        let targets = |block| body.operands(body.terminator(block)).iter();
        position[body.entry()] = 0;
        stack.push((body.entry(), targets(body.entry())));
        while let Some((block, rest)) = stack.last_mut() {
            // Taking the last target first keeps a branch's arms in their written order.
            match rest.rev().filter_map(|it| it.as_block()).find(|&it| position[it] == UNREACHED) {
                Some(next) => {
                    position[next] = 0;
                    stack.push((next, targets(next)));
                }
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        for (index, &block) in order.iter().enumerate() {
            position[block] = index as u32;
        }

        let mut edges = Vec::with_capacity(order.len() * 2);
        let mut last_source = vec![UNREACHED; order.len()];
        let mut starts = vec![0; order.len() + 1];
        for (source, &block) in order.iter().enumerate() {
            for target in body.successors(block).map(|target| position[target] as usize) {
                if std::mem::replace(&mut last_source[target], source as u32) != source as u32 {
                    edges.push((block, target));
                    starts[target] += 1;
                }
            }
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut predecessors = vec![body.entry(); edges.len()];
        for &(source, target) in edges.iter().rev() {
            starts[target] -= 1;
            predecessors[starts[target] as usize] = source;
        }
        Self { order, position, starts, predecessors }
    }

    /// The reachable blocks in reverse postorder: each comes after its dominators.
    #[inline]
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// Whether the entry reaches a block.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.position[block] != UNREACHED
    }

    /// The index of a reachable block in [`Self::order`].
    #[inline]
    pub fn position(&self, block: Block) -> usize {
        self.position[block] as usize
    }

    /// The reachable predecessors of a block, each once, in the order of [`Self::order`].
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        if !self.is_reachable(block) {
            return &[];
        }
        let index = self.position(block);
        &self.predecessors[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    /// Whether any edge goes against the order.
    pub fn has_cycles(&self) -> bool {
        let is_met_again = |&block: &Block| {
            self.predecessors(block).last().is_some_and(|&last| self.is_retreating(last, block))
        };
        self.order.iter().any(is_met_again)
    }

    /// Whether an edge goes against the order. In reducible flow, these are the loops' back edges.
    #[inline]
    pub fn is_retreating(&self, source: Block, target: Block) -> bool {
        self.position[target] <= self.position[source]
    }
}
