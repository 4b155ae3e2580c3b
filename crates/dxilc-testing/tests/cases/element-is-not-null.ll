; The first element of a buffer has an address like any other.
define internal void @case(i32 %thread, i32 %zero) {
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32 0, i32 1, i32 1, i32 0, ptr null)
  %element = call ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0) %out, i32 0)
  %is_null = icmp eq ptr %element, null
  %word = zext i1 %is_null to i32
  call void @put(i32 %word) ; = 0
  ret void
}

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.i32(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.i32(target("dx.RawBuffer", i32, 1, 0), i32)
