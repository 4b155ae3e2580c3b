//! Prints naga's HLSL or our DXIL for one entry point of WGSL or SPIR-V, from the same options:
//!
//! `beside_hlsl hlsl|dxil plain|wgpu PROFILE FILE ENTRY [PIXEL_ENTRY]`
//!
//! `wgpu` adds what wgpu's Direct3D 12 back end does: the first vertex and instance, and a dynamic
//! offset for each storage buffer of group 1. The conformance tests compile the HLSL with DXC.

use std::error::Error;
use std::io::Write;

use dxilc::naga::back::{hlsl, pipeline_constants::process_overrides};
use dxilc::naga::{AddressSpace, Module};
use dxilc::wgsl::{Options, Shader, fragment_locations};

const MODELS: [hlsl::ShaderModel; 9] = {
    use hlsl::ShaderModel::*;
    [V6_0, V6_1, V6_2, V6_3, V6_4, V6_5, V6_6, V6_7, V6_8]
};

fn target(space: u32, register: u32) -> hlsl::BindTarget {
    hlsl::BindTarget { space: space as u8, register, ..Default::default() }
}

/// `@group(g) @binding(b)` is register `b` of space `g`; everything else is in the last spaces.
fn layout(
    module: &Module,
    shader_model: hlsl::ShaderModel,
    like_wgpu: bool,
    is_compute: bool,
) -> hlsl::Options {
    let mut options = hlsl::Options {
        shader_model,
        // Without them, naga takes the workgroup's id for `num_workgroups`.
        special_constants_binding: (like_wgpu || is_compute).then(|| target(255, 0)),
        immediates_target: Some(target(255, 1)),
        ..Default::default()
    };
    let mut offsets = hlsl::OffsetsBindTarget { space: 255, register: 2, size: 0 };
    for (_, variable) in module.global_variables.iter() {
        let Some(binding) = variable.binding else { continue };
        let mut own = target(binding.group, binding.binding);
        if module.types[variable.ty].inner.is_external_image() {
            let planes = [0, 1, 2].map(|plane| target(binding.group + 64 * plane, binding.binding));
            let parts = hlsl::ExternalTextureBindTarget { planes, params: own };
            options.external_texture_binding_map.insert(binding, parts);
        }
        if like_wgpu && binding.group == 1 && matches!(variable.space, AddressSpace::Storage { .. })
        {
            own.dynamic_storage_buffer_offsets_index = Some(offsets.size);
            offsets.size += 1;
            options.dynamic_storage_buffer_offsets_targets.insert(1, offsets.clone());
        }
        options.binding_map.insert(binding, own);
        let group = hlsl::SamplerIndexBufferKey { group: binding.group };
        options.sampler_buffer_binding_map.insert(group, target(255, binding.group));
    }
    options
}

fn naga_hlsl(
    shader: &Shader,
    layout: &hlsl::Options,
    name: &str,
    pixel: Option<&str>,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let entry = shader.module.entry_points.iter().find(|entry| entry.name == name);
    let stage = entry.ok_or("no such entry point")?.stage;
    let (module, info) =
        process_overrides(&shader.module, &shader.info, Some((stage, name)), &Default::default())?;
    let pixel = pixel.and_then(|name| hlsl::FragmentEntryPoint::new(&shader.module, name));
    let (mut text, pipeline) = (String::new(), hlsl::PipelineOptions::default());
    let written =
        hlsl::Writer::new(&mut text, layout, &pipeline).write(&module, &info, pixel.as_ref())?;
    // HLSL's keywords make naga rename some entry points.
    Ok(format!("// {}\n{text}", written.entry_point_names[0].clone()?).into())
}

fn our_dxil(
    shader: &Shader,
    layout: &hlsl::Options,
    name: &str,
    pixel: Option<&str>,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let naga = Options {
        entry_point: Some(name.to_owned()),
        fragment_inputs: pixel.and_then(|name| fragment_locations(&shader.module, name)),
        ..layout.into()
    };
    let compiler = dxilc::Compiler::new(dxilc::Options { naga, ..Default::default() });
    Ok(compiler.compile_naga(&shader.module, &shader.info, None)?.container)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [language, style, profile, path, entry, pixel @ ..] = &arguments[..] else {
        return Err(
            "usage: beside_hlsl hlsl|dxil plain|wgpu PROFILE FILE ENTRY [PIXEL_ENTRY]".into()
        );
    };
    let shader = match path.ends_with(".spv") {
        true => dxilc::wgsl::parse_spirv(&std::fs::read(path)?)?,
        false => dxilc::wgsl::parse_wgsl(&std::fs::read_to_string(path)?)?,
    };
    let model = MODELS.into_iter().find(|model| profile.ends_with(model.to_str()));
    let layout = layout(
        &shader.module,
        model.ok_or("no such shader model")?,
        style == "wgpu",
        profile.starts_with("cs"),
    );
    let write = if language == "hlsl" { naga_hlsl } else { our_dxil };
    let bytes = write(&shader, &layout, entry, pixel.first().map(String::as_str))?;
    Ok(std::io::stdout().write_all(&bytes)?)
}
