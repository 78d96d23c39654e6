//! A `target datalayout` string: the byte order, the width of a pointer, and how each type is aligned.

use std::collections::BTreeMap;

/// Alignments are in bytes. The tables are by width in bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub is_big_endian: bool,
    pub pointer_bits: u32,
    pub pointer_align: u32,
    /// The least alignment of a struct that is not packed.
    pub struct_align: u32,
    /// The least alignment of a variable or a slot that holds a struct, when the source names none.
    pub preferred_struct_align: u32,
    integers: BTreeMap<u64, u32>,
    floats: BTreeMap<u64, u32>,
    vectors: BTreeMap<u64, u32>,
}

/// What LLVM assumes of whatever the string leaves out.
impl Default for DataLayout {
    fn default() -> DataLayout {
        DataLayout {
            is_big_endian: false,
            pointer_bits: 64,
            pointer_align: 8,
            struct_align: 1,
            preferred_struct_align: 8,
            integers: [(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
        }
    }
}

impl DataLayout {
    /// The error is the part that cannot be read.
    pub fn parse(text: &str) -> Result<DataLayout, &str> {
        let mut layout = DataLayout::default();
        for part in text.split('-') {
            layout.read_part(part).ok_or(part)?;
        }
        Ok(layout)
    }

    /// Reads a part such as `i64:64`. One that does not move any value in memory is skipped.
    fn read_part(&mut self, part: &str) -> Option<()> {
        let mut fields = part.split(':');
        let Some((letter, number)) = fields.next()?.split_at_checked(1) else { return Some(()) };
        match letter {
            "e" => self.is_big_endian = false,
            "E" => self.is_big_endian = true,
            // The number is an address space.
            "p" if matches!(number, "" | "0") => {
                self.pointer_bits = fields.next()?.parse().ok()?;
                self.pointer_align = alignment(fields.next()?)?;
            }
            "a" => {
                self.struct_align = alignment(fields.next()?)?;
                self.preferred_struct_align = fields.next().map_or(Some(self.struct_align), alignment)?;
            }
            "i" | "f" | "v" => {
                let table = match letter {
                    "i" => &mut self.integers,
                    "f" => &mut self.floats,
                    _ => &mut self.vectors,
                };
                table.insert(number.parse().ok()?, alignment(fields.next()?)?);
            }
            _ => {}
        }
        Some(())
    }

    /// A width that is not listed goes by the next wider one, or else by the widest.
    pub fn integer_align(&self, bits: u64) -> u32 {
        let listed = self.integers.range(bits..).next().or(self.integers.last_key_value());
        listed.map_or(1, |(_, &align)| align)
    }

    pub fn float_align(&self, bits: u64) -> u32 {
        self.floats.get(&bits).copied().unwrap_or(natural_align(bits))
    }

    pub fn vector_align(&self, bits: u64) -> u32 {
        self.vectors.get(&bits).copied().unwrap_or(natural_align(bits))
    }
}

/// The string counts in bits, and writes 0 for no alignment.
fn alignment(bits: &str) -> Option<u32> {
    let bytes = (bits.parse::<u32>().ok()? / 8).max(1);
    if bytes.is_power_of_two() { Some(bytes) } else { None }
}

/// The size, rounded up to a power of two.
fn natural_align(bits: u64) -> u32 {
    bits.div_ceil(8).min(1 << 31).next_power_of_two() as u32
}
