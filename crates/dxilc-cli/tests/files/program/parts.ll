; The parts of a container follow the validator version.

;--- 1.0
; RUN: dxilc %s -Fo %t | NONE
; RUN: dxilc info %t
; CHECK: Parts: SFI0 8, ISG1 8, OSG1 8, PSV0 52, STAT {{\d+}}, DXIL
target triple = "dxil-pc-shadermodel6.0-compute"
@sums.name = private constant [5 x i8] c"sums\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
  %sums = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @sums.name)
  %sums.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %sums, i32 0)
  store i32 1, ptr %sums.at
  ret void
}
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 0}

;--- 1.5
; RUN: dxilc %s -Fo %t | NONE
; RUN: dxilc info %t
; CHECK: PSV0 76, STAT {{\d+}}, HASH 20, DXIL
target triple = "dxil-pc-shadermodel6.0-compute"
@sums.name = private constant [5 x i8] c"sums\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
  %sums = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @sums.name)
  %sums.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %sums, i32 0)
  store i32 1, ptr %sums.at
  ret void
}
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 5}

;--- 1.6
; RUN: dxilc %s -Fo %t | NONE
; RUN: dxilc info %t
; CHECK: PSV0 96,
target triple = "dxil-pc-shadermodel6.0-compute"
@sums.name = private constant [5 x i8] c"sums\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
  %sums = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @sums.name)
  %sums.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %sums, i32 0)
  store i32 1, ptr %sums.at
  ret void
}
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 6}

;--- 1.8
; RUN: dxilc %s -Fo %t | NONE
; RUN: dxilc info %t
; CHECK: Digest: valid
; CHECK: PSV0 104,
; CHECK: Threads: 4 x 2 x 1
; CHECK: u2, space0 sums RWStructuredBuffer, stride 4
target triple = "dxil-pc-shadermodel6.0-compute"
@sums.name = private constant [5 x i8] c"sums\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
  %sums = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @sums.name)
  %sums.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %sums, i32 0)
  store i32 1, ptr %sums.at
  ret void
}
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- a listing assembles to the same program
; RUN: dxilc %s -Fc %t.ll | NONE
; RUN: dxilc asm %t.ll -o %t | NONE
; RUN: dxilc dis %t
; RUN: dxilc %s
; CHECK: NumThreads=(4,2,1)
; CHECK: UAV struct r/w U0 u2 1
; CHECK: @dx.op.createHandle(i32 57, i8 1, i32 0, i32 2, i1 false) ; CreateHandle(resourceClass,rangeId,index,nonUniformIndex)
target triple = "dxil-pc-shadermodel6.0-compute"
@sums.name = private constant [5 x i8] c"sums\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
  %sums = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @sums.name)
  %sums.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %sums, i32 0)
  store i32 1, ptr %sums.at
  ret void
}
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- named metadata that is defined twice
; RUN: dxilc %s
; CHECK: !llvm.ident = !{!0, !1}
; CHECK-NOT: !llvm.ident
; CHECK: !1 = !{!"second"}
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}
!llvm.ident = !{!0}
!llvm.ident = !{!1}
!0 = !{!"first"}
!1 = !{!"second"}
