//! Brings a function into the form that the passes share: byte offsets in place of
//! `getelementptr`, no constant expressions or tokens, and poison for every undefined value.

use dxilc_ir::{
    Block, CastOp, Cfg, ConstKind, Inst, InstFlags, Notes, Op, Result, SecondaryMap, Type,
};

use super::cbuffers::CBufferMembers;
use crate::edit::{Editor, Values};
use crate::intrinsics::Intrinsics;

pub(super) fn import(
    ed: &mut Editor,
    members: &CBufferMembers,
    intrinsics: &mut Intrinsics,
) -> Result<()> {
    let mut order = ed.body.layout.clone();
    let mut phis = Vec::new();
    let cfg = (order.len() > 1).then(|| Cfg::new(ed.body));
    if let Some(cfg) = &cfg {
        order = cfg.order().to_vec();
        ed.body.layout.clone_from(&order);
    }
    let (mut locals, entry) = (Vec::new(), ed.body.entry());
    let mut kept_flags = InstFlags::VOLATILE | InstFlags::PRECISE;
    kept_flags.set(InstFlags::FAST, !ed.target.strict_floats);
    ed.rewrite(&order, |ed, inst| {
        let op = ed.body[inst].op;
        ed.drop_token(inst);
        ed.body[inst].flags &= kept_flags;
        // Branches keep their hints, and calls the alignments of their pointers.
        if !op.is_terminator() && !matches!(op, Op::Call(_)) {
            ed.body[inst].notes = Notes::NONE;
        }
        match op {
            Op::Call(callee) if intrinsics.is_ignored(ed.cx, callee) => {
                let nothing = ed.poison(ed.body[inst].ty);
                return ed.body.replace(inst, nothing);
            }
            Op::Phi => {
                phis.push(inst);
                return ed.keep(inst);
            }
            _ => {}
        }
        for index in 0..ed.body.operands(inst).len() {
            if let Some(constant) = ed.body.operands(inst)[index].as_const()
                && !(matches!(op, Op::Dx(..)) && ed.cx.constants[constant].kind == ConstKind::Undef)
            {
                let value = members.expand(ed, constant);
                ed.body.operands_mut(inst)[index] = value;
            }
        }
        match op {
            Op::Alloca(ty) => {
                fix_size(ed, inst, ty);
                if ed.block == entry { ed.keep(inst) } else { locals.push(inst) }
            }
            Op::Gep(_) | Op::Freeze | Op::Cast(CastOp::Bitcast | CastOp::AddrSpace) => {
                let (ty, operands) = (ed.body[inst].ty, ed.operands(inst));
                match ed.restate(op, ty, &operands) {
                    Some(value) => ed.body.replace(inst, value),
                    None => ed.keep(inst),
                }
            }
            _ => ed.keep(inst),
        }
    })?;
    ed.prepend(locals);
    if let Some(cfg) = cfg {
        import_phis(ed, &cfg, &phis, members);
    }
    ed.check()
}

/// Lists each reachable predecessor once.
fn import_phis(ed: &mut Editor, cfg: &Cfg, phis: &[Inst], members: &CBufferMembers) {
    let mut listed_in = SecondaryMap::<Block, Option<Inst>>::new();
    for &phi in phis {
        let mut operands = Values::new();
        ed.origin = ed.body[phi].origin;
        for (mut value, source) in ed.body.incoming(phi).collect::<Vec<_>>() {
            if !cfg.is_reachable(source) || listed_in[source].replace(phi) == Some(phi) {
                continue;
            }
            if let Some(constant) = value.as_const() {
                value = ed.at_end_of(source, |ed| members.expand(ed, constant));
            }
            operands.extend([value, source.into()]);
        }
        ed.body.set_operands(phi, &operands);
    }
}

/// Makes a local's count part of its type.
fn fix_size(ed: &mut Editor, alloca: Inst, element: Type) {
    let count = ed.bits(ed.body.operands(alloca)[0]);
    let Some(count) = count.map(|count| u32::try_from(count).unwrap_or(u32::MAX)) else {
        ed.refuse(element, "the size of a local variable must be constant");
        return;
    };
    let ty = if count == 1 { element } else { ed.cx.types.array(element, count) };
    let (one, size) = (ed.i32(1), ed.size(ty));
    ed.is_within(size as usize, ed.target.limits.object_bytes, "object_bytes");
    ed.body[alloca].op = Op::Alloca(ty);
    ed.body.set_operands(alloca, &[one]);
}
