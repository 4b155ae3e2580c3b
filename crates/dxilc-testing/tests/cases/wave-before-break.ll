; A block that leaves a loop belongs to the iteration that its token names.
define internal void @case(i32 %thread, i32 %zero) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  %pair = lshr i32 %thread, 1
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %latch ]
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  %remaining = call i32 @llvm.dx.wave.reduce.usum.i32(i32 1) [ "convergencectrl"(token %iteration) ]
  %is.turn = icmp eq i32 %round, %pair
  br i1 %is.turn, label %leave, label %latch
leave:
  %in.pair = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %thread) [ "convergencectrl"(token %iteration) ]
  br label %done
latch:
  %next = add i32 %round, 1
  br label %loop
done:
  %before = call i32 @llvm.dx.wave.prefix.usum.i32(i32 %thread) [ "convergencectrl"(token %outer) ]
  call void @put(i32 %remaining) ; = 8 8 6 6 4 4 2 2
  call void @put(i32 %in.pair) ; = 1 1 5 5 9 9 13 13
  call void @put(i32 %before) ; = 0 0 1 3 6 10 15 21
  ret void
}

declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare i32 @llvm.dx.wave.reduce.usum.i32(i32)
declare i32 @llvm.dx.wave.prefix.usum.i32(i32)
