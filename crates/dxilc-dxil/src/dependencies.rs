//! Which inputs each output of a vertex or pixel shader depends on, and whether on the view.
//!
//! Instructions, blocks and memory objects are nodes of one graph, along whose edges sets of
//! inputs flow.

use dxilc_ir::{Block, Body, Cfg, Context, EntityRef, Inst, Module, Op, SecondaryMap, Value};
use dxilc_spec::{DxOp, ShaderFlags, SignatureKind, Stage};

use crate::handles::variable_behind;
use crate::{Program, Signature};

/// The input scalars that a value depends on.
#[derive(Clone, Copy, Default, PartialEq)]
struct Sources {
    inputs: u128,
    view: bool,
}

impl Sources {
    /// Adds `other`, and tells whether that changed anything.
    fn absorb(&mut self, other: Self) -> bool {
        let merged = Self { inputs: self.inputs | other.inputs, view: self.view || other.view };
        std::mem::replace(self, merged) != merged
    }
}

/// The contents of `dx.viewIdState` for a vertex or pixel shader; empty for any other program.
///
/// It holds the counts of input and output scalars and then masks of outputs: one for the view, if
/// the shader uses it, and one for each input.
pub(crate) fn compute_dependencies(module: &Module, program: &Program) -> Vec<u32> {
    let Some(entry) = program.shader().filter(|entry| {
        matches!(entry.stage, Stage::Vertex | Stage::Pixel) && module.is_defined(entry.function)
    }) else {
        return Vec::new();
    };
    let (cx, body) = (&module.cx, &module.bodies[entry.function]);
    let inputs = entry.signature(SignatureKind::Input);
    let outputs = entry.signature(SignatureKind::Output);
    let sources = Graph::new(cx, body).propagate(|inst| match body[inst].op {
        Op::Dx(DxOp::ViewID, _) => Sources { inputs: 0, view: true },
        Op::Dx(DxOp::LoadInput, _) => {
            Sources { inputs: scalars(cx, inputs, body.operands(inst)), view: false }
        }
        _ => Sources::default(),
    });

    let (input_count, output_count) = (scalar_count(inputs), scalar_count(outputs));
    // The mask of the view comes first.
    let mut masks = vec![0_u128; 1 + input_count as usize];
    for inst in body.insts().filter(|&it| matches!(body[it].op, Op::Dx(DxOp::StoreOutput, _))) {
        let Sources { inputs, view } = sources[inst.index()];
        let written = scalars(cx, outputs, body.operands(inst));
        let used = std::iter::once(view).chain((0..input_count).map(|bit| inputs >> bit & 1 != 0));
        masks.iter_mut().zip(used).filter(|it| it.1).for_each(|(mask, _)| *mask |= written);
    }
    let first = usize::from(!program.flags.contains(ShaderFlags::VIEW_ID));
    let words =
        |mask: u128| (0..output_count.div_ceil(32)).map(move |at| (mask >> (32 * at)) as u32);
    let masks = masks[first..].iter().flat_map(|&mask| words(mask));
    [input_count, output_count].into_iter().chain(masks).collect()
}

impl Program {
    /// The tables of `dx.viewIdState`: one for each stream, then one for the third signature.
    pub fn dependency_tables(&self) -> impl Iterator<Item = DependencyTable<'_>> {
        let (&inputs, mut rest) = self.dependencies.split_first().unwrap_or((&0, &[]));
        let mut first_outputs = None;
        std::iter::from_fn(move || {
            let count = *rest.split_off_first()?;
            // A domain shader's second table leads from its patch constants to its outputs.
            let reversed = first_outputs.replace(count).filter(|_| self.stage == Stage::Domain);
            let (inputs, outputs) = reversed.map_or((inputs, count), |outputs| (count, outputs));
            let words = outputs.div_ceil(32) as usize;
            let has_view = self.flags.contains(ShaderFlags::VIEW_ID) && reversed.is_none();
            let view_mask = rest.split_off(..if has_view { words } else { 0 })?;
            let masks = rest.split_off(..words.checked_mul(inputs as usize)?)?;
            Some(DependencyTable { inputs, outputs, view_mask, masks })
        })
    }
}

/// Which of some outputs depend on the view, and on each of some inputs.
#[derive(Default)]
pub struct DependencyTable<'a> {
    pub inputs: u32,
    pub outputs: u32,
    pub view_mask: &'a [u32],
    /// A mask of outputs for each input.
    pub masks: &'a [u32],
}

/// One more than the last scalar of a signature, which counts four to a row.
fn scalar_count(signature: &Signature) -> u32 {
    let ends = signature.elements.iter().filter_map(|element| {
        let (row, column) = element.start?;
        let last_row = row.saturating_add(element.rows).clamp(1, u128::BITS / 4) - 1;
        Some(4 * last_row + u32::from(column.saturating_add(element.columns).min(4)))
    });
    ends.max().unwrap_or(0)
}

/// The scalars that an access with the operands `[id, row, column, ..]` may touch.
fn scalars(cx: &Context, signature: &Signature, operands: &[Value]) -> u128 {
    let number = |index: usize| cx.constants.bits(operands[index].as_const()?);
    let Some(element) = number(0).and_then(|id| signature.elements.get(id as usize)) else {
        return 0;
    };
    let Some((first_row, first_column)) = element.start else { return 0 };
    let column = u64::from(first_column) + number(2).unwrap_or(0);
    let rows = number(1).map_or(0..element.rows.min(32).into(), |row| row..row + 1);
    let bits = rows.map(|row| 4 * (u64::from(first_row) + row) + column);
    bits.filter(|&bit| bit < u128::BITS.into()).fold(0, |mask, bit| mask | 1 << bit)
}

/// Nodes are numbered: instructions, then blocks, variables, and one for unknown memory. The
/// contents of a local are the node of its `alloca`.
struct Graph<'a> {
    body: &'a Body,
    node_count: usize,
    /// From a node to one that depends on it.
    edges: Vec<(u32, u32)>,
}

impl<'a> Graph<'a> {
    fn new(cx: &Context, body: &'a Body) -> Self {
        let node_count = body.inst_count() + body.blocks.len() + cx.globals.len() + 1;
        let mut graph = Self { body, node_count, edges: Vec::with_capacity(2 * node_count) };
        let cfg = Cfg::new(body);
        let is_straight = cfg.order().len() == 1;
        if !is_straight {
            graph.add_control(&cfg);
        }
        let mut objects = Vec::new();
        for &block in cfg.order() {
            for &inst in &body.blocks[block] {
                if !is_straight {
                    graph.add(graph.block(block), inst.index());
                }
                graph.add_operands(inst);
                objects.extend(graph.add_memory(cx, inst));
            }
        }
        let unknown = node_count - 1;
        if objects.contains(&unknown) {
            for object in objects {
                graph.add(object, unknown);
                graph.add(unknown, object);
            }
        }
        graph
    }

    fn add(&mut self, from: usize, to: usize) {
        self.edges.push((from as u32, to as u32));
    }

    fn block(&self, block: Block) -> usize {
        self.body.inst_count() + block.index()
    }

    fn add_operands(&mut self, inst: Inst) {
        for operand in self.body.operands(inst) {
            if let Some(source) = operand.as_inst() {
                self.add(source.index(), inst.index());
            } else if let Some(source) =
                operand.as_block().filter(|_| self.body[inst].op == Op::Phi)
            {
                self.add(self.block(source), inst.index());
            }
        }
    }

    /// Links an access with the object that it touches, which it returns.
    fn add_memory(&mut self, cx: &Context, inst: Inst) -> Option<usize> {
        let (body, op) = (self.body, self.body[inst].op);
        if !matches!(op, Op::Load | Op::Store | Op::AtomicRmw(_) | Op::CmpXchg) {
            return None;
        }
        let pointer = body.operands(inst)[0];
        let is_step = |inst: &Inst| matches!(body[*inst].op, Op::Gep(_) | Op::Cast(_));
        let base = pointer.as_inst().filter(is_step).map_or(pointer, |it| body.operands(it)[0]);
        let local = base.as_inst().filter(|&it| matches!(body[it].op, Op::Alloca(_)));
        let object = match (local, variable_behind(cx, body, pointer)) {
            (Some(local), _) => local.index(),
            (_, Some(global)) => body.inst_count() + body.blocks.len() + global.index(),
            _ => self.node_count - 1,
        };
        self.add(object, inst.index());
        if op != Op::Load {
            self.add(inst.index(), object);
        }
        Some(object)
    }

    /// Makes each block depend on the branches that decide whether it runs.
    fn add_control(&mut self, cfg: &Cfg) {
        let body = self.body;
        let post_dominators = post_dominators(body, cfg);
        let mut decided_by = body.block_table(None);
        for &block in cfg.order() {
            for target in body.successors(block) {
                let mut next = Some(target);
                while let Some(decided) = next.filter(|_| next != post_dominators[block]) {
                    if decided_by[decided].replace(block) == Some(block) {
                        break;
                    }
                    self.add(body.terminator(block).index(), self.block(decided));
                    next = post_dominators[decided];
                }
            }
        }
    }

    /// The sources of every node, given those that each instruction has by itself.
    fn propagate(mut self, own: impl Fn(Inst) -> Sources) -> Vec<Sources> {
        const END: u32 = u32::MAX;
        // Chains the edges that leave each node through their first halves.
        let mut first_edge = vec![END; self.node_count];
        for (index, (from, _)) in (0..).zip(&mut self.edges) {
            *from = std::mem::replace(&mut first_edge[*from as usize], index);
        }
        let mut sources = vec![Sources::default(); self.node_count];
        let mut pending = std::collections::BinaryHeap::new();
        let mut is_pending = vec![false; self.node_count];
        for inst in self.body.insts().filter(|inst| sources[inst.index()].absorb(own(*inst))) {
            pending.push(std::cmp::Reverse(inst.index()));
        }
        // Low numbers first: that is roughly the order of the code, so few nodes are met twice.
        while let Some(std::cmp::Reverse(node)) = pending.pop() {
            is_pending[node] = false;
            let (mut edge, flowing) = (first_edge[node], sources[node]);
            while let Some(&(next, to)) = self.edges.get(edge as usize) {
                let to = to as usize;
                if sources[to].absorb(flowing) && !std::mem::replace(&mut is_pending[to], true) {
                    pending.push(std::cmp::Reverse(to));
                }
                edge = next;
            }
        }
        sources
    }
}

/// Each block's immediate post-dominator; none where that is the exit, or no exit is reached.
fn post_dominators(body: &Body, cfg: &Cfg) -> SecondaryMap<Block, Option<Block>> {
    let is_exit = |block: &&Block| body.successors(**block).next().is_none();
    let mut stack: Vec<_> = cfg.order().iter().filter(is_exit).map(|&it| (it, false)).collect();
    let (mut postorder, mut numbers) = (Vec::new(), body.block_table(None));
    while let Some((block, is_finished)) = stack.pop() {
        if is_finished {
            numbers[block] = Some(postorder.len());
            postorder.push(block);
        } else if numbers[block].is_none() {
            numbers[block] = Some(0);
            stack.push((block, true));
            stack.extend(cfg.predecessors(block).iter().map(|&source| (source, false)));
        }
    }
    let (mut parents, mut is_known) = (body.block_table(None), body.block_table(false));
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in postorder.iter().rev() {
            let meet = |mut a: Option<Block>, mut b: Option<Block>| {
                while a != b {
                    let deeper = if numbers[a?] < numbers[b?] { &mut a } else { &mut b };
                    *deeper = parents[(*deeper)?];
                }
                a
            };
            let targets = body.successors(block).filter(|&target| is_known[target]);
            let parent = targets.map(Some).reduce(meet).flatten();
            changed |= !is_known[block] || parents[block] != parent;
            (parents[block], is_known[block]) = (parent, true);
        }
    }
    parents
}
