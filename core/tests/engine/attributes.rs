//! An attribute, a feature or a module flag that changes what code is right is honoured or refused.

use dagstep::Request;
use dagstep::TargetName::{Arm, Thumb1};

use crate::compiled::{Compiled, attempt};
use crate::support::{Board, ir_of};

const A8: &str = "--target=armv7a-none-eabi";
const M0: &str = "--target=thumbv6m-none-eabi";

fn following(program: &str, options: &str) -> Compiled {
    attempt(Request::new(ir_of(program, &format!("-O1 {options}")), None))
}

fn with_attributes(attributes: &str) -> Compiled {
    attempt(Request::new(format!("define i32 @f(i32 %x) {attributes} {{ ret i32 %x }}"), None))
}

#[test]
fn strict_alignment_makes_every_access_aligned() {
    let programs = [
        "struct __attribute__((packed)) P { char c; int i; }; int f(struct P *p) { return p->i; }",
        "struct __attribute__((packed)) P { char c; int i; }; void f(struct P *p, int i) { p->i = i; }",
        "int f(unsigned char *p) { return p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24; }",
        "void f(char *p, int x) { p[0] = x; p[1] = x >> 8; }",
        "void f(char *p, char *q) { __builtin_memcpy(p, q, 6); }",
    ];
    for program in programs {
        let wide_accesses = |options: &str| {
            let compiled = following(program, &format!("{A8} {options}")).checked();
            ["ldr ", "str ", "ldrh ", "strh "].map(|mnemonic| compiled.count(mnemonic)).iter().sum::<usize>()
        };
        assert!(wide_accesses("-munaligned-access") > 0, "{program}");
        assert_eq!(wide_accesses("-mno-unaligned-access"), 0, "{program}");
    }
}

#[test]
fn a_reserved_register_is_never_named() {
    let program = "int g(int); int f(int a, int b, int c, int d) {
        int e = g(a), h = g(b), i = g(c), j = g(d), k = g(e), l = g(h);
        return g(1) + a * b + c * d + e * h + i * j + k * l;
    }
    int padded(int a, int b, int c, int d) { int e = g(a), h = g(b); return g(1) + a + b + c + d + e + h; }";
    let names_r9 = |options| following(program, options).checked().trace.assembly().contains("r9");
    assert!(names_r9(A8));
    assert!(!names_r9(&format!("{A8} -ffixed-r9")));
}

#[test]
fn a_long_call_goes_through_a_register_even_to_the_library() {
    let program = "int g(int, int, int, int); int f(int a, int b) { return g(a / b, a, b, 1); }
        int quotient(int a, int b) { return a / b; }";
    for triple in [A8, M0] {
        let compiled = following(program, &format!("{triple} -mlong-calls")).checked();
        assert_eq!([compiled.count("blx "), compiled.count("bl "), compiled.count("b ")], [3, 0, 0], "{triple}");
    }
}

#[test]
fn a_function_that_distrusts_the_stack_realigns_it() {
    let program = "int g(int); int f(int a, int b, int c, int d, int e) { return g(e); }";
    let on_arm = following(program, &format!("{A8} -mstackrealign")).checked();
    assert_eq!((on_arm.count("bic sp, sp, #7"), on_arm.count("bl g")), (1, 1), "{:?}", on_arm.code());
    let on_thumb = following(program, &format!("{M0} -mstackrealign")).checked();
    assert_eq!(on_thumb.count("lsls"), 1, "{:?}", on_thumb.code());
    assert!(with_attributes("alignstack(32)").checked().code().iter().any(|line| line.ends_with("#5")));
}

#[test]
fn jump_tables_and_tail_calls_can_be_forbidden() {
    let program = "void a(void), b(void), c(void), d(void), e(void); int g(int);
        void f(int x) { switch (x) { case 0: a(); case 1: b(); case 2: c(); case 3: d(); case 4: e(); } }
        int last(int x) { return g(x); }";
    let features = |options: &str| {
        let compiled = following(program, &format!("{A8} {options}")).checked();
        (compiled.trace.assembly().contains(".LJTI"), compiled.count("b g") == 1)
    };
    assert_eq!(features(""), (true, true));
    assert_eq!(features("-fno-jump-tables"), (false, true));
    assert_eq!(features("-fno-optimize-sibling-calls"), (true, false));
}

#[test]
fn each_symbol_goes_to_the_section_that_a_pragma_names() {
    let program = r#"__attribute__((retain, used)) static int kept = 1;
        #pragma clang section bss=".ccm" data=".fast" rodata=".flash" relro=".unused" text=".ramfunc"
        int zero, one = 1; const int two = 2; int *const pointer = &one; __attribute__((section(".own"))) int own;
        int f(void) { return zero; }"#;
    let compiled = following(program, M0).checked();
    let assembly = compiled.trace.assembly();
    let section_of = |name: &str| {
        let before = &assembly[..assembly.find(&format!("\n{name}:")).unwrap()];
        before.lines().rev().find_map(|line| line.strip_prefix("\t.section\t")).unwrap()
    };
    assert_eq!(section_of("f"), r#".ramfunc,"ax",%progbits"#);
    assert_eq!(section_of("zero"), r#".ccm,"aw",%nobits"#);
    assert_eq!(section_of("one"), r#".fast,"aw",%progbits"#);
    assert_eq!([section_of("two"), section_of("pointer")], [r#".flash,"a",%progbits"#; 2]);
    assert_eq!(section_of("own"), r#".own,"aw",%progbits"#);
    assert_eq!(section_of("kept"), r#".data.kept,"awR",%progbits"#);
    Board::new(Thumb1).assemble(assembly).unwrap();

    let older = with_attributes(r#""implicit-section-name"=".ramfunc""#);
    assert!(older.trace.assembly().contains(".section\t.ramfunc"));
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name_or_noted_under_a_named_target() {
    let program =
        "int z; void g(char *); int f(void) { char buffer[16]; g(buffer); if (z) __builtin_trap(); return z; }";
    let table = [
        ("-mexecute-only", "execute-only"),
        ("-mno-movt", "no-movt"),
        ("-mharden-sls=all", "harden-sls-blr"),
        ("-mframe-chain=aapcs", "aapcs-frame-chain"),
        ("-finstrument-functions-after-inlining", "instrument-function-entry-inlined"),
        ("--target=armv7a-linux-gnueabi -pg", "instrument-function-entry-inlined"),
        ("-ftrap-function=stop", "trap-func-name"),
        ("-fstack-protector", "ssp"),
        ("-fstack-protector-strong", "sspstrong"),
        ("-fsplit-stack", "split-stack"),
        ("-mspeculative-load-hardening", "speculative_load_hardening"),
        ("-mstack-alignment=16", "override-stack-alignment"),
        ("-fsanitize=kcfi", "kcfi"),
        ("-fpic", "PIC Level"),
        ("-fpie", "PIC Level"),
        ("--target=armv7a-linux-gnueabi -fpic", "PIC Level"),
        ("--target=thumbv8.1m.main-none-eabi -mbranch-protection=pac-ret", "sign-return-address"),
        ("--target=thumbv8.1m.main-none-eabi -mbranch-protection=bti", "branch-target-enforcement"),
    ];
    for (options, name) in table {
        let refused = following(program, &format!("{A8} {options}"));
        assert!(refused.error().contains(&format!(": `{name}` asks for")), "{options}: {}", refused.error());

        let noted = attempt(Request::new(refused.request.source, Arm));
        assert_eq!(noted.trace.errors(), [], "{options}");
        assert!(noted.trace.notes().iter().any(|note| note.starts_with(&format!("`{name}` asks for"))), "{options}");
    }
}

#[test]
fn a_demand_that_makes_no_difference_to_a_function_is_no_cause_for_a_word() {
    let program = "int g(int); int f(int x) { return g(x) + 1; }";
    let ordinary = "-g -ffast-math -funwind-tables -fno-builtin -fno-omit-frame-pointer -flto -Oz -fshort-enums";
    for options in ["-fpic", "-fstack-protector-strong -O0", "--target=arm-linux-gnueabihf", ordinary] {
        let compiled = following(program, &format!("{A8} {options}")).checked();
        assert_eq!(compiled.trace.notes(), [""; 0], "{options}");
    }
    assert_eq!(with_attributes(r#""target-features"="+no-movt,+execute-only,-execute-only""#).trace.errors(), []);
}

#[test]
fn what_a_system_turns_on_unasked_gets_only_a_note() {
    let program = "int z; void g(char *); int f(void) { char buffer[16]; g(buffer); return z; }";
    for (triple, words) in [("arm-linux-gnueabihf", "-no-pie"), ("arm64-apple-macos", "`ssp`")] {
        let compiled = following(program, &format!("--target={triple}")).checked();
        assert!(compiled.trace.notes().iter().any(|note| note.contains(words)), "{:?}", compiled.trace.notes());
    }
}

#[test]
fn an_unknown_attribute_feature_or_flag_is_named_in_a_note() {
    let source = r#"define void @f() newword "new-string"="1" "target-features"="+new-feature,-other" { ret void }
        !llvm.module.flags = !{!0}
        !0 = !{i32 1, !"New Flag", i32 1}
        !1 = !{i32 1, !"not a flag", i32 1}"#;
    let compiled = attempt(Request::new(source, None)).checked();
    let named: Vec<&str> = compiled.trace.notes().iter().map(|note| note.split('`').nth(1).unwrap()).collect();
    assert_eq!(named, ["New Flag", "newword", "new-string", "new-feature"]);
}

#[test]
fn a_refusal_points_at_the_feature_and_stays_with_its_function() {
    let source =
        r#"define void @f() "target-features"="+dsp,+execute-only" { ret void } define void @g() { ret void }"#;
    let compiled = attempt(Request::new(source, None));
    let span = compiled.trace.errors()[0].span.unwrap();
    assert_eq!(&source[span.start as usize..span.end as usize], "+execute-only");
    assert!(compiled.trace.assembly().contains("\ng:"));
}

#[test]
fn a_call_between_security_states_is_refused_under_any_target() {
    let programs = [
        "__attribute__((cmse_nonsecure_entry)) int f(void) { return 1; }",
        "typedef void __attribute__((cmse_nonsecure_call)) Call(void); void f(Call *call) { call(); }",
    ];
    for program in programs {
        let source = ir_of(program, "--target=thumbv8m.main-none-eabi -mcmse -O1");
        assert!(attempt(Request::new(source, Thumb1)).error().contains("`cmse_nonsecure_"));
    }
}
