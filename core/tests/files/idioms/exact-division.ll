; An exact division needs no library call.

define i32 @signed(i16 %n) {
  %wide = sext i16 %n to i32
  %bytes = mul i32 %wide, 36
  %count = sdiv exact i32 %bytes, 12
  ret i32 %count
}

define i32 @negative(i16 %n) {
  %wide = sext i16 %n to i32
  %bytes = mul i32 %wide, -120
  %count = sdiv exact i32 %bytes, -40
  ret i32 %count
}

define i32 @unsigned(i16 %n) {
  %wide = zext i16 %n to i32
  %bytes = mul i32 %wide, 168
  %count = udiv exact i32 %bytes, 56
  ret i32 %count
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   signed:
;     sxth r0, r0
;     movs r1, #36
;     muls r0, r1, r0
;     asrs r0, r0, #2
;     ldr r1, .LCPI0_0
;     muls r0, r1, r0
;     bx lr
;   .LCPI0_0:
;     .long -1431655765
;   negative:
;     sxth r0, r0
;     movs r1, #119
;     mvns r1, r1
;     muls r0, r1, r0
;     asrs r0, r0, #3
;     ldr r1, .LCPI1_0
;     muls r0, r1, r0
;     bx lr
;   .LCPI1_0:
;     .long 858993459
;   unsigned:
;     uxth r0, r0
;     movs r1, #168
;     muls r0, r1, r0
;     lsrs r0, r0, #3
;     ldr r1, .LCPI2_0
;     muls r0, r1, r0
;     bx lr
;   .LCPI2_0:
;     .long -1227133513
