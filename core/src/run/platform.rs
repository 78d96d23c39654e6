//! What the interpreters and the emulator need to know about a target, gathered in one place.

use super::abi::ArgumentLocation;
use crate::machine::{PhysReg, RegisterInfo};
use crate::request::TargetName;
use crate::target::emulation::{ProcessorModel, Routine};
use crate::target::{ArgumentShape, AtomicRoutine, Target, WordLocation};
use crate::targets;

#[derive(Clone, Copy)]
pub struct Platform {
    pub target: &'static dyn Target,
    pub processor: &'static dyn ProcessorModel,
    pub is_big_endian: bool,
    pub registers: &'static RegisterInfo,
    /// Each in the order in which they are filled.
    pub argument_registers: &'static [PhysReg],
    pub result_registers: &'static [PhysReg],
    /// Of the stack pointer at a call.
    pub stack_align: u32,
}

impl Platform {
    pub fn of(name: TargetName) -> Platform {
        let target = targets::by_name(name);
        let convention = target.family().convention;
        let machine = target.machine().info();
        Platform {
            target,
            processor: target.processor(),
            is_big_endian: target.is_big_endian(),
            registers: machine.registers,
            argument_registers: convention.argument_registers(),
            result_registers: convention.result_registers(),
            stack_align: machine.stack_align,
        }
    }

    /// A function that a program may define for itself, as it may `sin`, but that is built in if it does not.
    pub fn library_function(&self, name: &str) -> Option<Routine> {
        let float = self.target.family().all_float_routines().find(|routine| routine.name == name);
        float.map(Routine::Float).or_else(|| AtomicRoutine::named(name).map(Routine::Atomic))
    }

    /// Where each word of these arguments goes.
    pub fn place_arguments(&self, shapes: &[ArgumentShape]) -> Vec<ArgumentLocation> {
        let assignments = self.target.family().convention.assign_arguments(shapes);
        let mut locations = Vec::new();
        for (shape, assignment) in shapes.iter().zip(&assignments.arguments) {
            for word in 0..shape.words {
                locations.push(match assignment.word(word) {
                    WordLocation::Register(register) => {
                        let index = self.argument_registers.iter().position(|other| *other == register);
                        ArgumentLocation::Register(index.expect("an argument is in an argument register"))
                    }
                    WordLocation::Stack(offset) => ArgumentLocation::Stack(offset),
                });
            }
        }
        locations
    }
}
