//! A rough picture of a node, which rules out most cases at a glance, before their patterns are laid over it.
//!
//! The picture is a set of traits for each operand. A node's has the traits that each operand has, and a pattern's
//! those that would each be enough. If two have none in common, the pattern cannot match.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Datum;
use super::expression::Expression;
use super::rule::Term;
use crate::dag::{Dag, Detail, NodeId, Op, SDValue, Type};

type Traits = u64;

const ANYTHING: Traits = Traits::MAX;
const LEAF: Traits = 1;
const ZERO: Traits = 1 << 1;
const ALL_ONES: Traits = 1 << 2;
/// A number, a type or a condition.
const CONTENT: Traits = 1 << 3;
const SAME_AS_FIRST: Traits = 1 << 4;
/// The other bits stand for operations. Some share one, which only means that a case is tried in vain.
const FIRST_OP_BIT: u64 = 5;

#[derive(Clone, Copy, Debug)]
pub struct Sketch {
    /// As a pattern writes them, without the chain.
    operands: [Traits; 3],
    /// For a load or a store, a bit for its size.
    access: Traits,
}

impl Sketch {
    pub const BLANK: Sketch = Sketch { operands: [ANYTHING; 3], access: ANYTHING };

    pub fn of_node(dag: &Dag, id: NodeId) -> Sketch {
        let (node, mut sketch) = (&dag[id], Sketch::BLANK);
        let mut first = None;
        let written = node.operands.iter().filter(|operand| dag.type_of(**operand) != Type::Chain);
        for (traits, &operand) in sketch.operands.iter_mut().zip(written) {
            *traits = traits_of_value(dag, operand, *first.get_or_insert(operand));
        }
        sketch.access = node.memory().map_or(ANYTHING, |memory| size_bit(memory.width));
        sketch
    }

    pub fn of_pattern(pattern: &Term) -> Sketch {
        match pattern {
            Term::Named(_, inner) | Term::Typed(inner, _) => Sketch::of_pattern(inner),
            Term::Node(head, terms) => Sketch {
                operands: [0, 1, 2].map(|at| terms.get(at).map_or(ANYTHING, |term| traits_of_term(term, &terms[0]))),
                access: head.access.map_or(ANYTHING, |access| size_bit(access.width)),
            },
            _ => Sketch::BLANK,
        }
    }

    pub fn resembles(&self, other: &Sketch) -> bool {
        self.operands.iter().zip(other.operands).all(|(ours, theirs)| ours & theirs != 0)
            && self.access & other.access != 0
    }
}

fn traits_of_value(dag: &Dag, value: SDValue, first: SDValue) -> Traits {
    let (node, only_if) = (&dag[value], |holds: bool, traits: Traits| if holds { traits } else { 0 });
    let content = match &node.detail {
        Detail::Int(int) => CONTENT | only_if(int.is_zero(), ZERO) | only_if(int.is_all_ones(), ALL_ONES),
        Detail::Width(_) | Detail::Condition(_) => CONTENT | ZERO,
        _ => 0,
    };
    // Two leaves with the same content count as the same, whatever their types.
    let may_be_first = value == first || content != 0 && dag[first].is_leaf();
    op_bit(node.op) | content | only_if(node.is_leaf(), LEAF) | only_if(may_be_first, SAME_AS_FIRST)
}

fn traits_of_term(term: &Term, first: &Term) -> Traits {
    match term {
        Term::Variable(variable) if matches!(first, Term::Variable(same) if same == variable) => SAME_AS_FIRST,
        Term::Anything | Term::Variable(_) => ANYTHING,
        Term::Named(_, inner) | Term::Typed(inner, _) => traits_of_term(inner, first),
        Term::Computed(Expression::Literal(Datum::Number(0))) => ZERO,
        Term::Computed(Expression::Literal(Datum::Number(-1))) => ALL_ONES,
        Term::AnyConstant(_) | Term::Computed(_) => CONTENT,
        Term::Node(head, _) => op_bit(head.op),
        Term::Complex(matcher, _) => matcher.roots.iter().fold(LEAF, |traits, op| traits | op_bit(*op)),
    }
}

fn op_bit(op: Op) -> Traits {
    1 << (FIRST_OP_BIT + FxBuildHasher.hash_one(op) % (64 - FIRST_OP_BIT))
}

fn size_bit(width: u32) -> Traits {
    1 << (width % 64)
}
