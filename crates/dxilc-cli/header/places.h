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
