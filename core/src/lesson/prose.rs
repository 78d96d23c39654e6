//! Turns Markdown into a small tree that the page can show without trusting it.
//!
//! The tree has no place for HTML, which stays text, nor for a link that could run a script.

use pulldown_cmark::{Event, Options, Parser, Tag as Markdown};
use serde::Serialize;

use super::moment::Moment;
use crate::error::{Error, Result};

const DEEPEST_NESTING: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Prose {
    Text(String),
    Element {
        tag: Tag,
        children: Vec<Prose>,
    },
    Link {
        address: String,
        children: Vec<Prose>,
    },
    /// Words that light up the node with this key. Its label follows them.
    Node {
        key: u32,
        label: String,
        children: Vec<Prose>,
    },
}

/// Named as in HTML.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tag {
    P,
    H3,
    Em,
    Strong,
    Code,
    Pre,
    Blockquote,
    Ul,
    Ol,
    Li,
    Table,
    Tr,
    Th,
    Td,
    Span,
}

pub(super) fn render(markdown: &str, moment: &Moment) -> Result<Vec<Prose>> {
    // Each open element, with the siblings that came before it.
    let mut open: Vec<(Markdown, Vec<Prose>)> = Vec::new();
    let mut children = Vec::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Start(_) if open.len() == DEEPEST_NESTING => {
                return Err(Error::new(format!("the Markdown is nested more than {DEEPEST_NESTING} deep")));
            }
            Event::Start(tag) => open.push((tag, std::mem::take(&mut children))),
            Event::End(_) => {
                let (tag, siblings) = open.pop().expect("the parser closes only what it opened");
                let inside = std::mem::replace(&mut children, siblings);
                children.push(element(&tag, open.last().map(|(parent, _)| parent), inside, moment)?);
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => children.push(Prose::Text(text.into())),
            Event::Code(text) => {
                children.push(Prose::Element { tag: Tag::Code, children: vec![Prose::Text(text.into())] })
            }
            Event::SoftBreak | Event::HardBreak => children.push(Prose::Text(" ".to_owned())),
            _ => {}
        }
    }
    Ok(children)
}

fn element(markdown: &Markdown, parent: Option<&Markdown>, children: Vec<Prose>, moment: &Moment) -> Result<Prose> {
    let tag = match markdown {
        Markdown::Link { dest_url, .. } => {
            if let Some(name) = dest_url.strip_prefix("node:") {
                let id = moment.node(name)?;
                return Ok(Prose::Node { key: id.0, label: id.to_string(), children });
            } else if dest_url.starts_with("https://") || dest_url.starts_with("#/") {
                return Ok(Prose::Link { address: dest_url.to_string(), children });
            }
            Tag::Span
        }
        Markdown::Paragraph | Markdown::HtmlBlock => Tag::P,
        Markdown::Heading { .. } => Tag::H3,
        Markdown::Emphasis => Tag::Em,
        Markdown::Strong => Tag::Strong,
        Markdown::CodeBlock(_) => Tag::Pre,
        Markdown::BlockQuote(_) => Tag::Blockquote,
        Markdown::List(None) => Tag::Ul,
        Markdown::List(Some(_)) => Tag::Ol,
        Markdown::Item => Tag::Li,
        Markdown::Table(_) => Tag::Table,
        Markdown::TableHead | Markdown::TableRow => Tag::Tr,
        Markdown::TableCell if parent == Some(&Markdown::TableHead) => Tag::Th,
        Markdown::TableCell => Tag::Td,
        _ => Tag::Span,
    };
    Ok(Prose::Element { tag, children })
}
