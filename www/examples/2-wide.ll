; A sum too wide for a register
;
; Type legalization splits the i64 add
; in two, joined by a carry.

define i64 @sum(i64 %a, i64 %b) {
  %s = add i64 %a, %b
  ret i64 %s
}
