; The unreachable default must follow the first case past its empty block.
define internal void @case(i32 %thread, i32 %zero) {
entry:
  %low = and i32 %thread, 1
  switch i32 %low, label %never [ i32 0, label %even  i32 1, label %odd ]
never:
  unreachable
even:
  br label %done
odd:
  br label %done
done:
  %x = phi i32 [ 87, %even ], [ 5, %odd ]
  call void @put(i32 %x) ; = 87 5
  ret void
}
