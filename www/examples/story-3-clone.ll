; Cloning to keep the flags
;
; Both sums need the carry out of their
; shared middle word, and Thumb1 has one
; carry flag. The scheduler computes it
; twice. Set clone to never, and it saves
; the flags with mrs instead.

define i96 @apart(i96 %n) {
  %low = add i96 %n, 7
  %high = add i96 %n, 55340232221128654855
  %r = and i96 %low, %high
  ret i96 %r
}
