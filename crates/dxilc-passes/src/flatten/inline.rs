//! Inlines every call, from the top down, so that each instruction is copied once.

use dxilc_ir::{Block, Body, Func, Inst, Op, SecondaryMap, Type, Value};

use crate::edit::Editor;
use crate::trace;

enum Step {
    Inst(Inst),
    /// Go on in a block of its own.
    Start(Block),
    /// The current block holds the terminator that this one had.
    End(Block),
}

pub(super) fn inline_all(ed: &mut Editor, bodies: &SecondaryMap<Func, Body>) {
    let mut steps = Vec::new();
    let (entry, blocks) = (ed.body.entry(), std::mem::take(&mut ed.body.layout));
    for &block in blocks.iter().rev() {
        schedule(ed.body, block, &mut steps);
        steps.push(Step::Start(block));
    }
    let mut ends_in = SecondaryMap::<Block, Option<Block>>::new();
    let mut locals = Vec::new();
    while let Some(step) = steps.pop() {
        match step {
            Step::Start(block) => {
                ed.body.layout.push(block);
                ed.block = block;
            }
            Step::End(block) => ends_in[block] = Some(ed.block),
            Step::Inst(inst) => match ed.body[inst].op {
                Op::Call(callee) if !bodies[callee].layout.is_empty() => {
                    expand(ed, inst, &bodies[callee], &mut steps);
                }
                Op::Alloca(_) if ed.block != entry => locals.push(inst),
                _ => ed.keep(inst),
            },
        }
    }
    ed.prepend(locals);
    ed.body.sweep();
    ed.settle_phis(&ed.body.layout.clone(), |source| ends_in[source].unwrap_or(source));
}

fn schedule(body: &mut Body, block: Block, steps: &mut Vec<Step>) {
    steps.push(Step::End(block));
    steps.extend(body.blocks[block].drain(..).rev().map(Step::Inst));
}

/// Schedules a copy of `callee` in place of `call`.
fn expand(ed: &mut Editor, call: Inst, callee: &Body, steps: &mut Vec<Step>) {
    ed.enter(call);
    let (arguments, ty) = (ed.operands(call), ed.body[call].ty);
    let copy = ed.body.absorb(callee);
    let copy_inst = |inst: Inst| copy(inst.into()).as_inst().unwrap_or(inst);
    let copy_block = |block: Block| copy(block.into()).as_block().unwrap_or(block);
    for (&param, argument) in callee.params.iter().zip(arguments) {
        ed.body.replace(copy_inst(param), argument);
    }
    trace::inline(ed, callee, copy);

    let is_exit = |block: &Block| callee[callee.terminator(*block)].op == Op::Return;
    let exits: Vec<Block> = callee.layout.iter().copied().filter(is_exit).collect();
    // A callee that ends in its only return runs on into the rest of the caller's block.
    let runs_on = matches!(exits[..], [only] if callee.layout.last() == Some(&only));
    let after = (!runs_on).then(|| ed.body.create_block());
    let mut incoming = Vec::new();
    for exit in exits.into_iter().map(copy_block) {
        let ret = ed.body.terminator(exit);
        incoming.extend(ed.body.operands(ret).iter().flat_map(|&value| [value, exit.into()]));
        match after {
            Some(after) => {
                ed.body[ret].op = Op::Jump;
                ed.body.set_operands(ret, &[Value::from(after)]);
            }
            None => ed.body.remove(ret),
        }
    }
    match incoming[..] {
        _ if ty == Type::VOID => {}
        [] => {
            let nothing = ed.poison(ty);
            ed.body.replace(call, nothing);
        }
        [value, _] => ed.body.replace(call, value),
        _ => {
            ed.body[call].op = Op::Phi;
            ed.body.set_operands(call, &incoming);
            steps.push(Step::Inst(call));
        }
    }
    steps.extend(after.map(Step::Start));
    for (index, &block) in callee.layout.iter().enumerate().rev() {
        schedule(ed.body, copy_block(block), steps);
        steps.extend((index > 0).then(|| Step::Start(copy_block(block))));
    }
}
