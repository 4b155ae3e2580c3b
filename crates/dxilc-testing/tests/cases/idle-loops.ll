; A loop without effects still matters if it decides a phi, or a boolean that is kept as a word.
define internal void @case(i32 %thread, i32 %zero) {
entry:
  %found = alloca i32
  store i32 0, ptr %found
  br label %idle
idle:
  %i = phi i32 [ 0, %entry ], [ %i.next, %idle ]
  %i.next = add i32 %i, 1
  %i.more = icmp ult i32 %i, %thread
  br i1 %i.more, label %idle, label %search
search:
  %j = phi i32 [ %zero, %idle ], [ %j.next, %latch ]
  %is.end = icmp eq i32 %j, 5
  br i1 %is.end, label %done, label %step
step:
  %is.odd = trunc i32 %j to i1
  %word = zext i1 %is.odd to i32
  store i32 %word, ptr %found
  br label %latch
latch:
  %j.next = add i32 %j, 1
  %is.mine = icmp eq i32 %j, %thread
  br i1 %is.mine, label %done, label %search
done:
  %way = phi i32 [ 7, %search ], [ 9, %latch ]
  call void @put(i32 %way) ; = 9 9 9 9 9 7 7 7
  %kept = load i32, ptr %found
  %flag = trunc i32 %kept to i1
  %x = select i1 %flag, i32 3, i32 4
  call void @put(i32 %x) ; = 4 3 4 3 4 4 4 4
  ret void
}
