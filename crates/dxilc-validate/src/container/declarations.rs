//! The rules on declarations that a compile makes only after validation, or leaves out.

use dxilc_ir::{AttributeTarget, Func, Module, Op, SecondaryMap};

use crate::Rule;
use crate::checker::Checker;
use crate::describe::Place;

/// The ops that `unreachable` may follow.
const ENDING_OPS: [&str; 2] = ["dx.op.ignoreHit", "dx.op.acceptHitAndEndSearch"];

fn ops(module: &Module) -> impl Iterator<Item = Op> {
    module.bodies.values().flat_map(|body| body.insts().map(|inst| body[inst].op))
}

/// The functions that code calls, which raising its ops then hides.
pub(super) fn called_functions(module: &Module) -> SecondaryMap<Func, bool> {
    let mut is_called = SecondaryMap::with_capacity(module.cx.functions.len());
    ops(module).for_each(|op| {
        if let Op::Call(callee) = op {
            is_called[callee] = true;
        }
    });
    is_called
}

pub(super) fn check(checker: &Checker, was_called: &SecondaryMap<Func, bool>) {
    let cx = checker.cx;
    for (func, function) in cx.functions.iter() {
        let (name, subject) = (cx.function_name(func), checker.at(Place::Function(func)));
        subject.require(!name.starts_with("llvm.dbg."), Rule::DeclDxilFnExtern);
        let is_used = was_called[func] || !name.starts_with("dx.op.");
        subject.require(is_used, Rule::DeclUsedExternalFunction);
        let may_return =
            || cx.attribute(function.notes, AttributeTarget::Function, "noreturn").is_none();
        if ENDING_OPS.contains(&name) && may_return() {
            let detail = "`unreachable` must follow an op that is `noreturn`";
            subject.require_that(
                !ops(checker.module).any(|op| op == Op::Unreachable),
                Rule::InstrAllowed,
                detail,
            );
        }
    }
}
