// A box blur along a buffer. Each group keeps its span, and a margin, in shared memory.

static const uint GroupSize = 64;
static const uint MaxRadius = 8;

cbuffer Settings : register(b0) {
  uint Count;
  uint Radius;
};
StructuredBuffer<float4> Input : register(t0);
RWStructuredBuffer<float4> Output : register(u0);

groupshared float4 Span[GroupSize + 2 * MaxRadius];

[numthreads(GroupSize, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
  int first = int(id.x - thread - MaxRadius);
  for (uint i = thread; i < GroupSize + 2 * MaxRadius; i += GroupSize)
    Span[i] = Input[uint(clamp(first + int(i), 0, int(Count) - 1))];
  GroupMemoryBarrierWithGroupSync();

  uint radius = min(Radius, MaxRadius);
  float4 sum = 0;
  for (uint tap = MaxRadius - radius; tap <= MaxRadius + radius; tap++)
    sum += Span[thread + tap];
  if (id.x < Count)
    Output[id.x] = sum / float(2 * radius + 1);
}
