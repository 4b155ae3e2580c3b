// dxc: -T ps_6_0
// dxc: -T ps_6_1 -validator-version 1.3
// dxc: -T ps_6_2 -enable-16bit-types -denorm ftz
// dxc: -T ps_6_5 -validator-version 1.6
// dxc: -T ps_6_6 -Gis
// dxc: -T ps_6_7 -validator-version 1.7
// dxc: -T ps_6_8 -Zi -Qembed_debug
Texture1D<float> ramp;
Texture2D<float4> albedo[4];
Texture2DArray<float> shadows;
Texture3D<float4> fog;
TextureCube<float4> sky;
Texture2DMS<float4> previous;
Buffer<uint4> table;
RasterizerOrderedTexture2D<uint> order;
SamplerState smooth;
SamplerComparisonState nearer;

struct Input {
    centroid float4 position : SV_Position;
    float3 uv : TEXCOORD;
    noperspective float2 screen : SCREEN;
    min16float2 tint : TINT;
    nointerpolation uint material : MATERIAL;
    uint primitive : SV_PrimitiveID;
    bool front : SV_IsFrontFace;
    uint coverage : SV_Coverage;
};

struct Output {
    float4 color : SV_Target0;
    uint2 id : SV_Target1;
    float depth : SV_DepthGreaterEqual;
    uint stencil : SV_StencilRef;
    uint coverage : SV_Coverage;
};

Output main(Input i) {
    uint status, width, height, levels;
    float4 c = albedo[NonUniformResourceIndex(i.material)].Sample(smooth, i.uv.xy, 0, 1, status);
    if (!CheckAccessFullyMapped(status))
        discard;
    albedo[1].GetDimensions(0, width, height, levels);
    c += ramp.SampleBias(smooth, i.uv.x, 1.5) + albedo[2].Load(int3(i.position.xy, 0), int2(1, 1));
    c += fog.SampleGrad(smooth, i.uv, ddx(i.uv), ddy_fine(i.uv));
    c *= shadows.SampleCmp(nearer, i.uv, i.position.z) + shadows.GatherCmp(nearer, i.uv, 0.5);
    c += sky.GatherGreen(smooth, i.uv) * sky.CalculateLevelOfDetail(smooth, i.uv);
    c += previous.Load(int2(i.position.xy), 1);
    c.xy += EvaluateAttributeAtSample(i.screen, 2) + EvaluateAttributeCentroid(i.uv.xy);
    c.zw *= i.tint * i.tint.yx;
    order[uint2(i.position.xy)] += table[i.primitive].x;

    Output o;
    o.color = i.front ? c : asin(c);
    o.id = uint2(i.primitive, width * height + levels);
    o.depth = i.position.z + QuadReadAcrossX(c.x);
    o.stencil = i.material;
    o.coverage = i.coverage & 5;
    return o;
}
