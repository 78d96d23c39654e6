; A stack address for free
;
; Selection makes the slot and its offset
; operands of the store and the load. Turn
; fold-frame-index off, and the address
; takes an instruction of its own.

define i32 @bounce(i32 %n) {
  %row = alloca [8 x i32]
  %cell = getelementptr i32, ptr %row, i32 5
  store volatile i32 %n, ptr %cell
  %back = load volatile i32, ptr %cell
  ret i32 %back
}
