//! Makes a filled template as a graph, to learn whether the rule fires on it without compiling anything.

use super::fillings::Filling;
use super::template::{Content, Part, Spelling, Template, spelling};
use crate::dag::{Dag, Extension, Op, SDValue, Type};
use crate::machine::{MachineFunction, Reg, VReg};
use crate::pattern::{Case, TextRuleKind};
use crate::phases::context::Context;
use crate::phases::settings::Settings;
use crate::request::Phase;
use crate::trace::Recorder;

/// Lends a context with an empty graph.
pub fn with_context<T>(settings: &Settings, work: impl FnOnce(&mut Context) -> T) -> T {
    let mut function = MachineFunction::default();
    let mut recorder = Recorder::default();
    work(&mut Context::new(settings, &mut function, &mut recorder, &mut []))
}

impl Template {
    pub fn fires(&self, settings: &Settings, kind: TextRuleKind, case: &Case, fillings: &[Filling]) -> bool {
        let phases: &[Phase] = match kind {
            TextRuleKind::Combine => &[Phase::Combine1, Phase::Combine2],
            TextRuleKind::Select => &[Phase::Isel],
        };
        with_context(settings, |cx| {
            let root = self.graph(&mut cx.dag, fillings);
            // A condition may ask whether the result is used.
            cx.dag.unary(Op::Freeze, root);
            for phase in phases {
                cx.enter(*phase);
                if case.try_on(&cx.match_context(), root.node).is_ok() {
                    return true;
                }
            }
            false
        })
    }

    fn graph(&self, dag: &mut Dag, fillings: &[Filling]) -> SDValue {
        let mut values: Vec<SDValue> = Vec::new();
        for (index, Part { width, content }) in self.parts.iter().enumerate() {
            let value = match content {
                Content::Blank(blank) => filling_in_graph(dag, &fillings[*blank], index, *width),
                Content::Fixed(filling) => filling_in_graph(dag, filling, index, *width),
                Content::Operation(op, parts) => {
                    let mut operands: Vec<SDValue> = parts.iter().map(|part| values[*part]).collect();
                    if let Some(Spelling::Shift(_)) = spelling(*op) {
                        operands[1] = shift_amount(dag, operands[1]);
                    }
                    dag.value(*op, Type::Int(*width), &operands)
                }
            };
            values.push(value);
        }
        values[values.len() - 1]
    }
}

/// `number` tells one argument from another.
fn filling_in_graph(dag: &mut Dag, filling: &Filling, number: usize, width: u32) -> SDValue {
    let argument = |dag: &mut Dag| {
        let operands = [dag.entry(), dag.register(Reg::Virtual(VReg(number as u32)))];
        dag.node(Op::CopyFromReg, &[Type::Int(width), Type::Chain], &operands).value()
    };
    match filling {
        Filling::Argument => argument(dag),
        Filling::Masked(mask) => {
            let argument = argument(dag);
            dag.with_int(Op::And, argument, mask.clone())
        }
        Filling::SignFilled(amount) => {
            let argument = argument(dag);
            dag.shift(Op::Sra, argument, *amount)
        }
        Filling::Constant(constant) => dag.int(constant.clone()),
        Filling::Comparison(condition) => dag.condition_code(*condition),
    }
}

/// In a graph the amount is a word, whatever it shifts.
fn shift_amount(dag: &mut Dag, amount: SDValue) -> SDValue {
    match dag.as_constant(amount).map(|constant| constant.zext(u32::BITS)) {
        Some(constant) => dag.int(constant),
        None => dag.resize(amount, u32::BITS, Extension::Zero),
    }
}
