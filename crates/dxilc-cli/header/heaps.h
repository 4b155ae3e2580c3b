// The descriptor heaps. Using them needs clang's -fno-access-control, to reach a resource's handle.

#if __clang_major__ >= 22 && __SHADER_TARGET_MINOR >= 6
namespace __dxil {
_PURE_OP(CreateHandleFromHeap)
// Clang crashes on this type as a template argument.
typedef __hlsl_resource_t [[hlsl::resource_class(Sampler)]] _SamplerHandle;
__attribute__((const)) _SamplerHandle CreateHandleFromHeap(uint, bool);
} // namespace __dxil

namespace __heap {

// Sets a further handle, if the resource has it.
#define _HANDLE(name, member) \
  template <class _T> _INLINE void name(_T, uint, long) {} \
  template <class _T, class _H = __decltype(_T::member)> \
  _INLINE void name(inout _T _resource, uint _index, int) { \
    _resource.member = __dxil::CreateHandleFromHeap<_H>(_index, false); \
  }
_HANDLE(_counter, __counter_handle)
_HANDLE(_mips, mips.__handle)

// Clang 23 uses a conversion function only for its own classes, but converts to any base class.
struct _Resource : hlsl::ByteAddressBuffer, hlsl::RWByteAddressBuffer {
  uint _index;
  _INLINE void _choose(uint _slot) {
    _index = _slot;
#define _BIND(Base) \
  hlsl::Base::__handle = __dxil::CreateHandleFromHeap<__decltype(hlsl::Base::__handle)>(_slot, false)
    _BIND(ByteAddressBuffer);
    _BIND(RWByteAddressBuffer);
  }
  template <class _T, class _H = __decltype(_T::__handle)> _INLINE operator _T() const {
    _T _resource;
    _H _handle = __dxil::CreateHandleFromHeap<_H>(_index, false);
    // By address, as the members of a ConstantBuffer are those of its contents.
    ((__decltype(__builtin_addressof(_handle)))__builtin_addressof(_resource))[0] = _handle;
    _counter(_resource, _index, 0);
    _mips(_resource, _index, 0);
    return _resource;
  }
};

struct _Sampler {
  uint _index;
  _INLINE void _choose(uint _slot) { _index = _slot; }
  template <class _T, int = sizeof(__is_class(__decltype(_T::__handle)))> _INLINE operator _T() const {
    _T _sampler;
    _sampler.__handle = __dxil::CreateHandleFromHeap(_index, true);
    return _sampler;
  }
};

template <class _Slot> struct _Heap {
  static _INLINE _Heap _get() {
    _Heap _heap;
    return _heap;
  }
  _INLINE _Slot operator[](uint _index) const {
    _Slot _slot;
    _slot._choose(_index);
    return _slot;
  }
};

} // namespace __heap

#define ResourceDescriptorHeap __heap::_Heap<__heap::_Resource>::_get()
#define SamplerDescriptorHeap __heap::_Heap<__heap::_Sampler>::_get()
#endif
