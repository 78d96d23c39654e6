; Folding a carry chain fires the same rules on the same shapes many times in a row. That is no loop.
define void @f31261() {
entry:
  %v1 = load i32, ptr getelementptr (i8, ptr @memory, i32 16)
  %v2 = load i32, ptr getelementptr (i8, ptr @memory, i32 0)
  %v3 = zext i32 %v1 to i64
  %v4 = zext i32 %v2 to i64
  %v5 = zext i32 0 to i64
  %v6 = add i64 %v3, %v4
  %v7 = add i64 %v6, %v5
  %v8 = trunc i64 %v7 to i32
  %v9 = lshr i64 %v7, 32
  %v10 = trunc i64 %v9 to i32
  %v11 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %v8, i32 %v10)
  %v12 = extractvalue { i32, i1 } %v11, 0
  %v13 = extractvalue { i32, i1 } %v11, 1
  %v14 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %v12, i32 %v10)
  %v15 = extractvalue { i32, i1 } %v14, 0
  %v16 = extractvalue { i32, i1 } %v14, 1
  %v17 = or i1 %v13, %v16
  %v18 = zext i1 %v17 to i32
  %v19 = sdiv i32 4096, 3
  %v20 = zext i32 %v19 to i64
  %v21 = zext i32 %v19 to i64
  %v22 = zext i32 0 to i64
  %v23 = sub i64 %v20, %v21
  %v24 = sub i64 %v23, %v22
  %v25 = trunc i64 %v24 to i32
  %v26 = lshr i64 %v24, 63
  %v27 = trunc i64 %v26 to i32
  %v28 = zext i32 %v27 to i64
  %v29 = zext i32 %v18 to i64
  %v30 = zext i32 %v27 to i64
  %v31 = add i64 %v28, %v29
  %v32 = add i64 %v31, %v30
  %v33 = trunc i64 %v32 to i32
  %v34 = lshr i64 %v32, 32
  %v35 = trunc i64 %v34 to i32
  %v36 = zext i32 %v33 to i64
  %v37 = zext i32 %v35 to i64
  %v38 = zext i32 %v27 to i64
  %v39 = add i64 %v36, %v37
  %v40 = add i64 %v39, %v38
  %v41 = trunc i64 %v40 to i32
  %v42 = lshr i64 %v40, 32
  %v43 = trunc i64 %v42 to i32
  %v44 = zext i32 %v10 to i64
  %v45 = zext i32 %v33 to i64
  %v46 = zext i32 %v35 to i64
  %v47 = add i64 %v44, %v45
  %v48 = add i64 %v47, %v46
  %v49 = trunc i64 %v48 to i32
  %v50 = lshr i64 %v48, 32
  %v51 = trunc i64 %v50 to i32
  store i32 %v41, ptr getelementptr (i8, ptr @outputs, i32 0), align 4
  ret void
}

@memory = external global [1024 x i8], align 64
@outputs = external global [4096 x i8], align 64

; ---- llc compiles what follows ----
declare void @f31261()
define void @drive.f31261() {
entry:
  %seen = alloca i512
  call void @start_round(i32 31261)
  store ptr @f31261, ptr @checked_function
  call void @checked_call()
  ret void
}

