; A NaN that folding makes is quiet, and is the same on every host. A sign operation changes only the sign, even of a
; signalling NaN.

define float @zero_by_zero() {
  %nan = fdiv float 0.0, 0.0
  ret float %nan
}

define float @negated_signalling() {
  %nan = bitcast i32 2139095041 to float
  %negated = fneg float %nan
  ret float %negated
}

define float @minimum_keeps_nan() {
  %nan = call float @llvm.minimum.f32(float 0x7FF8000000000000, float 1.0)
  ret float %nan
}

define float @minnum_drops_nan() {
  %one = call float @llvm.minnum.f32(float 0x7FF8000000000000, float 1.0)
  ret float %one
}

define i32 @saturated_nan() {
  %zero = call i32 @llvm.fptosi.sat.i32.f32(float 0x7FF8000000000000)
  ret i32 %zero
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   zero_by_zero:
;     ldr r0, .LCPI0_0
;     bx lr
;   .LCPI0_0:
;     .long 2143289344
;   negated_signalling:
;     ldr r0, .LCPI1_0
;     bx lr
;   .LCPI1_0:
;     .long -8388607
;   minimum_keeps_nan:
;     ldr r0, .LCPI2_0
;     bx lr
;   .LCPI2_0:
;     .long 2143289344
;   minnum_drops_nan:
;     movs r0, #127
;     lsls r0, r0, #23
;     bx lr
;   saturated_nan:
;     movs r0, #0
;     bx lr
