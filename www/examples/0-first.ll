; Times eight
;
; Change this, paste your own IR,
; or choose C from the menu above.

define i32 @times8(i32 %x) {
  %y = mul i32 %x, 8
  ret i32 %y
}
