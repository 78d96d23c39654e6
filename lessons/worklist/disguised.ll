define i32 @eighth(i32 %x) {
  %k = add i32 5, 3
  %a = udiv i32 %x, %k
  ret i32 %a
}
