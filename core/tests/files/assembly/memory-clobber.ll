; Empty assembly that clobbers memory keeps both stores, and the load between them.

define i32 @barrier(ptr %p) {
  store i32 1, ptr %p
  call void asm sideeffect "", "~{memory}"()
  %seen = load i32, ptr %p
  store i32 2, ptr %p
  ret i32 %seen
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   barrier:
;     movs r1, #1
;     str r1, [r0]
;     @APP
;     @NO_APP
;     ldr r1, [r0]
;     movs r2, #2
;     str r2, [r0]
;     mov r0, r1
;     bx lr
