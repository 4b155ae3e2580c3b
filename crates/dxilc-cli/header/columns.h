// Not a part of hlsl.h: dxilc puts it before a shader whose matrices clang 22 takes by columns.
# 3 "hlsl.h" 3

namespace __columns {

template <int _R, int _C, class _T, int _N, int _M>
__attribute__((nodebug)) inline matrix<_T, _R, _C> _truncated(matrix<_T, _N, _M> _from) {
  matrix<_T, _R, _C> _to;
  [unroll] for (int _i = 0; _i < _R * _C; _i++) _to[_i / _C][_i % _C] = _from[_i / _C][_i % _C];
  return _to;
}

} // namespace __columns
