// Not a part of hlsl.h: dxilc puts it before a shader whose arithmetic clang does in too small a type.
# 3 "hlsl.h" 3

namespace __arithmetic {

#define _HELPER __attribute__((nodebug)) inline

template <class _T> _HELPER _T _number(_T _value) { return _value; }
_HELPER int _number(bool _value) { return _value; }
template <int _N> _HELPER vector<int, _N> _number(vector<bool, _N> _value) { return _value; }
#if __clang_major__ >= 22
template <int _R, int _C> _HELPER matrix<int, _R, _C> _number(matrix<bool, _R, _C> _value) {
  return (matrix<int, _R, _C>)_value;
}
#endif

#define _UPDATE(name, op) \
  template <class _A, class _B> _HELPER _A name(inout _A _a, _B _b) { \
    return _a = _number(_a) op _number(_b); \
  }
_UPDATE(_add, +) _UPDATE(_subtract, -) _UPDATE(_multiply, *) _UPDATE(_divide, /) _UPDATE(_modulo, %)

} // namespace __arithmetic
