//! What the phases after scheduling need to know about a processor.
//!
//! They decide what must happen, and the target answers with instructions. LLVM spreads the same
//! questions over `TargetInstrInfo`, `TargetRegisterInfo` and `TargetFrameLowering`.

use crate::machine::{
    BlockId, InstrDesc, MachineFunction, MachineInstr, MachineOperand, PhysReg, Purpose, RegSet, STACK_ALIGN, pseudo,
};

pub trait MachineTarget: Sync {
    fn facts(&self) -> &'static Facts;

    /// The bytes of code in a real instruction.
    fn size(&self, inst: &MachineInstr) -> u32;

    /// The same computation with its tied input and its other input exchanged.
    fn commuted(&self, inst: &MachineInstr) -> Option<MachineInstr>;

    /// Another way to make the same constant, which leaves the flags alone.
    fn keeping_flags(&self, constant: &MachineInstr) -> MachineInstr {
        constant.clone()
    }

    /// Whether making this constant again takes no more code than copying it.
    fn is_cheap(&self, constant: &MachineInstr) -> bool;

    /// The real instructions for a pseudo that names no slot. `None` if it is real, or waits for a pool or a table.
    fn lower(&self, inst: &MachineInstr, shape: &FrameShape, flags_live: bool) -> Option<Vec<MachineInstr>>;

    /// Whether the prologue needs a register of its own to set up this frame, and if so, which.
    fn prologue_scratch(&self, _shape: &FrameShape) -> Option<PhysReg> {
        None
    }

    fn prologue(&self, shape: &FrameShape) -> Vec<MachineInstr>;

    /// What takes the place of a return.
    fn epilogue(&self, shape: &FrameShape, leave: &MachineInstr) -> Vec<MachineInstr>;

    /// Computes `base + offset`, for any offset, using no other register. `dst` is not `base`.
    fn address(&self, dst: PhysReg, base: PhysReg, offset: i32, flags_live: bool) -> Vec<MachineInstr>;

    /// A load or a store of a slot as one at `base + offset`, if an instruction has room for that.
    fn access_at(&self, access: &MachineInstr, base: PhysReg, offset: i32) -> Option<MachineInstr>;

    /// Recognises the loads and stores that could be part of an ldm or an stm. Each has the operands
    /// `register, base, offset`.
    fn is_word_access(&self, inst: &MachineInstr) -> bool;

    /// For a load or a store of a word that then moves its base on to the next word, that base.
    fn post_incremented_base(&self, inst: &MachineInstr) -> Option<PhysReg>;

    /// The shortest code that does all of a transfer at once.
    fn transfer(&self, transfer: &Transfer) -> Option<Vec<MachineInstr>>;

    /// For a comparison of a register with zero, that register.
    fn compared_with_zero(&self, inst: &MachineInstr) -> Option<PhysReg>;

    /// The same instruction, made to set the negative and zero flags from its one result.
    fn setting_flags(&self, inst: &MachineInstr) -> Option<MachineInstr>;

    /// A test that gives the same answer after a comparison with zero, but reads only those two flags.
    fn test_of_sign_or_zero(&self, test: i32) -> Option<i32>;

    /// The test that passes whenever this one fails.
    fn opposite(&self, test: i32) -> i32;

    /// The ways to write a branch or a jump through a table, from the shortest.
    fn branch_forms(&self, branch: &MachineInstr) -> &'static [BranchForm];

    /// A branch in the form with that index. It may define `label`.
    fn branch_code(
        &self,
        branch: &MachineInstr,
        form: usize,
        targets: &[BlockId],
        label: MachineOperand,
    ) -> Vec<MachineInstr>;

    /// For a constant that must be loaded from a pool, what the pool holds.
    fn literal<'a>(&self, _inst: &'a MachineInstr) -> Option<&'a MachineOperand> {
        None
    }
}

pub struct Facts {
    /// The registers that values may have, in the order in which they are handed out.
    pub registers: &'static [PhysReg],
    /// The first one or two are kept back in a function whose stack pointer cannot find the frame.
    pub frame_registers: [PhysReg; 2],
    /// A register that no value has, and that only a copy can reach.
    pub spare: Option<PhysReg>,
    /// Its operand is a block.
    pub jump: &'static InstrDesc,
    /// Its operands are a block and a test.
    pub branch_if: &'static InstrDesc,
    /// A choice that needs a branch. Its operands are `dst, else, then, test`.
    pub select: Option<&'static InstrDesc>,
    /// Their operands are `register, slot, offset`.
    pub load_slot: &'static InstrDesc,
    pub store_slot: &'static InstrDesc,
    /// Their implicit registers are their lists.
    pub push: &'static InstrDesc,
    pub pop: &'static InstrDesc,
    /// A target that has one can make any instruction conditional. Its operands are those of `select`.
    pub conditional_move: Option<&'static InstrDesc>,
    /// Leaves by jumping to a function that it names.
    pub tail_call: Option<&'static InstrDesc>,
    pub pool: Option<Pool>,
    /// In a function with more instructions than this, a branch may have to overwrite lr.
    pub most_without_far_branches: usize,
}

pub struct Pool {
    /// Its operands are a register and a label.
    pub load: &'static InstrDesc,
    /// How many bytes past the load its constant may lie.
    pub reach: u32,
}

pub struct BranchForm {
    /// Completes "it becomes…".
    pub description: &'static str,
    pub bytes: u32,
    pub bytes_per_target: u32,
    /// How many bytes before its end, and after its start, a target may lie.
    pub back: u32,
    pub forward: u32,
}

/// A frame from the top down: the save area, the saved registers, and the locals.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameShape {
    pub save_area: u32,
    pub saved: RegSet,
    /// The bytes of all objects, with padding.
    pub locals: u32,
    /// The bytes at the bottom of the stack that are kept for the arguments of calls.
    pub outgoing: u32,
    pub anchors: Anchors,
}

/// The registers that stand in for the stack pointer when its distance from the frame is not a constant.
#[derive(Clone, Copy, Debug, Default)]
pub struct Anchors {
    /// The alignment that the stack pointer is rounded down to, and the frame pointer, which remembers
    /// where it was just after the registers were saved.
    pub realign: Option<(u32, PhysReg)>,
    /// Remembers where the stack pointer was after the prologue, when it moves on from there.
    pub base_pointer: Option<PhysReg>,
}

impl Anchors {
    pub fn of(function: &MachineFunction, facts: &Facts) -> Anchors {
        let mut registers = facts.frame_registers.into_iter();
        let (mut align, mut moves) = (0, false);
        for inst in function.all_insts() {
            moves |= inst.is(&pseudo::DYNAMIC_ALLOCA) || inst.is(&pseudo::STACK_RESTORE);
            let object = inst.slot().and_then(|(slot, _)| function.frame.objects.get(usize::try_from(slot.0).ok()?));
            align = align.max(object.filter(|object| object.purpose == Purpose::Local).map_or(0, |local| local.align));
        }
        let forced = function.subtarget.forced_stack_align;
        let realigns = forced.is_some() || (function.frame.may_realign && align > STACK_ALIGN);
        let align = align.max(forced.unwrap_or(0));
        let realign = realigns.then(|| Some((align, registers.next()?))).flatten();
        Anchors { realign, base_pointer: registers.next().filter(|_| moves) }
    }

    pub fn registers(self) -> RegSet {
        self.realign.map(|(_, frame_pointer)| frame_pointer).into_iter().chain(self.base_pointer).collect()
    }
}

/// Loads or stores of rising registers at consecutive words.
pub struct Transfer {
    pub is_load: bool,
    pub registers: RegSet,
    pub base: PhysReg,
    /// Of the lowest word.
    pub offset: i32,
    /// The registers that nothing reads afterwards, and that the function is free to overwrite.
    pub dead: RegSet,
    pub flags_live: bool,
}

impl Transfer {
    /// A register that can hold the address of the lowest word.
    pub fn fresh_base(&self) -> Option<PhysReg> {
        let candidates = if self.is_load { self.registers } else { self.dead - self.registers };
        let mut candidates = candidates.without(self.base).iter();
        if self.is_load { candidates.last() } else { candidates.next() }
    }

    /// Gives an instruction its list of registers.
    pub fn listing(&self, inst: MachineInstr) -> MachineInstr {
        if self.is_load {
            MachineInstr { implicit_defs: self.registers, ..inst }
        } else {
            MachineInstr { implicit_uses: self.registers, ..inst }
        }
    }
}
