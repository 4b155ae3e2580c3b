; A large vector whose phi is only ever inserted into.
define internal void @case(i32 %thread, i32 %zero) {
entry:
  br label %loop
loop:
  %index = phi i32 [ %zero, %entry ], [ %next, %loop ]
  %old = phi <32 x i32> [ splat (i32 7), %entry ], [ %new, %loop ]
  %next = add i32 %index, 1
  %new = insertelement <32 x i32> %old, i32 %next, i32 %index
  %again = icmp ult i32 %index, %thread
  br i1 %again, label %loop, label %end
end:
  %third = extractelement <32 x i32> %new, i32 2
  call void @put(i32 %third) ; = 7 7 3 3 3 3 3 3
  ret void
}
