; A store of 33 bits at a run-time offset leaves the bytes around it as they were.
define internal void @case(i32 %thread, i32 %zero) {
  %local = alloca [2 x i64]
  store [2 x i64] [i64 -1, i64 4095], ptr %local
  %place = getelementptr i8, ptr %local, i32 %zero
  store i33 0, ptr %place
  %second = getelementptr i8, ptr %local, i32 8
  %word = load i32, ptr %second
  call void @put(i32 %word) ; = 4095
  ret void
}
