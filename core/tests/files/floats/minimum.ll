; A NaN wins, and -0.0 is less than 0.0. No library routine does both.

define float @least(float %a, float %b) {
  %least = call float @llvm.minimum.f32(float %a, float %b)
  ret float %least
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   least:
;     asrs r2, r0, #31
;     lsrs r2, r2, #1
;     eors r2, r0
;     asrs r3, r1, #31
;     lsrs r3, r3, #1
;     eors r3, r1
;     cmp r2, r3
;     mov r2, r0
;     blt .LBB0_6
;     mov r2, r1
;   .LBB0_6:
;     movs r3, #255
;     lsls r3, r3, #23
;     lsls r1, r1, #1
;     lsrs r1, r1, #1
;     cmp r3, r1
;     mov r1, r3
;     sbcs r1, r3
;     lsls r0, r0, #1
;     lsrs r0, r0, #1
;     cmp r3, r0
;     sbcs r3, r3
;     rsbs r0, r3, #0
;     rsbs r1, r1, #0
;     orrs r0, r1
;     beq .LBB0_3
;     ldr r2, .LCPI0_0
;   .LBB0_3:
;     mov r0, r2
;     bx lr
;   .LCPI0_0:
;     .long 2143289344
