//! Draws inputs that are likely to tell: edge values, the function's own constants, pointers that alias,
//! and a stack pointer at each alignment that the calling convention allows.

use fastrand::Rng;

use crate::ir::{Constant, Terminator, ValueId, ValueKind};

use crate::run::image::GlobalKind;
use crate::run::input::{ParsedInput, USUAL_STACK_POINTER};
use crate::run::random::{Seed, Stream, own_buffer, pick, telling, telling_float};
use crate::run::runner::Runner;
use crate::support::int::Int;

const VARIADIC_WORDS: usize = 12;
/// Consecutive seeds take sp through every aligned offset below this.
const STACK_OFFSETS: u32 = 4096;

impl Runner {
    pub(super) fn constants(&self, function: usize) -> Vec<Int> {
        let function = &self.functions[function];
        let mut constants = Vec::new();
        if let Some(definition) = &function.definition
            && !self.is_dag()
        {
            let body = &definition.body;
            constants.extend((0..body.values.len()).filter_map(|index| body.as_int(ValueId::new(index)).cloned()));
            for value in body.values.iter().filter(|value| self.module.types.holds_float_or_vector(value.ty)) {
                if let ValueKind::Constant(lanes) = &value.kind {
                    constants.extend(
                        lanes
                            .iter()
                            .filter_map(|lane| if let Constant::Int(bits) = lane { Some(bits.clone()) } else { None }),
                    );
                }
            }
            for block in &body.blocks {
                if let Terminator::Switch { cases, .. } = &block.terminator {
                    constants.extend(cases.iter().map(|(case, _)| case.clone()));
                }
            }
        } else if let Some(dag) = &function.stages[0].blocks[0].dag {
            constants.extend(dag.ids().filter_map(|id| dag.as_constant(id.value()).cloned()));
        }
        constants
    }

    pub(super) fn draw(&self, index: usize, seed: u32, constants: &[Int]) -> ParsedInput {
        let function = &self.functions[index];
        let mut rng = Seed(seed).rng(Stream::Arguments, 0);
        let extra = std::iter::repeat_n((32, false, None), if function.is_variadic { VARIADIC_WORDS } else { 0 });
        // Counts and indices have to be small all at once for a run to end.
        let is_modest = seed <= Seed::LAST_SMALL || rng.u32(0..4) == 0;
        let mut arguments = Vec::new();
        let mut pointers = Vec::new();
        let mut numbers = Vec::new();
        for (width, is_pointer, float) in function
            .parameters
            .iter()
            .map(|parameter| (parameter.bits, parameter.is_pointer, parameter.float_type()))
            .chain(extra)
        {
            let nudge = Int::new(width, rng.i128(-1..=1));
            let argument = match rng.u32(0..8) {
                _ if is_pointer => {
                    pointers.push(self.draw_pointer(&mut rng, &pointers));
                    arguments.push(Int::new(32, pointers[pointers.len() - 1].into()));
                    continue;
                }
                _ if is_modest && let Some(float) = float => float.encode(f64::from(rng.i32(0..24)) / 2.0),
                3.. if let Some(float) = float => telling_float(&mut rng, float),
                _ if is_modest => Int::new(width, rng.i128(0..12)),
                0 | 1 if let Some(constant) = pick(&mut rng, constants) => constant.sext(width).add(&nudge),
                2 if let Some(earlier) = pick::<Int>(&mut rng, &numbers) => earlier.sext(width).add(&nudge),
                _ => telling(&mut rng, width),
            };
            numbers.push(argument.clone());
            arguments.push(argument);
        }
        let stack_pointer = USUAL_STACK_POINTER - seed.wrapping_mul(self.image.platform.stack_align) % STACK_OFFSETS;
        ParsedInput { function: index, arguments, seed: Seed(seed), stack_pointer }
    }

    fn draw_pointer(&self, rng: &mut Rng, earlier: &[u32]) -> u32 {
        let own = own_buffer(earlier.len());
        let other = pick(rng, earlier).copied();
        let mut variables = self
            .image
            .globals
            .iter()
            .filter(|(_, global)| matches!(global.kind, GlobalKind::Variable | GlobalKind::Declared));
        match (rng.u32(0..20), other) {
            (0..4, Some(other)) => other,
            (4..7, Some(other)) => other.wrapping_add_signed(rng.i32(-4..=4) << rng.u32(0..4)),
            (7, _) => 0,
            (8 | 9, _) => own + rng.u32(1..8),
            (10 | 11, _) => {
                let count = variables.clone().count().max(1) as u32;
                variables.nth(rng.u32(0..count) as usize).map_or(own, |(address, _)| *address)
            }
            _ => own,
        }
    }
}
