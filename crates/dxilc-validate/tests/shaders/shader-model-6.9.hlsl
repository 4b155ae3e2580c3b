// dxc: -T cs_6_9 -E vectors
// dxc: -T lib_6_9
struct [raypayload] Payload { float4 color : read(caller) : write(caller, closesthit, miss); };
RWByteAddressBuffer data;
RaytracingAccelerationStructure scene;

[shader("compute")]
[numthreads(1, 1, 1)]
void vectors(uint id : SV_DispatchThreadID) {
    vector<float, 8> values = data.Load<vector<float, 8> >(id * 32);
    data.Store(id * 32, sin(values) * values + dot(values, values));
}

[shader("raygeneration")]
void reorder() {
    RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 100 };
    Payload payload = { 0, 0, 0, 0 };
    dx::HitObject hit = dx::HitObject::TraceRay(scene, 0, 0xff, 0, 1, 0, ray, payload);
    dx::MaybeReorderThread(hit, hit.GetInstanceID(), 4);
    dx::HitObject::Invoke(hit, payload);
    data.Store(0, asuint(payload.color.x + hit.GetWorldRayOrigin().y));
}
