; The remainder is exact, however large the quotient.
define internal void @case(i32 %thread, i32 %zero) {
  %factor = uitofp i32 %thread to double
  %large = fmul double %factor, -1.0e17
  %rest = frem double %large, 7.0
  %word = fptosi double %rest to i32
  call void @put(i32 %word) ; = 0 -5 -3 -1 -6 -4 -2 0
  ret void
}
