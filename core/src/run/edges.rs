//! The value on each edge of the graph after one step, for one input.

use serde::Serialize;

use super::value::RunValue;

use super::graph::{BlockCode, Probe};
use super::input::Input;
use super::runner::Runner;
use super::stages::stage_of;
use super::world::Stop;
use crate::dag::Type;
use crate::request::Phase;
use crate::semantics::{float_text, float_value};
use crate::support::error::{Error, Result};

use crate::trace::replay::Replay;

const BUDGET: u64 = 200_000;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EdgeValues {
    /// How many times the block runs with this input.
    pub visits: u32,
    /// The results of the nodes that ran, in the order that they ran.
    pub values: Vec<EdgeValue>,
    /// Why the run did not return, if it did not.
    pub failure: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct EdgeValue {
    /// The `5` and the `1` of `t5:1`.
    pub node: u32,
    pub result: u32,
    /// Such as `-7`, `1.5`, `<1, 2>` for a vector, `0x20000000` for an address, `0x??????ff` with undefined bits, `poison`, or `nZCv` for flags.
    pub text: String,
}

impl Runner {
    /// Runs the input's function with the graph that `step` leaves in the place of its block. `visit` counts
    /// that block's runs from 0.
    pub fn edge_values(&self, step: usize, input: &Input, visit: u32) -> Result<EdgeValues> {
        let case = self.parse(input)?;
        let no_graph = || Error::new("this step has no graph");
        let at = self.steps.get(step).ok_or_else(no_graph)?;
        let block = at.dag_block().ok_or_else(no_graph)?;
        // A function that failed later on can still be run this far.
        let stage = stage_of(at.phase.min(Phase::Isel)).ok_or_else(no_graph)?;
        let mut program = self.programs[stage].clone();
        let mut definitions = self.definitions.clone();
        let owner = &self.functions[at.function as usize];
        for function in [&self.functions[case.function], owner] {
            let definition =
                function.definition.clone().ok_or_else(|| function.error.clone().unwrap_or_else(no_graph))?;
            program.insert(function.address, function.stages[stage].clone());
            definitions.insert(function.address, definition);
        }
        let mut code = owner.stages[stage].clone();
        let watched = code.blocks.get_mut(block.index()).ok_or_else(no_graph)?;
        // A graph that is half built cannot run, and one that is being scheduled only gains copies. Each shares
        // its nodes with the graph at that stage.
        if !matches!(at.phase, Phase::Build | Phase::Sched) {
            *watched = BlockCode::new(watched.insts.clone(), Some(Replay::default().after(&self.steps, step).dag));
        }
        let watched = watched.clone();
        program.insert(owner.address, code);

        let script = self.script(&case, &definitions, BUDGET);
        let mut monitor = self.monitor(&script);
        monitor.stop_comparing(BUDGET);
        let mut probe = Probe { watched: Some((&watched, visit)), ..Probe::default() };
        let failure = self.run_program(&program, &case, &mut monitor, &mut probe).err().map(|stop| match stop {
            Stop::OutOfBudget => format!("the run did not end within {BUDGET} nodes"),
            stop => format!("the run stops with {stop}"),
        });
        let dag = watched.dag.as_ref().ok_or_else(no_graph)?;
        let mut values = Vec::new();
        for (id, results) in probe.values.iter().filter(|(id, _)| dag.type_of(id.value()).is_data()) {
            // The results of one node all have the same number of lanes.
            for (result, lanes) in results.chunks(dag.type_of(id.value()).lanes() as usize).enumerate() {
                let ty = dag[*id].types[result];
                let list = lanes
                    .iter()
                    .map(|lane| self.value_text(lane, ty.scalar_type()))
                    .collect::<Vec<String>>()
                    .join(", ");
                let text = match ty {
                    _ if dag.is_flags(id.result(result)) => self.flags_text(&lanes[0]),
                    Type::Vector(..) => format!("<{list}>"),
                    _ => list,
                };
                values.push(EdgeValue { node: id.0, result: result as u32, text });
            }
        }
        Ok(EdgeValues { visits: probe.visits, values, failure })
    }

    fn value_text(&self, bits: &RunValue, ty: Type) -> String {
        // A NaN that arithmetic has made has undefined bits, but is a NaN whatever they are.
        if ty.is_float() && !bits.poison && (bits.is_defined() || float_value(&bits.int).is_nan()) {
            return float_text(&bits.int);
        }
        if bits.width() == 32 && bits.is_defined() { self.image.word_text(bits.low_word()) } else { bits.to_string() }
    }

    /// A capital for each flag that is set.
    fn flags_text(&self, flags: &RunValue) -> String {
        let letter = |&(name, bit): &(&str, u32)| {
            if flags.undefined.bit(bit) {
                "?".into()
            } else if flags.int.bit(bit) {
                name.to_uppercase()
            } else {
                name.to_lowercase()
            }
        };
        self.image.platform.processor.flags().iter().map(letter).collect()
    }
}
