//! Gives booleans their own phis. Front ends keep them in memory as wider integers.

use dxilc_ir::{CastOp, Inst, IntPredicate, Op, SecondaryMap, Type, Value};

use crate::edit::Editor;

/// Narrows each phi that only ever holds a boolean, if any such phi is read as one.
pub(crate) fn narrow_flags(ed: &mut Editor) {
    let narrowed = |inst: Inst| match (ed.body[inst].op, ed.body.operands(inst)) {
        (Op::Cast(CastOp::Trunc), &[word]) | (Op::ICmp(IntPredicate::Ne), &[word, Value::ZERO]) => {
            Some((inst, as_phi(ed, word).filter(|_| ed.body[inst].ty == Type::I1)?))
        }
        _ => None,
    };
    let reads: Vec<(Inst, Inst)> = ed.body.insts().filter_map(narrowed).collect();
    if reads.is_empty() {
        return;
    }
    // Each phi that the reads depend on, with the others that take its value.
    let mut users = SecondaryMap::<Inst, Option<Vec<Inst>>>::new();
    let mut pending: Vec<_> = reads.iter().map(|&(_, phi)| (phi, None)).collect();
    let mut wide = Vec::new();
    while let Some((phi, user)) = pending.pop() {
        if users[phi].is_none() {
            for (value, _) in ed.body.incoming(phi) {
                match as_phi(ed, value) {
                    Some(source) => pending.push((source, Some(phi))),
                    None => wide.extend(as_flag(ed, value).is_none().then_some(phi)),
                }
            }
        }
        users[phi].get_or_insert_default().extend(user);
    }
    while let Some(phi) = wide.pop() {
        wide.extend(users[phi].take().unwrap_or_default());
    }

    let mut narrow = SecondaryMap::<Inst, Option<Inst>>::new();
    for block in ed.body.layout.clone() {
        let phis: Vec<Inst> =
            ed.body.phis(block).iter().copied().filter(|&it| users[it].is_some()).collect();
        for &phi in &phis {
            ed.origin = ed.body[phi].origin;
            narrow[phi] = Some(ed.create(Op::Phi, Type::I1, &ed.operands(phi)));
        }
        ed.body.blocks[block].splice(..0, phis.iter().filter_map(|&it| narrow[it]));
    }
    for &phi in narrow.values().flatten() {
        for index in (0..ed.body.operands(phi).len()).step_by(2) {
            let value = ed.body.operands(phi)[index];
            let flag = as_phi(ed, value).and_then(|it| narrow[it]).map(Value::from);
            ed.body.operands_mut(phi)[index] = flag.or(as_flag(ed, value)).unwrap_or(value);
        }
    }
    for (read, phi) in reads {
        narrow[phi].inspect(|&flag| ed.body.replace(read, flag.into()));
    }
    ed.body.sweep();
}

fn as_phi(ed: &Editor, value: Value) -> Option<Inst> {
    value.as_inst().filter(|&it| ed.body[it].op == Op::Phi)
}

/// The boolean of which a value is the wider form.
fn as_flag(ed: &Editor, value: Value) -> Option<Value> {
    match ed.definition(value) {
        Some((Op::Cast(CastOp::ZExt), &[flag])) if ed.ty(flag) == Type::I1 => Some(flag),
        _ => ed.bits(value).filter(|&bits| bits <= 1).map(|bits| (bits == 1).into()),
    }
}
