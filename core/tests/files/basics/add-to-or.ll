; An offset below the alignment of its slot cannot carry, so the add becomes an or.

declare void @fill(i32, ptr)

define void @field(i32 %n) {
  %record = alloca [40 x i8], align 8
  %field = getelementptr i8, ptr %record, i32 6
  call void @fill(i32 %n, ptr %field)
  ret void
}

; SETTINGS: --target arm
; STEPS: add-to-or
;   combine1        rewrite add-to-or: Stack slot 0 is promised to be aligned to 8 bytes. The bits of FrameIndex:i32<0> are ?×29 000, and those of 6 are 0×29 110. No bit can be set in both. t5 is replaced by t17.
; ASSEMBLY:
;   field:
;     push {lr}
;     sub sp, sp, #44
;     mov r1, sp
;     orr r1, r1, #6
;     bl fill
;     add sp, sp, #44
;     pop {pc}

; SETTINGS: --target arm --set add-to-or=off
; ASSEMBLY:
;   field:
;     push {lr}
;     sub sp, sp, #44
;     add r1, sp, #6
;     bl fill
;     add sp, sp, #44
;     pop {pc}
