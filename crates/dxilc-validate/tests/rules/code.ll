@shared = addrspace(3) global [64 x i32] undef, align 4
@table = internal constant [2 x float] [float 1.0, float 2.0], align 4

define void @main() {
entry:
  %local = alloca [4 x i32], align 4
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %third = udiv i32 %id, 3
  %slot = getelementptr [4 x i32], [4 x i32]* %local, i32 0, i32 3
  store i32 %third, i32* %slot, align 4
  %entry.at = getelementptr [2 x float], [2 x float]* @table, i32 0, i32 %id
  %weight = load float, float* %entry.at, align 4
  %angle = call float @dx.op.unary.f32(i32 13, float %weight)
  call void @dx.op.barrier(i32 80, i32 9)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %bin = getelementptr [64 x i32], [64 x i32] addrspace(3)* @shared, i32 0, i32 %i
  %old = atomicrmw add i32 addrspace(3)* %bin, i32 1 seq_cst
  switch i32 %old, label %latch [ i32 1, label %latch
                                  i32 2, label %other ]

other:
  br label %latch, !dx.controlflow.hints !10

latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 64
  br i1 %done, label %exit, label %loop, !llvm.loop !11

exit:
  ret void
}

!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 8, i32 8, i32 1}}}
!10 = distinct !{!10, !"dx.controlflow.hints", i32 1}
!11 = distinct !{!11, !{!"llvm.loop.unroll.disable"}}

;; Bitcode.Valid: udiv i32 %id, 3 => udiv i32 %next, 3
;; Bitcode.Valid: i32 2, label %other => i32 1, label %other
;; Bitcode.Valid: store i32 %third, i32* %slot, => store atomic i32 %third, i32* %slot acquire,
;; Bitcode.Valid: define void @main => declare internal void @f() \n define void @main
;; Bitcode.Valid: @main() { => @main() readnone readonly {
;; Bitcode.Valid: define void @main => declare void @f(i32 nocapture) \n define void @main
;; Bitcode.Valid: i1:32 => i1:3

;; Decl.DxilFnExtern: ret void => call void @f() \n ret void | define => declare void @f() \n define
;; Decl.DxilNsReserved: alloca [4 x i32], => alloca [4 x i32] \n %bad = alloca %dx.types.Dimensions,
;; Decl.FnAttribute: @main() { => @main() "hlsl.shader"="compute" {
;; Decl.FnAttribute: @main() { => @main() "fp32-denorm-mode"="some" {
;; valid: @main() { => @main() "fp32-denorm-mode"="ftz" {
;; Decl.FnFlattenParam: define => define void @f({ i32 }* %p) { ret void } \n define
;; Decl.NotUsedExternal: internal constant => private constant
;; Decl.ShaderReturnVoid: define void => define i32 | ret void => ret i32 0 | void ()* => i32 ()*
;; Decl.UsedExternalFunction: define => declare i32 @dx.op.groupId.i32(i32, i32) \n define
;; Decl.UsedInternal: define => @spare = internal global i32 0 \n define

;; Flow.DeadLoop: label %exit, label %loop => label %loop, label %loop | %latch ] => %latch ], [ %next, %latch ]
;; Flow.FunctionCall: @main() => @main(i32 %x) | void ()* => void (i32)*
;; Flow.NoRecursion: ret void => call void @main() \n ret void
;; Flow.Reducible: ret void => br i1 %done, label %a, label %b \n a: br label %b \n b: br i1 %done, label %a, label %c \n c: ret void

;; Instr.Allowed: ret void => unreachable
;; Instr.Allowed: ret void => fence seq_cst \n ret void
;; Instr.Allowed: ret void => %n = ptrtoint i32* %slot to i32 \n ret void
;; Instr.Allowed: ret void => %v = insertelement <2 x i32> undef, i32 %i, i32 0 \n ret void
;; Instr.AtomicConst: global [64 x i32] undef => constant [64 x i32] zeroinitializer
;; Instr.AtomicOpNonGroupsharedOrRecord: add i32 addrspace(3)* %bin => add i32* %slot
;; Instr.BarrierModeNoMemory: i32 80, i32 9 => i32 80, i32 1
;; Instr.BarrierModeUselessUGroup: i32 80, i32 9 => i32 80, i32 6
;; Instr.CallOload: i32 13, float => i32 35, float
;; Instr.CallOload: i32 13, float => i32 %id, float
;; Instr.ExtractValue: ret void => %v = extractvalue { i32 } zeroinitializer, 0 \n ret void
;; Instr.FailToResloveTGSMPointer: ret void => %p = select i1 %done, i32 addrspace(3)* %bin, i32 addrspace(3)* %bin \n ret void
;; Instr.InBoundsAccess: %local, i32 0, i32 3 => %local, i32 0, i32 4
;; Instr.MinPrecisionNotPrecise: ret void => %h = fadd half 0xH3C00, 0xH3C00, !dx.precise !{i32 1} \n ret void | !{i32 4, => !{i32 0, i64 32, i32 4,
;; Instr.MinPrecisonBitCast: ret void => %h = bitcast i16 1 to half \n ret void | !{i32 4, => !{i32 0, i64 32, i32 4,
;; Instr.NoGenericPtrAddrSpaceCast: ret void => %p = addrspacecast i32 addrspace(3)* %bin to i32* \n ret void
;; Instr.NoIDivByZero: udiv i32 %id, 3 => sdiv i32 %id, 0
;; Instr.NoUDivByZero: udiv i32 %id, 3 => udiv i32 %id, 0
;; Instr.NoIndefiniteAcos: i32 13, float %weight => i32 15, float 0x7FF0000000000000
;; Instr.NoIndefiniteAsin: i32 13, float %weight => i32 16, float 0xFFF0000000000000
;; Instr.NoIndefiniteLog: i32 13, float %weight => i32 23, float 0x7FF0000000000000
;; Instr.NoReadingUninitialized: udiv i32 %id => udiv i32 undef
;; valid: store i32 %third => store i32 undef | [ 0, %entry ] => [ undef, %entry ]
;; Instr.Oload: ret void => %d = call double @dx.op.unary.f64(i32 13, double 1.0) \n ret void
;; Instr.OpCodeReserved: ret void => call void @dx.op.reserved(i32 226) \n ret void
;; Instr.OpConst: i32 80, i32 9 => i32 80, i32 %id
;; Instr.PtrBitCast: ret void => %p = bitcast i32* %slot to double* \n ret void
;; valid: ret void => %p = bitcast i32* %slot to float* \n ret void
;; Instr.StructBitCast: ret void => %p = bitcast i32* %slot to { i32 }* \n ret void

;; Meta.BranchFlatten: hints", i32 1 => hints", i32 1, i32 2
;; Meta.ComputeWithNode: !{i32 4, => !{i32 13, i32 1, i32 4,
;; Meta.ControlFlowHintNotOnControlFlow: add i32 %i, 1 => add i32 %i, 1, !dx.controlflow.hints !10
;; Meta.EntryFunction: ()* @main => ()* @f | define => declare void @f() \n define
;; Meta.FlagsUsage: !{i32 4, => !{i32 0, i64 4, i32 4,
;; Meta.FlagsUsage: ret void => %wide = zext i32 %i to i64 \n ret void
;; Meta.ForceCaseOnSwitch: hints", i32 1 => hints", i32 5
;; Meta.InvalidControlFlowHint: hints", i32 1 => hints", i32 3
;; Bitcode.Valid: !0 = => !llvm.ident = !{!0} \n !0 =
;; Bitcode.Valid: !0 = => !llvm.module.flags = !{!0} \n !0 =
;; Bitcode.Valid: !0 = => !llvm.module.flags = !{!30} \n !30 = !{i32 7, !"a", i32 1} \n !0 =
;; Bitcode.Valid: !0 = => !llvm.module.flags = !{!30, !30} \n !30 = !{i32 1, !"a", i32 1} \n !0 =
;; valid: !0 = => !llvm.module.flags = !{!30} \n !30 = !{i32 1, !"a", i32 1} \n !0 =
;; Meta.Known: !0 = => !dx.other = !{!0} \n !0 =
;; Meta.Used: %entry.at, align 4 => %entry.at, align 4, !invariant.load !{}
;; Meta.VersionSupported: !{i32 1, i32 8} => !{i32 2, i32 0}
;; Meta.VersionSupported: !{i32 1, i32 8} => !{i32 0, i32 0}
;; Meta.VersionSupported: !{i32 1, i32 8} => !{i32 0, i32 8}
;; Meta.WellFormed: unroll.disable => mustprogress
;; Meta.WellFormed: %entry.at, align 4 => %entry.at, align 4, !tbaa !{i32 1}
;; Meta.WellFormed: !"main", null, null, => !"main", null,
;; Meta.WellFormed: !{i32 4, => !{i32 99, i32 0, i32 4,

;; Sm.CSNoSignatures: !"main", null => !"main", !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 0, null}}, null, null}
;; Sm.DxilVersion: !0 = !{i32 1, i32 0} => !0 = !{i32 1, i32 1}
;; Sm.IncompatibleDerivInComputeShaderModel: i32 13, float => i32 83, float
;; Sm.MaxTGSMSize: [64 x i32] undef => [8193 x i32] undef | [64 x i32], [64 x i32] => [8193 x i32], [8193 x i32]
;; valid: [64 x i32] undef => [8192 x i32] undef | [64 x i32], [64 x i32] => [8192 x i32], [8192 x i32]
;; Sm.MaxTheadGroup: i32 8, i32 8, i32 1 => i32 33, i32 32, i32 1
;; Sm.Name: !"cs", i32 6 => !"cs", i32 5
;; Sm.Opcode: ret void => call void @dx.op.discard(i32 82, i1 true) \n ret void
;; Sm.Opcode: ret void => %h = call i1 @dx.op.isHelperLane.i1(i32 221) \n ret void
;; Sm.OpcodeInInvalidFunction: define => @wide = addrspace(3) global i64 undef \n define | ret void => %w = atomicrmw or i64 addrspace(3)* @wide, i64 1 seq_cst \n ret void
;; Sm.ThreadGroupChannelRange: i32 8, i32 8, i32 1 => i32 1, i32 1, i32 65
;; Sm.ThreadGroupChannelRange: i32 8, i32 8, i32 1 => i32 0, i32 1, i32 1

;; Types.Defined: define => @f = internal global void ()* null \n define
;; Types.I8: ret void => %byte = trunc i32 %i to i8 \n ret void
;; Types.IntWidth: alloca [4 x i32], => alloca [4 x i32] \n %odd = alloca i24,
;; Types.NoMultiDim: alloca [4 x i32], => alloca [4 x i32] \n %grid = alloca [2 x [2 x i32]],
;; valid: alloca [4 x i32], => alloca [4 x i32] \n %grid = alloca { [2 x [2 x i32]] },
;; Types.NoPtrToPtr: alloca [4 x i32], => alloca [4 x i32] \n %holder = alloca { i32* },
;; Types.NoVector: alloca [4 x i32], => alloca [4 x i32] \n %lanes = alloca <4 x i32>,
