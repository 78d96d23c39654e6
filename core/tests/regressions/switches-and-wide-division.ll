; What `prepare` rewrites.

define i32 @dense(i32 %x) {
entry:
  %small = and i32 %x, 15
  switch i32 %small, label %join [
    i32 1, label %a
    i32 2, label %b
    i32 3, label %join
    i32 4, label %a
    i32 6, label %c
    i32 7, label %b
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ %x, %entry ], [ 10, %a ], [ 20, %b ], [ 30, %c ]
  ret i32 %r
}

define i8 @sparse(i64 %x) {
entry:
  switch i64 %x, label %other [
    i64 -1, label %a
    i64 0, label %b
    i64 1, label %b
    i64 4294967295, label %a
    i64 -4294967296, label %b
    i64 9223372036854775807, label %a
  ]
a:
  ret i8 1
b:
  ret i8 2
other:
  ret i8 3
}

define i100 @divide(i100 %a, i70 %b) {
  %wide = zext i70 %b to i100
  %odd = or i100 %wide, 1
  %quotient = sdiv i100 %a, %odd
  %remainder = urem i100 %a, %odd
  %both = xor i100 %quotient, %remainder
  ret i100 %both
}
