; Setting one bit of a field of odd width does not store its untouched last byte again.
; Only the cautious test, all-paths, keeps that strb.

define void @bit_3_of_24(i1 zeroext %flag, ptr %field) {
  %old = load i24, ptr %field, align 4
  %cleared = and i24 %old, -9
  %wide = zext i1 %flag to i24
  %moved = shl i24 %wide, 3
  %new = or i24 %cleared, %moved
  store i24 %new, ptr %field, align 4
  ret void
}

define void @bit_35_of_56(i1 zeroext %flag, ptr %field) {
  %old = load i56, ptr %field, align 4
  %cleared = and i56 %old, -34359738369
  %wide = zext i1 %flag to i56
  %moved = shl i56 %wide, 35
  %new = or i56 %cleared, %moved
  store i56 %new, ptr %field, align 4
  ret void
}

; SETTINGS: --target arm
; ASSEMBLY:
;   bit_3_of_24:
;     ldrh r2, [r1]
;     bic r2, r2, #8
;     bic r2, r2, #-16777216
;     orr r0, r2, r0, lsl #3
;     strh r0, [r1]
;     bx lr
;   bit_35_of_56:
;     ldrh r2, [r1, #4]!
;     bic r2, r2, #8
;     bic r2, r2, #-16777216
;     orr r0, r2, r0, lsl #3
;     strh r0, [r1]
;     bx lr

; SETTINGS: --target arm --set rechain=off
; ASSEMBLY:
;   bit_3_of_24:
;     ldrh r2, [r1]
;     bic r2, r2, #8
;     bic r2, r2, #-16777216
;     orr r0, r2, r0, lsl #3
;     strh r0, [r1]
;     bx lr
;   bit_35_of_56:
;     ldrh r2, [r1, #4]!
;     bic r2, r2, #8
;     bic r2, r2, #-16777216
;     orr r0, r2, r0, lsl #3
;     strh r0, [r1]
;     bx lr

; SETTINGS: --target arm --set rechain=off --set store-check=all-paths
; ASSEMBLY:
;   bit_3_of_24:
;     ldrb r2, [r1, #2]
;     ldrh r3, [r1]
;     bic r3, r3, #8
;     bic r3, r3, #-16777216
;     orr r0, r3, r0, lsl #3
;     strh r0, [r1]
;     strb r2, [r1, #2]
;     bx lr
;   bit_35_of_56:
;     push {lr}
;     ldr r2, [r1]
;     mov r12, r1
;     ldrh r3, [r12, #4]!
;     ldrb lr, [r12, #2]
;     str r2, [r1]
;     bic r1, r3, #8
;     bic r1, r1, #-16777216
;     orr r0, r1, r0, lsl #3
;     strh r0, [r12]
;     strb lr, [r12, #2]
;     pop {pc}
