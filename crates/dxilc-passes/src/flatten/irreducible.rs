//! Gives each cycle one entry, as DXIL demands, by a block that dispatches to its former entries.

use dxilc_ir::{Block, Dominators, Limits, Op, Result, SecondaryMap, Type, Value};

use crate::edit::Editor;

pub(super) fn make_reducible(ed: &mut Editor) -> Result<()> {
    if ed.body.layout.len() == 1 {
        return Ok(());
    }
    let cfg = ed.order_blocks();
    if !cfg.has_cycles() || Dominators::new(ed.body, &cfg).is_reducible() {
        return Ok(());
    }
    ed.demote(&cfg, |home, user| home != user, |_| true)?;
    let mut graph = Graph::default();
    for &block in cfg.order() {
        graph.predecessors[block] = cfg.predecessors(block).to_vec();
    }
    let mut regions = vec![(cfg.order().to_vec(), 0)];
    while let Some((region, depth)) = regions.pop() {
        Limits::check(depth, ed.target.limits.nesting, "nesting", ed.origin)?;
        for mut cycle in graph.cycles(ed, &region) {
            let inside = graph.mark(&cycle);
            let is_entry = |block: &Block| {
                graph.predecessors[*block].iter().any(|&from| graph.marks[from] != inside)
            };
            let entries: Vec<Block> = cycle.iter().copied().filter(is_entry).collect();
            match entries[..] {
                [header] => cycle.retain(|&block| block != header),
                _ => graph.dispatch(ed, &entries),
            }
            regions.push((cycle, depth + 1));
        }
    }
    ed.order_blocks();
    Ok(())
}

#[derive(Default)]
struct Graph {
    predecessors: SecondaryMap<Block, Vec<Block>>,
    marks: SecondaryMap<Block, u32>,
    last_mark: u32,
}

impl Graph {
    fn mark(&mut self, blocks: &[Block]) -> u32 {
        self.last_mark += 1;
        blocks.iter().for_each(|&block| self.marks[block] = self.last_mark);
        self.last_mark
    }

    /// The strongly connected parts of a region that have several blocks, by Kosaraju's method.
    fn cycles(&mut self, ed: &Editor, region: &[Block]) -> Vec<Vec<Block>> {
        let (unseen, seen) = (self.mark(region), self.mark(&[]));
        let mut postorder = Vec::new();
        let mut stack: Vec<(Block, bool)> = region.iter().map(|&block| (block, false)).collect();
        while let Some((block, is_finished)) = stack.pop() {
            if is_finished {
                postorder.push(block);
            } else if self.marks[block] == unseen {
                self.marks[block] = seen;
                stack.push((block, true));
                stack.extend(ed.body.successors(block).map(|next| (next, false)));
            }
        }
        let mut cycles = Vec::new();
        for &start in postorder.iter().rev() {
            let (mut part, mut pending) = (Vec::new(), vec![start]);
            while let Some(block) = pending.pop() {
                if self.marks[block] == seen {
                    self.marks[block] = unseen;
                    part.push(block);
                    pending.extend(&self.predecessors[block]);
                }
            }
            cycles.extend((part.len() > 1).then_some(part));
        }
        cycles
    }

    /// Sends every edge to one of `entries` through one new block.
    fn dispatch(&mut self, ed: &mut Editor, entries: &[Block]) {
        let (header, choice) = (ed.body.append_block(), ed.create_local(Type::I32));
        ed.prepend([choice]);
        let mut cases: Vec<Value> = Vec::new();
        for (number, &entry) in (0..).zip(entries) {
            let number = ed.i32(number);
            cases.extend([number, entry.into()]);
            for source in std::mem::replace(&mut self.predecessors[entry], vec![header]) {
                ed.block = ed.body.append_block();
                ed.retarget(source, entry, ed.block);
                ed.store(choice.into(), number, 0);
                ed.jump(header);
                self.predecessors[header].push(ed.block);
            }
        }
        ed.block = header;
        cases[0] = ed.load(Type::I32, choice.into(), 0);
        ed.append(Op::Switch, Type::VOID, &cases);
    }
}
