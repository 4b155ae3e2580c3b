; Which loops stay.

;--- a loop whose results nobody reads goes
; RUN: dxilc %s
; CHECK: define void @main
; CHECK-NOT: br 
; CHECK: ret void
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %again = icmp slt i32 %i, %t
  br i1 %again, label %body, label %after
body:
  %more = add i32 %sum, %i
  %next = add i32 %i, 1
  br label %test
after:
  store i32 1, ptr %out
  ret void
}

;--- a loop that waits for memory stays
; RUN: dxilc %s
; CHECK: define void @main
; CHECK: @dx.op.bufferLoad
; CHECK: br i1
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  br label %wait
wait:
  %seen = load i32, ptr %out
  %is.set = icmp ne i32 %seen, 0
  br i1 %is.set, label %after, label %wait
after:
  ret void
}

;--- a loop on constants becomes its result
; RUN: dxilc %s
; CHECK: define void @main
; CHECK-NOT: br 
; CHECK: i32 4950,
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %again = icmp slt i32 %i, 100
  br i1 %again, label %body, label %after
body:
  %more = add i32 %sum, %i
  %next = add i32 %i, 1
  br label %test
after:
  store i32 %sum, ptr %out
  ret void
}

;--- a short loop is unrolled
; RUN: dxilc %s
; CHECK: define void @main
; CHECK-NOT: br 
; CHECK-COUNT-2: = mul 
; CHECK-NOT: br 
; CHECK: ret void
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %again = icmp slt i32 %i, 3
  br i1 %again, label %body, label %after
body:
  %square = mul i32 %sum, %sum
  %more = add i32 %square, %t
  %next = add i32 %i, 1
  br label %test
after:
  store i32 %sum, ptr %out
  ret void
}

;--- a long one is not
; RUN: dxilc %s
; CHECK: define void @main
; CHECK: = phi 
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %again = icmp slt i32 %i, 50
  br i1 %again, label %body, label %after
body:
  %square = mul i32 %sum, %sum
  %more = add i32 %square, %t
  %next = add i32 %i, 1
  br label %test
after:
  store i32 %sum, ptr %out
  ret void
}

;--- unless it asks
; RUN: dxilc %s
; CHECK: define void @main
; CHECK-NOT: br 
; CHECK-COUNT-49: = mul 
; CHECK-NOT: br 
; CHECK: ret void
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %again = icmp slt i32 %i, 50
  br i1 %again, label %body, label %after
body:
  %square = mul i32 %sum, %sum
  %more = add i32 %square, %t
  %next = add i32 %i, 1
  br label %test, !llvm.loop !0
after:
  store i32 %sum, ptr %out
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.full"}

;--- a short loop may ask to stay
; RUN: dxilc %s
; CHECK: define void @main
; CHECK: = phi 
; CHECK: "llvm.loop.unroll.disable"
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %again = icmp slt i32 %i, 3
  br i1 %again, label %body, label %after
body:
  %square = mul i32 %sum, %sum
  %more = add i32 %square, %t
  %next = add i32 %i, 1
  br label %test, !llvm.loop !0
after:
  store i32 %sum, ptr %out
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

;--- without optimization, loops stay
; RUN: dxilc %s -Od
; CHECK: define void @main
; CHECK: = phi 
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %again = icmp slt i32 %i, 3
  br i1 %again, label %body, label %after
body:
  %more = add i32 %sum, %i
  %next = add i32 %i, 1
  br label %test
after:
  store i32 %sum, ptr %out
  ret void
}
