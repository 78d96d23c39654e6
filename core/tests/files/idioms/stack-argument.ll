; An argument on the stack is not spilled to a second slot: there is no str.

declare void @use(i32)

define void @each(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) {
entry:
  call void @use(i32 0)
  br label %rest
rest:
  call void @use(i32 %a)
  call void @use(i32 %b)
  call void @use(i32 %c)
  call void @use(i32 %d)
  call void @use(i32 %e)
  call void @use(i32 %f)
  ret void
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   each:
;     push {r4, r5, r6, r7, lr}
;     sub sp, #4
;     mov r4, r0
;     mov r5, r1
;     mov r6, r2
;     mov r7, r3
;     movs r0, #0
;     bl use
;     mov r0, r4
;     bl use
;     mov r0, r5
;     bl use
;     mov r0, r6
;     bl use
;     mov r0, r7
;     bl use
;     ldr r0, [sp, #24]
;     bl use
;     ldr r0, [sp, #28]
;     bl use
;     add sp, #4
;     pop {r4, r5, r6, r7, pc}
