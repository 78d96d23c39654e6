//! Calls: into the function that is run, between the program's functions, and out to those that it only declares.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Activation, Interpreter, Leaves};
use crate::ir::{Abi, BinaryOperator, BlockId, Body, Call, Flags, Module, TypeId};
use crate::run::MOST_CALL_DEPTH;
use crate::run::abi::{ArgumentWords, Location, ResultShape, pointer_leaves, returns_in_memory, words_of};
use crate::run::bits::Bits;
use crate::run::random::{BUFFER_BYTES, BUFFERS};
use crate::run::reference::{Answer, Reference};
use crate::run::world::{Access, Ran, Stop, World};
use crate::support::int::Int;

/// Where the outermost function puts a result that is too long for registers.
const RESULT_BUFFER: u32 = BUFFERS - BUFFER_BYTES;

/// The functions that can be run, by address.
pub type Definitions = FxHashMap<u32, Definition>;

#[derive(Clone)]
pub struct Definition {
    pub body: Arc<Body>,
    /// The most alignment that its frame promises a stack object.
    pub most_align: u32,
}

struct Passed {
    leaves: Leaves,
    abi: Abi,
}

impl<'a> Activation<'a> {
    fn new(definition: &'a Definition, stack_mark: u32) -> Activation<'a> {
        let values = vec![Leaves::new(); definition.body.values.len()];
        let (saved_stacks, variadic_arguments) = Default::default();
        Activation {
            definition,
            values,
            block: BlockId::ENTRY,
            position: 0,
            stack_mark,
            saved_stacks,
            variadic_arguments,
        }
    }
}

impl<'a, 'w> Interpreter<'a, 'w> {
    /// Runs a function, and gives its result registers. `leaves` are those of its parameters, and then any
    /// variadic arguments.
    pub fn run_function(
        module: &'a Module,
        definitions: &'a Definitions,
        entry: u32,
        leaves: Vec<Bits>,
        world: &'a mut Reference<'w>,
    ) -> Ran<Vec<Bits>> {
        let (definition, types) = (&definitions[&entry], &module.types);
        let (body, mut leaves) = (&*definition.body, leaves.into_iter());
        let mut arguments: Vec<Passed> = Vec::new();
        for parameter in &body.parameters {
            let count = types.leaf_count(body[parameter.value].ty) as usize;
            arguments.push(Passed { leaves: leaves.by_ref().take(count).collect(), abi: parameter.abi });
        }
        arguments.extend(leaves.map(|leaf| Passed { leaves: [leaf].into(), abi: Abi::default() }));

        let result_leaves = types.leaves(body.result).to_vec();
        let buffer = returns_in_memory(&result_leaves).then_some(RESULT_BUFFER);
        let is_unsigned = pointer_leaves(types, body.result)
            .iter()
            .map(|is_pointer| *is_pointer || body.result_abi.zeroext)
            .collect();
        let mut interpreter =
            Interpreter { module, definitions, world, current: Activation::new(definition, 0), callers: Vec::new() };
        let words = interpreter.argument_words(buffer.map(Bits::word), &arguments)?.words;
        interpreter.world.begin(&words, ResultShape { leaves: result_leaves, is_unsigned, buffer });
        interpreter.receive(arguments)?;
        let result = interpreter.run()?;
        match buffer {
            Some(buffer) => interpreter.store(body.result, &result, &Bits::word(buffer), 1, false).map(|()| Vec::new()),
            None => Ok(interpreter.words_of(&result, body.result_abi)),
        }
    }

    pub(super) fn call(&mut self, call: &Call, result: TypeId) -> Ran<Option<Leaves>> {
        let callee = self.defined(call.callee, "a call through an undefined pointer")?.low_u128() as u32;
        let passed =
            call.arguments.iter().map(|argument| Passed { leaves: self.leaves(argument.value), abi: argument.abi });
        let (arguments, mark): (Vec<Passed>, _) = (passed.collect(), self.world.stack_mark());
        // A `tail` call promises not to touch this function's stack objects.
        let hidden = if call.tail { self.current.stack_mark..mark } else { mark..mark };
        match self.definitions.get(&callee).filter(|_| self.world.image().routine_at(callee).is_none()) {
            Some(definition) if !self.agrees(call, result, &definition.body) => {
                Err(Stop::Undefined("a call with the wrong signature"))
            }
            Some(_) if self.callers.len() == MOST_CALL_DEPTH => Err(Stop::Undefined("a stack overflow")),
            Some(definition) => {
                self.callers.push(std::mem::replace(&mut self.current, Activation::new(definition, mark)));
                self.world.spend(definition.body.values.len() as u64 / 16)?;
                self.receive(arguments)?;
                self.world.hide(hidden, true);
                Ok(None)
            }
            None => {
                let in_memory = returns_in_memory(&self.types().leaves(result));
                let buffer = in_memory.then(|| self.world.allocate(0, 1)).transpose()?;
                let words = self.argument_words(buffer, &arguments)?.words;
                self.world.hide(hidden.clone(), true);
                let leaves = self.call_outside(callee, words, result, call.result_abi)?;
                self.world.hide(hidden, false);
                self.world.release(mark);
                Ok(Some(leaves))
            }
        }
    }

    pub(super) fn return_to(&mut self, caller: Activation<'a>, result: Leaves) {
        let mark = std::mem::replace(&mut self.current, caller).stack_mark;
        self.world.release(mark);
        self.world.hide(self.current.stack_mark..mark, false);
        self.complete(result);
    }

    /// Whether the callee finds what it expects, where it expects it, and the caller too.
    fn agrees(&self, call: &Call, result: TypeId, callee: &Body) -> bool {
        let is_kept = |promised: Abi, given: Abi, ty: TypeId| {
            let is_extended = promised.zeroext <= given.zeroext && promised.signext <= given.signext;
            promised.byval == given.byval && (is_extended || self.types().bits(ty) == Some(32))
        };
        let is_same = |a: TypeId, b: TypeId| self.types().leaves(a) == self.types().leaves(b);
        let has_all = call.arguments.len() == callee.parameters.len()
            || callee.variadic && call.arguments.len() > callee.parameters.len();
        let mut pairs = callee
            .parameters
            .iter()
            .zip(&call.arguments)
            .map(|(taken, given)| (callee[taken.value].ty, taken.abi, given));
        has_all
            && pairs.all(|(ty, abi, given)| is_same(ty, self.body()[given.value].ty) && is_kept(abi, given.abi, ty))
            && is_same(result, callee.result)
            && is_kept(call.result_abi, callee.result_abi, result)
    }

    /// Gives the current function its parameters.
    fn receive(&mut self, arguments: Vec<Passed>) -> Ran<()> {
        let body = self.body();
        if body.variadic {
            // Compilers walk a `va_list` by themselves, so it must be laid out as it really is.
            let hidden = returns_in_memory(&self.types().leaves(body.result)).then(|| Bits::word(0));
            let named = self.argument_words(hidden.clone(), &arguments[..body.parameters.len()])?.next;
            let all = self.argument_words(hidden, &arguments)?;
            let area = self.world.allocate(4 * all.next, 8)?;
            for (location, word) in all.words.iter().filter(|(location, _)| location.index() >= named) {
                self.world.store(&area.offset(4 * location.index()), word, Access::plain(32, 4))?;
            }
            self.current.variadic_arguments = Some(area.offset(4 * named));
        }
        for (parameter, Passed { mut leaves, .. }) in body.parameters.iter().zip(arguments) {
            if let Some(byval) = parameter.abi.byval {
                let copy = self.world.allocate(byval.size, byval.align.min(8))?;
                self.world.copy((&copy, 1), (&leaves[0], byval.align), &Bits::word(byval.size), false)?;
                leaves[0] = copy;
            }
            self.current.values[parameter.value.index()] = leaves;
        }
        Ok(())
    }

    fn words_of(&self, leaves: &[Bits], abi: Abi) -> Vec<Bits> {
        let (seed, big_endian) = (self.world.seed(), self.world.image().is_big_endian());
        leaves
            .iter()
            .flat_map(|leaf| words_of(leaf, abi, big_endian, |width| seed.noise(leaf.low_word(), width)))
            .collect()
    }

    fn argument_words(&mut self, result_buffer: Option<Bits>, arguments: &[Passed]) -> Ran<ArgumentWords> {
        let mut words = ArgumentWords::default();
        words.push(result_buffer.into_iter().collect(), 4);
        for Passed { leaves, abi } in arguments {
            let Some(byval) = abi.byval else {
                leaves
                    .chunks(1)
                    .for_each(|leaf| words.push(self.words_of(leaf, *abi), if leaf[0].width() > 32 { 8 } else { 4 }));
                continue;
            };
            let (mark, count) = (self.world.stack_mark(), byval.size.div_ceil(4).max(1));
            let copy = self.world.allocate(4 * count, 4)?;
            self.world.copy((&copy, 1), (&leaves[0], byval.align), &Bits::word(byval.size), false)?;
            let word = |index: u32| self.world.load(&copy.offset(4 * index), Access::plain(32, 4));
            words.push((0..count).map(word).collect::<Ran<_>>()?, byval.align);
            self.world.release(mark);
        }
        Ok(words)
    }

    fn call_outside(&mut self, callee: u32, words: Vec<(Location, Bits)>, result: TypeId, abi: Abi) -> Ran<Leaves> {
        let shape = self.types().leaves(result);
        if let Some(routine) = self.world.image().routine_at(callee) {
            let register = |at: u8| words.iter().find(|(location, _)| *location == Location::Register(at));
            let registers =
                [0, 1, 2, 3].map(|at| register(at).map_or(Bits::undef(Int::zero(32)), |(_, word)| word.clone()));
            let results = routine.run(self.world, &registers)?;
            return self.routine_result(&results, result);
        }
        let draw = |((index, leaf), is_pointer): ((u32, &crate::ir::Leaf), bool)| {
            self.world.draw_result(index, leaf.bits, is_pointer)
        };
        let leaves: Leaves = (0..).zip(&shape).zip(pointer_leaves(self.types(), result)).map(draw).collect();
        let answer = match returns_in_memory(&shape) {
            true => Answer {
                in_memory: shape.iter().map(|leaf| leaf.offset).zip(leaves.clone()).collect(),
                ..Answer::default()
            },
            false => Answer { registers: self.words_of(&leaves, abi), ..Answer::default() },
        };
        self.world.record_call(callee, words, answer)?;
        Ok(leaves)
    }

    fn routine_result(&self, registers: &[Bits], result: TypeId) -> Ran<Leaves> {
        let (mut rest, big_endian) = (registers, self.world.image().is_big_endian());
        let mut take = |bits: u32| {
            let (words, others) = rest.split_at_checked(bits as usize / 32)?;
            rest = others;
            let join = |high: &Bits, low: &Bits| {
                Bits::depending_on(high.int.zext(64).shl(32).or(&low.int.zext(64)), &[high, low])
            };
            match (bits, words) {
                (32, [only]) => Some(only.clone()),
                (64, [first, second]) => Some(if big_endian { join(first, second) } else { join(second, first) }),
                _ => None,
            }
        };
        let leaves: Option<Leaves> = self.types().leaves(result).iter().map(|leaf| take(leaf.bits)).collect();
        leaves.ok_or(Stop::Undefined("a misuse of a runtime routine"))
    }

    pub(super) fn next_variadic_argument(&mut self, list: &Bits, width: u32) -> Ran<Bits> {
        let (cursor, bytes) = (Access { is_pointer: true, ..Access::plain(32, 4) }, 4 * width.div_ceil(32));
        let mut next = self.world.load(list, cursor)?;
        if width > 32 {
            next = next.offset(7).binary(BinaryOperator::And, Flags::default(), &Bits::word(!7));
        }
        self.world.store(list, &next.offset(bytes), cursor)?;
        Ok(self.world.load(&next, Access::plain(8 * bytes, 4))?.zext(width))
    }
}
