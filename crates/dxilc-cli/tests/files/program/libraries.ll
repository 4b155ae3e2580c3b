; Libraries make their handles from variables, and describe themselves in RDAT.

;--- 6.3
; RUN: dxilc %s
; RUN: dxilc %s -Fo %t | NONE
; RUN: dxilc info %t | PARTS
; PARTS: Parts: SFI0 8, RDAT {{\d+}}, STAT
; CHECK: [[MANY:@\S+]] = external constant [3 x %"class.RWStructuredBuffer<int>"]
; CHECK: define void @put(i32 {{.*}}, i32* {{.*}})
; CHECK: getelementptr inbounds {{.*}} [[MANY]], i32 0,
; CHECK: @"dx.op.createHandleForLib.class.RWStructuredBuffer<int>"(i32 160,
; CHECK: !{null, !"", null, !
; CHECK: !{void ()* @main, !"main", null, null, !
target triple = "dxil-pc-shadermodel6.3-library"
@many.name = private constant [5 x i8] c"many\00"
@one.name = private constant [4 x i8] c"one\00"
define void @put(i32 %i, ptr %out) "hlsl.export" {
  %v = load i32, ptr %out
  %many = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 3, i32 %i, ptr @many.name)
  %many.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %many, i32 0)
  store i32 %v, ptr %many.at
  ret void
}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
  %one = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @one.name)
  %one.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %one, i32 0)
  store i32 1, ptr %one.at
  ret void
}
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- 6.6
; RUN: dxilc %s
; CHECK: = external constant [3 x %dx.types.Handle]
; CHECK: [[HANDLE:%\d+]] = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160,
; CHECK: @dx.op.annotateHandle(i32 216, %dx.types.Handle [[HANDLE]],
target triple = "dxil-pc-shadermodel6.6-library"
@many.name = private constant [5 x i8] c"many\00"
@one.name = private constant [4 x i8] c"one\00"
define void @put(i32 %i, ptr %out) "hlsl.export" {
  %v = load i32, ptr %out
  %many = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 3, i32 %i, ptr @many.name)
  %many.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %many, i32 0)
  store i32 %v, ptr %many.at
  ret void
}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
  %one = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @one.name)
  %one.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %one, i32 0)
  store i32 1, ptr %one.at
  ret void
}
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- the sizes of a payload and of attributes
; RUN: dxilc %s
; CHECK: !{i32 8, i32 10, i32 6, i32 20, i32 7, i32 8,
target triple = "dxil-pc-shadermodel6.3-library"
%Payload = type { <4 x float>, float }
%Hit = type { float, float }
define void @hit(ptr %payload, ptr %attributes) "hlsl.shader"="closesthit" {
  %from = getelementptr %Hit, ptr %attributes, i32 0, i32 1
  %to = getelementptr %Payload, ptr %payload, i32 0, i32 1
  %v = load float, ptr %from
  store float %v, ptr %to
  ret void
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
