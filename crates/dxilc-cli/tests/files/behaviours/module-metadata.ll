; Versions, stage and entries, as LLVM's printer gives them and as DXIL records them.

;--- compute
; RUN: dxilc opt %s -passes=print<dxil-metadata> -disable-output
; CHECK: Shader Model Version : 6.6{{$}}
; CHECK-NEXT: DXIL Version : 1.6{{$}}
; CHECK-NEXT: Target Shader Stage : compute
; CHECK-NEXT: Validator Version : 1.8{{$}}
target triple = "dxil-pc-shadermodel6.6-compute"
; CHECK-NEXT: main
; CHECK-NEXT: Function Shader Stage : compute
; CHECK-NEXT: NumThreads: 1,2,3
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,2,3" "hlsl.wavesize"="32,0,0" {
  ret void
}
; CHECK-NOT: {{.}}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S | WRITTEN
; WRITTEN: !dx.version = !{[[DXIL:!\d+]]}
; WRITTEN: !dx.valver = !{[[VALIDATOR:!\d+]]}
; WRITTEN: [[DXIL]] = !{i32 1, i32 6}
; WRITTEN: [[VALIDATOR]] = !{i32 1, i32 8}
; WRITTEN: !{!"cs", i32 6, i32 6}
; WRITTEN: !{ptr @main, !"main", null, null, !
; WRITTEN: !{i32 4, !{{\d+}}, i32 11, !
; WRITTEN: !{i32 1, i32 2, i32 3}
; WRITTEN: !{i32 32}

;--- no validator version is invented
; RUN: dxilc opt %s -passes=print<dxil-metadata> -disable-output
; CHECK: Shader Model Version : 6.0{{$}}
; CHECK-NEXT: DXIL Version : 1.0{{$}}
; CHECK-NEXT: Target Shader Stage : vertex
; CHECK-NEXT: Validator Version : 0{{$}}
target triple = "dxil-pc-shadermodel6.0-vertex"
; CHECK-NEXT: main
; CHECK-NEXT: Function Shader Stage : vertex
; CHECK-NEXT: NumThreads: 0,0,0
define void @main() "hlsl.shader"="vertex" {
  ret void
}
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S | WRITTEN
; WRITTEN-NOT: dx.valver
; WRITTEN: !{!"vs", i32 6, i32 0}

;--- validator 0.0
; RUN: dxilc opt %s -passes=print<dxil-metadata> -disable-output
; CHECK: Shader Model Version : 6.3{{$}}
; CHECK-NEXT: DXIL Version : 1.3{{$}}
; CHECK-NEXT: Target Shader Stage : pixel
; CHECK-NEXT: Validator Version : 0.0{{$}}
target triple = "dxil-pc-shadermodel6.3-pixel"
!dx.valver = !{!0}
!0 = !{i32 0, i32 0}

;--- the first operand counts
; RUN: dxilc opt %s -passes=print<dxil-metadata> -disable-output
; CHECK: Shader Model Version : 6.5{{$}}
; CHECK-NEXT: DXIL Version : 1.5{{$}}
; CHECK-NEXT: Target Shader Stage : hull
; CHECK-NEXT: Validator Version : 1.6{{$}}
target triple = "dxil--shadermodel6.5-hull"
!dx.valver = !{!0, !1}
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 8}

;--- no minor version
; RUN: dxilc opt %s -passes=print<dxil-metadata> -disable-output
; CHECK: Shader Model Version : 6{{$}}
; CHECK-NEXT: DXIL Version : 1.0{{$}}
; CHECK-NEXT: Target Shader Stage : amplification
; CHECK-NEXT: Validator Version : 0{{$}}
target triple = "dxil-pc-shadermodel6-amplification"
; CHECK-NEXT: main
; CHECK-NEXT: Function Shader Stage : amplification
; CHECK-NEXT: NumThreads: 4,1,1
define void @main() "hlsl.shader"="amplification" "hlsl.numthreads"="4,1,1" {
  ret void
}

;--- no version
; RUN: dxilc opt %s -passes=print<dxil-metadata> -disable-output
; CHECK: Shader Model Version : 0{{$}}
; CHECK-NEXT: DXIL Version : 1.0{{$}}
; CHECK-NEXT: Target Shader Stage : geometry
; CHECK-NEXT: Validator Version : 0{{$}}
target triple = "dxil-pc-shadermodel-geometry"
; CHECK-NEXT: main
; CHECK-NEXT: Function Shader Stage : geometry
; CHECK-NEXT: NumThreads: 0,0,0
define void @main() "hlsl.shader"="geometry" {
  ret void
}

;--- a stated DXIL version
; RUN: dxilc opt %s -passes=print<dxil-metadata> -disable-output
; CHECK: Shader Model Version : 6.7{{$}}
; CHECK-NEXT: DXIL Version : 1.3{{$}}
; CHECK-NEXT: Target Shader Stage : domain
; CHECK-NEXT: Validator Version : 0{{$}}
target triple = "dxilv1.3-pc-shadermodel6.7-domain"

;--- mesh
; RUN: dxilc opt %s -passes=print<dxil-metadata> -disable-output
; CHECK: Shader Model Version : 6.5{{$}}
; CHECK-NEXT: DXIL Version : 1.5{{$}}
; CHECK-NEXT: Target Shader Stage : mesh
; CHECK-NEXT: Validator Version : 0{{$}}
target triple = "dxil-pc-shadermodel6.5-mesh"
; CHECK-NEXT: main
; CHECK-NEXT: Function Shader Stage : mesh
; CHECK-NEXT: NumThreads: 8,8,1
define void @main() "hlsl.shader"="mesh" "hlsl.numthreads"="8,8,1" {
  ret void
}

;--- no stage
; RUN: dxilc opt %s -passes=print<dxil-metadata> -disable-output
; CHECK: Shader Model Version : 6.3{{$}}
; CHECK-NEXT: DXIL Version : 1.3{{$}}
; CHECK-NEXT: Target Shader Stage : unknown
; CHECK-NEXT: Validator Version : 0{{$}}
target triple = "dxil-pc-shadermodel6.3"

;--- an open-ended library
; RUN: dxilc opt %s -passes=print<dxil-metadata> -disable-output
; CHECK: Shader Model Version : 0{{$}}
; CHECK-NEXT: DXIL Version : 1.9{{$}}
; CHECK-NEXT: Target Shader Stage : library
; CHECK-NEXT: Validator Version : 0{{$}}
target triple = "dxil-pc-shadermodel6.x-library"

;--- a library
; RUN: dxilc opt %s -passes=print<dxil-metadata> -disable-output
; CHECK: Shader Model Version : 6.8{{$}}
; CHECK-NEXT: DXIL Version : 1.8{{$}}
; CHECK-NEXT: Target Shader Stage : library
; CHECK-NEXT: Validator Version : 1.8{{$}}
target triple = "dxil-pc-shadermodel6.8-library"
; CHECK-NEXT: trace
; CHECK-NEXT: Function Shader Stage : raygeneration
; CHECK-NEXT: NumThreads: 0,0,0
define void @trace() "hlsl.shader"="raygeneration" {
  ret void
}
define void @plain() {
  ret void
}
; CHECK-NEXT: count
; CHECK-NEXT: Function Shader Stage : compute
; CHECK-NEXT: NumThreads: 64,1,1
define void @count() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" "hlsl.wavesize"="8,32,16" {
  ret void
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
; RUN: dxilc opt %s -passes=dxil-translate-metadata -S | WRITTEN
; WRITTEN: !{!"lib", i32 6, i32 8}
; WRITTEN: !{null, !"", null, null, null}
; WRITTEN: !{ptr @count, !"count", null, null, !
; WRITTEN: !{i32 8, i32 5, i32 4, !{{\d+}}, i32 23, !
; WRITTEN: !{i32 8, i32 32, i32 16}
; WRITTEN: !{ptr @trace, !"trace", null, null, !
; WRITTEN: !{i32 8, i32 7,

;--- a second entry outside a library
; RUN: not dxilc opt %s -passes=dxil-translate-metadata
; CHECK: error: the entry `b` is a second one
target triple = "dxil-pc-shadermodel6.0-pixel"
define void @a() "hlsl.shader"="pixel" {
  ret void
}
define void @b() "hlsl.shader"="pixel" {
  ret void
}

;--- an entry of another stage
; RUN: not dxilc opt %s -passes=dxil-translate-metadata
; CHECK: error: the entry `a` is a vertex shader, but the target is pixel
target triple = "dxil-pc-shadermodel6.0-pixel"
define void @a() "hlsl.shader"="vertex" {
  ret void
}

;--- malformed thread counts
; RUN: not dxilc opt %s -passes=print<dxil-metadata>
; CHECK: error: the entry `a` needs three numbers in "hlsl.numthreads"
target triple = "dxil-pc-shadermodel6.7-library"
define void @a() "hlsl.shader"="compute" "hlsl.numthreads"="1,2" {
  ret void
}
