// dxc: -T lib_6_3
// dxc: -T lib_6_4 -validator-version 1.4
// dxc: -T lib_6_5 -validator-version 1.7
// dxc: -T lib_6_6 -disable-payload-qualifiers
// dxc: -T lib_6_8 -D QUALIFIED
#ifdef QUALIFIED
struct [raypayload] Payload {
    float4 color : read(caller, anyhit, closesthit) : write(caller, closesthit, miss);
};
#else
struct Payload { float4 color; };
#endif
struct Sphere { float3 normal; };
struct Shade { float3 light; };

RaytracingAccelerationStructure scene : register(t0);
Texture2D<float4> textures[8] : register(t1);
SamplerState smooth : register(s0);
RWTexture2D<float4> image : register(u0);
cbuffer Camera : register(b0) { float3 eye; };

GlobalRootSignature everything = { "SRV(t0), CBV(b0), DescriptorTable(UAV(u0))" };
ProceduralPrimitiveHitGroup spheres = { "any_hit", "closest_hit", "intersect" };
RaytracingShaderConfig sizes = { 16, 12 };
RaytracingPipelineConfig depth = { 1 };
SubobjectToExportsAssociation association = { "everything", "generate;miss" };

[shader("raygeneration")]
void generate() {
    RayDesc ray = { eye, 0, float3(DispatchRaysIndex()) / DispatchRaysDimensions(), 1000 };
    Payload payload = { 0, 0, 0, 1 };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    image[DispatchRaysIndex().xy] = payload.color;
}

[shader("intersection")]
void intersect() {
    Sphere sphere = { ObjectRayOrigin() + ObjectRayDirection() };
    ReportHit(RayTMin() + 1, 0, sphere);
}

[shader("anyhit")]
void any_hit(inout Payload payload, Sphere sphere) {
    if (sphere.normal.x > payload.color.a)
        IgnoreHit();
}

[shader("closesthit")]
void closest_hit(inout Payload payload, Sphere sphere) {
    Shade shade = { mul(ObjectToWorld3x4(), float4(sphere.normal, 0)) };
    CallShader(PrimitiveIndex(), shade);
    payload.color *= textures[NonUniformResourceIndex(InstanceID())].SampleLevel(smooth, shade.light.xy, 0);
}

[shader("miss")]
void miss(inout Payload payload) { payload.color = float4(WorldRayDirection(), RayTCurrent()); }

[shader("callable")]
void light(inout Shade shade) { shade.light = saturate(shade.light); }
