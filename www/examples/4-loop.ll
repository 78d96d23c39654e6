; A loop
;
; Each block gets a DAG of its own.
; Choose one above the graph.

define i32 @total(ptr %p, i32 %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %done, label %loop

loop:
  %at = phi ptr [%p, %entry], [%on, %loop]
  %i = phi i32 [%n, %entry], [%j, %loop]
  %s = phi i32 [0, %entry], [%t, %loop]
  %v = load i32, ptr %at
  %t = add i32 %s, %v
  %on = getelementptr i32, ptr %at, i32 1
  %j = sub i32 %i, 1
  %end = icmp eq i32 %j, 0
  br i1 %end, label %done, label %loop

done:
  %r = phi i32 [0, %entry], [%t, %loop]
  ret i32 %r
}
