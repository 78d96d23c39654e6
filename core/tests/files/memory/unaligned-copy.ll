; On Thumb1, an aggregate that is copied at any alignment goes a byte at a time.
; The TokenFactors that join so many accesses are merged, and no store may pass a load.

define void @copy(ptr %from, ptr %to) {
  %all = load [2 x i32], ptr %from, align 1
  store [2 x i32] %all, ptr %to, align 1
  ret void
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   copy:
;     push {r4, r5, r6, r7, lr}
;     sub sp, #4
;     ldrb r2, [r0]
;     ldrb r3, [r0, #1]
;     ldrb r4, [r0, #2]
;     ldrb r5, [r0, #4]
;     ldrb r6, [r0, #5]
;     ldrb r7, [r0, #6]
;     str r7, [sp]
;     ldrb r7, [r0, #3]
;     ldrb r0, [r0, #7]
;     strb r2, [r1]
;     strb r3, [r1, #1]
;     strb r4, [r1, #2]
;     strb r7, [r1, #3]
;     strb r5, [r1, #4]
;     strb r6, [r1, #5]
;     ldr r7, [sp]
;     strb r7, [r1, #6]
;     strb r0, [r1, #7]
;     add sp, #4
;     pop {r4, r5, r6, r7, pc}
