; Setting one bit of a field of odd width does not store its untouched last byte again.
; Only the cautious test, all-paths, keeps that strb.

define void @bit_10_of_56(i1 zeroext %flag, ptr %field) {
  %old = load i56, ptr %field, align 4
  %cleared = and i56 %old, -1025
  %wide = zext i1 %flag to i56
  %moved = shl i56 %wide, 10
  %new = or i56 %cleared, %moved
  store i56 %new, ptr %field, align 4
  ret void
}

define void @bit_21_of_56(i1 zeroext %flag, ptr %field) {
  %old = load i56, ptr %field, align 4
  %cleared = and i56 %old, -2097153
  %wide = zext i1 %flag to i56
  %moved = shl i56 %wide, 21
  %new = or i56 %cleared, %moved
  store i56 %new, ptr %field, align 4
  ret void
}

define void @bit_17_of_24(i1 zeroext %flag, ptr %field) {
  %old = load i24, ptr %field, align 4
  %cleared = and i24 %old, -131073
  %wide = zext i1 %flag to i24
  %moved = shl i24 %wide, 17
  %new = or i24 %cleared, %moved
  store i24 %new, ptr %field, align 4
  ret void
}

; SETTINGS: --target armeb
; ASSEMBLY:
;   bit_10_of_56:
;     ldrh r2, [r1, #4]!
;     lsl r2, r2, #8
;     bfi r2, r0, #10, #1
;     lsr r0, r2, #8
;     strh r0, [r1]
;     bx lr
;   bit_21_of_56:
;     ldrh r2, [r1, #4]!
;     lsl r2, r2, #8
;     bfi r2, r0, #21, #1
;     lsr r0, r2, #8
;     strh r0, [r1]
;     bx lr
;   bit_17_of_24:
;     ldrh r2, [r1]
;     lsl r2, r2, #8
;     bic r2, r2, #131072
;     bic r2, r2, #-16777216
;     orr r0, r2, r0, lsl #17
;     lsr r0, r0, #8
;     strh r0, [r1]
;     bx lr

; SETTINGS: --target armeb --set rechain=off
; ASSEMBLY:
;   bit_10_of_56:
;     ldrh r2, [r1, #4]!
;     lsl r2, r2, #8
;     bfi r2, r0, #10, #1
;     lsr r0, r2, #8
;     strh r0, [r1]
;     bx lr
;   bit_21_of_56:
;     ldrh r2, [r1, #4]!
;     lsl r2, r2, #8
;     bfi r2, r0, #21, #1
;     lsr r0, r2, #8
;     strh r0, [r1]
;     bx lr
;   bit_17_of_24:
;     ldrh r2, [r1]
;     lsl r2, r2, #8
;     bic r2, r2, #131072
;     bic r2, r2, #-16777216
;     orr r0, r2, r0, lsl #17
;     lsr r0, r0, #8
;     strh r0, [r1]
;     bx lr

; SETTINGS: --target armeb --set rechain=off --set store-check=all-paths
; ASSEMBLY:
;   bit_10_of_56:
;     push {lr}
;     mov r3, r1
;     ldrh r2, [r3, #4]!
;     lsl r2, r2, #8
;     ldrb r12, [r3, #2]
;     ldr lr, [r1]
;     strb r12, [r3, #2]
;     bfi r2, r0, #10, #1
;     lsr r0, r2, #8
;     strh r0, [r3]
;     str lr, [r1]
;     pop {pc}
;   bit_21_of_56:
;     push {lr}
;     mov r3, r1
;     ldrh r2, [r3, #4]!
;     lsl r2, r2, #8
;     ldrb r12, [r3, #2]
;     ldr lr, [r1]
;     strb r12, [r3, #2]
;     bfi r2, r0, #21, #1
;     lsr r0, r2, #8
;     strh r0, [r3]
;     str lr, [r1]
;     pop {pc}
;   bit_17_of_24:
;     ldrh r2, [r1]
;     lsl r2, r2, #8
;     ldrb r3, [r1, #2]
;     strb r3, [r1, #2]
;     bic r2, r2, #131072
;     bic r2, r2, #-16777216
;     orr r0, r2, r0, lsl #17
;     lsr r0, r0, #8
;     strh r0, [r1]
;     bx lr
