// dxc: -T gs_6_0
// dxc: -T gs_6_0 -E streams
// dxc: -T gs_6_1 -E streams -D VIEW
// dxc: -T gs_6_6 -D VIEW
// dxc: -T lib_6_3
struct Vertex { float4 position : SV_Position; float2 uv : TEXCOORD; };
struct Layered { Vertex vertex; uint layer : SV_RenderTargetArrayIndex; };
struct Trace { float3 velocity : VELOCITY; uint age : AGE; };
float4 shift;

#ifdef VIEW
#define VIEW_PARAMETER , uint view : SV_ViewID
#else
#define VIEW_PARAMETER
static const uint view = 0;
#endif

[shader("geometry")]
[maxvertexcount(3)]
[instance(2)]
void main(triangle Vertex corners[3], uint instance : SV_GSInstanceID,
          uint primitive : SV_PrimitiveID, inout TriangleStream<Layered> output VIEW_PARAMETER) {
    [loop] for (int i = 0; i < 3; i++) {
        Layered o = { corners[i], instance + primitive };
        o.vertex.position += shift * view;
        output.Append(o);
    }
    output.RestartStrip();
}

#if __SHADER_TARGET_STAGE != __SHADER_STAGE_LIBRARY
[maxvertexcount(4)]
void streams(line Vertex ends[2], inout PointStream<Vertex> points,
             inout PointStream<Trace> traces VIEW_PARAMETER) {
    points.Append(ends[0]);
    Trace trace = { ends[1].position.xyz - ends[0].position.xyz, 1 + view };
    traces.Append(trace);
}
#endif
