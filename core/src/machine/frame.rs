//! The things that a function keeps on the stack: LLVM's `MachineFrameInfo`. `finish` decides where each one goes.

use std::fmt;

/// As in LLVM, incoming arguments count down from -1 and everything else up from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FrameIndex(pub i32);

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub objects: Vec<FrameObject>,
    /// The offset of each incoming argument from the stack pointer at entry. A negative one is in the save area.
    pub fixed_offsets: Vec<i32>,
    /// The room just below the stack pointer at entry, where the function's own code stores argument
    /// registers so that they adjoin the arguments on the stack.
    pub save_area_bytes: u32,
    /// Whether the prologue must align the stack pointer for objects that need more than the stack always has.
    pub may_realign: bool,
    /// Whether a call may return twice, like `setjmp`. No edge shows that path, so a slot that seems finished with
    /// may yet be read.
    pub is_reentered: bool,
    /// Whether the function reads its return address, which the prologue must then save.
    pub is_return_address_taken: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct FrameObject {
    pub size: u32,
    pub align: u32,
    pub kind: ObjectKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Local,
    Spill,
    /// The stack arguments of every call that the function makes. It always starts at the stack pointer.
    Outgoing,
}

impl FrameIndex {
    /// Its place in `Frame::objects`, unless it is an incoming argument.
    pub fn object_index(self) -> Option<usize> {
        usize::try_from(self.0).ok()
    }

    /// For an incoming argument, its place in `Frame::fixed_offsets`.
    pub fn fixed_index(self) -> usize {
        (-1 - self.0) as usize
    }
}

impl fmt::Display for FrameIndex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.object_index() {
            Some(index) => write!(f, "%stack.{index}"),
            None => write!(f, "%fixed-stack.{}", self.fixed_index()),
        }
    }
}

impl Frame {
    pub fn add(&mut self, size: u32, align: u32, kind: ObjectKind) -> FrameIndex {
        self.objects.push(FrameObject { size, align, kind });
        FrameIndex(self.objects.len() as i32 - 1)
    }

    /// A slot for one register.
    pub fn add_spill_slot(&mut self) -> FrameIndex {
        self.add(4, 4, ObjectKind::Spill)
    }

    pub fn add_fixed(&mut self, offset: i32) -> FrameIndex {
        self.fixed_offsets.push(offset);
        FrameIndex(-(self.fixed_offsets.len() as i32))
    }

    /// `None` for an incoming argument.
    pub fn object(&self, slot: FrameIndex) -> Option<&FrameObject> {
        self.objects.get(slot.object_index()?)
    }

    /// The one object for outgoing arguments, grown to at least `size` bytes.
    pub fn outgoing(&mut self, size: u32, stack_align: u32) -> FrameIndex {
        let index = match self.objects.iter().rposition(|object| object.kind == ObjectKind::Outgoing) {
            Some(index) => index,
            None => self.add(0, stack_align, ObjectKind::Outgoing).0 as usize,
        };
        self.objects[index].size = self.objects[index].size.max(size);
        FrameIndex(index as i32)
    }
}
