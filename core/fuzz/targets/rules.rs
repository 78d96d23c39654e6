//! The learner's rules, applied to a program that has many kinds of node.

#![no_main]

use dagstep::Request;
use dagstep_fuzz::{compile, target_for};

const PROGRAM: &str = "
declare i32 @other(i32)
define i32 @f(ptr %p, i32 %a, i64 %wide) {
  %q = getelementptr i8, ptr %p, i32 4
  %byte = load i8, ptr %q
  %signed = sext i8 %byte to i32
  %scaled = mul i32 %signed, 8
  %shifted = lshr i32 %a, 4
  %field = and i32 %shifted, 15
  %both = or i32 %scaled, %field
  %long = zext i32 %both to i64
  %sum = add i64 %long, %wide
  %less = icmp slt i64 %sum, 9
  %flipped = xor i32 %a, -1
  %chosen = select i1 %less, i32 %flipped, i32 %both
  store i32 %chosen, ptr %p
  br i1 %less, label %call, label %done
call:
  %got = call i32 @other(i32 %a)
  %gap = sub i32 %got, %a
  ret i32 %gap
done:
  %third = udiv i32 %a, 3
  ret i32 %third
}";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut request = Request::new(PROGRAM, target_for(text));
    request.rules = text.into();
    compile(&request);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    dagstep_fuzz::mutate(data, size, most, seed)
});
