; Clang -O2 on:
; int dot(const int *a, const int *b, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i] * b[i]; return s; }
source_filename = "dot.c"
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv6m-unknown-none-eabi"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read)
define dso_local i32 @dot(ptr noundef readonly captures(none) %0, ptr noundef readonly captures(none) %1, i32 noundef %2) local_unnamed_addr #0 {
  %4 = icmp sgt i32 %2, 0
  br i1 %4, label %5, label %40

5:                                                ; preds = %3
  %6 = and i32 %2, 3
  %7 = icmp ult i32 %2, 4
  br i1 %7, label %12, label %8

8:                                                ; preds = %5
  %9 = and i32 %2, 2147483644
  br label %42

10:                                               ; preds = %42
  %11 = icmp eq i32 %6, 0
  br i1 %11, label %40, label %12

12:                                               ; preds = %10, %5
  %13 = phi i32 [ 0, %5 ], [ %73, %10 ]
  %14 = phi i32 [ 0, %5 ], [ %72, %10 ]
  %15 = icmp ne i32 %6, 0
  tail call void @llvm.assume(i1 %15)
  %16 = getelementptr inbounds nuw i32, ptr %0, i32 %13
  %17 = load i32, ptr %16, align 4, !tbaa !3
  %18 = getelementptr inbounds nuw i32, ptr %1, i32 %13
  %19 = load i32, ptr %18, align 4, !tbaa !3
  %20 = mul nsw i32 %19, %17
  %21 = add nsw i32 %20, %14
  %22 = icmp eq i32 %6, 1
  br i1 %22, label %40, label %23

23:                                               ; preds = %12
  %24 = add nuw nsw i32 %13, 1
  %25 = getelementptr inbounds nuw i32, ptr %0, i32 %24
  %26 = load i32, ptr %25, align 4, !tbaa !3
  %27 = getelementptr inbounds nuw i32, ptr %1, i32 %24
  %28 = load i32, ptr %27, align 4, !tbaa !3
  %29 = mul nsw i32 %28, %26
  %30 = add nsw i32 %29, %21
  %31 = icmp eq i32 %6, 2
  br i1 %31, label %40, label %32

32:                                               ; preds = %23
  %33 = add nuw nsw i32 %13, 2
  %34 = getelementptr inbounds nuw i32, ptr %0, i32 %33
  %35 = load i32, ptr %34, align 4, !tbaa !3
  %36 = getelementptr inbounds nuw i32, ptr %1, i32 %33
  %37 = load i32, ptr %36, align 4, !tbaa !3
  %38 = mul nsw i32 %37, %35
  %39 = add nsw i32 %38, %30
  br label %40

40:                                               ; preds = %10, %32, %23, %12, %3
  %41 = phi i32 [ 0, %3 ], [ %72, %10 ], [ %21, %12 ], [ %30, %23 ], [ %39, %32 ]
  ret i32 %41

42:                                               ; preds = %42, %8
  %43 = phi i32 [ 0, %8 ], [ %73, %42 ]
  %44 = phi i32 [ 0, %8 ], [ %72, %42 ]
  %45 = phi i32 [ 0, %8 ], [ %74, %42 ]
  %46 = getelementptr inbounds nuw i32, ptr %0, i32 %43
  %47 = load i32, ptr %46, align 4, !tbaa !3
  %48 = getelementptr inbounds nuw i32, ptr %1, i32 %43
  %49 = load i32, ptr %48, align 4, !tbaa !3
  %50 = mul nsw i32 %49, %47
  %51 = add nsw i32 %50, %44
  %52 = or disjoint i32 %43, 1
  %53 = getelementptr inbounds nuw i32, ptr %0, i32 %52
  %54 = load i32, ptr %53, align 4, !tbaa !3
  %55 = getelementptr inbounds nuw i32, ptr %1, i32 %52
  %56 = load i32, ptr %55, align 4, !tbaa !3
  %57 = mul nsw i32 %56, %54
  %58 = add nsw i32 %57, %51
  %59 = or disjoint i32 %43, 2
  %60 = getelementptr inbounds nuw i32, ptr %0, i32 %59
  %61 = load i32, ptr %60, align 4, !tbaa !3
  %62 = getelementptr inbounds nuw i32, ptr %1, i32 %59
  %63 = load i32, ptr %62, align 4, !tbaa !3
  %64 = mul nsw i32 %63, %61
  %65 = add nsw i32 %64, %58
  %66 = or disjoint i32 %43, 3
  %67 = getelementptr inbounds nuw i32, ptr %0, i32 %66
  %68 = load i32, ptr %67, align 4, !tbaa !3
  %69 = getelementptr inbounds nuw i32, ptr %1, i32 %66
  %70 = load i32, ptr %69, align 4, !tbaa !3
  %71 = mul nsw i32 %70, %68
  %72 = add nsw i32 %71, %65
  %73 = add nuw nsw i32 %43, 4
  %74 = add i32 %45, 4
  %75 = icmp eq i32 %74, %9
  br i1 %75, label %10, label %42, !llvm.loop !7
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: read) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="cortex-m0" "target-features"="+armv6-m,+soft-float,+strict-align,+thumb-mode,-aes,-bf16,-d32,-dotprod,-fp-armv8,-fp-armv8d16,-fp-armv8d16sp,-fp-armv8sp,-fp16,-fp16fml,-fp64,-fpregs,-fullfp16,-mve,-mve.fp,-neon,-sha2,-vfp2,-vfp2sp,-vfp3,-vfp3d16,-vfp3d16sp,-vfp3sp,-vfp4,-vfp4d16,-vfp4d16sp,-vfp4sp" "use-soft-float"="true" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!llvm.module.flags = !{!0, !1}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 1, !"min_enum_size", i32 4}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.mustprogress"}
