//! The rules on what a compile derives and writes, and a module that was read merely states.

use dxilc_ir::{Context, Md};
use dxilc_spec::Stage;

use crate::Rule;
use crate::checker::{Checker, Subject};
use crate::describe::Place;

const NAMED_METADATA: &[&str] = &[
    "dx.dxrPayloadAnnotations",
    "dx.entryPoints",
    "dx.resources",
    "dx.shaderModel",
    "dx.typeAnnotations",
    "dx.valver",
    "dx.version",
    "dx.viewIdState",
    "llvm.ident",
    "llvm.module.flags",
];

const WAVE_SIZE_TAG: u64 = 11;
const WAVE_RANGE_TAG: u64 = 23;

pub(super) fn check(checker: &Checker) {
    let (cx, subject) = (checker.cx, &checker.at(Place::Module));
    for name in cx.metadata.named.iter().map(|&(name, _)| &cx.strings[name]) {
        subject.require_that(NAMED_METADATA.contains(&name), Rule::MetaKnown, name.escape_debug());
    }
    subject.require_that(!checker.program.has_unknown_tags, Rule::MetaWellFormed, "unknown tag");
    if matches!(checker.program.stage, Stage::Compute | Stage::Library) {
        let records = cx.named_metadata("dx.entryPoints").iter();
        for properties in records.filter_map(|&record| cx.metadata.operand(record, 4)) {
            check_wave_size_tags(subject, cx, properties);
        }
    }
}

fn check_wave_size_tags(subject: &Subject, cx: &Context, properties: Md) {
    let (has_single, has_range) = (subject.checker.has_model(6), subject.checker.has_model(8));
    let mut count = 0;
    for pair in cx.metadata.operands(properties).chunks_exact(2) {
        let (is_available, rule, len) = match pair[0].and_then(|tag| cx.md_as_bits(tag)) {
            Some(WAVE_SIZE_TAG) => (has_single && !has_range, Rule::SmWaveSizeNeedsSM66or67, 1),
            Some(WAVE_RANGE_TAG) => (has_range, Rule::SmWaveSizeRangeNeedsSM68Plus, 3),
            _ => continue,
        };
        subject.require(is_available, rule);
        let fits = pair[1].is_some_and(|sizes| cx.metadata.operands(sizes).len() == len);
        subject.require_that(fits, Rule::MetaWellFormed, "see the wave size");
        count += 1;
    }
    subject.require(count <= 1, Rule::SmWaveSizeTagDuplicate);
}
