//! What went wrong, and where in the learner's text.

use serde::Serialize;

pub type Result<T> = std::result::Result<T, Error>;

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl From<std::ops::Range<usize>> for Span {
    fn from(range: std::ops::Range<usize>) -> Span {
        Span { start: range.start as u32, end: range.end as u32 }
    }
}

/// Which text of the Request a span points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Text {
    Source,
    Rules,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    pub message: String,
    pub text: Text,
    pub span: Option<Span>,
    /// A next move that the learner could make.
    pub hint: Option<String>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error { message: message.into(), text: Text::Source, span: None, hint: None }
    }

    pub(crate) fn at(span: impl Into<Span>, message: impl Into<String>) -> Error {
        Error { span: Some(span.into()), ..Error::new(message) }
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Error {
        Error { hint: Some(hint.into()), ..self }
    }

    pub(crate) fn in_text(self, text: Text) -> Error {
        Error { text, ..self }
    }
}
