// Barriers, and intrinsics that go with resources.

namespace __dxil {
_OP(Barrier) _OP(BarrierByMemoryHandle) _OP(BarrierByMemoryType)
} // namespace __dxil

namespace hlsl {

#define _BARRIER(name, builtin, mode) \
  _SINCE_23(_ALIAS(__builtin_hlsl_##builtin) void name();, \
            _INLINE void name() { __dxil::Barrier<void>(mode); })
_BARRIER(AllMemoryBarrier, all_memory_barrier, 10)
_BARRIER(AllMemoryBarrierWithGroupSync, all_memory_barrier_with_group_sync, 11)
_BARRIER(DeviceMemoryBarrier, device_memory_barrier, 2)
_BARRIER(DeviceMemoryBarrierWithGroupSync, device_memory_barrier_with_group_sync, 3)
_BARRIER(GroupMemoryBarrier, group_memory_barrier, 8)
_ALIAS(__builtin_hlsl_group_memory_barrier_with_group_sync) void GroupMemoryBarrierWithGroupSync();

#if __SHADER_TARGET_MINOR >= 8
enum MEMORY_TYPE_FLAG {
  UAV_MEMORY = 1,
  GROUP_SHARED_MEMORY = 2,
  NODE_INPUT_MEMORY = 4,
  NODE_OUTPUT_MEMORY = 8,
  ALL_MEMORY = 15
};
enum BARRIER_SEMANTIC_FLAG { GROUP_SYNC = 1, GROUP_SCOPE = 2, DEVICE_SCOPE = 4 };
_INLINE void Barrier(uint _memory, uint _flags) { __dxil::BarrierByMemoryType<void>(_memory, _flags); }
template <class _T, class = __decltype(_T::__handle)> _INLINE void Barrier(_T _resource, uint _flags) {
  __dxil::BarrierByMemoryHandle<void>(_resource.__handle, _flags);
}
#endif

#if __clang_major__ >= 22
template <class _A> _INLINE uint NonUniformResourceIndex(_A _a) {
  return __builtin_hlsl_resource_nonuniformindex((uint)_a);
}

// Clang's loads have already put the status through the check.
_INLINE bool CheckAccessFullyMapped(uint _status) { return _status; }
#endif

} // namespace hlsl
