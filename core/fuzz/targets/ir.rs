//! LLVM IR, through the whole compile.

#![no_main]

use dagstep::Request;
use dagstep_fuzz::{compile, target_for};

libfuzzer_sys::fuzz_target!(|text: &str| compile(&Request::new(text, target_for(text))));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    dagstep_fuzz::mutate(data, size, most, seed)
});
