; Under the two orders that are not the default, the adds fold before the loads are visited.
; So on ARM no load is post-incremented, and they merge into one ldm.

declare void @llvm.va_start.p0(ptr)

define void @keep_3(ptr %a, i32 %b, i64 %c, ...) {
  %list = alloca ptr
  %slot0 = alloca i32
  %slot1 = alloca i32
  %slot2 = alloca i32
  call void @llvm.va_start.p0(ptr %list)
  %word0 = va_arg ptr %list, i32
  store i32 %word0, ptr %slot0
  %word1 = va_arg ptr %list, i32
  store i32 %word1, ptr %slot1
  %word2 = va_arg ptr %list, i32
  store i32 %word2, ptr %slot2
  ret void
}

define void @keep_4(ptr %a, i32 %b, i64 %c, ...) {
  %list = alloca ptr
  %slot0 = alloca i32
  %slot1 = alloca i32
  %slot2 = alloca i32
  %slot3 = alloca i32
  call void @llvm.va_start.p0(ptr %list)
  %word0 = va_arg ptr %list, i32
  store i32 %word0, ptr %slot0
  %word1 = va_arg ptr %list, i32
  store i32 %word1, ptr %slot1
  %word2 = va_arg ptr %list, i32
  store i32 %word2, ptr %slot2
  %word3 = va_arg ptr %list, i32
  store i32 %word3, ptr %slot3
  ret void
}

define void @keep_5(ptr %a, i32 %b, i64 %c, ...) {
  %list = alloca ptr
  %slot0 = alloca i32
  %slot1 = alloca i32
  %slot2 = alloca i32
  %slot3 = alloca i32
  %slot4 = alloca i32
  call void @llvm.va_start.p0(ptr %list)
  %word0 = va_arg ptr %list, i32
  store i32 %word0, ptr %slot0
  %word1 = va_arg ptr %list, i32
  store i32 %word1, ptr %slot1
  %word2 = va_arg ptr %list, i32
  store i32 %word2, ptr %slot2
  %word3 = va_arg ptr %list, i32
  store i32 %word3, ptr %slot3
  %word4 = va_arg ptr %list, i32
  store i32 %word4, ptr %slot4
  ret void
}

; SETTINGS: --target arm --set worklist-order=users-first
; ASSEMBLY:
;   keep_3:
;     sub sp, sp, #16
;     add r2, sp, #16
;     ldm r2, {r0, r1, r2}
;     stmib sp, {r0, r1}
;     add r0, sp, #28
;     str r0, [sp]
;     str r2, [sp, #12]
;     add sp, sp, #16
;     bx lr
;   keep_4:
;     sub sp, sp, #20
;     add r3, sp, #20
;     ldm r3, {r0, r1, r2, r3}
;     stmib sp, {r0, r1, r2}
;     add r0, sp, #36
;     str r0, [sp]
;     str r3, [sp, #16]
;     add sp, sp, #20
;     bx lr
;   keep_5:
;     sub sp, sp, #24
;     add r3, sp, #24
;     ldm r3, {r0, r1, r2, r3}
;     stmib sp, {r0, r1, r2, r3}
;     add r0, sp, #44
;     str r0, [sp]
;     ldr r0, [sp, #40]
;     str r0, [sp, #20]
;     add sp, sp, #24
;     bx lr

; SETTINGS: --target armeb --function keep_3 --set worklist-order=users-first
; ASSEMBLY:
;   keep_3:
;     sub sp, sp, #16
;     add r2, sp, #16
;     ldm r2, {r0, r1, r2}
;     stmib sp, {r0, r1}
;     add r0, sp, #28
;     str r0, [sp]
;     str r2, [sp, #12]
;     add sp, sp, #16
;     bx lr

; SETTINGS: --target thumb1 --function keep_3 --set worklist-order=users-first
; ASSEMBLY:
;   keep_3:
;     sub sp, #16
;     add r2, sp, #16
;     ldm r2, {r0, r1, r2}
;     str r0, [sp, #4]
;     str r1, [sp, #8]
;     add r0, sp, #28
;     str r0, [sp]
;     str r2, [sp, #12]
;     add sp, #16
;     bx lr

; SETTINGS: --target arm --set worklist-order=topological
; ASSEMBLY:
;   keep_3:
;     sub sp, sp, #16
;     add r2, sp, #16
;     ldm r2, {r0, r1, r2}
;     stmib sp, {r0, r1}
;     add r0, sp, #28
;     str r0, [sp]
;     str r2, [sp, #12]
;     add sp, sp, #16
;     bx lr
;   keep_4:
;     sub sp, sp, #20
;     add r3, sp, #20
;     ldm r3, {r0, r1, r2, r3}
;     stmib sp, {r0, r1, r2}
;     add r0, sp, #36
;     str r0, [sp]
;     str r3, [sp, #16]
;     add sp, sp, #20
;     bx lr
;   keep_5:
;     sub sp, sp, #24
;     add r3, sp, #24
;     ldm r3, {r0, r1, r2, r3}
;     stmib sp, {r0, r1, r2, r3}
;     add r0, sp, #44
;     str r0, [sp]
;     ldr r0, [sp, #40]
;     str r0, [sp, #20]
;     add sp, sp, #24
;     bx lr

; SETTINGS: --target armeb --function keep_3 --set worklist-order=topological
; ASSEMBLY:
;   keep_3:
;     sub sp, sp, #16
;     add r2, sp, #16
;     ldm r2, {r0, r1, r2}
;     stmib sp, {r0, r1}
;     add r0, sp, #28
;     str r0, [sp]
;     str r2, [sp, #12]
;     add sp, sp, #16
;     bx lr

; SETTINGS: --target thumb1 --function keep_3 --set worklist-order=topological
; ASSEMBLY:
;   keep_3:
;     sub sp, #16
;     add r2, sp, #16
;     ldm r2, {r0, r1, r2}
;     str r0, [sp, #4]
;     str r1, [sp, #8]
;     add r0, sp, #28
;     str r0, [sp]
;     str r2, [sp, #12]
;     add sp, #16
;     bx lr
