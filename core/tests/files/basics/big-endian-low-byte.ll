; The low byte of a big-endian word is its last.

define i32 @low(ptr %p) {
  %word = load i32, ptr %p
  %low = and i32 %word, 255
  ret i32 %low
}

; SETTINGS: --target armeb
; STEPS:
;   combine1        narrow-load
;   isel            leave
;   isel            load-base-offset
; ASSEMBLY:
;   low:
;     ldrb r0, [r0, #3]
;     bx lr
