; The STAT part holds the names and layouts that the input records.

;--- a cbuffer block
; RUN: dxilc %s -Fo %t | NONE
; RUN: dxilc info %t
; CHECK: b1, space0 Frame CBuffer, 96 bytes
; CHECK-NEXT: 0 float3 eye (unused)
; CHECK-NEXT: 16 float weights[2] (unused)
; CHECK-NEXT: 48 Light sun
; CHECK-NEXT: 48 uint kind
; CHECK-NEXT: 64 column_major float4x2 frame
; RUN: dxilc %s -Qstrip_reflect -Fo %t | NONE
; RUN: dxilc info %t | STRIPPED
; STRIPPED-NOT: STAT
; STRIPPED: b1, space0 CBuffer, 96 bytes
; STRIPPED-NOT: sun
target triple = "dxil-pc-shadermodel6.0-compute"
@sums.name = private constant [5 x i8] c"sums\00"
@Frame.name = private constant [6 x i8] c"Frame\00"
%Light = type <{ i32, target("dx.Padding", 12), [2 x <4 x float>] }>
%__cblayout_Frame = type <{ <3 x float>, target("dx.Padding", 4), <{ [1 x <{ float, target("dx.Padding", 12) }>], float }>, target("dx.Padding", 12), %Light }>
@Frame.cb = internal global target("dx.CBuffer", %__cblayout_Frame) poison
@eye = external addrspace(2) global <3 x float>
@weights = external addrspace(2) global <{ [1 x <{ float, target("dx.Padding", 12) }>], float }>
@sun = external addrspace(2) global %Light
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
  %frame = call target("dx.CBuffer", %__cblayout_Frame) @llvm.dx.resource.handlefrombinding.cbuffer(i32 0, i32 1, i32 1, i32 0, ptr @Frame.name)
  store target("dx.CBuffer", %__cblayout_Frame) %frame, ptr @Frame.cb
  %kind = load i32, ptr addrspace(2) @sun
  %sums = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @sums.name)
  %sums.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %sums, i32 0)
  store i32 %kind, ptr %sums.at
  ret void
}
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
declare target("dx.CBuffer", %__cblayout_Frame) @llvm.dx.resource.handlefrombinding.cbuffer(i32, i32, i32, i32, ptr)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!hlsl.cbs = !{!1}
!1 = !{ptr @Frame.cb, ptr addrspace(2) @eye, ptr addrspace(2) @weights, ptr addrspace(2) @sun}
!dx.struct.members = !{!2}
!2 = !{%Light poison, !{!"kind", i32 5}, !{!"frame", i32 9, i32 4, i32 2, i32 2}}
