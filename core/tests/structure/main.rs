//! Holds the source to what the manual says of it: its files exist, imports go one way, and only ARM's folder knows ARM.

mod layers;
mod manual;
mod processors;
mod sources;
