//! Our options from those of naga's HLSL back end, which wgpu builds for each pipeline layout.

use dxilc_spec::ShaderModel;
use naga::back::hlsl;

use crate::{BindTarget, Checks, DynamicOffsets, ExternalTexture, Options, Register, SamplerHeaps};

fn register(target: &hlsl::BindTarget) -> Register {
    Register { space: target.space.into(), index: target.register }
}

fn bind_target(target: &hlsl::BindTarget) -> BindTarget {
    BindTarget {
        register: register(target),
        array_size: target.binding_array_size,
        dynamic_offset: target.dynamic_storage_buffer_offsets_index,
        root_descriptor: target.restrict_indexing,
    }
}

/// The same bindings and checks. Missing bindings are never made up, and DXIL has no shader model
/// below 6.0.
impl From<&hlsl::Options> for Options {
    fn from(options: &hlsl::Options) -> Self {
        let minor = (options.shader_model as u32).saturating_sub(hlsl::ShaderModel::V6_0 as u32);
        let bindings = options.binding_map.iter().map(|(&binding, it)| (binding, bind_target(it)));
        let index_buffers =
            options.sampler_buffer_binding_map.iter().map(|(key, it)| (key.group, register(it)));
        let external_textures =
            options.external_texture_binding_map.iter().map(|(&binding, it)| {
                let planes = it.planes.each_ref().map(register);
                (binding, ExternalTexture { planes, parameters: register(&it.params) })
            });
        let dynamic_offsets =
            options.dynamic_storage_buffer_offsets_targets.iter().map(|(&group, it)| {
                let register = Register { space: it.space.into(), index: it.register };
                (group, DynamicOffsets { register, count: it.size })
            });
        Self {
            shader_model: Some(ShaderModel::new(6, minor)),
            bindings: Some(bindings.collect()),
            external_textures: external_textures.collect(),
            sampler_heaps: Some(SamplerHeaps {
                standard: register(&options.sampler_heap_target.standard_samplers),
                comparison: register(&options.sampler_heap_target.comparison_samplers),
                index_buffers: index_buffers.collect(),
            }),
            dynamic_offsets: dynamic_offsets.collect(),
            special_constants: options.special_constants_binding.as_ref().map(register),
            immediates: options.immediates_target.as_ref().map(register),
            checks: Checks {
                clamp_indices: options.restrict_indexing,
                zero_workgroup_memory: options.zero_initialize_workgroup_memory,
                bound_loops: options.force_loop_bounding,
            },
            ..Self::default()
        }
    }
}
