//! The questions that a learner puts to a compile.

use dagstep::view::ask::Workshop;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

use crate::{Compile, Result, to_value};

#[wasm_bindgen(unchecked_return_type = "engine.Workshop")]
pub fn workshop(#[wasm_bindgen(unchecked_param_type = "engine.Request")] request: JsValue) -> Result<JsValue> {
    to_value(&Workshop::of(&from_value(request)?))
}

#[wasm_bindgen]
impl Compile {
    #[wasm_bindgen(unchecked_return_type = "engine.Inspection | null")]
    pub fn inspect(&mut self, step: usize, node: u32) -> Result<JsValue> {
        to_value(&self.player.inspect(step, node))
    }

    #[wasm_bindgen(js_name = explainEdge, unchecked_return_type = "engine.TextPiece[] | null")]
    pub fn explain_edge(&mut self, step: usize, user: u32, operand: u32) -> Result<JsValue> {
        to_value(&self.player.explain_edge(step, user, operand))
    }

    #[wasm_bindgen(unchecked_return_type = "engine.History | null")]
    pub fn history(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "engine.Topic")] topic: JsValue,
        shown: usize,
    ) -> Result<JsValue> {
        to_value(&self.player.history(from_value(topic)?, shown))
    }

    #[wasm_bindgen(js_name = instructionMeaning)]
    pub fn instruction_meaning(&mut self, line: usize) -> Option<String> {
        self.player.instruction_meaning(line).map(str::to_owned)
    }

    #[wasm_bindgen(js_name = liveRanges, unchecked_return_type = "engine.LiveRanges | null")]
    pub fn live_ranges(&self, step: usize) -> Result<JsValue> {
        to_value(&self.player.live_ranges(step))
    }

    #[wasm_bindgen(unchecked_return_type = "engine.Comparison")]
    pub fn compare(&self, #[wasm_bindgen(unchecked_param_type = "engine.Request")] other: JsValue) -> Result<JsValue> {
        to_value(&self.player.compare(&from_value(other)?))
    }

    #[wasm_bindgen(unchecked_return_type = "engine.Firings[]")]
    pub fn firings(&self) -> Result<JsValue> {
        to_value(&self.player.firings())
    }

    #[wasm_bindgen(unchecked_return_type = "engine.CitedStep[]")]
    pub fn cycle(&self) -> Result<JsValue> {
        to_value(&self.player.cycle())
    }

    /// The new Request, and the step of it that shows the choice.
    #[wasm_bindgen(unchecked_return_type = "[engine.Request, number] | null")]
    pub fn vetoing(&self, step: usize) -> Result<JsValue> {
        to_value(&self.player.vetoing(step).zip(Some(step)))
    }

    /// The new Request, and the step of it that shows the choice.
    #[wasm_bindgen(js_name = visitingNext, unchecked_return_type = "[engine.Request, number] | null")]
    pub fn visiting_next(&mut self, step: usize, node: u32) -> Result<JsValue> {
        to_value(&self.player.visiting_next(step, node).zip(self.player.next_turn(step)))
    }
}
