//! Finds what in a module might mean something else under the target's data layout than under its own.
//!
//! A front end turns `s.n` into "8 bytes past `@s`", but leaves the type of `@s` for us to lay out. If our pointers
//! are shorter than its own, the two disagree, and the load finds another field. So a module is accepted only if
//! every type that it keeps in memory is laid out alike, and it never learns how wide a pointer is. In doubt, it is
//! refused.
//!
//! One kind of pointer in memory is allowed, since unoptimised code is full of it: a slot or a variable that holds
//! just one, and is used for nothing but loading and storing that pointer.

use rustc_hash::{FxHashMap, FxHashSet};

use super::uses::{address_taking_uses, symbols_in};
use crate::ir::{
    Body, DataLayout, Datum, InstructionAt, Intrinsic, LayoutUse, Module, Operation, Predicate, SymbolId, SymbolKind,
    TypeId, ValueId,
};
use crate::support::error::{Error, Result, Span};

/// `theirs` is the module's layout. The error names the first thing that depends on it.
pub fn check(module: &Module, theirs: &DataLayout) -> Result<()> {
    let ours = module.types.data_layout();
    if ours == theirs {
        return Ok(());
    }
    let mut checker = LayoutChecker {
        module,
        is_laid_out_alike: module.types.laid_out_alike(theirs),
        their_pointer_bits: theirs.pointer_bits,
        our_pointer_bits: ours.pointer_bits,
        pointer_variables: FxHashSet::default(),
        pointer_slots: FxHashSet::default(),
        unbounded_addresses: FxHashMap::default(),
    };
    for &(layout_use, span) in &module.made_for.layout_uses {
        checker.check_use(layout_use, span)?;
    }
    checker.check_initialisers()?;
    for (id, function) in module.functions() {
        if let Ok(body) = &function.body {
            checker.check_body(id, body)?;
        }
    }
    Ok(())
}

/// A front end reads variadic arguments with ordinary loads, from where its own platform would have put them.
pub fn check_variadic_functions(module: &Module) -> Result<()> {
    for body in module.functions().filter_map(|(_, function)| function.body.as_ref().ok()) {
        for instruction in body.instructions() {
            if let Operation::Intrinsic { intrinsic: Intrinsic::VaStart, .. } = instruction.operation {
                let message = "this function looks for its variadic arguments where the module's platform puts them, \
                    and the target puts them elsewhere";
                return Err(Error::at(instruction.span, message));
            }
        }
    }
    Ok(())
}

struct LayoutChecker<'m> {
    module: &'m Module,
    /// By `TypeId`.
    is_laid_out_alike: Vec<bool>,
    their_pointer_bits: u32,
    our_pointer_bits: u32,
    pointer_variables: FxHashSet<SymbolId>,
    /// Each with its function.
    pointer_slots: FxHashSet<(SymbolId, ValueId)>,
    /// By function.
    unbounded_addresses: FxHashMap<SymbolId, Vec<ValueId>>,
}

impl LayoutChecker<'_> {
    fn pointers_differ(&self) -> bool {
        self.their_pointer_bits != self.our_pointer_bits
    }

    /// `what` completes "…, and".
    fn depends_on_pointers(&self, span: Span, what: &str) -> Error {
        let message = format!(
            "the module has {}-bit pointers where the target has {}-bit ones, and {what}",
            self.their_pointer_bits, self.our_pointer_bits
        );
        Error::at(span, message)
    }

    fn check_type(&self, ty: TypeId, span: Span) -> Result<()> {
        if self.is_laid_out_alike[ty.index()] {
            return Ok(());
        }
        let name = self.module.types.text(ty);
        if self.pointers_differ() && self.module.types.holds_pointer(ty) {
            return Err(self.depends_on_pointers(span, &format!("its sizes and offsets depend on that of `{name}`")));
        }
        Err(Error::at(
            span,
            format!("the module's data layout gives `{name}` another size or other offsets than the target's does"),
        ))
    }

    fn result_at(&self, at: InstructionAt) -> Option<ValueId> {
        let SymbolKind::Function(function) = &self.module[at.function].kind else { return None };
        function.body.as_ref().ok()?[at.block].instructions[at.index].result
    }

    fn check_use(&mut self, layout_use: LayoutUse, span: Span) -> Result<()> {
        match layout_use {
            // `llvm.used` and its like are lists for the back end, which the program cannot read.
            LayoutUse::Variable(symbol, _) if self.module[symbol].name.starts_with("llvm.") => {}
            LayoutUse::Variable(symbol, TypeId::POINTER) => {
                self.pointer_variables.insert(symbol);
            }
            LayoutUse::Variable(_, ty) | LayoutUse::Type(ty) => self.check_type(ty, span)?,
            _ if !self.pointers_differ() => {}
            LayoutUse::PointerSlot(at) => self.pointer_slots.extend(self.result_at(at).map(|slot| (at.function, slot))),
            LayoutUse::UnboundedAddress(at) => {
                let address = self.result_at(at);
                self.unbounded_addresses.entry(at.function).or_default().extend(address);
            }
            LayoutUse::IntegerToPointer => return Err(self.depends_on_pointers(span, "this makes one from a number")),
            // A wider integer holds any of our addresses, as if the program had been loaded low in memory.
            LayoutUse::PointerToInteger if self.their_pointer_bits > self.our_pointer_bits => {}
            LayoutUse::PointerToInteger => return Err(self.depends_on_pointers(span, "this makes a number from one")),
            LayoutUse::DeclaredInteger(symbol, bits) => self.check_external_integer(symbol, bits, span)?,
        }
        Ok(())
    }

    /// `size_t` is as wide as a pointer, so the target's `malloc` and `strlen` are not the ones that the module declares.
    fn check_external_integer(&self, callee: SymbolId, bits: u32, span: Span) -> Result<()> {
        let symbol = &self.module[callee];
        if bits != self.their_pointer_bits || symbol.name.starts_with("llvm.") {
            return Ok(());
        }
        let what = format!("the `i{bits}` that `@{}` takes or gives may be a `size_t` or the like", symbol.name);
        Err(self.depends_on_pointers(span, &what))
    }

    fn check_initialisers(&self) -> Result<()> {
        if !self.pointers_differ() {
            return Ok(());
        }
        for symbol in self.module.symbols.iter().filter(|symbol| !symbol.name.starts_with("llvm.")) {
            let is_pointer_variable = |target: &SymbolId| self.pointer_variables.contains(target);
            let names_one = match &symbol.kind {
                SymbolKind::Alias { target, .. } => is_pointer_variable(target),
                SymbolKind::Variable(variable) => variable
                    .contents
                    .iter()
                    .any(|(_, datum)| matches!(datum, Datum::Address { symbol, .. } if is_pointer_variable(symbol))),
                _ => false,
            };
            if names_one {
                return Err(self.depends_on_pointers(symbol.span, "this holds the address of one"));
            }
        }
        Ok(())
    }

    /// Whether a value is, or holds, an address in a slot or a variable of one pointer.
    fn is_pointer_place(&self, function: SymbolId, body: &Body, value: ValueId) -> bool {
        self.pointer_slots.contains(&(function, value))
            || symbols_in(body, value).any(|(symbol, _)| self.pointer_variables.contains(&symbol))
    }

    fn check_body(&self, function: SymbolId, body: &Body) -> Result<()> {
        for instruction in body.instructions() {
            let span = instruction.span;
            match (&instruction.operation, instruction.result) {
                (&Operation::Load { address, .. }, Some(value)) | (&Operation::Store { address, value, .. }, _) => {
                    self.check_access(function, body, address, body[value].ty, span)?;
                }
                _ if !self.pointers_differ() => {}
                (&Operation::Compare { predicate, left, .. }, _) if body[left].ty == TypeId::POINTER => {
                    if matches!(predicate, Predicate::Slt | Predicate::Sle | Predicate::Sgt | Predicate::Sge) {
                        return Err(self.depends_on_pointers(span, "this looks at the sign of one"));
                    }
                }
                // The declaration of `printf` does not show what it is given.
                (Operation::Call(call), _) => {
                    for (callee, _) in symbols_in(body, call.callee) {
                        if !matches!(self.module[callee].kind, SymbolKind::Declared { .. }) {
                            continue;
                        }
                        for bits in call.arguments.iter().filter_map(|argument| body[argument.value].ty.int_bits()) {
                            self.check_external_integer(callee, bits, span)?;
                        }
                    }
                }
                _ => {}
            }
        }
        if !self.pointers_differ() {
            return Ok(());
        }
        for (value, span) in address_taking_uses(body) {
            if self.is_pointer_place(function, body, value) {
                return Err(self.depends_on_pointers(span, "this takes the address of one"));
            }
        }
        self.check_unbounded_addresses(function, body)
    }

    fn check_access(&self, function: SymbolId, body: &Body, address: ValueId, ty: TypeId, span: Span) -> Result<()> {
        if self.pointers_differ() {
            let is_pointer_place = self.is_pointer_place(function, body, address);
            let has_offset = symbols_in(body, address).any(|(_, offset)| offset != 0);
            match (is_pointer_place, ty == TypeId::POINTER) {
                (true, true) if !has_offset => return Ok(()),
                (true, _) => return Err(self.depends_on_pointers(span, "this reaches into the bytes of one")),
                (false, true) => return Err(self.depends_on_pointers(span, "this keeps one in memory")),
                (false, false) => {}
            }
        }
        // An integer is stored in the same bytes everywhere, whatever padding follows it.
        if ty.int_bits().is_some() { Ok(()) } else { self.check_type(ty, span) }
    }

    /// An address that may have left its object wraps round sooner or later than the module expects. That makes no
    /// difference to an access, which must be back inside, nor to a loop that walks through memory until it gets there.
    /// But anything else might see it.
    fn check_unbounded_addresses(&self, function: SymbolId, body: &Body) -> Result<()> {
        let Some(roots) = self.unbounded_addresses.get(&function) else { return Ok(()) };
        let mut derived: FxHashMap<ValueId, Vec<ValueId>> = FxHashMap::default();
        let mut seen_at: FxHashMap<ValueId, Span> = FxHashMap::default();
        // The phis, and the addresses that are a fixed step from one.
        let mut cursors: FxHashSet<ValueId> = FxHashSet::default();
        for block in &body.blocks {
            for phi in &block.phis {
                cursors.insert(phi.result);
                for &(_, value) in &phi.incoming {
                    derived.entry(value).or_default().push(phi.result);
                }
            }
            seen_at.extend(block.terminator.operand().map(|value| (value, block.terminator_span)));
        }
        for instruction in body.instructions() {
            if let Operation::Address { base, indices, .. } = &instruction.operation
                && indices.is_empty()
                && cursors.contains(base)
            {
                cursors.extend(instruction.result);
            }
            let operands = instruction.operation.operands().into_iter();
            match instruction.operation {
                Operation::Load { .. } | Operation::Intrinsic { .. } => {}
                Operation::Compare { predicate: Predicate::Eq | Predicate::Ne, left, right }
                    if cursors.contains(&left) || cursors.contains(&right) => {}
                Operation::Store { value, .. } => seen_at.extend([(value, instruction.span)]),
                Operation::Address { .. } | Operation::Select { .. } | Operation::Freeze(_) => {
                    for operand in operands {
                        derived.entry(operand).or_default().extend(instruction.result);
                    }
                }
                _ => seen_at.extend(operands.map(|operand| (operand, instruction.span))),
            }
        }

        let mut worklist = roots.clone();
        while let Some(address) = worklist.pop() {
            if let Some(&span) = seen_at.get(&address) {
                return Err(self.depends_on_pointers(span, "this uses an address that may have wrapped round"));
            }
            worklist.extend(derived.remove(&address).unwrap_or_default());
        }
        Ok(())
    }
}
