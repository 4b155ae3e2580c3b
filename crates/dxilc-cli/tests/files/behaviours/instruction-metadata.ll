; Instructions keep only the metadata that the validator knows.

;--- kinds
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
; RUN: dxilc opt %s -passes=dxil-prepare -S
target triple = "dxil-pc-shadermodel6.7-library"
; CHECK: define float @f(ptr %p, ptr %q) {
define float @f(ptr %p, ptr %q) !prof !9 {
  ; CHECK-NEXT: %a = load i32, ptr %p, align 4, !range !{{\d+$}}
  %a = load i32, ptr %p, align 4, !range !0, !invariant.load !1, !noundef !1, !nontemporal !2
  ; CHECK-NEXT: %b = load ptr, ptr %q, align 4{{$}}
  %b = load ptr, ptr %q, align 4, !nonnull !1, !dereferenceable !3, !dereferenceable_or_null !3
  ; CHECK-NEXT: store i32 %a, ptr %b, align 4, !alias.scope !{{\d+}}, !noalias !{{\d+$}}
  store i32 %a, ptr %b, align 4, !alias.scope !4, !noalias !4, !llvm.mem.parallel_loop_access !1
  ; CHECK-NEXT: %c = getelementptr i32, ptr %p, i32 %a, !dx.nonuniform !{{\d+$}}
  %c = getelementptr i32, ptr %p, i32 %a, !dx.nonuniform !2, !tbaa.struct !1
  ; CHECK-NEXT: %d = call float @g(), !dx.precise !{{\d+$}}
  %d = call float @g(), !fpmath !7, !dx.precise !2, !prof !8, !made.up !1
  ret float %d
}
declare float @g()
!0 = !{i32 0, i32 2}
!1 = !{}
!2 = !{i32 1}
!3 = !{i64 4}
!4 = !{!5}
!5 = distinct !{!5, !6}
!6 = distinct !{!6}
!7 = !{float 2.5}
!8 = !{!"branch_weights", i32 1}
!9 = !{!"function_entry_count", i64 1}

;--- tbaa stays only in the form that the validator takes
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
; RUN: dxilc opt %s -passes=dxil-prepare -S
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(ptr %p) {
  ; CHECK: store i32 0, ptr %p, align 4, !tbaa
  store i32 0, ptr %p, align 4, !tbaa !0
  ; CHECK-NEXT: store i32 1, ptr %p, align 4{{$}}
  store i32 1, ptr %p, align 4, !tbaa !3
  ; CHECK-NEXT: store i32 2, ptr %p, align 4{{$}}
  store i32 2, ptr %p, align 4, !tbaa !5
  ret void
}
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"Simple C++ TBAA"}
!3 = !{!4, !1, i64 4}
!4 = !{!"pair", !1, i64 0, !1, i64 4}
!5 = !{!5, !5, i64 0}

;--- branch hints take the form that DXC reads
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
; RUN: dxilc opt %s -passes=dxil-prepare -S
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c, i32 %n) {
entry:
  ; CHECK: label %done, !dx.controlflow.hints [[BRANCH:!\d+]]{{$}}
  br i1 %c, label %then, label %done, !hlsl.controlflow.hint !0
then:
  ; CHECK: ], !dx.controlflow.hints [[FLATTEN:!\d+]]{{$}}
  switch i32 %n, label %done [ i32 1, label %done ], !hlsl.controlflow.hint !1
done:
  ret void
}
; CHECK: [[BRANCH]] = distinct !{[[BRANCH]], !"dx.controlflow.hints", i32 1}
; CHECK: [[FLATTEN]] = distinct !{[[FLATTEN]], !"dx.controlflow.hints", i32 2}
; CHECK-NOT: hlsl.controlflow.hint
!0 = !{!"hlsl.controlflow.hint", i32 1}
!1 = !{!"hlsl.controlflow.hint", i32 2}

;--- mustprogress goes, and a bare loop node stays
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
; RUN: dxilc opt %s -passes=dxil-prepare -S
; CHECK: !llvm.loop [[LOOP:!\d+]]
; CHECK: [[LOOP]] = distinct !{[[LOOP]]}
; CHECK-NOT: mustprogress
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

;--- an unroll count stays
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
; RUN: dxilc opt %s -passes=dxil-prepare -S
; CHECK: !llvm.loop [[LOOP:!\d+]]
; CHECK: [[LOOP]] = distinct !{[[LOOP]], [[HINT:!\d+]]}
; CHECK-NEXT: [[HINT]] = !{!"llvm.loop.unroll.count", i32 4}
; CHECK-NOT: llvm.loop
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"llvm.loop.unroll.count", i32 4}

;--- disable stays, and other hints go
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
; RUN: dxilc opt %s -passes=dxil-prepare -S
; CHECK: !llvm.loop [[LOOP:!\d+]]
; CHECK: [[LOOP]] = distinct !{[[LOOP]], [[HINT:!\d+]]}
; CHECK-NEXT: [[HINT]] = !{!"llvm.loop.unroll.disable"}
; CHECK-NOT: llvm.loop
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1, !2, !3}
!1 = !{!"llvm.loop.unroll.enable"}
!2 = !{!"llvm.loop.unroll.disable"}
!3 = !{!"llvm.loop.vectorize.width", i32 4}

;--- a chain is followed to its end
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
; RUN: dxilc opt %s -passes=dxil-prepare -S
; CHECK: !llvm.loop [[LOOP:!\d+]]
; CHECK: [[LOOP]] = distinct !{[[LOOP]], [[HINT:!\d+]]}
; CHECK-NEXT: [[HINT]] = !{!"llvm.loop.unroll.full"}
; CHECK-NOT: llvm.loop
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.full"}

;--- a cycle of loop nodes ends
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
; RUN: dxilc opt %s -passes=dxil-prepare -S
; CHECK: !llvm.loop [[LOOP:!\d+]]
; CHECK: [[LOOP]] = distinct !{[[LOOP]]}
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1}
!1 = distinct !{!1, !0}

;--- an empty node goes
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
; RUN: dxilc opt %s -passes=dxil-prepare -S
; CHECK: label %done{{$}}
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = !{}

;--- a node that does not start with itself goes
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S
; RUN: dxilc opt %s -passes=dxil-prepare -S
; CHECK: label %done{{$}}
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = !{!1}
!1 = !{!"llvm.loop.unroll.full"}

;--- two hints
; RUN: not dxilc opt %s -passes=dxil-translate-metadata -S
; CHECK: case.ll:9:3: error: Invalid "llvm.loop" metadata: a loop has more than one unroll hint
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.unroll.full"}
!2 = !{!"llvm.loop.unroll.disable"}

;--- a count without a number
; RUN: not dxilc opt %s -passes=dxil-translate-metadata -S
; CHECK: case.ll:9:3: error: Invalid "llvm.loop" metadata: an unroll count takes one integer
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count"}

;--- a count that is no integer
; RUN: not dxilc opt %s -passes=dxil-translate-metadata -S
; CHECK: case.ll:9:3: error: Invalid "llvm.loop" metadata: an unroll count takes one integer
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", float 2.0}

;--- full with an argument
; RUN: not dxilc opt %s -passes=dxil-translate-metadata -S
; CHECK: case.ll:9:3: error: Invalid "llvm.loop" metadata: the unroll hints `disable` and `full` take no
target triple = "dxil-pc-shadermodel6.7-library"
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.full", i32 1}
