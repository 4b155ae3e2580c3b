
@weights = external addrspace(0) global <{ [1 x <{ float, target("dx.Padding", 12) }>], float }>
target triple = "dxil-pc-shadermodel6.0-compute"
@sums.name = private constant [5 x i8] c"sums\00"
@Frame.name = private constant [6 x i8] c"Frame\00"
%Light = type <{ i24, target("dx.Padding", 12), [0 x <4 x float>] }>
!hlsl.cbs = !{!1}
declare target("dx.RawBuffer", i24, 1, 0) @llvm.dx.resource.handlefrombinding(i24, i24, i24, i24, ptr)
%kind = type <{ <3 x float>, target("tx.Padding", 4), <{ [1 x <{ float, target("i24", 12) }>], float }>, target("dx.Padding", 4294967295), %Light }>
@Frame.cb = internal global target("dx.CBuffer", %kind) poison
@eye = external addrspace(0) global <3 x float>
@sun = external addrspace(0) global %Light
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="2147483648,0,1" {
  %frame = call target("dx.CBuffer", %kind) @llvm.dx.resource.handlefrombinding.cbuffer(i32 0, i24 1, i24 1, i24 zeroinitializer, ptr @Frame.name)
  store target("dx.CBuffer", %kind) %frame, ptr @Frame.cb
  %kind = load i24, ptr addrspace(0) @Frame.cb
  %sums = call target("dx.RawBuffer", i24, 1, 0) @llvm.dx.resource.handlefrombinding(i24 0, i24 0, i24 1, i24 0, ptr @sums.name)
  %sums.at = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i24, 1, 0) %sums, i24 0)
  store i24 %kind, ptr %sums.at
  ret void
}
declare target("dx.CBuffer", %kind) @llvm.dx.resource.handlefrombinding.cbuffer(i24, i24, i24, i24, ptr)
!dx.valver = !{!0}
!0 = !{i24 1, i24 8}
!1 = !{ptr @Frame.cb, ptr addrspace(0) @sums.name, ptr addrspace(0) @weights, ptr addrspace(0) @sun}
!dx.struct.members = !{!2}
!2 = !{%Light poison, !{!"kind", i24 5}, !{!"frame", i24 9, i24 4, i24 0, i24 0}}
