//! Expands intrinsics and leaves all other code as it is, for passes that run on their own.

use dxilc_ir::{EntityRef, Inst, Op, Result, Type, Value};

use super::{Scalarizer, is_compound, put_together};
use crate::edit::Editor;
use crate::intrinsics::Intrinsics;

/// Gives the values that must stay even if nothing uses them.
pub(crate) fn expand_intrinsics_only(
    ed: &mut Editor,
    intrinsics: &mut Intrinsics,
) -> Result<Vec<Value>> {
    let mut scalarizer = Scalarizer::new(intrinsics);
    let (mut pinned, first_new) = (Vec::new(), ed.body.inst_count());
    ed.rewrite_all(|ed, inst| {
        let (op, ty, operands) = (ed.body[inst].op, ed.body[inst].ty, ed.operands(inst));
        let first = operands.first().copied();
        let is_in_resource =
            first.is_some_and(|it| ed.element_handle(ed.address(it).root).is_some());
        let is_split =
            first.and_then(Value::as_inst).is_some_and(|it| scalarizer.spans[it].is_some());
        let lanes = match op {
            Op::Call(callee) if scalarizer.intrinsics.becomes_ops(ed.cx, callee) => {
                ed.drop_token(inst);
                let lanes = scalarizer.expand_call(ed, inst);
                let is_status = |it: &Value| lanes.len() > 1 && ed.ty(*it) == Type::I1;
                pinned.extend(lanes.iter().filter(|it| !is_status(it)));
                lanes
            }
            Op::ExtractValue(_) | Op::ExtractElement if is_split => {
                let lanes = scalarizer.split(ed, op, ty, &operands);
                pinned.extend_from_slice(&lanes);
                lanes
            }
            Op::Load if is_in_resource && is_compound(ed, ty) => {
                scalarizer.load(ed, inst, operands[0])
            }
            Op::Gep(_) | Op::Store if is_in_resource => return scalarizer.visit(ed, inst),
            _ => {
                pinned.push(inst.into());
                return ed.keep(inst);
            }
        };
        if ty != Type::VOID {
            let whole = put_together(ed, ty, &mut lanes.iter().copied());
            ed.body.replace(inst, whole);
            if let Some(whole) = whole.as_inst().filter(|it: &Inst| it.index() >= first_new) {
                ed.body.inst_names[whole] = ed.body.inst_names[inst];
                if is_compound(ed, ty) {
                    scalarizer.record(ed, whole, &lanes);
                }
            }
        }
    })?;
    Ok(pinned)
}
