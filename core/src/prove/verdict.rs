//! What the prover found out about a rule, as data and as text.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Proof {
    pub rule: String,
    pub verdict: Verdict,
    /// The widths at which every case is proved, and some case applies.
    pub proved_widths: Vec<u32>,
    /// The widths at which some case is undecided.
    pub open_widths: Vec<u32>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Verdict {
    Proved,
    Wrong(Box<Refutation>),
    /// `tested` counts the inputs on which the rule was tried instead, and was right.
    Undecided {
        reason: String,
        tested: u32,
    },
    /// No graph that fits this `match` meets its conditions and has a result that can be made.
    NeverApplies {
        pattern: String,
    },
}

/// An input on which the rule is wrong. The interpreter has run both sides on it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Refutation {
    pub width: u32,
    /// The `match` of the case that is at fault.
    pub pattern: String,
    /// What each variable stands for.
    pub given: Vec<NodeValue>,
    /// The nodes of the match and of the result, each after its operands.
    pub before: Vec<NodeValue>,
    pub after: Vec<NodeValue>,
    pub fault: String,
    /// A DAG as a source, on which the rule fires in a whole compile.
    pub program: Option<String>,
    /// Those of the program, for this input.
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NodeValue {
    pub term: String,
    /// It is empty for a node that gives no value, or did not get to run.
    pub value: String,
}

impl Proof {
    /// One sentence, without the rule's name.
    pub fn summary(&self) -> String {
        let proved = types(&self.proved_widths);
        let elsewhere = if proved.is_empty() { String::new() } else { format!(" It is proved at {proved}.") };
        match &self.verdict {
            Verdict::Proved => format!("proved at {proved}."),
            // The search stops at the first fault, so only an `i1`, which comes last, leaves the others settled.
            Verdict::Wrong(refutation) if refutation.width == 1 => format!("wrong at i1.{elsewhere}"),
            Verdict::Wrong(refutation) => format!("wrong at i{}.", refutation.width),
            Verdict::Undecided { reason, tested } => {
                let open = types(&self.open_widths);
                let place = if open.is_empty() { open } else { format!(" at {open}") };
                let tests = match tested {
                    0 => "It could not be tested either.".into(),
                    _ => format!("It was tested instead, and was right on {tested} inputs of edge values."),
                };
                format!("undecided{place}, because {reason}. {tests}{elsewhere}")
            }
            Verdict::NeverApplies { pattern } => format!(
                "the case `{pattern}` never applies. At every width, a condition is false or the result is ill typed."
            ),
        }
    }
}

fn types(widths: &[u32]) -> String {
    let names: Vec<String> = widths.iter().map(|width| format!("i{width}")).collect();
    match &names[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}: {}", self.rule, self.summary())?;
        if let Verdict::Wrong(refutation) = &self.verdict { refutation.fmt(f) } else { Ok(()) }
    }
}

impl fmt::Display for Refutation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (heading, rows) in [("given", &self.given), ("match", &self.before), ("result", &self.after)] {
            for (index, NodeValue { term, value }) in rows.iter().enumerate() {
                let heading = if index == 0 { heading } else { "" };
                let equals = if value.is_empty() { "" } else { " = " };
                writeln!(f, "  {heading:8}{term}{equals}{value}")?;
            }
        }
        writeln!(f, "  {}", self.fault)
    }
}
