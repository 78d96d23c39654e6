; Constant bytes that lie side by side are stored together, unless they are volatile.
; Thumb1 stores no more at once than the alignment allows.

define void @unaligned(ptr %p) {
  %at1 = getelementptr i8, ptr %p, i32 1
  %at2 = getelementptr i8, ptr %p, i32 2
  %at3 = getelementptr i8, ptr %p, i32 3
  store i8 1, ptr %p, align 1
  store i8 -2, ptr %at1, align 1
  store i8 3, ptr %at2, align 1
  store i8 -4, ptr %at3, align 1
  ret void
}

define void @half_aligned(ptr %p) {
  %at1 = getelementptr i8, ptr %p, i32 1
  %at2 = getelementptr i8, ptr %p, i32 2
  %at3 = getelementptr i8, ptr %p, i32 3
  store i8 1, ptr %p, align 2
  store i8 -2, ptr %at1, align 1
  store i8 3, ptr %at2, align 2
  store i8 -4, ptr %at3, align 1
  ret void
}

define void @aligned(ptr %p) {
  %at1 = getelementptr i8, ptr %p, i32 1
  %at2 = getelementptr i8, ptr %p, i32 2
  %at3 = getelementptr i8, ptr %p, i32 3
  store i8 1, ptr %p, align 4
  store i8 -2, ptr %at1, align 1
  store i8 3, ptr %at2, align 2
  store i8 -4, ptr %at3, align 1
  ret void
}

define void @volatile(ptr %p) {
  %at1 = getelementptr i8, ptr %p, i32 1
  %at2 = getelementptr i8, ptr %p, i32 2
  %at3 = getelementptr i8, ptr %p, i32 3
  store volatile i8 1, ptr %p, align 4
  store volatile i8 -2, ptr %at1, align 1
  store volatile i8 3, ptr %at2, align 2
  store volatile i8 -4, ptr %at3, align 1
  ret void
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   unaligned:
;     movs r1, #1
;     strb r1, [r0]
;     movs r1, #254
;     strb r1, [r0, #1]
;     movs r1, #3
;     strb r1, [r0, #2]
;     movs r1, #252
;     strb r1, [r0, #3]
;     bx lr
;   half_aligned:
;     ldr r1, .LCPI1_0
;     strh r1, [r0]
;     ldr r1, .LCPI1_1
;     strh r1, [r0, #2]
;     bx lr
;   .LCPI1_0:
;     .long 65025
;   .LCPI1_1:
;     .long 64515
;   aligned:
;     ldr r1, .LCPI2_0
;     str r1, [r0]
;     bx lr
;   .LCPI2_0:
;     .long -66847231
;   volatile:
;     movs r1, #1
;     strb r1, [r0]
;     movs r1, #254
;     strb r1, [r0, #1]
;     movs r1, #3
;     strb r1, [r0, #2]
;     movs r1, #252
;     strb r1, [r0, #3]
;     bx lr

; SETTINGS: --target arm
; ASSEMBLY:
;   unaligned:
;     movw r1, #65025
;     movt r1, #64515
;     str r1, [r0]
;     bx lr
;   half_aligned:
;     movw r1, #65025
;     movt r1, #64515
;     str r1, [r0]
;     bx lr
;   aligned:
;     movw r1, #65025
;     movt r1, #64515
;     str r1, [r0]
;     bx lr
;   volatile:
;     mov r1, #1
;     strb r1, [r0]
;     mov r1, #254
;     strb r1, [r0, #1]
;     mov r1, #3
;     strb r1, [r0, #2]
;     mov r1, #252
;     strb r1, [r0, #3]
;     bx lr

; SETTINGS: --target armeb
; ASSEMBLY:
;   unaligned:
;     movw r1, #1020
;     movt r1, #510
;     str r1, [r0]
;     bx lr
;   half_aligned:
;     movw r1, #1020
;     movt r1, #510
;     str r1, [r0]
;     bx lr
;   aligned:
;     movw r1, #1020
;     movt r1, #510
;     str r1, [r0]
;     bx lr
;   volatile:
;     mov r1, #1
;     strb r1, [r0]
;     mov r1, #254
;     strb r1, [r0, #1]
;     mov r1, #3
;     strb r1, [r0, #2]
;     mov r1, #252
;     strb r1, [r0, #3]
;     bx lr
