// HLSL cannot spell a reference or a pointer, but an expression can have such a type.
namespace __place {
template <class _T> struct _Lvalues {
  static groupshared _T _shared;
  static RWStructuredBuffer<_T> _buffer();
};
template <class _T> using _Shared = __decltype((_Lvalues<_T>::_shared));
template <class _T> using _Device = __decltype(_Lvalues<_T>::_buffer()[0]);
template <class _Reference> _Reference _lvalue();
template <class _T> using _Pointer = __decltype(__builtin_addressof(_lvalue<_Device<_T> >()));
} // namespace __place

// What clang calls to bind a resource of one of the header's own classes.
#if __clang_major__ >= 22
#define _CREATE(Self, name, builtin) \
  static _INLINE Self name(uint _a, uint _b, int _count, uint _at, __decltype(+"") _name) { \
    Self _self; \
    _self.__handle = __builtin_hlsl_resource_##builtin(_self.__handle, _a, _b, _count, _at, _name); \
    return _self; \
  }
#define _CONSTRUCTORS(Self) \
  _CREATE(Self, __createFromBinding, handlefrombinding) \
  _CREATE(Self, __createFromImplicitBinding, handlefromimplicitbinding)
#else
#define _CONSTRUCTORS(Self) \
  _INLINE Self() {} \
  _INLINE Self(uint _register, uint _space, int _count, uint _at, __decltype(+"") _name) { \
    __handle = __builtin_hlsl_resource_handlefrombinding(__handle, _register, _space, _count, _at, _name); \
  } \
  _INLINE Self(uint _space, int _count, uint _at, uint _rank, __decltype(+"") _name) { \
    __handle = __builtin_hlsl_resource_handlefromimplicitbinding(__handle, _space, _count, _at, _rank, _name); \
  }
#endif
#define _OPEN(...) __VA_ARGS__
