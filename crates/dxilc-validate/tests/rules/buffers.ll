%Structured = type { i32 }
%Raw = type { i32 }
%Typed = type { i32 }
%Settings = type { i32, [2 x i32] }

define void @main() {
  %items = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %typed = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 1, i1 false)
  %raw = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %settings = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
  %row = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %settings, i32 2)
  %n = extractvalue %dx.types.CBufRet.i32 %row, 0
  %words = call %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32 139, %dx.types.Handle %raw, i32 %n, i32 undef, i8 1, i32 4)
  %word = extractvalue %dx.types.ResRet.i32 %words, 0
  %at = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %items, i8 1)
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %items, i32 %at, i32 0, i32 %word, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %typed, i32 0, i32 undef, i32 1, i32 2, i32 3, i32 4, i8 15)
  %old = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %typed, i32 0, i32 0, i32 undef, i32 undef, i32 1)
  %size = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %raw, i32 undef)
  %bytes = extractvalue %dx.types.Dimensions %size, 0
  ret void
}

!dx.resources = !{!4}
!dx.typeAnnotations = !{!9}
!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 2}
!1 = !{i32 1, i32 4}
!2 = !{!"cs", i32 6, i32 2}
!3 = !{void ()* @main, !"main", null, !4, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}
!4 = !{!{!5}, !{!6, !7}, !{!8}, null}
!5 = !{i32 0, %Raw* undef, !"raw", i32 0, i32 0, i32 1, i32 11, i32 0, null}
!6 = !{i32 0, %Structured* undef, !"items", i32 0, i32 0, i32 1, i32 12, i1 false, i1 true, i1 false, !{i32 1, i32 4}}
!7 = !{i32 1, %Typed* undef, !"typed", i32 0, i32 1, i32 1, i32 10, i1 false, i1 false, i1 false, !{i32 0, i32 5}}
!8 = !{i32 0, %Settings* undef, !"settings", i32 0, i32 0, i32 1, i32 36, null}
!9 = !{i32 0, %Settings undef, !{i32 36, !{i32 6, !"count", i32 3, i32 0, i32 7, i32 5}, !{i32 6, !"list", i32 3, i32 16, i32 7, i32 5}}}

;; Instr.AtomicIntrinNonUAV: i32 78, %dx.types.Handle %typed => i32 78, %dx.types.Handle %raw
;; Instr.BufferUpdateCounterOnResHasCounter: i1 true => i1 false
;; Instr.BufferUpdateCounterOnUAV: %items, i8 1 => %raw, i8 1
;; Instr.CBufferClassForCBufferHandle: %settings, i32 2 => %raw, i32 2
;; Instr.CBufferOutOfBound: %settings, i32 2 => %settings, i32 3
;; Instr.CheckAccessFullyMapped: ret void => %is = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 %word) \n ret void | i64 16 => i64 4112
;; valid: %words, 0 => %words, 4 | ret void => %is = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 %word) \n ret void | i64 16 => i64 4112
;; Instr.ConstAlignForRawBuf: i8 1, i32 4) => i8 1, i32 %n)
;; Instr.CoordinateCountForRawTypedBuf: i32 %n, i32 undef => i32 %n, i32 0
;; Instr.CoordinateCountForStructBuf: i32 %at, i32 0 => i32 %at, i32 undef
;; Instr.DxilStructUser: ret void => %s = select i1 true, %dx.types.Dimensions %size, %dx.types.Dimensions %size \n ret void
;; Instr.HandleNotFromCreateHandle: %at = => %h = select i1 true, %dx.types.Handle %raw, %dx.types.Handle %raw \n %at = | %raw, i32 undef => %h, i32 undef
;; Instr.MipLevelForGetDimension: %raw, i32 undef => %raw, i32 0
;; Instr.NoReadingUninitialized: %raw, i32 undef => undef, i32 undef
;; Instr.OnlyOneAllocConsume: ret void => %back = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %items, i8 -1) \n ret void
;; Instr.OpConstRange: i8 1, i32 1, i32 1, i1 => i8 1, i32 2, i32 1, i1
;; Instr.OpConstRange: i8 1, i32 1, i32 1, i1 => i8 1, i32 1, i32 2, i1
;; Instr.ResourceClassForLoad: %raw, i32 %n => %settings, i32 %n
;; Instr.ResourceClassForUAVStore: %items, i32 %at, i32 0 => %raw, i32 %at, i32 undef
;; Instr.ResourceKindForBufferLoadStore: %raw, i32 %n => %typed, i32 %n
;; Instr.ResourceKindForGetDim: %raw, i32 undef => %settings, i32 undef
;; Instr.UndefResultForGetDimension: %size, 0 => %size, 1
;; Instr.UndefinedValueForUAVStore: i32 %word, i32 undef => i32 undef, i32 undef
;; Instr.WriteMaskForTypedUAVStore: i32 4, i8 15 => i32 undef, i8 7
;; Instr.WriteMaskGapForUAV: i32 %word, i32 undef, i32 undef, i32 undef, i8 1 => i32 undef, i32 %word, i32 undef, i32 undef, i8 2
;; Instr.WriteMaskMatchValueForUAVStore: i32 %word, i32 undef => i32 %word, i32 0

;; Meta.CoherenceNotOnAppendConsume: i1 false, i1 true => i1 true, i1 true
;; Meta.DenseResIDs: !{i32 1, %Typed => !{i32 2, %Typed
;; Meta.StructBufAlignment: !{i32 1, i32 4}} => !{i32 1, i32 6}}
;; Meta.StructBufAlignmentOutOfBound: !{i32 1, i32 4}} => !{i32 1, i32 2052}}
;; Meta.TextureType: %Typed = type { i32 } => %Typed = type { <4 x double> }
;; Meta.WellFormed: i32 6, !"count" => i32 60, !"count"

;; Sm.64bitRawBufferLoadStore: ret void => %wide = call %dx.types.ResRet.i64 @dx.op.rawBufferLoad.i64(i32 139, %dx.types.Handle %raw, i32 0, i32 undef, i8 1, i32 8) \n ret void
;; Sm.CBufferArrayOffsetAlignment: i32 3, i32 16 => i32 3, i32 4
;; Sm.CBufferElementOverflow: i32 3, i32 16 => i32 3, i32 32
;; Sm.CBufferOffsetOverlap: i32 3, i32 16 => i32 3, i32 0
;; Sm.CBufferSize: i32 36, null => i32 65540, null
;; Sm.CBufferTemplateTypeMustBeStruct: %Settings* undef => i32* undef
;; Meta.WellFormed: %Settings* undef => i32 3
;; Sm.CounterOnlyOnStructBuf: i32 10, i1 false, i1 false => i32 10, i1 false, i1 true
;; Sm.InvalidResourceCompType: !{i32 0, i32 5} => !{i32 0, i32 1}
;; Sm.InvalidResourceKind: i32 11, i32 0 => i32 14, i32 0
;; Sm.InvalidSamplerFeedbackType: i32 10, i1 false => i32 17, i1 false | !{i32 0, i32 5} => !{i32 2, i32 2}
;; Sm.InvalidTextureKindOnUAV: i32 10, i1 false => i32 5, i1 false
;; Sm.ResourceRangeOverlap: !"items", i32 0, i32 0, i32 1 => !"items", i32 0, i32 0, i32 2
;; Sm.ResourceRangeOverlap: !"items", i32 0, i32 0, i32 1 => !"items", i32 0, i32 0, i32 -1
;; valid: !"items", i32 0, i32 0, i32 1 => !"items", i32 1, i32 0, i32 2
;; Sm.ROVOnlyInPS: i1 true, i1 false => i1 true, i1 true
;; Sm.SampleCountOnlyOn2DMS: i32 11, i32 0 => i32 11, i32 4
