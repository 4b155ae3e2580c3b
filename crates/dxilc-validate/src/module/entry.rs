//! The rules on the properties of each stage's entry points.

use dxilc_dxil::{Entry, Geometry, Node, Tessellation, WaveSize};
use dxilc_spec::{Semantic, SignatureKind, Stage, Stages};

use super::declarations::target;
use crate::Rule;
use crate::checker::{Checker, Subject};
use crate::describe::Place;

pub(super) const BROADCASTING: u32 = 1;
const COALESCING: u32 = 2;
pub(super) const THREAD_LAUNCH: u32 = 3;
const PORT_IS_EMPTY: u32 = 0x08;
const PORT_GRANULARITY: u32 = 0x60;

pub(super) const POINT_LIST: u32 = 1;
const LINE_STRIP: u32 = 3;
const TRIANGLE_STRIP: u32 = 5;

const ISOLINE: u32 = 1;
const TRIANGLE: u32 = 2;
pub(super) const QUAD: u32 = 3;
const OUTPUT_LINE: u32 = 2;
const OUTPUT_TRIANGLES: [u32; 2] = [3, 4];
const MAX_CONTROL_POINTS: u32 = 32;

pub(super) fn check(checker: &Checker, entry: &Entry) {
    let subject = &checker.at(Place::Entry(entry));
    if let Some(wave_size) = entry.wave_size {
        check_wave_size(subject, entry.stage, wave_size);
    }
    if !checker.module.is_defined(entry.function) {
        check_bodiless(subject, entry);
    }
    match entry.stage {
        Stage::Compute => {
            check_group(subject, entry, [1024, 1024, 64], 1024);
            subject.require(entry.node.is_none(), Rule::MetaComputeWithNode);
        }
        Stage::Node => {
            check_group(subject, entry, [1024, 1024, 64], 1024);
            entry.node.iter().for_each(|node| check_node(subject, node));
        }
        Stage::Amplification => check_group(subject, entry, [128; 3], 128),
        Stage::Mesh => check_mesh(subject, entry),
        Stage::Geometry => check_geometry(subject, entry),
        Stage::Hull => check_hull(subject, entry),
        Stage::Domain => {
            let (points, rule) =
                (entry.tessellation.input_control_points, Rule::SmDSInputControlPointCountRange);
            subject.require_at_most(points, MAX_CONTROL_POINTS, rule);
            check_factors(subject, entry);
        }
        stage if Stages::RAY_TRACING.has(stage) => check_ray_sizes(subject, entry),
        _ => {}
    }
}

/// How many scalars the elements of a signature have.
fn scalars(entry: &Entry, kind: SignatureKind) -> u64 {
    let elements = entry.signature(kind).elements.iter();
    elements.map(|element| u64::from(element.rows.min(256)) * u64::from(element.columns)).sum()
}

fn check_wave_size(subject: &Subject, stage: Stage, WaveSize { min, max, preferred }: WaveSize) {
    if min == 0 {
        subject.require(max == 0 && preferred == 0, Rule::SmWaveSizeAllZeroWhenUndefined);
        return;
    }
    subject.require(matches!(stage, Stage::Compute | Stage::Node), Rule::SmWaveSizeOnComputeOrNode);
    let is_size = |size: u32| size == 0 || (size.is_power_of_two() && (4..=128).contains(&size));
    subject.require([min, max, preferred].into_iter().all(is_size), Rule::SmWaveSizeValue);
    if max == 0 {
        subject.require(preferred == 0, Rule::SmWaveSizeMaxAndPreferredZeroWhenNoRange);
    } else if subject.require(min <= max, Rule::SmWaveSizeMaxGreaterThanMin) && min != max {
        let is_in_range = preferred == 0 || (min..=max).contains(&preferred);
        subject.require(is_in_range, Rule::SmWaveSizePreferredInRange);
    }
}

/// Only a hull shader may lack a body: it then passes its control points through.
fn check_bodiless(subject: &Subject, entry: &Entry) {
    if subject.require(entry.stage == Stage::Hull, Rule::MetaEntryFunction) {
        let Tessellation { input_control_points: inputs, output_control_points: outputs, .. } =
            entry.tessellation;
        subject.require(outputs <= inputs, Rule::SmHullPassThruControlPointCountMatch);
        let total = scalars(entry, SignatureKind::Output).saturating_mul(outputs.into());
        subject.require_at_most(total, 3968, Rule::SmOutputControlPointsTotalScalars);
    }
}

fn check_group(subject: &Subject, entry: &Entry, limits: [u32; 3], total: u32) {
    let [x, y, z] = entry.num_threads;
    let fits = entry.num_threads.iter().zip(limits).all(|(size, limit)| (1..=limit).contains(size));
    let found = format_args!("found {x}, {y}, {z}");
    if subject.require_that(fits, Rule::SmThreadGroupChannelRange, found) {
        subject.require_at_most(x * y * z, total, Rule::SmMaxTheadGroup);
    }
}

fn check_node(subject: &Subject, node: &Node) {
    subject.require(node.inputs.len() <= 1, Rule::DeclMultipleNodeInputs);
    for input in node.inputs.iter().filter(|input| input.flags & PORT_IS_EMPTY == 0) {
        let suits = matches!(
            (node.launch, input.flags & PORT_GRANULARITY),
            (THREAD_LAUNCH, 0x20) | (COALESCING, 0x40) | (BROADCASTING, 0x60)
        );
        subject.require(suits, Rule::DeclNodeLaunchInputType);
    }
}

fn check_mesh(subject: &Subject, entry: &Entry) {
    use SignatureKind::{Output, PatchOrPrimitive};
    check_group(subject, entry, [128; 3], 128);
    let (vertices, primitives) = (entry.mesh.max_vertices, entry.mesh.max_primitives);
    let counts_fit = subject.require_at_most(vertices, 256, Rule::SmMeshShaderMaxVertexCount)
        & subject.require_at_most(primitives, 256, Rule::SmMeshShaderMaxPrimitiveCount);
    let rows = [Output, PatchOrPrimitive].map(|kind| u64::from(entry.signature(kind).rows(0)));
    subject.require_at_most(rows[0] + rows[1], 32, Rule::SmMeshTotalSigRowCount);
    if counts_fit {
        let bytes =
            |kind, count: u32| 4 * scalars(entry, kind) * u64::from(count.next_multiple_of(32));
        let outputs = bytes(Output, vertices) + bytes(PatchOrPrimitive, primitives);
        subject.require_at_most(outputs, 32 * 1024, Rule::SmMeshShaderOutputSize);
        let total = outputs + u64::from(entry.payload_size);
        subject.require_at_most(total, 47 * 1024, Rule::SmMeshShaderInOutSize);
    }
}

/// How many vertices a `D3D_PRIMITIVE` has; none if there is no such primitive.
pub(super) fn vertex_count(primitive: u32) -> u32 {
    match primitive {
        1..=3 => primitive,
        6 => 4,
        7 => 6,
        8..=39 => primitive - 7,
        _ => 0,
    }
}

fn check_geometry(subject: &Subject, entry: &Entry) {
    let Geometry { input_primitive, max_vertices, streams, topology, instances } = entry.geometry;
    subject.require_at_most(max_vertices, 1024, Rule::SmGSOutputVertexCountRange);
    subject.require((1..=32).contains(&instances), Rule::SmGSInstanceCountRange);
    let emits = streams & 15 != 0 && matches!(topology, POINT_LIST | LINE_STRIP | TRIANGLE_STRIP);
    subject.require(emits, Rule::SmGSValidOutputPrimitiveTopology);
    let is_known = input_primitive == 0 || vertex_count(input_primitive) > 0;
    subject.require(is_known, Rule::SmGSValidInputPrimitive);
    let total = scalars(entry, SignatureKind::Output).saturating_mul(max_vertices.into());
    subject.require_at_most(total, 1024, Rule::SmGSTotalOutputVertexDataRange);
}

fn check_hull(subject: &Subject, entry: &Entry) {
    let hull = entry.tessellation;
    let (inputs, outputs) = (hull.input_control_points, hull.output_control_points);
    subject.require_at_most(inputs, MAX_CONTROL_POINTS, Rule::SmHSInputControlPointCountRange);
    let has_input = !entry.signature(SignatureKind::Input).elements.is_empty();
    subject.require(inputs > 0 || !has_input, Rule::SmZeroHSInputControlPointWithInput);
    let has_outputs = (1..=MAX_CONTROL_POINTS).contains(&outputs);
    subject.require(has_outputs, Rule::SmOutputControlPointCountRange);
    subject.require(hull.partitioning != 0, Rule::MetaTessellatorPartition);
    subject.require((1..=4).contains(&hull.output_primitive), Rule::MetaTessellatorOutputPrimitive);
    subject.require((1.0..=64.0).contains(&hull.max_factor), Rule::MetaMaxTessFactor);
    if hull.domain == ISOLINE {
        let has_triangles = OUTPUT_TRIANGLES.contains(&hull.output_primitive);
        subject.require(!has_triangles, Rule::SmIsoLineOutputPrimitiveMismatch);
    } else {
        subject.require(hull.output_primitive != OUTPUT_LINE, Rule::SmTriOutputPrimitiveMismatch);
    }
    check_factors(subject, entry);
    let constants = entry.signature(SignatureKind::PatchOrPrimitive);
    let has_inside = hull.domain == ISOLINE || constants.has(Semantic::InsideTessFactor);
    subject.require(constants.has(Semantic::TessFactor) && has_inside, Rule::SmTessFactorForDomain);
}

fn check_factors(subject: &Subject, entry: &Entry) {
    let (edges, insides) = match entry.tessellation.domain {
        ISOLINE => (2, 0),
        TRIANGLE => (3, 1),
        QUAD => (4, 2),
        _ => return subject.refuse(Rule::SmValidDomain),
    };
    for element in &entry.signature(SignatureKind::PatchOrPrimitive).elements {
        let (rows, rule) = match element.semantic {
            Semantic::TessFactor => (edges, Rule::SmTessFactorSizeMatchDomain),
            Semantic::InsideTessFactor => (insides, Rule::SmInsideTessFactorSizeMatchDomain),
            _ => continue,
        };
        subject.require(element.rows == rows && element.columns <= 1, rule);
    }
}

fn check_ray_sizes(subject: &Subject, entry: &Entry) {
    let cx = subject.checker.cx;
    let (_, params) = cx.types.signature(cx.functions[entry.function].ty);
    for (&param, declared) in params.iter().zip([entry.payload_size, entry.attribute_size]) {
        let size = subject.checker.size_of(target(cx, param));
        let found = format_args!("{size} bytes are declared as {declared}");
        subject.require_that(size <= declared, Rule::SmRayShaderPayloadSize, found);
    }
}
