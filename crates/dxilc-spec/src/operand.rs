//! The enumerated operands of ops.

coded_enum! {
    /// The operation of `AtomicBinOp`.
    AtomicOp {
        Add = 0, And = 1, Or = 2, Xor = 3, IMin = 4, IMax = 5, UMin = 6, UMax = 7, Exchange = 8,
    }
}

coded_enum! {
    /// The operation of `WaveActiveOp` and `WavePrefixOp`.
    WaveOp { Sum = 0, Product = 1, Min = 2, Max = 3 }
}

coded_enum! {
    /// The operation of `WaveActiveBit`.
    WaveBitOp { And = 0, Or = 1, Xor = 2 }
}

coded_enum! {
    /// How a wave op reads its integers.
    Signedness { Signed = 0, Unsigned = 1 }
}

coded_enum! {
    /// The neighbour that `QuadOp` reads.
    QuadOp { AcrossX = 0, AcrossY = 1, AcrossDiagonal = 2 }
}

coded_enum! {
    /// The operation of `QuadVote`.
    QuadVote { Any = 0, All = 1 }
}

bitflags::bitflags! {
    /// The operand of `Barrier`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct BarrierMode: u32 {
        const SYNC_THREAD_GROUP = 1;
        const UAV_FENCE_GLOBAL = 2;
        const UAV_FENCE_THREAD_GROUP = 4;
        const GROUPSHARED_FENCE = 8;
    }

    /// The memory that `BarrierByMemoryType` orders.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct MemoryTypes: u32 {
        const UAV = 1;
        const GROUPSHARED = 2;
        const NODE_INPUT = 4;
        const NODE_OUTPUT = 8;
    }

    /// The last operand of the `BarrierBy*` ops.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct BarrierSemantics: u32 {
        const GROUP_SYNC = 1;
        const GROUP_SCOPE = 2;
        const DEVICE_SCOPE = 4;
        const REORDER_SCOPE = 8;
    }
}
