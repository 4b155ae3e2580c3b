; What clang 23 makes of blur.hlsl at -O3.
source_filename = "blur.hlsl"
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.0-unknown-shadermodel6.0-compute"

%__cblayout_Settings = type <{ i32, i32 }>

@Settings.cb = internal global target("dx.CBuffer", %__cblayout_Settings) poison
@Count = external hidden local_unnamed_addr addrspace(2) global i32, align 4
@Radius = external hidden local_unnamed_addr addrspace(2) global i32, align 4
@Settings.str = private unnamed_addr constant [9 x i8] c"Settings\00", align 1
@.str = private unnamed_addr constant [6 x i8] c"Input\00", align 1
@.str.2 = private unnamed_addr constant [7 x i8] c"Output\00", align 1
@Span = external hidden local_unnamed_addr addrspace(3) global [80 x <4 x float>], align 4
@llvm.compiler.used = appending global [1 x ptr] [ptr @Settings.cb], section "llvm.metadata"

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.CBuffer", %__cblayout_Settings) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Settingsst(i32, i32, i32, i32, ptr) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.entry() #1

; Function Attrs: convergent nofree noinline norecurse nosync nounwind
define void @main() local_unnamed_addr #2 {
entry:
  %0 = tail call token @llvm.experimental.convergence.entry()
  %Settings.cb_h.i.i = tail call target("dx.CBuffer", %__cblayout_Settings) @llvm.dx.resource.handlefrombinding.tdx.CBuffer_s___cblayout_Settingsst(i32 0, i32 0, i32 1, i32 0, ptr nonnull @Settings.str)
  store target("dx.CBuffer", %__cblayout_Settings) %Settings.cb_h.i.i, ptr @Settings.cb, align 4
  %1 = tail call target("dx.RawBuffer", <4 x float>, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_v4f32_0_0t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str)
  %2 = tail call target("dx.RawBuffer", <4 x float>, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_v4f32_1_0t(i32 0, i32 0, i32 1, i32 0, ptr nonnull @.str.2)
  %3 = tail call i32 @llvm.dx.thread.id(i32 0)
  %4 = tail call i32 @llvm.dx.flattened.thread.id.in.group()
  %sub.i = add i32 %3, -8
  %sub1.i = sub i32 %sub.i, %4
  %5 = load i32, ptr addrspace(2) @Count, align 4
  %sub2.i = add nsw i32 %5, -1
  br label %for.cond.i

for.cond.i:                                       ; preds = %for.body.i, %entry
  %i.0.i = phi i32 [ %4, %entry ], [ %add5.i, %for.body.i ]
  %6 = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %0) ]
  %cmp.i = icmp ult i32 %i.0.i, 80
  br i1 %cmp.i, label %for.body.i, label %for.body12.i.lr.ph

for.body12.i.lr.ph:                               ; preds = %for.cond.i
  call void @llvm.dx.group.memory.barrier.with.group.sync() [ "convergencectrl"(token %0) ]
  %7 = load i32, ptr addrspace(2) @Radius, align 4
  %elt.min.i = tail call noundef i32 @llvm.umin.i32(i32 %7, i32 8)
  %sub7.i = sub nuw nsw i32 8, %elt.min.i
  %8 = getelementptr [16 x i8], ptr addrspace(3) @Span, i32 %4
  %9 = add nuw nsw i32 %elt.min.i, 8
  br label %for.body12.i

for.body.i:                                       ; preds = %for.cond.i
  %add.i = add nsw i32 %sub1.i, %i.0.i
  %hlsl.clamp.i = tail call noundef i32 @llvm.dx.sclamp.i32(i32 %add.i, i32 0, i32 %sub2.i)
  %10 = call noundef nonnull align 4 dereferenceable(16) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_0_0t.i32(target("dx.RawBuffer", <4 x float>, 0, 0) %1, i32 %hlsl.clamp.i) [ "convergencectrl"(token %6) ]
  %11 = load <4 x float>, ptr %10, align 4
  %arrayidx.i = getelementptr inbounds nuw [16 x i8], ptr addrspace(3) @Span, i32 %i.0.i
  store <4 x float> %11, ptr addrspace(3) %arrayidx.i, align 4
  %add5.i = add nuw nsw i32 %i.0.i, 64
  br label %for.cond.i, !llvm.loop !4

for.cond.cleanup11.i:                             ; preds = %for.body12.i
  %12 = load i32, ptr addrspace(2) @Count, align 4
  %cmp18.i = icmp ult i32 %3, %12
  br i1 %cmp18.i, label %if.then.i, label %_Z4mainDv3_jj.exit

for.body12.i:                                     ; preds = %for.body12.i.lr.ph, %for.body12.i
  %tap.0.i3 = phi i32 [ %sub7.i, %for.body12.i.lr.ph ], [ %inc.i, %for.body12.i ]
  %sum.0.i2 = phi <4 x float> [ zeroinitializer, %for.body12.i.lr.ph ], [ %add15.i, %for.body12.i ]
  %arrayidx14.i = getelementptr [16 x i8], ptr addrspace(3) %8, i32 %tap.0.i3
  %13 = load <4 x float>, ptr addrspace(3) %arrayidx14.i, align 4
  %add15.i = fadd reassoc nnan ninf nsz arcp afn <4 x float> %13, %sum.0.i2
  %inc.i = add nuw nsw i32 %tap.0.i3, 1
  %exitcond = icmp eq i32 %tap.0.i3, %9
  br i1 %exitcond, label %for.cond.cleanup11.i, label %for.body12.i, !llvm.loop !6

if.then.i:                                        ; preds = %for.cond.cleanup11.i
  %mul.i = shl nuw nsw i32 %elt.min.i, 1
  %add19.i = or disjoint i32 %mul.i, 1
  %conv.i = uitofp reassoc nnan ninf nsz arcp afn nneg i32 %add19.i to float
  %splat.splatinsert.i = insertelement <4 x float> poison, float %conv.i, i64 0
  %splat.splat.i = shufflevector <4 x float> %splat.splatinsert.i, <4 x float> poison, <4 x i32> zeroinitializer
  %div.i = fdiv reassoc nnan ninf nsz arcp afn <4 x float> %add15.i, %splat.splat.i
  %14 = call noundef nonnull align 4 dereferenceable(16) ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_1_0t.i32(target("dx.RawBuffer", <4 x float>, 1, 0) %2, i32 %3) [ "convergencectrl"(token %0) ]
  store <4 x float> %div.i, ptr %14, align 4
  br label %_Z4mainDv3_jj.exit

_Z4mainDv3_jj.exit:                               ; preds = %for.cond.cleanup11.i, %if.then.i
  ret void
}

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.dx.thread.id(i32) #3

; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.dx.flattened.thread.id.in.group() #3

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.loop() #1

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.dx.group.memory.barrier.with.group.sync() #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", <4 x float>, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_v4f32_0_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare target("dx.RawBuffer", <4 x float>, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.RawBuffer_v4f32_1_0t(i32, i32, i32, i32, ptr) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.dx.sclamp.i32(i32, i32, i32) #0

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_0_0t.i32(target("dx.RawBuffer", <4 x float>, 0, 0), i32) #1

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umin.i32(i32, i32) #5

; Function Attrs: convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.RawBuffer_v4f32_1_0t.i32(target("dx.RawBuffer", <4 x float>, 1, 0), i32) #1

attributes #0 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { convergent mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { convergent nofree noinline norecurse nosync nounwind "frame-pointer"="all" "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" "no-signed-zeros-fp-math"="false" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { mustprogress nofree nosync nounwind willreturn memory(none) }
attributes #4 = { convergent mustprogress nocallback nofree nosync nounwind willreturn }
attributes #5 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!hlsl.cbs = !{!0}
!dx.valver = !{!1}
!llvm.module.flags = !{!2}
!llvm.ident = !{!3}

!0 = !{ptr @Settings.cb, ptr addrspace(2) @Count, ptr addrspace(2) @Radius}
!1 = !{i32 1, i32 8}
!2 = !{i32 7, !"frame-pointer", i32 2}
!3 = !{!"clang version 23.1.3"}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
!6 = distinct !{!6, !5}
