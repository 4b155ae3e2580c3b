; Elements of two resources differ, however far into them they are.
define internal void @case(i32 %thread, i32 %zero) {
  %first = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 1, i32 2, i32 0, ptr null)
  %second = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 1, i32 2, i32 1, ptr null)
  %index = or i32 %zero, 262144
  %far = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %first, i32 %index)
  %near = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %second, i32 %zero)
  %are_equal = icmp eq ptr %far, %near
  %equal = zext i1 %are_equal to i32
  call void @put(i32 %equal) ; = 0
  %is_odd = trunc i32 %thread to i1
  %either = select i1 %is_odd, ptr %far, ptr %near
  %are_different = icmp ne ptr %either, %near
  %different = zext i1 %are_different to i32
  call void @put(i32 %different) ; = 0 1 0 1 0 1 0 1
  ret void
}

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0), i32)
