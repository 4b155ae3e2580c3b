// Intrinsics on values packed into words.

namespace __dxil {
_PURE_OP(Bfi) _PURE_OP(Dot2AddHalf) _PURE_OP(Msad) _PURE_OP(Pack4x8) _PURE_OP(Unpack4x8)
} // namespace __dxil

namespace hlsl {

_OF2(_uints) _TYPE(_F) AddUint64(_A _a, _B _b) { return __builtin_hlsl_adduint64(_X, _Y); }
_INLINE int4 D3DCOLORtoUBYTE4(float4 _color) { return (int4)(_color.zyxw * 255.001953f); }

_INLINE uint4 msad4(uint _reference, uint2 _source, uint4 _sum) {
  uint3 _bits = uint3(8, 16, 24);
  uint3 _shifted = __dxil::Bfi<uint3>(_bits, 32 - _bits, _source.y, _source.x >> _bits);
  return __dxil::Msad<uint4>(_reference, uint4(_source.x, _shifted), _sum);
}

_ALIAS(__builtin_hlsl_dot4add_i8packed) int dot4add_i8packed(uint, uint, int);
_ALIAS(__builtin_hlsl_dot4add_u8packed) uint dot4add_u8packed(uint, uint, uint);

#define _PACK(name, mode) \
  _OF1(_integer) uint name(_A _a) { return __dxil::Pack4x8<uint>(mode, (_FACTOR(0, 4))_a); }
_PACK(pack_s8, 0)
_PACK(pack_u8, 0)
_PACK(pack_clamp_u8, 1)
_PACK(pack_clamp_s8, 2)

#define _UNPACK(T, name, mode) \
  template <class _T = T> _INLINE _T name(uint _word) { return __dxil::Unpack4x8<_T>(mode, _word); }
_UNPACK(uint4, unpack_u8u32, 0)
_UNPACK(int4, unpack_s8s32, 1)
#ifdef __HLSL_ENABLE_16_BIT
_UNPACK(uint16_t4, unpack_u8u16, 0)
_UNPACK(int16_t4, unpack_s8s16, 1)

_INLINE float dot2add(half2 _a, half2 _b, float _sum) {
  return __dxil::Dot2AddHalf<float>(_sum, _a, _b);
}
#endif

} // namespace hlsl
