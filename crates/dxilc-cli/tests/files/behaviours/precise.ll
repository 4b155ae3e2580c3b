; `dx.precise` marks the listed ops that return a float, and only on request.

;--- the list
; RUN: dxilc opt %s -passes=dxil-op-lower -enable-precise -S
; RUN: dxilc opt %s -passes=dxil-op-lower -Gis -S
; RUN: dxilc opt %s -passes=dxil-op-lower -S | PLAIN
; PLAIN-NOT: dx.precise
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(half %h, float %f, double %d, i32 %i) {
entry:
  ; CHECK: (i32 7, {{.*}}), !dx.precise [[ONE:!\d+]]
  %0 = call fast float @llvm.dx.saturate.f32(float %f)
  ; CHECK: (i32 12, {{.*}}), !dx.precise [[ONE]]
  %1 = call fast float @llvm.cos.f32(float %f)
  ; CHECK: (i32 13, {{.*}}), !dx.precise [[ONE]]
  %2 = call fast float @llvm.sin.f32(float %f)
  ; CHECK: (i32 14, {{.*}}), !dx.precise [[ONE]]
  %3 = call fast float @llvm.tan.f32(float %f)
  ; CHECK: (i32 15, {{.*}}), !dx.precise [[ONE]]
  %4 = call fast float @llvm.acos.f32(float %f)
  ; CHECK: (i32 16, {{.*}}), !dx.precise [[ONE]]
  %5 = call fast float @llvm.asin.f32(float %f)
  ; CHECK: (i32 17, {{.*}}), !dx.precise [[ONE]]
  %6 = call fast float @llvm.atan.f32(float %f)
  ; CHECK: (i32 18, {{.*}}), !dx.precise [[ONE]]
  %7 = call fast float @llvm.cosh.f32(float %f)
  ; CHECK: (i32 19, {{.*}}), !dx.precise [[ONE]]
  %8 = call fast float @llvm.sinh.f32(float %f)
  ; CHECK: (i32 20, {{.*}}), !dx.precise [[ONE]]
  %9 = call fast float @llvm.tanh.f32(float %f)
  ; CHECK: (i32 21, {{.*}}), !dx.precise [[ONE]]
  %10 = call fast float @llvm.exp2.f32(float %f)
  ; CHECK: (i32 22, {{.*}}), !dx.precise [[ONE]]
  %11 = call fast float @llvm.dx.frac.f32(float %f)
  ; CHECK: (i32 23, {{.*}}), !dx.precise [[ONE]]
  %12 = call fast float @llvm.log2.f32(float %f)
  ; CHECK: (i32 24, {{.*}}), !dx.precise [[ONE]]
  %13 = call fast float @llvm.sqrt.f32(float %f)
  ; CHECK: (i32 25, {{.*}}), !dx.precise [[ONE]]
  %14 = call fast float @llvm.dx.rsqrt.f32(float %f)
  ; CHECK: (i32 26, {{.*}}), !dx.precise [[ONE]]
  %15 = call fast float @llvm.roundeven.f32(float %f)
  ; CHECK: (i32 27, {{.*}}), !dx.precise [[ONE]]
  %16 = call fast float @llvm.floor.f32(float %f)
  ; CHECK: (i32 28, {{.*}}), !dx.precise [[ONE]]
  %17 = call fast float @llvm.ceil.f32(float %f)
  ; CHECK: (i32 29, {{.*}}), !dx.precise [[ONE]]
  %18 = call fast float @llvm.trunc.f32(float %f)
  ; CHECK: (i32 35, {{.*}}), !dx.precise [[ONE]]
  %19 = call fast float @llvm.maxnum.f32(float %f, float %f)
  ; CHECK: (i32 36, {{.*}}), !dx.precise [[ONE]]
  %20 = call fast half @llvm.minnum.f16(half %h, half %h)
  ; CHECK: (i32 46, {{.*}}), !dx.precise [[ONE]]
  %21 = call fast float @llvm.fmuladd.f32(float %f, float %f, float %f)
  ; CHECK: (i32 47, {{.*}}), !dx.precise [[ONE]]
  %22 = call fast double @llvm.fma.f64(double %d, double %d, double %d)
  ; CHECK: (i32 54, {{.*}}), !dx.precise [[ONE]]
  %23 = call fast float @llvm.dx.dot2.f32(float %f, float %f, float %f, float %f)
  ; CHECK: (i32 55, {{.*}}), !dx.precise [[ONE]]
  %24 = call fast float @llvm.dx.dot3.f32(float %f, float %f, float %f, float %f, float %f, float %f)
  ; CHECK: (i32 56, {{.*}}), !dx.precise [[ONE]]
  %25 = call fast float @llvm.dx.dot4.f32(float %f, float %f, float %f, float %f, float %f, float %f, float %f, float %f)
  ; CHECK: (i32 117, {{.*}}), !dx.precise [[ONE]]
  %26 = call fast float @llvm.dx.wave.readlane.f32(float %f, i32 %i)
  ; CHECK: (i32 117, {{.*}}){{$}}
  %27 = call i32 @llvm.dx.wave.readlane.i32(i32 %i, i32 %i)
  ; CHECK: (i32 130, {{.*}}){{$}}
  %28 = call i32 @llvm.dx.legacyf32tof16.f32(float %f)
  ; CHECK: (i32 6, {{.*}}){{$}}
  %29 = call fast float @llvm.fabs.f32(float %f)
  ; CHECK: (i32 131, {{.*}}){{$}}
  %30 = call fast float @llvm.dx.legacyf16tof32.i32(i32 %i)
  ; CHECK: (i32 83, {{.*}}){{$}}
  %31 = call fast float @llvm.dx.ddx.coarse.f32(float %f)
  ; CHECK: (i32 37, {{.*}}){{$}}
  %32 = call i32 @llvm.smax.i32(i32 %i, i32 %i)
  ret void
}
; CHECK: [[ONE]] = !{i32 1}
declare float @llvm.dx.saturate.f32(float)
declare float @llvm.cos.f32(float)
declare float @llvm.sin.f32(float)
declare float @llvm.tan.f32(float)
declare float @llvm.acos.f32(float)
declare float @llvm.asin.f32(float)
declare float @llvm.atan.f32(float)
declare float @llvm.cosh.f32(float)
declare float @llvm.sinh.f32(float)
declare float @llvm.tanh.f32(float)
declare float @llvm.exp2.f32(float)
declare float @llvm.dx.frac.f32(float)
declare float @llvm.log2.f32(float)
declare float @llvm.sqrt.f32(float)
declare float @llvm.dx.rsqrt.f32(float)
declare float @llvm.roundeven.f32(float)
declare float @llvm.floor.f32(float)
declare float @llvm.ceil.f32(float)
declare float @llvm.trunc.f32(float)
declare float @llvm.maxnum.f32(float, float)
declare half @llvm.minnum.f16(half, half)
declare float @llvm.fmuladd.f32(float, float, float)
declare double @llvm.fma.f64(double, double, double)
declare float @llvm.dx.dot2.f32(float, float, float, float)
declare float @llvm.dx.dot3.f32(float, float, float, float, float, float)
declare float @llvm.dx.dot4.f32(float, float, float, float, float, float, float, float)
declare float @llvm.dx.wave.readlane.f32(float, i32)
declare i32 @llvm.dx.wave.readlane.i32(i32, i32)
declare i32 @llvm.dx.legacyf32tof16.f32(float)
declare float @llvm.fabs.f32(float)
declare float @llvm.dx.legacyf16tof32.i32(i32)
declare float @llvm.dx.ddx.coarse.f32(float)
declare i32 @llvm.smax.i32(i32, i32)

;--- each lane of a vector
; RUN: dxilc opt %s -passes=dxil-op-lower -enable-precise -S
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK-COUNT-3: @dx.op.unary.f32(i32 24, {{.*}}), !dx.precise
; CHECK-NOT: !dx.precise
define <3 x float> @f(<3 x float> %v) {
  %r = call <3 x float> @llvm.sqrt.v3f32(<3 x float> %v)
  ret <3 x float> %r
}
declare <3 x float> @llvm.sqrt.v3f32(<3 x float>)

;--- -Gis drops fast-math flags, and keeps an addition that turns -0 into 0
; RUN: dxilc %s -Gis
; CHECK: fadd float %{{.*}}, 0.0
; CHECK: (i32 13, {{.*}}), !dx.precise
; RUN: dxilc %s | FAST
; FAST-NOT: dx.precise
target triple = "dxil-pc-shadermodel6.2-compute"
@shared = addrspace(3) global float undef
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %a = load float, ptr addrspace(3) @shared
  %b = fadd fast float %a, 0.0
  %c = call fast float @llvm.sin(float %b)
  store float %c, ptr addrspace(3) @shared
  ret void
}
declare float @llvm.sin(float)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- native halves are marked
; RUN: dxilc %s -enable-precise
; CHECK: (i32 13, {{.*}}), !dx.precise
target triple = "dxil-pc-shadermodel6.2-compute"
@shared = addrspace(3) global half undef
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %a = load half, ptr addrspace(3) @shared
  %b = fadd fast half %a, 0.0
  %c = call fast half @llvm.sin(half %b)
  store half %c, ptr addrspace(3) @shared
  ret void
}
declare half @llvm.sin(half)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!llvm.module.flags = !{!1}
!1 = !{i32 1, !"dx.nativelowprec", i32 1}

;--- minimum-precision values are not, since the validator would refuse that
; RUN: dxilc %s -enable-precise
; CHECK: @dx.op.unary.f16(i32 13,
; CHECK-NOT: dx.precise
target triple = "dxil-pc-shadermodel6.2-compute"
@shared = addrspace(3) global half undef
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %a = load half, ptr addrspace(3) @shared
  %b = fadd fast half %a, 0.0
  %c = call fast half @llvm.sin(half %b)
  store half %c, ptr addrspace(3) @shared
  ret void
}
declare half @llvm.sin(half)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- a convergence token is no operand of an op
; RUN: dxilc opt %s -passes=dxil-op-lower -enable-precise -S
; CHECK: @dx.op.waveReadLaneAt.f32(i32 117, float %a, i32 0), !dx.precise
target triple = "dxil-pc-shadermodel6.3-library"
define float @f(float %a) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %b = call float @llvm.dx.wave.readlane(float %a, i32 0) [ "convergencectrl"(token %token) ]
  ret float %b
}
