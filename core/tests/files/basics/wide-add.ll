; A 64-bit add passes its carry in the flags.

define i64 @sum(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  ret i64 %sum
}

; SETTINGS: --target thumb1
; STEPS:
;   legalize-types  expand-add
;   legalize-types  expand-half
;   legalize-types  expand-half
;   legalize        lower-carry
;   legalize        lower-carry
;   combine2        cancel-carry-round-trip
;   isel            leave
;   isel            pass-carry
;   isel            start-carry
; ASSEMBLY:
;   sum:
;     adds r0, r0, r2
;     adcs r1, r3
;     bx lr
