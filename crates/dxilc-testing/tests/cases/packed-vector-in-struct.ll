; A vector of bits is one integer in memory, also as a member.
define internal void @case(i32 %thread, i32 %zero) {
  %local = alloca { <8 x i1>, i32 }
  %byte = trunc i32 %thread to i8
  %bits = bitcast i8 %byte to <8 x i1>
  %whole = insertvalue { <8 x i1>, i32 } { <8 x i1> poison, i32 77 }, <8 x i1> %bits, 0
  store { <8 x i1>, i32 } %whole, ptr %local
  %stored = load i8, ptr %local
  %word = zext i8 %stored to i32
  call void @put(i32 %word) ; = 0 1 2 3 4 5 6 7

  store i8 6, ptr %local
  %loaded = load { <8 x i1>, i32 }, ptr %local
  %lanes = extractvalue { <8 x i1>, i32 } %loaded, 0
  %lane = extractelement <8 x i1> %lanes, i32 %thread
  %flag = zext i1 %lane to i32
  call void @put(i32 %flag) ; = 0 1 1 0 0 0 0 0
  ret void
}
