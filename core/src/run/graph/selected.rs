//! Runs an instruction that has been selected, by handing its inputs to the target's processor model.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::machine::{Effects, InstrDesc, Role};
use crate::run::value::{Results, RunValue};
use crate::run::world::{RunResult, Stop, World, with_memory};
use crate::support::int::Int;
use crate::target::emulation::SelectedInstr;

/// To show which bits of a result are undefined, an instruction is run again with the undefined bits of its inputs
/// flipped by each of these. That is only a guess, so no finding of the checker rests on it.
const FLIPS: [u32; 4] = [u32::MAX, 0x5555_5555, 0x3333_3333, 0x9e37_79b9];

/// An instruction, and the numbers among its inputs.
type Form = (&'static InstrDesc, SmallVec<[u32; 2]>);

/// The forms that have been met, each made ready to run once.
#[derive(Default)]
pub struct SelectedInstrs {
    ready: RefCell<FxHashMap<Form, Option<Box<dyn SelectedInstr>>>>,
}

pub struct InstrResults {
    pub results: Results,
    pub flags: RunValue,
    /// Whether a branch is taken, as an `i1`.
    pub jumps: RunValue,
}

impl SelectedInstrs {
    pub fn run(
        &self,
        instruction: &'static InstrDesc,
        inputs: &[&RunValue],
        flags: &RunValue,
        world: &mut dyn World,
    ) -> RunResult<InstrResults> {
        let mut numbers = SmallVec::new();
        for ((_, role), input) in instruction.inputs().iter().zip(inputs) {
            if matches!(role, Role::Immediate(_) | Role::Choice(_)) {
                numbers.push(input.low_word());
            }
        }
        let processor = world.image().platform.processor;
        let mut ready = self.ready.borrow_mut();
        let entry = ready.entry((instruction, numbers));
        let Some(selected) = entry.or_insert_with_key(|(_, numbers)| processor.selected(instruction, numbers)) else {
            return Err(Stop::Unknown(instruction.name.into()));
        };
        let mut execute = |flips: u32| {
            let word = |value: &RunValue| value.low_word() ^ (flips & value.undefined.low_u128() as u32);
            let words: SmallVec<[u32; 6]> = inputs.iter().map(|input| word(input)).collect();
            with_memory(world, |memory| selected.execute(&words, word(flags), memory))
        };

        let outputs = execute(0)?;
        let mut results: Results = outputs.results.iter().map(|word| RunValue::word(*word)).collect();
        let mut jumps = RunValue::truth(outputs.jumps);
        let reads_undefined = inputs.iter().any(|input| !input.is_defined())
            || (instruction.has(Effects::READS_FLAGS) && !flags.is_defined());
        if reads_undefined && !instruction.has(Effects::LOAD | Effects::STORE) {
            for flips in FLIPS {
                let other = execute(flips)?;
                for (result, word) in results.iter_mut().zip(other.results) {
                    result.undefined = result.undefined.or(&Int::new(32, (result.low_word() ^ word).into()));
                }
                if other.jumps != outputs.jumps {
                    jumps = RunValue::undef(jumps.int);
                }
            }
        }
        Ok(InstrResults { results, flags: RunValue::word(outputs.flags), jumps })
    }
}
