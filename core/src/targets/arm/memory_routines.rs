//! The Arm run-time ABI's routines for blocks of memory. It has one for each alignment, and its `memset` takes the
//! length before the byte.

use crate::target::MemoryArgument::{self, Destination, Length, Source};
use crate::target::{MemoryJob, MemoryRoutine};

const COPYING: &[MemoryArgument] = &[Destination, Source, Length];
const SETTING: &[MemoryArgument] = &[Destination, Length, Source];
const CLEARING: &[MemoryArgument] = &[Destination, Length];

pub static MEMORY_ROUTINES: &[MemoryRoutine] = &[
    MemoryRoutine { name: "__aeabi_memcpy8", job: MemoryJob::Copy, align: 8, arguments: COPYING },
    MemoryRoutine { name: "__aeabi_memcpy4", job: MemoryJob::Copy, align: 4, arguments: COPYING },
    MemoryRoutine { name: "__aeabi_memcpy", job: MemoryJob::Copy, align: 1, arguments: COPYING },
    MemoryRoutine { name: "__aeabi_memmove8", job: MemoryJob::Move, align: 8, arguments: COPYING },
    MemoryRoutine { name: "__aeabi_memmove4", job: MemoryJob::Move, align: 4, arguments: COPYING },
    MemoryRoutine { name: "__aeabi_memmove", job: MemoryJob::Move, align: 1, arguments: COPYING },
    MemoryRoutine { name: "__aeabi_memclr8", job: MemoryJob::Clear, align: 8, arguments: CLEARING },
    MemoryRoutine { name: "__aeabi_memclr4", job: MemoryJob::Clear, align: 4, arguments: CLEARING },
    MemoryRoutine { name: "__aeabi_memclr", job: MemoryJob::Clear, align: 1, arguments: CLEARING },
    MemoryRoutine { name: "__aeabi_memset8", job: MemoryJob::Set, align: 8, arguments: SETTING },
    MemoryRoutine { name: "__aeabi_memset4", job: MemoryJob::Set, align: 4, arguments: SETTING },
    MemoryRoutine { name: "__aeabi_memset", job: MemoryJob::Set, align: 1, arguments: SETTING },
];
