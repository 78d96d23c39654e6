//! Virtual registers, of which there are as many as needed, and the processor's own.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// The most physical registers that a processor may have.
pub const MOST_REGISTERS: usize = u64::BITS as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reg {
    Virtual(VReg),
    Physical(PhysReg),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VReg(pub u32);

/// Only a number. The target's `RegisterInfo` says what it is called, and what it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PhysReg(pub u8);

/// A set of physical registers, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegSet(pub u64);

impl VReg {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// As LLVM's dumps write it: `%3`.
impl fmt::Display for VReg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

impl PhysReg {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl RegSet {
    pub const EMPTY: RegSet = RegSet(0);

    pub const fn of(registers: &[PhysReg]) -> RegSet {
        match registers {
            [first, rest @ ..] => RegSet::of(rest).with(*first),
            [] => RegSet::EMPTY,
        }
    }

    pub fn contains(self, register: PhysReg) -> bool {
        (self.0 >> register.0) & 1 == 1
    }

    pub const fn with(self, register: PhysReg) -> RegSet {
        RegSet(self.0 | (1 << register.0))
    }

    pub fn without(self, register: PhysReg) -> RegSet {
        RegSet(self.0 & !(1 << register.0))
    }

    pub fn insert(&mut self, register: PhysReg) {
        *self = self.with(register);
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// The one with the lowest number.
    pub fn first(self) -> Option<PhysReg> {
        if self.is_empty() { None } else { Some(PhysReg(self.0.trailing_zeros() as u8)) }
    }

    /// The one with the highest number.
    pub fn last(self) -> Option<PhysReg> {
        self.0.checked_ilog2().map(|number| PhysReg(number as u8))
    }

    /// From the lowest number up.
    pub fn iter(mut self) -> impl Iterator<Item = PhysReg> {
        std::iter::from_fn(move || {
            let lowest = self.first()?;
            self = self.without(lowest);
            Some(lowest)
        })
    }
}

impl FromIterator<PhysReg> for RegSet {
    fn from_iter<T: IntoIterator<Item = PhysReg>>(registers: T) -> RegSet {
        registers.into_iter().fold(RegSet::EMPTY, RegSet::with)
    }
}

impl BitOr for RegSet {
    type Output = RegSet;
    fn bitor(self, other: RegSet) -> RegSet {
        RegSet(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    fn bitor_assign(&mut self, other: RegSet) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = RegSet;
    fn bitand(self, other: RegSet) -> RegSet {
        RegSet(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = RegSet;
    fn sub(self, other: RegSet) -> RegSet {
        RegSet(self.0 & !other.0)
    }
}
