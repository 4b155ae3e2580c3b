; An addition with a carry needs no op of its own.

;--- in a shader, and in the lowering pass
; RUN: dxilc %s
; RUN: dxilc opt %s -passes=dxil-op-lower -S | PASS
; CHECK: [[SUM:%\d+]] = add i32
; CHECK-NEXT: icmp ult i32 [[SUM]]
; PASS: @dx.op.binaryWithCarryOrBorrow.i32(i32 44,
target triple = "dxil-pc-shadermodel6.3-library"
define i32 @carry(i32 %a, i32 %b) {
  %both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %flag = extractvalue { i32, i1 } %both, 1
  %word = zext i1 %flag to i32
  ret i32 %word
}
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
