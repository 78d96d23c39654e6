; Two sums, one set of flags
;
; The sums share their low half, so both
; high halves want the same carry. Watch
; sched on Thumb1, and then on ARM.

define i64 @both(i64 %a) {
  %near = add i64 %a, 5
  %far = add i64 %a, 12884901893
  %r = and i64 %near, %far
  ret i64 %r
}
