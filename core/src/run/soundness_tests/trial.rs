//! Tests one case of a rule: makes graphs that it fires on, and runs each before and after.

use fastrand::Rng;

use super::choices::Choices;
use super::instance::{InstanceArgument, InstanceBuilder};
use crate::dag::SDValue;
use crate::machine::MachineFunction;
use crate::pattern::{Case, TextRuleKind};
use crate::phases::context::Context;
use crate::phases::settings::Settings;
use crate::request::{Phase, Request, TargetName};
use crate::run::random::{telling, telling_float};
use crate::run::trial::{Trial, TrialProgram, apply};
use crate::support::int::Int;
use crate::trace::Recorder;

const RANDOM_GRAPHS: u32 = 24;
const INPUTS_PER_GRAPH: usize = 16;
/// A case that is hard to fire makes do with fewer graphs after this many tries.
const PATIENCE: u32 = 2000;

pub struct RuleTester {
    pub settings: Settings,
    /// How many graphs to grow before giving up on making a case fire.
    pub most_tries: u32,
    trial: Trial,
}

/// How many runs were compared, or the first that differed.
pub type TrialResult = Result<u32, String>;

struct BeforeAndAfter {
    programs: [TrialProgram; 2],
    arguments: Vec<InstanceArgument>,
    floats: Option<[SDValue; 2]>,
}

impl RuleTester {
    pub fn new(target: TargetName, own_rules: &str) -> Result<RuleTester, crate::Error> {
        let request = Request { rules: own_rules.into(), ..Request::new("", target) };
        let settings = crate::targets::settings_for(&request)?;

        Ok(RuleTester { settings, most_tries: 100 * PATIENCE, trial: Trial::new(target) })
    }

    /// Every choice of widths, constants and comparisons, and every input.
    pub fn exhaustively(&self, case: &Case, widest: u32) -> TrialResult {
        let mut choices = Choices::every(widest);
        let mut compared = 0;
        let mut has_more = true;
        while has_more {
            if let Some(rewrite) = self.rewrite(case, TextRuleKind::Combine, &mut choices) {
                for inputs in every_input(&rewrite.arguments, widest) {
                    compared += self.compare(&rewrite, &inputs, compared)?;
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
                    self.compare(&rewrite, &rewrite.arguments.iter().map(draw).collect::<Vec<Int>>(), compared)?;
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
        let results = apply(&mut cx.dag, root, &plans);
        let floats = before[root].types[0].is_float().then(|| [root.value(), results[0]]);
        Some(BeforeAndAfter { programs: [before, cx.dag].map(|dag| self.trial.program(dag)), arguments, floats })
    }

    /// 1 if the two were compared, and 0 if the graph is undefined for this input even before the rule.
    fn compare(&self, rewrite: &BeforeAndAfter, inputs: &[Int], seed: u32) -> TrialResult {
        let [before, after] = &rewrite.programs;
        let expected = self.trial.run(before, inputs, seed);
        if !expected.has_answer() {
            return Ok(0);
        }
        match expected.fault_in(&self.trial.run(after, inputs, seed), rewrite.floats) {
            None => Ok(1),
            Some(fault) => Err(format!(
                "with {inputs:?},
{}became
{}{fault}",
                before.dag(),
                after.dag()
            )),
        }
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
