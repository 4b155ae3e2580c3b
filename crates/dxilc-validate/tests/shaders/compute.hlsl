// dxc: -T cs_6_0
// dxc: -T cs_6_2 -enable-16bit-types
// dxc: -T cs_6_3 -Od
// dxc: -T cs_6_6 -D WAVE=32 -enable-16bit-types
// dxc: -T cs_6_7 -D WAVE=16 -res-may-alias
// dxc: -T cs_6_8 -D WAVE=16,64,32
// dxc: -T lib_6_6
struct Particle { float3 position; uint age; double mass; };
cbuffer Step { float4 forces[3]; uint count; };
RWStructuredBuffer<Particle> particles : register(u0);
AppendStructuredBuffer<uint> expired : register(u1);
globallycoherent RWByteAddressBuffer totals : register(u2);
RWTexture2D<float4> image : register(u3);
RWBuffer<uint> histograms[] : register(u0, space1);
groupshared uint bins[64];
static const float weights[4] = { 1, 2, 4, 9 };

[shader("compute")]
[numthreads(8, 8, 1)]
#ifdef WAVE
[WaveSize(WAVE)]
#endif
void main(uint3 id : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
    bins[thread] = 0;
    GroupMemoryBarrierWithGroupSync();
    Particle p = particles[id.x];
    float history[4] = { 0, 0, 0, 0 };
    [loop] for (uint i = 0; i < count; i++)
        history[i & 3] += forces[i % 3].x * weights[i & 3];
    [branch] if (p.age / 7 > 9)
        expired.Append(id.x);
    [forcecase] switch (p.age) {
    case 0: p.mass = fma(p.mass, p.mass, 1.0); break;
    case 2: InterlockedAdd(bins[p.age & 63], WaveActiveSum(p.age)); break;
    default: totals.InterlockedCompareStore(4, 0, id.y); break;
    }
    precise float height = history[thread & 3] * p.position.y + 1;
    p.position.y = height;
    particles[id.x] = p;
    AllMemoryBarrierWithGroupSync();
    InterlockedMax(histograms[id.y][thread], bins[1]);
    totals.Store2(8, totals.Load2(16) + uint(uint64_t(id.x) * id.y >> 32));
    image[id.xy] += half4(p.position, 1) * half(2);
}
