; Bit counts at their edges. DXIL counts the highest bit from the top.
define internal void @case(i32 %thread, i32 %zero) {
  %x = sub i32 %thread, 2
  %high = call i32 @llvm.dx.firstbituhigh.i32(i32 %x)
  call void @put(i32 %high) ; = 0 0 -1 31 30 30 29 29
  %signed = call i32 @llvm.dx.firstbitshigh.i32(i32 %x)
  call void @put(i32 %signed) ; = 31 -1 -1 31 30 30 29 29
  %trailing = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  call void @put(i32 %trailing) ; = 1 0 32 0 1 0 2 0
  %order = call i32 @llvm.scmp.i32.i32(i32 %x, i32 1)
  call void @put(i32 %order) ; = -1 -1 -1 0 1 1 1 1
  %word = add i32 %zero, 305419896
  %swapped = call i32 @llvm.bswap.i32(i32 %word)
  call void @put(i32 %swapped) ; = 0x78563412
  %reversed = call i32 @llvm.bitreverse.i32(i32 %word)
  call void @put(i32 %reversed) ; = 0x1e6a2c48
  %count = mul i32 %thread, 8
  %funnel = call i32 @llvm.fshr.i32(i32 171, i32 %word, i32 %count)
  call void @put(i32 %funnel) ; = 0x12345678 0xab123456 0xab1234 0xab12 0x12345678 0xab123456 0xab1234 0xab12
  %rest = call i32 @llvm.usub.sat.i32(i32 4, i32 %thread)
  call void @put(i32 %rest) ; = 4 3 2 1 0 0 0 0
  ret void
}

declare i32 @llvm.dx.firstbituhigh.i32(i32)
declare i32 @llvm.dx.firstbitshigh.i32(i32)
declare i32 @llvm.cttz.i32(i32, i1)
declare i32 @llvm.scmp.i32.i32(i32, i32)
declare i32 @llvm.bswap.i32(i32)
declare i32 @llvm.bitreverse.i32(i32)
declare i32 @llvm.fshr.i32(i32, i32, i32)
declare i32 @llvm.usub.sat.i32(i32, i32)
