//! A dump's lines as words, each with its meaning.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Line;
use super::definition::{Definition, Operand, TokenKind};
use super::glossary::{self, Meaning, User};
use super::graph::{DumpGraph, NodeInput};
use super::scheduler::Event;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TextLine {
    /// Where it is in the text that was read, from 1.
    pub number: u32,
    /// The key of the node that it defines.
    pub key: Option<u32>,
    pub words: Vec<TextWord>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TextWord {
    pub text: String,
    /// An index into the frame's meanings. Punctuation has none.
    pub meaning: Option<usize>,
    /// The key of the node that it names.
    pub node: Option<u32>,
}

/// Most words mean the same as many others, so each meaning is kept once.
#[derive(Default)]
pub(super) struct Writer {
    pub meanings: Vec<Meaning>,
    indices: FxHashMap<Meaning, usize>,
}

impl Writer {
    fn word(&mut self, text: &str, meaning: Meaning, node: Option<u32>) -> TextWord {
        let index = *self.indices.entry(meaning).or_insert_with_key(|meaning| {
            self.meanings.push(meaning.clone());
            self.meanings.len() - 1
        });
        TextWord { text: text.to_owned(), meaning: Some(index), node }
    }

    /// The lines of a step. One that names a unit goes on with the unit's first node.
    pub fn trace(&mut self, graph: &DumpGraph, lines: Vec<&Line>) -> Vec<TextLine> {
        let mut written: Vec<TextLine> = Vec::new();
        for line in lines {
            let mut text = self.trace_line(graph, line);
            if let Some(unit) =
                written.pop_if(|last| last.number == line.number && last.words.len() == 1 && line.is_node())
            {
                text.words.splice(0..0, unit.words.into_iter().chain([punctuation(" ")]));
            }
            written.push(text);
        }
        written
    }

    fn trace_line(&mut self, graph: &DumpGraph, line: &Line) -> TextLine {
        if !line.is_node() {
            let word = match Event::of(line) {
                Some(event) => self.word(&line.text, glossary::schedulers_line(event), None),
                None => punctuation(&line.text),
            };
            return TextLine { number: line.number, key: None, words: vec![word] };
        }
        let mut text = self.definition(graph, line.number, &Definition::parse(&line.text), &[]);
        if !line.label.words.is_empty() {
            let label = self.word(&format!("{}:", line.label.words), glossary::label(line.label.role), None);
            text.words.splice(0..0, [label, punctuation(" ")]);
        }
        text
    }

    /// `inputs`, if there are any, are the operands as they are now, which the line may be too old to show.
    pub fn definition(
        &mut self,
        graph: &DumpGraph,
        number: u32,
        definition: &Definition,
        inputs: &[NodeInput],
    ) -> TextLine {
        let mut inputs = inputs.iter();
        let key_of = |id: &str| graph.key_of(id);
        let user = User { opcode: definition.opcode(), first_type: first_value_type(graph, definition) };
        let mut words = Vec::new();
        let mut end = 0;
        for token in &definition.tokens {
            words.push(punctuation(&definition.text[end..token.range.start]));
            let text = &definition.text[token.range.clone()];
            end = token.range.end;
            let (meaning, node) = match token.kind {
                TokenKind::Id => (glossary::id(text), key_of(text)),
                TokenKind::Type => (glossary::ty(text), None),
                TokenKind::Opcode => (glossary::opcode(text, graph.is_selected), None),
                TokenKind::Flag => (glossary::flag(text), None),
                TokenKind::Annotation => (glossary::annotation(text), None),
                TokenKind::Location => (glossary::location(), None),
                TokenKind::Unread => (glossary::unread(), None),
                TokenKind::Reference | TokenKind::Leaf => {
                    let operand = Operand::parse(token.kind, text);
                    words.push(self.operand(graph, user, text, operand, inputs.next()));
                    continue;
                }
                TokenKind::Detail => {
                    self.detail(text, definition.opcode(), &mut words);
                    continue;
                }
            };
            words.push(self.word(text, meaning, node));
        }
        words.push(punctuation(&definition.text[end..]));
        words.retain(|word| !word.text.is_empty());
        TextLine { number, key: key_of(definition.id()), words }
    }

    fn operand(
        &mut self,
        graph: &DumpGraph,
        user: User,
        text: &str,
        written: Operand,
        input: Option<&NodeInput>,
    ) -> TextWord {
        let source = match input {
            Some(&NodeInput::Edge { node, result }) => Some((&graph.nodes[node], result)),
            _ => None,
        };
        let leaf = input.and_then(|input| graph.leaf(input));
        let now = match (&written, source, leaf) {
            (Operand::Leaf(_), _, Some(leaf)) | (_, None, Some(leaf)) => Operand::Leaf(leaf),
            (_, Some((node, result)), _) => Operand::Result { id: node.id, result },
            _ => written.clone(),
        };
        match &now {
            Operand::Leaf(leaf) => {
                let text = if now == written { text.to_owned() } else { leaf.to_string() };
                self.word(&text, glossary::leaf(leaf, user), source.map(|(node, _)| node.key))
            }
            &Operand::Result { id, result } => {
                let text = if result == 0 { id.to_owned() } else { format!("{id}:{result}") };
                self.word(&text, glossary::reference(graph, id, result), graph.key_of(id))
            }
        }
    }

    /// `<(load (s8)), sext from i8, <post-inc>>` has three things to explain.
    fn detail(&mut self, text: &str, opcode: &str, words: &mut Vec<TextWord>) {
        const PARTS: &[&str] = &["sext ", "zext ", "anyext ", "trunc ", "<pre-", "<post-"];
        let starts_part = |(at, _): &(usize, &str)| PARTS.iter().any(|part| text[at + 2..].starts_with(part));
        let mut start = 0;
        for (at, comma) in text.match_indices(", ").filter(starts_part) {
            words.push(self.word(&text[start..at], glossary::detail(&text[start..at], opcode), None));
            words.push(punctuation(comma));
            start = at + comma.len();
        }
        let last = if start > 0 { text[start..].strip_suffix('>') } else { None }.unwrap_or(&text[start..]);
        words.push(self.word(last, glossary::detail(last, opcode), None));
        words.push(punctuation(&text[start + last.len()..]));
    }
}

/// The type of the first operand that is a value, if the text tells it. In a comparison, that is what is compared.
fn first_value_type<'a>(graph: &DumpGraph<'a>, definition: &Definition<'a>) -> Option<&'a str> {
    let mut types = definition.operands().map(|operand| match operand {
        Operand::Leaf(leaf) => Some(leaf.ty),
        Operand::Result { id, result } => graph.find(id)?.types.get(result).copied(),
    });
    types.find(|ty| *ty != Some("ch"))?
}

fn punctuation(text: &str) -> TextWord {
    TextWord { text: text.to_owned(), meaning: None, node: None }
}
