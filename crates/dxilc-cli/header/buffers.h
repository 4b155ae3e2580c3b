// Byte-address buffers. Clang's own have no atomics, and before 23 no loads or stores either.
// They are also final, and an entry of the descriptor heap must derive from them.

namespace __dxil {
// Not an operation. The last handle tells dxilc the struct, so that it can lay it out as DXC does.
_PURE_OP(StructPointer)
} // namespace __dxil

namespace hlsl {
namespace __raw {

typedef __remove_cvref(__decltype(""[0])) _Byte;

// Not a method, as clang crashes when one method template calls another.
template <class _T, class _H> _INLINE __place::_Pointer<_T> _data(_H _handle, uint _at) {
  if constexpr (__is_class(_T)) {
    __hlsl_resource_t [[hlsl::resource_class(SRV)]] [[hlsl::raw_buffer]]
        [[hlsl::contained_type(_T)]] _layout;
    return __dxil::StructPointer<__place::_Pointer<_T> >(_handle, _at, _layout);
  } else return (__place::_Pointer<_T>)__builtin_hlsl_resource_getpointer(_handle, _at);
}
#define _DATA(T) _data<T>(__handle, _at)[0]

// A struct's status is that of its first word.
template <class _T, int = 1 / __is_class(_T)> uint _element();
template <class _T, long = 1 / !__is_class(_T)> _T _element();

#define _LOAD(name, T) \
  template <class _T = T> _INLINE _T name(uint _at) const { return _DATA(_T); } \
  _SINCE_23(template <class _T = T> _INLINE _T name(uint _at, out uint _status) const { \
    typedef __decltype(_element<_T>()) _E; \
    _E _first = __builtin_hlsl_resource_load_with_status_typed(__handle, _at, _status, \
                                                               (__place::_Pointer<_E>)0); \
    if constexpr (__is_class(_T)) return _DATA(_T); \
    else return _first; \
  }, )

#define _RAW_BUFFER(Self, kind) \
  __hlsl_resource_t [[hlsl::resource_class(kind)]] [[hlsl::raw_buffer]] \
      [[hlsl::contained_type(_Byte)]] __handle; \
  _CONSTRUCTORS(Self) \
  _LOAD(Load, uint) _LOAD(Load2, uint2) _LOAD(Load3, uint3) _LOAD(Load4, uint4) \
  _SINCE_22(_INLINE void GetDimensions(out uint _size) const { \
    __builtin_hlsl_resource_getdimensions_x(__handle, _size); \
  }, )

struct ByteAddressBuffer { _RAW_BUFFER(ByteAddressBuffer, SRV) };

struct RWByteAddressBuffer {
  _RAW_BUFFER(RWByteAddressBuffer, UAV)

#define _STORE(name, T, ...) \
  template <class _T __VA_ARGS__> _INLINE void name(uint _at, T _value) const { _DATA(_T) = _value; }
  _STORE(Store, _T, )
  _STORE(Store2, uint2, = uint2) _STORE(Store3, uint3, = uint3) _STORE(Store4, uint4, = uint4)

#define _METHOD(T, name, function, parameters, ...) \
  template <class _T = T, class... _O> _INLINE void name(uint _at, _OPEN parameters, out _O... _old) \
      const { hlsl::function(_DATA(_T), __VA_ARGS__, _old...); }
#define _UNARY(T, name, suffix) _METHOD(T, name##suffix, name, (T _value), _value)
#define _BINARY(T, name, suffix) _METHOD(T, name##suffix, name, (T _if, T _value), _if, _value)
#define _WIDTHS(define, name) define(uint, name, ) define(uint64_t, name, 64)
  _WIDTHS(_UNARY, InterlockedAdd) _WIDTHS(_UNARY, InterlockedAnd) _WIDTHS(_UNARY, InterlockedOr)
  _WIDTHS(_UNARY, InterlockedXor) _WIDTHS(_UNARY, InterlockedExchange)
  _WIDTHS(_BINARY, InterlockedCompareExchange) _WIDTHS(_BINARY, InterlockedCompareStore)
  _UNARY(float, InterlockedExchange, Float)
  _BINARY(float, InterlockedCompareExchangeFloatBitwise, )
  _BINARY(float, InterlockedCompareStoreFloatBitwise, )

// The value's type says whether the comparison is signed. DXC takes 1 as unsigned and a named
// constant as it is declared, but here the two look alike.
#define _ORDERED(name, suffix, Signed, Unsigned) \
  template <class _A, class... _O> _INLINE void name##suffix(uint _at, _A _value, out _O... _old) \
      const __attribute__((diagnose_if(__is_same(_A, int) && _value >= 0, \
          "write 1u for an unsigned comparison, or pass an int variable", "error"))) { \
    if constexpr (__form::_is_unsigned(_FORM(_A))) hlsl::name(_DATA(Unsigned), _value, _old...); \
    else hlsl::name(_DATA(Signed), _value, _old...); \
  }
  _ORDERED(InterlockedMax, , int, uint) _ORDERED(InterlockedMax, 64, int64_t, uint64_t)
  _ORDERED(InterlockedMin, , int, uint) _ORDERED(InterlockedMin, 64, int64_t, uint64_t)
};

} // namespace __raw
} // namespace hlsl

#define ByteAddressBuffer __raw::ByteAddressBuffer
#define RWByteAddressBuffer __raw::RWByteAddressBuffer
