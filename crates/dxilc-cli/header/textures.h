// Kinds of texture that clang 23 lacks.

#if __clang_major__ == 23
namespace __dxil {
_PURE_OP(GetDimensions)
} // namespace __dxil

namespace hlsl {

// GetDimensions gives n sizes.
#define _EACH1(x) x(0)
#define _EACH2(x) x(0), x(1)
#define _EACH3(x) x(0), x(1), x(2)
#define _OUTPUT(i) out _U _size##i
#define _ASSIGN(i) _size##i = _all[i]
#define _ALL_SIZES(level) uint4 _all = __dxil::GetDimensions<uint4>(__handle, level)

#define _TEXTURE(Self, kind, n, shape) \
  __hlsl_resource_t [[hlsl::resource_class(kind)]] [[hlsl::contained_type(_T)]] shape __handle; \
  _CONSTRUCTORS(Self) \
  template <class _U> _INLINE void GetDimensions(_EACH##n(_OUTPUT)) const { \
    _ALL_SIZES(0u); \
    _EACH##n(_ASSIGN); \
  }

#define _TEXEL __builtin_hlsl_resource_getpointer(__handle, _at)[0]

#define _WRITABLE(Self, n, Index, shape) \
  template <class _T> struct Self final { \
    _TEXTURE(Self, UAV, n, shape) \
    _INLINE __place::_Device<_T> operator[](Index _at) const { return _TEXEL; } \
    _INLINE _T Load(Index _at) const { return _TEXEL; } \
  };
_WRITABLE(RWTexture1D, 1, uint, [[hlsl::dimension("1D")]])
_WRITABLE(RWTexture2DArray, 3, uint3, [[hlsl::dimension("2D")]] [[hlsl::is_array]])
_WRITABLE(RWTexture3D, 3, uint3, [[hlsl::dimension("3D")]])

// `offset` is a last parameter, and `by` its name; a cube has none.
// A sampler's handle is private, so it is read by its address.
#define _SAMPLE(name, builtin, Point, offset, by, parameters, ...) \
  _INLINE _T name(SamplerState _s, Point _at _OPEN parameters _OPEN offset) const { \
    __hlsl_resource_t [[hlsl::resource_class(Sampler)]] _sampler; \
    _sampler = ((__decltype(__builtin_addressof(_sampler)))__builtin_addressof(_s))[0]; \
    return __builtin_hlsl_resource_##builtin(__handle, _sampler, __VA_ARGS__ _OPEN by); \
  }
#define _SAMPLED(Self, n, Point, shape, offset, by) \
  _TEXTURE(Self, SRV, n, shape) \
  template <class _U> \
  _INLINE void GetDimensions(uint _level, _EACH##n(_OUTPUT), out _U _levels) const { \
    _ALL_SIZES(_level); \
    _EACH##n(_ASSIGN), _levels = _all.w; \
  } \
  _SAMPLE(Sample, sample, Point, offset, by, (), _at) \
  _SAMPLE(SampleBias, sample_bias, Point, offset, by, (, float _bias), _at, _bias) \
  _SAMPLE(SampleLevel, sample_level, Point, offset, by, (, float _level), _at, _level) \
  _SAMPLE(SampleGrad, sample_grad, Point, offset, by, (, Point _dx, Point _dy), _at, _dx, _dy)

#define _READABLE(Self, n, Index, Location, shape) \
  template <class _T = float4> struct Self final { \
    _SAMPLED(Self, n, float##n, shape, (, int##n _by = 0), (, _by)) \
    _INLINE _T operator[](Index _at) const { return _TEXEL; } \
    _INLINE _T Load(Location _at, int##n _by = 0) const { \
      return __builtin_hlsl_resource_load_level(__handle, _at, _by); \
    } \
  };
_READABLE(Texture1D, 1, uint, int2, [[hlsl::dimension("1D")]])
_READABLE(Texture3D, 3, uint3, int4, [[hlsl::dimension("3D")]])

template <class _T = float4> struct TextureCube final {
  _SAMPLED(TextureCube, 2, float3, [[hlsl::dimension("Cube")]], (), ())
};

} // namespace hlsl
#endif
