; Idioms that LLVM has a node for get that node here too, at a narrow width, in a word and across two.

@total = global i32 0

define i16 @distance(i16 %a, i16 %b) {
  %x = sext i16 %a to i32
  %y = sext i16 %b to i32
  %difference = sub i32 %x, %y
  %size = call i32 @llvm.abs.i32(i32 %difference, i1 false)
  %r = trunc i32 %size to i16
  ret i16 %r
}

define i64 @parity(i64 %a) {
  %ones = call i64 @llvm.ctpop.i64(i64 %a)
  %r = and i64 %ones, 1
  ret i64 %r
}

define i24 @turn(i24 %a, i24 %n) {
  %r = call i24 @llvm.fshl.i24(i24 %a, i24 %a, i24 %n)
  ret i24 %r
}

define void @tally(i32 %a, i32 %b) {
  %zeros = call i32 @llvm.cttz.i32(i32 %a, i1 true)
  %is_less = icmp ult i32 %zeros, %b
  %r = select i1 %is_less, i32 %zeros, i32 %a
  store i32 %r, ptr @total
  ret void
}

declare i32 @llvm.abs.i32(i32, i1)
declare i64 @llvm.ctpop.i64(i64)
declare i24 @llvm.fshl.i24(i24, i24, i24)
declare i32 @llvm.cttz.i32(i32, i1)

; SETTINGS: --target thumb1
; STEPS: narrow-distance form-parity form-select-cc count-zero-too lower-global-address
;   combine1        rewrite narrow-distance: t10 matches `(abs (sub (sign_extend x) (sign_extend y)))`. Here `x` is t3 and `y` is t6. `width_of(x) == width_of(y)` holds. It becomes `(zero_extend (abds x y))`. t10 is replaced by t17.
;   combine1        rewrite form-parity: t8 matches `(and count@(ctpop x) 1)`. Here `count` is t6 and `x` is t5. `one_use(count)` holds. It becomes `(parity x)`. t8 is replaced by t18.
;   combine1        rewrite form-select-cc: The condition of t8 is the comparison t7. t8 is replaced by t13.
;   legalize        rewrite lower-global-address: The action for GlobalAddress on i32 is custom. t9 is replaced by t19.
;   legalize        rewrite count-zero-too: The action for cttz_zero_undef on i32 is expand. t5 is replaced by t20.

; SETTINGS: --target armeb
; STEPS: distance-by-subtracting lower-abs parity-by-folding
;   legalize        rewrite distance-by-subtracting: The action for abds on i32 is expand. t21 is replaced by t26.
;   legalize        rewrite lower-abs: The action for abs on i32 is custom. t26 is replaced by t31.
;   legalize        rewrite parity-by-folding: The action for parity on i32 is expand. t20 is replaced by t37.
