define i32 @eighth(i32 %x) {
  %a = udiv i32 %x, 4
  %b = lshr i32 %a, 1
  %c = add i32 %b, 0
  ret i32 %c
}
