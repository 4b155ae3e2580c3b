; Threads write neighbouring bytes and rows of a nested array, and meet at a barrier.
@bytes = external addrspace(3) global [8 x i8], align 4
@grid = external addrspace(3) global [4 x <2 x i32>], align 4

define internal void @case(i32 %thread, i32 %zero) convergent {
  %byte = getelementptr i8, ptr addrspace(3) @bytes, i32 %thread
  %t8 = trunc i32 %thread to i8
  store i8 %t8, ptr addrspace(3) %byte
  %row = lshr i32 %thread, 1
  %column = and i32 %thread, 1
  %cell = getelementptr [4 x <2 x i32>], ptr addrspace(3) @grid, i32 0, i32 %row, i32 %column
  store i32 %thread, ptr addrspace(3) %cell
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %word = getelementptr i32, ptr addrspace(3) @bytes, i32 %column
  %four = load i32, ptr addrspace(3) %word
  call void @put(i32 %four) ; = 0x03020100 0x07060504 0x03020100 0x07060504 0x03020100 0x07060504 0x03020100 0x07060504
  %old = atomicrmw add ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @grid, i32 28), i32 %thread monotonic
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %now = load i32, ptr addrspace(3) %cell
  call void @put(i32 %now) ; = 0 1 2 3 4 5 6 35
  ret void
}

declare void @llvm.dx.group.memory.barrier.with.group.sync()
