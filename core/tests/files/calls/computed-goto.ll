; The addresses of blocks come from a table in memory.

@places = constant [2 x ptr] [ptr blockaddress(@choose, %even), ptr blockaddress(@choose, %odd)]

define i32 @choose(i32 %n) {
entry:
  %bit = and i32 %n, 1
  %entry.address = getelementptr ptr, ptr @places, i32 %bit
  %place = load ptr, ptr %entry.address
  indirectbr ptr %place, [label %even, label %odd]
even:
  ret i32 20
odd:
  ret i32 30
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   choose:
;   .LBB0_0:
;     lsls r0, r0, #31
;     lsrs r0, r0, #29
;     ldr r1, .LCPI0_0
;     ldr r0, [r1, r0]
;     mov pc, r0
;   .LBB0_1:
;   .Lblock.address.0:
;     movs r0, #20
;     bx lr
;   .LBB0_2:
;   .Lblock.address.1:
;     movs r0, #30
;     bx lr
;   .LCPI0_0:
;     .long places
;   places:
;     .long .Lblock.address.0
;     .long .Lblock.address.1

; SETTINGS: --target arm
; ASSEMBLY:
;   choose:
;   .LBB0_0:
;     and r0, r0, #1
;     movw r1, :lower16:places
;     movt r1, :upper16:places
;     ldr r0, [r1, r0, lsl #2]
;     bx r0
;   .LBB0_1:
;   .Lblock.address.0:
;     mov r0, #20
;     bx lr
;   .LBB0_2:
;   .Lblock.address.1:
;     mov r0, #30
;     bx lr
;   places:
;     .long .Lblock.address.0
;     .long .Lblock.address.1
