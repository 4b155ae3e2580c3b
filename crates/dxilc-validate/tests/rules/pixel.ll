define void @main() {
  %u = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 undef)
  %centred = call float @dx.op.evalCentroid.f32(i32 89, i32 1, i32 0, i8 1)
  %corner = call float @dx.op.attributeAtVertex.f32(i32 137, i32 2, i32 0, i8 0, i8 2)
  %slope = call float @dx.op.unary.f32(i32 83, float %u)
  %covered = call i32 @dx.op.coverage.i32(i32 91)
  %view = call i32 @dx.op.viewID.i32(i32 138)
  call void @dx.op.barrier(i32 80, i32 2)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %slope)
  call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float %u)
  ret void
}

!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 1}
!1 = !{i32 1, i32 8}
!2 = !{!"ps", i32 6, i32 1}
!3 = !{void ()* @main, !"main", !{!{!4, !5, !6, !7, !8}, !{!9, !10}, null}, null, !{i32 0, i64 6291456}}
!4 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 5, i32 1, i8 4, i32 0, i8 0, null}
!5 = !{i32 1, !"UV", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 1, i8 0, null}
!6 = !{i32 2, !"FLAT", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 1, i32 2, i8 0, null}
!7 = !{i32 3, !"SV_PrimitiveID", i8 5, i8 10, !{i32 0}, i8 1, i32 1, i8 1, i32 2, i8 1, null}
!8 = !{i32 4, !"SV_Barycentrics", i8 9, i8 28, !{i32 0}, i8 2, i32 1, i8 3, i32 -1, i8 -1, null}
!9 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 1}, i8 0, i32 1, i8 4, i32 1, i8 0, null}
!10 = !{i32 1, !"SV_DepthLessEqual", i8 9, i8 18, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}

;; Instr.AttributeAtVertexNoInterpolation: i32 137, i32 2 => i32 137, i32 1
;; Instr.BarrierModeForNonCS: i32 80, i32 2 => i32 80, i32 3
;; Instr.CannotPullPosition: i32 89, i32 1 => i32 89, i32 0
;; Instr.EvalInterpolationMode: i32 89, i32 1 => i32 89, i32 2
;; Instr.NoIndefiniteDsxy: i32 83, float %u => i32 83, float 0x7FF0000000000000
;; Instr.OpConst: i32 5, i32 1, => i32 5, i32 %view,
;; Instr.OpConstRange: i32 4, i32 1, => i32 4, i32 5,
;; Instr.OperandRange: i32 4, i32 1, i32 0 => i32 4, i32 1, i32 1
;; Instr.OperandRange: i32 0, i8 0, i32 undef => i32 0, i8 3, i32 undef
;; Instr.SignatureOperationNotInEntry: define => define void @f() { \n %c = call i32 @dx.op.coverage.i32(i32 91) \n ret void } \n define

;; Meta.BarycentricsFloat3: i8 3, i32 -1 => i8 2, i32 -1
;; Meta.BarycentricsInterpolation: i8 28, !{i32 0}, i8 2 => i8 28, !{i32 0}, i8 1
;; Meta.BarycentricsTwoPerspectives: !8}, => !8, !{i32 5, !"SV_Barycentrics", i8 9, i8 28, !{i32 1}, i8 3, i32 1, i8 3, i32 -1, i8 -1, null}},
;; Meta.DuplicateSysValue: !8}, => !8, !{i32 5, !"SV_PrimitiveID", i8 5, i8 10, !{i32 1}, i8 1, i32 1, i8 1, i32 2, i8 2, null}},
;; Meta.IntegerInterpMode: !"UV", i8 9 => !"UV", i8 5
;; Meta.InterpModeInOneRow: i8 1, i32 2, i8 0 => i8 1, i32 1, i8 2
;; Meta.NoSemanticOverlap: !"FLAT" => !"uv"
;; Meta.SemanticCompType: i8 4, i32 0, i8 0 => i8 3, i32 0, i8 0
;; Meta.SemanticIndexMax: i8 10, !{i32 0} => i8 10, !{i32 1}
;; Meta.SemanticIndexMax: !{i32 1}, i8 0, i32 1, i8 4, i32 1 => !{i32 8}, i8 0, i32 1, i8 4, i32 8
;; Meta.SemanticLen: !"UV" => !""
;; Meta.SemanticShouldBeAllocated: i8 2, i32 1, i8 0 => i8 2, i32 -1, i8 -1
;; Meta.SemanticShouldNotBeAllocated: i8 3, i32 -1, i8 -1 => i8 3, i32 3, i8 0
;; Meta.SignatureCompType: !"FLAT", i8 9 => !"FLAT", i8 0
;; Meta.SignatureDataWidth: !"FLAT", i8 9 => !"FLAT", i8 8 | i64 6291456 => i64 14680064
;; Meta.SignatureIllegalComponentOrder: i8 1, i32 2, i8 0 => i8 1, i32 2, i8 2
;; Meta.SignatureIndexConflict: !{i32 0}, i8 1, i32 1, i8 1, i32 2, i8 0 => !{i32 0, i32 1}, i8 1, i32 2, i8 1, i32 2, i8 0
;; Meta.SignatureOutOfRange: i8 2, i32 1, i8 0 => i8 2, i32 1, i8 3
;; Meta.SignatureOutOfRange: i8 2, i32 1, i8 0 => i8 2, i32 32, i8 0
;; Meta.SignatureOverlap: i32 2, i8 1, null => i32 2, i8 0, null
;; Meta.SystemValueRows: !{i32 0}, i8 5, i32 1, i8 4, i32 0 => !{i32 0, i32 1}, i8 5, i32 2, i8 4, i32 4

;; Sm.NoInterpMode: i8 16, !{i32 1}, i8 0 => i8 16, !{i32 1}, i8 1
;; Sm.NoPSOutputIdx: !{i32 1}, i8 0, i32 1 => !{i32 1, i32 2}, i8 0, i32 2
;; Sm.Operand: i8 0, i32 undef => i8 0, i32 0
;; Sm.PSConsistentInterp: !{i32 0}, i8 5 => !{i32 0}, i8 4
;; Sm.PSCoverageAndInnerCoverage: ret void => %inner = call i32 @dx.op.innerCoverage.i32(i32 92) \n ret void
;; Sm.PSMultipleDepthSemantic: !10}, => !10, !{i32 2, !"SV_Depth", i8 9, i8 17, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}},
;; Sm.PSOutputSemantic: !"SV_Target", i8 9, i8 16 => !"COLOR", i8 9, i8 0
;; Sm.PSTargetCol0: i8 4, i32 1, i8 0 => i8 2, i32 1, i8 1
;; Sm.PSTargetIndexMatchesRow: i8 4, i32 1, i8 0 => i8 4, i32 0, i8 0
;; Sm.Semantic: !"SV_PrimitiveID", i8 5, i8 10 => !"SV_VertexID", i8 5, i8 1
;; Sm.StreamIndexRange: i32 2, i8 0, null => i32 2, i8 0, !{i32 0, i32 1}
;; Sm.TGSMUnsupported: define => @shared = addrspace(3) global i32 undef \n define | ret void => store i32 1, i32 addrspace(3)* @shared \n ret void
;; Sm.UndefinedOutput: i32 5, i32 1, => i32 5, i32 0,
;; Sm.ViewIDNeedsSlot: !8}, => !8, !{i32 5, !"ALL", i8 9, i8 0, !{i32 0}, i8 2, i32 29, i8 4, i32 3, i8 0, null}}, | i32 2, i8 1, null => i32 2, i8 3, null
