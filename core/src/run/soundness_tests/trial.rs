//! Tests one case of a rule: makes graphs that it fires on, and runs each before and after.

use std::rc::Rc;

use fastrand::Rng;

use super::choices::Choices;
use super::instance::{InstanceArgument, InstanceBuilder, SYMBOL};
use super::log::{Log, LogEntry};
use crate::dag::{Dag, NodeId, Op};
use crate::machine::{BlockId, Frame, MachineFunction, MachineInstr, MachineOperand, ObjectKind, PhysReg, Reg, RegSet};
use crate::pattern::{Case, PendingValue, TextRuleKind};
use crate::phases::context::Context;
use crate::phases::isel;
use crate::phases::settings::Settings;
use crate::request::Phase;
use crate::request::{Request, TargetName};
use crate::run::graph::{self, Arguments, BlockCode, FunctionCode, Probe, Program, SelectedInstrs};
use crate::run::image::Image;
use crate::run::input::USUAL_STACK_POINTER;
use crate::run::random::{Seed, telling, telling_float};
use crate::run::value::RunValue;
use crate::run::world::{RunResult, Stop};
use crate::semantics::float_value;
use crate::support::int::Int;
use crate::targets::arm::a32::instructions::{BX_RET, MOVi};
use crate::trace::Recorder;

const RANDOM_GRAPHS: u32 = 24;
const INPUTS_PER_GRAPH: usize = 16;
/// A case that is hard to fire makes do with fewer graphs after this many tries.
const PATIENCE: u32 = 2000;
/// An address that no drawn callee is likely to have.
const ENTRY: u32 = 0x1234_5678;

pub struct RuleTester {
    pub settings: Settings,
    /// How many graphs to grow before giving up on making a case fire.
    pub most_tries: u32,
    image: Image,
    selected: SelectedInstrs,
}

/// How many runs were compared, or the first that differed.
pub type TrialResult = Result<u32, String>;

struct BeforeAndAfter {
    programs: [Program; 2],
    arguments: Vec<InstanceArgument>,
    gives_float: bool,
}

impl RuleTester {
    pub fn new(target: TargetName, own_rules: &str) -> Result<RuleTester, crate::Error> {
        let request = Request { rules: own_rules.into(), ..Request::new("", target) };
        let settings = crate::targets::settings_for(&request)?;
        let mut image = Image::new(target);
        image.declare(SYMBOL)?;
        Ok(RuleTester { settings, most_tries: 100 * PATIENCE, image, selected: SelectedInstrs::default() })
    }

    /// Every choice of widths, constants and comparisons, and every input.
    pub fn exhaustively(&self, case: &Case, widest: u32) -> TrialResult {
        let mut choices = Choices::every(widest);
        let mut compared = 0;
        let mut has_more = true;
        while has_more {
            if let Some(rewrite) = self.rewrite(case, TextRuleKind::Combine, &mut choices) {
                for inputs in every_input(&rewrite.arguments, widest) {
                    compared += self.compare(&rewrite, &inputs, Seed(compared))?;
                }
            }
            has_more = choices.advance();
        }
        Ok(compared)
    }

    pub fn at_random(&self, case: &Case, purpose: TextRuleKind) -> TrialResult {
        let mut choices = Choices::random();
        let mut rng = Rng::with_seed(2);
        let mut graphs = 0;
        let mut compared = 0;
        for tries in 0..self.most_tries {
            if graphs >= RANDOM_GRAPHS || (graphs > 2 && tries > PATIENCE) {
                break;
            }
            choices.advance();
            let Some(rewrite) = self.rewrite(case, purpose, &mut choices) else { continue };
            let before = compared;
            for _ in 0..INPUTS_PER_GRAPH {
                let draw = |argument: &InstanceArgument| match argument.shifted {
                    Some(width) if rng.u32(0..4) > 0 => Int::new(32, rng.u32(0..width).into()),
                    _ if let Some(float) = argument.ty.float_type() => telling_float(&mut rng, float),
                    _ => telling(&mut rng, argument.ty.width()),
                };
                compared +=
                    self.compare(&rewrite, &rewrite.arguments.iter().map(draw).collect::<Vec<Int>>(), Seed(compared))?;
            }
            graphs += u32::from(compared > before);
        }
        Ok(compared)
    }

    /// `None` if the case does not fire on the graph that these choices make.
    fn rewrite(&self, case: &Case, purpose: TextRuleKind, choices: &mut Choices) -> Option<BeforeAndAfter> {
        let mut function = MachineFunction::default();
        let mut recorder = Recorder::default();
        let asks_about_phase = case.conditions.iter().any(|(_, text)| text.contains("are_legal"));
        let phase = match purpose {
            TextRuleKind::Select => Phase::Isel,
            TextRuleKind::Combine if asks_about_phase => choices.one_of(&[Phase::Combine1, Phase::Combine2]),
            TextRuleKind::Combine => Phase::Combine1,
        };
        let mut cx = Context::new(&self.settings, &mut function, &mut recorder, &mut []);
        cx.enter(phase);
        let mut builder = InstanceBuilder {
            cx: &mut cx,
            choices,
            case,
            purpose,
            arguments: Vec::new(),
            bound: vec![None; case.variables.len()],
        };
        let root = builder.function()?;
        let arguments = builder.arguments;
        let (_, plans) = case.try_on(&cx.match_context(), root).ok()?;
        let before = cx.dag.clone();
        let gives_float = before[root].types[0].is_float();
        apply(&mut cx.dag, root, &plans, purpose);
        Some(BeforeAndAfter { programs: [before, cx.dag].map(program), arguments, gives_float })
    }

    /// 1 if the two were compared, and 0 if the graph is undefined for this input even before the rule.
    fn compare(&self, rewrite: &BeforeAndAfter, inputs: &[Int], seed: Seed) -> TrialResult {
        let (expected, expected_log, is_sane) = self.run(&rewrite.programs[0], inputs, seed);
        let has_answer = match &expected {
            Ok(results) => results.is_empty() || results.iter().any(|result| !result.poison),
            Err(stop) => *stop == Stop::Trap,
        };
        if !is_sane || !has_answer {
            return Ok(0);
        }
        let (actual, actual_log, _) = self.run(&rewrite.programs[1], inputs, seed);
        // Which NaN arithmetic makes is left open.
        let is_nan = |value: &RunValue| rewrite.gives_float && float_value(&value.int).is_nan();
        let agrees = match (&expected, &actual) {
            (Ok(expected), Ok(actual)) => {
                expected.len() == actual.len()
                    && expected.iter().zip(actual).all(|(a, b)| a.allows(&b.int) || (is_nan(a) && is_nan(b)))
            }
            _ => expected == actual,
        };
        if agrees && expected_log == actual_log {
            return Ok(1);
        }
        let [before, after] =
            rewrite.programs.each_ref().map(|program| program[&ENTRY].blocks[0].dag.as_ref().unwrap());
        Err(format!(
            "with {inputs:?},\n{before}gives {expected:?} {expected_log:?}, but\n{after}gives {actual:?} {actual_log:?}"
        ))
    }

    /// The result, what was done to the world, and whether each condition and carry was 0 or 1, as they must be.
    fn run(&self, program: &Program, inputs: &[Int], seed: Seed) -> (RunResult<Vec<RunValue>>, Vec<LogEntry>, bool) {
        let block = &*program[&ENTRY].blocks[0];
        let mut log = Log { image: &self.image, seed, entries: Vec::new() };
        let mut probe = Probe { watched: Some((block, 0)), ..Probe::default() };
        let registers = inputs.iter().cloned().map(RunValue::from).collect();
        let arguments = Arguments { registers, stack: RunValue::word(USUAL_STACK_POINTER) };
        let result = graph::run(&self.image, program, &self.selected, ENTRY, arguments, &mut log, &mut probe);
        let dag = block.dag.as_ref().unwrap();
        let is_sane = probe.values.iter().all(|(id, _)| {
            let boolean = match dag[*id].op {
                Op::Select => dag[*id].operands[0],
                Op::UaddoCarry | Op::UsuboCarry | Op::Setcccarry => dag[*id].operands[2],
                _ => return true,
            };
            probe
                .values
                .iter()
                .any(|(id, results)| *id == boolean.node && results[boolean.result as usize].int.lshr(1).is_zero())
        });
        (result, log.entries, is_sane)
    }
}

/// Each way to give the arguments values of at most `widest` bits. A shift amount goes just past what it shifts.
fn every_input(arguments: &[InstanceArgument], widest: u32) -> Vec<Vec<Int>> {
    let mut inputs = vec![Vec::new()];
    for argument in arguments {
        let count = argument.shifted.map_or(1 << argument.ty.width().min(widest), |width| width.min(widest) + 2);
        let mut longer = Vec::new();
        for number in 0..count {
            for input in &inputs {
                longer.push([input.clone(), vec![Int::new(argument.ty.width(), number.into())]].concat());
            }
        }
        inputs = longer;
    }
    inputs
}

fn apply(dag: &mut Dag, root: NodeId, plans: &[PendingValue], purpose: TextRuleKind) {
    if purpose == TextRuleKind::Select {
        return isel::apply(dag, root, plans);
    }
    let mut values: Vec<_> = plans.iter().map(|plan| plan.make(dag)).collect();
    if let [PendingValue::Node { .. }] = plans {
        values = dag.results(values[0].node).to_vec();
    }
    for (old, new) in dag.results(root).into_iter().zip(values) {
        if dag.is_used(old) {
            dag.replace_all_uses_of_value_with(old, new);
        }
    }
}

/// The graph, and after it blocks that each return their number.
fn program(dag: Dag) -> Program {
    let returns = |number: i32| {
        let constant = MachineInstr::new(
            &MOVi,
            [MachineOperand::Reg(Reg::Physical(PhysReg(0))), MachineOperand::Immediate(number)],
        );
        BlockCode::new(
            vec![constant, MachineInstr { implicit_uses: RegSet(1), ..MachineInstr::new(&BX_RET, []) }],
            None,
        )
    };
    let mut frame = Frame::default();
    frame.add(64, 8, ObjectKind::Local);
    let blocks = [BlockCode::new(Vec::new(), Some(dag))].into_iter().chain((1..4).map(returns)).collect();
    let code = FunctionCode {
        frame: Rc::new(frame),
        jump_tables: [[3, 1, 2].map(BlockId).into()].into(),
        address_labels: [SYMBOL.into()].into(),
        blocks,
    };
    [(ENTRY, code)].into_iter().collect()
}
