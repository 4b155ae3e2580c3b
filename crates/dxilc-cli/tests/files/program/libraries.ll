; Libraries make their handles from variables, and describe themselves in RDAT.

;--- 6.3
; RUN: dxilc %s
; RUN: dxilc %s -Fo %t | NONE
; RUN: dxilc info %t | PARTS
; PARTS: Parts: SFI0 8, RDAT {{\d+}}, STAT
; CHECK: [[MANY:@\S+]] = external constant [3 x %"class.RWStructuredBuffer<int>"]
; CHECK: define void @put(i32, [1 x i32]*)
; CHECK: getelementptr inbounds {{.*}} [[MANY]], i32 0,
; CHECK: @"dx.op.createHandleForLib.class.RWStructuredBuffer<int>"(i32 160,
; CHECK: !{null, !"", null, !
; CHECK: !{void ()* @main, !"main", null, null, !
target triple = "dxil-pc-shadermodel6.3-library"
@many.name = private constant [5 x i8] c"many\00"
@one.name = private constant [4 x i8] c"one\00"
define void @put(i32 %i, ptr %out) {
  %v = load i32, ptr %out
  %many = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 3, i32 %i, ptr @many.name)
  %many.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %many, i32 0)
  store i32 %v, ptr %many.at
  ret void
}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
  %one = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @one.name)
  %one.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %one, i32 0)
  store i32 1, ptr %one.at
  ret void
}
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- 6.6
; RUN: dxilc %s
; CHECK: = external constant [3 x %dx.types.Handle]
; CHECK: [[HANDLE:%\d+]] = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160,
; CHECK: @dx.op.annotateHandle(i32 216, %dx.types.Handle [[HANDLE]],
target triple = "dxil-pc-shadermodel6.6-library"
@many.name = private constant [5 x i8] c"many\00"
@one.name = private constant [4 x i8] c"one\00"
define void @put(i32 %i, ptr %out) {
  %v = load i32, ptr %out
  %many = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 3, i32 %i, ptr @many.name)
  %many.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %many, i32 0)
  store i32 %v, ptr %many.at
  ret void
}
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {
  %one = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @one.name)
  %one.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %one, i32 0)
  store i32 1, ptr %one.at
  ret void
}
declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0), i32)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- pointers cross the boundary as arrays of words
; RUN: dxilc %s
target triple = "dxil-pc-shadermodel6.3-library"
%Pair = type { float, i32 }
; CHECK: define float @relay([4 x i32]* dereferenceable(16), i32)
; CHECK: [[COPY:%\d+]] = alloca [2 x i32]
; CHECK: getelementptr [4 x i32], [4 x i32]* %0, i32 0,
; CHECK: call void @update([2 x i32]* [[COPY]], <2 x float> <float 1.0
; CHECK: store i32
; CHECK: declare void @update([2 x i32]* dereferenceable(8), <2 x float>)
define float @relay(ptr dereferenceable(16) %pairs, i32 %i) {
  %pair = getelementptr %Pair, ptr %pairs, i32 %i
  call void @update(ptr %pair, <2 x float> <float 1.0, float 2.0>)
  %first = load float, ptr %pair
  ret float %first
}
declare void @update(ptr align 8 dereferenceable(8), <2 x float>)
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- an indexed pointer of unknown size
; RUN: not dxilc %s
; CHECK: error: an export can index a pointer only if it is `dereferenceable`
target triple = "dxil-pc-shadermodel6.3-library"
define float @pick(ptr %all, i32 %i) {
  %at = getelementptr float, ptr %all, i32 %i
  %value = load float, ptr %at
  ret float %value
}

;--- a byval argument is the callee's own
; RUN: dxilc %s
; CHECK: ret i32 8
target triple = "dxil-pc-shadermodel6.3-library"
define internal i32 @bump(ptr byval(i32) %copy) {
  %old = load i32, ptr %copy
  store i32 100, ptr %copy
  ret i32 %old
}
define i32 @twice() {
  %value = alloca i32
  store i32 4, ptr %value
  %a = call i32 @bump(ptr byval(i32) %value)
  %b = call i32 @bump(ptr byval(i32) %value)
  %sum = add i32 %a, %b
  ret i32 %sum
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- a byval argument keeps its value when the original changes during the call
; RUN: dxilc %s
; CHECK: ret i32 12
target triple = "dxil-pc-shadermodel6.3-library"
define internal i32 @overwrite(ptr byval(i32) %copy, ptr %original) {
  store i32 100, ptr %original
  %old = load i32, ptr %copy
  ret i32 %old
}
define internal i32 @pass_on(ptr %value) {
  %old = call i32 @overwrite(ptr byval(i32) %value, ptr %value)
  ret i32 %old
}
define i32 @both() {
  %first = alloca i32
  %second = alloca i32
  store i32 4, ptr %first
  store i32 8, ptr %second
  %a = call i32 @overwrite(ptr byval(i32) %first, ptr %first)
  %b = call i32 @pass_on(ptr %second)
  %sum = add i32 %a, %b
  ret i32 %sum
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}

;--- a constructor must not run again at each call of an export
; RUN: dxilc %s
; CHECK: @llvm.global_ctors = appending global {{.*}} void ()* @dx.constructor
; CHECK: define i32 @next()
; CHECK-NOT: store
; CHECK: define internal void @dx.constructor()
; CHECK-NEXT: store i32 5, i32* @count
target triple = "dxil-pc-shadermodel6.3-library"
@count = internal global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
define internal void @start() {
  store i32 5, ptr @count
  ret void
}
define i32 @next() {
  %old = load i32, ptr @count
  ret i32 %old
}

;--- a constructor that would have an effect at each call of an export
; RUN: not dxilc %s
; CHECK: case.ll:8:3: error: in a library with exports, a global constructor that initializes no
target triple = "dxil-pc-shadermodel6.3-library"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
declare void @greet()
define internal void @start() {
  call void @greet()
  ret void
}
define i32 @one() {
  ret i32 1
}

;--- a constructor for variables that no export uses
; RUN: dxilc %s
; CHECK: define i32 @one()
; CHECK-NEXT: ret i32 1
; CHECK-NOT: @dx.constructor
target triple = "dxil-pc-shadermodel6.3-library"
@count = internal global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
define internal void @start() {
  store i32 5, ptr @count
  ret void
}
define i32 @one() {
  ret i32 1
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
