//! Reads which line of the front end's source each instruction came from: its `!dbg`.
//!
//! The code does not depend on it, so the parser skips it, and this is a pass of its own for whoever wants to know.
//! Metadata that is malformed or missing gives no location, and no error.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lexer::{Token, TokenKind, tokens};
use crate::support::text::{CleanText, Syntax};

/// Scopes and inlined calls are followed no further than this, since they could form a cycle.
const MOST_LINKS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugLocation {
    /// Where the `!dbg` is in the IR.
    pub offset: u32,
    pub file: Arc<str>,
    /// From 1.
    pub line: u32,
}

/// The fields that matter of a `DILocation`, a `DISubprogram`, a `DILexicalBlock` or a `DIFile`.
#[derive(Default)]
struct MetadataNode<'a> {
    line: Option<u32>,
    scope: Option<&'a str>,
    inlined_at: Option<&'a str>,
    file: Option<&'a str>,
    filename: Option<Arc<str>>,
}

/// By name, such as `!7`.
struct MetadataNodes<'a>(FxHashMap<&'a str, MetadataNode<'a>>);

/// In the order of the text.
pub fn debug_locations(source: &str) -> Vec<DebugLocation> {
    if !source.contains("!dbg") {
        return Vec::new();
    }
    let text = |token: Token| &source[token.span.range()];
    let mut nodes = MetadataNodes(FxHashMap::default());
    let mut attachments = Vec::new();
    let mut defined = None;
    for pair in tokens(&CleanText::new(source, Syntax::Program)).windows(2) {
        let first = text(pair[0]);
        let second = text(pair[1]);
        match (pair[0].kind, pair[1].kind, defined) {
            (TokenKind::Metadata, TokenKind::Metadata, _) if first == "!dbg" => {
                attachments.push((pair[0].span.start, second));
            }
            (TokenKind::Metadata, TokenKind::Equals, _) => defined = Some(first),
            (TokenKind::CloseParen | TokenKind::CloseBrace, _, _) => defined = None,
            (TokenKind::Label, _, Some(name)) => nodes.0.entry(name).or_default().set(first, second),
            _ => {}
        }
    }
    let locate = |(offset, name)| {
        let (file, line) = nodes.place_of(name)?;
        Some(DebugLocation { offset, file, line })
    };
    attachments.into_iter().filter_map(locate).collect()
}

impl<'a> MetadataNode<'a> {
    fn set(&mut self, label: &str, value: &'a str) {
        match label {
            "line:" => self.line = value.parse().ok(),
            "scope:" => self.scope = Some(value),
            "inlinedAt:" => self.inlined_at = Some(value),
            "file:" => self.file = Some(value),
            "filename:" => self.filename = Some(value.trim_matches('"').into()),
            _ => {}
        }
    }
}

impl<'a> MetadataNodes<'a> {
    /// Code that was inlined from another file, such as a header, counts as the line that called it.
    fn place_of(&self, name: &str) -> Option<(Arc<str>, u32)> {
        let calls: Vec<&MetadataNode> = self.follow(self.0.get(name)?, |node| node.inlined_at).collect();
        let file = self.file_of(calls.last()?)?;
        let innermost = calls.iter().find(|call| self.file_of(call) == Some(file))?;
        // Line 0 marks an instruction that was made of several lines.
        Some((file.clone(), innermost.line.filter(|line| *line > 0)?))
    }

    fn file_of(&self, node: &MetadataNode<'a>) -> Option<&Arc<str>> {
        let file = self.follow(node, |node| node.scope).find_map(|scope| scope.file)?;
        self.0.get(file)?.filename.as_ref()
    }

    fn follow<'n>(
        &'n self,
        first: &'n MetadataNode<'a>,
        link: fn(&MetadataNode<'a>) -> Option<&'a str>,
    ) -> impl Iterator<Item = &'n MetadataNode<'a>> {
        std::iter::successors(Some(first), move |node| self.0.get(link(node)?)).take(MOST_LINKS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_is_the_innermost_that_is_in_the_functions_own_file() {
        let source = r#"
            own, !dbg !10          inlined, !dbg !11      from_header, !dbg !12    merged, !dbg !13
            undefined, !dbg !99    cyclic, !dbg !14       ; in a comment, !dbg !10
            !1 = !DIFile(filename: "main.c", directory: "")
            !2 = !DIFile(filename: "lib.h", directory: "")
            !3 = distinct !DISubprogram(name: "line: 1", scope: !1, file: !1, line: 2)
            !4 = distinct !DISubprogram(name: "helper", scope: !2, file: !2, line: 70)
            !10 = !DILocation(line: 5, column: 3, scope: !3)
            !11 = !DILocation(line: 3, column: 3, scope: !3, inlinedAt: !10)
            !12 = !DILocation(line: 71, column: 3, scope: !4, inlinedAt: !11)
            !13 = !DILocation(line: 0, scope: !3)
            !14 = !DILocation(line: 9, scope: !14, inlinedAt: !14)"#;
        let found: Vec<String> = debug_locations(source).iter().map(|it| format!("{}:{}", it.file, it.line)).collect();
        assert_eq!(found, ["main.c:5", "main.c:3", "main.c:3"]);
    }
}
