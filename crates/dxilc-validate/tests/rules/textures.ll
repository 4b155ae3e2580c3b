%Texture = type { float }
%Sampler = type { i32 }

define void @main() {
  %image = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %samples = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 1, i32 1, i1 false)
  %canvas = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %smooth = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %nearer = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 1, i32 1, i1 false)
  %a = call %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32 61, %dx.types.Handle %image, %dx.types.Handle %smooth, float 0.0, float 1.0, float undef, float undef, i32 -8, i32 7, i32 undef, float 2.0, float undef)
  %b = call %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32 65, %dx.types.Handle %image, %dx.types.Handle %nearer, float 0.0, float 0.0, float undef, float undef, i32 0, i32 0, i32 undef, float 0.5)
  %c = call %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32 73, %dx.types.Handle %image, %dx.types.Handle %smooth, float 0.0, float 0.0, float undef, float undef, i32 30, i32 30, i32 0)
  %level = call float @dx.op.calculateLOD.f32(i32 81, %dx.types.Handle %image, %dx.types.Handle %smooth, float 0.0, float 0.0, float undef, i1 true)
  %d = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %samples, i32 1, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)
  %e = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %canvas, i32 undef, i32 5, i32 5, i32 undef, i32 undef, i32 undef, i32 undef)
  call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %canvas, i32 0, i32 0, i32 undef, float 1.0, float 1.0, float 1.0, float 1.0, i8 15)
  ret void
}

!dx.resources = !{!4}
!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !4, null}
!4 = !{!{!5, !6}, !{!7}, null, !{!8, !9}}
!5 = !{i32 0, %Texture* undef, !"image", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!6 = !{i32 1, %Texture* undef, !"samples", i32 0, i32 1, i32 1, i32 3, i32 4, !{i32 0, i32 9}}
!7 = !{i32 0, %Texture* undef, !"canvas", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
!8 = !{i32 0, %Sampler* undef, !"smooth", i32 0, i32 0, i32 1, i32 0, null}
!9 = !{i32 1, %Sampler* undef, !"nearer", i32 0, i32 1, i32 1, i32 1, null}

;; Instr.ImmBiasForSampleB: float 2.0 => float 16.0
;; Instr.MipOnUAVLoad: %canvas, i32 undef => %canvas, i32 0
;; Instr.OffsetOnUAVLoad: i32 5, i32 undef, i32 undef, i32 undef => i32 5, i32 undef, i32 0, i32 0
;; Instr.ResourceClassForSamplerGather: i32 73, %dx.types.Handle %image => i32 73, %dx.types.Handle %canvas
;; Instr.ResourceCoordinateMiss: float 0.0, float 1.0 => float 0.0, float undef
;; Instr.ResourceCoordinateTooMany: float 1.0, float undef => float 1.0, float 0.0
;; Instr.ResourceKindForCalcLOD: i32 81, %dx.types.Handle %image => i32 81, %dx.types.Handle %samples
;; Instr.ResourceKindForGather: i32 73, %dx.types.Handle %image => i32 73, %dx.types.Handle %samples
;; Instr.ResourceKindForSample: i32 61, %dx.types.Handle %image => i32 61, %dx.types.Handle %samples
;; Instr.ResourceKindForSampleC: i32 2, i32 0, !{ => i32 4, i32 0, !{
;; Instr.ResourceKindForTextureLoad: i32 3, i32 4, => i32 5, i32 0,
;; Instr.ResourceKindForTextureStore: i32 2, i1 false => i32 10, i1 false
;; Instr.ResourceOffsetMiss: i32 -8, i32 7 => i32 -8, i32 undef
;; Instr.ResourceOffsetMiss: i32 30, i32 30 => i32 30, i32 undef
;; Instr.ResourceOffsetTooMany: i32 7, i32 undef => i32 7, i32 0
;; Instr.SampleCompType: i32 0, !{i32 0, i32 9} => i32 0, !{i32 0, i32 5}
;; Instr.SampleIndexForLoad2DMS: %samples, i32 1 => %samples, i32 undef
;; Instr.SamplerModeForLOD: %smooth, float 0.0, float 0.0, float undef, i1 => %nearer, float 0.0, float 0.0, float undef, i1
;; Instr.SamplerModeForSample: %smooth, float 0.0, float 1.0 => %nearer, float 0.0, float 1.0
;; Instr.SamplerModeForSampleC: %nearer, float => %smooth, float
;; Instr.TextureOffset: i32 -8, i32 7 => i32 -8, i32 8
