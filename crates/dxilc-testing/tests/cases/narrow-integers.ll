; Integers narrower than a word keep their own width's wrapping, sign and order.
define internal void @case(i32 %thread, i32 %zero) {
  %t3 = trunc i32 %thread to i3
  %sum = add i3 %t3, 3
  %signed = sext i3 %sum to i32
  call void @put(i32 %signed) ; = 3 -4 -3 -2 -1 0 1 2
  %less = icmp slt i3 %t3, 1
  %less.word = zext i1 %less to i32
  call void @put(i32 %less.word) ; = 1 0 0 0 1 1 1 1
  %t8 = trunc i32 %thread to i8
  %product = mul i8 %t8, 50
  %quotient = sdiv i8 %product, 7
  %quotient.word = sext i8 %quotient to i32
  call void @put(i32 %quotient.word) ; = 0 7 14 -15 -8 0 6 13
  %high = lshr i8 %product, 4
  %high.word = zext i8 %high to i32
  call void @put(i32 %high.word) ; = 0 3 6 9 12 15 2 5
  %saturated = call i8 @llvm.sadd.sat.i8(i8 %product, i8 50)
  %saturated.word = sext i8 %saturated to i32
  call void @put(i32 %saturated.word) ; = 50 100 127 -56 -6 44 94 127
  %zeros = call i8 @llvm.ctlz.i8(i8 %product, i1 false)
  %zeros.word = zext i8 %zeros to i32
  call void @put(i32 %zeros.word) ; = 8 2 1 0 0 0 2 1

  ; A bool vector seen as an integer, as an optimizer writes `any` and `all`.
  %first = insertelement <3 x i32> poison, i32 %thread, i64 0
  %all = shufflevector <3 x i32> %first, <3 x i32> poison, <3 x i32> zeroinitializer
  %above = icmp ugt <3 x i32> %all, <i32 5, i32 1, i32 3>
  %mask = bitcast <3 x i1> %above to i3
  %mask.word = zext i3 %mask to i32
  call void @put(i32 %mask.word) ; = 0 0 2 2 6 6 7 7

  ; A switch's results as the bits of one odd integer.
  %t25 = trunc i32 %thread to i25
  %count = mul i25 %t25, 3
  %table = lshr i25 -16515063, %count
  %found = trunc i25 %table to i1
  %found.word = zext i1 %found to i32
  call void @put(i32 %found.word) ; = 1 1 0 0 0 0 1 0
  ret void
}

declare i8 @llvm.sadd.sat.i8(i8, i8)
declare i8 @llvm.ctlz.i8(i8, i1)
