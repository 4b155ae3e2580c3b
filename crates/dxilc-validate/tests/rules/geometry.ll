define void @main() {
  %x = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 2)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %x)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %x)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %x)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %x)
  call void @dx.op.emitStream(i32 97, i8 1)
  ret void
}

!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"gs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!5, !6}, !{!7, !8}, null}, null, !{i32 1, !4}}
!4 = !{i32 3, i32 100, i32 3, i32 1, i32 32}
!5 = !{i32 0, !"SV_ClipDistance", i8 9, i8 6, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}
!6 = !{i32 1, !"SV_CullDistance", i8 9, i8 7, !{i32 0}, i8 2, i32 1, i8 4, i32 1, i8 0, null}
!7 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!8 = !{i32 1, !"AGE", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, !{i32 0, i32 1}}

;; Instr.OperandRange: i8 0, i32 2) => i8 0, i32 3)
;; Instr.OperandRange: i32 97, i8 1 => i32 97, i8 2
;; Meta.ClipCullMaxComponents: !6}, => !6, !{i32 2, !"SV_CullDistance", i8 9, i8 7, !{i32 1}, i8 2, i32 1, i8 1, i32 2, i8 0, null}},
;; Meta.ClipCullMaxRows: i8 7, !{i32 0}, i8 2, i32 1, i8 4 => i8 7, !{i32 0, i32 1}, i8 2, i32 2, i8 1
;; Sm.CompletePosition: i8 3, float => i8 2, float
;; Sm.GSInstanceCountRange: i32 32} => i32 33}
;; Sm.GSOutputVertexCountRange: i32 100 => i32 1025
;; Sm.GSTotalOutputVertexDataRange: i32 100 => i32 205
;; Sm.GSValidInputPrimitive: !{i32 3, i32 100 => !{i32 4, i32 100
;; Sm.GSValidOutputPrimitiveTopology: i32 1, i32 32} => i32 2, i32 32}
;; Sm.MultiStreamMustBePoint: i32 1, i32 32} => i32 5, i32 32}
;; Sm.StreamIndexRange: !{i32 0, i32 1}} => !{i32 0, i32 4}}
