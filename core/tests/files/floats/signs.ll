; The sign of a double is one bit of its high word, and needs no call.

define double @negative_size(double %x) {
  %size = call double @llvm.fabs.f64(double %x)
  %negated = fneg double %size
  ret double %negated
}

; SETTINGS: --target arm
; ASSEMBLY:
;   negative_size:
;     bic r1, r1, #-2147483648
;     eor r1, r1, #-2147483648
;     bx lr

; SETTINGS: --target armeb
; ASSEMBLY:
;   negative_size:
;     bic r0, r0, #-2147483648
;     eor r0, r0, #-2147483648
;     bx lr
