; What cannot be a shader is refused with the reason.

;--- another target
; RUN: not dxilc %s
; CHECK: error: the target triple `x86_64-pc-linux` is not of the form
target triple = "x86_64-pc-linux"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

;--- an old shader model
; RUN: not dxilc %s
; CHECK: error: shader model 5.1 is not among 6.0 to 6.9
target triple = "dxil-pc-shadermodel5.1-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

;--- an early library
; RUN: not dxilc %s
; CHECK: error: the library target needs shader model 6.3
target triple = "dxil-pc-shadermodel6.0-library"

;--- no entry
; RUN: not dxilc %s
; CHECK: error: no function has the attribute "hlsl.shader"
target triple = "dxil-pc-shadermodel6.0-compute"

;--- no thread counts
; RUN: not dxilc %s
; CHECK: error: the entry `main` lacks the attribute "hlsl.numthreads"
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" {
  ret void
}

;--- parameters
; RUN: not dxilc %s
; CHECK: error: the entry `main` must take no parameters and return void
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main(i32 %id) "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

;--- a stage that IR cannot describe
; RUN: not dxilc %s
; CHECK: error: the entry `main` is of the geometry stage, whose state
target triple = "dxil-pc-shadermodel6.0-geometry"
define void @main() "hlsl.shader"="geometry" {
  ret void
}

;--- an early wave size
; RUN: not dxilc %s
; CHECK: error: the entry `main` has a wave size, which needs shader model 6.6
target triple = "dxil-pc-shadermodel6.5-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "hlsl.wavesize"="32,0,0" {
  ret void
}

;--- an early range of wave sizes
; RUN: not dxilc %s
; CHECK: error: the entry `main` has a range of wave sizes, which needs shader model 6.8
target triple = "dxil-pc-shadermodel6.7-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" "hlsl.wavesize"="8,32,0" {
  ret void
}

;--- a module names its producer, since a driver crashes without that
; RUN: dxilc %s
; CHECK: !llvm.ident = !{[[NAME:!\d+]]}
; CHECK: [[NAME]] = !{!"dxilc
target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}

;--- a resource that comes from no binding
; RUN: not dxilc %s
; CHECK: :8:3: error: this resource is not initialized from any binding
target triple = "dxil-pc-shadermodel6.0-compute"
@buffer = internal global target("dx.RawBuffer", i32, 1, 0) poison
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = load target("dx.RawBuffer", i32, 1, 0), ptr @buffer
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 0, i32 0, i32 1)
  ret void
}
