define i32 @bump(ptr %p) {
  %old = load i8, ptr %p
  %wide = sext i8 %old to i32
  %new = mul i32 %wide, 4
  store i32 %new, ptr %p
  ret i32 %wide
}
