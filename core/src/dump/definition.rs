//! Takes one node's line apart: `t5: i32,ch = load<(load (s32))> t0, t2, undef:i32`.
//!
//! It knows the shapes that LLVM has printed since 2008, but no list of
//! opcodes or types. It never fails: what fits no shape is an `Unread` token.
//!
//! LLVM prints these lines in `SelectionDAGDumper.cpp`.

use std::ops::Range;

use super::lexer::{self, Lexer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Id,
    Type,
    Opcode,
    Flag,
    /// What the node holds besides its operands, such as a constant's value or a memory operand.
    Detail,
    /// An operand that names a node: `t5:1`.
    Reference,
    /// An operand that is written out in place: `Constant:i32<4>`.
    Leaf,
    /// Bookkeeping, such as `[ORD=3]` or `# D:1`.
    Annotation,
    /// A place in the source program.
    Location,
    Unread,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Definition<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// Whether it stops inside brackets or quotes.
    pub is_unclosed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand<'a> {
    Result { id: &'a str, result: usize },
    Leaf(Leaf<'a>),
}

/// A node without operands. It is the same whether it was written inside its user or on a line of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Leaf<'a> {
    pub opcode: &'a str,
    pub ty: &'a str,
    pub detail: String,
}

impl<'a> Definition<'a> {
    /// `text` starts with `ID: types =`, as `lexer::head_length` checks.
    pub fn parse(text: &'a str) -> Definition<'a> {
        Lexer::new(text).definition()
    }

    pub fn words(&self, kind: TokenKind) -> impl Iterator<Item = &'a str> {
        let text = self.text;
        self.tokens.iter().filter(move |token| token.kind == kind).map(move |token| &text[token.range.clone()])
    }

    pub fn id(&self) -> &'a str {
        id_of(self.text)
    }

    pub fn types(&self) -> Vec<&'a str> {
        self.words(TokenKind::Type).collect()
    }

    /// Empty if the line was cut before it.
    pub fn opcode(&self) -> &'a str {
        self.words(TokenKind::Opcode).next().unwrap_or_default()
    }

    pub fn detail(&self) -> String {
        self.words(TokenKind::Detail).collect::<Vec<_>>().join(" ")
    }

    pub fn operand_tokens(&self) -> impl Iterator<Item = &Token> {
        self.tokens.iter().filter(|token| matches!(token.kind, TokenKind::Reference | TokenKind::Leaf))
    }

    pub fn operands(&self) -> impl Iterator<Item = Operand<'a>> {
        self.operand_tokens().map(|token| Operand::parse(token.kind, &self.text[token.range.clone()]))
    }

    /// `EntryToken` has no operands either, but LLVM never writes it in place.
    pub fn as_leaf(&self) -> Option<Leaf<'a>> {
        let is_leaf = self.operand_tokens().next().is_none() && self.opcode() != "EntryToken" && !self.is_cut_short();
        let mut types = self.tokens.iter().filter(|token| token.kind == TokenKind::Type).map(|token| &token.range);
        let ty = types.next().map_or("", |first| &self.text[first.start..types.next_back().unwrap_or(first).end]);
        if is_leaf { Some(Leaf { opcode: self.opcode(), ty, detail: self.detail() }) } else { None }
    }

    pub fn is_cut_short(&self) -> bool {
        self.is_unclosed || self.text.ends_with([',', '=']) || self.words(TokenKind::Unread).any(|word| word == "...")
    }

    /// What is wrong with the line, if anything.
    pub fn flaw(&self) -> Option<String> {
        if self.is_cut_short() {
            return Some(format!("{} is cut short", self.id()));
        }
        self.words(TokenKind::Unread).next().map(|word| format!("{} was read without `{word}`", self.id()))
    }
}

/// The id that a definition starts with.
pub fn id_of(text: &str) -> &str {
    &text[..lexer::id_length(text).unwrap_or(0)]
}

impl<'a> Operand<'a> {
    pub fn parse(kind: TokenKind, text: &'a str) -> Operand<'a> {
        if kind == TokenKind::Reference {
            let (id, result) = text.split_once(':').unwrap_or((text, "0"));
            return Operand::Result { id, result: result.parse().unwrap_or(0) };
        }
        let (opcode, rest) = text.split_at(lexer::name_length(text));
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        let (ty, detail) = rest.split_at(lexer::types_length(rest));
        Operand::Leaf(Leaf { opcode, ty, detail: detail.trim().to_owned() })
    }
}

impl Leaf<'_> {
    /// The detail without its brackets.
    pub fn value(&self) -> &str {
        let inside = self.detail.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        inside.unwrap_or(&self.detail).trim_start_matches(':').trim()
    }
}

impl std::fmt::Display for Leaf<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let gap = if self.detail.is_empty() || self.detail.starts_with(['<', ':', '\'']) { "" } else { " " };
        let colon = if self.ty.is_empty() { "" } else { ":" };
        write!(f, "{}{colon}{}{gap}{}", self.opcode, self.ty, self.detail)
    }
}
