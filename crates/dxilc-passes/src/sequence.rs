//! The order of the passes.

use dxilc_dxil::Program;
use dxilc_ir::{Body, Error, Func, Module, Result, verify_body};

use crate::edit::{Census, Editor, Shared};
use crate::intrinsics::Intrinsics;
use crate::memory::{self, MergeScope, Objects, resolve_merges};
use crate::optimize::optimize;
use crate::promote::{Granularity, count_handle_stores, promote};
use crate::resources::Handles;
use crate::roots::{Role, check_static_handles, find_roots};
use crate::shape::{isolate_loops, reshape};
use crate::simplify::{remove_dead_code, simplify};
use crate::{Level, Settings, Target, finish, flatten, integers, scalarize};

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
    let (mut shared, mut intrinsics) = (Shared::new(&module.cx, target), Intrinsics::default());
    let roots = find_roots(module, program, &mut shared);
    let bodies = flatten::flatten(module, &mut shared, &mut intrinsics, &roots)?;
    let functions =
        roots.iter().zip(bodies).map(|(root, body)| (root.func, body, Census::all())).collect();
    let mut run = Runner { module, shared, functions, verify_each: settings.verify_each, observer };

    run.each("inline", |_, _| Ok(()))?;
    let mut had_locals = false;
    run.each("promote", |ed, _| promote(ed, Granularity::Whole).map(|any| had_locals |= any))?;
    run.each("scalarize", |ed, _| scalarize::scalarize(ed, &mut intrinsics))?;
    if program.is_library() {
        let mut stores = Vec::new();
        run.each("exports", |ed, _| {
            stores.push(count_handle_stores(ed));
            Ok(())
        })?;
        check_static_handles(&run.module.cx, &roots, &stores)?;
    }
    run.each("optimize", |ed, index| optimize(ed, roots[index].statics, had_locals))?;
    run.each("merges", |ed, _| {
        finish::cut_needless_ties(ed);
        let has_changed =
            resolve_merges(ed, MergeScope::Handles)? | resolve_merges(ed, MergeScope::Pointers)?;
        if has_changed { simplify(ed, 2) } else { Ok(()) }
    })?;
    let mut objects = Objects::default();
    run.each("memory", |ed, index| objects.survey(ed, roots[index].func))?;
    run.each("memory", |ed, _| memory::lower_accesses(ed, &mut objects))?;
    run.each("integers", |ed, _| integers::legalize_integers(ed))?;
    run.each("shape", |ed, _| reshape(ed))?;
    run.each("simplify", |ed, _| simplify(ed, 3).map(|()| memory::trim_loads(ed)))?;
    run.each("shape", |ed, _| isolate_loops(ed))?;
    let handles = run.declare_resources(&intrinsics, program)?;
    let mut break_flag = None;
    // Finishing brings back the variables that the code still uses.
    run.module.cx.globals.values_mut().for_each(|global| global.removed = true);
    run.each("finish", |ed, index| {
        let (result, _) = ed.cx.types.signature(ed.cx.functions[roots[index].func].ty);
        finish::finish(ed, result, handles.maker(ed), &mut break_flag)
    })?;
    run.hand_back();
    for root in &roots {
        let is_needed = root.is_needed(&module.bodies[root.func])?;
        module.cx.functions[root.func].removed = !is_needed;
        if is_needed && root.role == Role::Constructor {
            program.constructor = Some(root.func);
        }
    }
    Ok(())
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
    let take = |func: Func| (func, std::mem::take(&mut module.bodies[func]), Census::all());
    let functions = defined.into_iter().map(take).collect();
    let (shared, observer) = (Shared::new(&module.cx, target), &mut |_| ());
    let mut run = Runner { module, shared, functions, verify_each: settings.verify_each, observer };
    let (mut intrinsics, mut layouts) = (Intrinsics::default(), Vec::new());
    run.each("expand", |ed, _| {
        layouts.push(ed.body.layout.clone());
        ed.order_blocks();
        let pinned = scalarize::expand_intrinsics_only(ed, &mut intrinsics)?;
        memory::lower_accesses(ed, &mut Objects::default())?;
        remove_dead_code(ed, &pinned);
        memory::trim_loads(ed);
        Ok(())
    })?;
    let handles = run.declare_resources(&intrinsics, program)?;
    run.each("handles", |ed, index| {
        let mut maker = handles.maker(ed);
        ed.rewrite_all(|ed, inst| maker.visit(ed, inst))?;
        ed.prepend(maker.hoisted);
        let mut places = ed.body.block_table(usize::MAX);
        layouts[index].iter().enumerate().for_each(|(place, &block)| places[block] = place);
        ed.body.layout.sort_by_key(|&block| places[block]);
        Ok(())
    })?;
    run.hand_back();
    Ok(())
}

/// Runs passes over the functions that the output keeps, which it holds meanwhile.
struct Runner<'a> {
    module: &'a mut Module,
    shared: Shared,
    functions: Vec<(Func, Body, Census)>,
    verify_each: bool,
    observer: Observer<'a>,
}

impl Runner<'_> {
    fn each(
        &mut self,
        name: &'static str,
        mut pass: impl FnMut(&mut Editor, usize) -> Result<()>,
    ) -> Result<()> {
        for (index, (func, body, census)) in self.functions.iter_mut().enumerate() {
            let mut ed = Editor::new(&mut self.module.cx, body, &mut self.shared);
            ed.census = *census;
            pass(&mut ed, index)?;
            *census = ed.census;
            if self.verify_each {
                verify_body(&self.module.cx, *func, body).map_err(|error| {
                    Error::new(error.origin, format!("a fault in dxilc's pass `{name}`: {error}"))
                })?;
            }
        }
        (self.observer)(name);
        Ok(())
    }

    fn declare_resources<'i>(
        &mut self,
        intrinsics: &'i Intrinsics,
        program: &mut Program,
    ) -> Result<Handles<'i>> {
        let mut handles = Handles::new(&intrinsics.bindings);
        self.each("resources", |ed, _| handles.survey(ed))?;
        handles.declare(&self.module.cx, program).map(|()| handles)
    }

    fn hand_back(self) {
        for (func, body, _) in self.functions {
            self.module.bodies[func] = body;
        }
    }
}
