//! Remembers each sum and product as a polynomial, so that those which are equal by algebra become one circuit.
//!
//! A SAT solver knows only bits. To see that `(x + y) + z` is `x + (y + z)` it must go through the carries, and for a
//! product it fails altogether. Multiplied out, the two are plainly the same.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::circuit::{Bit, Circuit};
use super::{BitVector, Formula};
use crate::support::int::{Int, low_mask};

const MOST_TERMS: usize = 32;
const MOST_FACTORS: usize = 8;

/// It gives each product of factors its coefficient. The factors are in order, and the arithmetic wraps at the width.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Polynomial {
    width: u32,
    terms: BTreeMap<Vec<Formula>, u128>,
}

#[derive(Default)]
pub struct Polynomials {
    of_formula: FxHashMap<Formula, Polynomial>,
    formula_of: FxHashMap<Polynomial, Formula>,
    is_zero: FxHashMap<Polynomial, Bit>,
}

impl Polynomial {
    fn constant(width: u32, value: u128) -> Polynomial {
        Polynomial { width, terms: BTreeMap::new() }.plus_term(Vec::new(), value)
    }

    fn factor(formula: Formula) -> Polynomial {
        Polynomial::constant(formula.width(), 0).plus_term(vec![formula], 1)
    }

    /// A formula that is no known sum or product is a factor.
    pub fn of(formula: &Formula) -> Polynomial {
        let width = formula.width();
        let Some(first_unknown) = formula.0.iter().find(|bit| bit.as_bool().is_none()) else {
            let value = formula.0.iter().rev().fold(0, |high, bit| (high << 1) | u128::from(bit.is_negated()));
            return Polynomial::constant(width, value);
        };
        let known = |formula: &Formula| Circuit::with(|circuit| circuit.polynomials.of_formula.get(formula).cloned());
        // `~x` is `-1 - x`.
        let complement = |of_inverse: Polynomial| Polynomial::constant(width, u128::MAX).minus(&of_inverse);
        match known(formula).or_else(|| known(&formula.not()).map(complement)) {
            Some(polynomial) => polynomial,
            None if first_unknown.is_negated() => complement(Polynomial::factor(formula.not())),
            None => Polynomial::factor(formula.clone()),
        }
    }

    fn plus_term(mut self, factors: Vec<Formula>, coefficient: u128) -> Polynomial {
        let sum = self.terms.remove(&factors).unwrap_or(0).wrapping_add(coefficient) & low_mask(self.width.min(128));
        if sum != 0 {
            self.terms.insert(factors, sum);
        }
        self
    }

    pub fn plus(self, other: &Polynomial) -> Polynomial {
        other.terms.iter().fold(self, |sum, (factors, coefficient)| sum.plus_term(factors.clone(), *coefficient))
    }

    pub fn minus(self, other: &Polynomial) -> Polynomial {
        other
            .terms
            .iter()
            .fold(self, |sum, (factors, coefficient)| sum.plus_term(factors.clone(), coefficient.wrapping_neg()))
    }

    pub fn times(self, other: &Polynomial) -> Polynomial {
        let mut product = Polynomial::constant(self.width, 0);
        for (left, left_coefficient) in &self.terms {
            for (right, right_coefficient) in &other.terms {
                let mut factors = [&left[..], right].concat();
                factors.sort();
                product = product.plus_term(factors, left_coefficient.wrapping_mul(*right_coefficient));
            }
        }
        product
    }

    /// The circuit that has this value already, or else the one that `build` makes.
    pub fn formula(self, build: impl FnOnce() -> Formula) -> Formula {
        let is_too_large =
            self.terms.len() > MOST_TERMS || self.terms.keys().any(|factors| factors.len() > MOST_FACTORS);
        if self.width > 128 || is_too_large {
            return build();
        }
        let earlier = Circuit::with(|circuit| circuit.polynomials.formula_of.get(&self).cloned());
        let formula = self.without_gates().or(earlier).unwrap_or_else(build);
        Circuit::with(|circuit| {
            circuit.polynomials.of_formula.entry(formula.clone()).or_insert_with(|| self.clone());
            circuit.polynomials.formula_of.insert(self, formula.clone());
        });
        formula
    }

    /// The bit that says already whether this is zero, or else the new one.
    pub fn zero_test(self, new: Bit) -> Bit {
        let negated = Polynomial::constant(self.width, 0).minus(&self);
        let known = |polynomial| Circuit::with(|circuit| circuit.polynomials.is_zero.get(polynomial).copied());
        let bit = known(&self).or_else(|| known(&negated)).unwrap_or(new);
        Circuit::with(|circuit| circuit.polynomials.is_zero.insert(self, bit));
        bit
    }

    /// For a constant, or one factor as it is.
    fn without_gates(&self) -> Option<Formula> {
        match self.terms.iter().next().map(|(factors, coefficient)| (&factors[..], *coefficient)) {
            _ if self.terms.len() > 1 => None,
            None => Some(Formula::number(self.width, 0)),
            Some(([], constant)) => Some(Formula::constant(&Int::from_u128(self.width, constant))),
            Some(([factor], 1)) => Some(factor.clone()),
            Some(_) => None,
        }
    }
}
