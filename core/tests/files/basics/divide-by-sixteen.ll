; Unsigned division by a power of two needs no library call.

define i32 @sixteenth(i32 %n) {
  %q = udiv i32 %n, 16
  ret i32 %q
}

; SETTINGS: --target thumb1
; STEPS:
;   combine1        udiv-by-power-of-two
;   isel            leave
;   isel            shift-immediate
; ASSEMBLY:
;   sixteenth:
;     lsrs r0, r0, #4
;     bx lr

; SETTINGS: --target thumb1 --disable udiv-by-power-of-two
; ASSEMBLY:
;   sixteenth:
;     push {r7, lr}
;     movs r1, #16
;     bl __aeabi_uidiv
;     pop {r7, pc}
