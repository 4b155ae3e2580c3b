; Attributes, module flags and named metadata that LLVM 3.7 or the validator lack are dropped.

;--- string attributes
; RUN: dxilc opt %s -passes=dxil-prepare -S
; CHECK: attributes #0 = { nounwind "fp32-denorm-mode"="ftz" "waveops-include-helper-lanes" }
target triple = "dxil-pc-shadermodel6.7-library"
define void @main() #0 {
  ret void
}
attributes #0 = { nounwind "exp-a"="1" "fp32-denorm-mode"="ftz" "hlsl.numthreads"="2,3,4" "hlsl.shader"="compute" "frame-pointer"="all" "waveops-include-helper-lanes" }
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- exp-* stay for validator 0.0
; RUN: dxilc opt %s -passes=dxil-prepare -S
; CHECK: attributes #0 = { nounwind "exp-a"="1" "fp32-denorm-mode"="ftz" "waveops-include-helper-lanes" }
target triple = "dxil-pc-shadermodel6.7-library"
define void @main() #0 {
  ret void
}
attributes #0 = { nounwind "exp-a"="1" "fp32-denorm-mode"="ftz" "hlsl.numthreads"="2,3,4" "hlsl.shader"="compute" "frame-pointer"="all" "waveops-include-helper-lanes" }
!dx.valver = !{!0}
!0 = !{i32 0, i32 0}

;--- exp-* go without a validator version
; RUN: dxilc opt %s -passes=dxil-prepare -S
; CHECK: attributes #0 = { nounwind "fp32-denorm-mode"="ftz" "waveops-include-helper-lanes" }
target triple = "dxil-pc-shadermodel6.7-library"
define void @main() #0 {
  ret void
}
attributes #0 = { nounwind "exp-a"="1" "fp32-denorm-mode"="ftz" "hlsl.numthreads"="2,3,4" "hlsl.shader"="compute" "frame-pointer"="all" "waveops-include-helper-lanes" }

;--- entry properties are read before they are dropped
; RUN: dxilc opt %s -passes=dxil-translate-metadata,dxil-prepare -S
; CHECK: attributes #0 = { nounwind "fp32-denorm-mode"="ftz" "waveops-include-helper-lanes" }
; CHECK: !{i32 8, i32 5, i32 4, [[THREADS:!\d+]],
; CHECK: [[THREADS]] = !{i32 2, i32 3, i32 4}
target triple = "dxil-pc-shadermodel6.7-library"
define void @main() #0 {
  ret void
}
attributes #0 = { nounwind "exp-a"="1" "fp32-denorm-mode"="ftz" "hlsl.numthreads"="2,3,4" "hlsl.shader"="compute" "frame-pointer"="all" "waveops-include-helper-lanes" }
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- validator 0.0 is neither validated nor signed
; RUN: dxilc %s -Fo %t | NONE
; RUN: dxilc info %t
; RUN: dxilc dis %t | LISTING
; CHECK: Digest: absent
; LISTING: "exp-a"="1"
target triple = "dxil-pc-shadermodel6.7-compute"
define void @main() #0 {
  ret void
}
attributes #0 = { nounwind "exp-a"="1" "fp32-denorm-mode"="ftz" "hlsl.numthreads"="2,3,4" "hlsl.shader"="compute" "frame-pointer"="all" "waveops-include-helper-lanes" }
!dx.valver = !{!0}
!0 = !{i32 0, i32 0}

;--- built-in attributes
; RUN: dxilc opt %s -passes=dxil-prepare -S
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: define zeroext i16 @f(ptr noalias nonnull align 4 dereferenceable(8) "mine" %p) [[F:#\d+]] {
define noundef zeroext "gone" i16 @f(ptr noalias noundef nonnull captures(none) align 4 dereferenceable(8) "mine" %p) #0 {
  ; CHECK-NEXT: %r = call signext i16 @g(i16 signext 1) [[CALL:#\d+]]
  %r = call noundef range(i16 0, 9) signext i16 @g(i16 noundef signext 1) #1
  ret i16 %r
}
declare i16 @g(i16)
; CHECK: attributes [[F]] = { alwaysinline convergent nounwind memory(argmem: read) }
; CHECK: attributes [[CALL]] = { nobuiltin "at-call" }
attributes #0 = { alwaysinline convergent mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) }
attributes #1 = { nobuiltin nocallback speculatable "at-call" }

;--- memory effects take their old names in DXIL
; RUN: dxilc %s
target triple = "dxil-pc-shadermodel6.7-library"
define float @f(ptr %p) {
  %a = call float @none()
  %b = call float @reads(float %a)
  %c = call float @arguments(float %b)
  %d = call float @writes(float %c)
  ret float %d
}
; CHECK: Function Attrs: readnone
; CHECK-NEXT: @none
declare float @none() memory(none)
; CHECK: Function Attrs: readonly
; CHECK-NEXT: @reads
declare float @reads(float) memory(read, inaccessiblemem: none)
; CHECK: Function Attrs: readonly argmemonly
; CHECK-NEXT: @arguments
declare float @arguments(float) memory(argmem: read)
; CHECK: @writes(float){{$}}
declare float @writes(float) memory(read, argmem: readwrite)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- module flags stay, with behaviours that LLVM 3.7 has
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
; RUN: dxilc opt %s -passes=dxil-prepare -S
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: !{i32 2, !"frame-pointer", i32 2}
; CHECK-NEXT: !{i32 1, !"wchar_size", i32 4}
; CHECK-NEXT: !{i32 2, !"PIC Level", i32 1}
!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 7, !"frame-pointer", i32 2}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 1}

;--- named metadata
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: !llvm.ident =
; CHECK-NEXT: !dx.source.mainFileName =
; CHECK-NEXT: !dx.version =
; CHECK-NEXT: !dx.shaderModel =
; CHECK-NEXT: !dx.entryPoints =
; CHECK-NOT: {{^![a-z]}}
!llvm.ident = !{!0}
!llvm.errno.tbaa = !{!0}
!dx.source.mainFileName = !{!0}
!made.up = !{!0}
!0 = !{!"text"}

;--- a shader keeps nothing that LLVM 3.7's verifier refuses
; RUN: dxilc %s -Fo %t | NONE
; RUN: dxilc validate %t | NONE
; RUN: dxilc dis %t
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: define float @f(float) #0 {
define signext float @f(float noalias %x) nonnull noinline alwaysinline nounwind !dbg !0 {
  ret float %x
}
; CHECK: attributes #0 = { noinline nounwind }
; CHECK-NOT: dx.source
; CHECK: !llvm.module.flags = !{[[FLAG:!\d+]]}
; CHECK: [[FLAG]] = !{i32 1, !"wchar_size", i32 4}
!dx.source.mainFileName = !{!0}
!llvm.ident.other = !{!0}
!llvm.ident = !{!0, !1}
!llvm.module.flags = !{!0, !1, !1}
!0 = !{!"text"}
!1 = !{i32 1, !"wchar_size", i32 4}
