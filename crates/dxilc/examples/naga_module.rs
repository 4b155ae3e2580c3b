//! A `naga::Module` to DXIL bytes: `cargo run --example naga_module --features naga > double.dxil`

use std::io::Write;

use dxilc::naga::valid::{Capabilities, ValidationFlags, Validator};

const WGSL: &str = "
    @group(0) @binding(0) var<storage, read_write> numbers: array<f32>;

    @compute @workgroup_size(64)
    fn double(@builtin(global_invocation_id) id: vec3u) {
        numbers[id.x] *= 2;
    }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = dxilc::naga::front::wgsl::parse_str(WGSL)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module)?;
    let shader = dxilc::Compiler::default().compile_naga(&module, &info, None)?;
    Ok(std::io::stdout().write_all(&shader.container)?)
}
