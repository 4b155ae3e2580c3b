//! Writes a shader and the interpreter's results as a case for the conformance harness, which has
//! Microsoft's validator and a CPU runner judge it.

use dxilc_ir::Type;
use dxilc_spec::ResourceClass;

use crate::buffers::{Buffer, Register, View};
use crate::differential::{APPROXIMATE_SPACE, Reference};

/// The runner's functions are less exact than the interpreter's.
const RUNNER_TOLERANCE: f32 = 0.02;
/// The `x` of the last shader model 6.x that the validator of the harness knows.
const LAST_MODEL: &str = "8";

/// The text of a `.test` file.
pub fn conformance_case(source: &str, reference: &Reference) -> String {
    let (mut buffers, mut results, mut resources) = (String::new(), String::new(), String::new());
    for (number, (&register, input)) in reference.inputs.iter().enumerate() {
        let (name, output) = (format!("B{number}"), &reference.outcome.buffers[&register]);
        buffers += &buffer_entry(&name, register, input);
        resources += &format!(
            "    - {{ Name: {name}, Kind: {}, HasCounter: {}, DirectXBinding: {{ Register: {}, Space: {} }} }}\n",
            kind(register, input.view),
            input.view == View::Structured && register.class == ResourceClass::Uav,
            register.index,
            register.space
        );
        if register.class == ResourceClass::Uav {
            buffers += &buffer_entry(&format!("Expected{name}"), register, output);
            let rule = match register.space {
                APPROXIMATE_SPACE => format!("BufferFloatEpsilon, Epsilon: {RUNNER_TOLERANCE}"),
                _ => "BufferExact".into(),
            };
            results += &format!(
                "  - {{ Result: {name}, Rule: {rule}, Actual: {name}, Expected: Expected{name} }}\n"
            );
        }
    }
    let cx = &reference.module.cx;
    let model = cx.strings[cx.triple].split("shadermodel6.").nth(1).and_then(|rest| rest.get(..1));
    let model = model.min(Some(LAST_MODEL));
    let (model, flags) =
        (model.unwrap_or("0"), if reference.is_unoptimized() { " -Od" } else { "" });
    format!(
        "#--- source.ll\n{source}//--- pipeline.yaml\n---\nShaders:\n  - {{ Stage: Compute, Entry: main }}\n\
         Buffers:\n{buffers}Results:\n{results}DescriptorSets:\n  - Resources:\n{resources}...\n#--- end\n\n\
         # RUN: split-file %s %t\n# RUN: %dxc_target -T cs_6_{model}{flags} -Fo %t.o %t/source.ll\n\
         # RUN: %offloader %t/pipeline.yaml %t.o\n"
    )
}

fn kind(register: Register, view: View) -> String {
    let name = match view {
        View::Bytes => "ByteAddressBuffer",
        View::Constant => "ConstantBuffer",
        View::Structured => "StructuredBuffer",
        View::Typed => "Buffer",
        View::Texture2D => "Texture2D",
    };
    format!("{}{name}", if register.class == ResourceClass::Uav { "RW" } else { "" })
}

fn buffer_entry(name: &str, register: Register, buffer: &Buffer) -> String {
    let is_typed = matches!(buffer.view, View::Typed | View::Texture2D);
    let (format, size) = match buffer.component {
        _ if register.space == APPROXIMATE_SPACE => ("Float32", 4),
        Type::F16 if is_typed => ("Float16", 2),
        Type::F32 if is_typed => ("Float32", 4),
        Type::I16 if is_typed => ("UInt16", 2),
        Type::I64 | Type::F64 if is_typed => ("UInt64", 8),
        _ => ("UInt32", 4),
    };
    let value = |bytes: &[u8]| {
        let bits = bytes.iter().rev().fold(0, |high, &low| high << 8 | u64::from(low));
        if format == "Float32" {
            format!("{:?}", f32::from_bits(bits as u32))
        } else {
            format!("{bits:#x}")
        }
    };
    let data: Vec<_> = buffer.bytes.chunks(size).map(value).collect();
    let channels = if is_typed { buffer.stride as usize / size } else { 1 };
    let (width, height) = (Buffer::TEXTURE_WIDTH, Buffer::ELEMENTS / Buffer::TEXTURE_WIDTH);
    let shape = match buffer.view {
        View::Texture2D => format!("OutputProps: {{ Width: {width}, Height: {height}, Depth: 1 }}"),
        _ => format!("Stride: {}", buffer.stride),
    };
    format!(
        "  - {{ Name: {name}, Format: {format}, Channels: {channels}, {shape}, Data: [ {} ] }}\n",
        data.join(", ")
    )
}
