; The bytes of a word are one store if they are in the order of the target.
; Four copies of one byte are not.

define void @rising(ptr %p, i32 %word) {
  %byte0 = trunc i32 %word to i8
  %shifted1 = lshr i32 %word, 8
  %byte1 = trunc i32 %shifted1 to i8
  %shifted2 = lshr i32 %word, 16
  %byte2 = trunc i32 %shifted2 to i8
  %shifted3 = lshr i32 %word, 24
  %byte3 = trunc i32 %shifted3 to i8
  %at1 = getelementptr i8, ptr %p, i32 1
  %at2 = getelementptr i8, ptr %p, i32 2
  %at3 = getelementptr i8, ptr %p, i32 3
  store i8 %byte0, ptr %p, align 1
  store i8 %byte1, ptr %at1, align 1
  store i8 %byte2, ptr %at2, align 1
  store i8 %byte3, ptr %at3, align 1
  ret void
}

define void @alike(ptr %p, i32 %word) {
  %byte0 = trunc i32 %word to i8
  %at1 = getelementptr i8, ptr %p, i32 1
  %at2 = getelementptr i8, ptr %p, i32 2
  %at3 = getelementptr i8, ptr %p, i32 3
  store i8 %byte0, ptr %p, align 1
  store i8 %byte0, ptr %at1, align 1
  store i8 %byte0, ptr %at2, align 1
  store i8 %byte0, ptr %at3, align 1
  ret void
}

; SETTINGS: --target arm
; ASSEMBLY:
;   rising:
;     str r1, [r0]
;     bx lr
;   alike:
;     strb r1, [r0]
;     strb r1, [r0, #1]
;     strb r1, [r0, #2]
;     strb r1, [r0, #3]
;     bx lr

; SETTINGS: --target armeb
; ASSEMBLY:
;   rising:
;     lsr r2, r1, #8
;     lsr r3, r1, #16
;     lsr r12, r1, #24
;     strb r1, [r0]
;     strb r2, [r0, #1]
;     strb r3, [r0, #2]
;     strb r12, [r0, #3]
;     bx lr
;   alike:
;     strb r1, [r0]
;     strb r1, [r0, #1]
;     strb r1, [r0, #2]
;     strb r1, [r0, #3]
;     bx lr
