; One handle stands for either of two buffers.
define internal void @case(i32 %thread, i32 %zero) {
entry:
  %left = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %right = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 3, i32 5, i32 2, i32 1, ptr null)
  %in.left = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %left, i32 %thread)
  %in.right = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %right, i32 %thread)
  store i32 1, ptr %in.left
  store i32 2, ptr %in.right
  %is.low = icmp ult i32 %thread, 3
  br i1 %is.low, label %low, label %join
low:
  br label %join
join:
  %chosen = phi target("dx.RawBuffer", i32, 1, 0) [ %left, %low ], [ %right, %entry ]
  %element = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %chosen, i32 %thread)
  %old = atomicrmw add ptr %element, i32 10 seq_cst
  call void @put(i32 %old) ; = 1 1 1 2 2 2 2 2
  %now = load i32, ptr %in.left
  call void @put(i32 %now) ; = 11 11 11 1 1 1 1 1
  ret void
}

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
