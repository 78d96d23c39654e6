; Each kind of operand of inline assembly.

define i32 @early_clobber(i32 %a, i32 %b) {
  %sum = call i32 asm "mov $0, $1\0Aadd $0, $0, $2", "=&r,r,r"(i32 %a, i32 %b)
  ret i32 %sum
}

define i32 @tied_and_constant(i32 %unused, i32 %a) {
  %sum = call i32 asm "add $0, $0, $2", "=r,0,rI"(i32 %a, i32 255)
  ret i32 %sum
}

define i32 @memory(ptr %p) {
  %value = call i32 asm "ldr $0, $1", "=r,*m"(ptr elementtype(i32) %p)
  ret i32 %value
}

define i32 @named_and_clobbered(i32 %a) {
  %twice = call i32 asm "mov r5, r4\0Aadd $0, r4, r5", "=r,{r4},~{r5},~{cc}"(i32 %a)
  ret i32 %twice
}

define i32 @high_word(i64 %wide) {
  %high = call i32 asm "mov $0, ${1:R}", "=r,r"(i64 %wide)
  ret i32 %high
}

; SETTINGS: --target arm
; ASSEMBLY:
;   early_clobber:
;     @APP
;     mov r2, r0
;     add r2, r2, r1
;     @NO_APP
;     mov r0, r2
;     bx lr
;   tied_and_constant:
;     mov r0, r1
;     @APP
;     add r0, r0, #255
;     @NO_APP
;     bx lr
;   memory:
;     @APP
;     ldr r0, [r0]
;     @NO_APP
;     bx lr
;   named_and_clobbered:
;     push {r4, r5, lr}
;     mov r4, r0
;     @APP
;     mov r5, r4
;     add r0, r4, r5
;     @NO_APP
;     pop {r4, r5, pc}
;   high_word:
;     mov r2, r0
;     mov r3, r1
;     @APP
;     mov r0, r3
;     @NO_APP
;     bx lr

; SETTINGS: --target armeb
; ASSEMBLY:
;   early_clobber:
;     @APP
;     mov r2, r0
;     add r2, r2, r1
;     @NO_APP
;     mov r0, r2
;     bx lr
;   tied_and_constant:
;     mov r0, r1
;     @APP
;     add r0, r0, #255
;     @NO_APP
;     bx lr
;   memory:
;     @APP
;     ldr r0, [r0]
;     @NO_APP
;     bx lr
;   named_and_clobbered:
;     push {r4, r5, lr}
;     mov r4, r0
;     @APP
;     mov r5, r4
;     add r0, r4, r5
;     @NO_APP
;     pop {r4, r5, pc}
;   high_word:
;     mov r2, r0
;     mov r3, r1
;     @APP
;     mov r0, r2
;     @NO_APP
;     bx lr
