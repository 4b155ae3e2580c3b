; Shader flags follow the rules by which the validator recomputes them.

;--- types and ops
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: ; Combined Shader Flags for Module
; CHECK-NEXT: ; Shader Flags Value: 0x10180064
; CHECK-NEXT: ;
; CHECK-NEXT: ; Note: shader requires additional functionality:
; CHECK-NEXT: ; Double-precision floating point
; CHECK-NEXT: ; Minimum-precision data types
; CHECK-NEXT: ; Double-precision extensions for 11.1
; CHECK-NEXT: ; Wave level operations
; CHECK-NEXT: ; 64-Bit integer
; CHECK-NEXT: ; 64-bit Atomics on Group Shared
; CHECK-NEXT: ; Note: extra DXIL module flags:
; CHECK-NEXT: ; Low-precision data types present
; CHECK-NEXT: ;
; CHECK-NEXT: ; Shader Flags for Module Functions
@shared = addrspace(3) global i64 undef
; CHECK: Function plain : 0x00000000
define float @plain(float %a) {
  %r = fdiv float %a, %a
  ret float %r
}
; CHECK: Function doubles : 0x00000004
define double @doubles(double %a) {
  %r = fadd double %a, %a
  ret double %r
}
; CHECK: Function divides : 0x00000044
define double @divides(double %a) {
  %r = fdiv double %a, %a
  ret double %r
}
; CHECK: Function converts : 0x00000044
define i32 @converts(double %a) {
  %r = fptosi double %a to i32
  ret i32 %r
}
; CHECK: Function fuses : 0x00000044
define double @fuses(double %a) {
  %r = call double @llvm.fma.f64(double %a, double %a, double %a)
  ret double %r
}
; CHECK: Function divides_floats_later : 0x00000004
define float @divides_floats_later(double %a) {
  %f = fptrunc double %a to float
  %r = fdiv float %f, %f
  ret float %r
}
; CHECK: Function halves : 0x00000020
define half @halves(half %a) {
  %r = fadd half %a, %a
  ret half %r
}
; CHECK: Function shorts : 0x00000020
define i32 @shorts(i16 %a) {
  %r = zext i16 %a to i32
  ret i32 %r
}
; CHECK: Function longs : 0x00100000
define i32 @longs(i64 %a) {
  %r = trunc i64 %a to i32
  ret i32 %r
}
; CHECK: Function waves : 0x00080000
define i1 @waves(i1 %a) {
  %r = call i1 @llvm.dx.wave.any(i1 %a)
  ret i1 %r
}
; CHECK: Function atomic : 0x10100000
define void @atomic() {
  %r = atomicrmw add ptr addrspace(3) @shared, i64 1 seq_cst
  ret void
}
; CHECK: Function passes_a_double : 0x00000000
define void @passes_a_double() {
  call void @elsewhere(double 1.0)
  ret void
}
declare void @elsewhere(double)
declare double @llvm.fma.f64(double, double, double)
declare i1 @llvm.dx.wave.any(i1)

;--- no flags
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: Shader Flags Value: 0x00000000
; CHECK-NEXT: ;
; CHECK-NEXT: ; Shader Flags for Module Functions
; CHECK: Function f : 0x00000000
define void @f() {
  ret void
}
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S | WRITTEN
; WRITTEN: !{null, !"", null, null, null}

;--- callees, through cycles
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: Shader Flags Value: 0x00100004
; CHECK: Function top : 0x00100004
define void @top() {
  call void @even(i32 1)
  ret void
}
; CHECK: Function even : 0x00100004
define void @even(i32 %n) {
  %w = zext i32 %n to i64
  call void @odd(float 1.0)
  ret void
}
; CHECK: Function odd : 0x00100004
define void @odd(float %x) {
  %w = fpext float %x to double
  call void @even(i32 0)
  call void @leaf()
  ret void
}
; CHECK: Function leaf : 0x00000000
define void @leaf() {
  ret void
}
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S | WRITTEN
; WRITTEN: !{null, !"", null, null, [[FLAGS:!\d+]]}
; WRITTEN: [[FLAGS]] = !{i32 0, i64 1048580}

;--- module flags
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: Shader Flags Value: 0x00800101
; CHECK-NOT: Native low-precision data types
; CHECK: Function f : 0x00800101
define void @f() {
  ret void
}
!llvm.module.flags = !{!1, !2, !3}
!1 = !{i32 1, !"dx.disable_optimizations", i32 1}
!2 = !{i32 1, !"dx.allresourcesbound", i32 1}
!3 = !{i32 1, !"dx.nativelowprec", i32 1}

;--- native low precision
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: Shader Flags Value: 0x00800020
; CHECK-NOT: Minimum
; CHECK: Native low-precision data types
; CHECK: Function f : 0x00800020
define half @f(half %a) {
  ret half %a
}
!llvm.module.flags = !{!1}
!1 = !{i32 1, !"dx.nativelowprec", i32 1}

;--- native low precision needs shader model 6.2
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.1-compute"
; CHECK: Function f : 0x00000020
define half @f(half %a) {
  ret half %a
}
!llvm.module.flags = !{!1}
!1 = !{i32 1, !"dx.nativelowprec", i32 1}

;--- optnone on the entry
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: Function f : 0x00000001
define void @f() noinline optnone "hlsl.shader"="pixel" {
  ret void
}

;--- a raw buffer
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.6-library"
; CHECK: Function f : 0x00000010
define void @f() {
  %h = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ret void
}
declare target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- a load of several components from a UAV
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.6-library"
; CHECK: Function f : 0x00002000
define <4 x float> @f() {
  %h = call target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %l = call {<4 x float>, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", <4 x float>, 1, 0, 0) %h, i32 0)
  %v = extractvalue {<4 x float>, i1} %l, 0
  ret <4 x float> %v
}
declare target("dx.TypedBuffer", <4 x float>, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {<4 x float>, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", <4 x float>, 1, 0, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- a load of one component from a UAV
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.6-library"
; CHECK: Function f : 0x00000000
define float @f() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %l = call {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %h, i32 0)
  %v = extractvalue {float, i1} %l, 0
  ret float %v
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- a load of several components from an SRV
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.6-library"
; CHECK: Function f : 0x00000000
define <4 x float> @f() {
  %h = call target("dx.TypedBuffer", <4 x float>, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %l = call {<4 x float>, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", <4 x float>, 0, 0, 0) %h, i32 0)
  %v = extractvalue {<4 x float>, i1} %l, 0
  ret <4 x float> %v
}
declare target("dx.TypedBuffer", <4 x float>, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {<4 x float>, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", <4 x float>, 0, 0, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- without a validator version, any load from a UAV counts
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.0-compute"
; CHECK: Function f : 0x00002000
define float @f() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %l = call {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %h, i32 0)
  %v = extractvalue {float, i1} %l, 0
  ret float %v
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0), i32)

;--- the status of a load
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.6-library"
; CHECK: Function f : 0x00001000
define i1 @f() {
  %h = call target("dx.TypedBuffer", float, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %l = call {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 0, 0, 0) %h, i32 0)
  %v = extractvalue {float, i1} %l, 1
  ret i1 %v
}
declare target("dx.TypedBuffer", float, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 0, 0, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- a rasterizer-ordered view
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.6-library"
; CHECK: Function f : 0x00040000
define float @f() {
  %h = call target("dx.TypedBuffer", float, 1, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %l = call {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 1, 0) %h, i32 0)
  %v = extractvalue {float, i1} %l, 0
  ret float %v
}
declare target("dx.TypedBuffer", float, 1, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 1, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- nine UAV registers
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.6-compute"
; CHECK: Function f : 0x00008000
define float @f() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 9, i32 0, ptr null)
  %l = call {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %h, i32 0)
  %v = extractvalue {float, i1} %l, 0
  ret float %v
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 6}

;--- before validator 1.6, ranges are counted
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.5-compute"
; CHECK: Function f : 0x00000000
define float @f() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 9, i32 0, ptr null)
  %l = call {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %h, i32 0)
  %v = extractvalue {float, i1} %l, 0
  ret float %v
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 5}

;--- a UAV in a vertex shader
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.5-vertex"
; CHECK: Function f : 0x00010000
define float @f() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %l = call {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %h, i32 0)
  %v = extractvalue {float, i1} %l, 0
  ret float %v
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- before validator 1.8, a UAV in a library
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.6-library"
; CHECK: Function f : 0x00010000
define float @f() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %l = call {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %h, i32 0)
  %v = extractvalue {float, i1} %l, 0
  ret float %v
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 7}

;--- UAVs do not alias, in the functions that use one
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: Function f : 0x200000000
define float @f() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %l = call {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %h, i32 0)
  %v = extractvalue {float, i1} %l, 0
  ret float %v
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0), i32)
; CHECK: Function other : 0x00000000
define void @other() {
  ret void
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- before validator 1.8, in every function
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: Function f : 0x200010000
define float @f() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %l = call {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %h, i32 0)
  %v = extractvalue {float, i1} %l, 0
  ret float %v
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0), i32)
; CHECK: Function other : 0x200010000
define void @other() {
  ret void
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 7}

;--- unless they may
; RUN: dxilc opt %s -passes=print-dx-shader-flags -disable-output
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: Function f : 0x00000000
define float @f() {
  %h = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %l = call {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %h, i32 0)
  %v = extractvalue {float, i1} %l, 0
  ret float %v
}
declare target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare {float, i1} @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!llvm.module.flags = !{!1}
!1 = !{i32 1, !"dx.resmayalias", i32 1}

;--- a shader's entry holds its mask, and SFI0 follows it
; RUN: dxilc %s
target triple = "dxil-pc-shadermodel6.0-compute"
; CHECK: Note: shader requires additional functionality:
; CHECK-NEXT: Wave level operations
; CHECK: !{void ()* @main, !"main", null, null, [[PROPERTIES:!\d+]]}
; CHECK: [[PROPERTIES]] = !{i32 0, i64 524288, i32 4, !
@shared = addrspace(3) global i32 undef
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %lane = call i32 @llvm.dx.wave.getlaneindex()
  %old = atomicrmw add ptr addrspace(3) @shared, i32 %lane seq_cst
  ret void
}
declare i32 @llvm.dx.wave.getlaneindex()

;--- after lowering it is an error
; RUN: not dxilc opt %s -passes=dxil-op-lower,print-dx-shader-flags
; RUN: not dxilc opt %s -passes=dxil-op-lower,dxil-translate-metadata
; CHECK: error: shader flags must be computed before op lowering
target triple = "dxil-pc-shadermodel6.7-library"
define float @f(float %a) {
  %r = call float @llvm.sin.f32(float %a)
  ret float %r
}
declare float @llvm.sin.f32(float)
