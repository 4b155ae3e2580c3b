//! The rules on the resources that a module declares.

use dxilc_dxil::{Binding, Resource, ResourceType};
use dxilc_ir::{Context, Type, TypeData};
use dxilc_spec::{ComponentType, ResourceClass, ResourceKind, Stage};
use smallvec::SmallVec;

use super::types;
use crate::Rule;
use crate::checker::{Checker, Subject};
use crate::describe::Place;

const MAX_CBUFFER_BYTES: u32 = 65536;
const MAX_STRIDE: u32 = 2048;
const MAX_TEXEL_BYTES: u32 = 16;
const FEEDBACK_KINDS: u32 = 2;

pub(super) fn check(checker: &Checker) {
    for &class in ResourceClass::ALL {
        let resources = &checker.program.resources[class];
        for (index, resource) in (0..).zip(resources) {
            let subject = checker.at(Place::Resource(resource));
            subject.require(resource.id == index, Rule::MetaDenseResIDs);
            let owner = resource.global.and_then(|global| checker.resource_in(global));
            let is_consistent =
                owner.is_none_or(|it| it.ty.properties() == resource.ty.properties());
            subject.require(is_consistent, Rule::InstrResourceMapToSingleEntry);
            match class {
                ResourceClass::Srv => check_view(&subject, resource),
                ResourceClass::Uav => {
                    check_view(&subject, resource);
                    check_uav(&subject, &resource.ty);
                }
                ResourceClass::CBuffer => check_cbuffer(&subject, resource),
                ResourceClass::Sampler => {}
            }
        }
        check_overlap(checker, resources);
    }
}

/// The type that a resource's symbol points to.
pub(super) fn declared_type(cx: &Context, resource: &Resource) -> Option<Type> {
    cx.types.pointee(cx.constants[resource.symbol?].ty)
}

pub(super) fn check_coherence(subject: &Subject, ty: &ResourceType) {
    let is_available = !ty.reorder_coherent || subject.checker.has_model(9);
    subject.require(is_available, Rule::InstrReorderCoherentRequiresSM69);
}

fn check_view(subject: &Subject, resource: &Resource) {
    use ResourceKind::*;
    let (checker, ty) = (subject.checker, &resource.ty);
    check_coherence(subject, ty);
    // Microsoft's validator takes the first field of this type without looking.
    let class = resource.class_type(checker.cx).map(|class| &checker.cx.types[class]);
    let has_texel =
        |it: &TypeData| matches!(it, TypeData::Struct { fields, .. } if !fields.is_empty());
    subject.require(!ty.kind.is_typed() || class.is_none_or(has_texel), Rule::MetaWellFormed);
    match ty.kind {
        Invalid | CBuffer | Sampler => subject.require(false, Rule::SmInvalidResourceKind),
        Texture2DMS | Texture2DMSArray | RTAccelerationStructure => true,
        FeedbackTexture2D | FeedbackTexture2DArray => {
            subject.require(ty.feedback < FEEDBACK_KINDS, Rule::SmInvalidSamplerFeedbackType)
        }
        _ => subject.require(ty.sample_count == 0, Rule::SmSampleCountOnlyOn2DMS),
    };
    if ty.kind == StructuredBuffer {
        let is_aligned = ty.size % 4 == 0 || checker.program.options.native_low_precision;
        subject.require(is_aligned, Rule::MetaStructBufAlignment);
        subject.require_at_most(ty.size, MAX_STRIDE, Rule::MetaStructBufAlignmentOutOfBound);
    } else if ty.kind != RawBuffer && !ty.kind.is_feedback() {
        subject.require(is_texel_component(ty.component_type), Rule::SmInvalidResourceCompType);
    }
    let cx = checker.cx;
    let object = declared_type(cx, resource).filter(|_| ty.kind.is_typed());
    if let Some(texel) = object.and_then(|it| cx.types.member(types::without_arrays(cx, it), 0)) {
        subject.require_at_most(checker.size_of(texel), MAX_TEXEL_BYTES, Rule::MetaTextureType);
    }
}

fn is_texel_component(ty: ComponentType) -> bool {
    use ComponentType::*;
    matches!(ty, I16 | U16 | I32 | U32 | I64 | U64 | F16 | F32 | F64 | SNormF32 | UNormF32)
}

fn check_uav(subject: &Subject, ty: &ResourceType) {
    let has_pixels = matches!(subject.checker.program.stage, Stage::Pixel | Stage::Library);
    subject.require(!ty.rasterizer_ordered || has_pixels, Rule::SmROVOnlyInPS);
    subject.require(!ty.kind.is_cube(), Rule::SmInvalidTextureKindOnUAV);
    if ty.has_counter {
        subject.require(ty.kind == ResourceKind::StructuredBuffer, Rule::SmCounterOnlyOnStructBuf);
        let is_coherent = ty.globally_coherent || ty.reorder_coherent;
        subject.require(!is_coherent, Rule::MetaCoherenceNotOnAppendConsume);
    }
}

/// The struct that a cbuffer, or each of an array of them, holds.
pub(crate) fn cbuffer_struct(cx: &Context, resource: &Resource) -> Option<Type> {
    let declared = declared_type(cx, resource)?;
    let contents = match cx.types[declared] {
        TypeData::Array { element, .. } => element,
        _ if resource.binding.size == 1 => declared,
        _ => return None,
    };
    types::is_struct(cx, contents).then_some(contents)
}

fn check_cbuffer(subject: &Subject, resource: &Resource) {
    let is_struct = cbuffer_struct(subject.checker.cx, resource).is_some();
    subject.require(is_struct, Rule::SmCBufferTemplateTypeMustBeStruct);
    subject.require_at_most(resource.ty.size, MAX_CBUFFER_BYTES, Rule::SmCBufferSize);
}

fn check_overlap(checker: &Checker, resources: &[Resource]) {
    let is_bound = |resource: &&Resource| {
        !checker.program.is_library() || resource.binding.lower_bound != Binding::UNASSIGNED
    };
    let mut bound: SmallVec<[&Resource; 16]> = resources.iter().filter(is_bound).collect();
    bound.sort_by_key(|resource| resource.binding);
    for pair in bound.windows(2) {
        let (earlier, later) = (pair[0].binding, pair[1].binding);
        let is_apart = earlier.space != later.space || earlier.upper_bound() < later.lower_bound;
        let found = format_args!("another starts at register {}", earlier.lower_bound);
        let subject = checker.at(Place::Resource(pair[1]));
        subject.require_that(is_apart, Rule::SmResourceRangeOverlap, found);
    }
}
