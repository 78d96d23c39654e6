//! Reads global variables and aliases.

use super::Parser;
use super::attributes::FunctionAttributes;
use super::expression::{Expression, Form, Relocatable};
use super::headers::{AfterHeader, Declaration, section_named};
use super::lexer::TokenKind;
use super::names::Name;
use super::refusals::{THREAD_LOCAL, unsupported};
use crate::ir::{Cast, Datum, LayoutUse, Linkage, Symbol, SymbolId, SymbolKind, TypeId, Variable};
use crate::semantics::bitcast;
use crate::support::error::{Error, Result, Span};
use crate::support::int::Int;

impl<'a> Parser<'a> {
    pub(super) fn variable_header(&mut self, symbol: &mut Symbol) -> Result<Declaration<'a>> {
        let name = self.name_symbol(symbol)?;
        self.expect("=")?;
        let elsewhere = self.linkage(symbol);
        let mut refusal = None;
        while let word @ ("thread_local"
        | "unnamed_addr"
        | "local_unnamed_addr"
        | "addrspace"
        | "externally_initialized") = self.text()
        {
            if word == "thread_local" {
                refusal = Some((self.span(), THREAD_LOCAL));
            }
            self.advance();
            self.skip_parentheses()?;
        }
        let span = self.span();
        let keyword = self.text();
        if !matches!(keyword, "global" | "constant" | "alias" | "ifunc") {
            return Err(self.expected("`global`, `constant` or `alias`"));
        }
        self.advance();
        let ty = self.any_type()?;
        if matches!(keyword, "global" | "constant") {
            self.record(LayoutUse::Variable(SymbolId::new(self.declarations.len()), ty), symbol.span);
        }
        let size = self.types.size(ty).map_or(0, |size| u32::try_from(size).unwrap_or(u32::MAX));
        symbol.kind = SymbolKind::Declared { size };
        let mut rest = match (keyword, elsewhere) {
            ("ifunc", _) => {
                refusal = Some((span, "a function that is chosen at load time"));
                AfterHeader::Aliasee
            }
            ("alias", _) => AfterHeader::Aliasee,
            (_, None) => AfterHeader::Initialiser { ty, is_constant: keyword == "constant" },
            (_, Some("available_externally")) => AfterHeader::Nothing,
            (_, Some(_)) => {
                symbol.align = self.variable_properties(symbol, &name)?.align.unwrap_or(self.types.align(ty));
                AfterHeader::Nothing
            }
        };
        if let Some((span, kind)) = refusal
            && !matches!(rest, AfterHeader::Nothing)
        {
            symbol.kind = SymbolKind::Refused(Box::new(unsupported(span, kind, self.text_of(span))));
            rest = AfterHeader::Nothing;
        }
        let has_no_address = refusal.map(|(_, kind)| kind);
        Ok(Declaration { name, signature: None, has_no_address, rest, tokens: self.unread.clone() })
    }

    /// Reads all that follows the initialiser.
    fn variable_properties(&mut self, symbol: &mut Symbol, name: &Name<'a>) -> Result<FunctionAttributes> {
        let mut attributes = FunctionAttributes::default();
        while self.eat(TokenKind::Comma) {
            if self.eat_text("align") {
                attributes.align = Some(self.alignment()?);
            } else if self.eat(TokenKind::Metadata) {
                self.skip_metadata()?;
            } else if !self.placement(symbol, name)? {
                self.expect_kind(TokenKind::Word, "`align`, `section` or `comdat`")?;
                self.eat(TokenKind::String);
            }
        }
        while matches!(self.kind(), TokenKind::AttributeGroup | TokenKind::String) {
            self.function_attribute(&mut attributes)?;
        }
        self.expect_end()?;
        Ok(attributes)
    }

    pub(super) fn variable(
        &mut self,
        id: SymbolId,
        symbol: &mut Symbol,
        ty: TypeId,
        is_constant: bool,
    ) -> Result<SymbolKind> {
        let size = self.object_size(ty, symbol.span)?;
        let start = self.span();
        let initialiser = self.constant(ty)?;
        let mut contents = Vec::new();
        self.flatten(initialiser, 0, self.span_from(start), &mut contents)?;
        if symbol.linkage == Linkage::Common && !contents.is_empty() {
            return Err(Error::at(self.span_from(start), "a `common` variable must start as zero"));
        }
        let name = self.declarations[id.index()].name.clone();
        let attributes = self.variable_properties(symbol, &name)?;
        // Like LLVM, align a big variable generously, unless another file's definition may be the one used.
        symbol.align = match attributes.align {
            Some(align) => align,
            None if matches!(symbol.linkage, Linkage::Weak | Linkage::Common) => self.types.align(ty),
            None if size > 16 => self.preferred_align(ty).max(16),
            None => self.preferred_align(ty),
        };
        // `#pragma clang section` names a section for each kind of variable. Nothing here is relocated at load time,
        // so `"relro-section"` gets none.
        let kind = match (is_constant, contents.is_empty()) {
            (true, _) => "rodata-section",
            (false, true) => "bss-section",
            (false, false) => "data-section",
        };
        let mut is_in_bss_section = false;
        if let (None, Some(name)) = (&symbol.section, attributes.value(kind))
            && symbol.linkage != Linkage::Common
        {
            symbol.section = section_named(name, symbol.span)?;
            is_in_bss_section = kind == "bss-section";
        }
        Ok(SymbolKind::Variable(Variable { is_constant, is_in_bss_section, size, contents }))
    }

    fn flatten(&self, constant: Expression, at: u32, span: Span, contents: &mut Vec<(u32, Datum)>) -> Result<()> {
        let datum = match constant.form {
            Form::Undef | Form::Zero => return Ok(()),
            Form::Int(value) if value.is_zero() => return Ok(()),
            Form::Bytes(bytes) if bytes.iter().all(|&byte| byte == 0) => return Ok(()),
            Form::Int(value) => Datum::Int(value),
            Form::Bytes(bytes) => Datum::Bytes(bytes),
            Form::Aggregate(lanes) if self.types.lanes(constant.ty).is_some() => {
                return self.flatten_vector(lanes, at, span, contents);
            }
            Form::Aggregate(members) => {
                for (index, member) in (0..).zip(members) {
                    let (_, offset) = self.member_at(constant.ty, index, span)?;
                    self.flatten(member, at + offset as u32, span, contents)?;
                }
                return Ok(());
            }
            _ => self.relocation(&constant).ok_or_else(|| {
                let error = Error::at(span, "the linker cannot work out this initialiser");
                error.with_hint("it can add a number to an address, and subtract one address from another")
            })?,
        };
        contents.push((at, datum));
        Ok(())
    }

    /// Lanes have no padding between them, so those that are not whole bytes make one integer together.
    fn flatten_vector(
        &self,
        lanes: Vec<Expression>,
        at: u32,
        span: Span,
        contents: &mut Vec<(u32, Datum)>,
    ) -> Result<()> {
        let width = self.types.scalar_bits(lanes[0].ty);
        if width.is_multiple_of(8) {
            for (index, lane) in (0..).zip(lanes) {
                self.flatten(lane, at + index * width / 8, span, contents)?;
            }
            return Ok(());
        }
        let mut numbers = Vec::new();
        for lane in lanes {
            numbers.push(match lane.form {
                Form::Int(number) => number,
                Form::Undef => Int::zero(width),
                _ => return Err(Error::at(span, "the linker cannot work out a lane that is not whole bytes")),
            });
        }
        let packed = bitcast(&numbers, width * numbers.len() as u32, self.types.data_layout().is_big_endian).remove(0);
        if !packed.is_zero() {
            contents.push((at, Datum::Int(packed)));
        }
        Ok(())
    }

    fn relocation(&self, constant: &Expression) -> Option<Datum> {
        let bits = self.types.bits(constant.ty)?;
        let word = match &constant.form {
            _ if bits == 32 => constant,
            Form::Cast(Cast::ZExt, narrow) if self.types.bits(narrow.ty) == Some(32) => narrow,
            _ => return None,
        };
        match word.relocatable()? {
            Relocatable { plus: Some(symbol), minus, offset } => {
                Some(Datum::Address { symbol, minus, offset, bytes: bits.div_ceil(8) })
            }
            Relocatable { minus: None, offset, .. } => Some(Datum::Int(Int::new(32, offset.into()).zext(bits))),
            Relocatable { .. } => None,
        }
    }

    pub(super) fn alias(&mut self) -> Result<SymbolKind> {
        self.expect(",")?;
        let start = self.span();
        // An expression may leave its type out.
        let aliasee = if super::constants::is_constant_word(self.text()) {
            self.constant(TypeId::POINTER)?
        } else {
            self.typed_constant()?
        };
        let Some(Relocatable { plus: Some(target), minus: None, offset }) = aliasee.relocatable() else {
            return Err(Error::at(self.span_from(start), "an alias must name an address in a variable or a function"));
        };
        if self.eat(TokenKind::Comma) {
            self.expect("partition")?;
            self.string()?;
        }
        self.expect_end()?;
        Ok(SymbolKind::Alias { target, offset })
    }
}

/// Makes each alias point straight at a variable or a function.
pub fn resolve_aliases(symbols: &mut [Symbol]) {
    let mut is_seen = vec![false; symbols.len()];
    for first in 0..symbols.len() {
        let mut chain = Vec::new();
        let mut index = first;
        while let SymbolKind::Alias { target, offset } = symbols[index].kind
            && !is_seen[index]
        {
            is_seen[index] = true;
            chain.push((index, target, offset));
            index = target.index();
        }
        let is_a_loop = chain.iter().any(|link| link.0 == index);
        for (index, target, offset) in chain.into_iter().rev() {
            let refuse = |message| SymbolKind::Refused(Box::new(Error::at(symbols[index].span, message)));
            symbols[index].kind = match &symbols[target.index()].kind {
                _ if is_a_loop => refuse("this alias leads into a circle of aliases"),
                SymbolKind::Declared { .. } | SymbolKind::Label { .. } => {
                    refuse("an alias must name something that this module defines")
                }
                SymbolKind::Refused(error) => SymbolKind::Refused(error.clone()),
                &SymbolKind::Alias { target, offset: more } => {
                    SymbolKind::Alias { target, offset: offset.wrapping_add(more) }
                }
                SymbolKind::Variable(_) | SymbolKind::Function(_) => SymbolKind::Alias { target, offset },
            };
        }
    }
}
