//! Reads what other definitions need to know about a symbol: all but its body or its initialiser.

use std::ops::Range;
use std::sync::Arc;

use super::attributes::{FunctionAttributes, ValueAttributes};
use super::instructions::is_opcode;
use super::lexer::TokenKind;
use super::names::Name;
use super::refusals::unsupported;
use super::{Parser, function};
use crate::ir::{Function, LayoutUse, Linkage, Symbol, SymbolId, SymbolKind, Type, TypeId, Visibility, asm_names};
use crate::support::error::{Error, Result, Span};

pub struct Declaration<'a> {
    pub name: Name<'a>,
    pub signature: Option<Arc<Signature<'a>>>,
    /// What the symbol is, if that keeps us from using it as an address.
    pub has_no_address: Option<&'static str>,
    pub rest: AfterHeader,
    /// The tokens that are left for `define`.
    pub tokens: Range<usize>,
}

/// What follows a symbol's header.
pub enum AfterHeader {
    Nothing,
    Body(FunctionAttributes),
    Initialiser { ty: TypeId, is_constant: bool },
    Aliasee,
}

pub struct Signature<'a> {
    pub result: Parameter<'a>,
    pub parameters: Vec<Parameter<'a>>,
    pub variadic: bool,
    pub returns_twice: bool,
}

pub struct Parameter<'a> {
    pub ty: TypeId,
    pub attributes: ValueAttributes,
    pub name: Option<(Name<'a>, Span)>,
    /// Of the type.
    pub span: Span,
}

impl<'a> Parser<'a> {
    pub(super) fn header(&mut self) -> Result<Symbol> {
        let mut symbol = Symbol::declared_at(self.span());
        let mut declaration = match self.kind() {
            TokenKind::Global => self.variable_header(&mut symbol)?,
            _ => self.function_header(&mut symbol)?,
        };
        if symbol.name.starts_with("llvm.") {
            declaration.has_no_address = Some("the address of an intrinsic");
        }
        self.declarations.push(declaration);
        Ok(symbol)
    }

    pub(super) fn name_symbol(&mut self, symbol: &mut Symbol) -> Result<Name<'a>> {
        if self.kind() != TokenKind::Global {
            return Err(self.expected("a name such as `@f`"));
        }
        let span = self.span();
        let name = self.name();
        if self.symbol_ids.contains_key(&name) {
            return Err(self.defined_twice(span));
        }
        self.symbol_ids.insert(name.clone(), SymbolId::new(self.declarations.len()));
        symbol.span = span;
        symbol.name = name.to_text();
        // `asm_names::assign` starts from this.
        symbol.asm_name = match name {
            Name::Number(number) => format!("__unnamed_{}", u64::from(number) + 1).into(),
            Name::Text(_) => symbol.name.clone(),
        };
        Ok(name)
    }

    /// Reads a linkage, a visibility and the like. Returns the word that puts the definition elsewhere, if any.
    pub(super) fn linkage(&mut self, symbol: &mut Symbol) -> Option<&'a str> {
        let mut elsewhere = None;
        loop {
            match self.text() {
                "private" => symbol.linkage = Linkage::Private,
                "internal" => symbol.linkage = Linkage::Internal,
                "weak" | "weak_odr" | "linkonce" | "linkonce_odr" => symbol.linkage = Linkage::Weak,
                "common" => symbol.linkage = Linkage::Common,
                "appending" => symbol.linkage = Linkage::Appending,
                word @ "extern_weak" => {
                    symbol.linkage = Linkage::ExternWeak;
                    elsewhere = Some(word);
                }
                word @ ("external" | "available_externally") => elsewhere = Some(word),
                "hidden" => symbol.visibility = Visibility::Hidden,
                "protected" => symbol.visibility = Visibility::Protected,
                "default" | "dso_local" | "dso_preemptable" | "dllimport" | "dllexport" => {}
                _ => return elsewhere,
            }
            self.advance();
        }
    }

    fn function_header(&mut self, symbol: &mut Symbol) -> Result<Declaration<'a>> {
        let has_body = self.advance() == "define";
        while self.kind() == TokenKind::Metadata {
            self.skip_metadata()?;
        }
        let is_a_copy = self.linkage(symbol) == Some("available_externally");
        let (attributes, ty, span) = self.result_type()?;
        let result = Parameter { ty, attributes, name: None, span };
        let name = self.name_symbol(symbol)?;

        self.expect("(")?;
        let mut parameters = Vec::new();
        let mut variadic = false;
        while self.list_goes_on(parameters.is_empty(), ")")? {
            if self.eat(TokenKind::Dots) {
                variadic = true;
                self.expect(")")?;
                break;
            }
            let start = self.span();
            let ty = self.any_type()?;
            let span = self.span_from(start);
            let attributes = self.value_attributes()?;
            let name = self.local_name();
            parameters.push(Parameter { ty, attributes, name, span });
        }
        let attributes = self.function_properties(symbol, &name, has_body)?;
        symbol.takes_float = parameters.iter().any(|parameter| matches!(self.types[parameter.ty], Type::Float { .. }));
        let returns_twice = attributes.has("returns_twice");
        if !has_body || is_a_copy {
            let id = SymbolId::new(self.declarations.len());
            for bits in parameters.iter().chain([&result]).filter_map(|parameter| parameter.ty.int_bits()) {
                self.record(LayoutUse::DeclaredInteger(id, bits), symbol.span);
            }
        }
        let signature = Some(Arc::new(Signature { result, parameters, variadic, returns_twice }));
        if !has_body {
            self.expect_end()?;
        }
        let rest = if has_body && !is_a_copy { AfterHeader::Body(attributes) } else { AfterHeader::Nothing };
        Ok(Declaration { name, signature, has_no_address: None, rest, tokens: self.unread.clone() })
    }

    /// Reads what comes before the name of a function or a callee.
    pub(super) fn result_type(&mut self) -> Result<(ValueAttributes, TypeId, Span)> {
        let first = self.unread.start;
        let attributes = self.value_attributes()?;
        // In `define int @f`, the word that looked like an unknown attribute was meant as the type.
        if self.kind() == TokenKind::Global && self.unread.start > first {
            self.unread.start -= 1;
        }
        let start = self.span();
        let ty = self.any_type()?;
        Ok((attributes, ty, self.span_from(start)))
    }

    /// Reads what follows a function's parameters.
    fn function_properties(
        &mut self,
        symbol: &mut Symbol,
        name: &Name<'a>,
        has_body: bool,
    ) -> Result<FunctionAttributes> {
        let mut attributes = FunctionAttributes::default();
        loop {
            let span = self.span();
            let word = self.text();
            if self.placement(symbol, name)? {
                continue;
            }
            if matches!(word, "personality" | "prefix" | "prologue") {
                self.advance();
                self.any_type()?;
                self.skip_constant()?;
            } else if self.eat_text("partition") {
                self.string()?;
            } else if self.kind() == TokenKind::Metadata {
                self.skip_metadata()?;
            } else if (has_body && is_opcode(word)) || !self.function_attribute(&mut attributes)? {
                // Older clang gives the section of a `#pragma clang section` so.
                if let (None, Some(name)) = (&symbol.section, attributes.value("implicit-section-name")) {
                    symbol.section = section_named(name, symbol.span)?;
                }
                return Ok(attributes);
            }
            // A personality matters only to the instructions that handle exceptions, and we refuse those.
            if matches!(word, "prefix" | "prologue" | "gc") {
                attributes.refusal = Some(unsupported(span, "this property of a function", word));
            }
        }
    }

    /// Reads a `section` or a `comdat`, if one is next.
    pub(super) fn placement(&mut self, symbol: &mut Symbol, name: &Name<'a>) -> Result<bool> {
        let start = self.span();
        if self.eat_text("section") {
            let section = self.string()?;
            symbol.section = section_named(&section, self.span_from(start))?;
        } else if self.eat_text("comdat") {
            let mut name = name.clone();
            if self.eat(TokenKind::OpenParen) {
                name = Name::new(&self.expect_kind(TokenKind::Comdat, "a comdat such as `$f`")?[1..]);
                self.expect(")")?;
            }
            // People paste a function without the `$f = comdat any` line at the top of its file.
            if self.comdats.get(&name) != Some(&false) {
                symbol.comdat = Some(asm_names::quoted(name.to_text().trim_start_matches('\x01')).into());
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Skips a constant, whose symbols may not be known yet.
    fn skip_constant(&mut self) -> Result<()> {
        if self.kind().opens() {
            return self.skip_group();
        }
        self.advance();
        self.flags()?;
        self.skip_parentheses()
    }

    /// Reads a symbol's body or initialiser, now that every symbol is known.
    pub(super) fn define(&mut self, id: SymbolId, symbol: &mut Symbol) {
        self.defining = id;
        let declaration = &mut self.declarations[id.index()];
        self.unread = declaration.tokens.clone();
        let rest = std::mem::replace(&mut declaration.rest, AfterHeader::Nothing);
        let kind = match (rest, declaration.signature.clone()) {
            (AfterHeader::Body(attributes), Some(signature)) => {
                Ok(SymbolKind::Function(Box::new(self.function(attributes, &signature))))
            }
            (AfterHeader::Initialiser { ty, is_constant }, _) => self.variable(id, symbol, ty, is_constant),
            (AfterHeader::Aliasee, _) => self.alias(),
            _ => return,
        };
        symbol.kind = kind.unwrap_or_else(|error| SymbolKind::Refused(Box::new(error)));
    }

    pub(super) fn note_if_float_is_passed(&mut self, ty: TypeId, span: Span) {
        if self.types.holds_float_or_vector(ty) {
            self.passes_float.get_or_insert(span);
        }
    }

    fn function(&mut self, attributes: FunctionAttributes, signature: &Signature<'a>) -> Function {
        self.attributes_of_calls.clear();
        self.passes_float = None;
        if !signature.variadic {
            for parameter in [&signature.result].into_iter().chain(&signature.parameters) {
                self.note_if_float_is_passed(parameter.ty, parameter.span);
            }
        }
        let mut body = match &attributes.refusal {
            Some(error) => Err(error.clone()),
            None => function::body(self, signature),
        };
        if let Ok(body) = &mut body {
            body.no_jump_tables = attributes.value("no-jump-tables") == Some("true");
        }
        Function {
            no_realign_stack: attributes.has("no-realign-stack"),
            code_align: attributes.align.unwrap_or(1),
            calling_convention: signature.result.attributes.calling_convention,
            passes_float: self.passes_float,
            labels: Vec::new(),
            attributes: attributes.list,
            attributes_of_calls: self.attributes_of_calls.values().cloned().collect(),
            body,
        }
    }
}

/// An empty name asks for no section.
pub fn section_named(name: &str, span: Span) -> Result<Option<Arc<str>>> {
    if name.contains(|character: char| character.is_control() || matches!(character, '"' | '\\')) {
        return Err(Error::at(span, "an assembler cannot spell this section's name"));
    }
    Ok(if name.is_empty() { None } else { Some(name.into()) })
}
