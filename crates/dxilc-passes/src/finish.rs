//! The last touches that make a body what DXIL wants.

use dxilc_ir::{
    Block, Cfg, ConstKind, Dominators, Global, GlobalVariable, Inst, Linkage, Loops, Notes, Op,
    Result, Type, Value,
};
use dxilc_spec::DxOp;

use crate::edit::{Census, Editor};
use crate::resources::HandleMaker;

/// Cuts the ties of the blocks that are in their loops without them, or whose loops are gone.
pub(crate) fn cut_needless_ties(ed: &mut Editor) {
    if !ed.has(Census::TIES) {
        return;
    }
    let ties: Vec<(Block, Block)> =
        ed.body.layout.iter().filter_map(|&it| Some((it, ed.tie_target(it)?))).collect();

    let branches: Vec<_> =
        ties.iter().map(|it| ed.body.terminator(it.0)).map(|it| (it, ed.operands(it))).collect();
    for (branch, operands) in &branches {
        ed.body.operands_mut(*branch)[2] = operands[1];
    }
    let cfg = Cfg::new(ed.body);
    let loops = Loops::new(ed.body, &cfg, &Dominators::new(ed.body, &cfg));
    for ((block, header), (branch, operands)) in ties.into_iter().zip(branches) {
        let headed = loops.innermost(header).filter(|&id| loops.header(id) == header);
        if headed.is_some_and(|id| !loops.contains(id, block)) {
            ed.body.set_operands(branch, &operands);
        } else if let Some(rest) = operands[1].as_block() {
            ed.make_jump(branch, rest);
        }
    }
    ed.order_blocks();
}

/// `break_flag` is the module's variable for ties, once there is one.
pub(crate) fn finish(
    ed: &mut Editor,
    result: Type,
    mut handles: HandleMaker,
    break_flag: &mut Option<Global>,
) -> Result<()> {
    let is_straight = ed.body.layout.len() == 1;
    let cfg = (!is_straight).then(|| Cfg::new(ed.body));
    if let Some(cfg) = cfg.as_ref().filter(|cfg| cfg.has_cycles()) {
        let loops = Loops::new(ed.body, cfg, &Dominators::new(ed.body, cfg));
        ed.body.layout = loops.order().to_vec();
    }
    let (mut always, mut prologue) = (None, Vec::new());
    let goes_back = |ed: &Editor, to: &Value| {
        cfg.as_ref().zip(to.as_block()).is_some_and(|(cfg, to)| cfg.is_retreating(ed.block, to))
    };
    ed.rewrite_all(|ed, inst| {
        for index in 0..ed.body.operands(inst).len() {
            finish_operand(ed, inst, index);
        }
        match (ed.body[inst].op, ed.body.operands(inst)) {
            (Op::OpaqueTrue, _) => {
                let value =
                    *always.get_or_insert_with(|| read_break_flag(ed, break_flag, &mut prologue));
                return ed.body.replace(inst, value);
            }
            (op @ Op::Gep(_), operands) if operands.iter().all(|it| it.as_const().is_some()) => {
                let operands = operands.iter().filter_map(|it| it.as_const()).collect();
                let expression = ConstKind::Expr { op, inbounds: true, operands };
                let constant = ed.cx.constants.intern(ed.body[inst].ty, expression);
                return ed.body.replace(inst, constant.into());
            }
            (Op::Unreachable, _) => {
                let value = (result != Type::VOID).then(|| ed.cx.zero(result).into());
                ed.body[inst].op = Op::Return;
                ed.body.set_operands(inst, value.as_slice());
            }
            // A hint must not outlive its loop.
            (Op::Jump | Op::Branch | Op::Switch, operands)
                if ed.body[inst].notes != Notes::NONE
                    && !operands.iter().any(|it| goes_back(ed, it)) =>
            {
                ed.body[inst].notes = ed.cx.with_attachment(ed.body[inst].notes, "llvm.loop", None);
            }
            (Op::Cast(_), &[value])
                if ed.width(ed.body[inst].ty) == 0 || ed.width(ed.ty(value)) == 0 =>
            {
                ed.refuse(Type::I32, "DXIL cannot mix pointers or resources with other data");
            }
            (Op::Dx(op, _), _) => require_constants(ed, inst, op),
            _ => {}
        }
        handles.visit(ed, inst);
    })?;
    ed.prepend(handles.hoisted.into_iter().chain(prologue));
    cfg.inspect(|cfg| list_each_edge(ed, cfg));
    Ok(())
}

#[inline]
fn finish_operand(ed: &mut Editor, inst: Inst, index: usize) {
    let Some(constant) = ed.body.operands(inst)[index].as_const() else { return };
    let ty = ed.cx.constants[constant].ty;
    match ed.cx.constants[constant].kind {
        ConstKind::Poison => ed.body.operands_mut(inst)[index] = ed.cx.zero(ty).into(),
        ConstKind::Global(global) => ed.cx.globals[global].removed = false,
        _ => {}
    }
}

#[inline]
fn require_constants(ed: &mut Editor, inst: Inst, op: DxOp) {
    let (class, operands) = (op.info().class, ed.body.operands(inst));
    let is_lacking = |&at: &usize| class.must_be_constant(at) && operands[at].as_const().is_none();
    if let Some(at) = (0..operands.len()).find(is_lacking) {
        let name = class.params[at].0;
        ed.refuse(Type::I32, format!("`{name}` of `{}` must be a constant", op.name()));
    }
}

/// Drivers know DXC's way to say that a branch is always taken.
fn read_break_flag(ed: &mut Editor, flag: &mut Option<Global>, prologue: &mut Vec<Inst>) -> Value {
    let ty = ed.cx.types.array(Type::I32, 1);
    let flag = *flag.get_or_insert_with(|| {
        let (name, initializer) = (ed.cx.strings.intern("dx.break.cond"), Some(ed.cx.zero(ty)));
        let plain = GlobalVariable::new(name, ty, 0);
        ed.cx.globals.push(GlobalVariable {
            initializer,
            constant: true,
            linkage: Linkage::Internal,
            ..plain
        })
    });
    let operands = [ed.cx.global_address(flag), ed.cx.i32(0), ed.cx.i32(0)].into();
    let first = ed
        .cx
        .constants
        .intern(Type::PTR, ConstKind::Expr { op: Op::Gep(ty), inbounds: true, operands });
    let load = ed.create(Op::Load, Type::I32, &[first.into()]);
    let test =
        ed.create(Op::ICmp(dxilc_ir::IntPredicate::Eq), Type::I1, &[load.into(), Value::ZERO]);
    prologue.extend([load, test]);
    test.into()
}

/// LLVM's formats repeat a phi's entry for each case of a switch that leads to it.
fn list_each_edge(ed: &mut Editor, cfg: &Cfg) {
    let mut extra = rustc_hash::FxHashMap::<(Block, Block), usize>::default();
    for &block in cfg.order().iter().filter(|&&it| ed.body[ed.body.terminator(it)].op != Op::Jump) {
        let mut targets: smallvec::SmallVec<[Block; 4]> = ed.body.successors(block).collect();
        targets.sort_unstable();
        let repeated = targets.chunk_by(|a, b| a == b).filter(|run| run.len() > 1);
        extra.extend(repeated.map(|run| ((block, run[0]), run.len() - 1)));
    }
    for &block in cfg.order().iter().filter(|_| !extra.is_empty()) {
        for phi in ed.body.phis(block).to_vec() {
            let copies = |source| 1 + extra.get(&(source, block)).unwrap_or(&0);
            let edges = ed
                .body
                .incoming(phi)
                .flat_map(|it| std::iter::repeat_n([it.0, it.1.into()], copies(it.1)));
            ed.body.set_operands(phi, &edges.flatten().collect::<Vec<_>>());
        }
    }
}
