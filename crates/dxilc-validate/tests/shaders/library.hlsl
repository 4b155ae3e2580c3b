// dxc: -T lib_6_3
// dxc: -T lib_6_6 -validator-version 1.6
// dxc: -T lib_6_8
struct Light { float3 direction; float power; };
Texture2D<float4> image;
SamplerState smooth;
RWByteAddressBuffer counts;
ConstantBuffer<Light> sun;
groupshared float partial[16];

float supplied_elsewhere(float value);

export float3 shade(float3 normal, Light light) {
    return dot(normal, light.direction) * supplied_elsewhere(light.power);
}

[noinline] float4 fetch(float2 uv) { return image.Sample(smooth, uv); }

[noinline] export float gather(uint thread, float value) {
    partial[thread] = value;
    GroupMemoryBarrierWithGroupSync();
    return partial[15 - thread];
}

[shader("vertex")]
float4 place(float3 position : POSITION) : SV_Position { return float4(shade(position, sun), 1); }

[shader("pixel")]
float4 paint(float2 uv : TEXCOORD) : SV_Target { return fetch(uv) * WaveGetLaneCount(); }

[shader("compute")]
[numthreads(16, 1, 1)]
void count(uint thread : SV_GroupIndex) { counts.Store(thread * 4, asuint(gather(thread, sun.power))); }
