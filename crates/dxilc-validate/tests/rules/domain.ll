define void @main() {
  %v = call float @dx.op.domainLocation.f32(i32 105, i8 1)
  ret void
}

!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 0}
!2 = !{!"ds", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 2, !{i32 3, i32 32}}}

;; Sm.DomainLocationIdxOOB: i8 1 => i8 2
;; valid: i8 1 => i8 2 | !{i32 3, => !{i32 2,
;; Sm.DSInputControlPointCountRange: i32 32} => i32 33}
