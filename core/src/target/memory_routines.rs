//! The routines of a target's runtime library that copy and fill blocks of memory.

pub struct MemoryRoutine {
    pub name: &'static str,
    pub job: MemoryJob,
    /// The alignment that it needs of its addresses.
    pub align: u32,
    /// In the order in which it takes them.
    pub arguments: &'static [MemoryArgument],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryJob {
    /// Between blocks that do not overlap.
    Copy,
    /// Between blocks that may overlap.
    Move,
    /// Fills a block with any byte.
    Set,
    /// Fills a block with zeros.
    Clear,
}

#[derive(Clone, Copy, Debug)]
pub enum MemoryArgument {
    Destination,
    /// The address to copy from, or the byte to fill with.
    Source,
    Length,
}

impl MemoryRoutine {
    pub fn can_do(&self, job: MemoryJob, align: u32) -> bool {
        let is_right_job = self.job == job || (self.job == MemoryJob::Set && job == MemoryJob::Clear);
        is_right_job && self.align <= align
    }
}
