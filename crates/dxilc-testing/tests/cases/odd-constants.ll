; Tables whose first values are wide integers, and vectors whose lanes share bytes.
@wide = internal constant [2 x i128] [i128 u0x00000004000000030000000200000001, i128 -2]
@nibbles = internal constant [2 x <8 x i4>] [<8 x i4> <i4 1, i4 2, i4 3, i4 4, i4 5, i4 6, i4 7, i4 0>, <8 x i4> splat (i4 1)]
@flags = internal global <4 x i1> <i1 true, i1 false, i1 true, i1 true>
@unread = internal constant [2 x i32] [i32 5, i32 6]

define internal void @case(i32 %thread, i32 %zero) {
  %in.wide = getelementptr i32, ptr @wide, i32 %thread
  %word = load i32, ptr %in.wide
  call void @put(i32 %word) ; = 1 2 3 4 -2 -1 -1 -1

  %in.nibbles = getelementptr <8 x i4>, ptr @nibbles, i32 %zero
  %lanes = load <8 x i4>, ptr %in.nibbles
  %lane = extractelement <8 x i4> %lanes, i32 %thread
  %nibble = zext i4 %lane to i32
  call void @put(i32 %nibble) ; = 1 2 3 4 5 6 7 0

  %flags = load <4 x i1>, ptr @flags
  %bits = bitcast <4 x i1> %flags to i4
  %mask = zext i4 %bits to i32
  call void @put(i32 %mask) ; = 13

  ; This load dies only once wide integers are split, and its table must go with it.
  %in.unread = getelementptr i32, ptr @unread, i32 %zero
  %low = load i32, ptr %in.unread
  %whole = zext i32 %low to i128
  %top = lshr i128 %whole, 64
  %none = trunc i128 %top to i32
  call void @put(i32 %none) ; = 0
  ret void
}
