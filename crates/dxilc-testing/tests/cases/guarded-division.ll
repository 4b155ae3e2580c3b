; A division must stay under the branch that keeps its divisor from zero, even with `[flatten]`.
define internal void @case(i32 %thread, i32 %zero) {
entry:
  %safe = icmp ne i32 %thread, 0
  br i1 %safe, label %divide, label %done, !hlsl.controlflow.hint !0
divide:
  %quotient = udiv i32 12, %thread
  br label %done
done:
  %x = phi i32 [ %quotient, %divide ], [ 99, %entry ]
  call void @put(i32 %x) ; = 99 12 6 4 3 2 2 1
  ret void
}

!0 = !{!"hlsl.controlflow.hint", i32 2}
