//! The order of the passes.

use dxilc_dxil::Program;
use dxilc_ir::{Body, Context, Error, Func, Layouts, Module, Result, verify_body};

use crate::edit::Editor;
use crate::intrinsics::Intrinsics;
use crate::memory::{self, Objects, Origins, resolve_merges};
use crate::promote::{Stage, Statics, index_by_select, promote};
use crate::resources::Handles;
use crate::roots::find_roots;
use crate::simplify::{remove_dead_code, simplify};
use crate::{Level, Settings, Target, finish, flatten, integers, scalarize, unroll};

/// Promotion, folding and unrolling feed one another; this many rounds cover deep nests of loops.
const ROUNDS: u32 = 12;

/// Is told the name of each pass as it ends.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str);

/// Leaves a module with its entries and exports alone, each as legal scalar code in which DXIL's
/// ops are instructions. Adds the resources that they use to the program.
pub fn legalize(
    module: &mut Module,
    program: &mut Program,
    settings: &Settings,
    observer: Observer,
) -> Result<()> {
    let level =
        if program.options.disable_optimizations { Level::Legalize } else { Level::Optimize };
    let target = Target::new(module, program, settings, level);
    let (mut layouts, mut intrinsics) = (Layouts::new(&module.cx), Intrinsics::default());
    let roots = find_roots(module, program);
    let bodies = flatten::flatten(module, &mut layouts, &target, &mut intrinsics, &roots)?;
    let functions = roots.iter().map(|root| root.func).zip(bodies).collect();
    let old_globals = module.cx.globals.len();
    let verify_each = settings.verify_each;
    let mut run = Runner { cx: &mut module.cx, layouts, target, functions, verify_each, observer };

    run.each("inline", |_, _| Ok(()))?;
    run.each("promote", |ed, _| promote(ed, Stage::Whole))?;
    run.each("scalarize", |ed, _| scalarize::scalarize(ed, &mut intrinsics))?;
    run.each("optimize", |ed, index| {
        optimize(ed, if roots[index].is_entry { Statics::All } else { Statics::Handles })
    })?;
    run.each("merges", |ed, _| {
        finish::cut_needless_ties(ed);
        if resolve_merges(ed, Origins::Handles)? | resolve_merges(ed, Origins::Pointers)? {
            simplify(ed, 2)?;
        }
        Ok(())
    })?;
    let mut objects = Objects::default();
    run.each("memory", |ed, _| objects.survey(ed))?;
    run.each("memory", |ed, _| {
        memory::lower_accesses(ed, &mut objects).map(|()| remove_dead_code(ed, &[]))
    })?;
    run.each("integers", |ed, _| integers::legalize_integers(ed))?;
    run.each("simplify", |ed, _| simplify(ed, 3))?;
    run.lower_handles(&intrinsics, program)?;
    let results: Vec<_> =
        roots.iter().map(|it| run.cx.types.signature(run.cx.functions[it.func].ty).0).collect();
    let mut break_flag = None;
    run.each("finish", |ed, index| finish::finish(ed, results[index], &mut break_flag))?;

    for (func, body) in run.functions {
        module.bodies[func] = body;
    }
    module.cx.globals.values_mut().take(old_globals).for_each(|global| global.removed = true);
    Ok(())
}

fn optimize(ed: &mut Editor, statics: Statics) -> Result<()> {
    let promote_all = |ed: &mut Editor| promote(ed, Stage::Scalars(statics));
    promote_all(ed)?;
    for _ in 0..ROUNDS {
        simplify(ed, 1)?;
        // Each step is tried only once the ones before it have nothing left to give.
        let has_changed = promote_all(ed)?
            || (unroll::unroll(ed)? && (promote_all(ed)? | true))
            || resolve_merges(ed, Origins::Variables)?
            || (index_by_select(ed, statics)? && promote_all(ed)?);
        if !has_changed {
            return Ok(());
        }
    }
    while promote_all(ed)? {}
    simplify(ed, 1)
}

/// Turns intrinsics into ops and handles into resources, in a module that need not be a whole
/// shader. All other code stays as it is.
pub fn expand_intrinsics(
    module: &mut Module,
    program: &mut Program,
    settings: &Settings,
) -> Result<()> {
    let target = Target::new(module, program, settings, Level::Fragment);
    let defined: Vec<Func> = module.definitions().collect();
    let functions =
        defined.into_iter().map(|it| (it, std::mem::take(&mut module.bodies[it]))).collect();
    let (layouts, observer) = (Layouts::new(&module.cx), &mut |_| ());
    let mut run =
        Runner { cx: &mut module.cx, layouts, target, functions, verify_each: false, observer };
    let mut intrinsics = Intrinsics::default();
    run.each("expand", |ed, _| {
        let cfg = dxilc_ir::Cfg::new(ed.body);
        crate::simplify::prune(ed, &cfg);
        let pinned = scalarize::expand_intrinsics_only(ed, &mut intrinsics)?;
        memory::lower_accesses(ed, &mut Objects::default())?;
        remove_dead_code(ed, &pinned);
        Ok(())
    })?;
    run.lower_handles(&intrinsics, program)?;
    for (func, body) in run.functions {
        module.bodies[func] = body;
    }
    Ok(())
}

/// Runs passes over the functions that the output keeps.
struct Runner<'a> {
    cx: &'a mut Context,
    layouts: Layouts,
    target: Target,
    functions: Vec<(Func, Body)>,
    verify_each: bool,
    observer: Observer<'a>,
}

impl Runner<'_> {
    fn each<T>(
        &mut self,
        name: &'static str,
        mut pass: impl FnMut(&mut Editor, usize) -> Result<T>,
    ) -> Result<()> {
        for (index, (func, body)) in self.functions.iter_mut().enumerate() {
            pass(&mut Editor::new(self.cx, body, &mut self.layouts, &self.target), index)?;
            if self.verify_each {
                verify_body(self.cx, *func, body).map_err(|error| {
                    Error::new(error.origin, format!("a fault in dxilc's pass `{name}`: {error}"))
                })?;
            }
        }
        (self.observer)(name);
        Ok(())
    }

    fn lower_handles(&mut self, intrinsics: &Intrinsics, program: &mut Program) -> Result<()> {
        let mut handles = Handles::new(&intrinsics.bindings);
        self.each("handles", |ed, _| handles.survey(ed))?;
        handles.declare(self.cx, program)?;
        self.each("handles", |ed, _| handles.lower(ed))
    }
}
