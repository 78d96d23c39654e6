//! Runs inline assembly before the program around it has any, by handing its lines to the processor's model.
//!
//! The model knows only numbers. So to learn which outputs are undefined, the text is run a second time, with all that
//! is left open changed: the other registers, undefined bits, and the place of the stack.

use super::emulator::{LocalLabels, evaluate};
use super::image::Image;
use super::value::{Provenance, RunValue};
use super::world::{MemoryAccess, RunResult, Stop, World, stop_for};
use crate::machine::AsmTemplate;
use crate::target::emulation::{AssembledInstr, DataMemory, Directive, Exception, ProcessorState};

/// Where the text is taken to lie. No program is there.
const START: u32 = 0x1000;
/// How far the stack moves for the second run.
const DISPLACEMENT: u32 = 0x1_0000;
const DEPENDS_ON_MORE: &str = "inline assembly that depends on more than its operands";

struct Line {
    address: u32,
    text: String,
    /// `None` if the model does not know it.
    instruction: Option<Box<dyn AssembledInstr>>,
}

/// Takes a word for each of the template's inputs, and gives one for each output.
pub fn run(template: &AsmTemplate, inputs: &[RunValue], world: &mut dyn World) -> RunResult<Vec<RunValue>> {
    let (lines, end) = assemble(template, world.image());
    let mut first = Trial { world, inputs, accesses: Vec::new(), replayed: None, refusal: None };
    let outputs = first.run(template, &lines, end)?;
    let mut second = Trial { replayed: Some(0), ..first };
    let others = match second.run(template, &lines, end) {
        Ok(others) if second.replayed == Some(second.accesses.len()) => others,
        _ => {
            second.world.undefined(DEPENDS_ON_MORE)?;
            return Ok(outputs.into_iter().map(RunValue::word).collect());
        }
    };
    let judged = |(word, other): (u32, u32)| match nearest_pointer(inputs, word) {
        Some(pointer) if varied(&pointer) == other => pointer,
        _ if word == other => RunValue::word(word),
        _ => RunValue::undef(RunValue::word(word).int),
    };
    Ok(outputs.into_iter().zip(others).map(judged).collect())
}

/// Gives the lines that are no labels, and the address after them.
fn assemble(template: &AsmTemplate, image: &Image) -> (Vec<Line>, u32) {
    let platform = &image.platform;
    let comment = platform.target.machine().info().asm.comment;
    let names: Vec<&str> = template.registers.iter().map(|operand| platform.registers.name(operand.register)).collect();
    let mut labels = LocalLabels::default();
    let mut lines = Vec::new();
    let mut address = START;
    for line in template.lines(&names, "0", comment) {
        let text = line.split(comment).next().unwrap_or_default().trim();
        let Some(first_word) = text.split_whitespace().next() else { continue };
        if let Some(label) = text.strip_suffix(':') {
            labels.define(label, address);
        } else if platform.processor.directive(first_word) != Some(Directive::MakesNoBytes) {
            lines.push(Line { address, text: text.to_owned(), instruction: None });
            address += platform.processor.instruction_size(text);
        }
    }
    for line in &mut lines {
        let mut symbol = |name: &str| labels.find(name, line.address).or_else(|| image.address_of(name));
        let mut value_of = |text: &str| platform.processor.relocated(text, &mut |text| evaluate(text, &mut symbol));
        line.instruction = platform.processor.assemble(&line.text, line.address, &mut value_of).ok();
    }
    (lines, address)
}

/// What the second run has in the place of a value.
fn varied(value: &RunValue) -> u32 {
    match value.provenance {
        Some(Provenance::Stack(_)) => value.low_word().wrapping_sub(DISPLACEMENT),
        _ => value.low_word() ^ value.undefined.low_u128() as u32,
    }
}

/// The word as a pointer that is derived from the input nearest to it, if some input points at an object near it.
fn nearest_pointer(inputs: &[RunValue], word: u32) -> Option<RunValue> {
    let distance = |input: &&RunValue| input.low_word().abs_diff(word);
    let nearest = inputs.iter().filter(|input| input.provenance.is_some()).min_by_key(distance)?;
    if distance(&nearest) < DISPLACEMENT { Some(nearest.offset(word.wrapping_sub(nearest.low_word()))) } else { None }
}

/// One run of the text, and the memory that it sees.
struct Trial<'a> {
    world: &'a mut dyn World,
    inputs: &'a [RunValue],
    /// Each address that the first run touched, and what it loaded or stored there.
    accesses: Vec<(RunValue, RunValue)>,
    /// In the second run, which only repeats those, how many it has.
    replayed: Option<usize>,
    refusal: Option<Stop>,
}

impl Trial<'_> {
    fn run(&mut self, template: &AsmTemplate, lines: &[Line], end: u32) -> RunResult<Vec<u32>> {
        let pc = self.world.image().platform.processor.program_counter();
        let is_second = self.replayed.is_some();
        let seed = self.world.seed();
        let noise = |key: u32| if is_second { !seed.noise_word(key) } else { seed.noise_word(key) };
        let mut state = ProcessorState { registers: (0..=pc.0.into()).map(noise).collect(), flags: noise(u32::MAX) };
        let (outputs, inputs) = template.registers.split_at(template.output_count());
        for (operand, input) in inputs.iter().zip(self.inputs) {
            state[operand.register] = if is_second { varied(input) } else { input.low_word() };
        }

        state[pc] = START;
        while let Some(line) = lines.iter().find(|line| line.address == state[pc]) {
            self.world.spend(1)?;
            let unknown = || Stop::Unknown(line.text.replace('\t', " "));
            let jump = line.instruction.as_ref().ok_or_else(unknown)?.execute(&mut state, self);
            if let Some(jump) = jump.map_err(|exception| stop_for(exception, self.refusal.take()))? {
                if jump.target != end && lines.iter().all(|other| other.address != jump.target) {
                    return Err(unknown());
                }
                state[pc] = jump.target;
            }
        }
        Ok(outputs.iter().map(|operand| state[operand.register]).collect())
    }

    /// Gives what is loaded or stored.
    fn access(&mut self, address: u32, bytes: u32, stored: Option<u32>) -> RunResult<u32> {
        if let Some(count) = &mut self.replayed {
            let (place, value) = self.accesses.get(*count).ok_or(Stop::Undefined(DEPENDS_ON_MORE))?;
            if varied(place) != address || stored.is_some_and(|word| word != varied(value)) {
                return Err(Stop::Undefined(DEPENDS_ON_MORE));
            }
            *count += 1;
            return Ok(varied(value));
        }
        let with_provenance =
            |word| nearest_pointer(self.inputs, word).unwrap_or_else(|| self.world.image().pointer(word));
        let place = with_provenance(address);
        let access = MemoryAccess::plain(8 * bytes, 1);
        let value = match stored.map(with_provenance) {
            Some(value) => self.world.store(&place, &value, access).map(|()| value)?,
            None => self.world.load(&place, access)?,
        };
        let word = value.low_word();
        self.accesses.push((place, value));
        Ok(word)
    }

    fn refuse(&mut self, stop: Stop) -> Exception {
        self.refusal = Some(stop);
        Exception::Memory
    }
}

impl DataMemory for Trial<'_> {
    fn load(&mut self, address: u32, bytes: u32) -> Result<u32, Exception> {
        self.access(address, bytes, None).map_err(|stop| self.refuse(stop))
    }

    fn store(&mut self, address: u32, bytes: u32, value: u32) -> Result<(), Exception> {
        self.access(address, bytes, Some(value)).map(drop).map_err(|stop| self.refuse(stop))
    }
}
