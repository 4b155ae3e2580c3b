// -T cs_6_6 -enable-16bit-types
struct Particle {
    float3 position;
    half2 heat;
    int history[3];
};

StructuredBuffer<Particle> particles : register(t3);
RWStructuredBuffer<float2> counted[2] : register(u4, space2);
RWStructuredBuffer<Particle> moved;
ByteAddressBuffer words;
RWByteAddressBuffer log_words;
Buffer<uint2> table;
RWBuffer<int> totals[] : register(u0, space5);
Texture2D<float4> image;
SamplerState smooth;

[numthreads(64, 1, 1)]
void main(uint index : SV_GroupIndex) {
    moved[index] = particles[index];
    counted[1][counted[1].IncrementCounter()] = image.SampleLevel(smooth, float2(0, 0), 0).xy;
    log_words.Store(0, words.Load(4) + table[index].y);
    totals[7][index] = WaveActiveSum(int(index));
}
