; Reading a table
;
; Edit this, or paste the output of
;   clang --target=thumbv6m-none-eabi
;     -O1 -S -emit-llvm file.c

define i32 @next(ptr %table, i32 %i) {
  %j = add i32 1, %i
  %at = getelementptr i32, ptr %table, i32 %j
  %v = load i32, ptr %at
  %w = mul i32 %v, 8
  ret i32 %w
}
