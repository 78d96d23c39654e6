; A vector of three lanes is widened to four, but the fourth is never loaded, stored or divided by.

define void @divide(ptr %p, ptr %q) {
  %left = load <3 x i32>, ptr %p
  %right = load <3 x i32>, ptr %q
  %quotient = udiv <3 x i32> %left, %right
  store <3 x i32> %quotient, ptr %p
  ret void
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   divide:
;     push {r4, r5, r6, r7, lr}
;     sub sp, #4
;     mov r4, r0
;     ldr r5, [r4]
;     ldr r6, [r4, #4]
;     ldr r0, [r4, #8]
;     ldr r7, [r1]
;     ldr r2, [r1, #4]
;     str r2, [sp]
;     ldr r1, [r1, #8]
;     bl __aeabi_uidiv
;     ldr r1, [sp]
;     mov r12, r6
;     mov r6, r0
;     mov r0, r12
;     bl __aeabi_uidiv
;     mov r1, r7
;     mov r12, r5
;     mov r5, r0
;     mov r0, r12
;     bl __aeabi_uidiv
;     stm r4!, {r0, r5, r6}
;     add sp, #4
;     pop {r4, r5, r6, r7, pc}
