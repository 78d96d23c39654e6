; Casts that keep the stored bits do not hide that they were just loaded, so the store goes.

define i32 @marked(ptr %p) {
  %byte = load i8, ptr %p
  %word = zext i8 %byte to i32
  %marked = or i32 %word, 4096
  %same = trunc i32 %marked to i8
  store i8 %same, ptr %p
  ret i32 %marked
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   marked:
;     ldrb r0, [r0]
;     movs r1, #1
;     lsls r1, r1, #12
;     adds r0, r0, r1
;     bx lr

; SETTINGS: --target arm
; ASSEMBLY:
;   marked:
;     ldrb r0, [r0]
;     orr r0, r0, #4096
;     bx lr

; SETTINGS: --target armeb
; ASSEMBLY:
;   marked:
;     ldrb r0, [r0]
;     orr r0, r0, #4096
;     bx lr
