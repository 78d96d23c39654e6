//! Holds the source to what docs/architecture.md says of it: imports go one way, and only ARM's folder knows ARM.

mod layers;
mod processors;
mod sources;
