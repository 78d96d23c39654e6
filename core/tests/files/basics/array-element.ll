; On ARM, an element of an array is one load.

define i32 @element(ptr %array, i32 %index) {
  %address = getelementptr i32, ptr %array, i32 %index
  %element = load i32, ptr %address
  ret i32 %element
}

; SETTINGS: --target arm
; STEPS:
;   isel            leave
;   isel            load-base-index
; ASSEMBLY:
;   element:
;     ldr r0, [r0, r1, lsl #2]
;     bx lr
