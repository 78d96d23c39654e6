; A short arm runs conditionally on ARM, but `udf` has no room for a condition. So this arm keeps its branch.

define i32 @checked(i32 %x) {
  %bad = icmp eq i32 %x, 5
  br i1 %bad, label %stop, label %done
stop:
  call void @llvm.trap()
  br label %done
done:
  ret i32 %x
}

; SETTINGS: --target arm
; ASSEMBLY:
;   checked:
;     cmp r0, #5
;     bxne lr
;     udf #65006
;     bx lr
