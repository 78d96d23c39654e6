//! What a comparison of results would miss: the accesses themselves, and what a callee is handed.

use dagstep::TargetName::{Arm, Thumb1};

use crate::compiled::{Compiled, attempt, compile, request};
use crate::support::{Board, TARGETS};

/// The mnemonic and the address of each access.
fn accesses(compiled: &Compiled) -> Vec<String> {
    let access = |line: &String| Some(format!("{} [{}", line.split(' ').next()?, line.split_once('[')?.1));
    compiled.code().iter().filter_map(access).collect()
}

#[test]
fn volatile_accesses_keep_their_number_order_and_width() {
    // Were they plain, each would be dropped, forwarded, narrowed, reordered or merged.
    let source = "define void @drive(ptr %device) {
                    %data = getelementptr i8, ptr %device, i32 4
                    %control = getelementptr i8, ptr %device, i32 8
                    %unused = load volatile i32, ptr %control
                    %again = load volatile i32, ptr %control
                    %word = load volatile i32, ptr %data
                    %status = load volatile i32, ptr %device
                    store volatile i32 %status, ptr %device
                    store volatile i32 1, ptr %data
                    store volatile i32 1, ptr %data
                    %echo = load volatile i32, ptr %data
                    %low = trunc i32 %echo to i8
                    store volatile i8 %low, ptr %control
                    ret void
                  }";
    let loads = ["ldr [r0, #8]", "ldr [r0, #8]", "ldr [r0, #4]", "ldr [r0]"];
    let rest = ["str [r0]", "str [r0, #4]", "str [r0, #4]", "ldr [r0, #4]", "strb [r0, #8]"];
    for target in TARGETS {
        for settings in ["", "worklist-order=users-first store-check=any-operand", "worklist-order=topological"] {
            assert_eq!(accesses(&compile(source, target, settings)), [&loads[..], &rest].concat());
        }
    }
}

#[test]
fn a_store_to_a_slot_that_is_never_read_stays() {
    let source = "define void @f(i32 %a) {\n %slot = alloca i32\n store i32 %a, ptr %slot\n ret void\n}";
    for target in TARGETS {
        let stores = accesses(&compile(source, target, ""));
        assert!(matches!(&stores[..], [only] if only.starts_with("str [sp")), "{stores:?}");
    }
}

#[test]
fn thumb1_makes_no_access_wider_than_its_alignment() {
    for (width, align) in [(16, 1), (24, 1), (32, 1), (32, 2), (48, 2), (64, 1), (64, 2)] {
        let source = format!(
            "define void @f(ptr %to, ptr %from) {{
               %old = load i{width}, ptr %from, align {align}
               %new = add i{width} %old, 1
               store i{width} %new, ptr %to, align {align}
               ret void
             }}"
        );
        let (compiled, size) = (compile(&source, Thumb1, ""), if align == 1 { 'b' } else { 'h' });
        let pieces = width / 8 / align;
        assert_eq!([compiled.count(&format!("ldr{size}")), compiled.count(&format!("str{size}"))], [pieces; 2]);
        assert_eq!(accesses(&compiled).len(), 2 * pieces);
        // ARM allows an unaligned ldr, but no unaligned ldm.
        assert_eq!(compile(&source, Arm, "").count("ldm"), 0);
    }
}

#[test]
fn thumb1_copies_unaligned_memory_by_bytes_or_by_a_call() {
    let source = "declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
                  define void @f(ptr %to, ptr %from) {
                    call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 1 %from, i32 4, i1 false)
                    ret void
                  }";
    let compiled = compile(source, Thumb1, "");
    assert_eq!(compiled.count("ldr ") + compiled.count("ldrh") + compiled.count("ldm"), 0);
    assert!(compiled.count("ldrb") == 4 || compiled.count("bl ") == 1);
}

const CALLER: &str = "
declare void @variadic(i32, ...)
declare void @inspect(ptr, ptr)

define i32 @caller(i32 %word, i64 %wide) {
  call void (i32, ...) @variadic(i32 1, i64 %wide, i32 %word, i64 81985529216486895, i32 -2)
  %bytes = alloca [3 x i8]
  %aligned = alloca { i32, i64 }, align 32
  %last = getelementptr i8, ptr %bytes, i32 2
  %second = getelementptr { i32, i64 }, ptr %aligned, i32 0, i32 1
  store i8 90, ptr %last
  store i32 %word, ptr %aligned
  store i64 %wide, ptr %second
  call void @inspect(ptr %bytes, ptr %aligned)
  %changed = load i32, ptr %aligned
  ret i32 %changed
}";

const CALLEES: &str = r#"
#include <stdarg.h>
typedef unsigned long long u64;
struct Record { unsigned word; u64 wide; };
void print(const char *);
unsigned caller(unsigned, u64);

static void expect(int holds) { print(holds ? "y" : "n"); }

void variadic(int first, ...) {
    va_list rest;
    va_start(rest, first);
    expect(first == 1);
    expect(va_arg(rest, u64) == 0x1122334455667788);
    expect(va_arg(rest, unsigned) == 77);
    expect(va_arg(rest, u64) == 0x0123456789abcdef);
    expect(va_arg(rest, int) == -2);
    va_end(rest);
}

void inspect(char *bytes, struct Record *record) {
    expect(bytes[2] == 90);
    expect((unsigned)record % 32 == 0);
    expect(record->word == 77 && record->wide == 0x1122334455667788);
    record->word = 78;
}

int main(void) {
    expect(caller(77, 0x1122334455667788) == 78);
    return 0;
}"#;

#[test]
fn a_callee_that_clang_compiled_finds_its_variadic_arguments_and_the_callers_slots() {
    for target in TARGETS {
        let board = Board::new(target);
        let ours = board.assemble(&attempt(request(CALLER, target, "")).trace.into_assembly().unwrap()).unwrap();
        let run = board.run(&board.link(&[&ours, &board.compile_c(CALLEES).unwrap()]).unwrap());
        assert_eq!((run.output, run.fault), ("y".repeat(9), None), "{target:?}");
    }
}
