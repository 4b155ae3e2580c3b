; Values that need no instruction.

;--- a counter needs no clamp
; RUN: dxilc %s
; CHECK: define void @main
; CHECK-NOT: UMin
; CHECK: ret void
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  %counter = alloca i32
  store i32 0, ptr %counter
  br label %test
test:
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %i = load i32, ptr %counter
  %again = icmp slt i32 %i, 64
  br i1 %again, label %body, label %after
body:
  %index = call i32 @llvm.umin.i32(i32 %i, i32 63)
  %scaled = mul i32 %sum, %t
  %more = add i32 %scaled, %index
  %next = add i32 %i, 1
  store i32 %next, ptr %counter
  br label %test
after:
  store i32 %sum, ptr %out
  ret void
}

;--- a branch decides the tests behind it
; RUN: dxilc %s
; CHECK: define void @main
; CHECK: icmp ugt i32 {{.*}}, 10
; CHECK-NOT: icmp
; CHECK: ret void
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  %is.large = icmp ugt i32 %t, 10
  br i1 %is.large, label %large, label %after
large:
  %is.some = icmp ugt i32 %t, 5
  %value = select i1 %is.some, i32 3, i32 4
  store i32 %value, ptr %out
  br label %after
after:
  ret void
}

;--- a boolean in a word stays a boolean
; RUN: dxilc %s
; CHECK: define void @main
; CHECK-NOT: zext
; CHECK: phi i1
; CHECK-NOT: trunc
; CHECK: ret void
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  %flag = alloca i32
  store i32 0, ptr %flag
  %is.first = icmp eq i32 %t, 0
  br i1 %is.first, label %ask, label %join
ask:
  %seen = load i32, ptr %out
  %is.set = icmp ne i32 %seen, 0
  %word = zext i1 %is.set to i32
  store i32 %word, ptr %flag
  br label %join
join:
  %kept = load i32, ptr %flag
  %test = trunc i32 %kept to i1
  %value = select i1 %test, i32 3, i32 4
  store i32 %value, ptr %out
  ret void
}

;--- a value is computed once
; RUN: dxilc %s
; CHECK: define void @main
; CHECK: = mul 
; CHECK-NOT: = mul 
; CHECK: ret void
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  %other = add i32 %t, 5
  %a = mul i32 %t, %other
  %b = mul i32 %other, %t
  %c = add i32 %a, %b
  store i32 %c, ptr %out
  ret void
}

;--- a wave op is not
; RUN: dxilc %s
; CHECK: define void @main
; CHECK-COUNT-2: @dx.op.waveActiveOp
; CHECK: ret void
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  %a = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %t)
  %is.first = icmp eq i32 %t, 0
  br i1 %is.first, label %alone, label %after
alone:
  %b = call i32 @llvm.dx.wave.reduce.usum.i32(i32 %t)
  br label %after
after:
  %c = phi i32 [ %a, %entry ], [ %b, %alone ]
  store i32 %c, ptr %out
  ret void
}

;--- fast math may round twice
; RUN: dxilc %s
; CHECK: define void @main
; CHECK: fmul fast
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  %x = uitofp i32 %t to float
  %y = fdiv fast float %x, 5.0
  %bits = bitcast float %y to i32
  store i32 %bits, ptr %out
  ret void
}

;--- but not under -Gis
; RUN: dxilc %s -Gis
; CHECK: define void @main
; CHECK: fdiv float
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  %x = uitofp i32 %t to float
  %y = fdiv fast float %x, 5.0
  %bits = bitcast float %y to i32
  store i32 %bits, ptr %out
  ret void
}

;--- a copy of read-only memory is read at its source
; RUN: dxilc %s
; CHECK: define void @main
; CHECK-NOT: alloca
; CHECK: @dx.op.bufferLoad
; CHECK-NOT: @dx.op.bufferLoad
; CHECK: ret void
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
entry:
  %t = call i32 @llvm.dx.thread.id(i32 0)
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %t)
  %rows = call target("dx.RawBuffer", [8 x i32], 0, 0) @llvm.dx.resource.handlefrombinding.rows(i32 0, i32 0, i32 1, i32 0, ptr null)
  %row = call ptr @llvm.dx.resource.getpointer.rows(target("dx.RawBuffer", [8 x i32], 0, 0) %rows, i32 3)
  %copy = alloca [8 x i32]
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %copy, ptr align 4 %row, i32 32, i1 false)
  %chosen = getelementptr [8 x i32], ptr %copy, i32 0, i32 %t
  %value = load i32, ptr %chosen
  store i32 %value, ptr %out
  ret void
}
