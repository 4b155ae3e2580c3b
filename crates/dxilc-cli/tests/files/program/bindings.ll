; Bindings, and root signatures from `dx.rootsignatures`.

;--- every kind of element
; RUN: dxilc %s -Fo %t | NONE
; RUN: dxilc info --json %t
; CHECK: "root_signature": {
; CHECK-NEXT: "flags": 1
; CHECK: "kind": "constants"
; CHECK: "count": 4
; CHECK: "kind": "SRV"
; CHECK-NEXT: "register": 7
; CHECK: "kind": "table"
; CHECK: "class": "UAV"
; CHECK: "count": null
; CHECK: "static_samplers": [
; CHECK: "register": 3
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
!dx.rootsignatures = !{!1}
!1 = !{ptr @main, !{!{!"RootFlags", i32 1}, !{!"RootConstants", i32 0, i32 1, i32 0, i32 4}, !{!"RootSRV", i32 0, i32 7, i32 0, i32 4}, !{!"DescriptorTable", i32 0, !{!"UAV", i32 -1, i32 0, i32 0, i32 -1, i32 2}}, !{!"StaticSampler", i32 85, i32 1, i32 1, i32 1, float 0.0, i32 16, i32 4, i32 2, float 0.0, float 1.0, i32 3, i32 0, i32 0, i32 0}}, i32 3}

;--- version 1.0, with clang 21's sampler
; RUN: dxilc %s -Fo %t | NONE
; RUN: dxilc info %t
; CHECK: RTS0 96,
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
!dx.rootsignatures = !{!1}
!1 = !{ptr @main, !{!{!"RootUAV", i32 0, i32 2, i32 0, i32 2}, !{!"StaticSampler", i32 85, i32 1, i32 1, i32 1, float 0.0, i32 16, i32 4, i32 2, float 0.0, float 1.0, i32 3, i32 0, i32 0}}, i32 1}

;--- a resource that is not covered
; RUN: not dxilc %s
; CHECK: error: the entry `main` has an unfit root signature: {{.*}}u2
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
!dx.rootsignatures = !{!1}
!1 = !{ptr @main, !{!{!"RootUAV", i32 0, i32 1, i32 0, i32 2}}, i32 2}

;--- an unknown element
; RUN: not dxilc %s
; CHECK: error: malformed `dx.rootsignatures` metadata: `RootSampler` is no kind of element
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
!dx.rootsignatures = !{!1}
!1 = !{ptr @main, !{!{!"RootSampler", i32 0, i32 1, i32 0, i32 2}}, i32 2}

;--- overlapping ranges
; RUN: not dxilc %s
; CHECK: error: {{.*}}`one` overlaps `many` at register u3
target triple = "dxil-pc-shadermodel6.0-compute"
@many.name = private constant [5 x i8] c"many\00"
@one.name = private constant [4 x i8] c"one\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
  %many = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 4, i32 0, ptr @many.name)
  %many.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %many, i32 0)
  store i32 1, ptr %many.at
  %one = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr @one.name)
  %one.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %one, i32 0)
  store i32 1, ptr %one.at
  ret void
}
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)

;--- a cbuffer's variable that holds another type than its binding gives
; RUN: not dxilc %s -verify-each -Fo %t
; CHECK: error:
; CHECK-NOT: a fault in dxilc
target triple = "dxil-pc-shadermodel6.0-compute"
@buffer = internal global target("other", { i32 }) poison
@member = external addrspace(2) global i32
@shared = addrspace(3) global i32 undef
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %handle = call target("dx.CBuffer", { i32 }) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("dx.CBuffer", { i32 }) %handle, ptr @buffer
  %value = load i32, ptr addrspace(2) @member
  store i32 %value, ptr addrspace(3) @shared
  ret void
}
!hlsl.cbs = !{!0}
!0 = !{ptr @buffer, ptr addrspace(2) @member}
