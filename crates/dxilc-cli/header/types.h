// hlsl.h, from dxilc: HLSL's types and intrinsic functions for stock clang 21 to 23.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Private names begin with an underscore, so that no -D of the user's can replace them.

#pragma once
#pragma clang system_header
// Messages and debug information then do not depend on where this file lies.
#line 10 "hlsl.h"

namespace hlsl {

// Each element type, and the name that its vectors and matrices start with.
// A minimum precision may be exceeded: those types have 32 bits unless 16-bit types are enabled.
#ifdef __HLSL_ENABLE_16_BIT
#define _NARROW_TYPES(define) \
  define(short, min16int) define(unsigned short, min16uint) \
  define(short, int16_t) define(unsigned short, uint16_t) define(half, float16_t)
#else
#define _NARROW_TYPES(define) define(int, min16int) define(unsigned, min16uint)
#endif
#define _NAMED_TYPES(define) \
  define(unsigned, uint) define(unsigned, dword) define(int, int32_t) define(unsigned, uint32_t) \
  define(long, int64_t) define(unsigned long, uint64_t) define(float, float32_t) \
  define(double, float64_t) define(half, min16float) _NARROW_TYPES(define)
#define _ALL_TYPES(define) \
  define(bool, bool) define(int, int) define(half, half) define(float, float) \
  define(double, double) _NAMED_TYPES(define)

#define _SCALAR_NAME(T, name) typedef T name;
#define _VECTOR(T, name, n) typedef T name __attribute__((ext_vector_type(n)));
#define _VECTORS(T, name) \
  _VECTOR(T, name##1, 1) _VECTOR(T, name##2, 2) _VECTOR(T, name##3, 3) _VECTOR(T, name##4, 4)
_NAMED_TYPES(_SCALAR_NAME)
_ALL_TYPES(_VECTORS)

typedef min16float min10float;
typedef min16int min12int;
typedef uint int8_t4_packed;
typedef uint uint8_t4_packed;

// Global variables are uniform anyway.
#define uniform

} // namespace hlsl

// An intrinsic is one template, which finds the type that DXC would convert its arguments to.
// It computes with forms: integers that stand for an element type, rows and columns.
// A scalar has no rows and no columns, and a vector has no rows.
namespace __form {

// In order of rank: of two element types, the later one wins.
enum { _bool, _i16, _u16, _i32, _u32, _i64, _u64, _f16, _f32, _f64 };

constexpr int _make(int _e, int _r, int _c) { return _e + 16 * _r + 256 * _c; }
constexpr int _element(int _f) { return _f % 16; }
constexpr int _rows(int _f) { return _f / 16 % 16; }
constexpr int _columns(int _f) { return _f / 256; }
constexpr int _lanes(int _f) { return _f < 256 ? 1 : (_rows(_f) ? _rows(_f) : 1) * _columns(_f); }
constexpr int _with(int _e, int _f) { return _f - _element(_f) + _e; }
constexpr int _less(int _a, int _b) { return _a < _b ? _a : _b; }
constexpr int _more(int _a, int _b) { return _a < _b ? _b : _a; }

// A single value is repeated; otherwise the larger operand is truncated.
constexpr int _shape(int _a, int _b) {
  return _lanes(_b) == 1   ? _lanes(_a) == 1 ? _more(_a, _b) : _a
         : _lanes(_a) == 1 ? _b
         : _rows(_a) && _rows(_b)
             ? _make(0, _less(_rows(_a), _rows(_b)), _less(_columns(_a), _columns(_b)))
             : _make(0, 0, _less(_lanes(_a), _lanes(_b)));
}
constexpr int _join(int _a, int _b) {
  return _a == _b ? _a : _with(_more(_element(_a), _element(_b)), _shape(_a, _b));
}

// The shape of mul's result. A vector is a row on the left and a column on the right.
constexpr int _product(int _a, int _b) {
  return !_columns(_a) ? _b
         : !_columns(_b) ? _a
         : _rows(_b)     ? _make(0, _rows(_a), _columns(_b))
                         : _make(0, 0, _rows(_a));
}

// The element types that an intrinsic accepts; any other is converted.
constexpr int _any(int _f) { return _f; }
constexpr int _numeric(int _f) { return _element(_f) == _bool ? _with(_i32, _f) : _f; }
constexpr int _integer(int _f) { return _element(_f) < _f16 ? _numeric(_f) : _with(_i32, _f); }
constexpr int _unsigned(int _f) {
  return _f + (_element(_f) == _i16 || _element(_f) == _i32 || _element(_f) == _i64);
}
constexpr int _real(int _f) { return _element(_f) < _f16 ? _with(_f32, _f) : _f; }
constexpr int _narrow(int _f) { return _element(_f) == _f16 ? _f : _with(_f32, _f); }
constexpr int _bools(int _f) { return _with(_bool, _f); }
constexpr int _ints(int _f) { return _with(_i32, _f); }
constexpr int _uints(int _f) { return _with(_u32, _f); }
constexpr int _floats(int _f) { return _with(_f32, _f); }
constexpr int _doubles(int _f) { return _with(_f64, _f); }
constexpr int _shorts(int _f) { return _with(_i16, _f); }
constexpr int _ushorts(int _f) { return _with(_u16, _f); }
constexpr int _halves(int _f) { return _with(_f16, _f); }
constexpr bool _is_real(int _f) { return _element(_f) >= _f16; }
constexpr bool _is_unsigned(int _f) { return !_is_real(_f) && _element(_f) % 2 == 0; }

// From a type to its form. Other types have none, which leaves them to the user's overloads.
template <class _T, bool = __is_enum(_T)> struct _Of {};
template <class _T> struct _Of<_T, true> : _Of<__underlying_type(_T)> {};
template <class _T, int _N> struct _Of<vector<_T, _N>, false> {
  static const int _form = _make(_Of<_T>::_form, 0, _N);
};

// From a form to its type, and to the flat type that clang's builtins take: a matrix is a vector
// of its rows, and a single value is a scalar.
template <int _F, int _R = _rows(_F), int _C = _columns(_F)> struct _Types;
template <int _F> using _Type = typename _Types<_F>::_type;
template <int _F> using _Scalar = _Type<_element(_F)>;
template <int _F> using _Flat = _Type<_make(_element(_F), 0, _lanes(_F) > 1 ? _lanes(_F) : 0)>;
template <int _F, int _C> struct _Types<_F, 0, _C> { typedef vector<_Scalar<_F>, _C> _type; };

#if __clang_major__ >= 22
template <class _T, int _R, int _C> struct _Of<matrix<_T, _R, _C>, false> {
  static const int _form = _make(_Of<_T>::_form, _R, _C);
};
template <int _F, int _R, int _C> struct _Types { typedef matrix<_Scalar<_F>, _R, _C> _type; };
#endif

#define _ELEMENT(T, form) \
  template <> struct _Of<T> { static const int _form = form; }; \
  template <> struct _Types<form> { typedef T _type; };
_ELEMENT(bool, _bool)
#ifdef __HLSL_ENABLE_16_BIT
_ELEMENT(short, _i16)
_ELEMENT(unsigned short, _u16)
#endif
_ELEMENT(int, _i32)
_ELEMENT(unsigned, _u32)
_ELEMENT(long, _i64)
_ELEMENT(unsigned long, _u64)
_ELEMENT(half, _f16)
_ELEMENT(float, _f32)
_ELEMENT(double, _f64)

} // namespace __form

// dxilc turns a call to __dxil::NAME into the DXIL operation of that name.
#define _OP(name) template <class _R, class... _A> _R name(_A...);
#define _PURE_OP(name) template <class _R, class... _A> __attribute__((const)) _R name(_A...);

// A builtin where this clang has it, and otherwise the DXIL operation.
#if __clang_major__ >= 22
#define _SINCE_22(newer, older) newer
#else
#define _SINCE_22(newer, older) older
#endif
#if __clang_major__ >= 23
#define _SINCE_23(newer, older) newer
#else
#define _SINCE_23(newer, older) older
#endif

// Without debug information of its own, an intrinsic's code belongs to the line that calls it.
#define _INLINE __attribute__((nodebug)) inline
#define _ALIAS(builtin) __attribute__((clang_builtin_alias(builtin)))

// Called by name, some builtins would get their scalars promoted, as C's variadic functions do.
#define _UNPROMOTED(name) \
  template <class _T, class... _A> _ALIAS(__builtin_hlsl_##name) _T name(_T, _A...);

#define _FORM(T) __form::_Of<T>::_form
#define _FORM2(A, B) __form::_join(_FORM(A), _FORM(B))
#define _FORM3(A, B, C) __form::_join(_FORM2(A, B), _FORM(C))
#define _TYPE(form) __form::_Type<form>
#define _FLAT(form) __form::_Flat<form>
#define _SCALAR(form) __form::_Scalar<form>

// The head of an intrinsic of _a, _b and _c, whose common form, of the given kind, is _F.
#define _OF1(kind) template <class _A, int _F = __form::kind(_FORM(_A))> _INLINE
#define _OF2(kind) template <class _A, class _B, int _F = __form::kind(_FORM2(_A, _B))> _INLINE
#define _OF3(kind) \
  template <class _A, class _B, class _C, int _F = __form::kind(_FORM3(_A, _B, _C))> _INLINE

// Clang 22 crashes on a cast from a matrix to a vector.
#if __clang_major__ == 22
namespace __form {
template <class _T> _INLINE _T _unrolled(_T _value) { return _value; }
template <class _T, int _R, int _C> _INLINE vector<_T, _R * _C> _unrolled(matrix<_T, _R, _C> _m) {
  vector<_T, _R * _C> _lanes;
  [unroll] for (int _i = 0; _i < _R * _C; _i++) _lanes[_i] = _m[_i / _C][_i % _C];
  return _lanes;
}
} // namespace __form
#define _ROWS __form::_unrolled
#else
#define _ROWS
#endif

// An argument in the common form, flat; and a flat result in the shape of that form.
// A scalar goes there directly, as clang would fill a matrix with it unconverted.
#define _AS(form, T, value) \
  ((_FLAT(form))_ROWS((_TYPE((_FORM(T) < 256 ? _FORM(T) : form)))value))
#define _X _AS(_F, _A, _a)
#define _Y _AS(_F, _B, _b)
#define _Z _AS(_F, _C, _c)
#define _RESULT(kind) _TYPE(__form::kind(_F))
#define _LANES(kind) _FLAT(__form::kind(_F))

// Intrinsics that work lane by lane. _TO gives the result another element type.
#define _MAP1(kind, name, ...) _OF1(kind) _TYPE(_F) name(_A _a) { return (_TYPE(_F))(__VA_ARGS__); }
#define _MAP2(kind, name, ...) \
  _OF2(kind) _TYPE(_F) name(_A _a, _B _b) { return (_TYPE(_F))(__VA_ARGS__); }
#define _MAP3(kind, name, ...) \
  _OF3(kind) _TYPE(_F) name(_A _a, _B _b, _C _c) { return (_TYPE(_F))(__VA_ARGS__); }
#define _MAP1_TO(result, kind, name, ...) \
  _OF1(kind) _RESULT(result) name(_A _a) { return (_RESULT(result))(_LANES(result))(__VA_ARGS__); }
