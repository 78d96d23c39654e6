//! Reads calls to intrinsics, which need no declaration.
//!
//! Some make no code and are dropped, some are plain instructions under another name, and the rest
//! become an `Intrinsic` whose arguments have been checked.

use super::calls::CallArgument;
use super::function::BodyParser;
use super::instructions::Typed;
use super::refusals::{EXCEPTIONS, THREAD_LOCAL, unsupported};
use crate::ir::{BinaryOperator, Cast, Constant, Intrinsic, Operation, Type, TypeId, ValueId, ValueKind};
use crate::semantics::NodeFlags;
use crate::support::error::{Error, Result, Span};
use crate::support::int::Int;

/// `llvm.memcpy.inline.p0.p0.i32` gives `memcpy.inline`.
fn base_name(name: &str) -> &str {
    let name = name.trim_start_matches(['@', '"']).trim_end_matches('"').trim_start_matches("llvm.");
    let starts_type = |rest: &str| matches!(rest.as_bytes(), [b'0'..=b'9', ..] | [b'a'..=b'z', b'0'..=b'9', ..]);
    name.match_indices('.').find(|&(dot, _)| starts_type(&name[dot + 1..])).map_or(name, |(dot, _)| &name[..dot])
}

fn makes_no_code(name: &str) -> bool {
    name.starts_with("dbg.")
        || matches!(name, "lifetime.start" | "lifetime.end" | "assume" | "experimental.noalias.scope.decl")
        || matches!(name, "va_end" | "invariant.end" | "donothing" | "sideeffect" | "prefetch" | "pseudoprobe")
        || matches!(name, "var.annotation" | "codeview.annotation" | "fake.use")
}

/// Those that give back their first argument.
fn is_a_copy(name: &str) -> bool {
    matches!(name, "expect" | "expect.with.probability" | "ssa.copy" | "annotation" | "ptr.annotation")
        || matches!(name, "launder.invariant.group" | "strip.invariant.group" | "arithmetic.fence")
}

/// The intrinsics whose arguments and result all have one integer type, and how many arguments they take.
fn arithmetic(name: &str) -> Option<(Intrinsic, usize)> {
    Some(match name {
        "ctpop" => (Intrinsic::Ctpop, 1),
        "bswap" => (Intrinsic::Bswap, 1),
        "bitreverse" => (Intrinsic::BitReverse, 1),
        "smin" => (Intrinsic::SMin, 2),
        "smax" => (Intrinsic::SMax, 2),
        "umin" => (Intrinsic::UMin, 2),
        "umax" => (Intrinsic::UMax, 2),
        "sadd.sat" => (Intrinsic::SAddSat, 2),
        "uadd.sat" => (Intrinsic::UAddSat, 2),
        "ssub.sat" => (Intrinsic::SSubSat, 2),
        "usub.sat" => (Intrinsic::USubSat, 2),
        "sshl.sat" => (Intrinsic::SShlSat, 2),
        "ushl.sat" => (Intrinsic::UShlSat, 2),
        "fshl" => (Intrinsic::Fshl, 3),
        "fshr" => (Intrinsic::Fshr, 3),
        _ => return None,
    })
}

fn with_overflow(name: &str) -> Option<Intrinsic> {
    Some(match name.strip_suffix(".with.overflow")? {
        "sadd" => Intrinsic::SAddOverflow,
        "uadd" => Intrinsic::UAddOverflow,
        "ssub" => Intrinsic::SSubOverflow,
        "usub" => Intrinsic::USubOverflow,
        "smul" => Intrinsic::SMulOverflow,
        "umul" => Intrinsic::UMulOverflow,
        _ => return None,
    })
}

fn refusal(span: Span, spelling: &str, target_prefix: &str) -> Error {
    let kind = match base_name(spelling).split('.').next().unwrap_or_default() {
        family if family == target_prefix => "a target intrinsic",
        "threadlocal" => THREAD_LOCAL,
        "eh" => EXCEPTIONS,
        _ => "this intrinsic",
    };
    unsupported(span, kind, &spelling[1..])
}

/// A call of an intrinsic, as it is written.
pub struct IntrinsicCall<'a> {
    pub spelling: &'a str,
    pub span: Span,
    pub flags: NodeFlags,
    pub result: TypeId,
    pub arguments: Vec<CallArgument>,
}

impl BodyParser<'_, '_> {
    pub fn intrinsic_call(&mut self, result: TypeId, flags: NodeFlags) -> Result<Option<Typed>> {
        let span = self.parser.span();
        let spelling = self.parser.advance();
        let name = base_name(spelling);
        let operation = if makes_no_code(name) {
            self.parser.check_same_type(TypeId::VOID, result, span)?;
            self.parser.skip_parentheses()?;
            None
        } else if is_a_copy(name) {
            let list = self.parser.unread.clone();
            self.parser.expect("(")?;
            let first = self.call_argument()?;
            self.parser.check_same_type(result, self.body[first.value].ty, first.span)?;
            // The other arguments are hints, and one is a `double`.
            self.parser.unread = list;
            self.parser.skip_parentheses()?;
            Some(Operation::Copy(first.value))
        } else {
            // An unknown intrinsic is the cause of whatever else is wrong with its arguments.
            let (arguments, unreadable) = match self.arguments() {
                Ok(arguments) => (arguments, None),
                Err(error) => (Vec::new(), Some(error)),
            };
            let call = IntrinsicCall { spelling, span, flags, result, arguments };
            let Some(operation) = self.intrinsic(name, &call).transpose() else {
                return Err(refusal(span, spelling, self.parser.dialect.intrinsic_prefix));
            };
            if let Some(error) = unreadable {
                return Err(error);
            }
            Some(operation?)
        };
        self.parser.call_attributes()?;
        if self.parser.text() == "[" {
            self.parser.skip_group()?;
        }
        Ok(operation.map(|operation| (operation, result)))
    }

    /// `None` for a name that we do not know.
    fn intrinsic(&mut self, name: &str, call: &IntrinsicCall) -> Result<Option<Operation>> {
        const POINTER: TypeId = TypeId::POINTER;
        let value = |index: usize| call.arguments[index].value;
        // The type of the first argument, which most intrinsics are overloaded on.
        let first = self.type_of_first(call);
        let ty = if self.parser.integer_lane_bits(first, call.span).is_ok() { first } else { TypeId::I32 };
        let (intrinsic, count) = match name {
            _ if let Some((intrinsic, count)) = arithmetic(name) => {
                self.check_signature(call, ty, &[ty; 3][..count])?;
                if intrinsic == Intrinsic::Bswap && !self.parser.types.scalar_bits(ty).is_multiple_of(16) {
                    return Err(Error::at(call.span, "`llvm.bswap` needs an even number of bytes"));
                }
                (intrinsic, count)
            }
            _ if let Some(intrinsic) = with_overflow(name) => {
                let overflow = self.parser.types.shaped_like(ty, TypeId::I1);
                let pair = Type::Struct { name: None, fields: [ty, overflow].into(), packed: false };
                // Old IR gives the pair a name.
                let is_named_pair = matches!(&self.parser.types[call.result],
                    Type::Struct { fields, .. } if fields[..] == [ty, overflow]);
                let pair = if is_named_pair { call.result } else { self.parser.types.intern(pair) };
                self.check_signature(call, pair, &[ty, ty])?;
                (intrinsic, 2)
            }
            "ctlz" | "cttz" | "abs" => {
                let has_flag = call.arguments.len() != 1 || name == "abs";
                self.check_signature(call, ty, &[ty, TypeId::I1][..1 + usize::from(has_flag)])?;
                let zero_is_poison = has_flag && self.number_at(call, 1)? == 1;
                match name {
                    "ctlz" => (Intrinsic::Ctlz { zero_is_poison }, 1),
                    "cttz" => (Intrinsic::Cttz { zero_is_poison }, 1),
                    _ => (Intrinsic::Abs, 1),
                }
            }
            "scmp" | "ucmp" => {
                let lane = self.parser.types.scalar_type(call.result);
                let lane = if matches!(self.parser.types[lane], Type::Int(2..)) { lane } else { TypeId::I32 };
                let result = self.parser.types.shaped_like(ty, lane);
                self.check_signature(call, result, &[ty, ty])?;
                (if name == "scmp" { Intrinsic::SCmp } else { Intrinsic::UCmp }, 2)
            }
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => {
                (self.memory_intrinsic(name, call)?, 3)
            }
            "va_start" => (Intrinsic::VaStart, self.check_signature(call, TypeId::VOID, &[POINTER])?),
            "va_copy" => (Intrinsic::VaCopy, self.check_signature(call, TypeId::VOID, &[POINTER; 2])?),
            "stacksave" => (Intrinsic::StackSave, self.check_signature(call, POINTER, &[])?),
            "stackrestore" => (Intrinsic::StackRestore, self.check_signature(call, TypeId::VOID, &[POINTER])?),
            "trap" => (Intrinsic::Trap, self.check_signature(call, TypeId::VOID, &[])?),
            "ubsantrap" => {
                self.check_signature(call, TypeId::VOID, &[TypeId::int(8)])?;
                (Intrinsic::Trap, 0)
            }
            "debugtrap" => (Intrinsic::DebugTrap, self.check_signature(call, TypeId::VOID, &[])?),
            "returnaddress" | "frameaddress" => {
                self.check_signature(call, POINTER, &[TypeId::I32])?;
                if self.number_at(call, 0)? != 0 {
                    let error = unsupported(call.span, "a look into the frame of a caller", &call.spelling[1..]);
                    return Err(error.with_hint("no frame records its caller's, so only the depth 0 has an answer"));
                }
                (if name == "returnaddress" { Intrinsic::ReturnAddress } else { Intrinsic::FrameAddress }, 0)
            }
            _ if let Some(own) = self.parser.dialect.intrinsics.iter().find(|own| own.name == &call.spelling[1..]) => {
                self.check_signature(call, TypeId::VOID, &[TypeId::I32])?;
                let number = self.number_at(call, 0)?;
                if number > own.largest_argument {
                    let message = format!("`{}` takes a number from 0 to {}", own.name, own.largest_argument);
                    return Err(Error::at(call.arguments[0].span, message));
                }
                (Intrinsic::Target { name: own.name, number }, 0)
            }
            _ if let Some(operation) = self.float_intrinsic(name, call)? => return Ok(Some(operation)),
            _ => return self.plain_instruction(name, call),
        };
        Ok(Some(Operation::Intrinsic { intrinsic, arguments: (0..count).map(value).collect() }))
    }

    fn memory_intrinsic(&self, name: &str, call: &IntrinsicCall) -> Result<Intrinsic> {
        let is_set = name.starts_with("memset");
        let second = if is_set { TypeId::int(8) } else { TypeId::POINTER };
        let mut parameters = vec![TypeId::POINTER, second, self.integer_type_at(call, 2), TypeId::I1];
        // Hand-kept IR may still give the alignment as an argument. Ignoring it is safe.
        if call.arguments.len() == 5 {
            parameters.insert(3, TypeId::I32);
        }
        let count = self.check_signature(call, TypeId::VOID, &parameters)?;
        let volatile = self.number_at(call, count - 1)? == 1;
        let inline = name.ends_with(".inline");
        let align = call.arguments[0].attributes.align.unwrap_or(1);
        if is_set {
            return Ok(Intrinsic::MemSet { align, volatile, inline });
        }
        let source_align = call.arguments[1].attributes.align.unwrap_or(1);
        let may_overlap = name == "memmove";
        Ok(Intrinsic::MemCopy { may_overlap, destination_align: align, source_align, volatile, inline })
    }

    /// The intrinsics that ordinary instructions can stand for.
    fn plain_instruction(&mut self, name: &str, call: &IntrinsicCall) -> Result<Option<Operation>> {
        const POINTER: TypeId = TypeId::POINTER;
        let value = |index: usize| call.arguments[index].value;
        let answer = match name {
            "ptrmask" => {
                self.check_signature(call, POINTER, &[POINTER, self.integer_type_at(call, 1)])?;
                let right = self.word_from(value(1), call.span)?;
                let operator = BinaryOperator::And;
                let flags = NodeFlags::empty();
                return Ok(Some(Operation::Binary { operator, flags, left: value(0), right }));
            }
            "vector.reverse" if let Some(lanes) = self.parser.types.lanes(call.result) => {
                self.check_signature(call, call.result, &[call.result])?;
                let mask = (0..lanes as u32).rev().map(Some).collect();
                return Ok(Some(Operation::Shuffle { left: value(0), right: value(0), mask }));
            }
            "load.relative" => {
                self.check_signature(call, POINTER, &[POINTER, self.integer_type_at(call, 1)])?;
                let offset_by = |index| Operation::Address { base: value(0), offset: 0, indices: vec![(index, 1)] };
                let address = self.add_implied(POINTER, offset_by(value(1)), call.span);
                let load = Operation::Load { address, align: 4, volatile: false };
                return Ok(Some(offset_by(self.add_implied(TypeId::I32, load, call.span))));
            }
            "is.constant" => {
                self.check_signature(call, TypeId::I1, &[self.type_of_first(call)])?;
                i128::from(self.is_known_constant(value(0)))
            }
            // Questions for the optimiser, which has had its turn. These answers are always safe.
            "invariant.start" => 0,
            "allow.runtime.check" | "allow.ubsan.check" => 1,
            // Soft floats always round to the nearest.
            "get.rounding" | "flt.rounds" => 1,
            "objectsize" => i128::from(self.number_at(call, 1)?) - 1,
            _ => return Ok(None),
        };
        if call.result != POINTER {
            self.parser.integer_bits(call.result, call.span)?;
        }
        let bits = self.parser.types.bits(call.result).unwrap_or(32);
        Ok(Some(Operation::Copy(self.body.add_int(Int::new(bits, answer)))))
    }

    /// An address does not count, since only the linker knows it.
    fn is_known_constant(&self, value: ValueId) -> bool {
        match &self.body[value].kind {
            ValueKind::Constant(leaves) => !leaves.iter().any(|leaf| matches!(leaf, Constant::Address { .. })),
            ValueKind::Local(_) => false,
        }
    }

    /// If there is no argument, `i32` makes the signature's check fail.
    pub fn type_of_first(&self, call: &IntrinsicCall) -> TypeId {
        call.arguments.first().map_or(TypeId::I32, |argument| self.body[argument.value].ty)
    }

    fn word_from(&mut self, value: ValueId, span: Span) -> Result<ValueId> {
        let cast = Cast::between(self.parser.integer_bits(self.body[value].ty, span)?, 32, Cast::ZExt);
        Ok(cast.map_or(value, |cast| self.add_implied(TypeId::I32, Operation::Cast { cast, value }, span)))
    }

    /// The type of an argument that should be an integer. If it is not, `i32` makes the signature's check fail.
    fn integer_type_at(&self, call: &IntrinsicCall, index: usize) -> TypeId {
        let ty = call.arguments.get(index).map(|argument| self.body[argument.value].ty);
        ty.filter(|&ty| matches!(self.parser.types[ty], Type::Int(_))).unwrap_or(TypeId::I32)
    }

    pub fn number_at(&self, call: &IntrinsicCall, index: usize) -> Result<u32> {
        let argument = call.arguments.get(index);
        let number = argument.and_then(|argument| self.body.as_int(argument.value)?.to_u32());
        let message = || format!("argument {} of `{}` must be a constant", index + 1, call.spelling);
        number.ok_or_else(|| Error::at(argument.map_or(call.span, |argument| argument.span), message()))
    }

    /// Returns the number of arguments.
    pub fn check_signature(&self, call: &IntrinsicCall, result: TypeId, parameters: &[TypeId]) -> Result<usize> {
        let types = call.arguments.iter().map(|argument| self.body[argument.value].ty);
        if call.result == result && types.eq(parameters.iter().copied()) {
            return Ok(parameters.len());
        }
        let parameters: Vec<_> = parameters.iter().map(|&ty| self.parser.types.text(ty)).collect();
        let signature = format!("{} ({})", self.parser.types.text(result), parameters.join(", "));
        Err(Error::at(call.span, format!("`{}` should be called as `{signature}`", call.spelling)))
    }
}
