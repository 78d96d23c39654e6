; The address of a callee keeps out of the registers of its arguments, so it needs no mov.

define void @release(ptr %pool, ptr %block) {
  %routine = load ptr, ptr %pool
  %at = getelementptr i8, ptr %pool, i32 4
  %owner = load ptr, ptr %at
  call void %routine(ptr %owner, ptr %block, i32 1)
  ret void
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   release:
;     push {r7, lr}
;     ldr r3, [r0]
;     ldr r0, [r0, #4]
;     movs r2, #1
;     blx r3
;     pop {r7, pc}
