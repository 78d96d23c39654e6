//! Links dagstep's output with the GNU tools and libgcc, as an embedded project would, and runs it.

pub mod support;

use dagstep::{Request, TargetName};
use support::Board;

/// Both files define the comdat and the common variable, as two C++ files that share a header would.
const SHARED: &str = "
$inline = comdat any
@count = common global i32 0
define linkonce_odr i32 @inline() comdat {
  %old = load i32, ptr @count
  %new = add i32 %old, 1
  store i32 %new, ptr @count
  ret i32 %new
}
declare void @print_word(i32)
";

const MAIN: &str = "
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @late, ptr null }, { i32, ptr, ptr } { i32 101, ptr @early, ptr null }]
define internal void @late() { call void @print_word(i32 2)  ret void }
define internal void @early() { call void @print_word(i32 1)  ret void }
define weak i32 @choice() { ret i32 0 }
declare void @arithmetic(i32, i64)

define i32 @main() {
  %first = call i32 @inline()
  %choice = call i32 @choice()
  call void @print_word(i32 %choice)
  call void @arithmetic(i32 7, i64 -1000000000000)
  ret i32 0
}";

const OTHER: &str = "
define i32 @choice() { %second = call i32 @inline()  ret i32 %second }

define void @arithmetic(i32 %seven, i64 %big) {
  %wide = zext i32 %seven to i64
  %quotient = sdiv i64 %big, %wide
  %product = mul i64 %quotient, %wide
  %left = sub i64 %big, %product
  %shifted = ashr i64 %quotient, %wide
  %a = trunc i64 %left to i32
  %b = trunc i64 %shifted to i32
  %c = urem i32 100, %seven
  %d = call i32 @llvm.ctlz.i32(i32 %seven, i1 false)
  call void @print_word(i32 %a)
  call void @print_word(i32 %b)
  call void @print_word(i32 %c)
  call void @print_word(i32 %d)
  ret void
}";

#[test]
fn two_files_link_with_gnu_ld_and_libgcc() {
    let quotient = -1_000_000_000_000i64 / 7;
    let words = [1, 2, 2, -1_000_000_000_000 - quotient * 7, quotient >> 7, 100 % 7, 29];
    let expected: String = words.iter().map(|&word| format!("{:08x} ", word as u32)).collect();
    for target in [TargetName::Thumb1, TargetName::Arm] {
        let board = Board::new(target);
        let [main, other] = [MAIN, OTHER].map(|source| {
            let assembly = dagstep::compile(&Request::new(format!("{SHARED}{source}"), target)).unwrap();
            board.assemble_with_gnu(&assembly).unwrap()
        });
        let run = board.run(&board.link_with_libgcc(&[&main, &other]).unwrap());
        assert_eq!((run.output, run.fault), (expected.clone(), None), "{target:?}");
    }
}
