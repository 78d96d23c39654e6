//! Who carries out an atomic access: the processor, or one of three families of library functions.
//!
//! A library may use a lock, which an instruction would ignore. So all the accesses of one size must go the same way,
//! and a processor that cannot swap a word does not load one by itself either. LLVM decides this in `AtomicExpandPass`.

use super::Target;
use crate::dag::Op;
use crate::machine::Subtarget;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicMeans {
    Instructions,
    /// `__sync_fetch_and_add_4` and the like. They take no lock and no ordering, so they mix with instructions.
    SyncLibrary,
    /// `__atomic_fetch_add_4` and the like.
    SizedLibrary,
    /// `__atomic_load` and the like, which take a size, and pass every value by its address.
    GenericLibrary,
}

/// Each operation, with its name in the `__atomic` functions and in the `__sync` ones, if they have it.
static NAMES: &[(Op, Option<&str>, Option<&str>)] = &[
    (Op::AtomicLoad, Some("load"), None),
    (Op::AtomicStore, Some("store"), None),
    (Op::AtomicSwap, Some("exchange"), Some("lock_test_and_set")),
    (Op::AtomicCmpSwap, Some("compare_exchange"), Some("val_compare_and_swap")),
    (Op::AtomicLoadAdd, Some("fetch_add"), Some("fetch_and_add")),
    (Op::AtomicLoadSub, Some("fetch_sub"), Some("fetch_and_sub")),
    (Op::AtomicLoadAnd, Some("fetch_and"), Some("fetch_and_and")),
    (Op::AtomicLoadOr, Some("fetch_or"), Some("fetch_and_or")),
    (Op::AtomicLoadXor, Some("fetch_xor"), Some("fetch_and_xor")),
    (Op::AtomicLoadNand, Some("fetch_nand"), Some("fetch_and_nand")),
    (Op::AtomicLoadMin, None, Some("fetch_and_min")),
    (Op::AtomicLoadMax, None, Some("fetch_and_max")),
    (Op::AtomicLoadUMin, None, Some("fetch_and_umin")),
    (Op::AtomicLoadUMax, None, Some("fetch_and_umax")),
];

/// One function of one family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AtomicRoutine {
    pub means: AtomicMeans,
    pub op: Op,
    /// It means nothing to a generic one.
    pub bytes: u32,
}

impl AtomicMeans {
    pub fn of(target: &dyn Target, subtarget: &Subtarget, op: Op, bits: u32, align: u32) -> AtomicMeans {
        let only_moves = matches!(op, Op::AtomicLoad | Op::AtomicStore);
        if bits > 64 || align < bits / 8 {
            AtomicMeans::GenericLibrary
        } else if bits <= target.widest_atomic() {
            AtomicMeans::Instructions
        } else if bits <= 32 && subtarget.has_word_atomics {
            if only_moves { AtomicMeans::Instructions } else { AtomicMeans::SyncLibrary }
        } else {
            AtomicMeans::SizedLibrary
        }
    }

    /// If not, a loop around a compare-and-swap must do it.
    pub fn can_do(self, op: Op) -> bool {
        self == AtomicMeans::Instructions || AtomicRoutine { means: self, op, bytes: 4 }.name().is_some()
    }
}

impl AtomicRoutine {
    /// `None` if the family has no such function.
    pub fn name(self) -> Option<String> {
        let &(_, name, sync_name) = NAMES.iter().find(|(op, ..)| *op == self.op)?;
        match self.means {
            AtomicMeans::Instructions => None,
            AtomicMeans::SyncLibrary => Some(format!("__sync_{}_{}", sync_name?, self.bytes)),
            AtomicMeans::SizedLibrary => Some(format!("__atomic_{}_{}", name?, self.bytes)),
            AtomicMeans::GenericLibrary if name?.starts_with("fetch") => None,
            AtomicMeans::GenericLibrary => Some(format!("__atomic_{}", name?)),
        }
    }

    pub fn named(name: &str) -> Option<AtomicRoutine> {
        let (means, bytes) = match name.rsplit_once('_')?.1.parse() {
            Ok(bytes @ (1 | 2 | 4 | 8)) if name.starts_with("__sync_") => (AtomicMeans::SyncLibrary, bytes),
            Ok(bytes @ (1 | 2 | 4 | 8)) if name.starts_with("__atomic_") => (AtomicMeans::SizedLibrary, bytes),
            _ if name.starts_with("__atomic_") => (AtomicMeans::GenericLibrary, 0),
            _ => return None,
        };
        let mut routines = NAMES.iter().map(|&(op, ..)| AtomicRoutine { means, op, bytes });
        routines.find(|routine| routine.name().as_deref() == Some(name))
    }
}
