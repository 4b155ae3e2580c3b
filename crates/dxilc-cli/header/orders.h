// Not a part of hlsl.h: dxilc puts it before a shader that has matrices of both orders.
// _OTHER stands for the order that is not the default.
# 3 "hlsl.h" 3

namespace __orders {

#define _COPY_ELEMENTS \
  [unroll] for (int _i = 0; _i < _R * _C; _i++) _to[_i / _C][_i % _C] = _from[_i / _C][_i % _C]; \
  return _to;

template <class _T, int _R, int _C>
__attribute__((nodebug)) inline matrix<_T, _R, _C> _from_other(_OTHER matrix<_T, _R, _C> _from) {
  matrix<_T, _R, _C> _to;
  _COPY_ELEMENTS
}

template <int _R, int _C, class _T, int _N, int _M>
__attribute__((nodebug)) inline _OTHER matrix<_T, _R, _C> _to_other(matrix<_T, _N, _M> _from) {
  static_assert(_N >= _R && _M >= _C, "this matrix is too small");
  _OTHER matrix<_T, _R, _C> _to;
  _COPY_ELEMENTS
}

} // namespace __orders
