define void @fitting(i32 %x, ptr %out) {
  %times3 = mul i32 %x, 3
  store volatile i32 %times3, ptr %out
  %times9 = mul i32 %x, 9
  store volatile i32 %times9, ptr %out
  %times33 = mul i32 %x, 33
  store volatile i32 %times33, ptr %out
  %times65537 = mul i32 %x, 65537
  store volatile i32 %times65537, ptr %out
  %large = mul i32 %x, 1073741825
  store volatile i32 %large, ptr %out
  ret void
}
