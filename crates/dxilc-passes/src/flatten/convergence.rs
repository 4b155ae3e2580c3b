//! Keeps wave ops in the loops where the source has them.
//!
//! A block that ends in `break` is no part of the loop in the control-flow graph, so a driver may
//! run it once for the lanes of all iterations. A back edge that is never taken ties it to the loop.

use dxilc_ir::{Block, Cfg, Dominators, Inst, InstFlags, Loop, Loops, Op, SecondaryMap, Type};

use crate::edit::Editor;

/// The blocks that need a tie, each with the header to tie it to.
pub(super) fn find_ties(ed: &Editor, wave_ops: &[(Block, Inst)]) -> Vec<(Block, Block)> {
    let body = &*ed.body;
    if wave_ops.is_empty() || body.layout.len() == 1 {
        return Vec::new();
    }
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(body, &cfg);
    let loops = Loops::new(body, &cfg, &dominators);
    let source = SourceLoops::new(ed, &cfg, &dominators, &loops);
    let mut is_done = body.block_table(false);
    let mut ties = Vec::new();
    for &(block, inst) in wave_ops.iter().filter(|it| cfg.is_reachable(it.0)) {
        if std::mem::replace(&mut is_done[block], true) {
            continue;
        }
        let (mut around, mut inner) = (source.around(ed, block, inst), None);
        while let Some(id) = around.filter(|&id| dominators.dominates(loops.header(id), block)) {
            // Folding can take a block out of its loop too, unless every iteration passes it.
            let is_safe = match inner {
                None => dominators.dominates(block, source.last_common[id].unwrap_or(block)),
                Some(inner) => loops.contains(id, inner),
            };
            if !is_safe {
                ties.push((block, loops.header(id)));
            }
            inner = Some(loops.header(id));
            around = source.parents[id].filter(|&outer| {
                cfg.position(loops.header(outer)) < cfg.position(loops.header(id))
            });
        }
    }
    ties
}

/// The loops as the source has them: by convergence tokens, or else by the order of the blocks.
#[derive(Default)]
struct SourceLoops {
    of_token: SecondaryMap<Inst, Option<Loop>>,
    of_block: SecondaryMap<Block, Option<Loop>>,
    parents: SecondaryMap<Loop, Option<Loop>>,
    /// The last block that every iteration passes.
    last_common: SecondaryMap<Loop, Option<Block>>,
}

impl SourceLoops {
    fn new(ed: &Editor, cfg: &Cfg, dominators: &Dominators, loops: &Loops) -> Self {
        let (body, mut this) = (&*ed.body, Self::default());
        let mut places = body.block_table(0);
        body.layout.iter().enumerate().for_each(|(place, &block)| places[block] = place);
        let mut open: Vec<(Loop, usize)> = Vec::new();
        for (place, &block) in body.layout.iter().enumerate() {
            while open.pop_if(|it| it.1 < place).is_some() {}
            let around = open.last().map(|it| it.0);
            let natural = loops.innermost(block);
            let Some(id) = natural.filter(|&id| loops.header(id) == block) else {
                let depth = |id: &Loop| dominators.depth(loops.header(*id));
                this.of_block[block] = natural.into_iter().chain(around).max_by_key(depth);
                continue;
            };
            this.of_block[block] = Some(id);
            this.parents[id] = around.or(loops.parent(id));
            let latches = cfg.predecessors(block).iter().copied();
            let latches = latches.filter(|&from| dominators.dominates(block, from));
            this.last_common[id] = latches.clone().reduce(|a, b| dominators.common(a, b));
            // A phi shows that an optimizer has been here, and the order of blocks tells nothing.
            if body.phis(block).is_empty() {
                open.extend(latches.map(|latch| (id, places[latch])).max_by_key(|it| it.1));
            }
            for &inst in body.blocks[block].iter().filter(|&&it| body[it].ty == Type::TOKEN) {
                this.of_token[inst] = Some(id);
            }
        }
        for (token, id) in this.of_token.iter().filter_map(|(token, id)| Some((token, (*id)?))) {
            this.parents[id] = token_of(ed, token).and_then(|outer| this.of_token[outer]);
        }
        this
    }

    fn around(&self, ed: &Editor, block: Block, inst: Inst) -> Option<Loop> {
        token_of(ed, inst).map_or(self.of_block[block], |token| self.of_token[token])
    }
}

fn token_of(ed: &Editor, inst: Inst) -> Option<Inst> {
    let has_token = ed.body[inst].flags.contains(InstFlags::CONVERGENCE_TOKEN);
    ed.body.operands(inst).last().filter(|_| has_token)?.as_inst()
}

pub(super) fn tie(ed: &mut Editor, ties: &[(Block, Block)]) {
    if ties.is_empty() {
        return;
    }
    let mut ends_in = ed.body.block_table(None);
    let mut edges = Vec::new();
    for &(block, header) in ties {
        ed.block = ends_in[block].unwrap_or(block);
        let (terminator, rest) = (ed.body.terminator(ed.block), ed.body.append_block());
        ed.origin = ed.body[terminator].origin;
        ed.body.blocks[ed.block].pop();
        ed.body.blocks[rest].push(terminator);
        let always = ed.append(Op::OpaqueTrue, Type::I1, &[]);
        ed.branch(always.into(), rest, header);
        ends_in[block] = Some(rest);
        edges.push((ed.block, header));
    }
    ed.settle_phis(&ed.body.layout.clone(), |source| ends_in[source].unwrap_or(source));
    for (source, header) in edges {
        for phi in ed.body.phis(header).to_vec() {
            let mut operands = ed.operands(phi);
            operands.extend([phi.into(), source.into()]);
            ed.body.set_operands(phi, &operands);
        }
    }
}
