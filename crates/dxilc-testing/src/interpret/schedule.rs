//! The order in which blocks run, so that threads reconverge as early as they can.
//!
//! This is Bourdoncle's weak topological order. It covers cycles with several entries too.

use dxilc_ir::{Block, Body, SecondaryMap};

pub(super) enum Region {
    Block(Block),
    /// Runs again for as long as any thread comes back to its first block.
    Cycle(Block, Vec<Region>),
}

pub(super) fn regions(body: &Body) -> Vec<Region> {
    let mut search = Search { body, number: body.block_table(UNSEEN), next: 0, stack: Vec::new() };
    let mut regions = Vec::new();
    search.visit(body.entry(), &mut regions);
    regions.reverse();
    regions
}

const UNSEEN: u32 = 0;
const PLACED: u32 = u32::MAX;

struct Search<'a> {
    body: &'a Body,
    number: SecondaryMap<Block, u32>,
    next: u32,
    stack: Vec<Block>,
}

impl Search<'_> {
    /// Appends finished regions, last first. Gives the lowest number that `block` reaches.
    fn visit(&mut self, block: Block, finished: &mut Vec<Region>) -> u32 {
        self.next += 1;
        let own = self.next;
        self.number[block] = own;
        self.stack.push(block);
        let lowest = self.visit_successors(block, finished);
        if lowest < own {
            return lowest;
        }
        while let Some(inner) = self.stack.pop().filter(|&inner| inner != block) {
            self.number[inner] = UNSEEN;
        }
        self.number[block] = PLACED;
        if lowest == own {
            let mut inside = Vec::new();
            self.visit_successors(block, &mut inside);
            inside.push(Region::Block(block));
            inside.reverse();
            finished.push(Region::Cycle(block, inside));
        } else {
            finished.push(Region::Block(block));
        }
        PLACED
    }

    fn visit_successors(&mut self, block: Block, finished: &mut Vec<Region>) -> u32 {
        let reach = self.body.successors(block).map(|next| match self.number[next] {
            UNSEEN => self.visit(next, finished),
            number => number,
        });
        reach.min().unwrap_or(PLACED)
    }
}
