; A little of everything that LLVM's log has a way of its own to print.

@table = global [16 x i16] zeroinitializer
declare i32 @poll()
declare void @fill(ptr)

; The legalizer replaces both results of the sum.
define i32 @carry(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %sum = extractvalue { i32, i1 } %pair, 0
  %carry = extractvalue { i32, i1 } %pair, 1
  %wide = zext i1 %carry to i32
  %mixed = xor i32 %sum, %wide
  ret i32 %mixed
}

; The first block's root is its entry, which the unused argument uses too. So the entry is printed twice.
define i32 @wait(i32 %unused) {
  br label %again
again:
  %status = call i32 @poll()
  %is_busy = icmp eq i32 %status, 0
  br i1 %is_busy, label %again, label %done
done:
  ret i32 0
}

; The combiner removes the store, and quotes two nodes as it does.
define void @dead_store(i32 %x) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @fill(ptr %slot)
  store i32 %x, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

define i64 @dot(ptr %p, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i64 [ 0, %entry ], [ %sum, %loop ]
  %left.at = getelementptr i8, ptr %p, i32 %i
  %right.at = getelementptr i16, ptr @table, i32 %i
  %left = load i8, ptr %left.at
  %right = load i16, ptr %right.at
  %left.wide = sext i8 %left to i64
  %right.wide = zext i16 %right to i64
  %product = mul i64 %left.wide, %right.wide
  %sum = add i64 %total, %product
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %sum
}

define i32 @clamp(i32 %x, i32 %y, i8 %shift) {
  %rest = srem i32 %x, %y
  %ones = call i8 @llvm.ctpop.i8(i8 %shift)
  %amount = zext i8 %ones to i32
  %scaled = shl i32 %rest, %amount
  %is_large = icmp ugt i32 %scaled, 100000
  %result = select i1 %is_large, i32 100000, i32 %scaled
  ret i32 %result
}

define float @lesser(float %a, double %b) {
  %narrow = fptrunc double %b to float
  %scaled = fmul nnan float %a, 1.5
  %is_less = fcmp nnan olt float %scaled, %narrow
  %result = select i1 %is_less, float %scaled, float %narrow
  ret float %result
}

define void @lanes(ptr %p, ptr %q) {
  %a = load <8 x i32>, ptr %p
  %b = load <8 x i32>, ptr %q
  %sum = add <8 x i32> %a, %b
  store <8 x i32> %sum, ptr %p
  ret void
}

define i96 @carries(i96 %n) {
  %low = add i96 %n, 7
  %high = add i96 %n, 55340232221128654855
  %both = and i96 %low, %high
  ret i96 %both
}
