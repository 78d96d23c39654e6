; Loads of neighbouring words become one ldm, in any source order and at any offset.

define i32 @rising(ptr %p) {
  %p0 = getelementptr i8, ptr %p, i32 0
  %v0 = load i32, ptr %p0
  %p1 = getelementptr i8, ptr %p, i32 4
  %v1 = load i32, ptr %p1
  %p2 = getelementptr i8, ptr %p, i32 8
  %v2 = load i32, ptr %p2
  %x = xor i32 %v0, %v1
  %y = sub i32 %x, %v2
  ret i32 %y
}

define i32 @shuffled(ptr %p) {
  %p0 = getelementptr i8, ptr %p, i32 8
  %v0 = load i32, ptr %p0
  %p1 = getelementptr i8, ptr %p, i32 0
  %v1 = load i32, ptr %p1
  %p2 = getelementptr i8, ptr %p, i32 4
  %v2 = load i32, ptr %p2
  %x = xor i32 %v0, %v1
  %y = sub i32 %x, %v2
  ret i32 %y
}

define i32 @falling(ptr %p) {
  %p0 = getelementptr i8, ptr %p, i32 8
  %v0 = load i32, ptr %p0
  %p1 = getelementptr i8, ptr %p, i32 4
  %v1 = load i32, ptr %p1
  %p2 = getelementptr i8, ptr %p, i32 0
  %v2 = load i32, ptr %p2
  %x = xor i32 %v0, %v1
  %y = sub i32 %x, %v2
  ret i32 %y
}

define i32 @far(ptr %p) {
  %p0 = getelementptr i8, ptr %p, i32 48
  %v0 = load i32, ptr %p0
  %p1 = getelementptr i8, ptr %p, i32 40
  %v1 = load i32, ptr %p1
  %p2 = getelementptr i8, ptr %p, i32 44
  %v2 = load i32, ptr %p2
  %x = xor i32 %v0, %v1
  %y = sub i32 %x, %v2
  ret i32 %y
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   rising:
;     ldm r0, {r0, r1, r2}
;     eors r0, r1
;     subs r0, r0, r2
;     bx lr
;   shuffled:
;     ldm r0, {r0, r1, r2}
;     eors r0, r2
;     subs r0, r0, r1
;     bx lr
;   falling:
;     ldm r0, {r0, r1, r2}
;     eors r1, r2
;     subs r0, r1, r0
;     bx lr
;   far:
;     adds r0, #40
;     ldm r0, {r0, r1, r2}
;     eors r0, r2
;     subs r0, r0, r1
;     bx lr

; SETTINGS: --target arm
; ASSEMBLY:
;   rising:
;     ldm r0, {r0, r1, r2}
;     eor r0, r0, r1
;     sub r0, r0, r2
;     bx lr
;   shuffled:
;     ldm r0, {r0, r1, r2}
;     eor r0, r2, r0
;     sub r0, r0, r1
;     bx lr
;   falling:
;     ldm r0, {r0, r1, r2}
;     eor r1, r2, r1
;     sub r0, r1, r0
;     bx lr
;   far:
;     add r2, r0, #40
;     ldm r2, {r0, r1, r2}
;     eor r0, r2, r0
;     sub r0, r0, r1
;     bx lr

; SETTINGS: --target armeb
; ASSEMBLY:
;   rising:
;     ldm r0, {r0, r1, r2}
;     eor r0, r0, r1
;     sub r0, r0, r2
;     bx lr
;   shuffled:
;     ldm r0, {r0, r1, r2}
;     eor r0, r2, r0
;     sub r0, r0, r1
;     bx lr
;   falling:
;     ldm r0, {r0, r1, r2}
;     eor r1, r2, r1
;     sub r0, r1, r0
;     bx lr
;   far:
;     add r2, r0, #40
;     ldm r2, {r0, r1, r2}
;     eor r0, r2, r0
;     sub r0, r0, r1
;     bx lr
