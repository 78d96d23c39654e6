//! A function that ends by calling the runtime library can jump there instead, and need not save lr.
//!
//! The program's own tail calls are made by the builder. These calls are not in the IR, so it cannot see them.

use crate::machine::{Effects, MachineFunction, MachineInstr, MachineOperand, pseudo};
use crate::target::machine::MachineTarget;
use crate::trace::{Kind, Recorder, because};

const LIBRARY_PREFIX: &str = "__aeabi_";

pub fn run(function: &mut MachineFunction, target: &dyn MachineTarget, recorder: &mut Recorder) {
    let Some(tail_call) = target.facts().tail_call else { return };
    // The frame is gone before the jump, so the callee must not be given an address in it.
    if !function.frame.objects.is_empty()
        || function.subtarget.no_tail_calls
        || function.frame.save_area_bytes > 0
        || function.all_insts().any(|inst| inst.is(&pseudo::DYNAMIC_ALLOCA))
    {
        return;
    }
    for block in function.listed() {
        let [.., call, leave] = function.insts(block) else { continue };
        let is_library =
            matches!(&call.operands[..], [MachineOperand::Symbol(name, _)] if name.starts_with(LIBRARY_PREFIX));
        if !(call.has(Effects::CALL) && is_library && leave.has(Effects::RETURN) && leave.operands.is_empty()) {
            continue;
        }
        let jump =
            MachineInstr { implicit_uses: call.implicit_uses, ..MachineInstr::new(tail_call, call.operands.clone()) };
        recorder.rule("jump-to-library").explain(because!(
            "Nothing is left to do after {call}, so the library can return in this function's place.",
            call = function.quote(call)
        ));
        let (jump, end) = (jump.standing_for(call), function.insts(block).len());
        function.splice(block, end - 2..end, vec![jump], recorder);
        recorder.finish(Kind::Rewrite);
    }
}
