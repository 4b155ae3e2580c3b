// dxc: -T hs_6_0 -E hull
// dxc: -T hs_6_1 -E hull -D VIEW -validator-version 1.5
// dxc: -T hs_6_6 -E lines
// dxc: -T ds_6_0 -E domain
// dxc: -T ds_6_7 -E domain -D VIEW
// dxc: -T lib_6_5
struct Point { float4 position : SV_Position; float2 uv : TEXCOORD; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 middle : MIDDLE; };
struct Strand { float factors[2] : SV_TessFactor; };
float detail;

#ifdef VIEW
#define VIEW_PARAMETER , uint view : SV_ViewID
#else
#define VIEW_PARAMETER
static const uint view = 0;
#endif

Patch constants(InputPatch<Point, 3> input, OutputPatch<Point, 3> output VIEW_PARAMETER) {
    Patch patch;
    for (int i = 0; i < 3; i++)
        patch.edges[i] = detail * input[i].uv.x;
    patch.inside = detail + view;
    patch.middle = input[1].position.xyz;
#if __SHADER_TARGET_STAGE != __SHADER_STAGE_LIBRARY // The validator refuses this in a library.
    patch.middle += output[0].position.xyz + output[2].position.xyz;
#endif
    return patch;
}

[shader("hull")]
[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")] [maxtessfactor(16)]
Point hull(InputPatch<Point, 3> input, uint index : SV_OutputControlPointID,
           uint primitive : SV_PrimitiveID) {
    Point p = input[index];
    p.uv += primitive;
    return p;
}

#if __SHADER_TARGET_STAGE != __SHADER_STAGE_LIBRARY
Strand strand() {
    Strand s = { 1, detail };
    return s;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("strand")]
Point lines(InputPatch<Point, 4> input, uint index : SV_OutputControlPointID) {
    return input[index * 3];
}
#endif

[shader("domain")]
[domain("tri")]
Point domain(Patch patch, OutputPatch<Point, 3> corners, float3 at : SV_DomainLocation VIEW_PARAMETER) {
    Point p;
    p.position = corners[0].position * at.x + corners[1].position * at.y + corners[2].position * at.z;
    p.uv = patch.middle.xy * patch.edges[1] + view;
    return p;
}
