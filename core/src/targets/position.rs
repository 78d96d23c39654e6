//! Whether a module's code would hold absolute addresses, which position-independent code may not.

use rustc_hash::FxHashSet;

use super::uses::symbols_in;
use crate::ir::{Body, Datum, Module, Operation, SymbolKind, Terminator, ValueId};

/// Calls and branches hold only distances. A variable that is written may hold addresses, which the loader adjusts.
pub fn needs_fixed_addresses(module: &Module, has_long_calls: bool) -> bool {
    module.symbols.iter().any(|symbol| match &symbol.kind {
        SymbolKind::Function(function) => {
            function.body.as_ref().is_ok_and(|body| has_long_calls || names_an_address(body) || may_have_a_table(body))
        }
        SymbolKind::Variable(variable) => {
            let is_absolute = |datum: &Datum| matches!(datum, Datum::Address { minus: None, .. });
            variable.is_constant && variable.contents.iter().any(|(_, datum)| is_absolute(datum))
        }
        _ => false,
    })
}

fn names_an_address(body: &Body) -> bool {
    // Each mention of a constant is a value of its own.
    let mut callees = FxHashSet::default();
    for instruction in body.instructions() {
        if let Operation::Call(call) = &instruction.operation {
            callees.insert(call.callee);
        }
    }
    let mut values = (0..body.values.len()).map(ValueId::new);
    values.any(|value| symbols_in(body, value).any(|(_, offset)| offset != 0 || !callees.contains(&value)))
}

fn may_have_a_table(body: &Body) -> bool {
    !body.no_jump_tables && body.blocks.iter().any(|block| matches!(block.terminator, Terminator::Switch { .. }))
}
