//! Shrinks a shader for as long as it stays interesting.

use std::collections::HashSet;

use dxilc_ir::{Block, Body, Cfg, Const, ConstKind, Func, Inst, InstData, Module, Op, Type, Value};

use crate::differential::read;

#[derive(Clone, Copy)]
enum Edit {
    /// Drops an instruction; its users get zero.
    Zero,
    /// An instruction's users get this operand of it, or a terminator always goes there.
    Operand(usize),
}

/// The smallest variant found of `source`, which must itself be interesting.
pub fn reduce(source: &str, mut is_interesting: impl FnMut(&str) -> bool) -> String {
    let mut best = source.to_string();
    loop {
        let before = best.len();
        let mut span = sites(&best).len().div_ceil(4).max(1);
        while span > 1 {
            sweep(&mut best, Edit::Zero, span, &mut is_interesting);
            span /= 3;
        }
        for edit in
            [Edit::Zero, Edit::Operand(1), Edit::Operand(2), Edit::Operand(0), Edit::Operand(3)]
        {
            sweep(&mut best, edit, 1, &mut is_interesting);
        }
        if best.len() >= before {
            return best;
        }
    }
}

fn sites(source: &str) -> Vec<(Func, Inst)> {
    read(source.as_bytes()).map(|module| sites_of(&module)).unwrap_or_default()
}

fn sites_of(module: &Module) -> Vec<(Func, Inst)> {
    module
        .definitions()
        .flat_map(|func| module.bodies[func].insts().map(move |inst| (func, inst)))
        .collect()
}

/// Tries an edit on each run of `span` instructions, from the last to the first.
fn sweep(
    best: &mut String,
    edit: Edit,
    span: usize,
    is_interesting: &mut impl FnMut(&str) -> bool,
) {
    let mut end = usize::MAX;
    while let Ok(module) = read(best.as_bytes()) {
        let sites = sites_of(&module);
        end = end.min(sites.len());
        let smaller = std::iter::from_fn(|| {
            let run = &sites[end.checked_sub(1)?.saturating_sub(span - 1)..end];
            end -= run.len();
            Some(edited(&module, run, edit))
        });
        match smaller.flatten().find(|text| text != best && is_interesting(text)) {
            Some(text) => *best = text,
            None => return,
        }
    }
}

fn edited(module: &Module, sites: &[(Func, Inst)], edit: Edit) -> Option<String> {
    let mut module = module.clone();
    let applied = sites.iter().filter_map(|&(func, inst)| apply(&mut module, func, inst, edit));
    if applied.count() == 0 {
        return None;
    }
    for func in module.definitions().collect::<Vec<_>>() {
        tidy(&mut module.bodies[func]);
    }
    remove_unused(&mut module);
    Some(dxilc_llvm::print(&module))
}

fn apply(module: &mut Module, func: Func, inst: Inst, edit: Edit) -> Option<()> {
    let (cx, body) = (&mut module.cx, &mut module.bodies[func]);
    let InstData { op, ty, origin, .. } = body[inst];
    let is_data = cx.types.bits(ty).is_some() || cx.types.member_count(ty).is_some();
    match edit {
        Edit::Operand(index) => {
            let operand = *body.operands(inst).get(index)?;
            if op.is_terminator() && op != Op::Jump && operand.as_block().is_some() {
                body.redefine(inst, InstData::new(Op::Jump, Type::VOID, origin), &[operand]);
            } else if body.type_of(cx, operand) == ty && operand != inst.into() {
                body.replace(inst, operand);
            } else {
                return None;
            }
        }
        Edit::Zero if is_data => body.replace(inst, cx.zero(ty).into()),
        Edit::Zero => {
            let is_used = body.insts().any(|user| body.operands(user).contains(&inst.into()));
            (!op.is_terminator() && !is_used).then(|| body.remove(inst))?;
        }
    }
    Some(())
}

/// Drops unreachable blocks and the edges that are gone from phis, and joins straight lines.
fn tidy(body: &mut Body) {
    body.sweep();
    let cfg = Cfg::new(body);
    body.layout.retain(|&block| cfg.is_reachable(block));
    for block in body.layout.clone() {
        for phi in body.phis(block).to_vec() {
            let kept =
                body.incoming(phi).filter(|(_, from)| cfg.predecessors(block).contains(from));
            let operands: Vec<Value> =
                kept.flat_map(|(value, from)| [value, from.into()]).collect();
            body.set_operands(phi, &operands);
        }
    }
    for &block in cfg.order().iter().rev() {
        if let &[before] = cfg.predecessors(block)
            && body[body.terminator(before)].op == Op::Jump
            && body.phis(block).is_empty()
        {
            absorb(body, before, block);
        }
    }
}

fn absorb(body: &mut Body, before: Block, block: Block) {
    let insts = std::mem::take(&mut body.blocks[block]);
    body.blocks[before].pop();
    body.blocks[before].extend(insts);
    body.layout.retain(|&other| other != block);
    for inst in body.insts().collect::<Vec<_>>() {
        let mentions = body.operands_mut(inst).iter_mut().filter(|it| **it == block.into());
        mentions.for_each(|operand| *operand = before.into());
    }
}

/// Removes functions and variables that nothing mentions. `hlsl.cbs` mentions cbuffers'.
fn remove_unused(module: &mut Module) {
    let (mut called, mut mentioned) = (HashSet::new(), HashSet::new());
    let mut constants: Vec<Const> =
        module.cx.metadata.iter().filter_map(|(md, _)| module.cx.md_as_const(md)).collect();
    for (func, inst) in sites_of(module) {
        let body = &module.bodies[func];
        constants.extend(body.operands(inst).iter().filter_map(|operand| operand.as_const()));
        if let Op::Call(callee) = body[inst].op {
            called.insert(callee);
        }
    }
    while let Some(constant) = constants.pop() {
        match &module.cx.constants[constant].kind {
            &ConstKind::Global(global) => drop(mentioned.insert(global)),
            ConstKind::Expr { operands, .. } => constants.extend(operands),
            _ => {}
        }
    }
    for func in module.cx.functions.keys() {
        let is_entry =
            module.cx.string_attribute(module.cx.functions[func].notes, "hlsl.shader").is_some();
        module.cx.functions[func].removed = !is_entry && !called.contains(&func);
    }
    for (global, variable) in module.cx.globals.iter_mut() {
        variable.removed =
            !mentioned.contains(&global) && variable.linkage != dxilc_ir::Linkage::Appending;
    }
}
