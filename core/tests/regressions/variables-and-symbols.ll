; The bytes of each kind of initialiser, and symbols with awkward names.

%odd = type { i1, i9, i24, i33, i72, i128, float, double, [5 x i8] }

@odd = constant %odd { i1 true, i9 -3, i24 u0x123456, i33 -2, i72 u0x0102030405060708f9, i128 -170141183460469231731687303715884105000, float 1.5, double 0xBFF123456789ABCD, [5 x i8] c"\22\5C\0A\001" }
@packed = global <{ i8, i32, i16, i64, [40 x i8] }> <{ i8 1, i32 -2, i16 0, i64 81985529216486895, [40 x i8] zeroinitializer }>, align 1
@r0 = global i32 10
@sp = internal global i32 11, section "my data"
@eq = private constant i32 12, section "my data"
@"two words" = weak hidden global i32 13
@"\01exact" = protected global i32 14, section ".data.rel"
@BB0_0 = private constant i32 15
@"a\22b" = internal constant i32 16
@0 = private unnamed_addr constant i32 17
@shared = common global i32 0, align 16
@zeroed = global i32 0, section ".bss.mine"
$once = comdat any
@once = linkonce_odr global i32 18, comdat
@absent = extern_weak global i32
@copied = available_externally global i32 1
@inside = alias i32, ptr getelementptr (i8, ptr @packed, i32 1)
@lsl = internal alias i32 (i32), ptr @"$twice"
@llvm.used = appending global [1 x ptr] [ptr @sp], section "llvm.metadata"

@pointers = constant [12 x ptr] [ptr @r0, ptr @sp, ptr @eq, ptr @"two words", ptr @"\01exact", ptr @BB0_0, ptr @"a\22b", ptr @0, ptr @shared, ptr @zeroed, ptr @once, ptr @inside]
@before = constant i32 ptrtoint (ptr getelementptr (i32, ptr @r0, i32 -1) to i32)
@relative = constant [2 x i32] [
  i32 sub (i32 ptrtoint (ptr @r0 to i32), i32 ptrtoint (ptr @relative to i32)),
  i32 sub (i32 ptrtoint (ptr @eq to i32), i32 ptrtoint (ptr @relative to i32))]
@routines = constant [2 x ptr] [ptr @lsl, ptr @pc]

define internal i32 @"$twice"(i32 %x) section ".text.mine" align 16 {
  %y = shl i32 %x, 1
  ret i32 %y
}

define private i32 @pc(i32 %x) comdat($once) {
  %y = xor i32 %x, 5
  ret i32 %y
}

define void @bytes(ptr %out) {
  call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr @odd, i32 72, i1 true)
  %rest = getelementptr i8, ptr %out, i32 72
  call void @llvm.memcpy.p0.p0.i32(ptr %rest, ptr @packed, i32 55, i1 true)
  ret void
}

define void @follow(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr ptr, ptr @pointers, i32 %i
  %pointer = load ptr, ptr %slot
  %value = load i32, ptr %pointer, align 1
  %to = getelementptr i32, ptr %out, i32 %i
  store i32 %value, ptr %to
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 12
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @look_up(i1 %which, i32 %x) {
  %index = zext i1 %which to i32
  %offset = shl i32 %index, 2
  %pointer = call ptr @llvm.load.relative.i32(ptr @relative, i32 %offset)
  %value = load i32, ptr %pointer
  %slot = getelementptr ptr, ptr @routines, i32 %index
  %routine = load ptr, ptr %slot
  %first = call i32 %routine(i32 %value)
  %second = call i32 @lsl(i32 %first)
  %third = call i32 @pc(i32 %second)
  ret i32 %third
}

define i64 @addresses() {
  %before = load volatile i32, ptr @before
  %wide = zext i32 %before to i64
  %own = ptrtoint ptr @r0 to i64
  %distance = sub i64 %own, %wide
  %null = ptrtoint ptr @absent to i64
  %sum = add i64 %distance, %null
  ret i64 %sum
}
