//! A dump from real LLVM, which is read in parts so that the page can show progress.

use dagstep::Error;
use dagstep::dump;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

use crate::{Compile, Result, to_value};

/// The hint goes on a line of its own.
fn refusal(error: Error) -> JsError {
    JsError::new(&format!("{}\n{}", error.message, error.hint.unwrap_or_default()))
}

#[wasm_bindgen]
pub struct DumpReader(dump::Reader);

#[wasm_bindgen]
impl DumpReader {
    #[wasm_bindgen(constructor)]
    pub fn new(text: String) -> Result<DumpReader> {
        dump::Reader::new(text).map(DumpReader).map_err(refusal)
    }

    /// The part of the text that has now been read, which is 1 at its end.
    pub fn advance(&mut self, bytes: usize) -> f64 {
        self.0.advance(bytes)
    }

    pub fn finish(self) -> Result<Dump> {
        self.0.finish().map(Dump).map_err(refusal)
    }
}

#[wasm_bindgen]
pub struct Dump(dump::Dump);

#[wasm_bindgen]
impl Dump {
    #[wasm_bindgen(unchecked_return_type = "engine.Contents")]
    pub fn contents(&self) -> Result<JsValue> {
        to_value(&self.0.contents())
    }

    #[wasm_bindgen(unchecked_return_type = "engine.Frame")]
    pub fn frame(&mut self, stop: usize, against: Option<usize>) -> Result<JsValue> {
        to_value(&self.0.frame(stop, against))
    }

    #[wasm_bindgen(unchecked_return_type = "engine.Inspection | null")]
    pub fn inspect(&self, stop: usize, key: u32) -> Result<JsValue> {
        to_value(&self.0.inspect(stop, key))
    }

    #[wasm_bindgen(unchecked_return_type = "engine.Unread[]")]
    pub fn unread(&self, from: usize, count: usize) -> Result<JsValue> {
        to_value(&self.0.unread().iter().skip(from).take(count).collect::<Vec<_>>())
    }
}

#[wasm_bindgen]
impl Compile {
    /// What a pasted log or listing has of the function and the block that a step is in.
    #[wasm_bindgen(js_name = besideLlvm, unchecked_return_type = "{ Ok: engine.BesideLlvm } | { Err: string[] }")]
    pub fn beside_llvm(&self, step: usize, text: &str) -> Result<JsValue> {
        let overview = dump::Counterparts::new(self.player.trace(), step, text).and_then(|both| both.overview());
        to_value(&overview.map_err(|error| [error.message].into_iter().chain(error.hint).collect::<Vec<_>>()))
    }

    #[wasm_bindgen(js_name = graphsBesideLlvm, unchecked_return_type = "engine.GraphsBeside | null")]
    pub fn graphs_beside_llvm(
        &self,
        step: usize,
        text: &str,
        #[wasm_bindgen(unchecked_param_type = "engine.Phase")] phase: JsValue,
    ) -> Result<JsValue> {
        let phase = from_value(phase)?;
        to_value(&dump::Counterparts::new(self.player.trace(), step, text).ok().and_then(|both| both.graphs(phase)))
    }
}
