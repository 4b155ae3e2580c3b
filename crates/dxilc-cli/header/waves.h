// Intrinsics across the lanes of a wave or a quad, derivatives among them.

namespace __dxil {
_OP(DerivCoarseX) _OP(DerivCoarseY) _OP(DerivFineX) _OP(DerivFineY) _OP(IsHelperLane) _OP(QuadOp)
_OP(QuadReadLaneAt) _OP(QuadVote)
_OP(WaveActiveAllEqual) _OP(WaveActiveBallot) _OP(WaveActiveBit) _OP(WaveActiveOp) _OP(WaveMatch)
_OP(WaveMultiPrefixBitCount) _OP(WaveMultiPrefixOp) _OP(WavePrefixBitCount) _OP(WavePrefixOp)
_OP(WaveReadLaneFirst)
} // namespace __dxil

namespace __clang {
_UNPROMOTED(wave_active_max) _UNPROMOTED(wave_active_sum) _UNPROMOTED(wave_read_lane_at)
#if __clang_major__ >= 23
_UNPROMOTED(quad_read_across_diagonal) _UNPROMOTED(quad_read_across_x)
_UNPROMOTED(quad_read_across_y) _UNPROMOTED(wave_active_all_equal) _UNPROMOTED(wave_active_bit_and)
_UNPROMOTED(wave_active_bit_or) _UNPROMOTED(wave_active_bit_xor) _UNPROMOTED(wave_active_min)
_UNPROMOTED(wave_active_product) _UNPROMOTED(wave_prefix_product) _UNPROMOTED(wave_prefix_sum)
#endif
} // namespace __clang

namespace hlsl {

#define _DERIVATIVE(name, builtin, op) \
  _MAP1(_narrow, name, _SINCE_22(__builtin_hlsl_elementwise_##builtin, __dxil::op<_FLAT(_F)>)(_X))
_DERIVATIVE(ddx, ddx_coarse, DerivCoarseX)
_DERIVATIVE(ddy, ddy_coarse, DerivCoarseY)
_DERIVATIVE(ddx_coarse, ddx_coarse, DerivCoarseX)
_DERIVATIVE(ddy_coarse, ddy_coarse, DerivCoarseY)
_DERIVATIVE(ddx_fine, ddx_fine, DerivFineX)
_DERIVATIVE(ddy_fine, ddy_fine, DerivFineY)
_MAP1(_narrow, fwidth, abs(ddx(_X)) + abs(ddy(_X)))

_ALIAS(__builtin_hlsl_wave_active_all_true) bool WaveActiveAllTrue(bool);
_ALIAS(__builtin_hlsl_wave_active_any_true) bool WaveActiveAnyTrue(bool);
_ALIAS(__builtin_hlsl_wave_get_lane_count) uint WaveGetLaneCount();
_ALIAS(__builtin_hlsl_wave_get_lane_index) uint WaveGetLaneIndex();
_ALIAS(__builtin_hlsl_wave_is_first_lane) bool WaveIsFirstLane();
#if __SHADER_TARGET_MINOR >= 6
_INLINE bool IsHelperLane() { return __dxil::IsHelperLane<bool>(); }
#elif __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE
_INLINE bool IsHelperLane() { return false; }
#endif

#define _VOTE(T, name, ...) _OF1(_bools) T name(_A _a) { return __VA_ARGS__; }
_VOTE(uint, WaveActiveCountBits, __builtin_hlsl_wave_active_count_bits((bool)_a))
_VOTE(uint4, WaveActiveBallot,
      _SINCE_23(__builtin_hlsl_wave_active_ballot, __dxil::WaveActiveBallot<uint4>)((bool)_a))
_VOTE(uint, WavePrefixCountBits,
      _SINCE_23(__builtin_hlsl_wave_prefix_count_bits, __dxil::WavePrefixBitCount<uint>)((bool)_a))
#if __SHADER_TARGET_MINOR >= 7
#define _QUAD_VOTE(name, mode, op) _VOTE(bool, name, __dxil::QuadVote<bool>((bool)_a, mode))
#else
#define _NEIGHBOUR(direction) __dxil::QuadOp<int>((int)(bool)_a, direction)
#define _QUAD_VOTE(name, mode, op) \
  _VOTE(bool, name, (bool)_a op _NEIGHBOUR(0) op _NEIGHBOUR(1) op _NEIGHBOUR(2))
#endif
_QUAD_VOTE(QuadAny, 0, |)
_QUAD_VOTE(QuadAll, 1, &)

// The operands after the value select the operation, and say whether it is unsigned.
#define _SIGNEDNESS (int)__form::_is_unsigned(_F)
#define _ACROSS(kind, name, builtin, op, ...) \
  _MAP1(kind, name, _SINCE_23(__clang::builtin(_X), __dxil::op<_FLAT(_F)>(_X, __VA_ARGS__)))
_MAP1(_numeric, WaveActiveSum, __clang::wave_active_sum(_X))
_MAP1(_numeric, WaveActiveMax, __clang::wave_active_max(_X))
_ACROSS(_numeric, WaveActiveProduct, wave_active_product, WaveActiveOp, 1, _SIGNEDNESS)
_ACROSS(_numeric, WaveActiveMin, wave_active_min, WaveActiveOp, 2, _SIGNEDNESS)
_ACROSS(_integer, WaveActiveBitAnd, wave_active_bit_and, WaveActiveBit, 0)
_ACROSS(_integer, WaveActiveBitOr, wave_active_bit_or, WaveActiveBit, 1)
_ACROSS(_integer, WaveActiveBitXor, wave_active_bit_xor, WaveActiveBit, 2)
_ACROSS(_numeric, WavePrefixSum, wave_prefix_sum, WavePrefixOp, 0, _SIGNEDNESS)
_ACROSS(_numeric, WavePrefixProduct, wave_prefix_product, WavePrefixOp, 1, _SIGNEDNESS)
_ACROSS(_numeric, QuadReadAcrossX, quad_read_across_x, QuadOp, 0)
_ACROSS(_numeric, QuadReadAcrossY, quad_read_across_y, QuadOp, 1)
_ACROSS(_numeric, QuadReadAcrossDiagonal, quad_read_across_diagonal, QuadOp, 2)
_MAP1(_any, WaveReadLaneFirst, __dxil::WaveReadLaneFirst<_FLAT(_F)>(_X))
_MAP1_TO(_bools, _any, WaveActiveAllEqual,
         _SINCE_23(__clang::wave_active_all_equal,
                   __dxil::WaveActiveAllEqual<_LANES(_bools)>)(_X))

#define _MAP1_WITH(kind, name, T, ...) \
  _OF1(kind) _TYPE(_F) name(_A _a, T _b) { return (_TYPE(_F))(__VA_ARGS__); }
_MAP1_WITH(_any, WaveReadLaneAt, uint, __clang::wave_read_lane_at(_X, _b))
_MAP1_WITH(_numeric, QuadReadLaneAt, uint, __dxil::QuadReadLaneAt<_FLAT(_F)>(_X, _b))

#define _MULTI_PREFIX(kind, name, op, signedness) \
  _MAP1_WITH(kind, WaveMultiPrefix##name, uint4, \
             __dxil::WaveMultiPrefixOp<_FLAT(_F)>(_X, _b.x, _b.y, _b.z, _b.w, op, signedness))
_MULTI_PREFIX(_numeric, Sum, 0, _SIGNEDNESS)
_MULTI_PREFIX(_integer, BitAnd, 1, 0)
_MULTI_PREFIX(_integer, BitOr, 2, 0)
_MULTI_PREFIX(_integer, BitXor, 3, 0)
_MULTI_PREFIX(_numeric, Product, 4, _SIGNEDNESS)

_OF1(_bools) uint WaveMultiPrefixCountBits(_A _a, uint4 _mask) {
  return __dxil::WaveMultiPrefixBitCount<uint>((bool)_a, _mask);
}

_OF1(_numeric) uint4 WaveMatch(_A _a) {
  if constexpr (__form::_lanes(_F) == 1) return __dxil::WaveMatch<uint4>(_X);
  else {
    uint4 _mask = ~0u;
    [unroll] for (int _i = 0; _i < __form::_lanes(_F); _i++) _mask &= WaveMatch(_X[_i]);
    return _mask;
  }
}

} // namespace hlsl
