//! Running and checking a compile. A call that can fail on the learner's input gives `{ Ok }` or `{ Err }` with a message.

use dagstep::run::{CheckOptions, Checker, Input, Recording, Runner};
use dagstep::{Error, Trace};
use serde::Serialize;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

use crate::{Compile, Result, now, to_value};

/// What is kept between calls. Each part is made when it is first needed.
#[derive(Default)]
pub struct Running {
    runner: Option<std::result::Result<Runner, Error>>,
    recording: Option<(Input, Recording)>,
    checker: Option<Checker>,
}

fn runner<'a>(
    kept: &'a mut Option<std::result::Result<Runner, Error>>,
    trace: &Trace,
) -> std::result::Result<&'a Runner, Error> {
    kept.get_or_insert_with(|| Runner::new(trace)).as_ref().map_err(Error::clone)
}

fn answer(result: std::result::Result<impl Serialize, Error>) -> Result<JsValue> {
    to_value(&result.map_err(|error| error.message))
}

#[wasm_bindgen]
impl Compile {
    /// The parameters, an input to start from, and whether the function is variadic.
    #[wasm_bindgen(unchecked_return_type = "{ Ok: [engine.Parameter[], engine.Input, boolean] } | { Err: string }")]
    pub fn parameters(&mut self, function: &str) -> Result<JsValue> {
        let runner = runner(&mut self.running.runner, self.player.trace());
        answer(runner.and_then(|runner| {
            Ok((runner.parameters(function)?, runner.example(function)?, runner.is_variadic(function)?))
        }))
    }

    #[wasm_bindgen(js_name = edgeValues, unchecked_return_type = "{ Ok: engine.EdgeValues } | { Err: string }")]
    pub fn edge_values(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "engine.Input")] input: JsValue,
        step: usize,
        visit: u32,
    ) -> Result<JsValue> {
        let (input, trace) = (from_value(input)?, self.player.trace());
        answer(runner(&mut self.running.runner, trace).and_then(|runner| runner.edge_values(step, &input, visit)))
    }

    /// What comes of the whole run, and the machine after this many of its instructions.
    #[wasm_bindgen(unchecked_return_type = "{ Ok: [engine.Outcome, engine.MachineState] } | { Err: string }")]
    pub fn machine(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "engine.Input")] input: JsValue,
        instructions: u32,
    ) -> Result<JsValue> {
        let (input, Running { runner: kept, recording, .. }) = (from_value::<Input>(input)?, &mut self.running);
        let found = match recording.take().filter(|(recorded, _)| *recorded == input) {
            Some((_, found)) => Ok(found),
            None => runner(kept, self.player.trace()).and_then(|runner| runner.record(&input)),
        };
        let kept = found.map(|found| &recording.insert((input, found)).1);
        answer(kept.map(|recording| (recording.outcome(), recording.state(instructions))))
    }

    /// Goes on with the check, or starts it afresh, for about this long.
    #[wasm_bindgen(unchecked_return_type = "{ Ok: [engine.Progress, engine.Report] } | { Err: string }")]
    pub fn check(&mut self, afresh: bool, milliseconds: f64) -> Result<JsValue> {
        let (trace, end) = (self.player.trace(), now() + milliseconds);
        self.running.checker.take_if(|_| afresh);
        let checker = self.running.checker.get_or_insert_with(|| Checker::new(CheckOptions::default()));
        let progress = runner(&mut self.running.runner, trace).and_then(|runner| {
            loop {
                let progress = checker.advance(runner, 1)?;
                if progress.is_done || now() >= end {
                    return Ok(progress);
                }
            }
        });
        answer(progress.map(|progress| (progress, checker.report())))
    }
}
