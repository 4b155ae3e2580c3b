//! The rules on all that an entry reaches through calls, and on the flags that sum it up.

use dxilc_dxil::{Compatibility, Entry, FlagAnalysis};
use dxilc_ir::{Func, Global, SecondaryMap};
use dxilc_spec::{GROUPSHARED_SPACE, ShaderFlags, Stage, Stages};
use smallvec::SmallVec;

use super::code::Survey;
use super::entry::THREAD_LAUNCH;
use crate::Rule;
use crate::checker::{Checker, Subject};
use crate::describe::Place;

const MAX_GROUPSHARED_BYTES: u32 = 32 * 1024;
const MAX_MESH_GROUPSHARED_BYTES: u32 = 28 * 1024;

/// The flags that are the author's choice, or that nothing computes.
const CHOSEN_FLAGS: ShaderFlags = ShaderFlags::DISABLE_OPTIMIZATIONS
    .union(ShaderFlags::DISABLE_MATH_REFACTORING)
    .union(ShaderFlags::FORCE_EARLY_DEPTH_STENCIL)
    .union(ShaderFlags::ALL_RESOURCES_BOUND)
    .union(ShaderFlags::LEVEL_9_COMPARISON_FILTERING)
    .union(ShaderFlags::ROVS)
    .union(ShaderFlags::NATIVE_LOW_PRECISION)
    .union(ShaderFlags::RESERVED);

pub(super) fn check(checker: &Checker, survey: &Survey) {
    let flags = FlagAnalysis::new(checker.module, checker.program);
    check_flags(checker, flags.module);
    check_groupshared(checker, survey, &callees_first(checker, survey));
    let needs = Compatibility::of_functions(checker.module, checker.program, flags);
    for entry in &checker.program.entries {
        check_needs(&checker.at(Place::Entry(entry)), entry, needs[entry.function]);
    }
}

fn check_flags(checker: &Checker, needed: ShaderFlags) {
    let [stated, needed] =
        [checker.program.flags, needed].map(|flags| (flags & ShaderFlags::all()) - CHOSEN_FLAGS);
    let found = format_args!("found {:#x} for {:#x}", stated, needed);
    checker.at(Place::Module).require_that(stated == needed, Rule::MetaFlagsUsage, found);
}

/// The functions with code, each after those that it calls. Reports recursion.
fn callees_first(checker: &Checker, survey: &Survey) -> Vec<Func> {
    #[derive(Clone, Default, PartialEq)]
    enum State {
        #[default]
        New,
        Active,
        Done,
    }
    let (mut states, mut order, mut path) = (SecondaryMap::new(), Vec::new(), Vec::new());
    for root in checker.module.definitions() {
        let mut next = Some(root);
        loop {
            match next {
                Some(func) if states[func] == State::New => {
                    states[func] = State::Active;
                    path.push((func, survey.functions[func].callees.iter()));
                }
                Some(func) => {
                    let function = checker.at(Place::Function(func));
                    function.require(states[func] == State::Done, Rule::FlowNoRecursion);
                }
                None => {
                    let finished = path.pop().map(|(func, _)| func);
                    order.extend(finished.inspect(|&func| states[func] = State::Done));
                }
            }
            let Some((_, callees)) = path.last_mut() else { break };
            next = callees.next().copied();
        }
    }
    order
}

fn check_groupshared(checker: &Checker, survey: &Survey, callees_first: &[Func]) {
    let globals = checker.cx.globals.iter();
    let shared =
        globals.filter(|(_, variable)| variable.space == GROUPSHARED_SPACE && !variable.removed);
    let shared: SmallVec<[Global; 8]> = shared.map(|(global, _)| global).collect();
    let largest = shared.iter().copied().max_by_key(|&it| bytes_in(checker, [it]));
    let Some(largest) = largest else { return };
    let total = bytes_in(checker, shared);
    let limit = |stage| match stage {
        Stage::Mesh => MAX_MESH_GROUPSHARED_BYTES,
        _ => MAX_GROUPSHARED_BYTES,
    };
    // From validator 1.9 on, only what an entry reaches counts towards its limit.
    let is_per_entry = checker.has_validator(9);
    if !is_per_entry {
        checker.at(Place::Global(largest)).require_at_most(
            total,
            limit(checker.program.stage),
            Rule::SmMaxTGSMSize,
        );
    }
    let mut uses_any = SecondaryMap::new();
    for &func in callees_first {
        let facts = &survey.functions[func];
        uses_any[func] =
            !facts.groupshared.is_empty() || facts.callees.iter().any(|&it| uses_any[it]);
    }
    for entry in &checker.program.entries {
        let subject = checker.at(Place::Entry(entry));
        if !Stages::THREAD_GROUPS.has(entry.stage) {
            let mut functions =
                entry.tessellation.patch_function.into_iter().chain([entry.function]);
            subject.require(!functions.any(|func| uses_any[func]), Rule::SmTGSMUnsupported);
        } else if is_per_entry && total > limit(entry.stage).into() {
            let reached = bytes_in(checker, reached_variables(survey, entry.function));
            subject.require_at_most(reached, limit(entry.stage), Rule::SmMaxTGSMSize);
        }
    }
}

fn bytes_in(checker: &Checker, globals: impl IntoIterator<Item = Global>) -> u64 {
    globals
        .into_iter()
        .map(|global| u64::from(checker.size_of(checker.cx.globals[global].ty)))
        .sum()
}

/// The groupshared variables that a function and its callees name, each once.
fn reached_variables(survey: &Survey, root: Func) -> Vec<Global> {
    let (mut is_seen, mut pending, mut variables) = (SecondaryMap::new(), vec![root], Vec::new());
    while let Some(func) = pending.pop() {
        if !std::mem::replace(&mut is_seen[func], true) {
            variables.extend(&survey.functions[func].groupshared);
            pending.extend(&survey.functions[func].callees);
        }
    }
    variables.sort_unstable();
    variables.dedup();
    variables
}

fn check_needs(subject: &Subject, entry: &Entry, needs: Compatibility) {
    let checker = subject.checker;
    subject.require(needs.stages.has(entry.stage), Rule::SmIncompatibleStage);
    subject.require_that(
        needs.shader_model <= checker.program.shader_model,
        Rule::SmIncompatibleShaderModel,
        format_args!("it needs {}", needs.shader_model),
    );
    let is_grouped = Stages::THREAD_GROUPS.has(entry.stage);
    let is_lone_thread = entry.node.as_ref().is_some_and(|node| node.launch == THREAD_LAUNCH);
    if needs.flags.contains(ShaderFlags::REQUIRES_GROUP) {
        subject.require(is_grouped && !is_lone_thread, Rule::SmIncompatibleRequiresGroup);
    }
    if needs.flags.contains(ShaderFlags::USES_DERIVATIVES) && is_grouped {
        subject.require(checker.has_model(6), Rule::SmIncompatibleDerivInComputeShaderModel);
        subject.require(!is_lone_thread, Rule::SmIncompatibleDerivLaunch);
        let has_quads = match entry.num_threads {
            [x, 1, 1] => x % 4 == 0,
            [x, y, _] => x % 2 == 0 && y % 2 == 0,
        };
        subject.require(has_quads, Rule::SmIncompatibleThreadGroupDim);
    }
}
