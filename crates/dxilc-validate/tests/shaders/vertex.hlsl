// dxc: -T vs_6_0
// dxc: -T vs_6_0 -validator-version 1.0
// dxc: -T vs_6_1 -D VIEW -validator-version 1.4
// dxc: -T vs_6_4 -D VIEW -D RATE -validator-version 1.5
// dxc: -T vs_6_6 -D VIEW -D RATE -Od
// dxc: -T vs_6_8 -D VIEW -D RATE -D START
cbuffer Scene : register(b0) { float4x4 transform; float4 planes[2]; uint layer; };
StructuredBuffer<float4> offsets : register(t0);
Texture2D<float> heights : register(t1);
SamplerState smooth : register(s0);

struct Output {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    nointerpolation uint id : ID;
    float3 colors[2] : COLOR;
    float2 clip : SV_ClipDistance;
    float cull : SV_CullDistance;
    uint layer : SV_RenderTargetArrayIndex;
#ifdef RATE
    uint rate : SV_ShadingRate;
#endif
};

[RootSignature("RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0), SRV(t0),"
               "DescriptorTable(SRV(t1)), StaticSampler(s0)")]
Output main(float3 position : POSITION, float2 uv : TEXCOORD, uint vertex : SV_VertexID,
#ifdef VIEW
            uint view : SV_ViewID,
#endif
#ifdef START
            int start : SV_StartVertexLocation,
#endif
            uint instance : SV_InstanceID) {
    Output o;
    position.y += heights.SampleLevel(smooth, uv, 0, int2(1, -2));
    o.position = mul(transform, float4(position, 1) + offsets[instance]);
    o.uv = uv;
    o.id = vertex / 3;
    o.colors[0] = position;
    o.colors[1] = uv.xyx;
    o.clip = float2(dot(planes[0], o.position), dot(planes[1], o.position));
    o.cull = log(position.z);
    o.layer = layer;
#ifdef VIEW
    o.position.x += view;
#endif
#ifdef RATE
    o.rate = vertex & 3;
#endif
#ifdef START
    o.id += start;
#endif
    return o;
}
