; A release has a barrier before it, an acquire one after it, and a monotonic access none.

define void @release(ptr %p) {
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define i32 @acquire(ptr %p) {
  %value = load atomic i32, ptr %p acquire, align 4
  ret i32 %value
}

define i32 @monotonic(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 %old
}

define i32 @both(ptr %p) {
  %old = atomicrmw xchg ptr %p, i32 1 seq_cst
  ret i32 %old
}

define i1 @wide(ptr %p, i64 %expected) {
  %outcome = cmpxchg ptr %p, i64 %expected, i64 0 acquire monotonic
  %has_swapped = extractvalue { i64, i1 } %outcome, 1
  ret i1 %has_swapped
}

define void @fences() {
  fence syncscope("singlethread") seq_cst
  fence acquire
  ret void
}

; SETTINGS: --target arm
; ASSEMBLY:
;   release:
;     mov r1, #1
;     dmb ish
;     str r1, [r0]
;     bx lr
;   acquire:
;     ldr r0, [r0]
;     dmb ish
;     bx lr
;   monotonic:
;     mov r1, #1
;   .Latomic2_0:
;     ldrex r3, [r0]
;     add r12, r3, r1
;     strex r2, r12, [r0]
;     cmp r2, #0
;     bne .Latomic2_0
;     mov r0, r3
;     bx lr
;   both:
;     mov r1, #1
;     dmb ish
;   .Latomic3_0:
;     ldrex r3, [r0]
;     strex r2, r1, [r0]
;     cmp r2, #0
;     bne .Latomic3_0
;     dmb ish
;     mov r0, r3
;     bx lr
;   wide:
;     push {r4, r5, r6, r7, lr}
;     mov r4, #0
;     mov r5, #0
;     mov r6, r2
;     mov r7, r3
;     mov r12, r0
;   .Latomic4_0:
;     ldrexd r0, r1, [r12]
;     mov lr, #0
;     cmp r0, r2
;     cmpeq r1, r3
;     strexdeq lr, r4, r5, [r12]
;     cmp lr, #0
;     bne .Latomic4_0
;     dmb ish
;     eor r0, r0, r6
;     eor r1, r1, r7
;     orr r0, r0, r1
;     clz r0, r0
;     lsr r0, r0, #5
;     pop {r4, r5, r6, r7, pc}
;   fences:
;     @MEMBARRIER
;     dmb ish
;     bx lr

; SETTINGS: --target thumb1
; ASSEMBLY:
;   release:
;     push {r7, lr}
;     movs r1, #1
;     movs r2, #3
;     bl __atomic_store_4
;     pop {r7, pc}
;   acquire:
;     push {r7, lr}
;     movs r1, #2
;     bl __atomic_load_4
;     pop {r7, pc}
;   monotonic:
;     push {r7, lr}
;     movs r1, #1
;     movs r2, #0
;     bl __atomic_fetch_add_4
;     pop {r7, pc}
;   both:
;     push {r7, lr}
;     movs r1, #1
;     movs r2, #5
;     bl __atomic_exchange_4
;     pop {r7, pc}
;   wide:
;     push {lr}
;     sub sp, #20
;     str r2, [sp, #8]
;     str r3, [sp, #12]
;     movs r1, #2
;     str r1, [sp]
;     movs r2, #0
;     str r2, [sp, #4]
;     add r1, sp, #8
;     mov r3, r2
;     bl __atomic_compare_exchange_8
;     add sp, #20
;     pop {pc}
;   fences:
;     @MEMBARRIER
;     dmb sy
;     bx lr
