//! Reads rules as brackets, names and operators. What the names mean is for `check`.

use std::ops::Range;

use logos::Logos;

use super::TextRuleKind;
use crate::support::error::{Error, Result};

/// Reading, checking and matching all recurse this far.
const DEEPEST_NESTING: u32 = 32;

pub const CLAUSES: [&str; 7] = ["match", "when", "rewrite", "select", "example", "keeps", "target"];

/// Loosest first, as in Rust.
const PRECEDENCE: [&[&str]; 9] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<", "<=", ">", ">="],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\n\x0b\x0c]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
enum Token {
    #[regex(r"///[^\n]*", allow_greedy = true)]
    Explanation,
    /// `rule` or `pattern` with its name, which may have hyphens in it.
    #[regex(r"(rule|pattern)[ \t]+[A-Za-z0-9_\-]+")]
    Heading,
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*(::[A-Za-z0-9_]+)?")]
    Name,
    #[regex(r"[0-9][0-9A-Za-z_]*")]
    Number,
    #[regex(r"\|\||&&|==|!=|<=|>=|<<|>>|=>|[-+*/%&|^~!<>(),:@]")]
    Mark,
}

#[derive(Clone, Debug)]
pub struct Tree<'a> {
    pub form: Form<'a>,
    pub span: Range<usize>,
}

impl Tree<'_> {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.span.clone(), message)
    }
}

#[derive(Clone, Debug)]
pub enum Form<'a> {
    Number(i128),
    Name(&'a str),
    /// `(add x y)`. The head is a name, perhaps with a type.
    List(Box<Tree<'a>>, Vec<Tree<'a>>),
    /// `log2(c)`, and `a + b` too.
    Call(&'a str, Vec<Tree<'a>>),
    /// `x:i8`.
    Typed(Box<Tree<'a>>, u32),
    /// `sum@(add x y)`.
    Named(&'a str, Box<Tree<'a>>),
}

pub struct Clause<'a> {
    pub keyword: &'a str,
    pub trees: Vec<Tree<'a>>,
    /// Of what follows the keyword.
    pub span: Range<usize>,
}

pub struct Definition<'a> {
    pub kind: TextRuleKind,
    pub name: &'a str,
    pub span: Range<usize>,
    pub explanation: String,
    pub clauses: Vec<Clause<'a>>,
}

pub fn parse(text: &str) -> Result<Vec<Definition<'_>>> {
    let lex = |(token, span): (std::result::Result<Token, ()>, Range<usize>)| match token {
        Ok(token) => Ok((token, span)),
        Err(()) => Err(Error::at(span.clone(), format!("`{}` has no meaning in a rule", &text[span]))),
    };
    let tokens = Token::lexer(text).spanned().map(lex).collect::<Result<_>>()?;
    let mut parser = Parser { text, tokens, at: 0, depth: 0 };
    let mut definitions = Vec::new();
    while parser.at < parser.tokens.len() {
        definitions.push(parser.definition()?);
    }
    Ok(definitions)
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Range<usize>)>,
    at: usize,
    depth: u32,
}

impl<'a> Parser<'a> {
    fn definition(&mut self) -> Result<Definition<'a>> {
        let lines: Vec<&str> =
            std::iter::from_fn(|| self.take(Token::Explanation)).map(|line| line[3..].trim()).collect();
        let span = self.span();
        let heading = self.take(Token::Heading).ok_or_else(|| self.expected("`rule NAME` or `pattern NAME`"))?;
        let name = heading.split_whitespace().last().unwrap_or_default();
        let mut clauses = Vec::new();
        while self.tokens.get(self.at).is_some_and(|(token, _)| !matches!(token, Token::Explanation | Token::Heading)) {
            clauses.push(self.clause()?);
        }
        let kind = if heading.starts_with("pattern") { TextRuleKind::Select } else { TextRuleKind::Combine };
        Ok(Definition { kind, name, span, explanation: lines.join(" "), clauses })
    }

    fn clause(&mut self) -> Result<Clause<'a>> {
        let keyword = self.peek();
        if !CLAUSES.contains(&keyword) {
            return Err(self.expected(&format!("one of {}", CLAUSES.map(|clause| format!("`{clause}`")).join(", "))));
        }
        self.at += 1;
        let start = self.span().start;
        let (separator, item): (&str, fn(&mut Self) -> Result<Tree<'a>>) = match keyword {
            "when" => (",", Self::expression),
            "example" => ("=>", Self::term),
            _ => (",", Self::term),
        };
        let mut trees = vec![item(self)?];
        while self.eat(separator) {
            trees.push(item(self)?);
        }
        Ok(Clause { keyword, trees, span: start..self.end() })
    }

    /// A piece of graph.
    fn term(&mut self) -> Result<Tree<'a>> {
        let (start, outer) = (self.span().start, self.descend()?);
        let form = if self.eat("(") {
            let head = self.atom().and_then(|head| self.typed(head))?;
            let operand = if self.text[head.span.clone()].split(':').next() == Some("const") {
                Self::expression
            } else {
                Self::term
            };
            let mut operands = Vec::new();
            while !self.eat(")") {
                operands.push(operand(self)?);
            }
            Form::List(Box::new(head), operands)
        } else if self.eat("-") {
            let Form::Number(number) = self.atom()?.form else {
                return Err(Error::at(start..self.end(), "only a number can be negated here")
                    .with_hint("write `(const -c)`, or `(sub 0 x)`"));
            };
            Form::Number(-number)
        } else {
            match self.atom()?.form {
                Form::Name(name) if self.eat("@") => Form::Named(name, Box::new(self.term()?)),
                form => form,
            }
        };
        self.depth = outer;
        self.typed(Tree { form, span: start..self.end() })
    }

    fn typed(&mut self, tree: Tree<'a>) -> Result<Tree<'a>> {
        if !self.eat(":") {
            return Ok(tree);
        }
        let width = integer_type(self.peek()).ok_or_else(|| self.expected("a type from `i1` to `i512`"))?;
        self.at += 1;
        Ok(Tree { span: tree.span.start..self.end(), form: Form::Typed(Box::new(tree), width) })
    }

    /// Arithmetic that the compiler does while it tries the rule.
    fn expression(&mut self) -> Result<Tree<'a>> {
        self.operators_from(0)
    }

    fn operators_from(&mut self, loosest: usize) -> Result<Tree<'a>> {
        let (start, outer) = (self.span().start, self.descend()?);
        let prefix = self.peek();
        let mut tree = if ["-", "~", "!"].iter().any(|mark| self.eat(mark)) {
            let operand = self.operators_from(PRECEDENCE.len())?;
            Tree { form: Form::Call(prefix, vec![operand]), span: start..self.end() }
        } else if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            inner
        } else {
            self.atom()?
        };
        while let Some(level) = (loosest..PRECEDENCE.len()).find(|level| PRECEDENCE[*level].contains(&self.peek())) {
            let operator = self.peek();
            self.at += 1;
            self.descend()?;
            let right = self.operators_from(level + 1)?;
            tree = Tree { form: Form::Call(operator, vec![tree, right]), span: start..self.end() };
        }
        self.depth = outer;
        Ok(tree)
    }

    /// A number, a name, or a call, whose bracket touches its name.
    fn atom(&mut self) -> Result<Tree<'a>> {
        let span = self.span();
        if let Some(digits) = self.take(Token::Number) {
            let digits = digits.replace('_', "");
            let number = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| i128::from_str_radix(hex, 16));
            let number = number.map_err(|_| Error::at(span.clone(), "this is not a number below 2^127"))?;
            return Ok(Tree { form: Form::Number(number), span });
        }
        let name =
            if CLAUSES.contains(&self.peek()) && self.peek() != "select" { None } else { self.take(Token::Name) };
        let name = name.ok_or_else(|| self.expected("a name, a number or a bracket"))?;
        if self.span().start != span.end || !self.eat("(") {
            return Ok(Tree { form: Form::Name(name), span });
        }
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.expression()?);
        }
        Ok(Tree { form: Form::Call(name, arguments), span: span.start..self.end() })
    }

    /// Gives the depth to go back to.
    fn descend(&mut self) -> Result<u32> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            return Err(Error::at(self.span(), format!("a rule may nest only {DEEPEST_NESTING} deep")));
        }
        Ok(self.depth - 1)
    }

    fn span(&self) -> Range<usize> {
        self.tokens.get(self.at).map_or_else(|| self.end()..self.end(), |(_, span)| span.clone())
    }

    /// Where the last token that was taken ends.
    fn end(&self) -> usize {
        self.tokens[..self.at].last().map_or(0, |(_, span)| span.end)
    }

    fn peek(&self) -> &'a str {
        &self.text[self.span()]
    }

    fn take(&mut self, wanted: Token) -> Option<&'a str> {
        let text = self.peek();
        self.tokens.get(self.at).filter(|(token, _)| *token == wanted)?;
        self.at += 1;
        Some(text)
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.peek() == mark && self.take(Token::Mark).is_some()
    }

    fn expect(&mut self, mark: &str) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn expected(&self, what: &str) -> Error {
        let found = if self.peek().is_empty() { "the end".into() } else { format!("`{}`", self.peek().trim()) };
        Error::at(self.span(), format!("expected {what}, but found {found}"))
    }
}

/// The 8 of `i8`.
pub fn integer_type(name: &str) -> Option<u32> {
    name.strip_prefix('i')?.parse().ok().filter(|width| (1..=512).contains(width))
}
