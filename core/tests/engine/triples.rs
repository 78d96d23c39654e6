//! The target follows the module, and a module that no target runs rightly is refused.

use dagstep::TargetName::{self, Arm, Armeb, Thumb1};
use dagstep::run::{Input, Runner};
use dagstep::{Request, Trace};

use crate::support::ir_of;

const IDENTITY: &str = "define i32 @f(i32 %x) { ret i32 %x }";
const BIT_FIELDS: &str = "struct B { unsigned a:4, b:12, c:16; } s = {1, 2, 3}; int f(void) { return s.a; }";
const FIELD_AFTER_POINTER: &str = "struct S { char *p; int n, m, k; } s = {0, 7, 8, 9}; int f(void) { return s.n; }";
const HOSTS: [&str; 3] = ["x86_64-linux-gnu", "aarch64-linux-gnu", "arm64-apple-macos"];

fn following(source: &str) -> Trace {
    dagstep::trace(&Request::new(source, None))
}

fn with_triple(triple: &str, rest: &str) -> String {
    format!("target triple = \"{triple}\"\n{rest}")
}

#[track_caller]
fn result(trace: &Trace) -> String {
    assert_eq!(trace.errors(), []);
    Runner::new(trace).unwrap().run(&Input::new("f", Vec::new())).unwrap().result.unwrap()
}

/// The module is refused whole, with the clang command, and compiles for a named target with a warning.
#[track_caller]
fn assert_refused(source: &str, cause: &str) {
    let trace = following(source);
    let error = trace.errors().first().unwrap_or_else(|| panic!("accepted:\n{source}"));
    assert!(error.message.contains(cause) && error.span.is_some(), "{error}\n{source}");
    assert!(error.hint.as_ref().unwrap().contains("clang --target="));
    assert!(Runner::new(&trace).is_err());

    let overridden = dagstep::trace(&Request::new(source, Thumb1));
    assert_eq!(overridden.errors(), []);
    assert!(overridden.notes().iter().any(|note| note.ends_with("answers may be wrong")), "{:?}", overridden.notes());
}

#[test]
fn the_triple_chooses_the_nearest_target_and_a_note_says_how_near() {
    let table: [(&str, TargetName, &str); 17] = [
        ("thumbv6m-unknown-none-eabi", Thumb1, ""),
        ("armv6m-none-eabi", Thumb1, ""),
        ("thumbv7em-none-eabihf", Thumb1, "this is Cortex-M0 code; a Cortex-M4 has a divide instruction"),
        ("thumbv8m.base-none-eabi", Thumb1, "a Cortex-M23 has"),
        ("thumbv8.1m.main-none-eabi", Thumb1, "a Cortex-M55 has"),
        ("thumbv4t-none-eabi", Thumb1, "an ARMv4 core cannot run"),
        ("armv7a-none-eabi", Arm, ""),
        ("armv7-unknown-linux-gnueabihf", Arm, ""),
        ("armv5e-none-eabi", Arm, "an ARMv5 core cannot run"),
        ("armv8a-none-eabi", Arm, "has a divide instruction"),
        ("thumbv7-none-eabi", Arm, "asks for Thumb-2"),
        ("armv7-apple-ios", Arm, "has other conventions"),
        ("armebv7r-none-eabi", Armeb, ""),
        ("armv7eb-none-eabi", Armeb, ""),
        ("arm64-apple-macos", Arm, "has no target for"),
        ("mips-linux-gnu", Armeb, "has no target for"),
        ("unknown-unknown-unknown", Thumb1, ""),
    ];
    for (triple, target, note) in table {
        let trace = following(&with_triple(triple, IDENTITY));
        assert_eq!((trace.target(), trace.errors()), (target, &[][..]), "{triple}");
        let notes = trace.notes().join("\n");
        assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{triple}: {notes}");
    }
}

#[test]
fn without_a_triple_the_target_is_thumb1_unless_the_layout_is_big_endian() {
    assert_eq!(following(IDENTITY).target(), Thumb1);
    assert_eq!(following(&format!("; {}", with_triple("armv7a-none-eabi", IDENTITY))).target(), Thumb1);
    assert_eq!(following(&format!("target datalayout = \"E-p:32:32-i64:64\"\n{IDENTITY}")).target(), Armeb);
}

#[test]
fn a_note_names_the_module_s_own_core() {
    let source = ir_of("int f(int x) { return x; }", "--target=arm-none-eabi -mcpu=cortex-m7 -O1");
    let expected = "this is Cortex-M0 code; a Cortex-M7 has a divide instruction, among others, so yours will differ";
    assert_eq!(following(&source).notes(), [expected]);
}

#[test]
fn a_bit_field_is_read_in_the_module_s_byte_order() {
    for triple in ["armebv7a-none-eabi", "armeb-linux-gnueabi", "mips-linux-gnu", "powerpc64-linux-gnu", "riscv32"] {
        assert_eq!(result(&following(&ir_of(BIT_FIELDS, &format!("--target={triple} -O1")))), "1", "{triple}");
    }
}

#[test]
fn a_byte_order_that_the_target_lacks_is_refused() {
    assert_refused(&ir_of(BIT_FIELDS, "--target=thumbebv7em-none-eabi -O1"), "big-endian");
    assert_refused(&with_triple("frobnitz-none-elf", IDENTITY), "byte order and pointer size");
}

#[test]
fn a_module_that_does_not_depend_on_its_pointers_runs_whatever_their_size() {
    let program = "int table[4] = {1, 2, 3, 4}; int *cursor = table; struct { char c; short s; } pair = {5, 6};
        __attribute__((noinline)) long sum(const int *p, long n) {
            long total = 0;
            for (const int *end = p + n; p != end; p++) total += *p;
            return total + p[-1];
        }
        int f(void) { cursor++; return sum(cursor, 3) + pair.s + (cursor - table); }";
    for triple in HOSTS.into_iter().chain(["x86_64-windows-msvc", "i386-linux-gnu", "wasm32"]) {
        for level in ["-O0", "-O1"] {
            assert_eq!(result(&following(&ir_of(program, &format!("--target={triple} {level}")))), "20", "{triple}");
        }
    }
}

#[test]
fn a_module_that_depends_on_the_size_of_its_pointers_is_refused() {
    for triple in HOSTS.into_iter().chain(["avr -mmcu=atmega328p", "msp430"]) {
        assert_refused(&ir_of(FIELD_AFTER_POINTER, &format!("--target={triple} -O1")), "-bit pointers");
    }
    let table = [
        ("char *f(char **names) { return names[1]; }", "keeps one in memory"),
        ("void *f(long n) { return (void *)n; }", "makes one from a number"),
        ("void *f(void) { return (void *)-1; }", "makes one from a number"),
        ("char *f(char *p) { return p + 0x100000000; }", "makes one from a number"),
        ("void *malloc(unsigned long); void *f(void) { return malloc(4); }", "`@malloc` takes or gives"),
        ("int printf(const char *, ...); void f(long n) { printf(\"%ld\", n); }", "`@printf` takes or gives"),
        ("void g(char **); void f(void) { char *p; g(&p); }", "takes the address of one"),
        ("char *p; char **q = &p;", "holds the address of one"),
        ("char *p; int f(void) { return ((int *)&p)[1]; }", "the bytes of one"),
        ("char *f(char *p, long n) { return (char *)0 + n; }", "64-bit pointers"),
    ];
    for (program, cause) in table {
        assert_refused(&ir_of(program, "--target=x86_64-linux-gnu -O1"), cause);
    }
}

#[test]
fn an_address_that_may_wrap_can_be_accessed_but_not_compared() {
    let module = |last: &str| {
        let function = "define i1 @f(ptr %p, i64 %n) {\n%q = getelementptr i8, ptr %p, i64 %n
            %r = getelementptr inbounds i8, ptr %q, i64 1";
        with_triple("x86_64-linux-gnu", &format!("{function}\n%b = {last}\nret i1 %b\n}}"))
    };
    assert_eq!(following(&module("load i1, ptr %r")).errors(), []);
    assert_refused(&module("icmp eq ptr %r, %p"), "wrapped round");
    assert_refused(&module("icmp slt ptr %p, null"), "the sign of one");
}

#[test]
fn a_struct_that_the_module_lays_out_otherwise_is_refused() {
    let program = "struct S { int a; long long b; int c; } s = {1, 2, 3}; int f(void) { return s.c; }";
    for triple in ["i386-linux-gnu", "armv7-apple-ios"] {
        assert_refused(&ir_of(program, &format!("--target={triple} -O1")), "gives `%struct.S` another size");
    }
    assert_eq!(result(&following(&ir_of(program, "--target=x86_64-linux-gnu -O1"))), "3");
}

#[test]
fn variadic_arguments_are_read_only_by_the_target_s_own_convention() {
    let program = "__attribute__((noinline)) long long last(int n, ...) {
            __builtin_va_list list;
            __builtin_va_start(list, n);
            return __builtin_va_arg(list, long long);
        }
        int f(void) { return last(1, 7ll); }";
    for triple in ["i386-linux-gnu", "armv7-apple-ios", "x86_64-linux-gnu"] {
        assert_refused(&ir_of(program, &format!("--target={triple} -O1")), "variadic arguments");
    }
    assert_eq!(result(&following(&ir_of(program, "--target=arm-linux-gnueabihf -O1"))), "7");
}

#[test]
fn only_a_signature_with_floats_is_changed_by_hard_float() {
    let program = "float same(float x) { return x; } int f(void) { return 3; }";
    let trace = following(&ir_of(program, "--target=arm-none-eabi -mcpu=cortex-m4 -mfloat-abi=hard -O1"));
    let [error] = trace.errors() else { panic!("{:?}", trace.errors()) };
    assert!(error.message.contains("hard-float") && error.hint.as_ref().unwrap().contains("-mfloat-abi"));
    assert!(trace.assembly().contains("\nf:"));
    assert_eq!(result(&following("define arm_aapcs_vfpcc i32 @f() { ret i32 3 }")), "3");
}

#[test]
fn a_data_layout_that_cannot_be_read_is_an_error_at_its_line() {
    let trace = following(&format!("target datalayout = \"e-p:lots:32\"\n{IDENTITY}"));
    assert!(trace.errors()[0].message.contains("`p:lots:32`") && trace.errors()[0].span.is_some());
}
