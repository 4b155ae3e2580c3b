%Payload = type { float }
%Attributes = type { float, float }
%struct.RWByteAddressBuffer = type { i32 }

@data = external constant [2 x %struct.RWByteAddressBuffer], align 4

declare <2 x float> @supplied(%Payload*)

define void @helper() {
  %at = getelementptr [2 x %struct.RWByteAddressBuffer], [2 x %struct.RWByteAddressBuffer]* @data, i32 0, i32 1, !dx.nonuniform !{i32 1}
  %value = load %struct.RWByteAddressBuffer, %struct.RWByteAddressBuffer* %at
  %handle = call %dx.types.Handle @dx.op.createHandleForLib.struct.RWByteAddressBuffer(i32 160, %struct.RWByteAddressBuffer %value)
  %old = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %handle, i32 0, i32 0, i32 undef, i32 undef, i32 1)
  ret void
}

define void @hit(%Payload* %payload, %Attributes* %attributes) {
  %pair = call <2 x float> @supplied(%Payload* %payload)
  call void @helper()
  call void @dx.op.ignoreHit(i32 155) noreturn
  unreachable
}

define void @callable(%Payload* %parameter) {
  ret void
}

!dx.resources = !{!4}
!dx.entryPoints = !{!3, !6, !7}
!0 = !{i32 1, i32 3}
!1 = !{i32 1, i32 8}
!2 = !{!"lib", i32 6, i32 3}
!3 = !{null, !"", null, !4, !{i32 0, i64 16}}
!4 = !{null, !{!5}, null, null}
!5 = !{i32 0, [2 x %struct.RWByteAddressBuffer]* @data, !"data", i32 -1, i32 -1, i32 2, i32 11, i1 false, i1 false, i1 false, null}
!6 = !{void (%Payload*, %Attributes*)* @hit, !"hit", null, null, !{i32 8, i32 9, i32 6, i32 4, i32 7, i32 8}}
!7 = !{void (%Payload*)* @callable, !"callable", null, null, !{i32 8, i32 12, i32 6, i32 4}}

;; Decl.AttrStruct: %Attributes* %attributes => float* %attributes | %Attributes*)* => float*)*
;; Decl.ExtraArgs: i32 8, i32 9, => i32 8, i32 11,
;; Decl.FnIsCalled: %old = => %same = icmp eq <2 x float> (%Payload*)* @supplied, null \n %old =
;; Decl.ParamStruct: (%Payload* %parameter) => (i32* %parameter) | (%Payload*)* @callable => (i32*)* @callable
;; Decl.PayloadStruct: (%Payload* %parameter) => (i32* %parameter) | (%Payload*)* @callable => (i32*)* @callable | i32 8, i32 12 => i32 8, i32 11
;; Decl.ResourceInFnSig: define => define void @f({ %struct.RWByteAddressBuffer }* %buffer) { ret void } \n define
;; Decl.ShaderMissingArg: i32 8, i32 12 => i32 8, i32 10
;; Instr.Allowed: (i32 155) noreturn => (i32 155)
;; Instr.ResourceMapToSingleEntry: !{!5} => !{!5, !{i32 1, [2 x %struct.RWByteAddressBuffer]* @data, !"twin", i32 -1, i32 -1, i32 2, i32 11, i1 true, i1 false, i1 false, null}}
;; Instr.ResourceUser: %old = => store %struct.RWByteAddressBuffer %value, %struct.RWByteAddressBuffer* %at \n %old =
;; Meta.ValueRange: !{i32 1} => !{i32 2}
;; Sm.IncompatibleRequiresGroup: %old = => call void @dx.op.barrier(i32 80, i32 9) \n %old =
;; Sm.IncompatibleShaderModel: i32 8, i32 12, i32 6, i32 4 => i32 8, i32 5, i32 4, !{i32 1, i32 1, i32 1}, i32 11, !{i32 32} | (%Payload* %parameter) => () | (%Payload*)* @callable => ()* @callable
;; Sm.IncompatibleStage: %old = => %slope = call float @dx.op.unary.f32(i32 83, float 1.0) \n %old =
;; Sm.OpcodeInInvalidFunction: %old = => %made = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false) \n %old =
;; Sm.RayShaderPayloadSize: i32 7, i32 8 => i32 7, i32 4
;; Sm.RayShaderSignatures: !"hit", null => !"hit", !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 0, null}}, null, null}
;; Sm.WaveSizeOnComputeOrNode: i32 8, i32 12, => i32 11, !{i32 32}, i32 8, i32 12,
