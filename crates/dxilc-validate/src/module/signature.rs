//! The rules on signatures: on each element, on how they lie together, and on each stage's own.

use dxilc_dxil::{Conflict, Element, Entry, Registers};
use dxilc_spec::{
    ComponentType, InterpolationMode, Interpretation, Semantic, SignatureKind, SignaturePoint,
    Stage, Stages,
};
use smallvec::SmallVec;

use super::entry::POINT_LIST;
use super::stage_op::Accesses;
use crate::Rule;
use crate::checker::{Checker, Subject};
use crate::describe::Place;

const STREAMS: u32 = 4;
const ROWS: u32 = 32;
const RENDER_TARGETS: u32 = 8;

pub(super) fn check(checker: &Checker, entry: &Entry, accesses: &Accesses) {
    if entry.signatures.iter().all(|signature| signature.elements.is_empty()) {
        return;
    }
    let subject = checker.at(Place::Entry(entry));
    match entry.stage {
        Stage::Compute => subject.refuse(Rule::SmCSNoSignatures),
        stage if Stages::RAY_TRACING.has(stage) => subject.refuse(Rule::SmRayShaderSignatures),
        Stage::Pixel => check_conservative_depth(&subject, entry),
        _ => {}
    }
    for &kind in SignatureKind::ALL {
        let signature = Signature { checker, entry, kind };
        signature.check_elements(&accesses.columns[kind as usize]);
        let needs_view = accesses.reads_view
            && kind == SignatureKind::Input
            && checker.program.stage == Stage::Pixel;
        for stream in 0..signature.stream_count() {
            signature.check_stream(stream, needs_view);
        }
    }
}

fn is_depth(semantic: Semantic) -> bool {
    matches!(semantic, Semantic::Depth | Semantic::DepthLessEqual | Semantic::DepthGreaterEqual)
}

fn is_clip_or_cull(semantic: Semantic) -> bool {
    matches!(semantic, Semantic::ClipDistance | Semantic::CullDistance)
}

/// Whether elements with this meaning have registers.
fn is_packed(meaning: Interpretation) -> bool {
    use Interpretation::*;
    !matches!(meaning, NotInSignature | NotPacked | Shadow)
}

fn check_conservative_depth(subject: &Subject, entry: &Entry) {
    let (inputs, outputs) =
        (entry.signature(SignatureKind::Input), entry.signature(SignatureKind::Output));
    let is_per_sample = inputs.has(Semantic::SampleIndex)
        || inputs.elements.iter().any(|input| input.interpolation.is_per_sample());
    let is_conservative =
        outputs.has(Semantic::DepthLessEqual) || outputs.has(Semantic::DepthGreaterEqual);
    let position = inputs.elements.iter().find(|input| input.semantic == Semantic::Position);
    let is_covered = position.is_none_or(|position| {
        use InterpolationMode::*;
        matches!(position.interpolation, Undefined | LinearNoperspectiveCentroid)
    });
    subject.require(!is_conservative || is_per_sample || is_covered, Rule::SmPSConsistentInterp);
}

/// One of an entry's signatures.
struct Signature<'a> {
    checker: &'a Checker<'a>,
    entry: &'a Entry,
    kind: SignatureKind,
}

impl Signature<'_> {
    fn elements(&self) -> &[Element] {
        &self.entry.signature(self.kind).elements
    }

    fn subject<'s>(&'s self, element: &'s Element) -> Subject<'s> {
        self.checker.at(Place::Element(self.entry, element))
    }

    /// Microsoft's validator knows of streams only in a geometry shader outside a library.
    fn stream_count(&self) -> u32 {
        let has_streams =
            self.checker.program.stage == Stage::Geometry && self.kind == SignatureKind::Output;
        if has_streams { STREAMS } else { 1 }
    }

    /// What an element means here, if it may be here.
    fn meaning(&self, element: &Element) -> Option<Interpretation> {
        let point = SignaturePoint::of(self.entry.stage, self.kind, element.semantic)?;
        let meaning = element.semantic.interpretation(point, self.checker.program.shader_model)?;
        (meaning != Interpretation::NotInSignature).then_some(meaning)
    }

    fn check_elements(&self, written_columns: &[u8]) {
        for (element, &written) in self.elements().iter().zip(written_columns) {
            let subject = &self.subject(element);
            subject.require((1..=64).contains(&element.name.len()), Rule::MetaSemanticLen);
            check_type(subject, element);
            check_indices(subject, element);
            self.check_interpolation(subject, element);
            self.check_placement(subject, element);
            self.check_written(subject, element, written);
        }
    }

    fn check_interpolation(&self, subject: &Subject, element: &Element) {
        use SignatureKind::*;
        let mode = element.interpolation;
        let is_linear = mode >= InterpolationMode::Linear;
        subject
            .require(element.component_type.is_float() || !is_linear, Rule::MetaIntegerInterpMode);
        if element.semantic == Semantic::Barycentrics {
            subject.require(is_linear, Rule::MetaBarycentricsInterpolation);
        }
        match (self.entry.stage, self.kind) {
            (Stage::Mesh, PatchOrPrimitive) => {
                subject.require(mode == InterpolationMode::Constant, Rule::SmConstantInterpMode)
            }
            (Stage::Pixel, Output) | (Stage::Vertex, Input) | (_, PatchOrPrimitive) => {
                subject.require(mode == InterpolationMode::Undefined, Rule::SmNoInterpMode)
            }
            _ => true,
        };
    }

    fn check_placement(&self, subject: &Subject, element: &Element) {
        match (self.meaning(element).map(is_packed), element.start) {
            (None, _) if (self.entry.stage, self.kind) == (Stage::Pixel, SignatureKind::Output) => {
                subject.refuse(Rule::SmPSOutputSemantic);
            }
            (None, _) => subject.refuse(Rule::SmSemantic),
            (Some(true), None) => subject.refuse(Rule::MetaSemanticShouldBeAllocated),
            (Some(false), Some(_)) => subject.refuse(Rule::MetaSemanticShouldNotBeAllocated),
            _ => {}
        }
        let end = u32::from(element.columns) + element.start.map_or(0, |(_, at)| u32::from(at));
        subject.require(end <= 4, Rule::MetaSignatureOutOfRange);
        if subject.require(element.stream < self.stream_count(), Rule::SmStreamIndexRange) {
            let is_points = self.entry.geometry.topology == POINT_LIST;
            subject.require(element.stream == 0 || is_points, Rule::SmMultiStreamMustBePoint);
        }
    }

    fn check_written(&self, subject: &Subject, element: &Element, written: u8) {
        // A hull shader's control points may pass through unwritten.
        let must_write = match self.entry.stage {
            Stage::Hull => SignatureKind::PatchOrPrimitive,
            _ => SignatureKind::Output,
        };
        let rule = match element.semantic {
            Semantic::Arbitrary | Semantic::Target => return,
            Semantic::Position => Rule::SmCompletePosition,
            _ => Rule::SmUndefinedOutput,
        };
        let is_complete = written == (1 << element.columns.min(7)) - 1;
        subject.require(self.kind != must_write || is_complete, rule);
    }

    /// Checks how the elements of one stream go together.
    fn check_stream(&self, stream: u32, needs_view: bool) {
        let elements = self.elements().iter().filter(|element| element.stream == stream);
        if elements.clone().next().is_none() {
            return;
        }
        self.check_unique_indices(elements.clone());
        let mut seen = SystemValues::default();
        let mut registers = Registers::new(self.checker.program.options.native_low_precision);
        for element in elements {
            let subject = self.subject(element);
            seen.add(&subject, element);
            let meaning =
                self.meaning(element).filter(|&it| is_packed(it) && it != Interpretation::Target);
            if let Some(Err(conflict)) = meaning.map(|meaning| registers.add(element, meaning)) {
                subject.refuse(rule_for(conflict));
            }
        }
        if needs_view {
            let subject = self.checker.at(Place::Entry(self.entry));
            subject.require(has_room_for_view(&mut registers), Rule::SmViewIDNeedsSlot);
        }
    }

    fn check_unique_indices<'e>(&self, elements: impl Iterator<Item = &'e Element>) {
        let name = |element: &'e Element| {
            let is_arbitrary = element.semantic == Semantic::Arbitrary;
            let name = if is_arbitrary { &element.name } else { element.semantic.name() };
            name.bytes().map(|it| it.to_ascii_uppercase())
        };
        let order = |a: &(u32, &'e Element), b: &(u32, &'e Element)| {
            a.0.cmp(&b.0).then_with(|| name(a.1).cmp(name(b.1)))
        };
        let with_indices =
            |element: &'e Element| element.indices.iter().map(move |&at| (at, element));
        let mut all: SmallVec<[_; 32]> = elements.flat_map(with_indices).collect();
        all.sort_by(order);
        for pair in all.windows(2).filter(|pair| order(&pair[0], &pair[1]).is_eq()) {
            let (index, element) = pair[1];
            self.subject(element)
                .report(Rule::MetaNoSemanticOverlap, &format_args!("index {index}"));
        }
    }
}

fn rule_for(conflict: Conflict) -> Rule {
    match conflict {
        Conflict::DoesNotFit => Rule::MetaSignatureOutOfRange,
        Conflict::Indexed | Conflict::IndexedTessFactor => Rule::MetaSignatureIndexConflict,
        Conflict::Interpolation => Rule::MetaInterpModeInOneRow,
        Conflict::DataWidth => Rule::MetaSignatureDataWidth,
        Conflict::NoRoom | Conflict::Overlap => Rule::MetaSignatureOverlap,
        Conflict::ComponentOrder => Rule::MetaSignatureIllegalComponentOrder,
    }
}

/// Whether a driver could add the view's number as one more input.
fn has_room_for_view(registers: &mut Registers) -> bool {
    let mut view = Element {
        id: 0,
        name: String::new(),
        component_type: ComponentType::U32,
        semantic: Semantic::Arbitrary,
        indices: SmallVec::new(),
        interpolation: InterpolationMode::Constant,
        rows: 1,
        columns: 1,
        start: None,
        stream: 0,
        dynamic_index_mask: 0,
        usage_mask: 0,
    };
    (0..ROWS).rev().any(|row| {
        view.start = Some((row, 3));
        registers.add(&view, Interpretation::Generated).is_ok()
    })
}

fn check_type(subject: &Subject, element: &Element) {
    use {ComponentType::*, Semantic::*};
    let (ty, columns) = (element.component_type, element.columns);
    subject
        .require(!matches!(ty, Invalid | PackedS8x32 | PackedU8x32), Rule::MetaSignatureCompType);
    let is_float = ty.is_float() && ty.bits() <= 32;
    let suits = match element.semantic {
        Arbitrary => true,
        Position => is_float && columns == 4,
        Depth | DepthLessEqual | DepthGreaterEqual => is_float && columns == 1,
        ClipDistance | CullDistance | TessFactor | InsideTessFactor | Barycentrics => is_float,
        Target => ty.bits() <= 32,
        Coverage => ty == U32 && columns == 1,
        IsFrontFace => matches!(ty, I32 | U32) && columns == 1,
        CullPrimitive => ty == I1 && columns == 1,
        _ => matches!(ty, U16 | U32) && columns == 1,
    };
    subject.require(suits, Rule::MetaSemanticCompType);
    subject.require(element.semantic != Barycentrics || columns == 3, Rule::MetaBarycentricsFloat3);
}

fn check_indices(subject: &Subject, element: &Element) {
    let (greatest_index, may_have_rows) = match element.semantic {
        Semantic::Target => return check_target(subject, element),
        Semantic::Arbitrary | Semantic::ClipDistance | Semantic::CullDistance => return,
        Semantic::Barycentrics => (1, false),
        Semantic::TessFactor | Semantic::InsideTessFactor => (0, true),
        _ => (0, false),
    };
    let first_index = element.indices.first().copied().unwrap_or(0);
    subject.require_at_most(first_index, greatest_index, Rule::MetaSemanticIndexMax);
    subject.require(may_have_rows || element.rows <= 1, Rule::MetaSystemValueRows);
}

fn check_target(subject: &Subject, element: &Element) {
    let Some((row, column)) = element.start else { return };
    let matches_rows = (u64::from(row)..).zip(&element.indices).all(|(row, &at)| row == at.into());
    subject.require(matches_rows, Rule::SmPSTargetIndexMatchesRow);
    subject.require(column == 0, Rule::SmPSTargetCol0);
    subject.require(row.saturating_add(element.rows) <= RENDER_TARGETS, Rule::MetaSemanticIndexMax);
    subject.require(element.rows <= 1, Rule::SmNoPSOutputIdx);
}

/// The system values that a stream has had so far.
#[derive(Default)]
struct SystemValues {
    /// A bit for each semantic, and bit 0 for any depth.
    present: u64,
    /// Without and with perspective.
    has_barycentrics: [bool; 2],
    /// A bit for each row of clip and cull distances.
    clip_rows: u64,
    clip_columns: u32,
}

impl SystemValues {
    fn add(&mut self, subject: &Subject, element: &Element) {
        match element.semantic {
            Semantic::Arbitrary | Semantic::Target => {}
            Semantic::Barycentrics => {
                use InterpolationMode::*;
                let has_perspective =
                    matches!(element.interpolation, Linear | LinearCentroid | LinearSample);
                let seen = &mut self.has_barycentrics[usize::from(has_perspective)];
                subject
                    .require(!std::mem::replace(seen, true), Rule::MetaBarycentricsTwoPerspectives);
            }
            semantic if is_clip_or_cull(semantic) => {
                let row = element.start.map_or(0, |(row, _)| row.min(ROWS));
                self.clip_rows |= ((1 << element.rows.min(3)) - 1) << row;
                self.clip_columns = self.clip_columns.saturating_add(element.columns.into());
                subject.require_at_most(self.clip_rows.count_ones(), 2, Rule::MetaClipCullMaxRows);
                subject.require_at_most(self.clip_columns, 8, Rule::MetaClipCullMaxComponents);
            }
            semantic => {
                let (bit, rule) = match is_depth(semantic) {
                    true => (1, Rule::SmPSMultipleDepthSemantic),
                    false => (1 << semantic.code(), Rule::MetaDuplicateSysValue),
                };
                subject.require(self.present & bit == 0, rule);
                self.present |= bit;
            }
        }
    }
}
