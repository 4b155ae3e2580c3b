define void @main() {
  %index = call i32 @dx.op.outputControlPointID.i32(i32 107)
  ret void
}

define void @constants() {
  %x = call float @dx.op.loadOutputControlPoint.f32(i32 103, i32 0, i32 0, i8 0, i32 0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float %x)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float %x)
  ret void
}

!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!5}, !{!5}, !{!6, !7}}, null, !{i32 3, !4}}
!4 = !{void ()* @constants, i32 30, i32 32, i32 2, i32 1, i32 3, float 64.0}
!5 = !{i32 0, !"POINT", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}
!6 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!7 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

;; Meta.MaxTessFactor: float 64.0 => float 65.0
;; Meta.TessellatorOutputPrimitive: i32 3, float => i32 0, float
;; Meta.TessellatorPartition: i32 1, i32 3, float => i32 0, i32 3, float
;; Sm.HSInputControlPointCountRange: i32 30 => i32 33
;; Sm.HullPassThruControlPointCountMatch: ()* @main => ()* @f | define => declare void @f() \n define
;; Sm.InsideTessFactorSizeMatchDomain: i8 1, i32 3, i8 0 => i8 2, i32 3, i8 0
;; Sm.IsoLineOutputPrimitiveMismatch: i32 32, i32 2 => i32 32, i32 1
;; Sm.OpcodeInInvalidFunction: %x = => %i = call i32 @dx.op.outputControlPointID.i32(i32 107) \n %x =
;; Sm.OpcodeInInvalidFunction: ret void => call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0) \n ret void
;; Sm.OutputControlPointCountRange: i32 32 => i32 0
;; Sm.OutputControlPointsTotalScalars: ()* @main => ()* @f | define => declare void @f() \n define | i8 2, i32 1, i8 4 => i8 2, i32 32, i8 4
;; Sm.TessFactorForDomain: !"SV_InsideTessFactor", i8 9, i8 26 => !"INSIDE", i8 9, i8 0
;; Sm.TessFactorSizeMatchDomain: i32 32, i32 2 => i32 32, i32 3
;; Sm.TriOutputPrimitiveMismatch: i32 3, float => i32 2, float
;; Sm.UndefinedOutput: i32 106, i32 1 => i32 106, i32 0
;; Sm.ValidDomain: i32 32, i32 2 => i32 32, i32 4
;; Sm.ZeroHSInputControlPointWithInput: i32 30 => i32 0
