; Goes before each file in cases/, which defines `@case`. Eight threads run it.
; Each call of `@put` ends in `; =` and the word that every thread puts, or one for each thread.

target triple = "dxilv1.0-unknown-shadermodel6.0-compute"

@next = internal global i32 0

define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %thread = call i32 @llvm.dx.flattened.thread.id.in.group()
  ; The compiler cannot know that this is zero.
  %zero = call i32 @llvm.dx.group.id(i32 0)
  store i32 %thread, ptr @next
  call void @case(i32 %thread, i32 %zero)
  ret void
}

define internal void @put(i32 %word) {
  %out = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i8_1_0t(i32 0, i32 0, i32 1, i32 0, ptr null)
  %index = load i32, ptr @next
  %after = add i32 %index, 8
  store i32 %after, ptr @next
  %offset = mul i32 %index, 4
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i8, 1, 0) %out, i32 %offset, i32 poison, i32 %word)
  ret void
}

declare i32 @llvm.dx.flattened.thread.id.in.group()
declare i32 @llvm.dx.group.id(i32)
declare target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_i8_1_0t(i32, i32, i32, i32, ptr)
declare void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i8, 1, 0), i32, i32, i32)
