// Not a part of hlsl.h: dxilc puts it before a shader whose matrices clang 22 takes by columns.
# 3 "hlsl.h" 3

namespace __columns {

#define _EACH_ELEMENT [unroll] for (int _i = 0; _i < _R * _C; _i++)

template <int _R, int _C, class _T, int _N, int _M>
__attribute__((nodebug)) inline matrix<_T, _R, _C> _truncated(matrix<_T, _N, _M> _from) {
  matrix<_T, _R, _C> _to;
  _EACH_ELEMENT _to[_i / _C][_i % _C] = _from[_i / _C][_i % _C];
  return _to;
}

template <int _R, int _C, class _T>
__attribute__((nodebug)) inline vector<_T, _R * _C> _flat(matrix<_T, _R, _C> _from) {
  vector<_T, _R * _C> _to;
  _EACH_ELEMENT _to[_i] = _from[_i / _C][_i % _C];
  return _to;
}

} // namespace __columns
