// dxc: -T ms_6_5 -E mesh
// dxc: -T ms_6_6 -E mesh -D DERIVATIVES
// dxc: -T as_6_5 -E amplify
// dxc: -T as_6_8 -E amplify -D DERIVATIVES
// dxc: -T lib_6_8
struct Payload { uint first; float scales[4]; };
struct Vertex { float4 position : SV_Position; float2 uv : TEXCOORD; };
struct Primitive { uint id : SV_PrimitiveID; bool culled : SV_CullPrimitive; float3 normal : NORMAL; };
StructuredBuffer<float4> positions;
groupshared Payload shared_payload;
groupshared float heights[32];

float slope(float value) {
#ifdef DERIVATIVES
    return ddx(value);
#else
    return value;
#endif
}

[shader("amplification")]
[numthreads(4, 1, 1)]
void amplify(uint thread : SV_GroupIndex, uint3 group : SV_GroupID) {
    shared_payload.first = group.x;
    shared_payload.scales[thread] = slope(positions[thread].w);
    DispatchMesh(2, 1, 1, shared_payload);
}

[shader("mesh")]
[numthreads(32, 1, 1)]
[outputtopology("triangle")]
void mesh(uint thread : SV_GroupIndex, uint view : SV_ViewID, in payload Payload input,
          out vertices Vertex corners[32], out indices uint3 triangles[16],
          out primitives Primitive faces[16]) {
    SetMeshOutputCounts(32, 16);
    heights[thread] = slope(input.scales[thread & 3]);
    GroupMemoryBarrierWithGroupSync();
    corners[thread].position = positions[input.first + thread] + view;
    corners[thread].uv = heights[31 - thread];
    if (thread < 16) {
        triangles[thread] = thread * 2 + uint3(0, 1, 2);
        faces[thread].id = thread;
        faces[thread].culled = thread == 3;
        faces[thread].normal = positions[thread].xyz;
    }
}
