//! The function signatures that ops share. A `#` marks an operand that must be a constant.

use super::{OpClass, OpType};

macro_rules! classes {
    ($($id:ident = $name:ident($($params:tt)*) -> $result:ident;)*) => {$(
        pub(super) static $id: OpClass =
            class!(stringify!($name), $result, [] [] $($params)*);
    )*};
}

macro_rules! class {
    ($name:expr, $result:ident, [$($params:expr,)*] [$($constant:expr,)*]) => {
        OpClass::new($name, OpType::$result, &[$($params),*], &[$($constant),*])
    };
    ($name:expr, $result:ident, [$($params:expr,)*] [$($constant:expr,)*]
     #$param:ident: $ty:ident $(, $($rest:tt)*)?) => {
        class!($name, $result, [$($params,)* (stringify!($param), OpType::$ty),]
            [$($constant,)* true,] $($($rest)*)?)
    };
    ($name:expr, $result:ident, [$($params:expr,)*] [$($constant:expr,)*]
     $param:ident: $ty:ident $(, $($rest:tt)*)?) => {
        class!($name, $result, [$($params,)* (stringify!($param), OpType::$ty),]
            [$($constant,)* false,] $($($rest)*)?)
    };
}

classes! {
    TEMP_REG_LOAD = tempRegLoad(index: I32) -> Overload;
    TEMP_REG_STORE = tempRegStore(index: I32, value: Overload) -> Void;
    MIN_PREC_XREG_LOAD = minPrecXRegLoad(regIndex: F32Pointer, index: I32, component: I8)
        -> Overload;
    MIN_PREC_XREG_STORE = minPrecXRegStore(regIndex: F32Pointer, index: I32, component: I8,
        value: Overload) -> Void;
    LOAD_INPUT = loadInput(inputSigId: I32, rowIndex: I32, colIndex: I8, gsVertexAxis: I32)
        -> Overload;
    STORE_OUTPUT = storeOutput(outputSigId: I32, rowIndex: I32, colIndex: I8, value: Overload)
        -> Void;
    UNARY = unary(value: Overload) -> Overload;
    IS_SPECIAL_FLOAT = isSpecialFloat(value: Overload) -> LanesI1;
    UNARY_BITS = unaryBits(value: Overload) -> LanesI32;
    BINARY = binary(a: Overload, b: Overload) -> Overload;
    BINARY_WITH_TWO_OUTS = binaryWithTwoOuts(a: Overload, b: Overload) -> TwoI32;
    BINARY_WITH_CARRY_OR_BORROW = binaryWithCarryOrBorrow(a: Overload, b: Overload) -> I32Carry;
    TERTIARY = tertiary(a: Overload, b: Overload, c: Overload) -> Overload;
    QUATERNARY = quaternary(width: Overload, offset: Overload, value: Overload,
        replacedValue: Overload) -> Overload;
    DOT2 = dot2(ax: Overload, ay: Overload, bx: Overload, by: Overload) -> Overload;
    DOT3 = dot3(ax: Overload, ay: Overload, az: Overload, bx: Overload, by: Overload, bz: Overload)
        -> Overload;
    DOT4 = dot4(ax: Overload, ay: Overload, az: Overload, aw: Overload, bx: Overload, by: Overload,
        bz: Overload, bw: Overload) -> Overload;
    CREATE_HANDLE = createHandle(#resourceClass: I8, #rangeId: I32, index: I32,
        #nonUniformIndex: I1) -> Handle;
    CBUFFER_LOAD = cbufferLoad(handle: Handle, byteOffset: I32, #alignment: I32) -> Overload;
    CBUFFER_LOAD_LEGACY = cbufferLoadLegacy(handle: Handle, regIndex: I32) -> CBufRet;
    SAMPLE = sample(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32,
        coord3: F32, offset0: I32, offset1: I32, offset2: I32, clamp: F32) -> ResRet;
    SAMPLE_BIAS = sampleBias(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32,
        coord3: F32, offset0: I32, offset1: I32, offset2: I32, bias: F32, clamp: F32) -> ResRet;
    SAMPLE_LEVEL = sampleLevel(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32,
        coord3: F32, offset0: I32, offset1: I32, offset2: I32, LOD: F32) -> ResRet;
    SAMPLE_GRAD = sampleGrad(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32,
        coord3: F32, offset0: I32, offset1: I32, offset2: I32, ddx0: F32, ddx1: F32, ddx2: F32,
        ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32) -> ResRet;
    SAMPLE_CMP = sampleCmp(srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32,
        coord3: F32, offset0: I32, offset1: I32, offset2: I32, compareValue: F32, clamp: F32)
        -> ResRet;
    SAMPLE_CMP_LEVEL_ZERO = sampleCmpLevelZero(srv: Handle, sampler: Handle, coord0: F32,
        coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32,
        compareValue: F32) -> ResRet;
    TEXTURE_LOAD = textureLoad(srv: Handle, mipLevelOrSampleCount: I32, coord0: I32, coord1: I32,
        coord2: I32, offset0: I32, offset1: I32, offset2: I32) -> ResRet;
    TEXTURE_STORE = textureStore(srv: Handle, coord0: I32, coord1: I32, coord2: I32,
        value0: Overload, value1: Overload, value2: Overload, value3: Overload, mask: I8) -> Void;
    BUFFER_LOAD = bufferLoad(srv: Handle, index: I32, wot: I32) -> ResRet;
    BUFFER_STORE = bufferStore(uav: Handle, coord0: I32, coord1: I32, value0: Overload,
        value1: Overload, value2: Overload, value3: Overload, mask: I8) -> Void;
    BUFFER_UPDATE_COUNTER = bufferUpdateCounter(uav: Handle, inc: I8) -> I32;
    CHECK_ACCESS_FULLY_MAPPED = checkAccessFullyMapped(status: Overload) -> I1;
    GET_DIMENSIONS = getDimensions(handle: Handle, mipLevel: I32) -> Dimensions;
    TEXTURE_GATHER = textureGather(srv: Handle, sampler: Handle, coord0: F32, coord1: F32,
        coord2: F32, coord3: F32, offset0: I32, offset1: I32, channel: I32) -> ResRet;
    TEXTURE_GATHER_CMP = textureGatherCmp(srv: Handle, sampler: Handle, coord0: F32, coord1: F32,
        coord2: F32, coord3: F32, offset0: I32, offset1: I32, channel: I32, compareValue: F32)
        -> ResRet;
    TEXTURE2_DMS_GET_SAMPLE_POSITION = texture2DMSGetSamplePosition(srv: Handle, index: I32)
        -> SamplePos;
    RENDER_TARGET_GET_SAMPLE_POSITION = renderTargetGetSamplePosition(index: I32) -> SamplePos;
    RENDER_TARGET_GET_SAMPLE_COUNT = renderTargetGetSampleCount() -> I32;
    ATOMIC_BIN_OP = atomicBinOp(handle: Handle, atomicOp: I32, offset0: I32, offset1: I32,
        offset2: I32, newValue: Overload) -> Overload;
    ATOMIC_COMPARE_EXCHANGE = atomicCompareExchange(handle: Handle, offset0: I32, offset1: I32,
        offset2: I32, compareValue: Overload, newValue: Overload) -> Overload;
    BARRIER = barrier(#barrierMode: I32) -> Void;
    CALCULATE_LOD = calculateLOD(handle: Handle, sampler: Handle, coord0: Overload,
        coord1: Overload, coord2: Overload, clamped: I1) -> F32;
    DISCARD = discard(condition: I1) -> Void;
    EVAL_SNAPPED = evalSnapped(inputSigId: I32, inputRowIndex: I32, inputColIndex: I8, offsetX: I32,
        offsetY: I32) -> Overload;
    EVAL_SAMPLE_INDEX = evalSampleIndex(inputSigId: I32, inputRowIndex: I32, inputColIndex: I8,
        sampleIndex: I32) -> Overload;
    EVAL_CENTROID = evalCentroid(inputSigId: I32, inputRowIndex: I32, inputColIndex: I8)
        -> Overload;
    SAMPLE_INDEX = sampleIndex() -> Overload;
    COVERAGE = coverage() -> Overload;
    INNER_COVERAGE = innerCoverage() -> Overload;
    THREAD_ID = threadId(component: I32) -> Overload;
    GROUP_ID = groupId(component: I32) -> Overload;
    THREAD_ID_IN_GROUP = threadIdInGroup(component: I32) -> Overload;
    FLATTENED_THREAD_ID_IN_GROUP = flattenedThreadIdInGroup() -> Overload;
    EMIT_STREAM = emitStream(streamId: I8) -> Void;
    CUT_STREAM = cutStream(streamId: I8) -> Void;
    EMIT_THEN_CUT_STREAM = emitThenCutStream(streamId: I8) -> Void;
    GS_INSTANCE_ID = gsInstanceID() -> Overload;
    MAKE_DOUBLE = makeDouble(lo: I32, hi: I32) -> Overload;
    SPLIT_DOUBLE = splitDouble(value: Overload) -> SplitDouble;
    LOAD_OUTPUT_CONTROL_POINT = loadOutputControlPoint(inputSigId: I32, row: I32, col: I8,
        index: I32) -> Overload;
    LOAD_PATCH_CONSTANT = loadPatchConstant(inputSigId: I32, row: I32, col: I8) -> Overload;
    DOMAIN_LOCATION = domainLocation(#component: I8) -> Overload;
    STORE_PATCH_CONSTANT = storePatchConstant(outputSigID: I32, row: I32, col: I8, value: Overload)
        -> Void;
    OUTPUT_CONTROL_POINT_ID = outputControlPointID() -> Overload;
    PRIMITIVE_ID = primitiveID() -> Overload;
    CYCLE_COUNTER_LEGACY = cycleCounterLegacy() -> TwoI32;
    WAVE_IS_FIRST_LANE = waveIsFirstLane() -> I1;
    WAVE_GET_LANE_INDEX = waveGetLaneIndex() -> I32;
    WAVE_GET_LANE_COUNT = waveGetLaneCount() -> I32;
    WAVE_ANY_TRUE = waveAnyTrue(cond: I1) -> I1;
    WAVE_ALL_TRUE = waveAllTrue(cond: I1) -> I1;
    WAVE_ACTIVE_ALL_EQUAL = waveActiveAllEqual(value: Overload) -> LanesI1;
    WAVE_ACTIVE_BALLOT = waveActiveBallot(cond: I1) -> FourI32;
    WAVE_READ_LANE_AT = waveReadLaneAt(value: Overload, lane: I32) -> Overload;
    WAVE_READ_LANE_FIRST = waveReadLaneFirst(value: Overload) -> Overload;
    WAVE_ACTIVE_OP = waveActiveOp(value: Overload, #op: I8, #sop: I8) -> Overload;
    WAVE_ACTIVE_BIT = waveActiveBit(value: Overload, #op: I8) -> Overload;
    WAVE_PREFIX_OP = wavePrefixOp(value: Overload, #op: I8, #sop: I8) -> Overload;
    QUAD_READ_LANE_AT = quadReadLaneAt(value: Overload, quadLane: I32) -> Overload;
    QUAD_OP = quadOp(value: Overload, #op: I8) -> Overload;
    BITCAST_I16TO_F16 = bitcastI16toF16(value: I16) -> F16;
    BITCAST_F16TO_I16 = bitcastF16toI16(value: F16) -> I16;
    BITCAST_I32TO_F32 = bitcastI32toF32(value: I32) -> F32;
    BITCAST_F32TO_I32 = bitcastF32toI32(value: F32) -> I32;
    BITCAST_I64TO_F64 = bitcastI64toF64(value: I64) -> F64;
    BITCAST_F64TO_I64 = bitcastF64toI64(value: F64) -> I64;
    LEGACY_F32_TO_F16 = legacyF32ToF16(value: F32) -> I32;
    LEGACY_F16_TO_F32 = legacyF16ToF32(value: I32) -> F32;
    LEGACY_DOUBLE_TO_FLOAT = legacyDoubleToFloat(value: F64) -> F32;
    LEGACY_DOUBLE_TO_SINT32 = legacyDoubleToSInt32(value: F64) -> I32;
    LEGACY_DOUBLE_TO_UINT32 = legacyDoubleToUInt32(value: F64) -> I32;
    WAVE_ALL_OP = waveAllOp(value: I1) -> I32;
    WAVE_PREFIX_BIT_COUNT = wavePrefixOp(value: I1) -> I32;
    ATTRIBUTE_AT_VERTEX = attributeAtVertex(inputSigId: I32, inputRowIndex: I32, inputColIndex: I8,
        VertexID: I8) -> Overload;
    VIEW_ID = viewID() -> Overload;
    RAW_BUFFER_LOAD = rawBufferLoad(srv: Handle, index: I32, elementOffset: I32, #mask: I8,
        #alignment: I32) -> ResRet;
    RAW_BUFFER_STORE = rawBufferStore(uav: Handle, index: I32, elementOffset: I32, value0: Overload,
        value1: Overload, value2: Overload, value3: Overload, #mask: I8, #alignment: I32) -> Void;
    INSTANCE_ID = instanceID() -> Overload;
    INSTANCE_INDEX = instanceIndex() -> Overload;
    HIT_KIND = hitKind() -> Overload;
    RAY_FLAGS = rayFlags() -> Overload;
    DISPATCH_RAYS_INDEX = dispatchRaysIndex(col: I8) -> Overload;
    DISPATCH_RAYS_DIMENSIONS = dispatchRaysDimensions(col: I8) -> Overload;
    WORLD_RAY_ORIGIN = worldRayOrigin(col: I8) -> Overload;
    WORLD_RAY_DIRECTION = worldRayDirection(col: I8) -> Overload;
    OBJECT_RAY_ORIGIN = objectRayOrigin(col: I8) -> Overload;
    OBJECT_RAY_DIRECTION = objectRayDirection(col: I8) -> Overload;
    OBJECT_TO_WORLD = objectToWorld(row: I32, col: I8) -> Overload;
    WORLD_TO_OBJECT = worldToObject(row: I32, col: I8) -> Overload;
    RAY_TMIN = rayTMin() -> Overload;
    RAY_TCURRENT = rayTCurrent() -> Overload;
    IGNORE_HIT = ignoreHit() -> Void;
    ACCEPT_HIT_AND_END_SEARCH = acceptHitAndEndSearch() -> Void;
    TRACE_RAY = traceRay(AccelerationStructure: Handle, RayFlags: I32, InstanceInclusionMask: I32,
        RayContributionToHitGroupIndex: I32, MultiplierForGeometryContributionToShaderIndex: I32,
        MissShaderIndex: I32, Origin_X: F32, Origin_Y: F32, Origin_Z: F32, TMin: F32,
        Direction_X: F32, Direction_Y: F32, Direction_Z: F32, TMax: F32, payload: Overload) -> Void;
    REPORT_HIT = reportHit(THit: F32, HitKind: I32, Attributes: Overload) -> I1;
    CALL_SHADER = callShader(ShaderIndex: I32, Parameter: Overload) -> Void;
    CREATE_HANDLE_FOR_LIB = createHandleForLib(Resource: Overload) -> Handle;
    PRIMITIVE_INDEX = primitiveIndex() -> Overload;
    DOT2_ADD_HALF = dot2AddHalf(acc: Overload, ax: F16, ay: F16, bx: F16, by: F16) -> Overload;
    DOT4_ADD_PACKED = dot4AddPacked(acc: Overload, a: I32, b: I32) -> Overload;
    WAVE_MATCH = waveMatch(value: Overload) -> FourI32;
    WAVE_MULTI_PREFIX_OP = waveMultiPrefixOp(value: Overload, mask0: I32, mask1: I32, mask2: I32,
        mask3: I32, #op: I8, #sop: I8) -> Overload;
    WAVE_MULTI_PREFIX_BIT_COUNT = waveMultiPrefixBitCount(value: I1, mask0: I32, mask1: I32,
        mask2: I32, mask3: I32) -> I32;
    SET_MESH_OUTPUT_COUNTS = setMeshOutputCounts(numVertices: I32, numPrimitives: I32) -> Void;
    EMIT_INDICES = emitIndices(PrimitiveIndex: I32, VertexIndex0: I32, VertexIndex1: I32,
        VertexIndex2: I32) -> Void;
    GET_MESH_PAYLOAD = getMeshPayload() -> Overload;
    STORE_VERTEX_OUTPUT = storeVertexOutput(outputSigId: I32, rowIndex: I32, colIndex: I8,
        value: Overload, vertexIndex: I32) -> Void;
    STORE_PRIMITIVE_OUTPUT = storePrimitiveOutput(outputSigId: I32, rowIndex: I32, colIndex: I8,
        value: Overload, primitiveIndex: I32) -> Void;
    DISPATCH_MESH = dispatchMesh(threadGroupCountX: I32, threadGroupCountY: I32,
        threadGroupCountZ: I32, payload: Overload) -> Void;
    WRITE_SAMPLER_FEEDBACK = writeSamplerFeedback(feedbackTex: Handle, sampledTex: Handle,
        sampler: Handle, c0: F32, c1: F32, c2: F32, c3: F32, clamp: F32) -> Void;
    WRITE_SAMPLER_FEEDBACK_BIAS = writeSamplerFeedbackBias(feedbackTex: Handle, sampledTex: Handle,
        sampler: Handle, c0: F32, c1: F32, c2: F32, c3: F32, bias: F32, clamp: F32) -> Void;
    WRITE_SAMPLER_FEEDBACK_LEVEL = writeSamplerFeedbackLevel(feedbackTex: Handle,
        sampledTex: Handle, sampler: Handle, c0: F32, c1: F32, c2: F32, c3: F32, lod: F32) -> Void;
    WRITE_SAMPLER_FEEDBACK_GRAD = writeSamplerFeedbackGrad(feedbackTex: Handle, sampledTex: Handle,
        sampler: Handle, c0: F32, c1: F32, c2: F32, c3: F32, ddx0: F32, ddx1: F32, ddx2: F32,
        ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32) -> Void;
    ALLOCATE_RAY_QUERY = allocateRayQuery(#constRayFlags: I32) -> I32;
    RAY_QUERY_TRACE_RAY_INLINE = rayQuery_TraceRayInline(rayQueryHandle: I32,
        accelerationStructure: Handle, rayFlags: I32, instanceInclusionMask: I32, origin_X: F32,
        origin_Y: F32, origin_Z: F32, tMin: F32, direction_X: F32, direction_Y: F32,
        direction_Z: F32, tMax: F32) -> Void;
    RAY_QUERY_PROCEED = rayQuery_Proceed(rayQueryHandle: I32) -> Overload;
    RAY_QUERY_ABORT = rayQuery_Abort(rayQueryHandle: I32) -> Void;
    RAY_QUERY_COMMIT_NON_OPAQUE_TRIANGLE_HIT =
        rayQuery_CommitNonOpaqueTriangleHit(rayQueryHandle: I32) -> Void;
    RAY_QUERY_COMMIT_PROCEDURAL_PRIMITIVE_HIT =
        rayQuery_CommitProceduralPrimitiveHit(rayQueryHandle: I32, t: F32) -> Void;
    RAY_QUERY_STATE_SCALAR = rayQuery_StateScalar(rayQueryHandle: I32) -> Overload;
    RAY_QUERY_STATE_MATRIX = rayQuery_StateMatrix(rayQueryHandle: I32, row: I32, col: I8)
        -> Overload;
    RAY_QUERY_STATE_VECTOR = rayQuery_StateVector(rayQueryHandle: I32, #component: I8) -> Overload;
    GEOMETRY_INDEX = geometryIndex() -> Overload;
    ANNOTATE_HANDLE = annotateHandle(res: Handle, #props: ResourceProperties) -> Handle;
    CREATE_HANDLE_FROM_BINDING = createHandleFromBinding(#bind: ResBind, index: I32,
        #nonUniformIndex: I1) -> Handle;
    CREATE_HANDLE_FROM_HEAP = createHandleFromHeap(index: I32, #samplerHeap: I1,
        #nonUniformIndex: I1) -> Handle;
    UNPACK4X8 = unpack4x8(unpackMode: I8, pk: I32) -> FourOverload;
    PACK4X8 = pack4x8(packMode: I8, x: Overload, y: Overload, z: Overload, w: Overload) -> I32;
    IS_HELPER_LANE = isHelperLane() -> Overload;
    QUAD_VOTE = quadVote(cond: I1, #op: I8) -> LanesI1;
    TEXTURE_GATHER_RAW = textureGatherRaw(srv: Handle, sampler: Handle, coord0: F32, coord1: F32,
        coord2: F32, coord3: F32, offset0: I32, offset1: I32) -> ResRet;
    SAMPLE_CMP_LEVEL = sampleCmpLevel(srv: Handle, sampler: Handle, coord0: F32, coord1: F32,
        coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, compareValue: F32,
        lod: F32) -> ResRet;
    TEXTURE_STORE_SAMPLE = textureStoreSample(srv: Handle, coord0: I32, coord1: I32, coord2: I32,
        value0: Overload, value1: Overload, value2: Overload, value3: Overload, #mask: I8,
        sampleIdx: I32) -> Void;
    RESERVED = reserved() -> Void;
    ALLOCATE_NODE_OUTPUT_RECORDS = allocateNodeOutputRecords(output: NodeHandle, numRecords: I32,
        #perThread: I1) -> NodeRecordHandle;
    GET_NODE_RECORD_PTR = getNodeRecordPtr(recordhandle: NodeRecordHandle, arrayIndex: I32)
        -> Overload;
    INCREMENT_OUTPUT_COUNT = incrementOutputCount(output: NodeHandle, count: I32, #perThread: I1)
        -> Void;
    OUTPUT_COMPLETE = outputComplete(output: NodeRecordHandle) -> Void;
    GET_INPUT_RECORD_COUNT = getInputRecordCount(input: NodeRecordHandle) -> I32;
    FINISHED_CROSS_GROUP_SHARING = finishedCrossGroupSharing(input: NodeRecordHandle) -> I1;
    BARRIER_BY_MEMORY_TYPE = barrierByMemoryType(#MemoryTypeFlags: I32, #SemanticFlags: I32)
        -> Void;
    BARRIER_BY_MEMORY_HANDLE = barrierByMemoryHandle(object: Handle, #SemanticFlags: I32) -> Void;
    BARRIER_BY_NODE_RECORD_HANDLE = barrierByNodeRecordHandle(object: NodeRecordHandle,
        #SemanticFlags: I32) -> Void;
    CREATE_NODE_OUTPUT_HANDLE = createNodeOutputHandle(#MetadataIdx: I32) -> NodeHandle;
    INDEX_NODE_HANDLE = indexNodeHandle(NodeOutputHandle: NodeHandle, ArrayIndex: I32)
        -> NodeHandle;
    ANNOTATE_NODE_HANDLE = annotateNodeHandle(node: NodeHandle, #props: NodeInfo) -> NodeHandle;
    CREATE_NODE_INPUT_RECORD_HANDLE = createNodeInputRecordHandle(#MetadataIdx: I32)
        -> NodeRecordHandle;
    ANNOTATE_NODE_RECORD_HANDLE = annotateNodeRecordHandle(noderecord: NodeRecordHandle,
        #props: NodeRecordInfo) -> NodeRecordHandle;
    NODE_OUTPUT_IS_VALID = nodeOutputIsValid(output: NodeHandle) -> I1;
    GET_REMAINING_RECURSION_LEVELS = getRemainingRecursionLevels() -> I32;
    SAMPLE_CMP_GRAD = sampleCmpGrad(srv: Handle, sampler: Handle, coord0: F32, coord1: F32,
        coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, compareValue: F32,
        ddx0: F32, ddx1: F32, ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32) -> ResRet;
    SAMPLE_CMP_BIAS = sampleCmpBias(srv: Handle, sampler: Handle, coord0: F32, coord1: F32,
        coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, compareValue: F32,
        bias: F32, clamp: F32) -> ResRet;
    START_VERTEX_LOCATION = startVertexLocation() -> Overload;
    START_INSTANCE_LOCATION = startInstanceLocation() -> Overload;
    ALLOCATE_RAY_QUERY2 = allocateRayQuery2(#constRayFlags: I32, #constRayQueryFlags: I32) -> I32;
    HIT_OBJECT_TRACE_RAY = hitObject_TraceRay(accelerationStructure: Handle, rayFlags: I32,
        instanceInclusionMask: I32, rayContributionToHitGroupIndex: I32,
        multiplierForGeometryContributionToHitGroupIndex: I32, missShaderIndex: I32, Origin_X: F32,
        Origin_Y: F32, Origin_Z: F32, TMin: F32, Direction_X: F32, Direction_Y: F32,
        Direction_Z: F32, TMax: F32, payload: Overload) -> HitObject;
    HIT_OBJECT_FROM_RAY_QUERY = hitObject_FromRayQuery(rayQueryHandle: I32) -> HitObject;
    HIT_OBJECT_FROM_RAY_QUERY_WITH_ATTRS = hitObject_FromRayQueryWithAttrs(rayQueryHandle: I32,
        HitKind: I32, CommittedAttribs: Overload) -> HitObject;
    HIT_OBJECT_MAKE_MISS = hitObject_MakeMiss(RayFlags: I32, MissShaderIndex: I32, Origin_X: F32,
        Origin_Y: F32, Origin_Z: F32, TMin: F32, Direction_X: F32, Direction_Y: F32,
        Direction_Z: F32, TMax: F32) -> HitObject;
    HIT_OBJECT_MAKE_NOP = hitObject_MakeNop() -> HitObject;
    HIT_OBJECT_INVOKE = hitObject_Invoke(hitObject: HitObject, payload: Overload) -> Void;
    MAYBE_REORDER_THREAD = maybeReorderThread(hitObject: HitObject, coherenceHint: I32,
        numCoherenceHintBitsFromLSB: I32) -> Void;
    HIT_OBJECT_STATE_SCALAR = hitObject_StateScalar(hitObject: HitObject) -> Overload;
    HIT_OBJECT_STATE_VECTOR = hitObject_StateVector(hitObject: HitObject, #component: I32)
        -> Overload;
    HIT_OBJECT_STATE_MATRIX = hitObject_StateMatrix(hitObject: HitObject, #row: I32, #col: I32)
        -> Overload;
    HIT_OBJECT_SET_SHADER_TABLE_INDEX = hitObject_SetShaderTableIndex(hitObject: HitObject,
        shaderTableIndex: I32) -> HitObject;
    HIT_OBJECT_LOAD_LOCAL_ROOT_TABLE_CONSTANT =
        hitObject_LoadLocalRootTableConstant(hitObject: HitObject, offset: I32) -> I32;
    HIT_OBJECT_ATTRIBUTES = hitObject_Attributes(hitObject: HitObject, attributes: Overload)
        -> Void;
    RAW_BUFFER_VECTOR_LOAD = rawBufferVectorLoad(buf: Handle, index: I32, elementOffset: I32,
        #alignment: I32) -> ResRet;
    RAW_BUFFER_VECTOR_STORE = rawBufferVectorStore(uav: Handle, index: I32, elementOffset: I32,
        value0: Overload, #alignment: I32) -> Void;
    VECTOR_REDUCE = vectorReduce(a: Overload) -> Element;
    DOT = dot(a: Overload, b: Overload) -> Element;
}
