; Pointers that swap around a loop, between a local and a static.
@static = internal global [2 x i32] [i32 100, i32 200]

define internal void @case(i32 %thread, i32 %zero) {
entry:
  %local = alloca i32
  store i32 0, ptr %local
  br label %loop
loop:
  %a = phi ptr [ %local, %entry ], [ %b, %loop ]
  %b = phi ptr [ getelementptr (i8, ptr @static, i32 4), %entry ], [ %a, %loop ]
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %a
  %new = add i32 %old, 1
  store i32 %new, ptr %a
  %next = add i32 %round, 1
  %again = icmp ult i32 %round, %thread
  br i1 %again, label %loop, label %done
done:
  %own = load i32, ptr %local
  call void @put(i32 %own) ; = 1 1 2 2 3 3 4 4
  %other = load i32, ptr %b
  call void @put(i32 %other) ; = 200 1 201 2 202 3 203 4
  ret void
}
