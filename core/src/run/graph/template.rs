//! Runs a selected instruction by filling in its assembly template and handing that to the emulator's
//! processor. So an instruction has one meaning, before register allocation and after.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::arithmetic::{Results, passes};
use crate::machine::{Effects, InstrDesc, Role};
use crate::run::bits::Bits;
use crate::run::emulator::{self, Flags, Processor};
use crate::run::world::{Ran, Stop, World};

/// An instruction, and the numbers among its inputs.
type Form = (&'static InstrDesc, SmallVec<[u32; 2]>);

#[derive(Default)]
pub struct Templates {
    decoded: RefCell<FxHashMap<Form, Option<emulator::Instruction>>>,
}

fn is_number(role: Role) -> bool {
    matches!(role, Role::Immediate(_) | Role::Choice(_))
}

/// The register for the operand at `index`.
fn register_of(index: usize, role: Role) -> usize {
    if let Role::Tied(result) = role { result } else { index }
}

fn decode((instruction, numbers): &Form) -> Option<emulator::Instruction> {
    let (mut text, mut numbers) = (instruction.assembly.to_string(), numbers.iter());
    for (index, &(name, role)) in instruction.operands.iter().enumerate() {
        let operand = match role {
            Role::Immediate(_) => numbers.next()?.to_string(),
            Role::Choice(names) => names.get(*numbers.next()? as usize)?.to_string(),
            _ => format!("r{}", register_of(index, role)),
        };
        text = text.replace(&format!("{{{name}}}"), &operand);
    }
    emulator::decode(&text, &mut |expression| emulator::evaluate(expression, &mut |_| None))
}

impl Templates {
    /// Gives the results and updates the flags. A slot or a symbol is given as its address.
    pub fn run(
        &self,
        instruction: &'static InstrDesc,
        inputs: &[&Bits],
        flags: &mut Bits,
        world: &mut dyn World,
    ) -> Ran<Results> {
        match (instruction.name, inputs) {
            ("COPY" | "MOVi32imm" | "MOVaddr" | "tLDRpci" | "tLDRLIT_ga_abs", [value]) => {
                return Ok(smallvec![(*value).clone()]);
            }
            ("tADDframe", [slot, offset]) => return Ok(smallvec![slot.offset(offset.low_word())]),
            ("tMOVCCr_pseudo", [otherwise, then, test]) => {
                return Ok(smallvec![passes(flags, test).select(then, otherwise)]);
            }
            _ => {}
        }
        let roles = || instruction.inputs().iter().map(|(_, role)| *role).zip(inputs);
        let numbers = roles().filter(|(role, _)| is_number(*role)).map(|(_, number)| number.low_word()).collect();
        let decoded = *self.decoded.borrow_mut().entry((instruction, numbers)).or_insert_with_key(decode);
        let decoded = decoded.ok_or_else(|| Stop::Unknown(instruction.name.into()))?;

        let mut execute = |word: &dyn Fn(&Bits) -> u32| {
            let mut processor = Processor {
                flags: Flags(word(flags) & Flags::ALL),
                is_thumb: world.image().is_thumb(),
                ..Processor::default()
            };
            for (index, (role, input)) in (instruction.def_count()..).zip(roles()) {
                processor.registers[register_of(index, role)] = word(input);
            }
            processor.execute(&decoded, 0, world).map(|_| processor)
        };
        let after = execute(&Bits::low_word)?;
        // To show which bits are undefined, run it again with others in their place. No verdict rests on this.
        let mut undefined = [0; 2];
        if !instruction.has(Effects::LOAD | Effects::STORE) && inputs.iter().any(|input| !input.is_defined()) {
            for flipped in [u32::MAX, 0x5555_5555, 0x3333_3333, 0x9e37_79b9] {
                let other = execute(&|bits| bits.low_word() ^ flipped & bits.undefined.low_u128() as u32)?;
                undefined = [0, 1].map(|at| undefined[at] | after.registers[at] ^ other.registers[at]);
            }
        }
        if decoded.sets_flags || instruction.has(Effects::WRITES_FLAGS) {
            *flags = Bits::word(after.flags.0);
        }
        Ok((0..instruction.def_count())
            .map(|at| Bits::partly(Bits::word(after.registers[at]).int, Bits::word(undefined[at]).int))
            .collect())
    }
}
