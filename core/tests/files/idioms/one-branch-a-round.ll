; A loop whose exit is not the next block tests for going round first, and so runs one branch a round.

define i32 @first_above_three(ptr %p, i1 %skip) {
entry:
  br i1 %skip, label %done, label %wait
wait:
  %seen = load volatile i32, ptr %p
  %is_above = icmp ugt i32 %seen, 3
  br i1 %is_above, label %done, label %wait
done:
  %found = phi i32 [0, %entry], [%seen, %wait]
  store i32 %found, ptr %p
  ret i32 %found
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   first_above_three:
;     lsls r1, r1, #31
;     beq .LBB0_2
;     movs r1, #0
;   .LBB0_4:
;     str r1, [r0]
;     mov r0, r1
;     bx lr
;   .LBB0_2:
;     ldr r1, [r0]
;     cmp r1, #3
;     bls .LBB0_2
;     b .LBB0_4
