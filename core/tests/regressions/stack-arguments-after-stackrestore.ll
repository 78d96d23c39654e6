; The place of a call's stack arguments moves with sp, so its address must not be computed before sp is restored.
declare i32 @f8167.callee1([3 x i64] %a0)
declare void @f8167.callee15(ptr %a0, [4 x i32] %a1, ptr byval([100 x i8]) align 1 %a2)
@f8167.callee15.pointer = internal constant ptr @f8167.callee15
define void @f8167() optsize {
entry:
  %v2 = load i64, ptr getelementptr (i8, ptr @memory, i32 16)
  %v3 = load i64, ptr getelementptr (i8, ptr @memory, i32 48)
  %v4 = load i64, ptr getelementptr (i8, ptr @memory, i32 40)
  %v5 = load i64, ptr getelementptr (i8, ptr @memory, i32 32)
  %v6 = load i64, ptr getelementptr (i8, ptr @memory, i32 40)
  %v7 = insertvalue [3 x i64] poison, i64 %v2, 0
  %v8 = insertvalue [3 x i64] %v7, i64 %v4, 1
  %v9 = insertvalue [3 x i64] %v8, i64 %v5, 2
  %v10 = call i32 @f8167.callee1([3 x i64] %v9)
  %v11 = call ptr @llvm.stacksave.p0()
  %v12 = and i32 %v10, 29
  %v13 = add i32 %v12, 16
  %v14 = alloca i8, i32 %v13, align 4
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %v14, ptr align 8 @memory, i32 16, i1 false)
  call void @observe(i32 1, ptr %v14, i32 16)
  call void @llvm.stackrestore.p0(ptr %v11)
  %v16 = load volatile ptr, ptr @f8167.callee15.pointer
  %v17 = insertvalue [4 x i32] poison, i32 %v10, 0
  %v18 = insertvalue [4 x i32] %v17, i32 %v10, 1
  %v19 = insertvalue [4 x i32] %v18, i32 %v10, 2
  %v20 = insertvalue [4 x i32] %v19, i32 %v10, 3
  tail call void %v16(ptr getelementptr (i8, ptr @memory, i32 256), [4 x i32] %v20, ptr byval([100 x i8]) align 1 getelementptr (i8, ptr @memory, i32 256))
  ret void
}

@memory = external global [1024 x i8], align 64
declare void @observe(i32, ptr, i32)

; ---- llc compiles what follows ----
define i32 @f8167.callee1([3 x i64] %a0) {
entry:
  %seen = alloca i512
  %v1 = extractvalue [3 x i64] %a0, 0
  %v2 = extractvalue [3 x i64] %a0, 1
  %v3 = extractvalue [3 x i64] %a0, 2
  store i64 %v1, ptr %seen
  call void @observe(i32 2, ptr %seen, i32 8)
  store i64 %v2, ptr %seen
  call void @observe(i32 2, ptr %seen, i32 8)
  store i64 %v3, ptr %seen
  call void @observe(i32 2, ptr %seen, i32 8)
  %v4 = call ptr @next_input()
  %v5 = load i32, ptr %v4
  ret i32 %v5
}

define void @f8167.callee15(ptr %a0, [4 x i32] %a1, ptr byval([100 x i8]) align 1 %a2) {
entry:
  %seen = alloca i512
  call void @observe(i32 2, ptr %a0, i32 128)
  %v1 = call ptr @next_input()
  %v2 = load i32, ptr %v1
  %v3 = trunc i32 %v2 to i8
  store volatile i8 %v3, ptr %a0
  %v4 = extractvalue [4 x i32] %a1, 0
  %v5 = extractvalue [4 x i32] %a1, 1
  %v6 = extractvalue [4 x i32] %a1, 2
  %v7 = extractvalue [4 x i32] %a1, 3
  store i32 %v4, ptr %seen
  call void @observe(i32 2, ptr %seen, i32 4)
  store i32 %v5, ptr %seen
  call void @observe(i32 2, ptr %seen, i32 4)
  store i32 %v6, ptr %seen
  call void @observe(i32 2, ptr %seen, i32 4)
  store i32 %v7, ptr %seen
  call void @observe(i32 2, ptr %seen, i32 4)
  call void @observe(i32 2, ptr %a2, i32 100)
  %v8 = call ptr @next_input()
  %v9 = load i32, ptr %v8
  %v10 = trunc i32 %v9 to i8
  store volatile i8 %v10, ptr %a2
  ret void
}

declare void @f8167()
define void @drive.f8167() {
entry:
  %seen = alloca i512
  call void @start_round(i32 8167)
  store ptr @f8167, ptr @checked_function
  call void @checked_call()
  ret void
}

