; A byte that another block has loaded is not extended again.
; A sum may carry into the upper bits, so @summed needs its one uxtb.

define i32 @loaded(ptr %text, i8 zeroext %first, i8 zeroext %stop) {
entry:
  br label %loop
loop:
  %count = phi i32 [0, %entry], [%more, %step]
  %letter = phi i8 [%first, %entry], [%next, %step]
  %is_end = icmp ule i8 %letter, %stop
  br i1 %is_end, label %done, label %step
step:
  %address = getelementptr i8, ptr %text, i32 %count
  %next = load i8, ptr %address
  %more = add i32 %count, 1
  br label %loop
done:
  ret i32 %count
}

define i32 @summed(ptr %text, i8 zeroext %first, i8 zeroext %stop) {
entry:
  br label %loop
loop:
  %count = phi i32 [0, %entry], [%more, %step]
  %letter = phi i8 [%first, %entry], [%next, %step]
  %is_end = icmp ule i8 %letter, %stop
  br i1 %is_end, label %done, label %step
step:
  %address = getelementptr i8, ptr %text, i32 %count
  %next = add i8 %letter, 77
  %more = add i32 %count, 1
  br label %loop
done:
  ret i32 %count
}

; SETTINGS: --target thumb1
; ASSEMBLY:
;   loaded:
;     movs r3, #0
;   .LBB0_1:
;     cmp r1, r2
;     bls .LBB0_3
;     ldrb r1, [r0, r3]
;     adds r3, r3, #1
;     b .LBB0_1
;   .LBB0_3:
;     mov r0, r3
;     bx lr
;   summed:
;     movs r0, #0
;   .LBB1_1:
;     uxtb r3, r1
;     cmp r3, r2
;     bls .LBB1_3
;     adds r1, #77
;     adds r0, r0, #1
;     b .LBB1_1
;   .LBB1_3:
;     bx lr

; SETTINGS: --target arm
; ASSEMBLY:
;   loaded:
;     mov r3, #0
;   .LBB0_1:
;     cmp r1, r2
;     movls r0, r3
;     bxls lr
;     ldrb r1, [r0, r3]
;     add r3, r3, #1
;     b .LBB0_1
;   summed:
;     mov r0, #0
;   .LBB1_1:
;     uxtb r3, r1
;     cmp r3, r2
;     bxls lr
;     add r1, r1, #77
;     add r0, r0, #1
;     b .LBB1_1
