; Integers of 64 bits and more, and their views as vectors.
define internal void @case(i32 %thread, i32 %zero) {
  %t = zext i32 %thread to i128
  %ones = sub i128 0, %t
  %product = mul i128 %ones, 18446744073709551617
  %words = bitcast i128 %product to <4 x i32>
  %lane = and i32 %thread, 3
  %word = extractelement <4 x i32> %words, i32 %lane
  call void @put(i32 %word) ; = 0 -1 -3 -1 -4 -1 -7 -1
  %quotient = sdiv i128 %product, 18446744073709551617
  %quotient.word = trunc i128 %quotient to i32
  call void @put(i32 %quotient.word) ; = 0 -1 -2 -3 -4 -5 -6 -7
  %count = mul i128 %t, 17
  %bit = shl i128 1, %count
  %zeros = call i128 @llvm.ctlz.i128(i128 %bit, i1 true)
  %zeros.word = trunc i128 %zeros to i32
  call void @put(i32 %zeros.word) ; = 127 110 93 76 59 42 25 8

  ; Two fields swapped by a rotation.
  %pair = insertelement <2 x i32> <i32 poison, i32 9>, i32 %thread, i32 0
  %joined = bitcast <2 x i32> %pair to i64
  %swapped = call i64 @llvm.fshl.i64(i64 %joined, i64 %joined, i64 96)
  %upper = lshr i64 %swapped, 32
  %upper.word = trunc i64 %upper to i32
  call void @put(i32 %upper.word) ; = 0 1 2 3 4 5 6 7
  %checked = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %thread, i32 1073741824)
  %overflows = extractvalue { i32, i1 } %checked, 1
  %overflows.word = zext i1 %overflows to i32
  call void @put(i32 %overflows.word) ; = 0 0 0 0 1 1 1 1
  ret void
}

declare i128 @llvm.ctlz.i128(i128, i1)
declare i64 @llvm.fshl.i64(i64, i64, i64)
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32)
