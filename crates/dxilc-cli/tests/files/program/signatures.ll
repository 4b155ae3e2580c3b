; Signatures, from `dx.semantic.signatures`. The registers are those that DXC gives.

;--- packing
; RUN: dxilc %s
; CHECK: Input signature:
; CHECK: SV_Position 0 xyzw 0 POS float
; CHECK-NEXT: UV 0 xy 1 NONE float y
; CHECK-NEXT: FOG 0 z 1 NONE float
; CHECK-NEXT: ID 0 x 2 NONE uint
; CHECK-NEXT: SV_RenderTargetArrayIndex 0 y 2 RTINDEX uint
; CHECK-NEXT: SV_IsFrontFace 0 z 2 FFACE uint
; CHECK-NEXT: SV_ClipDistance 0 xy 3 CLIPDST float
; CHECK-NEXT: SV_CullDistance 0 z 3 CULLDST float
; CHECK-NEXT: ROWS 0 xy 4 NONE float
; CHECK-NEXT: ROWS 1 xy 5 NONE float
; CHECK-NEXT: LATE 0 x 6 NONE uint
; CHECK: SV_Target 2 x 2 TARGET float x
; CHECK-NEXT: SV_Depth 0 N/A oDepth DEPTH float YES
; CHECK: DepthOutput=1
; CHECK: SV_Position 0 noperspective
; CHECK-NEXT: UV 0 linear
; CHECK-NEXT: ID 0 nointerpolation
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
  %v = call float @llvm.dx.load.input.f32(i32 1, i32 0, i8 1, i32 poison)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float %v)
  call void @llvm.dx.store.output.f32(i32 1, i32 0, i8 0, float %v)
  ret void
}
declare float @llvm.dx.load.input.f32(i32, i32, i8, i32)
declare void @llvm.dx.store.output.f32(i32, i32, i8, float)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, !{!11, !12, !13, !14, !15, !16, !17, !18, !19, !20}, !{!21, !22}}
!11 = !{i32 0, !"sv_position", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 4, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!12 = !{i32 1, !"UV", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!13 = !{i32 2, !"ID", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!14 = !{i32 3, !"SV_ClipDistance", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!15 = !{i32 4, !"FOG", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!16 = !{i32 5, !"ROWS", i32 9, i32 0, !{i32 0, i32 1}, i32 0, i32 2, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!17 = !{i32 6, !"SV_CullDistance", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!18 = !{i32 7, !"SV_RenderTargetArrayIndex", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!19 = !{i32 8, !"SV_IsFrontFace", i32 1, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!20 = !{i32 9, !"LATE", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!21 = !{i32 0, !"SV_Depth", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!22 = !{i32 1, !"SV_Target", i32 9, i32 0, !{i32 2}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}

;--- stated registers stay
; RUN: dxilc %s
; CHECK: UV 0 zw 3 NONE float
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
  ret void
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, !{!11}, null}
!11 = !{i32 0, !"UV", i32 9, i32 0, !{i32 0}, i32 2, i32 1, i8 2, i32 3, i8 2, i8 0, i8 0, i32 0}

;--- system values with ops of their own
; RUN: dxilc %s
; CHECK: Input signature:
; CHECK-NOT: SV_Coverage
; CHECK: SV_IsFrontFace 0 x 0 FFACE uint x
; CHECK-NEXT: SV_SampleIndex 0 N/A special SAMPLE uint NO
; CHECK: SampleFrequency=1
; CHECK: Outputs dependent on ViewId: { 0 }
; CHECK: @dx.op.coverage.i32(i32 91)
; CHECK: @dx.op.sampleIndex.i32(i32 90)
; CHECK: @dx.op.viewID.i32(i32 138)
; CHECK: [[FACE:%\d+]] = call i32 @dx.op.loadInput.i32(i32 4, i32 1, i32 0, i8 0, i32 undef)
; CHECK-NEXT: icmp ne i32 [[FACE]], 0
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
  %a = call i32 @llvm.dx.load.input.i32(i32 0, i32 0, i8 0, i32 poison)
  %b = call i32 @llvm.dx.load.input.i32(i32 1, i32 0, i8 0, i32 poison)
  %c = call i32 @llvm.dx.load.input.i32(i32 2, i32 0, i8 0, i32 poison)
  %d = call i1 @llvm.dx.load.input.i1(i32 3, i32 0, i8 0, i32 poison)
  %sum = add i32 %a, %b
  %r = select i1 %d, i32 %sum, i32 %c
  call void @llvm.dx.store.output.i32(i32 0, i32 0, i8 0, i32 %r)
  ret void
}
declare i32 @llvm.dx.load.input.i32(i32, i32, i8, i32)
declare void @llvm.dx.store.output.i32(i32, i32, i8, i32)
declare i1 @llvm.dx.load.input.i1(i32, i32, i8, i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, !{!11, !12, !13, !14}, !{!15}}
!11 = !{i32 0, !"SV_Coverage", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!12 = !{i32 1, !"SV_SampleIndex", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!13 = !{i32 2, !"SV_ViewID", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!14 = !{i32 3, !"SV_IsFrontFace", i32 1, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!15 = !{i32 0, !"SV_Target", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}

;--- dependencies through values, branches, memory and chosen rows
; RUN: dxilc %s
; CHECK: ROWS 0 x{{$}}
; CHECK: Number of inputs: 17, outputs: 4
; CHECK: output 0 depends on inputs: { 0 }
; CHECK-NEXT: output 1 depends on inputs: { 1, 4 }
; CHECK-NEXT: output 2 depends on inputs: { 0, 8 }
; CHECK-NEXT: output 3 depends on inputs: { 8, 12, 16 }
target triple = "dxil-pc-shadermodel6.6-vertex"
define void @main() "hlsl.shader"="vertex" {
entry:
  %table = alloca [4 x float]
  %x = call float @llvm.dx.load.input.f32(i32 0, i32 0, i8 0, i32 poison)
  %y = call float @llvm.dx.load.input.f32(i32 0, i32 0, i8 1, i32 poison)
  %n = call i32 @llvm.dx.load.input.i32(i32 1, i32 0, i8 0, i32 poison)
  %i = call i32 @llvm.dx.load.input.i32(i32 2, i32 0, i8 0, i32 poison)
  store [4 x float] zeroinitializer, ptr %table
  store float %x, ptr %table
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi float [ %y, %entry ], [ %square, %loop ]
  %square = fmul float %s, %s
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %slot = getelementptr [4 x float], ptr %table, i32 0, i32 %i
  %z = load float, ptr %slot
  %w = call float @llvm.dx.load.input.f32(i32 3, i32 %i, i8 0, i32 poison)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float %x)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 1, float %square)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 2, float %z)
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 3, float %w)
  ret void
}
declare float @llvm.dx.load.input.f32(i32, i32, i8, i32)
declare void @llvm.dx.store.output.f32(i32, i32, i8, float)
declare i32 @llvm.dx.load.input.i32(i32, i32, i8, i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, !{!11, !12, !13, !14}, !{!15}}
!11 = !{i32 0, !"P", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!12 = !{i32 1, !"N", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!13 = !{i32 2, !"I", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!14 = !{i32 3, !"ROWS", i32 9, i32 0, !{i32 0, i32 1}, i32 0, i32 2, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!15 = !{i32 0, !"SV_Position", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 4, i32 -1, i8 -1, i8 0, i8 0, i32 0}

;--- early depth
; RUN: dxilc %s
; CHECK: !{i32 0, i64 8}
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" "hlsl.earlydepthstencil" {
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 0, float 1.0)
  ret void
}
declare void @llvm.dx.store.output.f32(i32, i32, i8, float)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, null, !{!11}}
!11 = !{i32 0, !"SV_Target", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}

;--- clang 21 to 23 record no semantics
; RUN: not dxilc %s
; CHECK: error: the entry `main` uses inputs or outputs{{.*}} clang 21 to 23 record no semantics
target triple = "dxil-pc-shadermodel6.0-pixel"
define void @main() "hlsl.shader"="pixel" {
  %v = call float @llvm.dx.load.input.f32(i32 4, i32 0, i32 0, i8 0, i32 poison)
  ret void
}
declare float @llvm.dx.load.input.f32(i32, i32, i32, i8, i32)

;--- a semantic that the stage lacks
; RUN: not dxilc %s
; CHECK: error: the entry `main` cannot have the input `SV_VertexID` as a pixel shader
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
  ret void
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, !{!11}, null}
!11 = !{i32 0, !"SV_VertexID", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}

;--- too many rows
; RUN: not dxilc %s
; CHECK: error: the entry `main` has no register left for its input `B`
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
  ret void
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, !{!11, !12}, null}
!11 = !{i32 0, !"A", i32 9, i32 0, !{i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31}, i32 0, i32 32, i8 3, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!12 = !{i32 1, !"B", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}

;--- a column that the element lacks
; RUN: not dxilc %s
; CHECK: case.ll:6:3: error: `StoreOutput` needs a constant column that its element has
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
  call void @llvm.dx.store.output.f32(i32 0, i32 0, i8 1, float 1.0)
  ret void
}
declare void @llvm.dx.store.output.f32(i32, i32, i8, float)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, null, !{!11}}
!11 = !{i32 0, !"SV_Target", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}

;--- an element that the signature lacks
; RUN: not dxilc %s
; CHECK: error: `StoreOutput` names no element
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
  call void @llvm.dx.store.output.f32(i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @llvm.dx.store.output.f32(i32, i32, i8, float)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, null, !{!11}}
!11 = !{i32 0, !"SV_Target", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}

;--- a name that ends in a digit, which Microsoft's validator would take for the index
; RUN: not dxilc %s
; CHECK: the element `TEXCOORD1` must give its number as a semantic index
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
  ret void
}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, !{!11}, null}
!11 = !{i32 0, !"TEXCOORD1", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}

;--- a name with a zero byte
; RUN: not dxilc %s
; CHECK: has a zero byte in its name
target triple = "dxil-pc-shadermodel6.6-pixel"
define void @main() "hlsl.shader"="pixel" {
  ret void
}
!dx.semantic.signatures = !{!1}
!1 = !{ptr @main, !{!11}, null}
!11 = !{i32 0, !"TEX\00COORD", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
