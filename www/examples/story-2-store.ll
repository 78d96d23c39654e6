; A store that changes nothing
;
; The store puts back what was just read,
; so it goes. Set store-check to
; all-paths, and the other load saves it.
; rechain is off, to keep that load in
; the way.

define i16 @touch(ptr %from, ptr %cell) {
  %old = load i16, ptr %cell
  %other = load i16, ptr %from
  store i16 %old, ptr %cell
  %r = add i16 %other, 2
  ret i16 %r
}
