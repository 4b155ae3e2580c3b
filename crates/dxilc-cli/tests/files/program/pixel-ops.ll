; The ops of pixel shaders. The operands are those that DXC writes.

;--- each texture op, over all kinds of texture
; RUN: dxilc %s -Od
; CHECK: @dx.op.sample.f32(i32 60, {{.*}}, float 1.000000e+00, float undef, float undef, float undef, i32 -3, i32 undef, i32 undef, float undef)
; CHECK: @dx.op.sample.f32(i32 60, {{.*}}, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float 4.000000e+00, i32 undef, i32 undef, i32 undef, float 9.000000e+00)
; CHECK: @dx.op.sampleBias.f32(i32 61, {{.*}}, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float undef, i32 -3, i32 -2, i32 undef, float 8.000000e+00, float undef)
; CHECK: @dx.op.sampleBias.f32(i32 61, {{.*}}, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float undef, i32 -3, i32 -2, i32 -1, float 8.000000e+00, float 9.000000e+00)
; CHECK: @dx.op.sampleLevel.f32(i32 62, {{.*}}, float 1.000000e+00, float 2.000000e+00, float undef, float undef, i32 -3, i32 undef, i32 undef, float 8.000000e+00)
; CHECK: @dx.op.sampleGrad.f32(i32 63, {{.*}}, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float undef, i32 undef, i32 undef, i32 undef, float 1.000000e+01, float 1.100000e+01, float 1.200000e+01, float 2.000000e+01, float 2.100000e+01, float 2.200000e+01, float undef)
; CHECK: @dx.op.sampleGrad.f32(i32 63, {{.*}}, float 1.000000e+00, float 2.000000e+00, float undef, float undef, i32 -3, i32 -2, i32 undef, float 1.000000e+01, float 1.100000e+01, float undef, float 2.000000e+01, float 2.100000e+01, float undef, float 9.000000e+00)
; CHECK: @dx.op.sampleCmp.f32(i32 64, {{.*}}, float 1.000000e+00, float 2.000000e+00, float undef, float undef, i32 -3, i32 -2, i32 undef, float 8.000000e+00, float undef)
; CHECK: @dx.op.sampleCmp.f32(i32 64, {{.*}}, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float undef, i32 undef, i32 undef, i32 undef, float 8.000000e+00, float 9.000000e+00)
; CHECK: @dx.op.sampleCmpLevelZero.f32(i32 65, {{.*}}, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float undef, i32 -3, i32 -2, i32 undef, float 8.000000e+00)
; CHECK: @dx.op.textureGather.f32(i32 73, {{.*}}, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float 4.000000e+00, i32 undef, i32 undef, i32 2)
; CHECK: @dx.op.textureGatherCmp.f32(i32 74, {{.*}}, float 1.000000e+00, float 2.000000e+00, float undef, float undef, i32 -3, i32 -2, i32 1, float 8.000000e+00)
; CHECK: @dx.op.calculateLOD.f32(i32 81, {{.*}}, float 1.000000e+01, float 1.100000e+01, float undef, i1 true)
; CHECK: @dx.op.calculateLOD.f32(i32 81, {{.*}}, float 1.000000e+01, float 1.100000e+01, float 1.200000e+01, i1 false)
; CHECK: @dx.op.textureLoad.f32(i32 66, {{.*}}, i32 7, i32 1, i32 2, i32 undef, i32 -3, i32 undef, i32 undef)
; CHECK: @dx.op.textureLoad.f32(i32 66, {{.*}}, i32 7, i32 1, i32 2, i32 undef, i32 -3, i32 -2, i32 undef)
; CHECK: @dx.op.textureLoad.f32(i32 66, {{.*}}, i32 7, i32 1, i32 2, i32 3, i32 -3, i32 -2, i32 undef)
target triple = "dxil-pc-shadermodel6.0-pixel"
define void @main() "hlsl.shader"="pixel" {
  %h0 = call target("dx.Texture", <4 x float>, 0, 0, 0, 1) @llvm.dx.resource.handlefrombinding.0(i32 0, i32 0, i32 1, i32 0, ptr null)
  %h1 = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.1(i32 0, i32 1, i32 1, i32 0, ptr null)
  %r0 = call <4 x float> @llvm.dx.resource.sample.0(target("dx.Texture", <4 x float>, 0, 0, 0, 1) %h0, target("dx.Sampler", 0) %h1, float 1.0, i32 -3)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r0)
  %h2 = call target("dx.Texture", <4 x float>, 0, 0, 0, 9) @llvm.dx.resource.handlefrombinding.2(i32 0, i32 2, i32 1, i32 0, ptr null)
  %r1 = call <4 x float> @llvm.dx.resource.sample.clamp.1(target("dx.Texture", <4 x float>, 0, 0, 0, 9) %h2, target("dx.Sampler", 0) %h1, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, i32 -3, float 9.0)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r1)
  %h3 = call target("dx.Texture", <4 x float>, 0, 0, 0, 7) @llvm.dx.resource.handlefrombinding.3(i32 0, i32 3, i32 1, i32 0, ptr null)
  %r2 = call <4 x float> @llvm.dx.resource.samplebias.2(target("dx.Texture", <4 x float>, 0, 0, 0, 7) %h3, target("dx.Sampler", 0) %h1, <3 x float> <float 1.0, float 2.0, float 3.0>, float 8.0, <2 x i32> <i32 -3, i32 -2>)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r2)
  %h4 = call target("dx.Texture", <4 x float>, 0, 0, 0, 4) @llvm.dx.resource.handlefrombinding.4(i32 0, i32 4, i32 1, i32 0, ptr null)
  %r3 = call <4 x float> @llvm.dx.resource.samplebias.clamp.3(target("dx.Texture", <4 x float>, 0, 0, 0, 4) %h4, target("dx.Sampler", 0) %h1, <3 x float> <float 1.0, float 2.0, float 3.0>, float 8.0, <3 x i32> <i32 -3, i32 -2, i32 -1>, float 9.0)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r3)
  %h5 = call target("dx.Texture", <4 x float>, 0, 0, 0, 6) @llvm.dx.resource.handlefrombinding.5(i32 0, i32 5, i32 1, i32 0, ptr null)
  %r4 = call <4 x float> @llvm.dx.resource.samplelevel.4(target("dx.Texture", <4 x float>, 0, 0, 0, 6) %h5, target("dx.Sampler", 0) %h1, <2 x float> <float 1.0, float 2.0>, float 8.0, i32 -3)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r4)
  %h6 = call target("dx.Texture", <4 x float>, 0, 0, 0, 5) @llvm.dx.resource.handlefrombinding.6(i32 0, i32 6, i32 1, i32 0, ptr null)
  %r5 = call <4 x float> @llvm.dx.resource.samplegrad.5(target("dx.Texture", <4 x float>, 0, 0, 0, 5) %h6, target("dx.Sampler", 0) %h1, <3 x float> <float 1.0, float 2.0, float 3.0>, <3 x float> <float 10.0, float 11.0, float 12.0>, <3 x float> <float 20.0, float 21.0, float 22.0>, i32 -3)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r5)
  %h7 = call target("dx.Texture", <4 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.7(i32 0, i32 7, i32 1, i32 0, ptr null)
  %r6 = call <4 x float> @llvm.dx.resource.samplegrad.clamp.6(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %h7, target("dx.Sampler", 0) %h1, <2 x float> <float 1.0, float 2.0>, <2 x float> <float 10.0, float 11.0>, <2 x float> <float 20.0, float 21.0>, <2 x i32> <i32 -3, i32 -2>, float 9.0)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r6)
  %h8 = call target("dx.Sampler", 1) @llvm.dx.resource.handlefrombinding.8(i32 0, i32 8, i32 1, i32 0, ptr null)
  %r7 = call float @llvm.dx.resource.samplecmp.7(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %h7, target("dx.Sampler", 1) %h8, <2 x float> <float 1.0, float 2.0>, float 8.0, <2 x i32> <i32 -3, i32 -2>)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float %r7)
  %r8 = call float @llvm.dx.resource.samplecmp.clamp.8(target("dx.Texture", <4 x float>, 0, 0, 0, 5) %h6, target("dx.Sampler", 1) %h8, <3 x float> <float 1.0, float 2.0, float 3.0>, float 8.0, i32 -3, float 9.0)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float %r8)
  %r9 = call float @llvm.dx.resource.samplecmplevelzero.9(target("dx.Texture", <4 x float>, 0, 0, 0, 7) %h3, target("dx.Sampler", 1) %h8, <3 x float> <float 1.0, float 2.0, float 3.0>, float 8.0, <2 x i32> <i32 -3, i32 -2>)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float %r9)
  %r10 = call <4 x float> @llvm.dx.resource.gather.10(target("dx.Texture", <4 x float>, 0, 0, 0, 9) %h2, target("dx.Sampler", 0) %h1, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, i32 2, i32 -3)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r10)
  %r11 = call <4 x float> @llvm.dx.resource.gather.cmp.11(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %h7, target("dx.Sampler", 1) %h8, <2 x float> <float 1.0, float 2.0>, float 8.0, i32 1, <2 x i32> <i32 -3, i32 -2>)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r11)
  %r12 = call float @llvm.dx.resource.calculate.lod.12(target("dx.Texture", <4 x float>, 0, 0, 0, 7) %h3, target("dx.Sampler", 0) %h1, <2 x float> <float 10.0, float 11.0>)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float %r12)
  %r13 = call float @llvm.dx.resource.calculate.lod.unclamped.13(target("dx.Texture", <4 x float>, 0, 0, 0, 4) %h4, target("dx.Sampler", 0) %h1, <3 x float> <float 10.0, float 11.0, float 12.0>)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float %r13)
  %r14 = call <4 x float> @llvm.dx.resource.load.level.14(target("dx.Texture", <4 x float>, 0, 0, 0, 6) %h5, <2 x i32> <i32 1, i32 2>, i32 7, i32 -3)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r14)
  %h9 = call target("dx.MSTexture", <4 x float>, 0, 0, 0, 3) @llvm.dx.resource.handlefrombinding.9(i32 0, i32 9, i32 1, i32 0, ptr null)
  %r15 = call <4 x float> @llvm.dx.resource.load.level.15(target("dx.MSTexture", <4 x float>, 0, 0, 0, 3) %h9, <2 x i32> <i32 1, i32 2>, i32 7, <2 x i32> <i32 -3, i32 -2>)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r15)
  %h10 = call target("dx.MSTexture", <4 x float>, 0, 0, 0, 8) @llvm.dx.resource.handlefrombinding.10(i32 0, i32 10, i32 1, i32 0, ptr null)
  %r16 = call <4 x float> @llvm.dx.resource.load.level.16(target("dx.MSTexture", <4 x float>, 0, 0, 0, 8) %h10, <3 x i32> <i32 1, i32 2, i32 3>, i32 7, <2 x i32> <i32 -3, i32 -2>)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %r16)
  ret void
}
declare target("dx.Texture", <4 x float>, 0, 0, 0, 1) @llvm.dx.resource.handlefrombinding.0(i32, i32, i32, i32, ptr)
declare target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding.1(i32, i32, i32, i32, ptr)
declare <4 x float> @llvm.dx.resource.sample.0(target("dx.Texture", <4 x float>, 0, 0, 0, 1), target("dx.Sampler", 0), float, i32)
declare target("dx.Texture", <4 x float>, 0, 0, 0, 9) @llvm.dx.resource.handlefrombinding.2(i32, i32, i32, i32, ptr)
declare <4 x float> @llvm.dx.resource.sample.clamp.1(target("dx.Texture", <4 x float>, 0, 0, 0, 9), target("dx.Sampler", 0), <4 x float>, i32, float)
declare target("dx.Texture", <4 x float>, 0, 0, 0, 7) @llvm.dx.resource.handlefrombinding.3(i32, i32, i32, i32, ptr)
declare <4 x float> @llvm.dx.resource.samplebias.2(target("dx.Texture", <4 x float>, 0, 0, 0, 7), target("dx.Sampler", 0), <3 x float>, float, <2 x i32>)
declare target("dx.Texture", <4 x float>, 0, 0, 0, 4) @llvm.dx.resource.handlefrombinding.4(i32, i32, i32, i32, ptr)
declare <4 x float> @llvm.dx.resource.samplebias.clamp.3(target("dx.Texture", <4 x float>, 0, 0, 0, 4), target("dx.Sampler", 0), <3 x float>, float, <3 x i32>, float)
declare target("dx.Texture", <4 x float>, 0, 0, 0, 6) @llvm.dx.resource.handlefrombinding.5(i32, i32, i32, i32, ptr)
declare <4 x float> @llvm.dx.resource.samplelevel.4(target("dx.Texture", <4 x float>, 0, 0, 0, 6), target("dx.Sampler", 0), <2 x float>, float, i32)
declare target("dx.Texture", <4 x float>, 0, 0, 0, 5) @llvm.dx.resource.handlefrombinding.6(i32, i32, i32, i32, ptr)
declare <4 x float> @llvm.dx.resource.samplegrad.5(target("dx.Texture", <4 x float>, 0, 0, 0, 5), target("dx.Sampler", 0), <3 x float>, <3 x float>, <3 x float>, i32)
declare target("dx.Texture", <4 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding.7(i32, i32, i32, i32, ptr)
declare <4 x float> @llvm.dx.resource.samplegrad.clamp.6(target("dx.Texture", <4 x float>, 0, 0, 0, 2), target("dx.Sampler", 0), <2 x float>, <2 x float>, <2 x float>, <2 x i32>, float)
declare target("dx.Sampler", 1) @llvm.dx.resource.handlefrombinding.8(i32, i32, i32, i32, ptr)
declare float @llvm.dx.resource.samplecmp.7(target("dx.Texture", <4 x float>, 0, 0, 0, 2), target("dx.Sampler", 1), <2 x float>, float, <2 x i32>)
declare float @llvm.dx.resource.samplecmp.clamp.8(target("dx.Texture", <4 x float>, 0, 0, 0, 5), target("dx.Sampler", 1), <3 x float>, float, i32, float)
declare float @llvm.dx.resource.samplecmplevelzero.9(target("dx.Texture", <4 x float>, 0, 0, 0, 7), target("dx.Sampler", 1), <3 x float>, float, <2 x i32>)
declare <4 x float> @llvm.dx.resource.gather.10(target("dx.Texture", <4 x float>, 0, 0, 0, 9), target("dx.Sampler", 0), <4 x float>, i32, i32)
declare <4 x float> @llvm.dx.resource.gather.cmp.11(target("dx.Texture", <4 x float>, 0, 0, 0, 2), target("dx.Sampler", 1), <2 x float>, float, i32, <2 x i32>)
declare float @llvm.dx.resource.calculate.lod.12(target("dx.Texture", <4 x float>, 0, 0, 0, 7), target("dx.Sampler", 0), <2 x float>)
declare float @llvm.dx.resource.calculate.lod.unclamped.13(target("dx.Texture", <4 x float>, 0, 0, 0, 4), target("dx.Sampler", 0), <3 x float>)
declare <4 x float> @llvm.dx.resource.load.level.14(target("dx.Texture", <4 x float>, 0, 0, 0, 6), <2 x i32>, i32, i32)
declare target("dx.MSTexture", <4 x float>, 0, 0, 0, 3) @llvm.dx.resource.handlefrombinding.9(i32, i32, i32, i32, ptr)
declare <4 x float> @llvm.dx.resource.load.level.15(target("dx.MSTexture", <4 x float>, 0, 0, 0, 3), <2 x i32>, i32, <2 x i32>)
declare target("dx.MSTexture", <4 x float>, 0, 0, 0, 8) @llvm.dx.resource.handlefrombinding.10(i32, i32, i32, i32, ptr)
declare <4 x float> @llvm.dx.resource.load.level.16(target("dx.MSTexture", <4 x float>, 0, 0, 0, 8), <3 x i32>, i32, <2 x i32>)
declare void @llvm.dx.store.output.f32(i32, i32, i8, float)
declare void @llvm.dx.store.output.v4f32(i32, i32, i8, <4 x float>)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, null, !{!2}}
!2 = !{i32 0, !"SV_Target", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 4, i32 -1, i8 -1, i8 0, i8 0, i32 0}

;--- attributes are evaluated under the ids that their elements end up with
; RUN: dxilc %s
; CHECK: UV 0 xy 0 NONE float xy
; CHECK: [[COUNT:%\d+]] = call i32 @dx.op.renderTargetGetSampleCount(i32 77)
; CHECK: @dx.op.evalCentroid.f32(i32 89, i32 0, i32 0, i8 0)
; CHECK: @dx.op.evalSampleIndex.f32(i32 88, i32 0, i32 0, i8 1, i32 [[COUNT]])
; CHECK: @dx.op.evalSnapped.f32(i32 87, i32 0, i32 0, i8 1, i32 -8, i32 7)
; CHECK: @dx.op.attributeAtVertex.f32(i32 137, i32 1, i32 0, i8 0, i8 2)
target triple = "dxil-pc-shadermodel6.1-pixel"
define void @main() "hlsl.shader"="pixel" {
  %count = call i32 @_ZN6__dxil26RenderTargetGetSampleCount()
  %a = call float @_ZN6__dxil12EvalCentroid(i32 1, i32 0, i8 0)
  %b = call float @_ZN6__dxil15EvalSampleIndex(i32 1, i32 0, i8 1, i32 %count)
  %c = call float @_ZN6__dxil11EvalSnapped(i32 1, i32 0, i8 1, i32 -8, i32 7)
  %d = call float @_ZN6__dxil17AttributeAtVertex(i32 2, i32 0, i8 0, i8 2)
  %ab = fadd float %a, %b
  %cd = fadd float %c, %d
  %sum = fadd float %ab, %cd
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float %sum)
  ret void
}
declare i32 @_ZN6__dxil26RenderTargetGetSampleCount()
declare float @_ZN6__dxil12EvalCentroid(i32, i32, i8)
declare float @_ZN6__dxil15EvalSampleIndex(i32, i32, i8, i32)
declare float @_ZN6__dxil11EvalSnapped(i32, i32, i8, i32, i32)
declare float @_ZN6__dxil17AttributeAtVertex(i32, i32, i8, i8)
declare void @llvm.dx.store.output.f32(i32, i32, i8, float)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, !{!11, !12, !13}, !{!14}}
!11 = !{i32 0, !"SV_Coverage", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!12 = !{i32 1, !"UV", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!13 = !{i32 2, !"FLAT", i32 9, i32 0, !{i32 0}, i32 1, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!14 = !{i32 0, !"SV_Target", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
