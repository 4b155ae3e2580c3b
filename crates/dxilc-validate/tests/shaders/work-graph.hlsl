// dxc: -T lib_6_8
// dxc: -T lib_6_8 -Od
struct Tile { uint2 grid : SV_DispatchGrid; float weight; };
struct [NodeTrackRWInputSharing] Sum { uint total; };
struct Item { uint index; float3 value; };
RWStructuredBuffer<float3> results;
groupshared uint seen;

[Shader("node")]
[NodeLaunch("broadcasting")] [NodeIsProgramEntry] [NodeMaxDispatchGrid(8, 8, 1)] [NumThreads(4, 4, 1)]
void split(DispatchNodeInputRecord<Tile> tile, uint3 id : SV_DispatchThreadID,
           [MaxRecords(16)] [NodeID("store")] NodeOutput<Item> items,
           [MaxRecords(1)] [NodeArraySize(2)] [AllowSparseNodes] EmptyNodeOutputArray signals) {
    ThreadNodeOutputRecords<Item> item = items.GetThreadNodeOutputRecords(1);
    item.Get().index = id.x;
    item.Get().value = tile.Get().weight;
    item.OutputComplete();
    if (signals[1].IsValid())
        signals[1].GroupIncrementOutputCount(1);
}

[Shader("node")]
[NodeLaunch("thread")] [NodeMaxRecursionDepth(2)]
void store(ThreadNodeInputRecord<Item> item) {
    results[item.Get().index] = item.Get().value * GetRemainingRecursionLevels();
    Barrier(results, DEVICE_SCOPE);
}

[Shader("node")]
[NodeLaunch("coalescing")] [NumThreads(32, 1, 1)] [WaveSize(32)]
void merge([MaxRecords(32)] GroupNodeInputRecords<Item> items, uint thread : SV_GroupIndex) {
    if (thread < items.Count())
        InterlockedAdd(seen, items[thread].index);
    Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
    results[thread] = seen;
}

[Shader("node")]
[NodeLaunch("broadcasting")] [NodeDispatchGrid(2, 1, 1)] [NumThreads(8, 1, 1)]
void add(globallycoherent RWDispatchNodeInputRecord<Sum> sum) {
    InterlockedAdd(sum.Get().total, 1);
    Barrier(sum, DEVICE_SCOPE | GROUP_SYNC);
    if (sum.FinishedCrossGroupSharing())
        results[0] = sum.Get().total;
}
