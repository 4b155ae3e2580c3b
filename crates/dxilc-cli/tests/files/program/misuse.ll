; What DXIL cannot express is refused, and no pass leaves invalid IR on the way.

;--- a handle read as a number
; RUN: not dxilc %s -verify-each
; CHECK: error: DXIL cannot mix pointers or resources with other data
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %local = alloca target("dx.RawBuffer", i32, 1, 0)
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("dx.RawBuffer", i32, 1, 0) %out, ptr %local
  %word = load i32, ptr %local
  %at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %out, i32 0)
  store i32 %word, ptr %at
  ret void
}

;--- a list of members that starts with no cbuffer
; RUN: not dxilc %s -verify-each
; CHECK: error: the variable `member` is declared, but not defined
target triple = "dxil-pc-shadermodel6.0-compute"
@pair = external global { i32, i32 }
@member = external global i32
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %word = load i32, ptr @member
  %at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %out, i32 0)
  store i32 %word, ptr %at
  ret void
}
!hlsl.cbs = !{!0}
!0 = !{ptr @pair, ptr @member}

;--- a variable where an op takes a constant
; RUN: not dxilc %s -verify-each
; CHECK: error: `op` of `WaveActiveBit` must be a constant
target triple = "dxil-pc-shadermodel6.0-compute"
declare i32 @_ZN6__dxil13WaveActiveBitE(i32, i32)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %word = call i32 @_ZN6__dxil13WaveActiveBitE(i32 %thread, i32 %thread)
  %at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %out, i32 0)
  store i32 %word, ptr %at
  ret void
}

;--- an integer atomic on a float
; RUN: not dxilc %s
; CHECK: the operands' types do not fit this instruction
; CHECK-NEXT: atomicrmw add
target triple = "dxil-pc-shadermodel6.0-compute"
@shared = internal addrspace(3) global float poison
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %old = atomicrmw add ptr addrspace(3) @shared, float 1.0 monotonic
  ret void
}

;--- an entry with the name of an op
; RUN: not dxilc %s
; CHECK: only ops have names in `dx.op.`
target triple = "dxil-pc-shadermodel6.0-compute"
define void @dx.op.main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

;--- an import with the name of an op
; RUN: not dxilc %s
; CHECK: only ops have names in `dx.op.`
target triple = "dxil-pc-shadermodel6.3-library"
declare void @dx.op.barrier(i32)
define void @wait() {
  call void @dx.op.barrier(i32 1)
  ret void
}

;--- an entry with the linkage of a list
; RUN: not dxilc %s
; CHECK: error: only a variable can have this linkage
target triple = "dxil-pc-shadermodel6.0-compute"
define appending void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

;--- a compare-exchange of floats
; RUN: not dxilc %s -verify-each
; CHECK: error: invalid IR in `main`: the operands' types do not fit this instruction
; CHECK-NOT: a fault in dxilc
target triple = "dxil-pc-shadermodel6.0-compute"
@shared = internal addrspace(3) global float poison
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %old = cmpxchg ptr addrspace(3) @shared, float 1.0, float 2.0 monotonic monotonic
  ret void
}

;--- a layout as an import's result
; RUN: not dxilc %s -verify-each
; CHECK: error: a `dx.Layout` cannot pass to or from another library
target triple = "dxil-pc-shadermodel6.3-library"
declare target("dx.Layout", { i32 }, 4, 0) @get()
define void @keep(ptr %to) {
  %layout = call target("dx.Layout", { i32 }, 4, 0) @get()
  store target("dx.Layout", { i32 }, 4, 0) %layout, ptr %to
  ret void
}

;--- a row of another buffer
; RUN: not dxilc %s
; CHECK: error: only a cbuffer can be read by rows
target triple = "dxil-pc-shadermodel6.2-compute"
@shared = internal addrspace(3) global float poison
declare float @_ZN6__dxil17CBufferLoadLegacyE(target("dx.RawBuffer", i8, 0, 0), i32)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %in = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %row = call i32 @llvm.dx.thread.id(i32 0)
  %first = call float @_ZN6__dxil17CBufferLoadLegacyE(target("dx.RawBuffer", i8, 0, 0) %in, i32 %row)
  store volatile float %first, ptr addrspace(3) @shared
  ret void
}

;--- a row of halves at minimum precision
; RUN: not dxilc %s
; CHECK: error: a row of 16-bit values needs the flag
target triple = "dxil-pc-shadermodel6.2-compute"
@shared = internal addrspace(3) global half poison
declare half @_ZN6__dxil17CBufferLoadLegacyE(target("dx.CBuffer", <8 x half>), i32)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %in = call target("dx.CBuffer", <8 x half>) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %row = call i32 @llvm.dx.thread.id(i32 0)
  %first = call half @_ZN6__dxil17CBufferLoadLegacyE(target("dx.CBuffer", <8 x half>) %in, i32 %row)
  store volatile half %first, ptr addrspace(3) @shared
  ret void
}
