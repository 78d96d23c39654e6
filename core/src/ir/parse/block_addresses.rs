//! The addresses of blocks, which a computed goto jumps to. Each becomes a private symbol, after all the module's own.

use rustc_hash::FxHashMap;

use super::Parser;
use super::expression::Form;
use super::lexer::TokenKind;
use super::names::Name;
use crate::ir::{Linkage, Symbol, SymbolId, SymbolKind};
use crate::support::error::{Error, Result, Span};

#[derive(Default)]
pub struct BlockAddresses<'a> {
    /// Each block with its function, and where it is first named.
    named: Vec<(SymbolId, Name<'a>, Span)>,
    ids: FxHashMap<(SymbolId, Name<'a>), SymbolId>,
}

impl<'a> Parser<'a> {
    /// Reads the `(@f, %block)` after `blockaddress`.
    pub(super) fn block_address(&mut self) -> Result<Form> {
        self.expect("(")?;
        let start = self.span();
        let name = Name::new(&self.expect_kind(TokenKind::Global, "a function such as `@f`")?[1..]);
        let undeclared = || Error::at(start, format!("`{}` is not declared", self.text_of(start)));
        let function = *self.symbol_ids.get(&name).ok_or_else(undeclared)?;
        self.expect(",")?;
        let block = Name::new(&self.expect_kind(TokenKind::Local, "a block such as `%loop`")?[1..]);
        let symbol = self.label_symbol(function, block, self.span_from(start));
        self.expect(")")?;
        Ok(Form::Address { symbol, offset: 0 })
    }

    pub(super) fn label_symbol(&mut self, function: SymbolId, block: Name<'a>, span: Span) -> SymbolId {
        let BlockAddresses { named, ids } = &mut self.block_addresses;
        *ids.entry((function, block.clone())).or_insert_with(|| {
            named.push((function, block, span));
            SymbolId::new(self.declarations.len() + named.len() - 1)
        })
    }
}

impl BlockAddresses<'_> {
    /// Once every body has been read.
    pub fn add_labels(&self, symbols: &mut Vec<Symbol>) -> Result<()> {
        for (number, (function, block, span)) in self.named.iter().enumerate() {
            let id = SymbolId::new(symbols.len());
            let block = block.to_text();
            let owner = &mut symbols[function.index()];
            let name = format!("{}:{block}", owner.name).into();
            let missing = Error::at(*span, format!("`@{}` has no block `%{block}` that can be jumped to", owner.name));
            let SymbolKind::Function(definition) = &mut owner.kind else { return Err(missing) };
            if let Ok(body) = &definition.body
                && !body.blocks[1..].iter().any(|known| known.name == block)
            {
                return Err(missing);
            }
            definition.labels.push(id);
            symbols.push(Symbol {
                name,
                asm_name: format!("block.address.{number}").into(),
                linkage: Linkage::Private,
                kind: SymbolKind::Label { function: *function },
                ..Symbol::declared_at(*span)
            });
        }
        Ok(())
    }
}
