; A cycle with two entries, and a default that cannot be reached.
define internal void @case(i32 %thread, i32 %zero) {
entry:
  %parity = and i32 %thread, 1
  switch i32 %parity, label %never [ i32 0, label %add i32 1, label %double ]
never:
  unreachable
add:
  %a = phi i32 [ %thread, %entry ], [ %doubled, %double ]
  %added = add i32 %a, 3
  %enough = icmp ugt i32 %added, 20
  br i1 %enough, label %done, label %double
double:
  %d = phi i32 [ %thread, %entry ], [ %added, %add ]
  %doubled = shl i32 %d, 1
  br label %add
done:
  call void @put(i32 %added) ; = 21 29 29 21 37 29 21 37
  ; All threads are together again.
  %count = call i32 @llvm.dx.wave.active.countbits(i1 true)
  call void @put(i32 %count) ; = 8
  ret void
}

declare i32 @llvm.dx.wave.active.countbits(i1)
