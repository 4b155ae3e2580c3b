// The Interlocked functions, on groupshared variables and on the elements of resources.

namespace hlsl {

// _T and _U put off each instantiation until a call needs it. The original value is optional.
#define _AT(Place, T, name, ...) \
  template <class _T = T, class _U = uint, class... _O> \
  _INLINE void name(__place::Place<_T> _place, __VA_ARGS__, out _O... _original)
#define _RETURN(T, value) { T _old = value; ((_original = _old), ...); }
#define _ADDRESS __builtin_addressof(_place)
#define _BITS(Place) (__decltype(__builtin_addressof(__place::_lvalue<__place::Place<_U> >())))_ADDRESS

#define _PLACES(define, ...) define(_Shared, __VA_ARGS__) define(_Device, __VA_ARGS__)
#define _INTEGERS(define, ...) \
  _PLACES(define, int, __VA_ARGS__) _PLACES(define, uint, __VA_ARGS__) \
  _PLACES(define, int64_t, __VA_ARGS__) _PLACES(define, uint64_t, __VA_ARGS__)

#define _UPDATE(Place, T, name, builtin) \
  _AT(Place, T, name, T _value) _RETURN(T, builtin(_ADDRESS, _value, __ATOMIC_RELAXED))
_INTEGERS(_UPDATE, InterlockedAdd, __atomic_fetch_add)
_INTEGERS(_UPDATE, InterlockedAnd, __atomic_fetch_and)
_INTEGERS(_UPDATE, InterlockedExchange, __atomic_exchange_n)
_INTEGERS(_UPDATE, InterlockedMax, __atomic_fetch_max)
_INTEGERS(_UPDATE, InterlockedMin, __atomic_fetch_min)
_INTEGERS(_UPDATE, InterlockedOr, __atomic_fetch_or)
_INTEGERS(_UPDATE, InterlockedXor, __atomic_fetch_xor)

#define _COMPARE(Place, T, name) \
  _AT(Place, T, name, T _expected, T _value) \
  _RETURN(T, __sync_val_compare_and_swap(_ADDRESS, _expected, _value))
_INTEGERS(_COMPARE, InterlockedCompareExchange)
_INTEGERS(_COMPARE, InterlockedCompareStore)

#define _EXCHANGE_FLOAT(Place, name) \
  _AT(Place, float, name, float _value) \
  _RETURN(float, asfloat(__atomic_exchange_n(_BITS(Place), asuint((_T)_value), __ATOMIC_RELAXED)))
_PLACES(_EXCHANGE_FLOAT, InterlockedExchange)

#define _COMPARE_FLOAT(Place, name) \
  _AT(Place, float, name, float _expected, float _value) \
  _RETURN(float, asfloat(__sync_val_compare_and_swap(_BITS(Place), asuint((_T)_expected), asuint((_T)_value))))
_PLACES(_COMPARE_FLOAT, InterlockedCompareExchangeFloatBitwise)
_PLACES(_COMPARE_FLOAT, InterlockedCompareStoreFloatBitwise)

} // namespace hlsl
