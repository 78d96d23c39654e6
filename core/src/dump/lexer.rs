//! Cuts a definition into tokens.
//!
//! What a word is depends on what came before it: `0` after `<ptr @f>` is an
//! offset, and `t7` with no comma before it is someone's remark. That is why
//! this is written by hand, unlike the lexer for IR.

use super::definition::{Definition, Token, TokenKind};
use super::glossary::FLAGS;

const ANNOTATIONS: &[&str] = &["[ORD=", "[ID=", "[NoOfDbgValues", "[pcsections", "[mmra"];

fn span(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|character| !belongs(character)).unwrap_or(text.len())
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Of the `t12` or the `0x7fa0` that `text` starts with.
pub fn id_length(text: &str) -> Option<usize> {
    let word = &text[..span(text, is_word)];
    let is_address = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_id = word.strip_prefix('t').is_some_and(is_number) || word.strip_prefix("0x").is_some_and(is_address);
    if is_id { Some(word.len()) } else { None }
}

/// Of a name such as `add`, `lifetime.end` or `ARMISD::CALL`.
pub fn name_length(text: &str) -> usize {
    let mut length = 0;
    loop {
        length += span(&text[length..], |character| is_word(character) || character == '.');
        if !text[length..].starts_with("::") {
            return length;
        }
        length += 2;
    }
}

/// Of a list such as `i32,ch`.
pub fn types_length(text: &str) -> usize {
    text[..span(text, |character| is_word(character) || character == ',')].trim_end_matches(',').len()
}

/// Of the `t5: i32,ch =` that `text` starts with.
pub fn head_length(text: &str) -> Option<usize> {
    let mut rest = text[id_length(text)?..].strip_prefix(':')?.trim_start();
    rest = &rest[types_length(rest)..];
    while let Some(more) = rest.strip_prefix(", ") {
        rest = &more[types_length(more)..];
    }
    let rest = rest.trim_start().strip_prefix('=')?;
    if rest.starts_with(['=', '>']) { None } else { Some(text.len() - rest.len()) }
}

/// Of the `<…>`, `[…]`, `(…)` or `'…'` that `text` starts with, if it is closed.
fn group_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let (open, close) = match bytes.first()? {
        b'<' => (b'<', b'>'),
        b'[' => (b'[', b']'),
        b'(' => (b'(', b')'),
        // LLVM does not escape the quotes in inline assembly, so only one that ends a word can close it.
        _ => {
            let closes = |&at: &usize| bytes[at] == b'\'' && matches!(bytes.get(at + 1), None | Some(b',' | b' '));
            // The assembly may quote a word itself. After the last quote comes something that LLVM prints.
            let is_last = |&at: &usize| {
                let next = text[at + 1..].trim_start_matches([',', ' ']).split(' ').next().unwrap_or_default();
                next.is_empty() || next.contains([':', '=', '#']) || id_length(next).is_some()
            };
            let mut candidates = (1..bytes.len()).filter(closes);
            return candidates.clone().find(is_last).or_else(|| candidates.next()).map(|at| at + 1);
        }
    };
    let mut depth = 0;
    let mut is_quoted = false;
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            _ if byte == open => depth += 1,
            _ if byte == close && depth == 1 => return Some(at + 1),
            _ if byte == close => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Of `t5` or `t5:1`. No node has hundreds of results.
fn reference_length(text: &str) -> Option<usize> {
    let mut length = id_length(text)?;
    if let Some(result) = text[length..].strip_prefix(':') {
        let digits = span(result, |character| character.is_ascii_digit());
        result[..digits].parse::<u8>().ok()?;
        length += 1 + digits;
    }
    // `t1.c:3:4` is a place in a file.
    let rest = &text[length..];
    let is_path = rest.starts_with([':', '/']) || rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_word));
    if is_path { None } else { Some(length) }
}

fn is_location(word: &str) -> bool {
    let is_path =
        |path: &str| !path.contains(['<', '\'', '[']) || path.starts_with("<unknown>") || path.starts_with("<stdin>");
    word.rsplit_once(':').is_some_and(|(path, number)| is_number(number) && !path.is_empty() && is_path(path))
}

/// Of the location that `text` starts with, if its path has spaces, commas or quotes. It is the last thing on its
/// line, but for the places that it was inlined at.
fn long_location_length(text: &str) -> Option<usize> {
    let location = text.split(" @[").next()?.trim_end_matches([' ', ']']);
    let (path, number) = location.rsplit_once(':')?;
    let is_operand = |piece: &str| reference_length(piece).is_some() || piece.contains(['<', '>']);
    let is_path = !path.is_empty() && !location.split(", ").any(is_operand);
    if is_path && is_number(number) { Some(location.len()) } else { None }
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    tokens: Vec<Token>,
    is_unclosed: bool,
    has_operands: bool,
    /// Whether a comma has come since the last operand.
    has_comma: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer { text, at: 0, tokens: Vec::with_capacity(12), is_unclosed: false, has_operands: false, has_comma: false }
    }

    pub fn definition(mut self) -> Definition<'a> {
        self.head();
        self.opcode();
        loop {
            let gap = span(self.rest(), |character| character == ' ' || character == ',');
            self.has_comma |= self.rest()[..gap].contains(',');
            self.at += gap;
            if self.rest().is_empty() {
                return Definition { text: self.text, tokens: self.tokens, is_unclosed: self.is_unclosed };
            }
            self.token();
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        if matches!(kind, TokenKind::Reference | TokenKind::Leaf) {
            self.has_operands = true;
            self.has_comma = false;
        }
        self.tokens.push(Token { kind, range: self.at..self.at + length });
        self.at += length;
    }

    /// Adds to the leaf or the detail that came last, or else starts the node's detail.
    fn extend(&mut self, length: usize) {
        match self.tokens.last_mut() {
            Some(last) if matches!(last.kind, TokenKind::Leaf | TokenKind::Detail) => {
                self.at += length;
                last.range.end = self.at;
            }
            _ => self.push(TokenKind::Detail, length),
        }
    }

    /// Of the group at `offset`. One that is never closed takes the rest of the line.
    fn group(&mut self, offset: usize) -> usize {
        let text = &self.rest()[offset..];
        group_length(text).unwrap_or_else(|| {
            self.is_unclosed = true;
            text.len()
        })
    }

    fn head(&mut self) {
        self.push(TokenKind::Id, id_length(self.text).unwrap_or(0));
        let end = head_length(self.text).unwrap_or(self.at);
        while let Some(gap) = self.text.get(self.at..end).and_then(|types| types.find(is_word)) {
            self.at += gap;
            self.push(TokenKind::Type, span(self.rest(), is_word));
        }
        self.at = self.text.len() - self.text[end..].trim_start().len();
    }

    fn opcode(&mut self) {
        let rest = self.rest();
        // As in `<<Unknown Target Node #301>>`.
        let length = if rest.starts_with("<<") { self.group(0) } else { name_length(rest) };
        // A forum took the brackets of `LDW<Mem:…>` for HTML.
        let lost_brackets = rest[..length].ends_with("Mem") && rest[length..].starts_with(':');
        if length > 0 && !rest.starts_with('.') {
            self.push(TokenKind::Opcode, if lost_brackets { length - "Mem".len() } else { length });
        }
        if lost_brackets || self.rest().starts_with([':', '\'', '(']) {
            self.push_attached(TokenKind::Detail, 0);
        }
    }

    /// A token that runs from `length` on to the next gap, or to the end of its `<…>` or its quotes.
    fn push_attached(&mut self, kind: TokenKind, mut length: usize) {
        while let Some(next) = self.rest()[length..].chars().next().filter(|next| !" ,#".contains(*next)) {
            length += if "<'[(".contains(next) { self.group(length) } else { next.len_utf8() };
            if "<'".contains(next) {
                break;
            }
        }
        self.push(kind, length);
    }

    fn token(&mut self) {
        let rest = self.rest();
        let word = &rest[..span(rest, |character| character != ' ' && character != ',')];
        let name = &rest[..name_length(rest)];
        let expects_operand = !self.has_operands || self.has_comma;
        let is_leaf = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && rest[name.len()..].strip_prefix(':').is_some_and(|ty| ty.starts_with(char::is_alphabetic));

        if let Some(length) = reference_length(rest) {
            self.push(
                if expects_operand { TokenKind::Reference } else { TokenKind::Unread },
                if expects_operand { length } else { rest.len() },
            );
        } else if let Some(length) = self.annotation_length(word) {
            self.push(TokenKind::Annotation, length);
        } else if is_location(word) {
            self.push(TokenKind::Location, word.len());
        } else if rest.starts_with("@[") {
            let length = 1 + self.group(1);
            self.push(TokenKind::Location, length);
        } else if expects_operand && is_leaf {
            self.push_attached(TokenKind::Leaf, name.len() + 1 + types_length(&rest[name.len() + 1..]));
        } else if expects_operand && word == "<null>" {
            self.push(TokenKind::Leaf, word.len());
        } else if !self.has_operands && FLAGS.iter().any(|(flag, _)| *flag == name) {
            self.push(TokenKind::Flag, name.len());
        } else if let Some(length) = self.detail_length(word) {
            self.extend(length);
        } else if let Some(length) = long_location_length(rest).filter(|_| self.has_comma) {
            self.push(TokenKind::Location, length);
        } else {
            // Before the operands it may be a flag that is newer than this list. After them it starts a remark.
            let is_remark = self.has_operands && word != "...";
            let is_flag = !name.is_empty() && rest[name.len()..].starts_with('<');
            self.push(
                TokenKind::Unread,
                if is_remark {
                    rest.len()
                } else if is_flag {
                    name.len()
                } else {
                    word.len()
                },
            );
        }
    }

    fn annotation_length(&mut self, word: &str) -> Option<usize> {
        let rest = self.rest();
        if ANNOTATIONS.iter().any(|start| rest.starts_with(start)) {
            return Some(self.group(0));
        }
        // Wrapping can part `#` from `D:1`.
        if let Some(mark) = ["# D:0", "# D:1", "D:0", "D:1"].iter().find(|mark| rest.starts_with(**mark)) {
            return Some(mark.len());
        }
        if word.starts_with("DbgVal(") {
            return Some(rest.len());
        }
        // A fork's own `key=value`, or `key= value`.
        let key = name_length(word);
        if key == 0 || word.starts_with("alignment=") {
            return None;
        }
        let value = rest[key..].strip_prefix('=')?.trim_start();
        if value.starts_with('=') { None } else { Some(rest.len() - value.len() + span(value, is_word)) }
    }

    /// Of a word that adds to a leaf or to the node: a group, a register's name or an offset.
    fn detail_length(&mut self, word: &str) -> Option<usize> {
        let last = self.tokens.last()?;
        let last_kind = last.kind;
        let last = &self.text[last.range.clone()];
        let is_arrow = word.starts_with("<-") && !word[2..].starts_with(|next: char| next.is_ascii_digit());
        let is_group = match word.as_bytes()[0] {
            // As in `ConstantPool<<4 x i32> splat (i32 1)>`.
            b'<' if word.starts_with("<<") && self.text[..self.at].ends_with("ConstantPool") => true,
            b'<' => !is_arrow && !word.starts_with("<=") && !word.starts_with("<<"),
            b'[' => word.starts_with("[TF=") || (last_kind == TokenKind::Opcode && last == "addrspacecast"),
            _ => false,
        };
        if is_group {
            return Some(self.group(0));
        }
        let is_register = last.split(':').next() == Some("Register") && !last.contains(' ');
        let is_offset = match last.as_bytes().last()? {
            b'>' => word == "+" || is_number(word.trim_start_matches('-')),
            b'+' => is_number(word),
            _ => false,
        };
        let is_wrapped_mark = self.rest() == "#";
        let is_detail =
            word.starts_with("alignment=") || is_wrapped_mark || (!self.has_comma && (is_register || is_offset));
        if is_detail { Some(word.len()) } else { None }
    }
}
