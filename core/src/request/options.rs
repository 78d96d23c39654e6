//! How a compile is run and watched. None of this changes its result.

/// What `compile_with` does besides compiling.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub(crate) records: bool,
    pub(crate) verifies: bool,
    pub(crate) threads: usize,
}

impl Options {
    pub fn recording(self) -> Options {
        Options { records: true, ..self }
    }

    /// Checks the graph after every step, and the allocation. This is slow, and panics on a fault of the compiler's.
    pub fn verifying(self) -> Options {
        Options { verifies: true, ..self }
    }

    /// Shares the functions among at most this many threads, unless the compile is recorded.
    pub fn on_threads(self, threads: usize) -> Options {
        Options { threads, ..self }
    }
}
