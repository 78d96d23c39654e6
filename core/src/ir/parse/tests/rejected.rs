use crate::ir::{self, Symbol, SymbolKind, limits};
use crate::support::error::Error;
use crate::trace::Recorder;

fn first_error(source: &str) -> Option<Error> {
    let error_of = |symbol: Symbol| match symbol.kind {
        SymbolKind::Function(function) => function.body.err(),
        SymbolKind::Refused(error) => Some(*error),
        _ => None,
    };
    ir::parse(source).map_or_else(Some, |module| module.symbols.into_iter().find_map(error_of))
}

/// In `marked`, `«` and `»` enclose the place of the error.
#[track_caller]
fn check(marked: &str, message: &str) {
    let source = marked.replace(['«', '»'], "");
    let error = first_error(&source).unwrap_or_else(|| panic!("accepted: {source}"));
    let span = error.span.unwrap();
    let (start, end) = (span.start as usize, span.end as usize);
    assert_eq!(format!("{}«{}»{}", &source[..start], &source[start..end], &source[end..]), marked, "{error}");
    assert!(error.message.contains(message), "{marked}: {error}");
}

#[track_caller]
fn check_bodies(table: &[(&str, &str)]) {
    for (body, message) in table {
        check(&format!("define void @f(i32 %x, ptr %p) {{\n{body}\nret void\n}}"), message);
    }
}

#[test]
fn what_is_out_of_scope_is_named() {
    check_bodies(&[
        ("%y = sitofp i32 %x to «half»", "floating-point type (`half`)"),
        ("%y = load «{ i8, fp128 }», ptr %p", "floating-point type (`fp128`)"),
        ("%y = alloca «<vscale x 4 x i8>»", "a scalable vector"),
        ("«invoke» void %p() to label %a unwind label %b", "exception handling"),
        ("«resume» { ptr, i32 } undef", "exception handling (`resume`)"),
        ("«callbr» void asm \"\", \"!i\"() to label %a [label %b]", "jumps to a label"),
        ("call «cc 10» void %p()", "calling convention (`cc 10`)"),
        ("call void %p(ptr «swiftself» %p)", "`swiftself`"),
        ("call void %p() «[» \"kcfi\"(i32 1) ]", "an operand bundle"),
        ("call void «@llvm.arm.dbg»(i32 15)", "a target intrinsic (`llvm.arm.dbg`)"),
        ("%y = call i32 «@llvm.read_register.i32»(metadata !0)", "this intrinsic"),
        ("call void «@llvm.memset.element.unordered.atomic.p0.i32»(ptr %p, i8 0, i32 4, i32 4)", "this intrinsic"),
    ]);
    check("define «arm_apcscc» void @f() { ret void }", "calling convention");
    check("define void @f() #0 { unreachable } attributes #0 = { «naked» }", "`naked`");
    check("@t = «thread_local»(localexec) global i32 0", "thread-local");
    check("@t = external thread_local global i32 define ptr @f() { ret ptr «@t» }", "thread-local");
    check("@i = «ifunc» void (), ptr @f", "load time");
}

#[test]
fn slips_of_syntax_are_pointed_at() {
    check_bodies(&[
        ("%y = «addd» i32 %x, 1", "expected an instruction, found `addd`"),
        ("call void %p()\n«stor» i32 1, ptr %p", "expected an instruction"),
        ("%y = add «%x», 1", "no type is named `%x`"),
        ("%y = add i32 %x «1»", "expected `,`"),
        ("%y = add i32 %x,\n«%z» = add i32 1, 2", "expected an operand"),
        ("%y = add i32 %x, «i32» 1", "expected a value of type `i32`"),
        ("%y = add i32 %x, «0x10»", "expected a value"),
        ("%y = icmp «lt» i32 %x, 1", "expected a comparison"),
        ("store i32 1, ptr %p, align «3»", "power of two"),
        ("«%y» = store i32 1, ptr %p", "gives no value"),
        ("%y = add «i0» 0, 0", "from 1 to 512 bits"),
        ("%y = add i32 %x, 1\n«next:»", "has no terminator"),
    ]);
    check("define «int» @f() { ret void }", "expected a type");
    check("define void @f() { ret «void»", "expected `}` after this");
    check("define void @f() { ret void } «}»", "expected the next definition");
    check("define void @f(«void») { ret void }", "cannot have the type `void`");
    check("«%y» = add i32 1, 2", "expected `define`");
}

#[test]
fn types_must_agree() {
    check_bodies(&[
        ("%y = add i64 «%x», 1", "`%x` has the type `i32`, but is used here as `i64`"),
        ("%y = add i8 «%z», 1\n%z = add i32 1, 1", "`%z` has the type `i32`"),
        ("%y = add «ptr» %p, %p", "expected an integer type"),
        ("%y = «zext i32 %x to i32»", "cannot turn `i32` into `i32`"),
        ("%y = select i1 true, i32 1, «i8» 2", "expected the type `i32`, found `i8`"),
        ("br «i32» %x, label %a, label %a", "expected the type `i1`"),
        ("ret «i32» 0", "expected the type `void`"),
        ("%y = getelementptr { i8 }, ptr %p, i32 0, «i32 %x»", "must be a constant"),
        ("%y = getelementptr i8, ptr %p, i32 0, «i32 0»", "no members"),
        ("%y = extractvalue { i8 } undef, «1»", "no member with this index"),
        ("call void (i32) «%p»()", "has 0 arguments"),
        ("call void (i32) %p(«i8 1»)", "expected the type `i32`"),
        ("%y = call i32 «@llvm.smax.i32»(i32 1)", "should be called as `i32 (i32, i32)`"),
        ("%y = call i8 «@llvm.bswap.i8»(i8 1)", "even number of bytes"),
        ("%c = trunc i32 %x to i1\n%y = call i32 @llvm.ctlz.i32(i32 1, «i1 %c»)", "must be a constant"),
    ]);
    check("@a = global [2 x i8] [«i8 1]»", "has 2 members, but this gives 1");
    check("@a = global [2 x i8] «c\"abc\"»", "found `[3 x i8]`");
    check("%t = type opaque define void @f() { alloca «%t» ret void }", "has no size");
    check("%t = type { [1 x «%t»] }", "holds itself");
}

#[test]
fn names_are_defined_once_and_before_use() {
    check_bodies(&[
        ("%y = add i32 «%z», 1", "`%z` is not defined"),
        ("«%x» = add i32 1, 1", "`%x` is defined twice"),
        ("br label «%a»\nb:", "there is no block `%a`"),
        ("br label %a\na: br label %a\n«a:»", "`a` is defined twice"),
        ("call void «@g»()", "`@g` is not declared"),
        ("«%y = add i32 %y, 1»", "used before it is defined"),
        ("br i1 true, label %a, label %b\na: %y = add i32 1, 1\nbr label %b\nb: «%z = add i32 %y, 1»", "every path"),
        ("br label %a\ndead: %y = add i32 1, 1\nbr label %a\na: «%z = add i32 %y, 1»", "every path"),
    ]);
    check("declare void @f() declare void «@f»()", "defined twice");
    check("«@a» = alias i8, ptr @b  @b = alias i8, ptr @a", "circle");
    check("«@a» = alias i8, ptr @b  @b = external global i8", "that this module defines");
    check("«@\"a\\0Ab\"» = global i8 0", "cannot spell");
    check("@a = global i32 «mul (i32 ptrtoint (ptr @a to i32), i32 2)»", "the linker cannot");
    check("@a = global i16 «ptrtoint (ptr @a to i16)»", "the linker cannot");
}

#[test]
fn control_flow_must_hang_together() {
    check_bodies(&[
        ("e: «br label %e»\na:", "first block"),
        ("e: br label %a\na: «%y = phi i32 [ 1, %e ], [ 2, %a ]»", "`%a`, which does not branch"),
        ("e: br label %a\nb: br label %a\na: «%y = phi i32 [ 1, %e ]»", "no value for `%b`"),
        ("e: br i1 true, label %a, label %a\na: %y = phi i32 [ 1, %e ], [ «2», %e ]", "another value"),
        ("e: br label %a\na: «%y = phi i32 [ %z, %e ]»\n%z = add i32 1, 1", "every path"),
        ("%z = add i32 1, 1\n«%y = phi» i32 [ 1, %e ]", "must come first"),
        ("switch i8 0, label %a [ i8 -1, label %a  «i8 255», label %a ]\na:", "already has a case for -1"),
        ("switch i32 0, label %a [ «i32 %x», label %a ]\na:", "must be a number"),
    ]);
}

#[test]
fn input_past_a_limit_is_refused() {
    check_bodies(&[
        ("%y = add «i513» 1, 1", "limit of 512 bits"),
        ("%y = load «[1025 x i8]», ptr %p", "limit of 1024"),
        ("%y = alloca «[4000000000 x [4000000000 x i64]]»", "bigger than the limit"),
        ("%y = alloca [200000000 x i8]\n%z = «alloca i8, i32 200000000»", "stack frame"),
        ("%y = load i8, ptr %p, align «4294967296»", "over the limit"),
    ]);
    let deep_names: String = (0..5000).map(|level| format!("%t{level} = type {{ %t{} }}\n", level + 1)).collect();
    let sources = [
        format!("@a = global {}i8{} undef", "[1 x ".repeat(5000), "]".repeat(5000)),
        format!("@a = global i8 {}1{}", "add (i8 ".repeat(5000), ", i8 1)".repeat(5000)),
        format!("{deep_names}%t5000 = type {{}}"),
        format!("@a = global i8 {}", "9".repeat(100_000)),
        " ".repeat(limits::SOURCE_BYTES + 1),
    ];
    for source in sources {
        assert!(first_error(&source).unwrap().message.contains("limit"));
    }
}

#[test]
fn text_that_is_not_ir_is_recognised() {
    let table = [
        ("#include <stdint.h>\nint f(void);", "C source", "-emit-llvm"),
        ("// sum\nint f(int a) { return a + 1; }", "C source", "-emit-llvm"),
        ("/* sum */\nint f(int a)\n{\n  return a;\n}", "C source", "-emit-llvm"),
        ("\t.syntax unified\nf:\n\tbx\tlr", "assembly", "-emit-llvm"),
        ("f:\n  movs r0, #1", "assembly", "-emit-llvm"),
        ("BC\u{fffd}\u{fffd}5\x14\0\0\x05", "bitcode", "llvm-dis"),
        ("\x7fELF\x01\x01", "a binary file", "-emit-llvm"),
        ("\u{fffd}\u{fffd}d\0e\0f\0", "UTF-16", "UTF-8"),
        ("pub fn f(a: u32) -> u32 { a }", "Rust source", "--emit=llvm-ir"),
    ];
    for (source, what, hint) in table {
        let error = first_error(source).unwrap();
        assert!(error.message.contains(what) && error.hint.unwrap().contains(hint), "{source}");
    }
}

/// A learner's half-finished edit gets an error that can be shown, or else a body that `prepare` can take.
#[test]
fn no_edit_of_a_good_module_panics() {
    let good = r#"
        %s = type { i8 , [ 2 x i32 ] * , < { i16 } > }
        $g = comdat any
        @g = global %s { i8 1 , ptr getelementptr ( i8 , ptr @g , i32 1 ) , < { i16 } > zeroinitializer } , comdat , align 4
        @a = alias i8 , ptr @g
        declare i32 @h ( ptr byval ( %s ) , ... ) #0
        define i32 @f ( i32 %x , ptr %p ) personality ptr @h !dbg !0 {
        e: %v = load %s , ptr %p , align 4 , !tbaa !0
           %m = extractvalue %s %v , 2 , 0
           %q = getelementptr %s , ptr %p , i32 %x , i32 1
           call void @llvm.memcpy.p0.p0.i32 ( ptr %p , ptr %q , i32 4 , i1 false )
           %o = call i32 @llvm.objectsize.i32.p0 ( ptr %p , i1 true )
           switch i32 %x , label %b [ i32 1 , label %c i32 2 , label %b ]
        b: %y = phi i32 [ %x , %e ] , [ %z , %b ] , [ %x , %e ]
           %z = tail call i32 ( ptr , ... ) @h ( ptr %q , i32 %y )
           br i1 icmp eq ( ptr @g , ptr null ) , label %b , label %c
        c: ret i32 %x }
        attributes #0 = { "a" = "é" }
        !0 = ! { }"#;
    assert_eq!(first_error(good), None);
    let words: Vec<&str> = good.split_whitespace().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        let mut edited = words.clone();
        let at = random.usize(..words.len());
        match random.u32(0..4) {
            0 => edited.truncate(at),
            1 => drop(edited.remove(at)),
            2 => edited.insert(at, words[random.usize(..words.len())]),
            _ => edited[at] = words[random.usize(..words.len())],
        }
        let source = edited.join(" ");
        match first_error(&source) {
            Some(error) => assert!(error.render("in.ll", &source).contains("in.ll:1:")),
            None => {
                let module = ir::parse(&source).unwrap();
                for (_, function) in module.functions() {
                    crate::phases::prepare::run(
                        &mut function.body.clone().unwrap(),
                        &module.types,
                        crate::targets::by_name(crate::TargetName::Thumb1),
                        &Default::default(),
                        &mut Recorder::default(),
                    );
                }
            }
        }
    }
}
