//! A target triple, such as `thumbv7em-unknown-none-eabihf`: an architecture, and then a vendor, a system and an ABI.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Triple(String);

impl Triple {
    pub fn new(text: impl Into<String>) -> Triple {
        Triple(text.into())
    }

    pub fn architecture(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    /// The parts after the architecture. People leave some out, so their positions mean nothing.
    pub fn platform(&self) -> impl Iterator<Item = &str> {
        self.0.split('-').skip(1)
    }

    /// Whether a part of the platform is one of these words, perhaps with a version after it.
    pub fn names_any(&self, words: &[&str]) -> bool {
        self.platform().any(|part| words.iter().any(|word| part.starts_with(word)))
    }
}

impl fmt::Display for Triple {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
