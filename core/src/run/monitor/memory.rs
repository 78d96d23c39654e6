//! The bytes that a run has written, kept in small pages so that neither a long array nor scattered words cost much.

use rustc_hash::FxHashMap;

const PAGE_BYTES: u32 = 64;
pub const MOST_BYTES: usize = 128 << 20;

#[derive(Default)]
pub struct WrittenMemory {
    /// By address, divided by `PAGE_BYTES`.
    pages: FxHashMap<u32, Box<Page>>,
}

struct Page {
    bytes: [u8; PAGE_BYTES as usize],
    /// A bit for each byte.
    is_written: u64,
}

impl WrittenMemory {
    pub fn get(&self, address: u32) -> Option<u8> {
        let page = self.pages.get(&(address / PAGE_BYTES))?;
        let offset = address % PAGE_BYTES;
        if (page.is_written >> offset) & 1 == 1 { Some(page.bytes[offset as usize]) } else { None }
    }

    pub fn set(&mut self, address: u32, byte: u8) {
        let blank = || Box::new(Page { bytes: [0; PAGE_BYTES as usize], is_written: 0 });
        let page = self.pages.entry(address / PAGE_BYTES).or_insert_with(blank);
        let offset = address % PAGE_BYTES;
        page.bytes[offset as usize] = byte;
        page.is_written |= 1 << offset;
    }

    pub fn is_full(&self) -> bool {
        self.pages.len() > MOST_BYTES / PAGE_BYTES as usize
    }

    /// The address of each word of which some byte has been written, from the lowest up, in the pages that are `wanted`.
    pub fn words(&self, wanted: impl Fn(u32) -> bool) -> impl Iterator<Item = u32> {
        let mut starts: Vec<u32> =
            self.pages.keys().map(|page| page * PAGE_BYTES).filter(|start| wanted(*start)).collect();
        starts.sort_unstable();
        let words = starts.into_iter().flat_map(|start| (0..PAGE_BYTES).step_by(4).map(move |offset| start + offset));
        words.filter(|word| (0..4).any(|byte| self.get(word + byte).is_some()))
    }
}
