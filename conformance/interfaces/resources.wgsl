// Resources that the runner cannot bind.
enable wgpu_binding_array;

@group(0) @binding(0) var samples: texture_multisampled_2d<u32>;
@group(0) @binding(1) var depths: texture_depth_multisampled_2d;
@group(0) @binding(2) var colours: texture_storage_2d<rgba8unorm, read_write>;
@group(0) @binding(3) var slopes: texture_storage_1d<r8snorm, write>;
@group(0) @binding(4) var wide: texture_storage_2d<r64uint, atomic>;
@group(0) @binding(5) var pairs: texture_storage_3d<rg32float, read>;
@group(0) @binding(6) @coherent var<storage, read_write> words: array<u32>;
@group(1) @binding(0) var unbounded: binding_array<texture_2d<f32>>;
@group(2) @binding(0) var outputs: binding_array<texture_storage_2d<r32uint, write>, 5>;

@compute @workgroup_size(8, 8)
fn multisampled(@builtin(global_invocation_id) id: vec3u) {
  words[id.x] = textureLoad(samples, id.xy, id.z).y + u32(textureLoad(depths, id.xy, 1))
    + textureNumSamples(samples) + textureDimensions(depths).y;
}

@compute @workgroup_size(8, 8)
fn formats(@builtin(global_invocation_id) id: vec3u) {
  textureStore(colours, id.xy, textureLoad(colours, id.yx) + textureLoad(pairs, id));
  textureStore(slopes, id.x, vec4(0.5));
  textureAtomicMax(wide, id.xy, u64(id.z));
}

@compute @workgroup_size(8, 8)
fn arrays(@builtin(global_invocation_id) id: vec3u) {
  textureStore(outputs[id.z], id.xy, vec4u(textureLoad(unbounded[words[0]], id.xy, 0)));
  textureStore(outputs[4], id.xy, vec4u(textureLoad(unbounded[700], id.xy, 0)));
}
