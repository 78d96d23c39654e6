//! Shares independent pieces of work among threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The results for the numbers below `count`. Each thread makes a worker of its own, and takes the lowest number
/// that is left. Once a worker gives `None`, no more are taken.
pub fn map_until_none<T: Send + Sync, Worker: FnMut(usize) -> Option<T>>(
    count: usize,
    threads: usize,
    new_worker: impl Fn() -> Worker + Sync,
) -> Vec<Option<T>> {
    let results: Vec<OnceLock<T>> = (0..count).map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let mut worker = new_worker();
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            if number >= count {
                break;
            }
            match worker(number) {
                Some(result) => _ = results[number].set(result),
                None => next.store(count, Ordering::Relaxed),
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system will not give us a thread, the others do its share.
            _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    results.into_iter().map(OnceLock::into_inner).collect()
}
