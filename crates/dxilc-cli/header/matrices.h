// Matrix types, and the intrinsics that only they have.

#if __clang_major__ >= 22
namespace hlsl {

// Clang 22 is right only about columns that fill a register. When dxilc runs it, dxilc checks that.
#if __clang_major__ > 22 || defined(_DXILC)
#define _SHORT
#else
#define _SHORT __attribute__((deprecated("clang 22 misplaces this type's elements in a cbuffer")))
#endif
#define _MATRIX(T, name, r, c, note) typedef T name##r##x##c __attribute__((matrix_type(r, c))) note;
#define _WIDE(T, name, r, note) _MATRIX(T, name, r, 1, ) \
  _MATRIX(T, name, r, 2, note) _MATRIX(T, name, r, 3, note) _MATRIX(T, name, r, 4, note)
#define _MATRICES(T, name) \
  _WIDE(T, name, 1, _SHORT) _WIDE(T, name, 2, _SHORT) _WIDE(T, name, 3, _SHORT) _WIDE(T, name, 4, )
_ALL_TYPES(_MATRICES)

#if __clang_major__ >= 23
// Only a builtin that is called directly sees an argument's row_major or column_major.
template <class _T, int _R, int _C>
_ALIAS(__builtin_hlsl_transpose) matrix<_T, _C, _R> transpose(matrix<_T, _R, _C>);
// dxilc sees to the order itself, and must be able to tell these from `*`.
#ifndef _DXILC
template <class _T, int _R, int _C>
_ALIAS(__builtin_hlsl_mul) vector<_T, _R> mul(matrix<_T, _R, _C>, vector<_T, _C>);
template <class _T, int _R, int _C>
_ALIAS(__builtin_hlsl_mul) vector<_T, _C> mul(vector<_T, _R>, matrix<_T, _R, _C>);
template <class _T, int _R, int _N, int _C>
_ALIAS(__builtin_hlsl_mul) matrix<_T, _R, _C> mul(matrix<_T, _R, _N>, matrix<_T, _N, _C>);
#endif
#else
template <class _T, int _R, int _C> _INLINE matrix<_T, _C, _R> transpose(matrix<_T, _R, _C> _m) {
  matrix<_T, _C, _R> _result;
  [unroll] for (int _i = 0; _i < _R * _C; _i++) _result[_i % _C][_i / _C] = _m[_i / _C][_i % _C];
  return _result;
}
#endif

// Clang would store these bools as words, and read them back as bits.
template <int _R, int _C> _INLINE matrix<bool, _C, _R> transpose(matrix<bool, _R, _C> _m) {
  return (matrix<bool, _C, _R>)transpose((matrix<int, _R, _C>)_m);
}

_OF1(_narrow) _SCALAR(_F) determinant(_A _a) {
  const int _n = __form::_rows(_F);
  static_assert(_n == __form::_columns(_F) && _n, "determinant takes a square matrix");
  auto _m = _X;
#define _MINOR(r, i, j) (_m[r * _n + i] * _m[r * _n + _n + j] - _m[r * _n + j] * _m[r * _n + _n + i])
  if constexpr (_n == 1) return _m;
  else if constexpr (_n == 2) return _MINOR(0, 0, 1);
  else if constexpr (_n == 3)
    return _m[0] * _MINOR(1, 1, 2) - _m[1] * _MINOR(1, 0, 2) + _m[2] * _MINOR(1, 0, 1);
  else
    return _MINOR(0, 0, 1) * _MINOR(2, 2, 3) - _MINOR(0, 0, 2) * _MINOR(2, 1, 3) +
           _MINOR(0, 0, 3) * _MINOR(2, 1, 2) + _MINOR(0, 1, 2) * _MINOR(2, 0, 3) -
           _MINOR(0, 1, 3) * _MINOR(2, 0, 2) + _MINOR(0, 2, 3) * _MINOR(2, 0, 1);
}

} // namespace hlsl
#endif
