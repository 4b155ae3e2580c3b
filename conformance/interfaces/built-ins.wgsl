// Inputs and outputs that the runner cannot draw with.
enable f16;
enable primitive_index;
enable wgpu_per_vertex;

struct Halves {
  @builtin(position) position: vec4f,
  @location(0) colour: vec3h,
  @location(1) wide: f32,
  @location(2) alpha: f16,
}

@vertex
fn half_vertex(@location(0) colour: vec4h, @builtin(view_index) view: u32) -> Halves {
  return Halves(vec4f(f32(view)), colour.rgb, 1, colour.a);
}

@fragment
fn half_pixel(in: Halves) -> @location(2) vec4h {
  return vec4(in.colour, in.alpha * f16(in.wide));
}

@fragment
fn primitive(@builtin(front_facing) front: bool, @builtin(primitive_index) index: u32,
             @builtin(view_index) view: u32, @location(0) @interpolate(flat) id: i32) -> @location(0) vec4i {
  return vec4(i32(front), i32(index), i32(view), id);
}

@fragment
fn per_vertex(@location(0) @interpolate(per_vertex) corners: array<vec2f, 3>,
              @builtin(barycentric) weights: vec3f) -> @location(0) vec2f {
  return corners[0] * weights.x + corners[u32(weights.y)];
}

@fragment
fn screen_weights(@builtin(barycentric_no_perspective) weights: vec3f) -> @location(0) vec3f {
  return weights;
}

@fragment @early_depth_test(less_equal)
fn nearer(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
  return position.z / 2;
}

@fragment @early_depth_test(unchanged)
fn unchanged(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
  return position.z;
}

@fragment
fn in_waves(@builtin(subgroup_size) size: u32, @location(0) x: f32) -> @location(0) f32 {
  return subgroupAdd(x) / f32(size) + quadSwapX(x);
}
