//! Turns one instance of a case into a claim about formulas.
//!
//! Each value is its bits, and one more bit that says whether it is poison. `matched.rs` works those out for the match,
//! and `result.rs` for the result. Both use `nodes.rs`. The `when` goes through `expressions.rs` and `functions.rs`.
//!
//! Start reading at `Prover::translate`.

mod expressions;
mod facts;
mod functions;
mod matched;
mod nodes;
mod result;

use facts::Facts;

use super::decide::Claim;
use super::instance::{Instance, Part, PartId};
use super::sample::{Sample, SampleFunction};
use super::solver::Model;
use super::{Attempt, Prover};
use crate::dag::{Dag, Type};
use crate::pattern::{self, Dialect, Match, RuleValue, Term, TextRuleKind};
use crate::semantics::{Bit, BitVector, Formula};
use crate::support::int::Int;
use crate::target::Target;
use crate::target::emulation::FormulaAccess;

/// A plain number in a rule has 128 bits, and `low_mask` counts on a type's being narrower.
const WIDEST: u32 = 126;

pub enum Untranslated {
    IllTyped,
    /// It is well typed, which was all that the caller wanted to know.
    NotWanted,
    /// The end of "undecided, because…".
    Unknown(String),
}

type Result<T> = std::result::Result<T, Untranslated>;

fn unknown<T>(what: impl std::fmt::Display) -> Result<T> {
    Err(Untranslated::Unknown(format!("the prover has no model of `{what}`")))
}

#[derive(Clone)]
struct Value {
    bits: Formula,
    poison: Bit,
}

impl From<Formula> for Value {
    fn from(bits: Formula) -> Value {
        Value { bits, poison: Bit::FALSE }
    }
}

/// What the match or the result does, other than give values.
struct Side {
    has_undefined_behaviour: Bit,
    access: Option<FormulaAccess>,
    jumps: Bit,
    /// The bits that its operations leave open, in the order that they were met.
    open_bits: Vec<Bit>,
}

impl Side {
    fn new() -> Side {
        Side { has_undefined_behaviour: Bit::FALSE, access: None, jumps: Bit::FALSE, open_bits: Vec::new() }
    }

    fn arbitrary(&mut self, width: u32) -> Formula {
        let formula = Formula::unknown(width);
        self.open_bits.extend(&formula.0);
        formula
    }
}

struct Translator<'a> {
    target: &'static dyn Target,
    dialect: &'a Dialect,
    attempt: &'a Attempt<'a>,
    instance: &'a Instance<'a>,
    /// A constant that is given a value, and not left unknown.
    fixed: Option<&'a (PartId, Int)>,
    /// Holds the leaves of the nodes whose meaning is asked for.
    scratch: Dag,
    /// By part, the results that are data.
    values: Vec<Vec<Value>>,
    facts: Vec<Facts>,
    /// The word that a load would find.
    loaded: Formula,
    legal_types: Bit,
    legal_operations: Bit,
    applies: Bit,
}

pub struct Translation {
    pub claim: Claim,
    values: Vec<Vec<Value>>,
    facts: Vec<Facts>,
    legal_types: Bit,
    legal_operations: Bit,
}

impl Prover {
    pub(super) fn translate(
        &self,
        attempt: &Attempt,
        instance: &Instance,
        fixed: Option<&(PartId, Int)>,
        is_wanted: bool,
    ) -> Result<Translation> {
        // The planner that the compiler uses finds the result's types, on a graph with any numbers in it.
        let sample = Sample::new(instance, |_, ty| Int::new(ty.size_in_bits(), 1));
        let function = SampleFunction::new(self.settings.target, instance, &sample).ok_or(Untranslated::IllTyped)?;
        let found = match_of(attempt, instance, &function);
        let outline = pattern::outline(&self.match_context(&function.dag, &sample), &found, attempt.case);
        let outline = outline.map_err(|_| Untranslated::IllTyped)?;

        let types = || instance.parts.iter().map(Part::ty).filter(|ty| ty.is_data());
        if types().any(Type::is_float) || attempt.case.results.iter().any(Term::names_floats) {
            return Err(Untranslated::Unknown("floats are tested, and not proved".into()));
        }
        if types().any(|ty| ty.width() > WIDEST) {
            return Err(Untranslated::Unknown(format!("it has a type of more than {WIDEST} bits")));
        }
        if !is_wanted {
            return Err(Untranslated::NotWanted);
        }

        let is_pattern = attempt.rule.kind == TextRuleKind::Select;
        let [legal_types, legal_operations] = [(); 2].map(|()| if is_pattern { Bit::TRUE } else { Bit::unknown() });
        let mut translator = Translator {
            target: self.settings.target,
            dialect: &self.settings.target_rules.dialect,
            attempt,
            instance,
            fixed,
            scratch: Dag::empty(self.settings.target.machine().info(), false),
            values: Vec::new(),
            facts: Vec::new(),
            loaded: Formula::unknown(32),
            legal_types,
            legal_operations,
            applies: legal_operations.implies(legal_types)
                & legal_types.implies(types().all(|ty| ty == Type::WORD).into()),
        };
        let before = translator.matched()?;
        translator.conditions()?;
        let (new_values, after) = translator.result(&outline)?;
        Ok(translator.compare(before, &new_values, after))
    }
}

/// What the matcher would find.
fn match_of(attempt: &Attempt, instance: &Instance, function: &SampleFunction) -> Match {
    let mut found = Match::at(function.root(instance), attempt.case.variables.len());
    for (variable, part) in instance.bound.iter().enumerate() {
        let Some(part) = *part else { continue };
        found.bound[variable] = match &instance.parts[part] {
            Part::Number(number) => Some(RuleValue::Number((*number).into())),
            _ if let Some(slot) = function.values[part].and_then(|value| function.dag.as_slot(value)) => {
                Some(RuleValue::Slot(slot))
            }
            _ => function.values[part].map(RuleValue::Value),
        };
    }
    found
}

impl Translator<'_> {
    fn require(&mut self, holds: Bit) {
        self.applies = self.applies & holds;
    }

    fn value_of(&self, part: PartId) -> Value {
        self.values[part][0].clone()
    }

    /// `new_values` has an entry for each of the root's results that is used.
    fn compare(self, before: Side, new_values: &[Value], after: Side) -> Translation {
        let mut faults = vec![after.has_undefined_behaviour, before.jumps ^ after.jumps];
        faults.push(match (&before.access, &after.access) {
            (Some(old), Some(new)) => !old.equals(new),
            (old, new) => (old.is_some() != new.is_some()).into(),
        });
        // A bit that the match leaves open is best chosen as the result has it, or as the result's own open bit is.
        let mut as_result = vec![Bit::FALSE; before.open_bits.len()];
        for (&result, new) in self.instance.used.iter().zip(new_values) {
            let old = &self.values[self.instance.root][result];
            faults.push(!old.poison & (new.poison | !old.bits.equals(&new.bits)));
            for (old_bit, &new_bit) in old.bits.0.iter().zip(&new.bits.0) {
                if let Some(index) = before.open_bits.iter().position(|open| open == old_bit) {
                    as_result[index] = new_bit;
                }
            }
        }
        let mut guesses = vec![as_result];
        if !before.open_bits.is_empty() {
            let padded =
                |bits: &[Bit], fill| (0..before.open_bits.len()).map(|at| *bits.get(at).unwrap_or(&fill)).collect();
            let first_result = new_values.first().map_or(&[][..], |value| &value.bits.0);
            guesses.extend([
                padded(&after.open_bits, Bit::FALSE),
                padded(first_result, Bit::FALSE),
                padded(&[], Bit::TRUE),
            ]);
            // In `(add x undef)` and its like, the open bits can make up whatever difference there is.
            if let (Some(new), Some(&result)) = (new_values.first(), self.instance.used.first()) {
                let with_zeros = |bit: &Bit| bit.with_replaced(before.open_bits.iter().map(|open| (*open, Bit::FALSE)));
                let old = Formula(self.values[self.instance.root][result].bits.0.iter().map(with_zeros).collect());
                let differences = [new.bits.xor(&old), new.bits.sub(&old), old.sub(&new.bits)];
                if before.open_bits.len() == old.0.len() {
                    guesses.extend(differences.map(|difference| difference.0));
                }
            }
        }

        let claim = Claim {
            applies: self.applies,
            is_wrong: !before.has_undefined_behaviour & Bit::any(faults),
            choices: before.open_bits,
            guesses,
            wishes: self.wishes(before.access.as_ref()),
        };
        let Translator { values, facts, legal_types, legal_operations, .. } = self;
        Translation { claim, values, facts, legal_types, legal_operations }
    }

    /// No poison, nothing known that need not be, and small numbers.
    fn wishes(&self, access: Option<&FormulaAccess>) -> Vec<Vec<Bit>> {
        let leaves = || {
            let is_free = |part: &Part| matches!(part, Part::Input(_) | Part::Flags | Part::Constant(..));
            self.instance
                .parts
                .iter()
                .zip(&self.values)
                .filter(move |(part, _)| is_free(part))
                .map(|(_, values)| &values[0])
        };
        let mut wishes = vec![vec![!self.legal_types], vec![!self.legal_operations]];
        wishes.extend(leaves().map(|leaf| vec![!leaf.poison]));
        wishes.extend(access.map(|access| vec![access.address.zext(2).is_zero()]));
        wishes.extend(self.facts.iter().flat_map(Facts::unknowns).map(|unknown| vec![!unknown]));
        // A constant of 0 or 1 invites the built-in rules to step in first.
        for (part, values) in self.instance.parts.iter().zip(&self.values) {
            if let Part::Constant(..) = part {
                let bits = &values[0].bits;
                wishes.push(vec![!bits.lshr(1).is_zero() & !bits.not().is_zero()]);
            }
        }
        for Value { bits, .. } in leaves() {
            let positive = |width: u32| bits.lshr(width.min(bits.width() - 1)).is_zero();
            let negative = |width: u32| bits.not().lshr(width).is_zero();
            let small = [0, 1, 2, 3, 4].map(positive).into_iter().chain([0, 1, 2, 4].map(negative));
            wishes.push(
                small.chain([6, 8, 16].into_iter().flat_map(|width| [positive(width), negative(width)])).collect(),
            );
        }
        wishes
    }
}

impl Translation {
    /// A constant that the conditions leave only a few values, with each of those.
    pub fn ways_to_split(&self, instance: &Instance) -> Option<Vec<(PartId, Int)>> {
        let mut constants = (0..instance.parts.len()).filter(|id| matches!(instance.parts[*id], Part::Constant(..)));
        constants.find_map(|id| {
            let values = self.claim.few_values_of(&self.values[id][0].bits).filter(|values| values.len() > 1)?;
            Some(values.into_iter().map(|value| (id, value)).collect())
        })
    }

    pub fn sample(&self, instance: &Instance, model: &Model) -> Sample {
        let mut sample = Sample::new(instance, |part, ty| match self.values[part].first() {
            Some(value) => model.int(&value.bits),
            None => Int::zero(ty.width()),
        });
        for ((part, values), facts) in sample.parts.iter_mut().zip(&self.values).zip(&self.facts) {
            part.is_poison = values.first().is_some_and(|value| model.holds(value.poison));
            facts.fill_in(part, model);
        }
        Sample {
            legal_types: model.holds(self.legal_types),
            legal_operations: model.holds(self.legal_operations),
            ..sample
        }
    }
}
