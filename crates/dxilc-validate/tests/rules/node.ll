define void @main() {
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %slope = call float @dx.op.unary.f32(i32 83, float 1.0)
  call void @dx.op.barrierByMemoryType(i32 244, i32 8, i32 2)
  %output = call %dx.types.NodeHandle @dx.op.createNodeOutputHandle(i32 247, i32 0)
  %records = call %dx.types.NodeRecordHandle @dx.op.allocateNodeOutputRecords(i32 238, %dx.types.NodeHandle %output, i32 1, i1 true)
  call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %records)
  ret void
}

define void @compute() {
  call void @dx.op.barrierByMemoryType(i32 244, i32 15, i32 4)
  ret void
}

!dx.entryPoints = !{!3, !4, !8}
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 8}
!2 = !{!"lib", i32 6, i32 8}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @main, !"main", null, null, !5}
!5 = !{i32 8, i32 15, i32 13, i32 1, i32 15, !{!"main", i32 0}, i32 18, !{i32 1, i32 1, i32 1}, i32 20, !{!6}, i32 21, !{!7}, i32 4, !{i32 2, i32 2, i32 1}}
!6 = !{i32 1, i32 97, i32 2, !{i32 0, i32 4, i32 2, i32 4}}
!7 = !{i32 1, i32 6, i32 2, !{i32 0, i32 4, i32 2, i32 4}, i32 3, i32 1, i32 0, !{!"next", i32 0}}
!8 = !{void ()* @compute, !"compute", null, null, !{i32 8, i32 5, i32 4, !{i32 1, i32 1, i32 1}, i32 23, !{i32 16, i32 64, i32 32}}}

;; Decl.MultipleNodeInputs: !{!6} => !{!6, !6}
;; Decl.NodeLaunchInputType: i32 97 => i32 65
;; Instr.BarrierFlagInvalid: i32 8, i32 2) => i32 16, i32 2)
;; Instr.BarrierFlagInvalid: i32 8, i32 2) => i32 8, i32 10)
;; Instr.BarrierNonConstantFlagArgument: i32 8, i32 2) => i32 8, i32 %id)
;; Instr.BarrierRequiresNode: i32 15, i32 4) => i32 4, i32 4)
;; Instr.NodeRecordHandleUseAfterComplete: ret void => call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %records) \n ret void
;; Instr.SVConflictingLaunchMode: i32 13, i32 1 => i32 13, i32 2 | i32 97 => i32 65
;; Sm.IncompatibleDerivLaunch: i32 13, i32 1 => i32 13, i32 3 | i32 97 => i32 33
;; Sm.IncompatibleThreadGroupDim: i32 2, i32 2, i32 1 => i32 2, i32 1, i32 1
;; Sm.WaveSizeAllZeroWhenUndefined: i32 16, i32 64 => i32 0, i32 64
;; Sm.WaveSizeMaxAndPreferredZeroWhenNoRange: i32 64 => i32 0
;; Sm.WaveSizeMaxGreaterThanMin: i32 64 => i32 8
;; Sm.WaveSizeNeedsSM66or67: i32 23, !{i32 16, i32 64, i32 32} => i32 11, !{i32 16}
;; Sm.WaveSizePreferredInRange: i32 32} => i32 128}
;; Sm.WaveSizeRangeNeedsSM68Plus: i32 6, i32 8} => i32 6, i32 7} | !0 = !{i32 1, i32 8} => !0 = !{i32 1, i32 7}
;; Sm.WaveSizeTagDuplicate: i32 23, => i32 23, !{i32 4, i32 0, i32 0}, i32 23,
;; Sm.WaveSizeValue: i32 64 => i32 48
