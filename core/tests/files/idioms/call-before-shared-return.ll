; A call whose result is returned through a shared block is a jump, and nothing is pushed.
; @keeps returns something else, so it must come back from its call.

declare i32 @other(i32)

define i32 @passes(i32 %a, i1 %asks) {
entry:
  br i1 %asks, label %ask, label %done
ask:
  %answer = tail call i32 @other(i32 %a)
  br label %done
done:
  %result = phi i32 [7, %entry], [%answer, %ask]
  ret i32 %result
}

define i32 @keeps(i32 %a, i1 %asks) {
entry:
  br i1 %asks, label %ask, label %done
ask:
  %answer = tail call i32 @other(i32 %a)
  br label %done
done:
  %result = phi i32 [7, %entry], [%a, %ask]
  ret i32 %result
}

; SETTINGS: --target arm
; ASSEMBLY:
;   passes:
;     tst r1, #1
;     bne other
;     mov r0, #7
;     bx lr
;   keeps:
;     push {r4, lr}
;     mov r4, r0
;     tst r1, #1
;     moveq r4, #7
;     blne other
;     mov r0, r4
;     pop {r4, pc}
