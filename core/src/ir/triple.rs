//! A target triple, such as `thumbv7em-unknown-none-eabihf`: an architecture, and then a vendor, a system and an ABI.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Triple(String);

impl Triple {
    /// `None` if the text names no architecture.
    pub fn parse(text: &str) -> Option<Triple> {
        let triple = Triple(text.into());
        if matches!(triple.architecture(), "" | "unknown") { None } else { Some(triple) }
    }

    pub fn architecture(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    /// The parts after the architecture. People leave some out, so their positions mean nothing.
    pub fn platform(&self) -> impl Iterator<Item = &str> {
        self.0.split('-').skip(1)
    }

    /// Whether it names no operating system.
    pub fn is_bare_metal(&self) -> bool {
        !self.names_any(&["linux", "android", "freebsd", "netbsd", "openbsd", "fuchsia", "haiku"])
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
