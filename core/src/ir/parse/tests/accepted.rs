use expect_test::expect;

use super::listing::listing;
use crate::ir;

const CLEAN: &str = "\
@text = constant [3 x i8] c\"a;\\00\"
define i32 @sum(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @tick() nounwind
  %next = add nuw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %i
}
declare void @tick()
";

#[test]
fn text_as_people_save_and_paste_it_reads_the_same() {
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', " ; note\r"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace(' ', "\u{a0}"),
        CLEAN.replace('\n', "  \t\n\n"),
        CLEAN.replace('\n', " ; größer 😀 \"\n"),
        CLEAN.replace('\n', " /* a\n * b */\n"),
        CLEAN.replace('\n', " "),
        CLEAN.trim_end().into(),
        CLEAN.replace("%next", "%\"n\\65xt\"").replace("loop:", "\"loop\":").replace("@sum", "@\"sum\""),
    ];
    for variant in variants {
        assert_eq!(listing(&variant), listing(CLEAN), "{variant}");
    }
}

#[test]
fn a_module_may_be_empty() {
    assert_eq!(listing(""), "");
    assert_eq!(listing("; nothing yet"), "");
}

#[test]
fn what_does_not_affect_the_code_is_skipped() {
    let noisy = r#"
        source_filename = "a.c"
        $f = comdat any
        declare !dbg !3 <4 x float> @unused(double, ptr byval(%never), metadata) #9
        declare ghccc void @foreign(ptr swiftself)
        @local = external thread_local global float
        %never = type opaque
        define dso_local noundef range(i32 0, 9) i32 @f(ptr nocapture some_new(thing: 1) "key"="value" %p)
            local_unnamed_addr #0 #7 memory(argmem: read) comdat personality ptr @foreign !dbg !1 {
            #dbg_value(ptr %p, !2, !DIExpression(DW_OP_plus_uconst, 4), !3)
          call void @llvm.dbg.value(metadata !DIArgList(ptr %p), metadata !2, metadata !DIExpression()), !dbg !3
          call void @llvm.lifetime.start.p0(i64 4, ptr %p)
          call void @llvm.assume(i1 true) [ "align"(ptr %p, i32 4) ]
          %x = load i32, ptr %p, align 4, !range !{i32 0, i32 9}, !noundef !2
          ret i32 %x, !dbg !3
          uselistorder ptr %p, { 1, 0 }
        }
        attributes #0 = { nounwind alignstack=8 "frame-pointer"="all" brand_new(1, 2) }
        !llvm.ident = !{!1}
        !1 = distinct !DISubprogram(name: "f", flags: DIFlagA | DIFlagB, type: !2)
        !2 = !{!"text", null}
        ^0 = module: (path: "a.o", hash: (0, 0))"#;
    assert_eq!(listing(noisy), listing("define i32 @f(ptr %p) { %x = load i32, ptr %p  ret i32 %x }"));
}

#[test]
fn typed_pointers_read_as_opaque_ones() {
    let typed = "
        %node = type { i8, %list (%node*)*, [2 x %node]* }
        %list = type { %node }
        @head = external global %list
        define i8* @f(%node* %n) {
          %p = getelementptr inbounds %node, %node* %n, i32 1, i32 2
          %r = call i8* (i32, ...) bitcast (%list* @head to i8* (i32, ...)*)(i32 1, [2 x %node]** %p)
          ret i8* %r
        }";
    expect![[r#"
        f(%n)
        0:
          %p = Address +20 scales [] %n
          %r = Call head+0(i32 1, %p)
          ret %r
    "#]]
    .assert_eq(&listing(typed));
}

#[test]
fn what_has_no_name_is_numbered() {
    let source = "
        @0 = private global i8 u0xff
        define i8 @f(i8, i8 %1) {
          add i8 %0, s0x5
          br label %4
          %9 = or disjoint i8 %3, 300
          %\"9\" = load i8, ptr @0
          ret i8 %9
        }";
    expect![[r#"
        .L__unnamed_1: 1 bytes, align 1, [(0, Int(i8 -1))]
        f(%0, %1)
        2:
          %3 = Add %0, i8 -3
          go 4
        4:
          %9 = Or disjoint %3, i8 44
          %9 = Load align 1 volatile false .L__unnamed_1+0
          ret %9
    "#]]
    .assert_eq(&listing(source));
}

#[test]
fn addresses_members_and_slots_become_numbers() {
    let source = "
        %pair = type { i8, [3 x i64], float }
        define i16 @f(ptr %p, i64 %i, { i8, [2 x { i1, i16 }] } %v) {
          %fixed = alloca %pair, i32 2
          %sized = alloca i16, i64 %i, align 32
          %a = getelementptr inbounds nuw %pair, ptr %p, i64 %i, i32 1, i8 -1
          %b = getelementptr [0 x {}], ptr %p, i32 0, i64 %i
          %n = ptrtoint ptr %a to i64
          %m = extractvalue { i8, [2 x { i1, i16 }] } %v, 1, 1, 1
          %w = insertvalue { i8, [2 x { i1, i16 }] } zeroinitializer, { i1, i16 } { i1 true, i16 poison }, 1, 0
          store volatile i64 %n, ptr %b
          br label %later
        later:
          %each_time = alloca i8
          ret i16 %m
        }";
    expect![[r#"
        f(%p, %i, %v)
        0:
          %fixed = Alloca 80 align 8
          %sized = Alloca 2 align 32 %i
          %a = Address +0 scales [40] %p, %i
          %b = Address +0 scales [] %p
          %n = ZExt %a
          %m = Extract 4..5 %v
          %w = Insert 1..3 {i8 0, i1 0, i16 0, i1 0, i16 0}, {i1 -1, undef}
          Store align 8 volatile true %n, %b
          go later
        later:
          %each_time = Alloca 1 align 1 i32 1
          ret %m
    "#]]
    .assert_eq(&listing(source));
}

#[test]
fn a_constant_expression_is_folded_or_becomes_instructions() {
    let source = "
        @g = external global [8 x i32]
        define { i8, i32 } @f() {
        entry:
          store i32 ptrtoint (ptr getelementptr ([8 x i32], ptr @g, i32 0, i32 3) to i32), ptr inttoptr (i64 8 to ptr)
          store i32 mul (i32 ptrtoint (ptr getelementptr (i64, ptr null, i32 1) to i32), i32 3), ptr @g
          br label %next
        next:
          %x = phi i32 [ select (i1 icmp eq (ptr @g, ptr null), i32 1, i32 2), %entry ]
          ret { i8, i32 } { i8 ptrtoint (ptr @g to i8), i32 7 }
        }";
    expect![[r#"
        f()
        entry:
          Store align 4 volatile false g+12, i32 8
          Store align 4 volatile false i32 24, g+0
          %implied.6 = Eq g+0, i32 0
          %implied.9 = Select %implied.6, i32 1, i32 2
          go next
        next:
          %x = phi %implied.9 from entry
          %implied.13 = Trunc g+0
          %implied.14 = Insert 0..1 {undef, i32 7}, %implied.13
          ret %implied.14
    "#]]
    .assert_eq(&listing(source));
}

#[test]
fn a_call_takes_attributes_from_a_declaration_of_its_own_type() {
    let source = "
        declare signext i8 @g(i8 zeroext, ptr byval([5 x i16]), ptr sret(i64))
        define void @f(ptr byval(i32) align 8 %p) {
          %a = tail call fastcc i8 @g(i8 1, ptr align 4 %p, ptr %p)
          %b = notail call arm_aapcscc i8 @g(i8 1)
          ret void
        }";
    expect![[r#"
        f(byval(4, align 8) %p)
        0:
          %a = tail Call signext g+0(zeroext i8 1, byval(10, align 4) %p, sret %p)
          %b = Call g+0(i8 1)
          ret
    "#]]
    .assert_eq(&listing(source));
}

#[test]
fn intrinsics_need_no_declaration() {
    let source = "
        define void @f(ptr %p, i32 %x) {
          call void @llvm.memmove.p0i8.p0s_struct.a.bs.i64(ptr align 8 %p, ptr %p, i64 9, i1 true)
          call void @llvm.memset.inline.p0.i32(ptr align 2 %p, i8 0, i32 %x, i1 false)
          %a = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
          %b = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 %a)
          %c = call i32 @llvm.expect.with.probability.i32(i32 %x, i32 1, double 0.5)
          %d = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
          %e = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 false, i1 true, i1 false)
          %g = call ptr @llvm.load.relative.i32(ptr %p, i32 %x)
          %h = call i2 @llvm.scmp.i2.i32(i32 %x, i32 0)
          ret void
        }";
    expect![[r#"
        f(%p, %x)
        0:
          MemCopy { may_overlap: true, destination_align: 8, source_align: 1, volatile: true, inline: false } %p, %p, i64 9
          MemSet { align: 2, volatile: false, inline: true } %p, i8 0, %x
          %a = Ctlz { zero_is_poison: true } %x
          %b = UMulOverflow %x, %a
          %c = Copy %x
          %implied.11 = Trunc i64 -8
          %d = And %p, %implied.11
          %e = Copy i32 -1
          %implied.18 = Address +0 scales [1] %p, %x
          %implied.19 = Load align 4 volatile false %implied.18
          %g = Address +0 scales [1] %p, %implied.19
          %h = SCmp %x, i32 0
          ret
    "#]].assert_eq(&listing(source));
}

#[test]
fn initialisers_are_compact_and_keep_relocations() {
    let source = r#"
        @huge = global [2000000000 x i8] zeroinitializer
        @mixed = global { i8, float, [2 x i8], i64 } { i8 0, float 1.0, [2 x i8] c"\5C\\", i64 ptrtoint (ptr @huge to i64) }
        @relative = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @inner to i64), i64 ptrtoint (ptr @relative to i64)) to i32)
        @outer = alias i8, getelementptr (i8, ptr @inner, i32 2)
        @inner = alias i8, ptr getelementptr (i8, ptr @huge, i32 5)"#;
    expect![[r#"
        huge: 2000000000 bytes, align 16, []
        mixed: 24 bytes, align 16, [(4, Int(i32 1065353216)), (8, Bytes([92, 92])), (16, Address { symbol: SymbolId(0), minus: None, offset: 0, bytes: 8 })]
        relative: 4 bytes, align 4, [(0, Address { symbol: SymbolId(4), minus: Some(SymbolId(2)), offset: 0, bytes: 4 })]
        outer = huge+7
        inner = huge+5
    "#]].assert_eq(&listing(source));
}

#[test]
fn a_resume_that_cannot_run_is_as_good_as_unreachable() {
    let with = |terminator| listing(&format!("define void @f() {{ ret void  cleanup: {terminator} }}"));
    assert_eq!(with("resume { ptr, i32 } poison"), with("unreachable"));
}

#[test]
fn one_bad_function_leaves_the_others() {
    let source = "
        define float @real(float %x) { ret float %x }
        define void @unclosed() { ret void
        define void @good() { ret void }";
    expect![[r#"
        real(%x)
        0:
          ret %x
        unclosed: expected `}` after this
        good()
        0:
          ret
    "#]]
    .assert_eq(&listing(source));
}

#[test]
fn the_module_s_own_target_and_function_attributes_are_noted() {
    let source = r#"
        target triple = "x86_64-linux-gnu"
        define void @f() #1 align 16 { ret void }
        attributes #1 = { minsize "no-realign-stack" "target-cpu"="znver3" }"#;
    let module = ir::parse(source).unwrap();
    let (_, function) = module.functions().next().unwrap();
    assert_eq!((function.no_realign_stack, function.code_align), (true, 16));
    assert_eq!(&*function.attribute("target-cpu").unwrap().value, "znver3");
    assert_eq!(module.made_for.triple.unwrap().0.architecture(), "x86_64");
    assert!(module.made_for.data_layout.is_none());
}
