; Wide integers as floats, in an op, and as the selector of a switch.
define internal void @case(i32 %thread, i32 %zero) {
entry:
  %low = zext i32 %thread to i128
  ; Half way between two floats, so that the lowest bits decide.
  %tie = or i128 %low, u0x00000010000010000000000000000000
  %rounded = uitofp i128 %tie to float
  %bits = bitcast float %rounded to i32
  call void @put(i32 %bits) ; = 0x71800000 0x71800001 0x71800001 0x71800001 0x71800001 0x71800001 0x71800001 0x71800001

  %high = shl i128 %low, 96
  %negative = sub i128 0, %high
  %float = sitofp i128 %negative to float
  %back = fptosi float %float to i128
  %top = ashr i128 %back, 96
  %word = trunc i128 %top to i32
  call void @put(i32 %word) ; = 0 -1 -2 -3 -4 -5 -6 -7

  %sum = call i128 @llvm.dx.imad.i128(i128 %high, i128 3, i128 %high)
  %sum.top = lshr i128 %sum, 96
  %sum.word = trunc i128 %sum.top to i32
  call void @put(i32 %sum.word) ; = 0 4 8 12 16 20 24 28

  switch i128 %high, label %done [ i128 1, label %one  i128 u0x00000002000000000000000000000000, label %two ]
one:
  br label %done
two:
  br label %done
done:
  %taken = phi i32 [ 0, %entry ], [ 1, %one ], [ 2, %two ]
  call void @put(i32 %taken) ; = 0 0 2 0 0 0 0 0
  ret void
}

declare i128 @llvm.dx.imad.i128(i128, i128, i128)
