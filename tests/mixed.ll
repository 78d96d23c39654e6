; Wide constants, odd widths, a jump table, library calls and spills: whatever a 32-bit usize might disturb.

@table = global [4 x i64] [i64 1, i64 -2, i64 81985529216486895, i64 4294967296]

declare i32 @other(i32, i32, i32, i32, i32, i64)

define i128 @wide(i128 %a, i128 %b, i32 %n) {
  %m = mul i128 %a, %b
  %amount = zext i32 %n to i128
  %s = lshr i128 %m, %amount
  %r = xor i128 %s, 1512366075204170929049582354406559215
  ret i128 %r
}

define i32 @branches(i32 %k, ptr %p) {
entry:
  switch i32 %k, label %done [
    i32 0, label %odd
    i32 1, label %divide
    i32 2, label %call
    i32 3, label %odd
    i32 5, label %call
  ]
odd:
  %v = load i56, ptr %p, align 2
  %w = add i56 %v, 1099511627777
  store i56 %w, ptr %p, align 2
  br label %done
divide:
  %d = load i32, ptr %p
  %q = sdiv i32 %d, 7
  br label %done
call:
  %at = getelementptr [4 x i64], ptr @table, i32 0, i32 2
  %t = load i64, ptr %at
  %c = call i32 @other(i32 %k, i32 1, i32 70000, i32 -1, i32 %k, i64 %t)
  %small = icmp slt i32 %c, %k
  %least = select i1 %small, i32 %c, i32 %k
  br label %done
done:
  %r = phi i32 [0, %entry], [1, %odd], [%q, %divide], [%least, %call]
  ret i32 %r
}
