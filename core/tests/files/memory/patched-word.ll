; A word with one of its own bytes put back is one load. The step names each old load once.

define i32 @patched(ptr %p) {
  %word = load i32, ptr %p, align 4
  %at = getelementptr i8, ptr %p, i32 1
  %byte = load i8, ptr %at
  %outer = and i32 %word, u0xffff00ff
  %wide = zext i8 %byte to i32
  %inner = shl i32 %wide, 8
  %both = or i32 %outer, %inner
  ret i32 %both
}

; SETTINGS: --target arm
; STEPS: merge-loads
;   combine1        rewrite merge-loads: t13 joins the 4 neighbouring bytes that t4 and t7 load. t13 is replaced by t4.
; ASSEMBLY:
;   patched:
;     ldr r0, [r0]
;     bx lr
