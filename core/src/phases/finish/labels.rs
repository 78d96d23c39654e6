//! Gives each block that a computed goto may reach the label whose address stands for it.
//!
//! The branch's table has followed its blocks through every pass, so it says where each label now belongs.

use crate::machine::directive::LABEL;
use crate::machine::{Effects, MachineFunction, MachineOperand, inst};
use crate::trace::{Kind, Recorder, because};

pub fn run(function: &mut MachineFunction, recorder: &mut Recorder) {
    if function.address_labels.is_empty() {
        return;
    }
    let Some(branch) = function.all_insts().find(|inst| inst.has(Effects::INDIRECT)) else {
        // It could never run, and has gone.
        function.address_labels.clear();
        return;
    };
    let mut labels: Vec<_> = function.address_labels.iter().cloned().zip(function.targets(branch).to_vec()).collect();
    labels.sort_unstable();
    labels.dedup_by(|(one, _), (other, _)| one == other);
    for (label, block) in labels {
        function.splice(block, 0..0, vec![inst!(LABEL, MachineOperand::Symbol(label.clone().into(), 0))], recorder);
        recorder.explain(because!(
            "A jump to the address {label} goes to {block}.",
            label,
            block = function.label(block)
        ));
        recorder.rule("label-block").finish(Kind::Rewrite);
    }
}
