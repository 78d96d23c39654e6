//! The source's memory, in which each byte remembers whether it is defined and which object it points into.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Reference;
use crate::run::image::{GlobalKind, PROGRAM, STACK};
use crate::run::random::Stream;
use crate::run::script::{Event, ExpectedByte, VolatileAccess};
use crate::run::value::{Provenance, RunValue, from_bytes, to_bytes};
use crate::run::world::{Aligned, MemoryAccess, RunResult, Stop};

#[derive(Clone, Copy, Debug)]
pub struct Byte {
    pub value: u8,
    pub undefined: u8,
    pub poison: bool,
    pub provenance: Option<Provenance>,
}

pub type Bytes = SmallVec<[Byte; 8]>;

pub struct StackObject {
    pub serial: u32,
    pub start: u32,
    pub size: u32,
    pub is_hidden: bool,
    pub bytes: FxHashMap<u32, Byte>,
}

/// An address that has been found good.
#[derive(Clone, Copy)]
pub struct CheckedAddress {
    pub address: u32,
    /// An index into the live stack objects.
    pub object: Option<usize>,
    /// Whether it starts with what its initialiser says.
    is_initialised: bool,
}

impl CheckedAddress {
    pub fn offset(self, offset: u32) -> CheckedAddress {
        CheckedAddress { address: self.address + offset, ..self }
    }
}

impl Byte {
    const UNDEF: Byte = Byte { undefined: 0xff, ..Byte::of(0) };

    pub const fn of(value: u8) -> Byte {
        Byte { value, undefined: 0, poison: false, provenance: None }
    }

    pub fn known(&self) -> ExpectedByte {
        ExpectedByte { value: self.value, undefined: self.undefined }
    }

    pub fn split(bits: &RunValue, big_endian: bool) -> Bytes {
        let byte = |(value, undefined)| Byte {
            value,
            undefined: if bits.poison { 0xff } else { undefined },
            poison: bits.poison,
            provenance: bits.provenance,
        };
        to_bytes(&bits.int, big_endian).into_iter().zip(to_bytes(&bits.undefined, big_endian)).map(byte).collect()
    }

    pub fn join(bytes: &[Byte], big_endian: bool) -> RunValue {
        let int = from_bytes(bytes.iter().map(|byte| byte.value), big_endian);
        if bytes.iter().any(|byte| byte.poison) {
            return RunValue::poison(int);
        }
        let is_whole_pointer = bytes.len() == 4 && bytes.iter().all(|byte| byte.provenance == bytes[0].provenance);
        let provenance = if is_whole_pointer { bytes[0].provenance } else { None };
        RunValue {
            provenance,
            ..RunValue::partly(int, from_bytes(bytes.iter().map(|byte| byte.undefined), big_endian))
        }
    }
}

impl Reference<'_> {
    /// The live stack object that a pointer was derived from.
    pub(super) fn object_of(&self, pointer: &RunValue) -> Option<usize> {
        let Some(Provenance::Stack(serial)) = pointer.provenance else { return None };
        self.stack.binary_search_by_key(&serial, |object| object.serial).ok()
    }

    pub(super) fn locate(&self, (pointer, align): Aligned, size: u32, writes: bool) -> RunResult<CheckedAddress> {
        let undefined = |reason| Err(Stop::Undefined(reason));
        let mut place = CheckedAddress { address: pointer.low_word(), object: None, is_initialised: false };
        let (start, room) = match pointer.provenance {
            Some(Provenance::Stack(_)) => {
                place.object = self.object_of(pointer).filter(|&index| !self.stack[index].is_hidden);
                let Some(index) = place.object else { return undefined("an access to a stack object that is gone") };
                (self.stack[index].start, self.stack[index].size)
            }
            _ if !pointer.is_defined() => return undefined("an access through an undefined address"),
            Some(Provenance::Global(start)) => {
                let global = &self.image.globals[&start];
                place.is_initialised = match global.kind {
                    GlobalKind::Constant if writes => return undefined("a store to a constant"),
                    GlobalKind::Constant => true,
                    GlobalKind::Variable => !self.script.seed.scrambles_variables(),
                    GlobalKind::Declared => false,
                    GlobalKind::InAssembly => return Err(Stop::Unknown(global.name.to_string())),
                    GlobalKind::Function | GlobalKind::Routine(_) => {
                        return undefined("an access to a function's code");
                    }
                };
                (start, global.size)
            }
            None if place.address == 0 => return undefined("an access through a null pointer"),
            None if place.address < STACK.end => (0, PROGRAM.start),
            None => (STACK.end, u32::MAX - STACK.end),
        };
        if u64::from(place.address.wrapping_sub(start)) + u64::from(size) > room.into() {
            return undefined("an access outside its object");
        }
        // A frame may promise less than its objects ask for, but never less than a word or a pair needs.
        let may_be_set = (place.address & (align - 1)) | (pointer.undefined.low_u128() as u32 & (align.min(8) - 1));
        if may_be_set != 0 { undefined("an access that is less aligned than it says") } else { Ok(place) }
    }

    pub(super) fn read(&mut self, place: CheckedAddress, access: MemoryAccess) -> Bytes {
        let addresses = place.address..place.address + access.width.div_ceil(8);
        if let Some(index) = place.object {
            return addresses.map(|at| self.stack[index].bytes.get(&at).copied().unwrap_or(Byte::UNDEF)).collect();
        }
        let image = self.image;
        let seed = self.script.seed;
        let mut drawn = None;
        let byte = |at: u32| {
            *self.memory.entry(at).or_insert_with(|| {
                if place.is_initialised {
                    return Byte { provenance: image.pointers.get(&at).copied(), ..Byte::of(image.contents.byte(at)) };
                }
                let draw = || seed.draw(Stream::Memory, place.address, access.width, access.kind, self.constants);
                let value = drawn.get_or_insert_with(|| to_bytes(&draw(), image.platform.is_big_endian))
                    [(at - place.address) as usize];
                self.script.initial.insert(at, value);
                Byte::of(value)
            })
        };
        addresses.map(byte).collect()
    }

    pub(super) fn write(&mut self, place: CheckedAddress, bytes: &[Byte]) {
        let placed = (place.address..).zip(bytes.iter().copied());
        match place.object {
            Some(index) => self.stack[index].bytes.extend(placed),
            None => {
                self.memory.extend(placed);
                self.written.extend(place.address..place.address + bytes.len() as u32);
            }
        }
    }

    /// Keeps track of which accesses are volatile.
    pub(super) fn note(&mut self, place: CheckedAddress, bytes: &[Byte], volatile: bool, is_store: bool) {
        let addresses = place.address..place.address + bytes.len() as u32;
        let on_stack = place.object.is_some();
        if !on_stack {
            let accessed = if volatile { &mut self.script.only_volatile } else { &mut self.plainly_accessed };
            accessed.extend(addresses.clone());
        }
        if volatile {
            let bytes = addresses
                .zip(bytes)
                .map(|(at, byte)| (at, if is_store { byte.known() } else { ExpectedByte::ANYTHING }));
            self.script.events.push(Event::Volatile(VolatileAccess { is_store, on_stack, bytes: bytes.collect() }));
        }
    }
}
