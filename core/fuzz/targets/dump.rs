//! A dump or a log from real LLVM: read, reported on, compared and drawn.

#![no_main]

use dagstep::dump::Dump;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut dump) = Dump::read(text) else { return };
    let contents = dump.contents();
    dump.report().to_string();
    let _ = dump.compare(1, contents.dags.len()).map(|comparison| comparison.to_string());
    let _ = dump.svg(1);
    for stop in 0..contents.stop_count.min(4) {
        dump.frame(stop, stop.checked_sub(2));
    }
    dump.frame(contents.stop_count, None);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    dagstep_fuzz::mutate(data, size, most, seed)
});
