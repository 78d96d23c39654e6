define i32 @eighth(i32 %x) {
  %a = udiv i32 %x, 8
  ret i32 %a
}
