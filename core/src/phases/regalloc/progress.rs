//! Tells the Trace where each value is as the walk goes on, so that the live ranges can be drawn.

use super::state::Allocator;
use crate::machine::{MachineInstr, PhysReg};
use crate::trace::{Delta, RegisterEdit, WalkedBlock};

impl Allocator<'_> {
    pub(super) fn record_block(&mut self, insts: &[MachineInstr]) {
        let (survey, block) = (self.survey, self.block.index());
        self.recorded = None;
        self.recorder.append(|| {
            let live_out: Vec<_> = survey.ranges.blocks[block].live_out.iter().map(|(value, _)| *value).collect();
            let values = insts.iter().flat_map(MachineInstr::used_values).chain(live_out.iter().copied());
            Delta::Registers(RegisterEdit::Enter(Box::new(WalkedBlock {
                name: survey.function.blocks[block].name.clone(),
                insts: insts.to_vec(),
                constants: values.filter(|value| survey.values.constant(*value).is_some()).collect(),
                live_out,
                available: survey.registers.len(),
            })))
        });
    }

    pub(super) fn record_holdings(&mut self, position: usize) {
        if !self.recorder.is_on {
            return;
        }
        let values = std::array::from_fn(|number| self.holdings.get(PhysReg(number as u8)));
        if self.recorded.replace(values) != Some(values) {
            self.recorder.append(|| Delta::Registers(RegisterEdit::Hold { position, values: Box::new(values) }));
        }
    }

    pub(super) fn record_done(&mut self) {
        self.recorder.append(|| Delta::Registers(RegisterEdit::Done(self.index)));
    }
}
