//! The tables of a listing that come from a container's small parts.

use dxilc_container::{
    Container, DebugName, Error, FourCc, ProgramPart, Psv, ShaderHash, SignaturePart, SignatureRow,
};
use dxilc_spec::{Features, Stage, Stages};

use crate::names::{self, word};

pub(super) fn tables(out: &mut String, container: &Container) -> Result<(), Error> {
    if let Some(&mask) = container.part(FourCc::SFI0).and_then(|part| part.first_chunk()) {
        features(out, Features::from_bits_retain(u64::from_le_bytes(mask)));
    }
    let signatures =
        [(FourCc::ISG1, "Input"), (FourCc::OSG1, "Output"), (FourCc::PSG1, "Patch Constant")];
    for (name, title) in signatures {
        if let Some(part) = container.part(name) {
            signature(out, title, &SignaturePart::parse(part)?, name == FourCc::ISG1);
        }
    }
    if let Some(part) = container.part(FourCc::ILDN) {
        say!(out, "; shader debug name: {}", DebugName::parse(part)?.0);
    }
    if let Some(part) = container.part(FourCc::HASH) {
        let hash = ShaderHash::parse(part)?;
        let note = if hash.includes_source { " (includes source)" } else { "" };
        say!(out, "; shader hash: {hash}{note}");
    }
    if let Some((psv, program)) = container.part(FourCc::PSV0).zip(container.part(FourCc::DXIL)) {
        out.push_str(";\n; Pipeline Runtime Information: \n;\n");
        pipeline_state(out, ProgramPart::parse(program)?.stage, &Psv::parse(psv)?);
        out.push_str(";\n");
    }
    Ok(())
}

fn features(out: &mut String, features: Features) {
    if features.is_empty() {
        return;
    }
    out.push_str(";\n; Note: shader requires additional functionality:\n");
    for bit in 0..u64::BITS {
        match features & Features::from_bits_retain(1 << bit) {
            // DXC's label differs from LLVM's.
            Features::NATIVE_16_BIT => say!(out, ";       Use native low precision"),
            feature => feature.descriptions().for_each(|label| say!(out, ";       {label}")),
        }
    }
    out.push_str(";\n");
}

fn signature(out: &mut String, title: &str, part: &SignaturePart, is_input: bool) {
    *out += &format!(";\n; {title} signature:\n;\n");
    out.push_str("; Name                 Index   Mask Register SysValue  Format   Used\n");
    out.push_str("; -------------------- ----- ------ -------- -------- ------- ------\n");
    let has_streams = part.rows.iter().any(|row| row.stream != 0);
    for row in &part.rows {
        let (name, index) = (part.names[row.name], row.semantic_index);
        let label = if has_streams { format!("m{}:{name}", row.stream) } else { name.to_owned() };
        let used = if is_input { row.access_mask } else { !row.access_mask };
        let (mask, register, used) = match row.register {
            u32::MAX => {
                ("N/A".into(), special_register(row), if used != 0 { "YES" } else { "NO" }.into())
            }
            register => (names::mask(row.mask, " "), register.to_string(), names::mask(used, " ")),
        };
        let formats = "unknown uint int float uint16 int16 fp16 uint64 int64 double";
        let (value, format) = (system_value(row.system_value), word(formats, row.component_type));
        say!(out, "; {label:<20} {index:>5} {mask:>6} {register:>8}{value:>9}{format:>8}{used:>7}");
    }
    out.push_str(if part.rows.is_empty() { "; no parameters\n" } else { ";\n" });
}

fn special_register(row: &SignatureRow) -> String {
    let name = match row.system_value {
        7 => "primID",
        65 => "oDepth",
        66 => "oMask",
        67 => "oDepthGE",
        68 => "oDepthLE",
        69 => "   oStencilRef",
        _ => "special",
    };
    name.to_owned()
}

fn system_value(code: u32) -> &'static str {
    let first = "NONE POS CLIPDST CULLDST RTINDEX VPINDEX VERTID PRIMID INSTID FFACE SAMPLE \
        QUADEDGE QUADINT TRIEDGE TRIINT LINEDET LINEDEN";
    match code {
        ..=16 => word(first, code),
        23..=25 => word("BARYCEN SHDINGRATE CULLPRIM", code - 23),
        64..=70 => word("TARGET DEPTH COVERAGE DEPTHGE DEPTHLE STENCILREF INNERCOV", code - 64),
        _ => "NONE",
    }
}

fn pipeline_state(out: &mut String, stage: Stage, psv: &Psv) {
    say!(out, "; {} Shader", stage.variant_name());
    let mut field = |name: &str, value: &dyn std::fmt::Display| say!(out, "; {name}={value}");
    let [first, second, third, fourth] = psv.stage_info;
    match stage {
        Stage::Vertex => field("OutputPositionPresent", &(first as u8)),
        Stage::Hull => {
            field("InputControlPointCount", &first);
            field("OutputControlPointCount", &second);
            field("Domain", &word("invalid isoline tri quad", third));
            field("OutputPrimitive", &word("invalid point line triangle_cw triangle_ccw", fourth));
        }
        Stage::Domain => {
            field("InputControlPointCount", &first);
            field("OutputPositionPresent", &(second as u8));
        }
        Stage::Geometry => {
            let plain =
                word("invalid point line triangle invalid invalid lineadj triangleadj", first);
            let patch = (8..40).contains(&first).then(|| format!("patch{}", first - 7));
            field("InputPrimitive", &patch.as_deref().unwrap_or(plain));
            field("OutputTopology", &word("invalid point invalid line invalid triangle", second));
            field("OutputStreamMask", &third);
            field("OutputPositionPresent", &(fourth as u8));
        }
        Stage::Pixel => {
            field("DepthOutput", &(first as u8));
            field("SampleFrequency", &((first >> 8) as u8));
        }
        Stage::Mesh if psv.layout >= 1 => {
            field(
                "MeshOutputTopology",
                &word("undefined line triangle", (psv.stage_extra >> 8).into()),
            );
        }
        _ => {}
    }
    if psv.layout >= 2 && Stages::THREAD_GROUPS.has(stage) {
        let [x, y, z] = psv.num_threads;
        field("NumThreads", &format_args!("({x},{y},{z})"));
    }
    if psv.wave_lanes[0] == psv.wave_lanes[1] {
        field("WaveSize", &psv.wave_lanes[0]);
    }
}
