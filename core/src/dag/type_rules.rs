//! Which types may stand for the `T` and the `U` of each operation's signature.

use super::verify::require;
use super::{Op, Signature, Sort, Type};

/// Checks result types and operands, each given as its operation and type, against a signature.
pub fn check_signature(signature: Signature, op: Op, results: &[Type], operands: &[(Op, Type)]) -> Result<(), String> {
    let mut result_count = results.len();
    if signature.open && results.last() == Some(&Type::Glue) {
        result_count -= 1;
    }
    if result_count != signature.results.len() {
        return Err(format!("must have {} results, not {result_count}", signature.results.len()));
    }
    let listed_count = signature.operands.len();
    if operands.len() < listed_count || (operands.len() > listed_count && !signature.open) {
        return Err(format!("must have {listed_count} operands, not {}", operands.len()));
    }

    let mut variables = TypeVariables::default();
    for (&sort, &ty) in signature.results.iter().zip(results) {
        variables.bind(sort, ty);
        if !variables.accepts(sort, op, ty) {
            return Err(format!("cannot have a result of type {ty} there"));
        }
    }
    for (&(name, sort), &(operand_op, ty)) in signature.operands.iter().zip(operands) {
        variables.bind(sort, ty);
        let shifts_lanes = name == "amount" && results[0].is_vector();
        if !variables.accepts(if shifts_lanes { Sort::T } else { sort }, operand_op, ty) {
            return Err(format!("cannot take this {ty} as its `{name}` operand"));
        }
    }
    for &(extra_op, ty) in &operands[listed_count..] {
        require(variables.accepts_extra(op, extra_op, ty), "has an operand too many")?;
    }
    let Some(t) = variables.t else { return Ok(()) };
    let u = variables.u.unwrap_or(t);
    if op == Op::BuildVector {
        require(t.lanes() as usize == operands.len(), "must have one operand for each lane")?;
    }
    check_lanes(op, t, u)?;
    check_kinds(op, t.scalar_type(), u.scalar_type())?;
    check_sizes(op, t.scalar_size_in_bits(), u.scalar_size_in_bits())
}

/// The types that `Sort::T` and `Sort::U` stand for in one node. The first value in each place decides.
#[derive(Default)]
struct TypeVariables {
    t: Option<Type>,
    u: Option<Type>,
}

impl TypeVariables {
    fn bind(&mut self, sort: Sort, ty: Type) {
        match sort {
            Sort::T if self.t.is_none() && ty.is_data() => self.t = Some(ty),
            Sort::U if self.u.is_none() && ty.is_data() => self.u = Some(ty),
            _ => {}
        }
    }

    /// Whether a value of this type, made by this operation, may stand in a place of this sort.
    fn accepts(&self, sort: Sort, op: Op, ty: Type) -> bool {
        match sort {
            Sort::T => self.t == Some(ty),
            Sort::U => self.u == Some(ty),
            Sort::Word | Sort::Flags => ty == Type::WORD,
            Sort::Chain => ty == Type::Chain,
            Sort::Glue => ty == Type::Glue,
            Sort::Leaf(leaf) => op == leaf,
            Sort::Choice(_) => op == Op::TargetConstant,
        }
    }

    /// Whether a value may follow the listed operands of an open signature.
    fn accepts_extra(&self, op: Op, extra_op: Op, ty: Type) -> bool {
        match op {
            Op::EntryToken => false,
            Op::TokenFactor => ty == Type::Chain,
            Op::BuildVector => self.u == Some(ty),
            Op::Target(_) | Op::Inlineasm => ty == Type::Glue || matches!(extra_op, Op::Register | Op::RegisterMask),
            _ => ty == Type::Glue,
        }
    }
}

/// Which of the two are vectors, and how long.
fn check_lanes(op: Op, t: Type, u: Type) -> Result<(), String> {
    let holds = |vector: Type, lane: Type| vector.is_vector() && vector.scalar_type() == lane;
    let are_alike = t.is_vector() && u.is_vector() && t.scalar_type() == u.scalar_type();
    match op {
        Op::Bitcast => require(t.size_in_bits() == u.size_in_bits(), "must keep the number of bits"),
        Op::BuildVector | Op::InsertVectorElt => require(holds(t, u), "must give a vector of such lanes"),
        Op::VectorShuffle => require(t.is_vector(), "needs vectors"),
        Op::ConcatVectors => require(are_alike && t.lanes() == 2 * u.lanes(), "must have the lanes of both operands"),
        Op::ExtractSubvector => require(are_alike && t.lanes() < u.lanes(), "must have fewer of its operand's lanes"),
        Op::Select => require(!u.is_vector(), "needs one condition; a vector of them takes a `vselect`"),
        Op::Vselect => require(t.is_vector() && u == Type::Int(1).with_lanes(t.lanes()), "needs an i1 for each lane"),
        _ if op == Op::ExtractVectorElt || op.reduction().is_some() => {
            require(holds(u, t), "must have the type of its vector's lanes")
        }
        Op::Undef | Op::Load | Op::Store => Ok(()),
        _ if !t.is_vector() && !u.is_vector() => Ok(()),
        _ if op.is_element_wise() => {
            let is_matched = t.is_vector() && u.is_vector() && t.lanes() == u.lanes();
            require(is_matched, "needs the same number of lanes throughout")
        }
        _ => Err("cannot take or give a vector".into()),
    }
}

/// Which of the two are floats. The types are those of one lane.
fn check_kinds(op: Op, t: Type, u: Type) -> Result<(), String> {
    use Op::*;
    let (t_is_float, u_is_float) = match op {
        Undef | Freeze | Load | Store | Bitcast | BuildVector | ExtractVectorElt | InsertVectorElt => return Ok(()),
        VectorShuffle | ConcatVectors | ExtractSubvector => return Ok(()),
        Select | Vselect => (t.is_float(), false),
        Setcc => (false, u.is_float()),
        SintToFp | UintToFp | Fldexp | Ffrexp => (true, false),
        FpToSint | FpToUint | FpToSintSat | FpToUintSat | Lround | Llround | Lrint | Llrint | IsFpclass => {
            (false, true)
        }
        _ => {
            let step = op.reduction().map_or(op, |(_, step)| step);
            let is_float = op == ConstantFp || step.is_float_operation();
            (is_float, is_float)
        }
    };
    for (ty, is_float) in [(t, t_is_float), (u, u_is_float)] {
        if ty.is_float() != is_float {
            return Err(format!("needs {} in place of {ty}", if is_float { "a float" } else { "an integer" }));
        }
    }
    Ok(())
}

/// `t` and `u` are the bits of one lane.
fn check_sizes(op: Op, t: u32, u: u32) -> Result<(), String> {
    match op {
        Op::ZeroExtend | Op::SignExtend | Op::AnyExtend | Op::FpExtend => {
            require(t > u, "must be wider than its operand")
        }
        Op::Truncate | Op::FpRound => require(t < u, "must be narrower than its operand"),
        Op::BuildPair => require(t == 2 * u, "must be twice as wide as its operands"),
        Op::ExtractElement => require(2 * t == u, "must be half as wide as its operand"),
        Op::Bswap => require(t.is_multiple_of(16), "must have an even number of bytes"),
        Op::Scmp | Op::Ucmp => require(t > 1, "needs two bits or more for its result"),
        Op::Fldexp | Op::Ffrexp => require(u == 32, "needs an i32 as its exponent"),
        Op::Lround | Op::Lrint => require(t == 32, "must give an i32"),
        Op::Llround | Op::Llrint => require(t == 64, "must give an i64"),
        _ => Ok(()),
    }
}
