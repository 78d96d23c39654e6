; A store goes only if all of it is overwritten before anything could read it.
; That holds in the first two functions alone.

declare i32 @look()

define i32 @same_size(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret i32 0
}

define i32 @by_a_larger(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i32 2, ptr %p
  ret i32 0
}

define i32 @by_a_smaller(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i8 2, ptr %p
  ret i32 0
}

define i32 @volatile(ptr %p, ptr %q) {
  store volatile i32 1, ptr %p
  store i32 2, ptr %p
  ret i32 0
}

define i32 @past_a_load(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %r = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %r
}

define i32 @past_a_call(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %r = call i32 @look()
  store i32 2, ptr %p
  ret i32 %r
}

; SETTINGS: --target arm
; ASSEMBLY:
;   same_size:
;     mov r1, #2
;     str r1, [r0]
;     mov r0, #0
;     bx lr
;   by_a_larger:
;     mov r1, #2
;     str r1, [r0]
;     mov r0, #0
;     bx lr
;   by_a_smaller:
;     mov r1, #1
;     str r1, [r0]
;     mov r1, #2
;     strb r1, [r0]
;     mov r0, #0
;     bx lr
;   volatile:
;     mov r1, #1
;     str r1, [r0]
;     mov r1, #2
;     str r1, [r0]
;     mov r0, #0
;     bx lr
;   past_a_load:
;     mov r2, #1
;     str r2, [r0]
;     ldr r1, [r1]
;     mov r2, #2
;     str r2, [r0]
;     mov r0, r1
;     bx lr
;   past_a_call:
;     push {r4, lr}
;     mov r4, r0
;     mov r0, #1
;     str r0, [r4]
;     bl look
;     mov r1, #2
;     str r1, [r4]
;     pop {r4, pc}
