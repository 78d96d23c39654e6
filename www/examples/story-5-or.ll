; An add that becomes an or
;
; The slot is aligned to 8, so its address
; ends in three zero bits, and adding 6
; cannot carry. Turn add-to-or off, and
; the orr is an add again.

declare void @fill(i32, ptr)

define void @field(i32 %n) {
  %record = alloca [40 x i8], align 8
  %at = getelementptr i8, ptr %record, i32 6
  call void @fill(i32 %n, ptr %at)
  ret void
}
