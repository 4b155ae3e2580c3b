@data = external constant %dx.types.Handle, align 4
%struct.RWByteAddressBuffer = type { i32 }
%Payload = type { float }

define void @main() {
  %payload = alloca %Payload
  %loaded = load %dx.types.Handle, %dx.types.Handle* @data
  %plain = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160, %dx.types.Handle %loaded)
  %handle = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %plain, %dx.types.ResourceProperties { i32 69643, i32 0 })
  %row = call %dx.types.ResRet.v8f32 @dx.op.rawBufferVectorLoad.v8f32(i32 303, %dx.types.Handle %handle, i32 0, i32 undef, i32 4)
  %angles = extractvalue %dx.types.ResRet.v8f32 %row, 0
  %sines = call <8 x float> @dx.op.unary.v8f32(i32 13, <8 x float> %angles)
  call void @dx.op.rawBufferVectorStore.v8f32(i32 304, %dx.types.Handle %handle, i32 0, i32 undef, <8 x float> %sines, i32 4)
  %hit = call %dx.types.HitObject @dx.op.hitObject_MakeNop(i32 266)
  %root = call i32 @dx.op.hitObject_LoadLocalRootTableConstant(i32 288, %dx.types.HitObject %hit, i32 8)
  %z = call float @dx.op.hitObject_StateVector.f32(i32 275, %dx.types.HitObject %hit, i32 2)
  call void @dx.op.maybeReorderThread(i32 268, %dx.types.HitObject %hit, i32 %root, i32 3)
  %query = call i32 @dx.op.allocateRayQuery2(i32 258, i32 1024, i32 1)
  ret void
}

!dx.resources = !{!4}
!dx.entryPoints = !{!3, !6}
!0 = !{i32 1, i32 9}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 9}
!3 = !{null, !"", null, !4, !{i32 0, i64 33554448}}
!4 = !{null, !{!5}, null, null}
!5 = !{i32 0, %struct.RWByteAddressBuffer* bitcast (%dx.types.Handle* @data to %struct.RWByteAddressBuffer*), !"data", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, !{i32 4, i1 true}}
!6 = !{void ()* @main, !"main", null, null, !{i32 8, i32 7}}

;; Decl.AllocateRayQuery2FlagsAreConst: i32 1024 => i32 %root
;; Decl.AllocateRayQueryFlagsAreConst: ret void => %other = call i32 @dx.op.allocateRayQuery(i32 178, i32 %root) \n ret void
;; Decl.AllowOpacityMicromapsExpectedGivenForceOMM2State: i32 1024, i32 1 => i32 1024, i32 0
;; Instr.HandleNotFromCreateHandle: i32 303, %dx.types.Handle %handle => i32 303, %dx.types.Handle %loaded
;; Instr.MayReorderThreadUndefCoherenceHintParam: i32 %root, i32 3 => i32 undef, i32 3
;; valid: i32 %root, i32 3 => i32 undef, i32 0
;; Instr.OpConstRange: i32 69643 => i32 0
;; Instr.OpConstRange: ret void => %bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind zeroinitializer, i32 1, i1 false) \n ret void
;; Instr.OperandRange: %hit, i32 2 => %hit, i32 3
;; Instr.ParamMultiple: %hit, i32 8 => %hit, i32 6
;; Instr.ReorderCoherentRequiresSM69: i32 6, i32 9 => i32 6, i32 8 | !0 = !{i32 1, i32 9} => !0 = !{i32 1, i32 8}
;; Instr.ResourceKindForTraceRay: ret void => %traced = call %dx.types.HitObject @dx.op.hitObject_TraceRay.Payload(i32 262, %dx.types.Handle %handle, i32 0, i32 1, i32 0, i32 1, i32 0, float 0.0, float 0.0, float 0.0, float 0.0, float 1.0, float 0.0, float 0.0, float 9.0, %Payload* %payload) \n ret void
;; Instr.UndefHitObject: %hit, i32 2 => undef, i32 2
;; Instr.UndefinedValueForUAVStore: <8 x float> %sines, => <8 x float> undef,
;; Sm.IsSpecialFloat: ret void => %nan = call i1 @dx.op.isSpecialFloat.f16(i32 8, half 0xH0000) \n ret void | i32 6, i32 9 => i32 6, i32 8 | !0 = !{i32 1, i32 9} => !0 = !{i32 1, i32 8}
