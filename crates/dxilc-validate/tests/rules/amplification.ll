%Payload = type { [4 x i32] }

define void @main() {
  %payload = alloca %Payload
  call void @dx.op.dispatchMesh.Payload(i32 173, i32 1, i32 1, i32 1, %Payload* %payload)
  ret void
}

!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 8}
!2 = !{!"as", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 10, !{!{i32 1, i32 1, i32 1}, i32 16}}}

;; Instr.NonDominatingDispatchMesh: alloca %Payload => alloca %Payload \n br i1 true, label %skip, label %go \n skip: ret void \n go:
;; Instr.NotOnceDispatchMesh: ret void => call void @dx.op.dispatchMesh.Payload(i32 173, i32 1, i32 1, i32 1, %Payload* %payload) \n ret void
;; Sm.AmplificationShaderPayloadSize: [4 x i32] => [4097 x i32]
;; Sm.AmplificationShaderPayloadSizeDeclared: i32 16} => i32 0}
