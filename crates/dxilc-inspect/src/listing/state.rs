//! The tables of signatures, dependencies and subobjects.

use dxilc_container::{Subobject, SubobjectKind};
use dxilc_dxil::{DependencyTable, Program};
use dxilc_spec::Stage;

use crate::names::{self, word};

pub(super) fn signatures(out: &mut String, program: &Program) {
    let titles = match program.stage {
        Stage::Mesh => ["Input", "Vertex Output", "Primitive Output"],
        _ => ["Input", "Output", "Patch Constant"],
    };
    let signatures = program.shader().into_iter().flat_map(|entry| &entry.signatures);
    for (signature, title) in signatures.zip(titles).filter(|it| !it.0.elements.is_empty()) {
        *out += &format!(";\n; {title} signature:\n;\n");
        out.push_str("; Name                 Index             InterpMode DynIdx\n");
        out.push_str("; -------------------- ----- ---------------------- ------\n");
        for element in &signature.elements {
            let (name, index) = (&element.name, element.indices.first().unwrap_or(&0));
            let mode = names::interpolation(element.interpolation);
            let dynamic = names::mask(element.dynamic_index_mask, "");
            say!(out, "; {name:<20} {index:>5} {mode:>22}   {dynamic:>4}");
        }
    }
}

pub(super) fn dependencies(out: &mut String, program: &Program) {
    let stage = program.stage;
    let tables: Vec<_> =
        program.dependency_tables().take(if stage == Stage::Geometry { 4 } else { 2 }).collect();
    let Some(first) = tables.first() else { return };
    let counts = match (stage, tables.get(1)) {
        (Stage::Geometry, _) => format!(" per stream: {}", set(tables.iter().map(|it| it.outputs))),
        (Stage::Hull, Some(third)) => format!(": {}, patchconst: {}", first.outputs, third.outputs),
        (Stage::Domain, Some(third)) => {
            format!(": {}, patchconst: {}", first.outputs, third.inputs)
        }
        (_, Some(third)) => format!(": {}, primitive outputs: {}", first.outputs, third.outputs),
        _ => format!(": {}", first.outputs),
    };
    *out +=
        &format!(";\n; ViewId state:\n;\n; Number of inputs: {}, outputs{counts}\n", first.inputs);
    let sides = |index| match (stage, index) {
        (Stage::Geometry, _) => ("Inputs", format!("Outputs for Stream {index}")),
        (_, 0) => ("Inputs", "Outputs".into()),
        (Stage::Hull, _) => ("Inputs", "PCOutputs".into()),
        (Stage::Domain, _) => ("PCInputs", "Outputs".into()),
        _ => ("Inputs", "Primitive Outputs".into()),
    };
    let shown =
        (0..).zip(&tables).filter(|(_, table)| stage != Stage::Geometry || table.outputs > 0);
    for (index, table) in shown.clone().filter(|&(index, _)| stage != Stage::Domain || index == 0) {
        let outputs = scalars(table.outputs).filter(|&output| has_bit(table.view_mask, output));
        say!(out, "; {} dependent on ViewId: {}", sides(index).1, set(outputs));
    }
    for (index, table) in shown {
        let (inputs, outputs) = sides(index);
        say!(out, "; {inputs} contributing to computation of {outputs}:");
        contributions(out, table);
    }
    out.push_str(";\n");
}

/// The scalars of a signature, which has no more than 128 whatever its metadata claims.
fn scalars(count: u32) -> std::ops::Range<u32> {
    0..count.min(128)
}

fn has_bit(words: &[u32], bit: u32) -> bool {
    words.get(bit as usize / 32).is_some_and(|word| word >> (bit % 32) & 1 != 0)
}

fn set(numbers: impl Iterator<Item = u32>) -> String {
    format!("{{ {} }}", numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(", "))
}

fn contributions(out: &mut String, table: &DependencyTable) {
    for output in scalars(table.outputs) {
        let masks =
            scalars(table.inputs).zip(table.masks.chunks(table.outputs.div_ceil(32) as usize));
        let inputs = masks.filter(|(_, mask)| has_bit(mask, output)).map(|(input, _)| input);
        if inputs.clone().next().is_some() {
            say!(out, ";   output {output} depends on inputs: {}", set(inputs));
        }
    }
}

pub(super) fn subobjects(out: &mut String, subobjects: &[Subobject]) {
    if subobjects.is_empty() {
        return;
    }
    out.push_str(";\n; Subobjects:\n;\n");
    for Subobject { name, kind } in subobjects {
        let (kind, contents) = subobject(kind);
        say!(out, ";  {kind} {name} = {{ {contents} }};");
    }
    out.push_str(";\n");
}

fn subobject(kind: &SubobjectKind) -> (&'static str, String) {
    match kind {
        SubobjectKind::StateObjectConfig { flags } => {
            let names = "LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS \
                EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS STATE_OBJECT_ADDITIONS";
            ("StateObjectConfig", flag_names(*flags, "STATE_OBJECT_FLAG_ALLOW_", names))
        }
        SubobjectKind::RootSignature { local, bytes } => {
            let kind = if *local { "LocalRootSignature" } else { "GlobalRootSignature" };
            (kind, format!("<{} bytes>", bytes.len()))
        }
        SubobjectKind::Association { subobject, exports } => {
            let exports: Vec<_> = exports.iter().map(|name| format!("\"{name}\"")).collect();
            (
                "SubobjectToExportsAssociation",
                format!("\"{subobject}\", {{ {} }} ", exports.join(", ")),
            )
        }
        SubobjectKind::ShaderConfig { payload_size, attribute_size } => (
            "RaytracingShaderConfig",
            format!(
                "MaxPayloadSizeInBytes = {payload_size}, MaxAttributeSizeInBytes = {attribute_size}"
            ),
        ),
        SubobjectKind::PipelineConfig { max_depth, flags: None } => {
            ("RaytracingPipelineConfig", format!("MaxTraceRecursionDepth = {max_depth}"))
        }
        SubobjectKind::PipelineConfig { max_depth, flags: Some(flags) } => {
            let names = "SKIP_TRIANGLES SKIP_PROCEDURAL_PRIMITIVES ALLOW_OPACITY_MICROMAPS";
            let flags = flag_names(flags >> 8, "RAYTRACING_PIPELINE_FLAG_", names);
            (
                "RaytracingPipelineConfig1",
                format!("MaxTraceRecursionDepth = {max_depth}, Flags = {flags}"),
            )
        }
        SubobjectKind::HitGroup { kind, shaders: [any, closest, intersection] } => {
            let kind = word("Triangle ProceduralPrimitive", *kind);
            let hits = format!("Anyhit = \"{any}\", Closesthit = \"{closest}\"");
            (
                "HitGroup",
                format!("HitGroupType = {kind}, {hits}, Intersection = \"{intersection}\""),
            )
        }
    }
}

fn flag_names(flags: u32, prefix: &str, names: &str) -> String {
    let bits = (0..u32::BITS).filter(|bit| flags >> bit & 1 != 0);
    let names: Vec<_> = bits.map(|bit| format!("{prefix}{}", word(names, bit))).collect();
    if names.is_empty() { "0".into() } else { names.join(" | ") }
}
