; A bit cast goes as if through memory, so the first lane is the low half of a word in only one byte order.

define i16 @first_lane(i32 %word) {
  %halves = bitcast i32 %word to <2 x i16>
  %first = extractelement <2 x i16> %halves, i32 0
  ret i16 %first
}

define i16 @of_constants() {
  ret i16 extractelement (<2 x i16> bitcast (<1 x i32> <i32 65538> to <2 x i16>), i32 0)
}

; SETTINGS: --target arm
; ASSEMBLY:
;   first_lane:
;     bx lr
;   of_constants:
;     movw r0, #2
;     movt r0, #1
;     bx lr

; SETTINGS: --target armeb
; ASSEMBLY:
;   first_lane:
;     lsr r0, r0, #16
;     bx lr
;   of_constants:
;     mov r0, #1
;     bx lr
