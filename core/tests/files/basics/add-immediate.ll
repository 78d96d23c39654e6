; Without the pattern for an immediate, an add takes a move first.

define i32 @plus_six(i32 %a) {
  %r = add i32 %a, 6
  ret i32 %r
}

; SETTINGS: --target arm
; ASSEMBLY:
;   plus_six:
;     add r0, r0, #6
;     bx lr

; SETTINGS: --target arm --disable add-immediate
; ASSEMBLY:
;   plus_six:
;     mov r1, #6
;     add r0, r0, r1
;     bx lr

; SETTINGS: --target thumb1 --disable add-immediate
; ASSEMBLY:
;   plus_six:
;     movs r1, #6
;     adds r0, r0, r1
;     bx lr
