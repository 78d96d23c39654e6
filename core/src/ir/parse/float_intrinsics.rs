//! Reads calls to the intrinsics for floats, and to the reductions of vectors.

use smallvec::smallvec;
use strum::IntoEnumIterator;

use super::function::BodyParser;
use super::intrinsics::IntrinsicCall;
use crate::ir::{Operation, Type, TypeId};
use crate::semantics::FloatArithmetic::{self, *};
use crate::semantics::Signedness::{Signed, Unsigned};
use crate::semantics::{LaneOperation, MathFunction, Reduction, ValueType};
use crate::support::error::{Error, Result};

/// `width` is that of one lane of the result.
fn float_operation(name: &str, width: u32) -> Option<FloatArithmetic> {
    let long_width = if width == 64 { 64 } else { 32 };
    Some(match name {
        "fabs" => Abs,
        "copysign" => CopySign,
        "minnum" => Function(MathFunction::Fmin),
        "maxnum" => Function(MathFunction::Fmax),
        "minimum" => Minimum,
        "maximum" => Maximum,
        "minimumnum" => MinimumNumber,
        "maximumnum" => MaximumNumber,
        "canonicalize" => Canonicalize,
        "powi" => PowerOfInt,
        "ldexp" => Ldexp,
        "frexp" => Frexp,
        "modf" => Modf,
        "sincos" => SinAndCos,
        "is.fpclass" => IsClass(1),
        "fptosi.sat" => ToIntSaturating(Signed, width.max(1)),
        "fptoui.sat" => ToIntSaturating(Unsigned, width.max(1)),
        "lround" | "llround" => RoundToInt(MathFunction::Round, long_width),
        "lrint" | "llrint" => RoundToInt(MathFunction::Rint, long_width),
        "fmuladd" => Function(MathFunction::Fma),
        "fmod" | "fmin" | "fmax" => return None,
        _ => Function(MathFunction::iter().find(|function| function.name() == name)?),
    })
}

impl BodyParser<'_, '_> {
    /// `None` for a name that is none of these.
    pub fn float_intrinsic(&mut self, name: &str, call: &IntrinsicCall) -> Result<Option<Operation>> {
        if let Some(reduction) = name.strip_prefix("vector.reduce.").and_then(|name| name.parse().ok()) {
            return self.reduction(reduction, call).map(Some);
        }
        let Some(operation) = float_operation(name, self.parser.types.scalar_bits(call.result)) else {
            return Ok(None);
        };
        let ty = self.type_of_first(call);
        self.parser.check_float_lanes(ty, call.span)?;
        let (result, parameters) = self.float_signature(operation, ty);
        self.check_signature(call, result, &parameters)?;
        if let IsClass(_) = operation {
            self.number_at(call, 1)?;
        }

        let flags = call.flags;
        let operands: Vec<_> = call.arguments.iter().map(|argument| argument.value).collect();
        // It may be fused or not. As in LLVM, it is not where that would take a call of `fma`.
        if name == "fmuladd" {
            let product = Operation::Float { operation: Mul, flags, operands: operands[..2].into() };
            let product = self.add_implied(ty, product, call.span);
            return Ok(Some(Operation::Float { operation: Add, flags, operands: smallvec![product, operands[2]] }));
        }
        if matches!(operation, Function(_) | PowerOfInt | Ldexp | Modf | SinAndCos | RoundToInt(..)) {
            self.parser.note_if_float_is_passed(ty, call.span);
        }
        Ok(Some(Operation::Float { operation, flags, operands: operands.into() }))
    }

    /// The types of the result and of the parameters, given that of the first.
    fn float_signature(&mut self, operation: FloatArithmetic, first: TypeId) -> (TypeId, Vec<TypeId>) {
        let types = &mut self.parser.types;
        let mut in_each_lane = |ty: ValueType| match ty {
            ValueType::Int(width) => types.shaped_like(first, TypeId::int(width)),
            _ => first,
        };
        let mut parameters: Vec<TypeId> =
            operation.operand_types(ValueType::F64).into_iter().map(&mut in_each_lane).collect();
        let results: Vec<TypeId> = operation.result_types(ValueType::F64).into_iter().map(in_each_lane).collect();
        // One number serves all the lanes.
        if matches!(operation, PowerOfInt | IsClass(_)) {
            parameters[1] = TypeId::I32;
        }
        match results[..] {
            [only] => (only, parameters),
            _ => (types.intern(Type::Struct { name: None, fields: results.into(), packed: false }), parameters),
        }
    }

    fn reduction(&mut self, reduction: Reduction, call: &IntrinsicCall) -> Result<Operation> {
        let not_a_vector = || Error::at(call.span, format!("`{}` needs a vector", call.spelling));
        let vector = call.arguments.last().ok_or_else(not_a_vector)?.value;
        let ty = self.body[vector].ty;
        let Type::Vector { element, .. } = self.parser.types[ty] else { return Err(not_a_vector()) };
        match reduction.step() {
            LaneOperation::Integer(_) => _ = self.parser.integer_bits(element, call.span)?,
            LaneOperation::Float(_) => self.parser.check_float_lanes(element, call.span)?,
        }
        if let LaneOperation::Float(Function(_)) = reduction.step() {
            self.parser.note_if_float_is_passed(ty, call.span);
        }
        let parameters = if reduction.has_start() { &[element, ty][..] } else { &[ty] };
        self.check_signature(call, element, parameters)?;
        let start = if reduction.has_start() { Some(call.arguments[0].value) } else { None };
        Ok(Operation::Reduce { reduction, flags: call.flags, start, vector })
    }
}
