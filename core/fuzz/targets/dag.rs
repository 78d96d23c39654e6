//! A DAG as text, through the rest of the compile.

#![no_main]

use dagstep::Request;
use dagstep_fuzz::{compile, target_for};
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|text: &str| -> Corpus {
    compile(&Request::new(text, target_for(text)));
    // Without this the corpus would drift towards IR, which has a target of its own.
    if text.contains("EntryToken") { Corpus::Keep } else { Corpus::Reject }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    dagstep_fuzz::mutate(data, size, most, seed)
});
