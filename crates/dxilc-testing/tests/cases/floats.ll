; Rounding, signs of zero and NaN.
define internal void @case(i32 %thread, i32 %zero) {
  %t = uitofp i32 %thread to float
  %x = fsub float %t, 3.5
  %away = call float @llvm.round.f32(float %x)
  %away.word = fptosi float %away to i32
  call void @put(i32 %away.word) ; = -4 -3 -2 -1 1 2 3 4
  %even = call float @llvm.roundeven.f32(float %x)
  %even.word = fptosi float %even to i32
  call void @put(i32 %even.word) ; = -4 -2 -2 0 0 2 2 4
  %large = fmul float %x, 100.0
  %byte = call i8 @llvm.fptosi.sat.i8.f32(float %large)
  %byte.word = sext i8 %byte to i32
  call void @put(i32 %byte.word) ; = -128 -128 -128 -50 50 127 127 127

  %nothing = uitofp i32 %zero to float
  %negative = fneg float %nothing
  %least = call float @llvm.minimum.f32(float %nothing, float %negative)
  %least.bits = bitcast float %least to i32
  call void @put(i32 %least.bits) ; = 0x80000000
  %sum = fadd float %negative, 0.0
  %sum.bits = bitcast float %sum to i32
  call void @put(i32 %sum.bits) ; = 0
  %nan = fdiv float %nothing, %nothing
  %number = call float @llvm.maxnum.f32(float %nan, float 1.0)
  %number.bits = bitcast float %number to i32
  call void @put(i32 %number.bits) ; = 0x3f800000
  %spread = call float @llvm.maximum.f32(float %nan, float 1.0)
  %is.nan = fcmp uno float %spread, 0.0
  %is.nan.word = zext i1 %is.nan to i32
  call void @put(i32 %is.nan.word) ; = 1

  ; Above 2^24, floats are two apart and ties go to even.
  %odd = add i32 %thread, 16777216
  %near = uitofp i32 %odd to float
  %back = fptoui float %near to i32
  %step = sub i32 %back, 16777216
  call void @put(i32 %step) ; = 0 0 2 4 4 4 6 8
  ret void
}

declare float @llvm.round.f32(float)
declare float @llvm.roundeven.f32(float)
declare i8 @llvm.fptosi.sat.i8.f32(float)
declare float @llvm.minimum.f32(float, float)
declare float @llvm.maximum.f32(float, float)
declare float @llvm.maxnum.f32(float, float)
