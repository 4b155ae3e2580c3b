//! What LLVM 3.7 demands of the things that a compile always writes right.

use dxilc_dxil::{LEGACY_LAYOUT, NATIVE_LAYOUT, is_sound_attribute};
use dxilc_ir::{Block, Context, Func, Function, Linkage, MdData};
use rustc_hash::FxHashSet;

use crate::Rule;
use crate::checker::{Checker, Subject};
use crate::describe::Place;

pub(super) fn check(checker: &Checker) {
    let cx = checker.cx;
    let is_layout = is_data_layout(&cx.strings[cx.data_layout]);
    checker.at(Place::Module).require_that(is_layout, Rule::BitcodeValid, "see the data layout");
    check_named_metadata(&checker.at(Place::Module), cx);
    for (global, variable) in cx.globals.iter() {
        let is_defined = variable.initializer.is_some();
        check_linkage(&checker.at(Place::Global(global)), variable.linkage, is_defined);
    }
    for (func, function) in cx.functions.iter() {
        let subject = &checker.at(Place::Function(func));
        check_linkage(subject, function.linkage, checker.module.is_defined(func));
        check_attributes(subject, cx, function);
        check_phis(checker, func);
    }
}

fn check_named_metadata(subject: &Subject, cx: &Context) {
    const REQUIRE: u64 = 3;
    for &node in cx.named_metadata("llvm.ident") {
        let is_text =
            matches!(*cx.metadata.operands(node), [Some(it)] if cx.md_as_str(it).is_some());
        subject.require_that(is_text, Rule::BitcodeValid, "see `llvm.ident`");
    }
    let mut keys = FxHashSet::default();
    for &flag in cx.named_metadata("llvm.module.flags") {
        let is_sound = match *cx.metadata.operands(flag) {
            [Some(behaviour), Some(key), value] => {
                let is_node =
                    value.is_some_and(|it| matches!(cx.metadata[it], MdData::Node { .. }));
                match (cx.md_as_bits(behaviour), cx.md_as_str(key)) {
                    (Some(1 | 2 | 4), Some(key)) => keys.insert(key),
                    (Some(5 | 6), Some(key)) => is_node && keys.insert(key),
                    (Some(REQUIRE), Some(_)) => is_node,
                    _ => false,
                }
            }
            _ => false,
        };
        subject.require_that(is_sound, Rule::BitcodeValid, "see `llvm.module.flags`");
    }
}

fn is_data_layout(text: &str) -> bool {
    let is_size = |text: &str| text.parse::<u16>().is_ok_and(|bits| bits > 0);
    let is_alignment =
        |text: &str| text.parse::<u16>().is_ok_and(|it| it >= 8 && it.is_power_of_two());
    let is_entry = |entry: &str| match entry.split_at_checked(1) {
        Some(("e" | "E", "")) | Some(("m", ":e" | ":m" | ":o" | ":w" | ":x")) => true,
        Some(("n", sizes)) => sizes.split(':').all(is_size),
        Some(("p" | "i" | "f" | "v" | "a", rest)) => {
            rest.split_once(':').is_some_and(|(size, rest)| {
                (size.is_empty() || is_size(size)) && rest.split(':').all(is_alignment)
            })
        }
        Some(("S", alignment)) => is_alignment(alignment),
        _ => false,
    };
    ["", LEGACY_LAYOUT, NATIVE_LAYOUT].contains(&text) || text.split('-').all(is_entry)
}

fn check_linkage(subject: &Subject, linkage: Linkage, is_defined: bool) {
    let is_possible = is_defined || matches!(linkage, Linkage::External | Linkage::ExternWeak);
    subject.require_that(is_possible, Rule::BitcodeValid, "a declaration must be external");
}

fn check_attributes(subject: &Subject, cx: &Context, function: &Function) {
    let all = &cx.notes(function.notes).attributes;
    for &attribute in all {
        let name = &cx.strings[attribute.name];
        let is_sound = is_sound_attribute(cx, function.ty, all, attribute);
        subject.require_that(is_sound, Rule::BitcodeValid, format_args!("see attribute `{name}`"));
    }
}

/// A phi lists a value for each edge, also for an edge that is repeated or never reached.
fn check_phis(checker: &Checker, func: Func) {
    let body = &checker.module.bodies[func];
    if body.layout.iter().all(|&block| body.phis(block).is_empty()) {
        return;
    }
    let edges_from = |&source: &Block| body.successors(source).map(move |target| (target, source));
    let mut edges: Vec<_> = body.layout.iter().flat_map(edges_from).collect();
    edges.sort_unstable();
    let mut listed = Vec::new();
    for &block in &body.layout {
        for &phi in body.phis(block) {
            listed.clear();
            listed.extend(body.incoming(phi).map(|(_, source)| (block, source)));
            listed.sort_unstable();
            let rest = &edges[edges.partition_point(|&(target, _)| target < block)..];
            let is_exact = !listed.is_empty()
                && rest.starts_with(&listed)
                && rest.get(listed.len()).is_none_or(|&(target, _)| target != block);
            let fault = "a phi must have one value for each edge to its block";
            checker.at(Place::Instruction(func, phi)).require_that(
                is_exact,
                Rule::BitcodeValid,
                fault,
            );
        }
    }
}
