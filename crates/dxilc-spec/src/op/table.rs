//! The op table. A row reads:
//!
//! `code Name: CLASS (scalar overloads) <vector overloads>, effects, stages, x, traits;`
//!
//! where 6.`x` is the first shader model with the op. Codes have no gaps.

use super::{Effects, OpInfo, OpTraits, Overloads, class};
use crate::{Stages, Version};

macro_rules! ops {
    ($($code:literal $name:ident: $class:ident ($($scalar:ident)*) $(<$($vector:ident)*>)?,
       $effects:ident, $stages:ident, $minor:literal $(, $traits:ident)*;)*) => {
        /// A DXIL operation. The discriminant is its opcode.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum DxOp {
            $($name = $code,)*
        }

        impl DxOp {
            /// Every op, indexed by opcode.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The op with this name, spelled as its variant is.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some(Self::$name),)*
                    _ => None,
                }
            }
        }

        pub(super) static TABLE: [OpInfo; DxOp::ALL.len()] = [$({
            let traits = OpTraits::empty()$(.union(OpTraits::$traits))*;
            OpInfo {
                name: stringify!($name),
                class: &class::$class,
                overloads: Overloads::empty()$(.union(Overloads::$scalar))*,
                vector_overloads: Overloads::empty()$($(.union(Overloads::$vector))*)?,
                stages: Stages::$stages,
                since: Version::new(6, $minor),
                effects: Effects::$effects,
                traits,
            }
        }),*];
    };
}

ops! {
    0 TempRegLoad: TEMP_REG_LOAD (F16 F32 I16 I32), Reads, ANY, 0;
    1 TempRegStore: TEMP_REG_STORE (F16 F32 I16 I32), Writes, ANY, 0;
    2 MinPrecXRegLoad: MIN_PREC_XREG_LOAD (F16 I16), Reads, ANY, 0;
    3 MinPrecXRegStore: MIN_PREC_XREG_STORE (F16 I16), Writes, ANY, 0;
    4 LoadInput: LOAD_INPUT (F16 F32 I16 I32), None, ANY, 0;
    5 StoreOutput: STORE_OUTPUT (F16 F32 I16 I32), Writes, ANY, 0;
    6 FAbs: UNARY (F16 F32 F64) <F16 F32 F64>, None, ANY, 0;
    7 Saturate: UNARY (F16 F32 F64) <F16 F32 F64>, None, ANY, 0, PRECISE;
    8 IsNaN: IS_SPECIAL_FLOAT (F16 F32) <F16 F32>, None, ANY, 0;
    9 IsInf: IS_SPECIAL_FLOAT (F16 F32) <F16 F32>, None, ANY, 0;
    10 IsFinite: IS_SPECIAL_FLOAT (F16 F32) <F16 F32>, None, ANY, 0;
    11 IsNormal: IS_SPECIAL_FLOAT (F16 F32) <F16 F32>, None, ANY, 0;
    12 Cos: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    13 Sin: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    14 Tan: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    15 Acos: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    16 Asin: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    17 Atan: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    18 Hcos: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    19 Hsin: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    20 Htan: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    21 Exp: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    22 Frc: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    23 Log: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    24 Sqrt: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    25 Rsqrt: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    26 Round_ne: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    27 Round_ni: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    28 Round_pi: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    29 Round_z: UNARY (F16 F32) <F16 F32>, None, ANY, 0, PRECISE;
    30 Bfrev: UNARY (I16 I32 I64) <I16 I32 I64>, None, ANY, 0;
    31 Countbits: UNARY_BITS (I16 I32 I64) <I16 I32 I64>, None, ANY, 0;
    32 FirstbitLo: UNARY_BITS (I16 I32 I64) <I16 I32 I64>, None, ANY, 0;
    33 FirstbitHi: UNARY_BITS (I16 I32 I64) <I16 I32 I64>, None, ANY, 0;
    34 FirstbitSHi: UNARY_BITS (I16 I32 I64) <I16 I32 I64>, None, ANY, 0;
    35 FMax: BINARY (F16 F32 F64) <F16 F32 F64>, None, ANY, 0, PRECISE;
    36 FMin: BINARY (F16 F32 F64) <F16 F32 F64>, None, ANY, 0, PRECISE;
    37 IMax: BINARY (I16 I32 I64) <I16 I32 I64>, None, ANY, 0;
    38 IMin: BINARY (I16 I32 I64) <I16 I32 I64>, None, ANY, 0;
    39 UMax: BINARY (I16 I32 I64) <I16 I32 I64>, None, ANY, 0;
    40 UMin: BINARY (I16 I32 I64) <I16 I32 I64>, None, ANY, 0;
    41 IMul: BINARY_WITH_TWO_OUTS (I32), None, ANY, 0;
    42 UMul: BINARY_WITH_TWO_OUTS (I32), None, ANY, 0;
    43 UDiv: BINARY_WITH_TWO_OUTS (I32), None, ANY, 0;
    44 UAddc: BINARY_WITH_CARRY_OR_BORROW (I32), None, ANY, 0;
    45 USubb: BINARY_WITH_CARRY_OR_BORROW (I32), None, ANY, 0;
    46 FMad: TERTIARY (F16 F32 F64) <F16 F32 F64>, None, ANY, 0, PRECISE;
    47 Fma: TERTIARY (F64) <F64>, None, ANY, 0, PRECISE;
    48 IMad: TERTIARY (I16 I32 I64) <I16 I32 I64>, None, ANY, 0;
    49 UMad: TERTIARY (I16 I32 I64) <I16 I32 I64>, None, ANY, 0;
    50 Msad: TERTIARY (I32), None, ANY, 0;
    51 Ibfe: TERTIARY (I32), None, ANY, 0;
    52 Ubfe: TERTIARY (I32), None, ANY, 0;
    53 Bfi: QUATERNARY (I32), None, ANY, 0;
    54 Dot2: DOT2 (F16 F32), None, ANY, 0, PRECISE;
    55 Dot3: DOT3 (F16 F32), None, ANY, 0, PRECISE;
    56 Dot4: DOT4 (F16 F32), None, ANY, 0, PRECISE;
    57 CreateHandle: CREATE_HANDLE (), Reads, ANY, 0;
    58 CBufferLoad: CBUFFER_LOAD (F16 F32 F64 I16 I32 I64 I8), Reads, ANY, 0;
    59 CBufferLoadLegacy: CBUFFER_LOAD_LEGACY (F16 F32 F64 I16 I32 I64), Reads, ANY, 0;
    60 Sample: SAMPLE (F16 F32 I16 I32), Reads, QUADS, 0, IN_LIBRARY, GRADIENT;
    61 SampleBias: SAMPLE_BIAS (F16 F32 I16 I32), Reads, QUADS, 0, IN_LIBRARY, GRADIENT;
    62 SampleLevel: SAMPLE_LEVEL (F16 F32 I16 I32), Reads, ANY, 0;
    63 SampleGrad: SAMPLE_GRAD (F16 F32 I16 I32), Reads, ANY, 0;
    64 SampleCmp: SAMPLE_CMP (F16 F32), Reads, QUADS, 0, IN_LIBRARY, GRADIENT, COMPARISON;
    65 SampleCmpLevelZero: SAMPLE_CMP_LEVEL_ZERO (F16 F32), Reads, ANY, 0, COMPARISON;
    66 TextureLoad: TEXTURE_LOAD (F16 F32 I16 I32), Reads, ANY, 0;
    67 TextureStore: TEXTURE_STORE (F16 F32 I16 I32), Writes, ANY, 0;
    68 BufferLoad: BUFFER_LOAD (F16 F32 I16 I32), Reads, ANY, 0;
    69 BufferStore: BUFFER_STORE (F16 F32 I16 I32), Writes, ANY, 0;
    70 BufferUpdateCounter: BUFFER_UPDATE_COUNTER (), Writes, ANY, 0;
    71 CheckAccessFullyMapped: CHECK_ACCESS_FULLY_MAPPED (I32), Reads, ANY, 0;
    72 GetDimensions: GET_DIMENSIONS (), Reads, ANY, 0;
    73 TextureGather: TEXTURE_GATHER (F16 F32 I16 I32), Reads, ANY, 0;
    74 TextureGatherCmp: TEXTURE_GATHER_CMP (F16 F32 I16 I32), Reads, ANY, 0, COMPARISON;
    75 Texture2DMSGetSamplePosition: TEXTURE2_DMS_GET_SAMPLE_POSITION (), Reads, ANY, 0;
    76 RenderTargetGetSamplePosition: RENDER_TARGET_GET_SAMPLE_POSITION (), Reads, PIXEL, 0;
    77 RenderTargetGetSampleCount: RENDER_TARGET_GET_SAMPLE_COUNT (), Reads, PIXEL, 0;
    78 AtomicBinOp: ATOMIC_BIN_OP (I32 I64), Writes, ANY, 0;
    79 AtomicCompareExchange: ATOMIC_COMPARE_EXCHANGE (I32 I64), Writes, ANY, 0;
    80 Barrier: BARRIER (), Writes, ANY, 0, BARRIER;
    81 CalculateLOD: CALCULATE_LOD (F32), Reads, QUADS, 0, IN_LIBRARY, GRADIENT;
    82 Discard: DISCARD (), Writes, PIXEL, 0;
    83 DerivCoarseX: UNARY (F16 F32) <F16 F32>, None, QUADS, 0, IN_LIBRARY, GRADIENT, DERIVATIVE;
    84 DerivCoarseY: UNARY (F16 F32) <F16 F32>, None, QUADS, 0, IN_LIBRARY, GRADIENT, DERIVATIVE;
    85 DerivFineX: UNARY (F16 F32) <F16 F32>, None, QUADS, 0, IN_LIBRARY, GRADIENT, DERIVATIVE;
    86 DerivFineY: UNARY (F16 F32) <F16 F32>, None, QUADS, 0, IN_LIBRARY, GRADIENT, DERIVATIVE;
    87 EvalSnapped: EVAL_SNAPPED (F16 F32), None, PIXEL, 0;
    88 EvalSampleIndex: EVAL_SAMPLE_INDEX (F16 F32), None, PIXEL, 0;
    89 EvalCentroid: EVAL_CENTROID (F16 F32), None, PIXEL, 0;
    90 SampleIndex: SAMPLE_INDEX (I32), None, PIXEL, 0;
    91 Coverage: COVERAGE (I32), None, PIXEL, 0;
    92 InnerCoverage: INNER_COVERAGE (I32), None, PIXEL, 0;
    93 ThreadId: THREAD_ID (I32), None, THREAD_GROUPS, 0;
    94 GroupId: GROUP_ID (I32), None, THREAD_GROUPS, 0;
    95 ThreadIdInGroup: THREAD_ID_IN_GROUP (I32), None, THREAD_GROUPS, 0;
    96 FlattenedThreadIdInGroup: FLATTENED_THREAD_ID_IN_GROUP (I32), None, THREAD_GROUPS, 0;
    97 EmitStream: EMIT_STREAM (), Writes, GEOMETRY, 0;
    98 CutStream: CUT_STREAM (), Writes, GEOMETRY, 0;
    99 EmitThenCutStream: EMIT_THEN_CUT_STREAM (), Writes, GEOMETRY, 0;
    100 GSInstanceID: GS_INSTANCE_ID (I32), None, GEOMETRY, 0;
    101 MakeDouble: MAKE_DOUBLE (F64), None, ANY, 0;
    102 SplitDouble: SPLIT_DOUBLE (F64), None, ANY, 0;
    103 LoadOutputControlPoint: LOAD_OUTPUT_CONTROL_POINT (F16 F32 I16 I32), None, TESSELLATION, 0;
    104 LoadPatchConstant: LOAD_PATCH_CONSTANT (F16 F32 I16 I32), None, TESSELLATION, 0;
    105 DomainLocation: DOMAIN_LOCATION (F32), None, DOMAIN, 0;
    106 StorePatchConstant: STORE_PATCH_CONSTANT (F16 F32 I16 I32), Writes, HULL, 0;
    107 OutputControlPointID: OUTPUT_CONTROL_POINT_ID (I32), None, HULL, 0;
    108 PrimitiveID: PRIMITIVE_ID (I32), None, PRIMITIVES, 0;
    109 CycleCounterLegacy: CYCLE_COUNTER_LEGACY (), Writes, ANY, 0;
    110 WaveIsFirstLane: WAVE_IS_FIRST_LANE (), Writes, ANY, 0, WAVE;
    111 WaveGetLaneIndex: WAVE_GET_LANE_INDEX (), Reads, ANY, 0, WAVE;
    112 WaveGetLaneCount: WAVE_GET_LANE_COUNT (), None, ANY, 0, WAVE;
    113 WaveAnyTrue: WAVE_ANY_TRUE (), Writes, ANY, 0, WAVE;
    114 WaveAllTrue: WAVE_ALL_TRUE (), Writes, ANY, 0, WAVE;
    115 WaveActiveAllEqual: WAVE_ACTIVE_ALL_EQUAL (F16 F32 F64 I16 I32 I64 I1 I8) <F16 F32 F64 I16 I32 I64 I1 I8>, Writes, ANY, 0, WAVE;
    116 WaveActiveBallot: WAVE_ACTIVE_BALLOT (), Writes, ANY, 0, WAVE;
    117 WaveReadLaneAt: WAVE_READ_LANE_AT (F16 F32 F64 I16 I32 I64 I1 I8) <F16 F32 F64 I16 I32 I64 I1 I8>, Writes, ANY, 0, WAVE, PRECISE;
    118 WaveReadLaneFirst: WAVE_READ_LANE_FIRST (F16 F32 F64 I16 I32 I64 I1 I8) <F16 F32 F64 I16 I32 I64 I1 I8>, Writes, ANY, 0, WAVE;
    119 WaveActiveOp: WAVE_ACTIVE_OP (F16 F32 F64 I16 I32 I64 I1 I8) <F16 F32 F64 I16 I32 I64 I1 I8>, Writes, ANY, 0, WAVE;
    120 WaveActiveBit: WAVE_ACTIVE_BIT (I16 I32 I64 I8) <I16 I32 I64 I8>, Writes, ANY, 0, WAVE;
    121 WavePrefixOp: WAVE_PREFIX_OP (F16 F32 F64 I16 I32 I64 I8) <F16 F32 F64 I16 I32 I64 I8>, Writes, ANY, 0, WAVE;
    122 QuadReadLaneAt: QUAD_READ_LANE_AT (F16 F32 F64 I16 I32 I64 I1 I8) <F16 F32 F64 I16 I32 I64 I1 I8>, Writes, QUADS, 0, IN_LIBRARY, WAVE;
    123 QuadOp: QUAD_OP (F16 F32 F64 I16 I32 I64 I8) <F16 F32 F64 I16 I32 I64 I8>, Writes, QUADS, 0, IN_LIBRARY, WAVE;
    124 BitcastI16toF16: BITCAST_I16TO_F16 (), None, ANY, 0;
    125 BitcastF16toI16: BITCAST_F16TO_I16 (), None, ANY, 0;
    126 BitcastI32toF32: BITCAST_I32TO_F32 (), None, ANY, 0;
    127 BitcastF32toI32: BITCAST_F32TO_I32 (), None, ANY, 0;
    128 BitcastI64toF64: BITCAST_I64TO_F64 (), None, ANY, 0;
    129 BitcastF64toI64: BITCAST_F64TO_I64 (), None, ANY, 0;
    130 LegacyF32ToF16: LEGACY_F32_TO_F16 (), None, ANY, 0, PRECISE;
    131 LegacyF16ToF32: LEGACY_F16_TO_F32 (), None, ANY, 0;
    132 LegacyDoubleToFloat: LEGACY_DOUBLE_TO_FLOAT (), None, ANY, 0;
    133 LegacyDoubleToSInt32: LEGACY_DOUBLE_TO_SINT32 (), None, ANY, 0;
    134 LegacyDoubleToUInt32: LEGACY_DOUBLE_TO_UINT32 (), None, ANY, 0;
    135 WaveAllBitCount: WAVE_ALL_OP (), Writes, ANY, 0, WAVE;
    136 WavePrefixBitCount: WAVE_PREFIX_BIT_COUNT (), Writes, ANY, 0, WAVE;
    137 AttributeAtVertex: ATTRIBUTE_AT_VERTEX (F16 F32 I16 I32), None, PIXEL, 1;
    138 ViewID: VIEW_ID (I32), None, GRAPHICS, 1;
    139 RawBufferLoad: RAW_BUFFER_LOAD (F16 F32 F64 I16 I32 I64), Reads, ANY, 2, TRANSLATED;
    140 RawBufferStore: RAW_BUFFER_STORE (F16 F32 F64 I16 I32 I64), Writes, ANY, 2, TRANSLATED;
    141 InstanceID: INSTANCE_ID (I32), None, HIT, 3, IN_LIBRARY;
    142 InstanceIndex: INSTANCE_INDEX (I32), None, HIT, 3, IN_LIBRARY;
    143 HitKind: HIT_KIND (I32), None, HIT, 3, IN_LIBRARY;
    144 RayFlags: RAY_FLAGS (I32), None, HIT_OR_MISS, 3, IN_LIBRARY;
    145 DispatchRaysIndex: DISPATCH_RAYS_INDEX (I32), None, RAY_TRACING, 3, IN_LIBRARY;
    146 DispatchRaysDimensions: DISPATCH_RAYS_DIMENSIONS (I32), None, RAY_TRACING, 3, IN_LIBRARY;
    147 WorldRayOrigin: WORLD_RAY_ORIGIN (F32), None, HIT_OR_MISS, 3, IN_LIBRARY;
    148 WorldRayDirection: WORLD_RAY_DIRECTION (F32), None, HIT_OR_MISS, 3, IN_LIBRARY;
    149 ObjectRayOrigin: OBJECT_RAY_ORIGIN (F32), None, HIT, 3, IN_LIBRARY;
    150 ObjectRayDirection: OBJECT_RAY_DIRECTION (F32), None, HIT, 3, IN_LIBRARY;
    151 ObjectToWorld: OBJECT_TO_WORLD (F32), None, HIT, 3, IN_LIBRARY;
    152 WorldToObject: WORLD_TO_OBJECT (F32), None, HIT, 3, IN_LIBRARY;
    153 RayTMin: RAY_TMIN (F32), None, HIT_OR_MISS, 3, IN_LIBRARY;
    154 RayTCurrent: RAY_TCURRENT (F32), Reads, HIT_OR_MISS, 3, IN_LIBRARY;
    155 IgnoreHit: IGNORE_HIT (), Writes, ANY_HIT, 3, NO_RETURN;
    156 AcceptHitAndEndSearch: ACCEPT_HIT_AND_END_SEARCH (), Writes, ANY_HIT, 3, NO_RETURN;
    157 TraceRay: TRACE_RAY (UDT), Writes, TRACING, 3, IN_LIBRARY;
    158 ReportHit: REPORT_HIT (UDT), Writes, INTERSECTION, 3, IN_LIBRARY;
    159 CallShader: CALL_SHADER (UDT), Writes, CALLING, 3, IN_LIBRARY;
    160 CreateHandleForLib: CREATE_HANDLE_FOR_LIB (OBJECT), Reads, ANY, 3, TRANSLATED;
    161 PrimitiveIndex: PRIMITIVE_INDEX (I32), None, HIT, 3, IN_LIBRARY;
    162 Dot2AddHalf: DOT2_ADD_HALF (F32), None, ANY, 4;
    163 Dot4AddI8Packed: DOT4_ADD_PACKED (I32), None, ANY, 4;
    164 Dot4AddU8Packed: DOT4_ADD_PACKED (I32), None, ANY, 4;
    165 WaveMatch: WAVE_MATCH (F16 F32 F64 I16 I32 I64 I8) <F16 F32 F64 I16 I32 I64 I8>, Writes, ANY, 5, WAVE;
    166 WaveMultiPrefixOp: WAVE_MULTI_PREFIX_OP (F16 F32 F64 I16 I32 I64 I8) <F16 F32 F64 I16 I32 I64 I8>, Writes, ANY, 5, WAVE;
    167 WaveMultiPrefixBitCount: WAVE_MULTI_PREFIX_BIT_COUNT (), Writes, ANY, 5, WAVE;
    168 SetMeshOutputCounts: SET_MESH_OUTPUT_COUNTS (), Writes, MESH, 5;
    169 EmitIndices: EMIT_INDICES (), Writes, MESH, 5;
    170 GetMeshPayload: GET_MESH_PAYLOAD (UDT), Reads, MESH, 5;
    171 StoreVertexOutput: STORE_VERTEX_OUTPUT (F16 F32 I16 I32), Writes, MESH, 5;
    172 StorePrimitiveOutput: STORE_PRIMITIVE_OUTPUT (F16 F32 I16 I32), Writes, MESH, 5;
    173 DispatchMesh: DISPATCH_MESH (UDT), Writes, AMPLIFICATION, 5;
    174 WriteSamplerFeedback: WRITE_SAMPLER_FEEDBACK (), Writes, PIXEL, 5, IN_LIBRARY, GRADIENT, FEEDBACK;
    175 WriteSamplerFeedbackBias: WRITE_SAMPLER_FEEDBACK_BIAS (), Writes, PIXEL, 5, IN_LIBRARY, GRADIENT, FEEDBACK;
    176 WriteSamplerFeedbackLevel: WRITE_SAMPLER_FEEDBACK_LEVEL (), Writes, ANY, 5, FEEDBACK;
    177 WriteSamplerFeedbackGrad: WRITE_SAMPLER_FEEDBACK_GRAD (), Writes, ANY, 5, FEEDBACK;
    178 AllocateRayQuery: ALLOCATE_RAY_QUERY (), Writes, ANY, 5;
    179 RayQuery_TraceRayInline: RAY_QUERY_TRACE_RAY_INLINE (), Writes, ANY, 5;
    180 RayQuery_Proceed: RAY_QUERY_PROCEED (I1), Writes, ANY, 5;
    181 RayQuery_Abort: RAY_QUERY_ABORT (), Writes, ANY, 5;
    182 RayQuery_CommitNonOpaqueTriangleHit: RAY_QUERY_COMMIT_NON_OPAQUE_TRIANGLE_HIT (), Writes, ANY, 5;
    183 RayQuery_CommitProceduralPrimitiveHit: RAY_QUERY_COMMIT_PROCEDURAL_PRIMITIVE_HIT (), Writes, ANY, 5;
    184 RayQuery_CommittedStatus: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    185 RayQuery_CandidateType: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    186 RayQuery_CandidateObjectToWorld3x4: RAY_QUERY_STATE_MATRIX (F32), Reads, ANY, 5;
    187 RayQuery_CandidateWorldToObject3x4: RAY_QUERY_STATE_MATRIX (F32), Reads, ANY, 5;
    188 RayQuery_CommittedObjectToWorld3x4: RAY_QUERY_STATE_MATRIX (F32), Reads, ANY, 5;
    189 RayQuery_CommittedWorldToObject3x4: RAY_QUERY_STATE_MATRIX (F32), Reads, ANY, 5;
    190 RayQuery_CandidateProceduralPrimitiveNonOpaque: RAY_QUERY_STATE_SCALAR (I1), Reads, ANY, 5;
    191 RayQuery_CandidateTriangleFrontFace: RAY_QUERY_STATE_SCALAR (I1), Reads, ANY, 5;
    192 RayQuery_CommittedTriangleFrontFace: RAY_QUERY_STATE_SCALAR (I1), Reads, ANY, 5;
    193 RayQuery_CandidateTriangleBarycentrics: RAY_QUERY_STATE_VECTOR (F32), Reads, ANY, 5;
    194 RayQuery_CommittedTriangleBarycentrics: RAY_QUERY_STATE_VECTOR (F32), Reads, ANY, 5;
    195 RayQuery_RayFlags: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    196 RayQuery_WorldRayOrigin: RAY_QUERY_STATE_VECTOR (F32), Reads, ANY, 5;
    197 RayQuery_WorldRayDirection: RAY_QUERY_STATE_VECTOR (F32), Reads, ANY, 5;
    198 RayQuery_RayTMin: RAY_QUERY_STATE_SCALAR (F32), Reads, ANY, 5;
    199 RayQuery_CandidateTriangleRayT: RAY_QUERY_STATE_SCALAR (F32), Reads, ANY, 5;
    200 RayQuery_CommittedRayT: RAY_QUERY_STATE_SCALAR (F32), Reads, ANY, 5;
    201 RayQuery_CandidateInstanceIndex: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    202 RayQuery_CandidateInstanceID: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    203 RayQuery_CandidateGeometryIndex: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    204 RayQuery_CandidatePrimitiveIndex: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    205 RayQuery_CandidateObjectRayOrigin: RAY_QUERY_STATE_VECTOR (F32), Reads, ANY, 5;
    206 RayQuery_CandidateObjectRayDirection: RAY_QUERY_STATE_VECTOR (F32), Reads, ANY, 5;
    207 RayQuery_CommittedInstanceIndex: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    208 RayQuery_CommittedInstanceID: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    209 RayQuery_CommittedGeometryIndex: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    210 RayQuery_CommittedPrimitiveIndex: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    211 RayQuery_CommittedObjectRayOrigin: RAY_QUERY_STATE_VECTOR (F32), Reads, ANY, 5;
    212 RayQuery_CommittedObjectRayDirection: RAY_QUERY_STATE_VECTOR (F32), Reads, ANY, 5;
    213 GeometryIndex: GEOMETRY_INDEX (I32), None, HIT, 5, IN_LIBRARY;
    214 RayQuery_CandidateInstanceContributionToHitGroupIndex: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    215 RayQuery_CommittedInstanceContributionToHitGroupIndex: RAY_QUERY_STATE_SCALAR (I32), Reads, ANY, 5;
    216 AnnotateHandle: ANNOTATE_HANDLE (), None, ANY, 6, TRANSLATED;
    217 CreateHandleFromBinding: CREATE_HANDLE_FROM_BINDING (), None, ANY, 6, TRANSLATED;
    218 CreateHandleFromHeap: CREATE_HANDLE_FROM_HEAP (), None, ANY, 6;
    219 Unpack4x8: UNPACK4X8 (I16 I32), None, ANY, 6;
    220 Pack4x8: PACK4X8 (I16 I32), None, ANY, 6;
    221 IsHelperLane: IS_HELPER_LANE (I1), Reads, ANY, 6;
    222 QuadVote: QUAD_VOTE (I1), Writes, QUADS, 7, IN_LIBRARY, WAVE, TRANSLATED;
    223 TextureGatherRaw: TEXTURE_GATHER_RAW (I16 I32 I64), Reads, ANY, 7;
    224 SampleCmpLevel: SAMPLE_CMP_LEVEL (F16 F32), Reads, ANY, 7, COMPARISON;
    225 TextureStoreSample: TEXTURE_STORE_SAMPLE (F16 F32 I16 I32), Writes, ANY, 7;
    226 Reserved0: RESERVED (), Writes, ANY, 0, RESERVED;
    227 Reserved1: RESERVED (), Writes, ANY, 0, RESERVED;
    228 Reserved2: RESERVED (), Writes, ANY, 0, RESERVED;
    229 Reserved3: RESERVED (), Writes, ANY, 0, RESERVED;
    230 Reserved4: RESERVED (), Writes, ANY, 0, RESERVED;
    231 Reserved5: RESERVED (), Writes, ANY, 0, RESERVED;
    232 Reserved6: RESERVED (), Writes, ANY, 0, RESERVED;
    233 Reserved7: RESERVED (), Writes, ANY, 0, RESERVED;
    234 Reserved8: RESERVED (), Writes, ANY, 0, RESERVED;
    235 Reserved9: RESERVED (), Writes, ANY, 0, RESERVED;
    236 Reserved10: RESERVED (), Writes, ANY, 0, RESERVED;
    237 Reserved11: RESERVED (), Writes, ANY, 0, RESERVED;
    238 AllocateNodeOutputRecords: ALLOCATE_NODE_OUTPUT_RECORDS (), Writes, NODE, 8;
    239 GetNodeRecordPtr: GET_NODE_RECORD_PTR (UDT), None, NODE, 8;
    240 IncrementOutputCount: INCREMENT_OUTPUT_COUNT (), Writes, NODE, 8;
    241 OutputComplete: OUTPUT_COMPLETE (), Writes, NODE, 8;
    242 GetInputRecordCount: GET_INPUT_RECORD_COUNT (), Reads, NODE, 8;
    243 FinishedCrossGroupSharing: FINISHED_CROSS_GROUP_SHARING (), Writes, NODE, 8;
    244 BarrierByMemoryType: BARRIER_BY_MEMORY_TYPE (), Writes, ANY, 8, BARRIER, TRANSLATED;
    245 BarrierByMemoryHandle: BARRIER_BY_MEMORY_HANDLE (), Writes, ANY, 8, BARRIER;
    246 BarrierByNodeRecordHandle: BARRIER_BY_NODE_RECORD_HANDLE (), Writes, NODE, 8, BARRIER;
    247 CreateNodeOutputHandle: CREATE_NODE_OUTPUT_HANDLE (), None, NODE, 8;
    248 IndexNodeHandle: INDEX_NODE_HANDLE (), None, NODE, 8;
    249 AnnotateNodeHandle: ANNOTATE_NODE_HANDLE (), None, NODE, 8;
    250 CreateNodeInputRecordHandle: CREATE_NODE_INPUT_RECORD_HANDLE (), None, NODE, 8;
    251 AnnotateNodeRecordHandle: ANNOTATE_NODE_RECORD_HANDLE (), None, NODE, 8;
    252 NodeOutputIsValid: NODE_OUTPUT_IS_VALID (), Reads, NODE, 8;
    253 GetRemainingRecursionLevels: GET_REMAINING_RECURSION_LEVELS (), Reads, NODE, 8;
    254 SampleCmpGrad: SAMPLE_CMP_GRAD (F16 F32), Reads, ANY, 8, COMPARISON;
    255 SampleCmpBias: SAMPLE_CMP_BIAS (F16 F32), Reads, QUADS, 8, IN_LIBRARY, GRADIENT, COMPARISON;
    256 StartVertexLocation: START_VERTEX_LOCATION (I32), None, VERTEX, 8;
    257 StartInstanceLocation: START_INSTANCE_LOCATION (I32), None, VERTEX, 8;
    258 AllocateRayQuery2: ALLOCATE_RAY_QUERY2 (), Writes, ANY, 9;
    259 ReservedA0: RESERVED (), Writes, ANY, 0, RESERVED;
    260 ReservedA1: RESERVED (), Writes, ANY, 0, RESERVED;
    261 ReservedA2: RESERVED (), Writes, ANY, 0, RESERVED;
    262 HitObject_TraceRay: HIT_OBJECT_TRACE_RAY (UDT), Writes, TRACING, 9, IN_LIBRARY;
    263 HitObject_FromRayQuery: HIT_OBJECT_FROM_RAY_QUERY (), Reads, TRACING, 9, IN_LIBRARY;
    264 HitObject_FromRayQueryWithAttrs: HIT_OBJECT_FROM_RAY_QUERY_WITH_ATTRS (UDT), Reads, TRACING, 9, IN_LIBRARY;
    265 HitObject_MakeMiss: HIT_OBJECT_MAKE_MISS (), None, TRACING, 9, IN_LIBRARY;
    266 HitObject_MakeNop: HIT_OBJECT_MAKE_NOP (), None, TRACING, 9, IN_LIBRARY;
    267 HitObject_Invoke: HIT_OBJECT_INVOKE (UDT), Writes, TRACING, 9, IN_LIBRARY;
    268 MaybeReorderThread: MAYBE_REORDER_THREAD (), Writes, RAY_GENERATION, 9, IN_LIBRARY;
    269 HitObject_IsMiss: HIT_OBJECT_STATE_SCALAR (I1), None, TRACING, 9, IN_LIBRARY;
    270 HitObject_IsHit: HIT_OBJECT_STATE_SCALAR (I1), None, TRACING, 9, IN_LIBRARY;
    271 HitObject_IsNop: HIT_OBJECT_STATE_SCALAR (I1), None, TRACING, 9, IN_LIBRARY;
    272 HitObject_RayFlags: HIT_OBJECT_STATE_SCALAR (I32), None, TRACING, 9, IN_LIBRARY;
    273 HitObject_RayTMin: HIT_OBJECT_STATE_SCALAR (F32), None, TRACING, 9, IN_LIBRARY;
    274 HitObject_RayTCurrent: HIT_OBJECT_STATE_SCALAR (F32), None, TRACING, 9, IN_LIBRARY;
    275 HitObject_WorldRayOrigin: HIT_OBJECT_STATE_VECTOR (F32), None, TRACING, 9, IN_LIBRARY;
    276 HitObject_WorldRayDirection: HIT_OBJECT_STATE_VECTOR (F32), None, TRACING, 9, IN_LIBRARY;
    277 HitObject_ObjectRayOrigin: HIT_OBJECT_STATE_VECTOR (F32), None, TRACING, 9, IN_LIBRARY;
    278 HitObject_ObjectRayDirection: HIT_OBJECT_STATE_VECTOR (F32), None, TRACING, 9, IN_LIBRARY;
    279 HitObject_ObjectToWorld3x4: HIT_OBJECT_STATE_MATRIX (F32), None, TRACING, 9, IN_LIBRARY;
    280 HitObject_WorldToObject3x4: HIT_OBJECT_STATE_MATRIX (F32), None, TRACING, 9, IN_LIBRARY;
    281 HitObject_GeometryIndex: HIT_OBJECT_STATE_SCALAR (I32), None, TRACING, 9, IN_LIBRARY;
    282 HitObject_InstanceIndex: HIT_OBJECT_STATE_SCALAR (I32), None, TRACING, 9, IN_LIBRARY;
    283 HitObject_InstanceID: HIT_OBJECT_STATE_SCALAR (I32), None, TRACING, 9, IN_LIBRARY;
    284 HitObject_PrimitiveIndex: HIT_OBJECT_STATE_SCALAR (I32), None, TRACING, 9, IN_LIBRARY;
    285 HitObject_HitKind: HIT_OBJECT_STATE_SCALAR (I32), None, TRACING, 9, IN_LIBRARY;
    286 HitObject_ShaderTableIndex: HIT_OBJECT_STATE_SCALAR (I32), None, TRACING, 9, IN_LIBRARY;
    287 HitObject_SetShaderTableIndex: HIT_OBJECT_SET_SHADER_TABLE_INDEX (), None, TRACING, 9, IN_LIBRARY;
    288 HitObject_LoadLocalRootTableConstant: HIT_OBJECT_LOAD_LOCAL_ROOT_TABLE_CONSTANT (), Reads, TRACING, 9, IN_LIBRARY;
    289 HitObject_Attributes: HIT_OBJECT_ATTRIBUTES (UDT), Writes, TRACING, 9, IN_LIBRARY, ARG_MEMORY;
    290 ReservedB28: RESERVED (), Writes, ANY, 0, RESERVED;
    291 ReservedB29: RESERVED (), Writes, ANY, 0, RESERVED;
    292 ReservedB30: RESERVED (), Writes, ANY, 0, RESERVED;
    293 ReservedC0: RESERVED (), Writes, ANY, 0, RESERVED;
    294 ReservedC1: RESERVED (), Writes, ANY, 0, RESERVED;
    295 ReservedC2: RESERVED (), Writes, ANY, 0, RESERVED;
    296 ReservedC3: RESERVED (), Writes, ANY, 0, RESERVED;
    297 ReservedC4: RESERVED (), Writes, ANY, 0, RESERVED;
    298 ReservedC5: RESERVED (), Writes, ANY, 0, RESERVED;
    299 ReservedC6: RESERVED (), Writes, ANY, 0, RESERVED;
    300 ReservedC7: RESERVED (), Writes, ANY, 0, RESERVED;
    301 ReservedC8: RESERVED (), Writes, ANY, 0, RESERVED;
    302 ReservedC9: RESERVED (), Writes, ANY, 0, RESERVED;
    303 RawBufferVectorLoad: RAW_BUFFER_VECTOR_LOAD (F16 F32 F64 I16 I32 I64) <F16 F32 F64 I16 I32 I64>, Reads, ANY, 9;
    304 RawBufferVectorStore: RAW_BUFFER_VECTOR_STORE (F16 F32 F64 I16 I32 I64) <F16 F32 F64 I16 I32 I64>, Writes, ANY, 9;
    305 ReservedD0: RESERVED (), Writes, ANY, 0, RESERVED;
    306 ReservedD1: RESERVED (), Writes, ANY, 0, RESERVED;
    307 ReservedD2: RESERVED (), Writes, ANY, 0, RESERVED;
    308 ReservedD3: RESERVED (), Writes, ANY, 0, RESERVED;
    309 VectorReduceAnd: VECTOR_REDUCE () <I16 I32 I64 I1 I8>, None, ANY, 0;
    310 VectorReduceOr: VECTOR_REDUCE () <I16 I32 I64 I1 I8>, None, ANY, 0;
    311 FDot: DOT () <F16 F32>, None, ANY, 0;
}
