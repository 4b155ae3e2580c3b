// dxc: -T ps_6_5
// dxc: -T ps_6_6
// dxc: -T ps_6_8 -D LATEST
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;
Texture2D<float4> image;
RaytracingAccelerationStructure scene;
SamplerState smooth;
SamplerComparisonState nearer;

[earlydepthstencil]
float4 main(float3 weights : SV_Barycentrics, noperspective float3 flat : SV_Barycentrics1,
            nointerpolation float2 uv : TEXCOORD, sample float3 ray : RAY, uint view : SV_ViewID,
            uint index : SV_SampleIndex, uint inner : SV_InnerCoverage) : SV_Target {
    float2 at = GetAttributeAtVertex(uv, 0) * weights.x + GetAttributeAtVertex(uv, 2) * flat.z;
    feedback.WriteSamplerFeedback(image, smooth, at);
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    RayDesc description = { weights, 0, ray, 100 };
    query.TraceRayInline(scene, 0, 0xff, description);
    while (query.Proceed())
        query.CommitNonOpaqueTriangleHit();
    float4 color = float4(query.CommittedRayT(), view, index, inner);
#ifdef LATEST
    Texture2D<uint> heap = ResourceDescriptorHeap[view];
    color += heap.GatherRaw(smooth, at) + image.SampleCmpLevel(nearer, at, 0.5, 1, int2(at));
    color += image.SampleCmpBias(nearer, at, 0.5, 2) + QuadAny(inner > 0) + IsHelperLane();
#endif
    return color;
}
