//! What a text rule may look at while it is tried, and what a target adds to the language.

use smallvec::SmallVec;

use super::functions::{FUNCTIONS, Function};
use super::{Mismatch, PendingValue, RuleType, RuleValue};
use crate::dag::{Dag, Op, SDValue, Type};
use crate::machine::InstrDesc;
use crate::request::switches::Switches;
use crate::target::{ActionTable, LegalizeAction, Target, is_type_legal};

/// All of it is read-only, so trying a rule cannot change the graph.
pub struct MatchContext<'a> {
    pub dag: &'a Dag,
    pub target: &'a dyn Target,
    pub dialect: &'a Dialect,
    pub switches: &'a Switches,
    pub actions: &'a ActionTable,
    /// Whether type legalization is over.
    pub legal_types: bool,
    /// Whether the legalization of operations is over.
    pub legal_operations: bool,
}

impl MatchContext<'_> {
    /// Whether a new node may have this type. Once the types are legal, they must stay so.
    pub fn allows_type(&self, ty: Type) -> bool {
        !self.legal_types || is_type_legal(ty)
    }

    /// Whether a new node may do this. Once the operations are legal, they must stay so.
    pub fn allows(&self, op: Op, ty: Type) -> bool {
        if !self.allows_type(ty) {
            return false;
        }
        // A branch or a store gives only a chain, and its action is listed under the words that it takes.
        let listed_type = if ty == Type::Chain { Type::WORD } else { ty };
        !self.legal_operations || self.actions.operation_action(op, listed_type) == LegalizeAction::Legal
    }
}

/// A target's additions to the rule language.
pub struct Dialect {
    /// The names that a `target` clause may give: this target's and the others'.
    pub instruction_sets: &'static [&'static str],
    pub complex_patterns: &'static [ComplexPattern],
    pub functions: &'static [Function],
    /// Refuses an instruction's operands if they do not go together, although each is in its own range.
    pub check_operands: fn(&InstrDesc, &[PendingValue]) -> Result<(), Mismatch<'static>>,
}

impl Dialect {
    /// The generic functions, and then the target's.
    pub fn all_functions(&self) -> impl Iterator<Item = &'static Function> + use<> {
        FUNCTIONS.iter().chain(self.functions)
    }
}

/// A shape that Rust code recognises, such as an addressing mode. LLVM has the same name for it.
#[derive(Debug)]
pub struct ComplexPattern {
    pub name: &'static str,
    /// What it takes a value apart into.
    pub parts: &'static [OperandType],
    /// The operation of any value that it accepts is among these, unless the value is a leaf.
    pub roots: &'static [Op],
    /// Whether the first two parts can change places.
    pub commutes: bool,
    pub meaning: ComplexMeaning,
    pub take_apart: fn(&Dag, SDValue) -> Option<Parts>,
    /// The switch, if any, that keeps it from accepting a value of the right shape.
    pub switched_off: fn(&MatchContext, SDValue) -> Option<&'static str>,
}

/// How a complex pattern's parts make up the value, which the prover takes on trust.
#[derive(Clone, Copy, Debug)]
pub enum ComplexMeaning {
    Slot,
    SlotPlusOffset,
    BasePlusOffset,
    Sum,
    /// A value, an index into these operations, and an amount.
    Shift(&'static [Op]),
    Symbol,
}

pub type Parts = SmallVec<[RuleValue; 3]>;

/// What a rule may write in one operand's place.
#[derive(Clone, Copy, Debug)]
pub struct OperandType {
    pub ty: RuleType,
    /// The names that the numbers from 0 go by there, if they have any.
    pub choices: &'static [&'static str],
}

impl OperandType {
    pub const fn of(ty: RuleType) -> OperandType {
        OperandType { ty, choices: &[] }
    }
}
