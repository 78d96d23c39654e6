; The order of visits
;
; Two of these loads end up as
; post-increments. Set worklist-order to
; users-first: the adds fold before the
; loads are visited, and one ldm is left.

declare void @llvm.va_start.p0(ptr)

define void @keep(i64 %a, i64 %b, ...) {
  %list = alloca ptr
  %red = alloca i32
  %green = alloca i32
  %blue = alloca i32
  call void @llvm.va_start.p0(ptr %list)
  %r = va_arg ptr %list, i32
  store i32 %r, ptr %red
  %g = va_arg ptr %list, i32
  store i32 %g, ptr %green
  %u = va_arg ptr %list, i32
  store i32 %u, ptr %blue
  ret void
}
