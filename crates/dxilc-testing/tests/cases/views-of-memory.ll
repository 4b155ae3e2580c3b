; An address is an object and a byte offset, whatever types lead there.
@table = private constant [8 x i8] c"\01\02\03\04\05\06\07\FF"

define internal void @case(i32 %thread, i32 %zero) {
  %grid = alloca [2 x [4 x i32]]
  %mixed = alloca { float, [2 x i16], i32 }
  %entry = getelementptr i8, ptr @table, i32 %thread
  %byte = load i8, ptr %entry
  %byte.word = sext i8 %byte to i32
  call void @put(i32 %byte.word) ; = 1 2 3 4 5 6 7 -1
  %start = and i32 %thread, 3
  %odd = getelementptr i8, ptr @table, i32 %start
  %across = load i32, ptr %odd, align 1
  call void @put(i32 %across) ; = 0x04030201 0x05040302 0x06050403 0x07060504 0x04030201 0x05040302 0x06050403 0x07060504

  store <8 x i32> <i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17>, ptr %grid, align 4
  %row = lshr i32 %thread, 1
  %pair = getelementptr [2 x i32], ptr %grid, i32 %row
  %second = getelementptr i8, ptr %pair, i32 4
  %cell = load i32, ptr %second
  call void @put(i32 %cell) ; = 11 11 13 13 15 15 17 17

  store { float, [2 x i16], i32 } { float 1.0, [2 x i16] [i16 1, i16 2], i32 7 }, ptr %mixed
  %hit = getelementptr i8, ptr %mixed, i32 %thread
  store i8 -86, ptr %hit
  %first = load i32, ptr %mixed
  call void @put(i32 %first) ; = 0x3f8000aa 0x3f80aa00 0x3faa0000 0xaa800000 0x3f800000 0x3f800000 0x3f800000 0x3f800000
  %shorts = getelementptr { float, [2 x i16], i32 }, ptr %mixed, i32 0, i32 1
  %both = load i32, ptr %shorts
  call void @put(i32 %both) ; = 0x20001 0x20001 0x20001 0x20001 0x200aa 0x2aa01 0xaa0001 0xaa020001
  ret void
}
