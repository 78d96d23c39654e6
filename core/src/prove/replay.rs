//! Tries a sample for real: the matcher fires the rule on its function, and the interpreter runs both graphs.
//!
//! Only what fails here is ever called wrong, so a fault in the translation to formulas cannot blame a sound rule.

use super::instance::{Instance, Part};
use super::sample::{Sample, SampleFunction};
use super::verdict::{NodeValue, Refutation};
use super::{Attempt, Prover};
use crate::dag::{Dag, Detail, Op, SDValue, Type};
use crate::pattern::MatchContext;
use crate::request::Request;
use crate::run::trial::{TrialRun, apply};
use crate::semantics::float_text;

/// Memory and undefined bits hold other noise under each.
const SEEDS: u32 = 6;

pub enum Replay {
    /// The rule does not fire, or the match has no answer.
    Nothing,
    Agrees,
    Differs(Box<Refutation>),
}

impl Prover {
    pub(super) fn match_context<'a>(&'a self, dag: &'a Dag, sample: &Sample) -> MatchContext<'a> {
        let settings = &self.settings;
        MatchContext {
            dag,
            target: settings.target,
            dialect: &settings.target_rules.dialect,
            switches: &settings.switches,
            actions: &settings.actions,
            legal_types: sample.legal_types,
            legal_operations: sample.legal_operations,
        }
    }

    pub(super) fn replay(&self, attempt: &Attempt, instance: &Instance, sample: &Sample) -> Replay {
        let Some(function) = SampleFunction::new(self.settings.target, instance, sample) else {
            return Replay::Nothing;
        };
        let root = function.root(instance);
        let Ok((_, plans)) = attempt.case.try_on(&self.match_context(&function.dag, sample), root) else {
            return Replay::Nothing;
        };
        let mut rewritten = function.dag.clone();
        let new_results = apply(&mut rewritten, root, &plans);
        let [before, after] = [function.dag.clone(), rewritten].map(|dag| self.trial.program(dag));
        let floats = function.dag[root].types[0].is_float().then(|| [root.value(), new_results[0]]);

        let mut replay = Replay::Nothing;
        for seed in 0..SEEDS {
            let [old, new] = [&before, &after].map(|program| self.trial.run(program, &function.arguments, seed));
            let Some(fault) = old.fault_in(&new, floats) else {
                replay = if old.has_answer() { Replay::Agrees } else { replay };
                continue;
            };
            let names = variable_names(attempt, instance, &function);
            let rows = |dag: &Dag, run: &TrialRun, results: &[SDValue]| {
                let mut table = Table { dag, run, names: &names, rows: Vec::new() };
                for &result in results {
                    table.add(result);
                }
                table.rows
            };
            let given = names.iter().filter_map(|(value, name)| {
                let content = old.describe(before.dag(), *value).unwrap_or_else(|| leaf_text(before.dag(), *value));
                (!name.is_empty())
                    .then(|| NodeValue { term: typed(name, before.dag().type_of(*value)), value: content })
            });
            return Replay::Differs(Box::new(Refutation {
                width: instance.width,
                pattern: attempt.case.pattern_text.to_string(),
                given: given.collect(),
                before: rows(before.dag(), &old, &[root.value()]),
                after: rows(after.dag(), &new, &new_results),
                fault,
                program: self.program_that_fires(attempt, &function.dag),
                arguments: function.arguments.iter().map(|word| word.signed().to_string()).collect(),
            }));
        }
        replay
    }

    /// Another rule may get there first in a whole compile, and a DAG as a source may not branch.
    fn program_that_fires(&self, attempt: &Attempt, dag: &Dag) -> Option<String> {
        let request = Request { source: dag.to_string(), ..self.request.clone() };
        let trace = crate::driver::run(&request, crate::request::Options::default().recording(), &mut |_, _| {});
        let fires = trace.steps().any(|step| step.rule == Some(&attempt.rule.name));
        fires.then_some(request.source)
    }
}

/// The values that the pattern does not look into. One that it matches with `_` has an empty name.
fn variable_names(attempt: &Attempt, instance: &Instance, function: &SampleFunction) -> Vec<(SDValue, String)> {
    let mut names = Vec::new();
    for (id, (part, value)) in instance.parts.iter().zip(&function.values).enumerate() {
        let variable = instance.bound.iter().position(|bound| *bound == Some(id));
        match (part, *value, variable) {
            (Part::Node { .. }, ..) => {}
            (_, Some(value), Some(variable)) => names.push((value, attempt.case.variables[variable].to_string())),
            (Part::Input(_) | Part::Flags, Some(value), None) => names.push((value, String::new())),
            _ => {}
        }
    }
    names
}

fn typed(name: &str, ty: Type) -> String {
    if ty.is_data() { format!("{name}:{ty}") } else { name.into() }
}

fn leaf_text(dag: &Dag, value: SDValue) -> String {
    match &dag[value].detail {
        Detail::Int(int) if int.width() == 1 => int.unsigned().to_string(),
        Detail::Int(int) => int.signed().to_string(),
        Detail::Float(bits) => float_text(bits),
        Detail::Width(width) => format!("i{width}"),
        _ => dag[value].title(),
    }
}

/// Lists the nodes of one side as terms, each after its operands.
struct Table<'a> {
    dag: &'a Dag,
    run: &'a TrialRun,
    names: &'a [(SDValue, String)],
    rows: Vec<NodeValue>,
}

impl Table<'_> {
    fn add(&mut self, value: SDValue) {
        let term = self.term(value);
        if self.rows.last().is_none_or(|row| row.term != term) {
            self.add_row(term, &[value]);
        }
    }

    fn add_row(&mut self, term: String, results: &[SDValue]) {
        let values: Vec<String> = results.iter().filter_map(|result| self.run.describe(self.dag, *result)).collect();
        let row = NodeValue { term, value: values.join(", ") };
        if !self.rows.contains(&row) {
            self.rows.push(row);
        }
    }

    fn term(&mut self, value: SDValue) -> String {
        let (dag, node) = (self.dag, &self.dag[value]);
        if node.is_leaf() {
            return leaf_text(dag, value);
        }
        if let Some((_, name)) = self.names.iter().find(|(named, _)| *named == value) {
            return if name.is_empty() { "_".into() } else { name.clone() };
        }
        // An instruction gets the flags through a copy.
        if node.op == Op::CopyToReg {
            return self.term(node.operands[2]);
        }
        let mut term = format!("({}", node.op);
        for flag in node.flags.iter_names() {
            term += &format!(" {}", flag.0.to_lowercase());
        }
        for (index, &operand) in node.operands.iter().enumerate() {
            let choices = node.port(index, Type::WORD).1;
            let is_no_offset = node.memory().is_some() && dag.op(operand) == Op::Undef;
            if let Some(choice) = dag.as_unsigned(operand).and_then(|index| choices.get(index as usize)) {
                term += &format!(" {choice}");
            } else if dag.type_of(operand) != Type::Chain && !is_no_offset {
                term += &format!(" {}", self.term(operand));
            }
        }
        term += ")";
        let results: Vec<SDValue> =
            dag.results(value.node).into_iter().filter(|it| dag.type_of(*it).is_data()).collect();
        self.add_row(term.clone(), &results);
        term
    }
}
