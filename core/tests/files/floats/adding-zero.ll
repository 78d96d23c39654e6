; Only -0.0 can be added for nothing. Fast-math flags change no result, so the last sum stays too.

define float @negative_zero(float %x) {
  %sum = fadd float %x, -0.0
  ret float %sum
}

define float @positive_zero(float %x) {
  %sum = fadd float %x, 0.0
  ret float %sum
}

define float @fast(float %x) {
  %sum = fadd fast float %x, 0.0
  ret float %sum
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   negative_zero:
;     bx lr
;   positive_zero:
;     push {r7, lr}
;     movs r1, #0
;     bl __aeabi_fadd
;     pop {r7, pc}
;   fast:
;     push {r7, lr}
;     movs r1, #0
;     bl __aeabi_fadd
;     pop {r7, pc}
