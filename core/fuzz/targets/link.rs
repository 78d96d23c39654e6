//! A link, and also the JSON inside one, since random bytes never get past the compression.

#![no_main]

use dagstep::Work;
use dagstep::view::Player;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(work) = Work::from_link(text).or_else(|_| Work::from_saved(text)) else { return };
    if let Ok(link) = work.to_link() {
        assert_eq!(Work::from_link(&link).as_ref(), Ok(&work));
    }
    // As the page opens it.
    let mut player = Player::new(work.request);
    player.outline();
    let (Ok(step) | Err(step)) = player.find(&work.anchor);
    player.view(step);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    dagstep_fuzz::mutate(data, size, most, seed)
});
