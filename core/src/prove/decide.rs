//! Decides one claim: that no input makes a rule's result differ from what it matched.
//!
//! Where the match leaves bits open, as `undef` does, the result need only agree with *some* choice of them. A SAT
//! solver cannot be asked "for all choices", so the choices are guessed. If a guess excuses every input, the claim holds.
//! If an input survives the guesses, a second question asks for a choice that excuses it, which becomes one more guess.

use super::solver::{Answer, Model, Solver};
use crate::semantics::{Bit, BitVector, Circuit, Formula, HardKind, HardOperation};
use crate::support::int::Int;

const MOST_GUESSES: usize = 40;
/// As many as an `i64` has powers of two.
const FEW_VALUES: usize = 64;
/// Past this many products and quotients, pairs of them are too many to compare.
const MOST_HARD_OPERATIONS: usize = 12;
/// A wish is only for looks, so little is spent on it.
const CONFLICTS_FOR_A_WISH: u32 = 300;

pub struct Claim {
    /// The conditions hold, and the result can be made.
    pub applies: Bit,
    pub is_wrong: Bit,
    /// The unknowns that the match leaves open.
    pub choices: Vec<Bit>,
    /// Each has a value for each of the choices.
    pub guesses: Vec<Vec<Bit>>,
    /// What would make a counterexample easy to read. Of each list, the first that can be had is taken.
    pub wishes: Vec<Vec<Bit>>,
}

pub enum Decision {
    NeverApplies,
    Holds,
    Fails(Model),
    OutOfBudget,
}

impl Claim {
    pub fn decide(&self, conflicts_left: &mut u32) -> Decision {
        if self.applies == Bit::FALSE {
            return Decision::NeverApplies;
        }
        let mut solver = Solver::new(*conflicts_left);
        let decision = match solver.solve(&[self.applies]) {
            Answer::Impossible => Decision::NeverApplies,
            Answer::OutOfBudget => Decision::OutOfBudget,
            Answer::Possible(_) => self.search(&mut solver),
        };
        *conflicts_left = *solver.conflicts_left();
        decision
    }

    /// All the values that the formula can have where the rule applies, if they are few.
    pub fn few_values_of(&self, formula: &Formula) -> Option<Vec<Int>> {
        let mut solver = Solver::new(CONFLICTS_FOR_A_WISH * 10);
        let (mut values, mut is_new) = (Vec::new(), self.applies);
        while values.len() <= FEW_VALUES {
            match solver.solve(&[is_new]) {
                Answer::Impossible => return Some(values),
                Answer::OutOfBudget => return None,
                Answer::Possible(model) => {
                    let value = model.int(formula);
                    is_new = is_new & !formula.equals(&Formula::constant(&value));
                    values.push(value);
                }
            }
        }
        None
    }

    fn search(&self, solver: &mut Solver) -> Decision {
        let mut demands = vec![self.applies];
        demands.extend(self.guesses.iter().map(|guess| self.is_wrong_under(guess)));
        if !demands.contains(&Bit::FALSE) {
            demands.push(equal_operands_give_equal_results());
        }
        for _ in 0..MOST_GUESSES {
            let model = match solver.solve(&demands) {
                Answer::Impossible => return Decision::Holds,
                Answer::OutOfBudget => return Decision::OutOfBudget,
                Answer::Possible(model) => self.made_readable(solver, demands.clone(), model),
            };
            match solver.solve(&self.excusing(&model)) {
                Answer::Impossible => return Decision::Fails(model),
                Answer::OutOfBudget => return Decision::OutOfBudget,
                Answer::Possible(excuse) => {
                    let guess: Vec<Bit> = self.choices.iter().map(|choice| excuse.holds(*choice).into()).collect();
                    demands.push(self.is_wrong_under(&guess));
                }
            }
        }
        Decision::OutOfBudget
    }

    fn is_wrong_under(&self, guess: &[Bit]) -> Bit {
        if guess.is_empty() {
            return self.is_wrong;
        }
        self.is_wrong.with_replaced(self.choices.iter().copied().zip(guess.iter().copied()))
    }

    /// That the rule is right for the model's input, with the choices left free.
    fn excusing(&self, model: &Model) -> Vec<Bit> {
        let inputs = Circuit::unknowns().into_iter().filter(|unknown| !self.choices.contains(unknown));
        vec![!self.is_wrong.with_replaced(inputs.map(|input| (input, model.holds(input).into())))]
    }

    fn made_readable(&self, solver: &mut Solver, mut demands: Vec<Bit>, mut model: Model) -> Model {
        let conflicts_left = *solver.conflicts_left();
        for wishes in &self.wishes {
            for &wish in wishes {
                demands.push(wish);
                if model.holds(wish) {
                    break;
                }
                *solver.conflicts_left() = CONFLICTS_FOR_A_WISH;
                if let Answer::Possible(better) = solver.solve(&demands) {
                    model = better;
                    break;
                }
                demands.pop();
            }
        }
        *solver.conflicts_left() = conflicts_left;
        model
    }
}

/// It is always true. But without it, the solver would have to compare two multipliers gate by gate.
fn equal_operands_give_equal_results() -> Bit {
    let operations: Vec<HardOperation> =
        Circuit::with(|circuit| circuit.hard_operations.iter().take(MOST_HARD_OPERATIONS).cloned().collect());
    let same = |a: &[Bit], b: &[Bit]| Formula(a.to_vec()).equals(&Formula(b.to_vec()));
    let mut truths = Vec::new();
    for (index, one) in operations.iter().enumerate() {
        for other in &operations[..index] {
            let is_product = match (one.kind, other.kind) {
                (HardKind::Quotient, HardKind::Quotient) => false,
                (HardKind::Product, HardKind::Product | HardKind::Shift) | (HardKind::Shift, HardKind::Product) => true,
                _ => continue,
            };
            if one.result.len() == other.result.len() && one.result != other.result {
                let ([a, b], [c, d]) = (&one.operands, &other.operands);
                let are_swapped = if is_product { same(a, d) & same(b, c) } else { Bit::FALSE };
                truths.push(((same(a, c) & same(b, d)) | are_swapped).implies(same(&one.result, &other.result)));
            }
        }
    }
    Bit::all(truths)
}
