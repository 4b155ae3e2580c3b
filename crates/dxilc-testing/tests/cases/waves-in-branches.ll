; Equal wave operations under different flow see different lanes.
define internal void @case(i32 %thread, i32 %zero) convergent {
entry:
  %everyone = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %thread)
  %is.low = icmp ult i32 %thread, 3
  br i1 %is.low, label %low, label %high
low:
  %of.low = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %thread)
  br label %join
high:
  %of.high = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %thread)
  br label %join
join:
  %own = phi i32 [ %of.low, %low ], [ %of.high, %high ]
  call void @put(i32 %everyone) ; = 28
  call void @put(i32 %own) ; = 3 3 3 25 25 25 25 25
  %across = call i32 @llvm.dx.quad.read.across.y.i32(i32 %thread)
  call void @put(i32 %across) ; = 2 3 0 1 6 7 4 5
  ret void
}

declare i32 @llvm.dx.wave.reduce.usum.i32(i32)
declare i32 @llvm.dx.quad.read.across.y.i32(i32)
