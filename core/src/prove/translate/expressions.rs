//! The arithmetic of `when` and `(const …)`, on formulas. It follows `pattern/expression.rs` case for case.
//!
//! Where that has no answer, as for a division by zero, the rule does not apply. So here it becomes an assumption.

use super::nodes::check_size;
use super::{Result, Translator, unknown};
use crate::dag::{Condition, Detail};
use crate::pattern::{Expression, InfixOperator, PrefixOperator, RuleValue};
use crate::prove::instance::{Part, PartId};
use crate::semantics::Signedness::{Signed, Unsigned};
use crate::semantics::{Arithmetic, Bit, BitVector, Formula};

/// A `RuleValue`, in terms of the unknowns.
#[derive(Clone)]
pub enum Known {
    Part(PartId),
    Int(Formula),
    /// It is signed, and has no more bits than it needs.
    Number(Formula),
    Test(Condition),
    Bool(Bit),
}

impl Known {
    pub fn number(number: i128) -> Known {
        Known::signed(Formula::number(128, number))
    }

    pub fn signed(mut formula: Formula) -> Known {
        while let [.., below, top] = formula.0[..]
            && below == top
        {
            formula.0.pop();
        }
        Known::Number(formula)
    }

    pub fn unsigned(formula: &Formula) -> Known {
        Known::signed(formula.zext(formula.width() + 1))
    }

    pub fn to_int(&self, width: u32) -> Result<Formula> {
        match self {
            Known::Int(int) => Ok(int.zext(width)),
            Known::Number(number) => Ok(number.sext(width)),
            _ => unknown("a value that is no number"),
        }
    }

    /// With room for the sign of a constant, which has none.
    fn width(&self) -> u32 {
        match self {
            Known::Int(int) => int.width() + 1,
            Known::Number(number) => number.width(),
            _ => 1,
        }
    }

    pub fn equals(&self, other: &Known) -> Result<Bit> {
        match (self, other) {
            (Known::Test(left), Known::Test(right)) => Ok((left == right).into()),
            (Known::Part(_), Known::Part(_)) => Ok(Bit::unknown()),
            _ => self.comparable(other).map(|[left, right]| left.equals(&right)),
        }
    }

    fn is_less(&self, other: &Known) -> Result<Bit> {
        self.comparable(other).map(|[left, right]| Signed.is_less(&left, &right))
    }

    /// Both as signed numbers of one width. A negative number that meets a constant wraps, and no other does.
    fn comparable(&self, other: &Known) -> Result<[Formula; 2]> {
        let width = self.width().max(other.width());
        let beside = |one: &Known, other: &Known| match (one, other) {
            (Known::Number(number), Known::Int(int)) => {
                Ok(Formula::select(number.is_negative(), number.sext(int.width()).zext(width), number.sext(width)))
            }
            _ => one.to_int(width),
        };
        Ok([beside(self, other)?, beside(other, self)?])
    }
}

impl Translator<'_> {
    pub(super) fn part_named(&self, variable: usize) -> PartId {
        self.instance.bound[variable].expect("a rule may use only the variables that its match binds")
    }

    pub(super) fn root_width(&self) -> u32 {
        self.instance.parts[self.instance.root].ty().integer_width().unwrap_or(32)
    }

    pub(super) fn content(&self, part: PartId) -> Result<Known> {
        Ok(match &self.instance.parts[part] {
            Part::Constant(..) | Part::Leaf(_, _, Detail::Int(_)) => Known::Int(self.value_of(part).bits),
            Part::Leaf(_, _, Detail::Condition(test)) => Known::Test(*test),
            Part::Leaf(_, _, Detail::Width(number)) | Part::Number(number) => Known::number((*number).into()),
            // `name@(const c)` aside, no variable that is a constant stands for a node.
            _ => Known::Part(part),
        })
    }

    /// `is_reached` says whether the `&&` and `||` around the expression let it be looked at.
    pub(super) fn evaluate(&mut self, expression: &Expression, is_reached: Bit) -> Result<Known> {
        check_size()?;
        match expression {
            Expression::Literal(RuleValue::Number(number)) => Ok(Known::number(*number)),
            Expression::Literal(RuleValue::Test(test)) => Ok(Known::Test(*test)),
            Expression::Literal(_) => unknown("a float"),
            Expression::Node(variable) => Ok(Known::Part(self.part_named(*variable))),
            Expression::Content(variable) => self.content(self.part_named(*variable)),
            Expression::Width => Ok(Known::number(self.root_width().into())),
            Expression::Prefix(operator, operand) => match (operator, self.evaluate(operand, is_reached)?) {
                (PrefixOperator::Not, Known::Bool(holds)) => Ok(Known::Bool(!holds)),
                (PrefixOperator::Negate, operand) => {
                    self.calculate(InfixOperator::Subtract, &Known::number(0), &operand, is_reached)
                }
                (_, operand) => self.calculate(InfixOperator::Xor, &Known::number(-1), &operand, is_reached),
            },
            Expression::Infix(operator, operands) => self.infix(*operator, operands, is_reached),
            Expression::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.evaluate(argument, is_reached));
                let arguments = arguments.collect::<Result<Vec<Known>>>()?;
                self.call(function, &arguments, is_reached)
            }
        }
    }

    fn infix(&mut self, operator: InfixOperator, [left, right]: &[Expression; 2], is_reached: Bit) -> Result<Known> {
        use InfixOperator::*;
        let left = self.evaluate(left, is_reached)?;
        let right_is_reached = match (operator, &left) {
            (LogicalAnd, Known::Bool(holds)) => is_reached & *holds,
            (LogicalOr, Known::Bool(holds)) => is_reached & !*holds,
            _ => is_reached,
        };
        let right = self.evaluate(right, right_is_reached)?;
        Ok(Known::Bool(match (operator, &left, &right) {
            (LogicalAnd, Known::Bool(left), Known::Bool(right)) => *left & *right,
            (LogicalOr, Known::Bool(left), Known::Bool(right)) => *left | *right,
            (Equal, ..) => left.equals(&right)?,
            (NotEqual, ..) => !left.equals(&right)?,
            (Less, ..) => left.is_less(&right)?,
            (LessOrEqual, ..) => !right.is_less(&left)?,
            (Greater, ..) => right.is_less(&left)?,
            (GreaterOrEqual, ..) => !left.is_less(&right)?,
            (ShiftLeft | ShiftRight, ..) => return self.shift(operator == ShiftLeft, &left, &right, is_reached),
            _ => return self.calculate(operator, &left, &right, is_reached),
        }))
    }

    /// It must fit in 32 bits, and not be negative.
    pub(super) fn count(&mut self, known: &Known, is_reached: Bit) -> Result<Formula> {
        let whole = known.to_int(known.width().max(33))?;
        self.require(is_reached.implies(whole.lshr(32).is_zero()));
        Ok(whole.zext(32))
    }

    fn shift(&mut self, is_left: bool, value: &Known, amount: &Known, is_reached: Bit) -> Result<Known> {
        let amount = self.count(amount, is_reached)?;
        match (value, is_left) {
            (Known::Int(int), true) => Ok(Known::Int(int.shl_by(&amount))),
            (Known::Int(int), false) => Ok(Known::Int(int.lshr_by(&amount))),
            (Known::Number(number), false) => Ok(Known::signed(number.ashr_by(&amount))),
            _ => {
                self.require(is_reached.implies(amount.is_below(&Formula::number(32, 127))));
                let shifted = value.to_int(value.width() + 127)?.shl_by(&amount.zext(7));
                Ok(self.plain_number(&shifted, is_reached))
            }
        }
    }

    fn calculate(&mut self, operator: InfixOperator, left: &Known, right: &Known, is_reached: Bit) -> Result<Known> {
        use InfixOperator::*;
        let (width, signedness) = match (left, right) {
            (Known::Int(left), Known::Int(right)) => (left.width().max(right.width()), Unsigned),
            (Known::Int(only), _) | (_, Known::Int(only)) => (only.width(), Unsigned),
            // Plain numbers get room for the exact answer.
            _ if operator == Multiply => (left.width() + right.width(), Signed),
            _ => (left.width().max(right.width()) + 1, Signed),
        };
        let operation = match operator {
            Add => Arithmetic::Add,
            Subtract => Arithmetic::Sub,
            Multiply => Arithmetic::Mul,
            Divide => Arithmetic::Div(signedness),
            Remainder => Arithmetic::Rem(signedness),
            And => Arithmetic::And,
            Or => Arithmetic::Or,
            _ => Arithmetic::Xor,
        };
        let operands = [left.to_int(width)?, right.to_int(width)?];
        self.require(is_reached.implies(!operation.lacks_result(&operands)));
        let result = operation.results(&operands, &mut Formula::unknown).remove(0);
        Ok(if signedness == Signed { self.plain_number(&result, is_reached) } else { Known::Int(result) })
    }

    /// It must fit in 128 bits.
    fn plain_number(&mut self, exact: &Formula, is_reached: Bit) -> Known {
        let kept = exact.zext(exact.width().min(128));
        self.require(is_reached.implies(kept.sext(exact.width()).equals(exact)));
        Known::signed(kept)
    }
}
