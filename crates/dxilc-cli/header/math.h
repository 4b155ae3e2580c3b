// Arithmetic, bit and geometric intrinsics. dxilc leaves out those that a shader does not name:
// one that starts with a macro has its name on that line, and indents any further lines.

// DXC lets a global variable have the name of an intrinsic, which clang would find ambiguous.
// The likely names are therefore taken only where they are called.
#define degrees(...) _degrees(__VA_ARGS__)
#define distance(...) _distance(__VA_ARGS__)
#define dst(...) _dst(__VA_ARGS__)
#define length(...) _length(__VA_ARGS__)
#define lit(...) _lit(__VA_ARGS__)
#define radians(...) _radians(__VA_ARGS__)
#define sign(...) _sign(__VA_ARGS__)
#define step(...) _step(__VA_ARGS__)

namespace __dxil {
_PURE_OP(IsFinite) _PURE_OP(IsNaN) _PURE_OP(IsNormal) _PURE_OP(LegacyF16ToF32)
_PURE_OP(LegacyF32ToF16)
} // namespace __dxil

namespace __clang {
_UNPROMOTED(elementwise_firstbithigh) _UNPROMOTED(elementwise_isinf)
_UNPROMOTED(elementwise_sign) _UNPROMOTED(select) _UNPROMOTED(step)
_SINCE_22(_UNPROMOTED(elementwise_isnan), )
template <class _D, class _U>
_ALIAS(__builtin_hlsl_elementwise_splitdouble) void splitdouble(_D, out _U, out _U);
} // namespace __clang

namespace hlsl {

#define _ELEMENTWISE(name) _MAP1(_narrow, name, __builtin_elementwise_##name(_X))
_ELEMENTWISE(acos)
_ELEMENTWISE(asin)
_ELEMENTWISE(atan)
_ELEMENTWISE(ceil)
_ELEMENTWISE(cos)
_ELEMENTWISE(cosh)
_ELEMENTWISE(exp)
_ELEMENTWISE(exp2)
_ELEMENTWISE(floor)
_ELEMENTWISE(log)
_ELEMENTWISE(log10)
_ELEMENTWISE(log2)
_ELEMENTWISE(sin)
_ELEMENTWISE(sinh)
_ELEMENTWISE(sqrt)
_ELEMENTWISE(tan)
_ELEMENTWISE(tanh)
_ELEMENTWISE(trunc)

_MAP1(_narrow, degrees, __builtin_hlsl_elementwise_degrees(_X))
_MAP1(_narrow, frac, __builtin_hlsl_elementwise_frac(_X))
_MAP1(_narrow, normalize, __builtin_hlsl_normalize(_X))
_MAP1(_narrow, radians, __builtin_hlsl_elementwise_radians(_X))
_MAP1(_narrow, round, __builtin_elementwise_roundeven(_X))
_MAP1(_narrow, rsqrt, __builtin_hlsl_elementwise_rsqrt(_X))
_MAP1(_real, rcp, __builtin_hlsl_elementwise_rcp(_X))
_MAP1(_real, saturate, __builtin_hlsl_elementwise_saturate(_X))
_MAP1(_integer, reversebits,
      (_FLAT(_F))__builtin_elementwise_bitreverse((_LANES(_unsigned))_X))
_MAP2(_narrow, atan2, __builtin_elementwise_atan2(_X, _Y))
_MAP2(_narrow, ldexp, __builtin_elementwise_exp2(_Y) * _X)
_MAP2(_narrow, pow, __builtin_elementwise_pow(_X, _Y))
_MAP2(_narrow, step, __clang::step(_X, _Y))
_MAP2(_bools, and, __builtin_hlsl_and(_X, _Y))
_MAP2(_bools, or, __builtin_hlsl_or(_X, _Y))
_MAP3(_doubles, fma, __builtin_elementwise_fma(_X, _Y, _Z))
_MAP3(_narrow, lerp, __builtin_hlsl_lerp(_X, _Y, _Z))
_MAP3(_numeric, clamp, __builtin_hlsl_elementwise_clamp(_X, _Y, _Z))
_MAP3(_numeric, mad, __builtin_hlsl_mad(_X, _Y, _Z))

// These two may give an array its size.
#define _EXTREME(name) \
  _OF2(_numeric) constexpr _TYPE(_F) name(_A _a, _B _b) { \
    return (_TYPE(_F))__builtin_elementwise_##name(_X, _Y); \
  }
_EXTREME(max)
_EXTREME(min)

_MAP1_TO(_bools, _narrow, isfinite, __dxil::IsFinite<_LANES(_bools)>(_X))
_MAP1_TO(_bools, _narrow, isinf, __clang::elementwise_isinf(_X))
_MAP1_TO(_bools, _narrow, isnan,
         _SINCE_22(__clang::elementwise_isnan, __dxil::IsNaN<_LANES(_bools)>)(_X))
_MAP1_TO(_bools, _narrow, isnormal, __dxil::IsNormal<_LANES(_bools)>(_X))
_MAP1_TO(_ints, _numeric, sign, __clang::elementwise_sign(_X))
_MAP1_TO(_uints, _integer, countbits, __builtin_elementwise_popcount(_X))
_MAP1_TO(_uints, _integer, firstbitlow, __builtin_hlsl_elementwise_firstbitlow(_X))
_MAP1_TO(_floats, _uints, f16tof32,
         _SINCE_22(__builtin_hlsl_elementwise_f16tof32, __dxil::LegacyF16ToF32<_LANES(_floats)>)(_X))
_MAP1_TO(_uints, _floats, f32tof16,
         _SINCE_23(__builtin_hlsl_elementwise_f32tof16, __dxil::LegacyF32ToF16<_LANES(_uints)>)(_X))

#define _REINTERPRET(result, name) \
  _MAP1_TO(result, _numeric, name, __builtin_bit_cast(_LANES(result), _X))
_REINTERPRET(_floats, asfloat)
_REINTERPRET(_ints, asint)
_REINTERPRET(_uints, asuint)
#ifdef __HLSL_ENABLE_16_BIT
_REINTERPRET(_halves, asfloat16)
_REINTERPRET(_shorts, asint16)
_REINTERPRET(_ushorts, asuint16)
#endif

_OF2(_uints) _RESULT(_doubles) asdouble(_A _a, _B _b) {
  return (_RESULT(_doubles))__builtin_hlsl_asdouble(_X, _Y);
}

_OF1(_doubles) void asuint(_A _a, out _RESULT(_uints) _low, out _RESULT(_uints) _high) {
  _LANES(_uints) _lows, _highs;
  __clang::splitdouble(_X, _lows, _highs);
  _low = (_RESULT(_uints))_lows;
  _high = (_RESULT(_uints))_highs;
}

_OF1(_bools) bool all(_A _a) { return __builtin_hlsl_all(_X); }
_OF1(_bools) bool any(_A _a) { return __builtin_hlsl_any(_X); }
_OF1(_floats) void clip(_A _a) { __builtin_hlsl_elementwise_clip(_X); }

template <class _C, class _A, class _B,
          int _F = __form::_join(__form::_bools(_FORM(_C)), _FORM2(_A, _B))>
_INLINE _TYPE(_F) select(_C _c, _A _a, _B _b) {
  return (_TYPE(_F))__clang::select(_AS(__form::_bools(_F), _C, _c), _X, _Y);
}

template <class _T, int = 1 / __is_class(_T)> _INLINE _T select(bool _c, _T _a, _T _b) {
  if (_c) return _a;
  return _b;
}

_OF1(_numeric) _TYPE(_F) abs(_A _a) {
  if constexpr (__form::_is_unsigned(_F)) return _a;
  else return (_TYPE(_F))__builtin_elementwise_abs(_X);
}

// The operation counts from the highest bit, and the intrinsic from the lowest.
_OF1(_integer) _RESULT(_uints) firstbithigh(_A _a) {
  _LANES(_uints) _count = __clang::elementwise_firstbithigh(_X);
  return (_RESULT(_uints))select(_count == ~0u, ~0u, uint(sizeof(_SCALAR(_F)) * 8 - 1) - _count);
}

_OF2(_narrow) _TYPE(_F) fmod(_A _a, _B _b) {
  auto _quotient = _X / _Y;
  auto _part = __builtin_hlsl_elementwise_frac(__builtin_elementwise_abs(_quotient));
  return (_TYPE(_F))(select(_quotient >= -_quotient, _part, -_part) * _Y);
}

// As in DXC, the mantissa has no sign.
_OF1(_floats) _TYPE(_F) frexp(_A _a, out _TYPE(_F) _exponent) {
  _LANES(_ints) _bits = asint(_X), _keep = select(_X != 0, -1, 0);
  _exponent = (_TYPE(_F))(_FLAT(_F))((((_bits & 0x7f800000) - 0x3f000000) & _keep) >> 23);
  return (_TYPE(_F))asfloat(((_bits & 0x007fffff) | 0x3f000000) & _keep);
}

_OF1(_narrow) _TYPE(_F) modf(_A _a, out _TYPE(_F) _whole) {
  auto _truncated = __builtin_elementwise_trunc(_X);
  _whole = (_TYPE(_F))_truncated;
  return (_TYPE(_F))(_X - _truncated);
}

_OF1(_narrow) void sincos(_A _a, out _TYPE(_F) _sine, out _TYPE(_F) _cosine) {
  _sine = sin(_a);
  _cosine = cos(_a);
}

_OF3(_narrow) _TYPE(_F) smoothstep(_A _a, _B _b, _C _c) {
  auto _t = __builtin_hlsl_elementwise_saturate((_Z - _X) / (_Y - _X));
  return (_TYPE(_F))(_t * (_t * ((_SCALAR(_F))3 - _t * (_SCALAR(_F))2)));
}

// DXIL has no dot product of doubles.
_OF2(_numeric) _SCALAR(_F) dot(_A _a, _B _b) {
  if constexpr (__form::_lanes(_F) == 1) return _X * _Y;
  else if constexpr (__form::_element(_F) != __form::_f64) return __builtin_hlsl_dot(_X, _Y);
  else {
    double _sum = _X[0] * _Y[0];
    [unroll] for (int _i = 1; _i < __form::_lanes(_F); _i++) _sum = mad(_X[_i], _Y[_i], _sum);
    return _sum;
  }
}

_OF1(_narrow) _SCALAR(_F) length(_A _a) {
  if constexpr (__form::_lanes(_F) == 1) return __builtin_elementwise_abs(_X);
  else return __builtin_elementwise_sqrt(__builtin_hlsl_dot(_X, _X));
}

_OF2(_narrow) _SCALAR(_F) distance(_A _a, _B _b) { return length(_X - _Y); }
_MAP2(_narrow, reflect, _X - (_SCALAR(_F))2 * dot(_X, _Y) * _Y)
_MAP3(_narrow, faceforward, __clang::select(dot(_Y, _Z) < 0, _X, -_X))

_OF2(_narrow) _TYPE(_F) refract(_A _a, _B _b, _SCALAR(_F) _eta) {
  _SCALAR(_F) _cosine = dot(_X, _Y), _k = 1 - (1 - _cosine * _cosine) * (_eta * _eta);
  _FLAT(_F) _ray = _X * _eta - (_eta * _cosine + __builtin_elementwise_sqrt(_k)) * _Y;
  return __clang::select(_k >= 0, _ray, (_FLAT(_F))0);
}

_OF2(_narrow) vector<_SCALAR(_F), 3> cross(_A _a, _B _b) {
  vector<_SCALAR(_F), 3> _u = _a, _v = _b;
  return _u.yzx * _v.zxy - _u.zxy * _v.yzx;
}

_OF2(_numeric) vector<_SCALAR(_F), 4> dst(_A _a, _B _b) {
  vector<_SCALAR(_F), 4> _u = _a, _v = _b;
  return vector<_SCALAR(_F), 4>(1, _u.y * _v.y, _u.z, _v.w);
}

_OF3(_narrow) vector<_SCALAR(_F), 4> lit(_A _a, _B _b, _C _c) {
  _SCALAR(_F) _l = _a, _h = _b, _zero = 0, _specular = pow(_h, (_SCALAR(_F))_c);
  _specular = select(or(_l < 0, _h < 0), _zero, _specular);
  return vector<_SCALAR(_F), 4>(1, select(_l < 0, _zero, _l), _specular, 1);
}

// A type with the common element type and the given shape.
#define _FACTOR(rows, columns) _TYPE(__form::_make(__form::_element(_F), rows, columns))

// Of the two inner sizes, the longer is truncated.
template <class _A, class _B, int _F = __form::_with(__form::_element(__form::_numeric(_FORM2(_A, _B))),
                                                     __form::_product(_FORM(_A), _FORM(_B)))>
_INLINE _TYPE(_F) mul(_A _a, _B _b) {
  const int _left = _FORM(_A), _right = _FORM(_B);
  if constexpr (!__form::_columns(_left) || !__form::_columns(_right)) return (_TYPE(_F))(_X * _Y);
  else if constexpr (!__form::_rows(_left) && !__form::_rows(_right)) return dot(_a, _b);
  else {
    const int _r = __form::_rows(_left), _c = __form::_rows(_right) ? __form::_columns(_right) : 0;
    const int _n = __form::_less(__form::_columns(_left),
                                 _c ? __form::_rows(_right) : __form::_columns(_right));
    typedef _FACTOR(_r, _n) _Left;
    typedef _FACTOR(_c ? _n : 0, _c ? _c : _n) _Right;
#if __clang_major__ >= 23
    return (_TYPE(_F))__builtin_hlsl_mul((_Left)_a, (_Right)_b);
#else
    const int _height = _r ? _r : 1, _width = _c ? _c : 1;
    auto _u = (_FACTOR(0, _height * _n))_ROWS((_Left)_a);
    auto _v = (_FACTOR(0, _n * _width))_ROWS((_Right)_b);
    _FACTOR(0, _height * _width) _result;
    [unroll] for (int _i = 0; _i < _height * _width; _i++) {
      int _row = _i / _width * _n, _column = _i % _width;
      _SCALAR(_F) _sum = _u[_row] * _v[_column];
      [unroll] for (int _k = 1; _k < _n; _k++)
        _sum = mad(_u[_row + _k], _v[_k * _width + _column], _sum);
      _result[_i] = _sum;
    }
    return (_TYPE(_F))_result;
#endif
  }
}

} // namespace hlsl
