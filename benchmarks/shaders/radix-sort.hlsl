// The scatter step of a least-significant-digit radix sort. A group sorts its tile by one
// digit in shared memory, two bits at a time, then writes each key to its global place.

#define THREADS 128
#define KEYS_PER_THREAD 4
#define TILE (THREADS * KEYS_PER_THREAD)
#define DIGIT_BITS 4
#define DIGITS (1 << DIGIT_BITS)

cbuffer Pass : register(b0) {
    uint KeyCount;
    uint Shift;
    uint TileCount;
    uint Descending;
}

StructuredBuffer<uint> Keys : register(t0);
StructuredBuffer<uint> Payloads : register(t1);
// Where each tile's keys of each digit start, digit by digit.
StructuredBuffer<uint> Offsets : register(t2);
RWStructuredBuffer<uint> SortedKeys : register(u0);
RWStructuredBuffer<uint> SortedPayloads : register(u1);

groupshared uint TileKeys[TILE];
groupshared uint TilePayloads[TILE];
groupshared uint LowCounts[THREADS];
groupshared uint HighCounts[THREADS];
groupshared uint DigitStart[DIGITS];

uint digit_of(uint key) {
    uint digit = (key >> Shift) & (DIGITS - 1);
    return Descending != 0 ? DIGITS - 1 - digit : digit;
}

// Four 16-bit counters, one for each value of two bits.
uint2 one_in(uint bin) {
    uint one = 1u << ((bin & 1) * 16);
    return bin < 2 ? uint2(one, 0) : uint2(0, one);
}

uint counter(uint2 counters, uint bin) {
    uint word = bin < 2 ? counters.x : counters.y;
    return (word >> ((bin & 1) * 16)) & 0xFFFF;
}

uint2 exclusive_scan(uint2 own, uint thread, out uint2 total) {
    uint2 sum = own;
    [unroll] for (uint reach = 1; reach < THREADS; reach *= 2) {
        LowCounts[thread] = sum.x;
        HighCounts[thread] = sum.y;
        GroupMemoryBarrierWithGroupSync();
        if (thread >= reach)
            sum += uint2(LowCounts[thread - reach], HighCounts[thread - reach]);
        GroupMemoryBarrierWithGroupSync();
    }
    LowCounts[thread] = sum.x;
    HighCounts[thread] = sum.y;
    GroupMemoryBarrierWithGroupSync();
    total = uint2(LowCounts[THREADS - 1], HighCounts[THREADS - 1]);
    return sum - own;
}

void split_tile(uint thread, uint bit) {
    uint keys[KEYS_PER_THREAD];
    uint payloads[KEYS_PER_THREAD];
    uint2 counts = uint2(0, 0);
    [unroll] for (uint i = 0; i < KEYS_PER_THREAD; ++i) {
        keys[i] = TileKeys[thread * KEYS_PER_THREAD + i];
        payloads[i] = TilePayloads[thread * KEYS_PER_THREAD + i];
        counts += one_in((digit_of(keys[i]) >> bit) & 3);
    }

    uint2 total;
    uint2 next = exclusive_scan(counts, thread, total);
    uint lower_half = counter(total, 0) + counter(total, 1);
    next += uint2(total.x << 16, lower_half * 0x10001 + (total.y << 16));

    [unroll] for (uint j = 0; j < KEYS_PER_THREAD; ++j) {
        uint bin = (digit_of(keys[j]) >> bit) & 3;
        uint place = counter(next, bin);
        next += one_in(bin);
        TileKeys[place] = keys[j];
        TilePayloads[place] = payloads[j];
    }
    GroupMemoryBarrierWithGroupSync();
}

[numthreads(THREADS, 1, 1)]
void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
    uint first = group.x * TILE;
    uint padding = Descending != 0 ? 0 : 0xFFFFFFFF;
    [unroll] for (uint i = 0; i < KEYS_PER_THREAD; ++i) {
        uint slot = i * THREADS + thread;
        uint key = padding;
        uint payload = 0;
        if (first + slot < KeyCount) {
            key = Keys[first + slot];
            payload = Payloads[first + slot];
        }
        TileKeys[slot] = key;
        TilePayloads[slot] = payload;
    }
    GroupMemoryBarrierWithGroupSync();

    [unroll] for (uint bit = 0; bit < DIGIT_BITS; bit += 2)
        split_tile(thread, bit);

    [unroll] for (uint j = 0; j < KEYS_PER_THREAD; ++j) {
        uint slot = j * THREADS + thread;
        uint digit = digit_of(TileKeys[slot]);
        if (slot == 0 || digit != digit_of(TileKeys[slot - 1]))
            DigitStart[digit] = slot;
    }
    GroupMemoryBarrierWithGroupSync();

    [unroll] for (uint k = 0; k < KEYS_PER_THREAD; ++k) {
        uint slot = k * THREADS + thread;
        if (first + slot < KeyCount) {
            uint key = TileKeys[slot];
            uint digit = digit_of(key);
            uint place = Offsets[digit * TileCount + group.x] + slot - DigitStart[digit];
            SortedKeys[place] = key;
            SortedPayloads[place] = TilePayloads[slot];
        }
    }
}
