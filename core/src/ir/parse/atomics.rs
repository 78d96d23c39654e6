//! Reads atomic accesses and fences.

use super::function::BodyParser;
use super::instructions::Typed;
use crate::ir::{Atomic, AtomicKind, Operation, Type, TypeId, ValueId};
use crate::semantics::AtomicOrdering::{self, AcqRel, Acquire, Release, Unordered};
use crate::semantics::AtomicUpdate::{self, Fadd, Fmax, Fmaximum, Fmin, Fminimum, Fsub, Xchg};
use crate::support::error::{Error, Result, Span};

/// What the first part of an atomic instruction says.
struct Access {
    address: ValueId,
    ty: TypeId,
    type_span: Span,
    volatile: bool,
}

impl BodyParser<'_, '_> {
    /// Reads what follows `load atomic` or `store atomic`.
    pub fn atomic_access(&mut self, opcode: &str) -> Result<Typed> {
        let volatile = self.parser.eat_text("volatile");
        let type_span = self.parser.span();
        let ty = self.parser.value_type()?;
        let (kind, result, senseless) = match opcode {
            "store" => (AtomicKind::Store(self.operand(ty)?), TypeId::VOID, [Acquire, AcqRel]),
            _ => (AtomicKind::Load, ty, [Release, AcqRel]),
        };
        self.parser.expect(",")?;
        let address = self.operand_with_type(TypeId::POINTER)?;
        self.scope()?;
        let ordering = self.ordering(&senseless)?;
        Ok((self.atomic(kind, Access { address, ty, type_span, volatile }, ordering)?, result))
    }

    /// Reads what follows `atomicrmw`.
    pub fn atomic_update(&mut self) -> Result<Typed> {
        let volatile = self.parser.eat_text("volatile");
        let unknown = |_| self.parser.expected("an operation such as `add` or `xchg`");
        let update: AtomicUpdate = self.parser.text().parse().map_err(unknown)?;
        self.parser.advance();
        let (access, value) = self.address_and_value(volatile)?;
        match update {
            Xchg => {}
            Fadd | Fsub | Fmin | Fmax | Fminimum | Fmaximum => {
                self.parser.check_float_lanes(access.ty, access.type_span)?;
            }
            _ => _ = self.parser.integer_bits(access.ty, access.type_span)?,
        }
        self.scope()?;
        let ordering = self.ordering(&[Unordered])?;
        let ty = access.ty;
        Ok((self.atomic(AtomicKind::Update(update, value), access, ordering)?, ty))
    }

    /// Reads what follows `cmpxchg`. A weak one may fail without cause, but need not, so ours never does.
    pub fn compare_exchange(&mut self) -> Result<Typed> {
        self.parser.eat_text("weak");
        let volatile = self.parser.eat_text("volatile");
        let (access, expected) = self.address_and_value(volatile)?;
        if access.ty != TypeId::POINTER {
            self.parser.integer_bits(access.ty, access.type_span)?;
        }
        self.parser.expect(",")?;
        let new = self.operand_with_type(access.ty)?;
        self.scope()?;
        let ordering = self.ordering(&[Unordered])?;
        let failure = self.ordering(&[Unordered, Release, AcqRel])?;
        let pair = Type::Struct { name: None, fields: [access.ty, TypeId::I1].into(), packed: false };
        let operation = self.atomic(AtomicKind::CompareExchange { expected, new, failure }, access, ordering)?;
        Ok((operation, self.parser.types.intern(pair)))
    }

    pub fn fence(&mut self) -> Result<Typed> {
        let is_for_all_threads = self.scope()? != "singlethread";
        let ordering = self.ordering(&[Unordered, AtomicOrdering::Monotonic])?;
        Ok((Operation::Fence { ordering, is_for_all_threads }, TypeId::VOID))
    }

    fn address_and_value(&mut self, volatile: bool) -> Result<(Access, ValueId)> {
        let address = self.operand_with_type(TypeId::POINTER)?;
        self.parser.expect(",")?;
        let type_span = self.parser.span();
        let value = self.typed_operand()?;
        Ok((Access { address, ty: self.body[value].ty, type_span, volatile }, value))
    }

    /// Reads any `syncscope("…")`. To order an access for all threads is right in every scope.
    fn scope(&mut self) -> Result<String> {
        if !self.parser.eat_text("syncscope") {
            return Ok(String::new());
        }
        self.parser.expect("(")?;
        let scope = self.parser.string()?;
        self.parser.expect(")")?;
        Ok(scope)
    }

    fn ordering(&mut self, senseless: &[AtomicOrdering]) -> Result<AtomicOrdering> {
        let unknown = |_| self.parser.expected("an ordering such as `monotonic` or `seq_cst`");
        let ordering = self.parser.text().parse().map_err(unknown)?;
        if senseless.contains(&ordering) {
            return Err(Error::at(self.parser.span(), format!("the ordering `{ordering}` makes no sense here")));
        }
        self.parser.advance();
        Ok(ordering)
    }

    /// Reads the alignment, which by default is the size.
    fn atomic(&mut self, kind: AtomicKind, access: Access, ordering: AtomicOrdering) -> Result<Operation> {
        let Access { address, ty, type_span, volatile } = access;
        let bits = self.parser.types.value_type(ty).map_or(0, |ty| ty.size_in_bits());
        if !(8..=crate::ir::limits::INTEGER_BITS).contains(&bits) || !bits.is_power_of_two() {
            return Err(Error::at(type_span, "an atomic access needs one value of 1, 2, 4, 8, 16, 32 or 64 bytes"));
        }
        self.parser.use_layout_of(ty, type_span);
        let mut align = bits / 8;
        if self.parser.eat_operand_comma() {
            self.parser.expect("align")?;
            align = self.parser.alignment()?;
        }
        Ok(Operation::Atomic(Box::new(Atomic { kind, address, bits, align, volatile, ordering })))
    }
}
