//! Lays a case's pattern over a node, and says what it found or the first thing that did not fit.

use smallvec::SmallVec;

use super::rule::{Head, Term};
use super::sketch::Sketch;
use super::{Case, Class, Datum, Plan};
use crate::dag::{Dag, Extension, NodeId, Op, SDNode, SDValue, Type};
use crate::machine::Range;
use crate::phases::context::{Context, explain};
use crate::trace::{Evidence, Fact, Wording};

/// A shape that Rust code recognises: LLVM's `ComplexPattern`.
#[derive(Debug)]
pub struct Matcher {
    pub name: &'static str,
    /// What it takes a value apart into, each with the names that a number there may go by.
    pub parts: &'static [(Class, &'static [&'static str])],
    /// The operation of any value that it accepts is among these, unless the value is a leaf.
    pub roots: &'static [Op],
    /// Whether the first two parts can change places.
    pub commutes: bool,
    pub take_apart: fn(&Context, SDValue) -> Option<SmallVec<[Datum; 3]>>,
    /// The switch, if any, that keeps it from accepting a value of the right shape.
    pub switched_off: fn(&Context, SDValue) -> Option<&'static str>,
}

pub struct Match {
    pub root: NodeId,
    /// By variable.
    pub bound: SmallVec<[Option<Datum>; 4]>,
    /// An `or` that a complex pattern took for a sum.
    or_as_sum: Option<SDValue>,
}

/// Why a case does not apply.
#[derive(Debug)]
pub enum Mismatch<'a> {
    Shape {
        expected: &'a Term,
        found: Datum,
    },
    Condition(&'a str),
    SwitchedOff(&'static str),
    OutOfRange {
        number: i32,
        range: &'static Range,
    },
    /// It would bring back a type or an operation that legalization has removed.
    Illegal(Op, Type),
    /// It has nothing to put in the place of a result that is used.
    Uncovered(SDValue),
    IllFormed(String),
}

impl Mismatch<'_> {
    pub fn is_of_shape(&self) -> bool {
        matches!(self, Mismatch::Shape { .. })
    }
}

/// By the number of variables.
static BINDINGS: [Wording; 6] = [
    bindings(1, "Here `{a}` is {x}."),
    bindings(2, "Here `{a}` is {x} and `{b}` is {y}."),
    bindings(3, "Here `{a}` is {x}, `{b}` is {y} and `{c}` is {z}."),
    bindings(4, "Here `{a}` is {x}, `{b}` is {y}, `{c}` is {z} and `{d}` is {u}."),
    bindings(5, "Here `{a}` is {x}, `{b}` is {y}, `{c}` is {z}, `{d}` is {u} and `{e}` is {v}."),
    bindings(6, "Here `{a}` is {x}, `{b}` is {y}, `{c}` is {z}, `{d}` is {u}, `{e}` is {v} and `{f}` is {w}."),
];

const fn bindings(count: usize, template: &'static str) -> Wording {
    Wording { template, names: ["a", "x", "b", "y", "c", "z", "d", "u", "e", "v", "f", "w"].split_at(2 * count).0 }
}

impl Case {
    /// What would replace the node's results. The graph is not changed.
    pub fn try_on(&self, cx: &Context, id: NodeId) -> Result<(Match, Vec<Plan>), Mismatch<'_>> {
        let mut found = Match::at(id, self.variables.len());
        found.lay(cx, &self.pattern, Datum::Value(id.value()))?;
        debug_assert!(Sketch::of_pattern(&self.pattern).resembles(&Sketch::of_node(&cx.dag, id)));
        for (condition, text) in &self.conditions {
            if condition.evaluate(cx, &found) != Some(Datum::Truth(true)) {
                return Err(Mismatch::Condition(text));
            }
        }
        let plans = found.plan(cx, &self.results)?;
        Ok((found, plans))
    }

    pub fn explain(&self, cx: &mut Context, found: &Match) {
        if !cx.recorder.is_on {
            return;
        }
        explain!(cx, "{node} matches `{pattern}`.", node = found.root, pattern = self.pattern_text.clone());
        let mut facts = Vec::with_capacity(2 * self.variables.len());
        for ((name, choices), datum) in self.variables.iter().zip(&self.choices).zip(found.bound.iter().flatten()) {
            let choice = choices.first().and_then(|_| choices.get(datum.content(&cx.dag).to_count()? as usize));
            facts.extend([
                name.clone().into(),
                choice.map_or_else(|| fact(&cx.dag, datum), |choice| Fact::Word(choice)),
            ]);
        }
        for group in facts.chunks(2 * BINDINGS.len()) {
            cx.recorder.explain(|| Evidence { wording: &BINDINGS[group.len() / 2 - 1], facts: group.into() });
        }
        if let Some(or) = found.or_as_sum {
            explain!(cx, "{or} is an `or`, but no bit can be set in both its operands, so it counts as a sum.", or);
        }
        for (_, condition) in &self.conditions {
            explain!(cx, "`{condition}` holds.", condition);
        }
        explain!(cx, "It becomes `{result}`.", result = self.result_text.clone());
    }

    pub fn describe(&self, dag: &Dag, mismatch: &Mismatch) -> String {
        match mismatch {
            Mismatch::Shape { expected, found } => format!("{} is not {}", fact(dag, found), self.wanted(expected)),
            Mismatch::SwitchedOff(switch) => format!("the switch `{switch}` is off"),
            Mismatch::Condition(text) => format!("`{text}` does not hold"),
            Mismatch::OutOfRange { number, range } => {
                format!("the immediate must be {}, and {number} is not", range.description)
            }
            Mismatch::Illegal(op, ty) => format!("it would make a {op} of type {ty}, which is not legal by now"),
            Mismatch::Uncovered(value) => format!("it has no result for {value}, which is used"),
            Mismatch::IllFormed(fault) => fault.clone(),
        }
    }

    fn wanted(&self, term: &Term) -> String {
        match term {
            Term::Variable(variable) | Term::Named(variable, _) => {
                format!("the same as `{}`", self.variables[*variable])
            }
            Term::Typed(_, width) => format!("of type i{width}"),
            Term::AnyConstant(_) => "a constant".into(),
            Term::Anything | Term::Computed(_) => "the constant that the pattern names".into(),
            Term::Node(Head { op, access: Some(_) }, _) => format!("this kind of {op}"),
            Term::Node(head, _) => format!("the result of `{}`", head.op),
            Term::Complex(matcher, _) => format!("what `{}` accepts", matcher.name),
        }
    }
}

fn fact(dag: &Dag, datum: &Datum) -> Fact {
    match datum.content(dag) {
        Datum::Value(value) => dag.fact(value),
        Datum::Int(int) => int.into(),
        Datum::Number(number) => number.to_string().into(),
        Datum::Test(test) => test.into(),
        Datum::Truth(truth) => truth.to_string().into(),
        Datum::Slot(slot) => format!("stack slot {}", slot.index.0).into(),
    }
}

impl Match {
    /// With none of its variables bound yet.
    pub fn at(root: NodeId, variables: usize) -> Match {
        let mut bound = SmallVec::new();
        (0..variables).for_each(|_| bound.push(None));
        Match { root, bound, or_as_sum: None }
    }

    /// The width of the node being rewritten, or of a word if it gives no integer.
    pub fn width(&self, dag: &Dag) -> u32 {
        Some(dag.width(self.root.value())).filter(|width| *width > 0).unwrap_or(32)
    }

    fn lay<'a>(&mut self, cx: &Context, term: &'a Term, datum: Datum) -> Result<(), Mismatch<'a>> {
        let dag = &cx.dag;
        let fits = match (term, &datum) {
            (Term::Anything, _) => true,
            (Term::Variable(variable), _) => self.bind(dag, *variable, &datum),
            (Term::Named(variable, inner), _) if self.bind(dag, *variable, &datum) => {
                return self.lay(cx, inner, datum);
            }
            (Term::Typed(inner, width), Datum::Value(value)) if dag.width(*value) == *width => {
                return self.lay(cx, inner, datum);
            }
            (Term::AnyConstant(variable), _) => {
                matches!(datum.content(dag), Datum::Int(_) | Datum::Number(_)) && self.bind(dag, *variable, &datum)
            }
            (Term::Computed(content), _) => {
                content.evaluate(cx, self).is_some_and(|wanted| wanted.equals(&datum.content(dag)))
            }
            (Term::Node(head, operands), Datum::Value(value)) if value.result == 0 && head.fits(&dag[*value]) => {
                let written = dag[*value].operands.iter().filter(|operand| dag.type_of(**operand) != Type::Chain);
                return operands
                    .iter()
                    .zip(written)
                    .try_for_each(|(term, value)| self.lay(cx, term, Datum::Value(*value)));
            }
            (Term::Complex(matcher, operands), Datum::Value(value))
                if let Some(parts) = (matcher.take_apart)(cx, *value) =>
            {
                if let Some(switch) = (matcher.switched_off)(cx, *value) {
                    return Err(Mismatch::SwitchedOff(switch));
                }
                self.or_as_sum = self.or_as_sum.or(Some(*value).filter(|value| dag.op(*value) == Op::Or));
                return operands.iter().zip(parts).try_for_each(|(term, part)| self.lay(cx, term, part));
            }
            _ => false,
        };
        if fits { Ok(()) } else { Err(Mismatch::Shape { expected: term, found: datum }) }
    }

    fn bind(&mut self, dag: &Dag, variable: usize, datum: &Datum) -> bool {
        match &mut self.bound[variable] {
            Some(earlier) => earlier.content(dag).equals(&datum.content(dag)),
            unbound => {
                *unbound = Some(datum.clone());
                true
            }
        }
    }
}

impl Head {
    fn fits(&self, node: &SDNode) -> bool {
        let (Some(kind), Some(memory)) = (self.access, node.memory()) else { return node.op == self.op };
        let extends = memory.extension == kind.extension
            || (memory.extension, kind.extension) == (Extension::Any, Extension::Zero);
        node.op == self.op && extends && (memory.width, memory.indexing) == (kind.width, kind.indexing)
    }
}
