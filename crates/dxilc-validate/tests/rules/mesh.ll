%Payload = type { [4 x i32] }

define void @main() {
  %payload = call %Payload* @dx.op.getMeshPayload.Payload(i32 170)
  call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1)
  call void @dx.op.emitIndices(i32 169, i32 0, i32 0, i32 1, i32 2)
  ret void
}

!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 8}
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", !{null, !{!5}, !{!6}}, null, !{i32 9, !4}}
!4 = !{!{i32 128, i32 1, i32 1}, i32 256, i32 255, i32 2, i32 16}
!5 = !{i32 0, !"COLOR", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}
!6 = !{i32 0, !"NORMAL", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 4, i32 0, i8 0, null}

;; Instr.MissingSetMeshOutputCounts: call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1) => %n = add i32 1, 2
;; Instr.MultipleGetMeshPayload: ret void => %again = call %Payload* @dx.op.getMeshPayload.Payload(i32 170) \n ret void
;; Instr.MultipleSetMeshOutputCounts: ret void => call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1) \n ret void
;; Instr.NonDominatingSetMeshOutputCounts: (i32 170) => (i32 170) \n br i1 true, label %set, label %emit \n set: | i32 3, i32 1) => i32 3, i32 1) \n br label %emit \n emit:
;; Sm.ConstantInterpMode: !{i32 0}, i8 1 => !{i32 0}, i8 2
;; Sm.MaxTGSMSize: define => @big = addrspace(3) global [7169 x i32] undef \n define | ret void => store [7169 x i32] zeroinitializer, [7169 x i32] addrspace(3)* @big \n ret void
;; Sm.MaxTheadGroup: i32 128, i32 1 => i32 128, i32 2
;; Sm.MeshShaderInOutSize: i8 2, i32 1 => i8 2, i32 7 | i32 16} => i32 16384}
;; Sm.MeshShaderMaxPrimitiveCount: i32 255 => i32 257
;; Sm.MeshShaderMaxVertexCount: i32 256 => i32 257
;; Sm.MeshShaderOutputSize: i8 2, i32 1 => i8 2, i32 8
;; Sm.MeshShaderPayloadSize: i32 16} => i32 16388}
;; Sm.MeshShaderPayloadSizeDeclared: i32 16} => i32 12}
;; Sm.MeshTotalSigRowCount: i8 4, i32 0 => i8 4, i32 31
