//! From the input's functions to one reducible body for each entry and export.

mod boundary;
mod by_value;
mod cbuffers;
mod convergence;
mod import;
mod inline;
mod irreducible;

use dxilc_ir::{Body, Error, Func, Limits, Module, Op, Origin, Result, SecondaryMap};

use self::cbuffers::CBufferMembers;
use crate::edit::{Editor, Shared};
use crate::intrinsics::Intrinsics;
use crate::roots::Root;

/// What is known of a function once all that it calls has been imported.
#[derive(Clone, Copy, Default)]
struct Summary {
    is_started: bool,
    is_done: bool,
    /// Instructions, after inlining.
    size: usize,
    has_wave_ops: bool,
    has_calls: bool,
    is_root: bool,
}

/// Gives the body of each root, with its constructors called first and every call
/// inlined. The module is left without code.
pub(crate) fn flatten(
    module: &mut Module,
    shared: &mut Shared,
    intrinsics: &mut Intrinsics,
    roots: &[Root],
) -> Result<Vec<Body>> {
    let members = CBufferMembers::new(module, &mut shared.layouts);
    let limit = shared.target.limits.instructions;
    let mut summaries = SecondaryMap::<Func, Summary>::with_capacity(module.cx.functions.len());
    let starts = roots.iter().flat_map(|root| root.constructors.iter().chain([&root.func]));
    for func in callees_first(module, starts.copied(), &mut summaries)? {
        let mut summary = Summary { size: module.bodies[func].inst_count(), ..summaries[func] };
        let origin = module.cx.functions[func].origin;
        let mut ed = Editor::new(&mut module.cx, &mut module.bodies[func], shared);
        by_value::copy_values(&mut ed, func);
        by_value::copy_shared_values(&mut ed)?;
        if ed.target.is_library() {
            boundary::state_sizes(&mut ed, func);
            boundary::copy_arguments(&mut ed, |ed, callee| {
                !summaries[callee].is_done && !intrinsics.is_known(ed.cx, callee)
            })?;
        }
        let mut wave_ops = Vec::new();
        for &block in &ed.body.layout {
            for &inst in &ed.body.blocks[block] {
                let is_wave_op = match ed.body[inst].op {
                    Op::Call(callee) if summaries[callee].is_done => {
                        summary.size = summary.size.saturating_add(summaries[callee].size);
                        summary.has_calls = true;
                        summaries[callee].has_wave_ops
                    }
                    Op::Call(callee) => intrinsics.is_wave_op(ed.cx, callee),
                    Op::Dx(op, _) => op.depends_on_active_lanes(),
                    _ => false,
                };
                wave_ops.extend(is_wave_op.then_some((block, inst)));
            }
        }
        Limits::check(summary.size, limit, "instructions", origin)?;
        summary.has_wave_ops = !wave_ops.is_empty();
        summaries[func] = summary;
        let ties = convergence::find_ties(&ed, &wave_ops);
        import::import(&mut ed, &members, intrinsics)?;
        if ed.target.is_clang_hlsl {
            crate::clang::repair(&mut ed, func)?;
        }
        convergence::tie(&mut ed, &ties);
    }

    let mut bodies = Vec::new();
    let mut total = 0usize;
    for Root { func: root, constructors: first, .. } in roots {
        let origin = module.cx.functions[*root].origin;
        total = first.iter().chain([root]).fold(total, |sum, &it| sum + summaries[it].size);
        Limits::check(total, limit, "instructions", origin)?;
        let mut body = match roots.len() {
            1 => std::mem::take(&mut module.bodies[*root]),
            _ => module.bodies[*root].clone(),
        };
        summaries[*root].is_root = true;
        // Splitting vectors and lowering accesses add about as much again.
        body.reserve(2 * summaries[*root].size);
        let mut ed = Editor::new(&mut module.cx, &mut body, shared);
        let call = |&func: &Func| ed.create(Op::Call(func), dxilc_ir::Type::VOID, &[]);
        let calls: Vec<_> = first.iter().map(call).collect();
        ed.prepend(calls);
        if summaries[*root].has_calls || !first.is_empty() {
            inline::inline_all(&mut ed, &module.bodies);
        }
        irreducible::make_reducible(&mut ed)?;
        bodies.push(body);
    }
    for func in module.cx.functions.keys() {
        let is_root = summaries[func].is_root;
        module.cx.functions[func].removed |= !is_root && module.is_defined(func);
    }
    module.bodies.clear();
    Ok(bodies)
}

/// The defined functions that `starts` reach, each after those that it calls.
fn callees_first(
    module: &Module,
    starts: impl Iterator<Item = Func>,
    summaries: &mut SecondaryMap<Func, Summary>,
) -> Result<Vec<Func>> {
    enum Step {
        Enter(Func, Origin),
        Leave(Func),
    }
    let mut order = Vec::new();
    let mut steps: Vec<_> = starts.map(|func| Step::Enter(func, Origin::default())).collect();
    while let Some(step) = steps.pop() {
        match step {
            Step::Leave(func) => {
                summaries[func].is_done = true;
                order.push(func);
            }
            Step::Enter(func, _) if summaries[func].is_done => {}
            Step::Enter(func, call) if summaries[func].is_started => {
                let name = module.cx.function_name(func);
                return Err(Error::new(call, format!("`{name}` is recursive, which DXIL forbids")));
            }
            Step::Enter(func, _) => {
                summaries[func].is_started = true;
                steps.push(Step::Leave(func));
                let body = &module.bodies[func];
                steps.extend(body.insts().filter_map(|inst| match body[inst].op {
                    Op::Call(callee) if module.is_defined(callee) => {
                        Some(Step::Enter(callee, body[inst].origin))
                    }
                    _ => None,
                }));
            }
        }
    }
    Ok(order)
}
