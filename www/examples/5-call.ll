; A call and a stack slot
;
; Glue holds the argument's copy to the
; call, and chains order the rest.

declare void @fill(ptr)

define i32 @second() {
  %pair = alloca [2 x i32], align 8
  call void @fill(ptr %pair)
  %at = getelementptr i32, ptr %pair, i32 1
  %v = load i32, ptr %at
  ret i32 %v
}
