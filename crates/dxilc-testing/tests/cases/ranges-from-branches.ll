; A branch bounds a value only behind it, and a signed bound only a counter that cannot be negative.
define internal void @case(i32 %thread, i32 %zero) {
entry:
  br label %up
up:
  %i = phi i32 [ 0, %entry ], [ %i.next, %up.body ]
  %a = phi i32 [ %zero, %entry ], [ %a.next, %up.body ]
  %i.more = icmp slt i32 %i, 40
  br i1 %i.more, label %up.body, label %down
up.body:
  %within = call i32 @llvm.umin.i32(i32 %i, i32 39)
  %clamped = call i32 @llvm.umin.i32(i32 %i, i32 38)
  %both = add i32 %within, %clamped
  %a.next = add i32 %a, %both
  %i.next = add i32 %i, 1
  br label %up
down:
  %j = phi i32 [ -40, %up ], [ %j.next, %down.body ]
  %b = phi i32 [ %zero, %up ], [ %b.next, %down.body ]
  %j.more = icmp slt i32 %j, 2
  br i1 %j.more, label %down.body, label %after
down.body:
  %wrapped = call i32 @llvm.umin.i32(i32 %j, i32 5)
  %b.next = add i32 %b, %wrapped
  %j.next = add i32 %j, 1
  br label %down
after:
  call void @put(i32 %a) ; = 1559
  call void @put(i32 %b) ; = 201
  %last = call i32 @llvm.umin.i32(i32 %i, i32 39)
  call void @put(i32 %last) ; = 39
  %is.large = icmp ugt i32 %thread, 2
  br i1 %is.large, label %large, label %join, !hlsl.controlflow.hint !0
large:
  %sure = icmp uge i32 %thread, 3
  %open = icmp ne i32 %thread, 3
  %first = select i1 %sure, i32 10, i32 20
  %second = select i1 %open, i32 %first, i32 30
  br label %join
join:
  %x = phi i32 [ %second, %large ], [ 0, %after ]
  call void @put(i32 %x) ; = 0 0 0 30 10 10 10 10
  ret void
}

!0 = !{!"hlsl.controlflow.hint", i32 1}
