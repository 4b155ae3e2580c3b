; Pointers in a table, in an integer, and beside `null`.
@pair = internal global [2 x i32] [i32 1, i32 2]
@single = internal global i32 3
@table = internal constant [3 x ptr] [ptr @pair, ptr getelementptr (i8, ptr @pair, i32 4), ptr @single]

define internal void @case(i32 %thread, i32 %zero) {
entry:
  %row = urem i32 %thread, 3
  %in.table = getelementptr ptr, ptr @table, i32 %row
  %listed = load ptr, ptr %in.table
  %old = atomicrmw xchg ptr %listed, i32 9 monotonic
  call void @put(i32 %old) ; = 1 2 3 1 2 3 1 2
  %named = load i32, ptr @single
  call void @put(i32 %named) ; = 3 3 9 3 3 9 3 3

  %local = alloca i32
  %original = alloca { i32, ptr }
  %copy = alloca { i32, ptr }
  store i32 4, ptr %local
  %fields = insertvalue { i32, ptr } zeroinitializer, ptr %local, 1
  store { i32, ptr } %fields, ptr %original
  %bits = load i64, ptr %original, align 4
  store i64 %bits, ptr %copy, align 4
  %second = getelementptr i8, ptr %copy, i32 4
  %copied = load ptr, ptr %second

  %is.odd = trunc i32 %thread to i1
  %maybe = select i1 %is.odd, ptr %copied, ptr null
  %is.null = icmp eq ptr %maybe, null
  br i1 %is.null, label %done, label %write
write:
  store i32 5, ptr %maybe
  br label %done
done:
  %last = load i32, ptr %local
  call void @put(i32 %last) ; = 4 5
  ret void
}
