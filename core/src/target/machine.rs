//! What the phases after scheduling need to know about a processor.

pub trait MachineTarget: Sync {}
