; A guaranteed tail call is a jump, even through a pointer and with arguments on the stack that change places.

define i32 @difference(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) {
  %result = sub i32 %e, %f
  ret i32 %result
}

define i32 @swapped(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) {
  %result = musttail call i32 @difference(i32 %b, i32 %a, i32 %c, i32 %d, i32 %f, i32 %e)
  ret i32 %result
}

define i32 @through(ptr %callee) {
  %result = musttail call i32 %callee(ptr null)
  ret i32 %result
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   difference:
;     ldr r0, [sp]
;     ldr r1, [sp, #4]
;     subs r0, r0, r1
;     bx lr
;   swapped:
;     push {r4, r5, lr}
;     ldr r4, [sp, #16]
;     ldr r5, [sp, #12]
;     str r4, [sp, #12]
;     str r5, [sp, #16]
;     ldr r4, .LCPI1_0
;     mov r12, r1
;     mov r1, r0
;     mov r0, r12
;     mov r12, r4
;     ldr r4, [sp, #8]
;     mov lr, r4
;     pop {r4, r5}
;     add sp, #4
;     bx r12
;   .LCPI1_0:
;     .long difference
;   through:
;     mov r1, r0
;     movs r0, #0
;     bx r1

; SETTINGS: --target arm
; ASSEMBLY:
;   difference:
;     ldm sp, {r0, r1}
;     sub r0, r0, r1
;     bx lr
;   swapped:
;     push {lr}
;     ldr r12, [sp, #8]
;     ldr lr, [sp, #4]
;     stmib sp, {r12, lr}
;     mov r12, r1
;     mov r1, r0
;     mov r0, r12
;     pop {lr}
;     b difference
;   through:
;     mov r1, r0
;     mov r0, #0
;     bx r1
