define i32 @adjust(i32 %x) {
  %y = add i32 %x, 257
  ret i32 %y
}
