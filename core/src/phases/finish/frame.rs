//! Decides where each stack object goes and which registers to save. LLVM does this in `PrologEpilogInserter.cpp`.
//!
//! ```text
//! incoming arguments
//! ------------------  sp at entry
//! save area           argument registers that the function's own code stores
//! saved registers
//! ------------------  frame pointer, if sp is realigned
//! locals              the largest first
//! spills
//! outgoing arguments
//! ------------------  sp, and the base pointer if sp moves on from here
//! ```

use crate::machine::{
    BlockId, Effects, FrameIndex, MachineFunction, MachineInstr, PhysReg, Purpose, RegSet, STACK_ALIGN, pseudo,
};
use crate::support::error::{Error, Result};
use crate::target::machine::{Anchors, FrameShape, MachineTarget};
use crate::trace::{Kind, Recorder, because};

/// Every offset must fit a signed word, with room to spare for those that point outside their object.
const LARGEST_FRAME: u64 = 1 << 30;

pub struct Layout {
    pub shape: FrameShape,
    /// The registers that the function may overwrite whenever they are dead.
    pub scratch: RegSet,
    /// By object, from the bottom of the frame.
    offsets: Vec<u32>,
}

impl Layout {
    /// A slot's address, as a register and an offset from it.
    pub fn address(&self, function: &MachineFunction, slot: FrameIndex) -> (PhysReg, i32) {
        let FrameShape { save_area, saved, locals, anchors, .. } = self.shape;
        let bottom = anchors.base_pointer.unwrap_or(PhysReg::SP);
        match usize::try_from(slot.0) {
            Ok(index) if function.frame.objects[index].purpose == Purpose::Outgoing => (PhysReg::SP, 0),
            Ok(index) => (bottom, self.offsets[index] as i32),
            Err(_) => {
                let offset =
                    function.frame.fixed_offsets[(-1 - slot.0) as usize] + (save_area + 4 * saved.count()) as i32;
                match anchors.realign {
                    Some((_, frame_pointer)) => (frame_pointer, offset),
                    None => (bottom, offset.wrapping_add(locals as i32)),
                }
            }
        }
    }
}

/// What one pass over the code reveals.
#[derive(Default)]
struct Needs {
    is_named: Vec<bool>,
    written: RegSet,
    calls: bool,
    /// The largest alignment of a dynamic alloca, or 0 if there is none.
    dynamic_align: u32,
    /// Instructions, and entries of jump tables.
    length: usize,
}

impl Needs {
    fn of(function: &MachineFunction) -> Needs {
        let mut needs = Needs { is_named: vec![false; function.frame.objects.len()], ..Needs::default() };
        for inst in function.all_insts() {
            if let Some(index) = inst.slot().and_then(|(slot, _)| usize::try_from(slot.0).ok()) {
                needs.is_named[index] = true;
            }
            if inst.is(&pseudo::DYNAMIC_ALLOCA) {
                needs.dynamic_align = needs.dynamic_align.max(inst.number(2) as u32).max(STACK_ALIGN);
            }
            needs.written = needs.written | inst.writes().registers;
            needs.calls |= inst.has(Effects::CALL);
            needs.length += 1;
        }
        needs.length += function.jump_tables.iter().map(Vec::len).sum::<usize>();
        needs
    }
}

pub fn lay_out(function: &MachineFunction, target: &dyn MachineTarget, recorder: &mut Recorder) -> Result<Layout> {
    let (facts, objects) = (target.facts(), &function.frame.objects);
    let needs = Needs::of(function);

    // A dynamic alloca starts just above the outgoing arguments, so they must not spoil its alignment.
    let outgoing = objects.iter().filter(|object| object.purpose == Purpose::Outgoing).map(|object| object.size).max();
    let outgoing = u64::from(outgoing.unwrap_or(0)).next_multiple_of(needs.dynamic_align.max(4).into());
    // Small objects go nearest the stack pointer, where short offsets reach the most of them.
    let mut placed: Vec<usize> = (0..objects.len()).collect();
    placed.retain(|&index| needs.is_named[index] && objects[index].purpose != Purpose::Outgoing);
    placed.sort_by_key(|&index| (objects[index].purpose != Purpose::Spill, objects[index].size.max(4)));
    let mut offsets = vec![0; objects.len()];
    let mut end = outgoing;
    for &index in &placed {
        // Thumb1 can add only a multiple of 4 to sp. Even an empty object has an address of its own.
        let start = end.next_multiple_of(objects[index].align.max(4).into());
        (offsets[index], end) = (start as u32, start + u64::from(objects[index].size.max(1)));
    }
    if end > LARGEST_FRAME {
        return Err(Error::new(format!("the stack frame needs {end} bytes, and the limit is {LARGEST_FRAME}")));
    }

    let anchors = Anchors::of(function, facts);
    let (save_area, locals) = (function.frame.save_area_bytes, end.next_multiple_of(4) as u32);
    let saved = (needs.written | anchors.registers()) & RegSet::CALLEE_SAVED.with(PhysReg::LR);
    let mut shape = FrameShape { save_area, saved, locals, outgoing: outgoing as u32, anchors };
    // Padding may yet add a word, and the scratch register must be known before that.
    let padded = FrameShape { locals: locals + 4, ..shape };
    shape.saved = shape.saved | target.prologue_scratch(&padded).into_iter().collect();
    let may_branch_far = needs.length > facts.most_without_far_branches;
    if !shape.saved.is_empty() || may_branch_far {
        shape.saved.insert(PhysReg::LR);
    }
    let wants_alignment =
        needs.calls || needs.dynamic_align > 0 || placed.iter().any(|&index| objects[index].align > 4);
    if wants_alignment && !(save_area + 4 * shape.saved.count() + locals).is_multiple_of(STACK_ALIGN) {
        // Pushing one register more pads the frame without another instruction.
        let unsaved = facts.registers.iter().copied().collect::<RegSet>()
            & (RegSet::CALLEE_SAVED - shape.saved - function.subtarget.reserved);
        match unsaved.iter().last().filter(|_| locals == 0 && !shape.saved.is_empty()) {
            Some(padding) => shape.saved.insert(padding),
            None => shape.locals += 4,
        }
    }

    let free = RegSet::CALL_CLOBBERED.without(PhysReg::LR) | shape.saved;
    let scratch = (facts.registers.iter().copied().collect::<RegSet>() & free) - anchors.registers();
    let layout = Layout { shape, scratch, offsets };
    for slot in placed.iter().map(|&index| FrameIndex(index as i32)) {
        let ((base, offset), size) = (layout.address(function, slot), objects[slot.0 as usize].size);
        recorder.explain(because!(
            "{slot}, of {size} bytes, goes at {base} + {offset}.",
            slot = slot.to_string(),
            size,
            base,
            offset
        ));
    }
    if !placed.is_empty() {
        recorder.rule("lay-out-frame").finish(Kind::Place);
    }
    Ok(layout)
}

pub fn add_prologue_and_epilogues(
    function: &mut MachineFunction,
    shape: &FrameShape,
    target: &dyn MachineTarget,
    recorder: &mut Recorder,
) {
    let prologue = target.prologue(shape);
    if prologue.is_empty() {
        return;
    }
    function.splice(BlockId::ENTRY, 0..0, prologue, recorder);
    explain_prologue(shape, recorder);
    recorder.rule("add-prologue").finish(Kind::Rewrite);

    for block in function.listed() {
        let Some(leave) = function.insts(block).last().filter(|last| last.has(Effects::RETURN)) else { continue };
        let epilogue: Vec<MachineInstr> =
            target.epilogue(shape, leave).into_iter().map(|inst| inst.standing_for(leave)).collect();
        let end = function.insts(block).len();
        function.splice(block, end - 1..end, epilogue, recorder);
        recorder.explain(because!("The function is left here, so the prologue is undone."));
        recorder.rule("add-epilogue").finish(Kind::Rewrite);
    }
}

fn explain_prologue(shape: &FrameShape, recorder: &mut Recorder) {
    let &FrameShape { save_area, saved, locals, anchors, .. } = shape;
    if save_area > 0 {
        recorder.explain(because!(
            "{save_area} bytes are kept next to the arguments on the stack, for those that arrive in registers.",
            save_area
        ));
    }
    if !saved.is_empty() {
        recorder.explain(because!(
            "The prologue saves {saved}: the return address, each register that the caller expects back and that may \
             be overwritten, and one more if that keeps sp a multiple of 8.",
            saved
        ));
    }
    if locals > 0 {
        recorder.explain(because!("The slots take {locals} bytes, with padding.", locals));
    }
    if let Some((align, frame_pointer)) = anchors.realign {
        recorder.explain(because!(
            "A slot must be aligned to {align} bytes and the stack is aligned to only 8, so sp is rounded down. \
             {frame_pointer} remembers where it was.",
            align,
            frame_pointer
        ));
    }
    if let Some(base_pointer) = anchors.base_pointer {
        recorder
            .explain(because!("sp will move again later, so the slots are found from {base_pointer}.", base_pointer));
    }
}
