mod beside;
mod comparing;
mod errors;
mod logs;
mod mending;
mod reading;
mod round_trip;
mod scheduling;

mod whole_logs;
mod words;

use super::{Dump, Frame};

fn read(text: &str) -> Dump {
    Dump::read(text).unwrap()
}

/// Each edge of the drawn graph, as `user < source:result`.
fn edges(frame: &Frame) -> Vec<String> {
    let layout = &frame.drawn.graph.layout;
    let label = |key| &layout.boxes.iter().find(|it| it.key == key).unwrap().label;
    layout.edges.iter().map(|edge| format!("{} < {}:{}", label(edge.user), label(edge.source), edge.result)).collect()
}

fn summaries(text: &str) -> String {
    read(text).report().steps.iter().map(|step| format!("{}\n", step.summary)).collect()
}
