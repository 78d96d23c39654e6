//! Constants as trees, before they become operands or the contents of a variable.
//!
//! Arithmetic on numbers, and adding a number to an address, are done as the tree is built.

use crate::ir::{BinaryOperator, Cast, Predicate, SymbolId, TypeId};
use crate::support::int::Int;

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub ty: TypeId,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// An integer, a pointer made from one, or the bits of a float.
    Int(Int),
    Undef,
    /// An aggregate, a vector or a float that is all zeros.
    Zero,
    Address {
        symbol: SymbolId,
        offset: i32,
    },
    Bytes(Vec<u8>),
    /// The members of an aggregate, or the lanes of a vector.
    Aggregate(Vec<Expression>),
    Bitcast(Box<Expression>),
    Binary(BinaryOperator, Box<[Expression; 2]>),
    Compare(Predicate, Box<[Expression; 2]>),
    Cast(Cast, Box<Expression>),
    Select(Box<[Expression; 3]>),
    ExtractElement(Box<[Expression; 2]>),
    InsertElement(Box<[Expression; 3]>),
}

/// `plus - minus + offset`, which is all that a linker can work out.
#[derive(Clone, Copy)]
pub struct Relocatable {
    pub plus: Option<SymbolId>,
    pub minus: Option<SymbolId>,
    pub offset: i32,
}

impl Expression {
    pub fn int(value: Int) -> Expression {
        Expression { ty: TypeId::int(value.width()), form: Form::Int(value) }
    }

    /// The result has the type of `left`.
    pub fn binary(operator: BinaryOperator, left: Expression, right: Expression) -> Expression {
        let ty = left.ty;
        let form = match (operator, &left.form, &right.form) {
            (_, Form::Int(left), Form::Int(right)) => operator.fold(left, right).map_or(Form::Undef, Form::Int),
            (BinaryOperator::Add, &Form::Address { symbol, offset }, Form::Int(number))
            | (BinaryOperator::Add, Form::Int(number), &Form::Address { symbol, offset }) => {
                Form::Address { symbol, offset: offset.wrapping_add(number.low_u128() as i32) }
            }
            (BinaryOperator::Sub, &Form::Address { symbol, offset }, Form::Int(number)) => {
                Form::Address { symbol, offset: offset.wrapping_sub(number.low_u128() as i32) }
            }
            (BinaryOperator::Add, Form::Undef, _) => Form::Undef,
            _ => Form::Binary(operator, Box::new([left, right])),
        };
        Expression { ty, form }
    }

    pub fn compare(predicate: Predicate, left: Expression, right: Expression) -> Expression {
        match (&left.form, &right.form) {
            (Form::Int(left), Form::Int(right)) => {
                Expression::int(Int::new(1, predicate.condition().holds(left, right).into()))
            }
            _ => Expression { ty: TypeId::I1, form: Form::Compare(predicate, Box::new([left, right])) },
        }
    }

    pub fn select(condition: Expression, if_true: Expression, if_false: Expression) -> Expression {
        match &condition.form {
            Form::Int(bit) if bit.is_zero() => if_false,
            Form::Int(_) => if_true,
            _ => Expression { ty: if_true.ty, form: Form::Select(Box::new([condition, if_true, if_false])) },
        }
    }

    /// Converts to `ty`, which is `bits` wide, or 0 for a vector. No `cast` means that the width stays the same.
    pub fn cast(self, cast: Option<Cast>, ty: TypeId, bits: u32) -> Expression {
        let form = match (cast, &self.form) {
            (None, _) => self.form,
            (Some(Cast::SExt), Form::Int(value)) => Form::Int(value.sext(bits)),
            (Some(_), Form::Int(value)) => Form::Int(value.zext(bits)),
            (Some(_), Form::Undef) if bits > 0 => Form::Int(Int::zero(bits)),
            (Some(cast), _) => Form::Cast(cast, Box::new(self)),
        };
        Expression { ty, form }
    }

    /// The low 32 bits, if the linker can work them out.
    pub fn relocatable(&self) -> Option<Relocatable> {
        let only_one =
            |a: Option<SymbolId>, b: Option<SymbolId>| if a.is_some() && b.is_some() { None } else { Some(a.or(b)) };
        if self.ty.int_bits().is_some_and(|bits| bits < 32) {
            return None;
        }
        match &self.form {
            Form::Int(value) => Some(Relocatable { plus: None, minus: None, offset: value.low_u128() as i32 }),
            &Form::Address { symbol, offset } => Some(Relocatable { plus: Some(symbol), minus: None, offset }),
            Form::Cast(_, value) => value.relocatable(),
            Form::Binary(operator @ (BinaryOperator::Add | BinaryOperator::Sub), operands) => {
                let left = operands[0].relocatable()?;
                let mut right = operands[1].relocatable()?;
                if *operator == BinaryOperator::Sub {
                    right = Relocatable { plus: right.minus, minus: right.plus, offset: right.offset.wrapping_neg() };
                }
                let plus = only_one(left.plus, right.plus)?;
                let minus = only_one(left.minus, right.minus)?;
                let (plus, minus) = if plus == minus { (None, None) } else { (plus, minus) };
                Some(Relocatable { plus, minus, offset: left.offset.wrapping_add(right.offset) })
            }
            _ => None,
        }
    }
}
