; Copies of any length, overlapping in both directions.
define internal void @case(i32 %thread, i32 %zero) {
  %bytes = alloca [8 x i8], align 4
  %second = getelementptr i8, ptr %bytes, i32 1
  %upper = getelementptr i8, ptr %bytes, i32 4
  store <2 x i32> <i32 67305985, i32 134678021>, ptr %bytes, align 4
  call void @llvm.memmove.p0.p0.i32(ptr %second, ptr %bytes, i32 %thread, i1 false)
  %up = load i32, ptr %bytes
  call void @put(i32 %up) ; = 0x04030201 0x04030101 0x04020101 0x03020101 0x03020101 0x03020101 0x03020101 0x03020101
  store <2 x i32> <i32 67305985, i32 134678021>, ptr %bytes, align 4
  call void @llvm.memmove.p0.p0.i32(ptr %bytes, ptr %second, i32 %thread, i1 false)
  %down = load i32, ptr %upper
  call void @put(i32 %down) ; = 0x08070605 0x08070605 0x08070605 0x08070605 0x08070605 0x08070606 0x08070706 0x08080706
  call void @llvm.memset.p0.i32(ptr %bytes, i8 0, i32 8, i1 false)
  call void @llvm.memset.p0.i32(ptr %second, i8 -1, i32 %thread, i1 false)
  %set = load i32, ptr %upper
  call void @put(i32 %set) ; = 0 0 0 0 0xff 0xffff 0xffffff -1
  ret void
}

declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
