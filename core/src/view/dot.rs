//! Writes a picture in Graphviz's DOT language, for those who want to lay it out or restyle it themselves.
//!
//! As in LLVM's `-view-*-dags` graphs, each node is a record with a port for
//! each operand and result. Unlike there, an edge points from result to user.

use std::fmt::{self, Display, Formatter};

use super::picture::{EdgeKind, Link, OperandSource, Picture, PictureNode};

/// The text of the DOT file.
pub fn dot(picture: &Picture) -> String {
    Dot(picture).to_string()
}

struct Dot<'a>(&'a Picture);

impl Display for Dot<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "digraph dag {{")?;
        writeln!(out, "  node [shape=record, fontname=monospace, fontsize=10];")?;
        writeln!(out, "  edge [arrowsize=0.6];")?;
        for node in &self.0.nodes {
            writeln!(out, r#"  n{} [label="{{{}}}"];"#, node.key, record(node))?;
        }
        for Link { source, result, user, operand, kind } in self.0.links() {
            let style = match kind {
                EdgeKind::Value => "",
                EdgeKind::Chain => " [color=blue, style=dashed]",
                EdgeKind::Glue => " [color=red, style=bold]",
            };
            let source = self.0.nodes[source].key;
            let user = self.0.nodes[user].key;
            writeln!(out, "  n{source}:r{result}:s -> n{user}:o{operand}:n{style};")?;
        }
        writeln!(out, "}}")
    }
}

fn record(node: &PictureNode) -> String {
    let operands = node.operands.iter().map(|operand| match &operand.source {
        OperandSource::Edge { .. } => &operand.name,
        OperandSource::Leaf { text, .. } => text,
    });
    let mut heading = escape(&format!("{} {}", node.label, node.title));
    if let Some(detail) = &node.detail {
        heading = format!(r"{heading}\n{}", escape(detail));
    }
    let rows = [ports('o', operands), Some(heading), ports('r', node.results.iter().map(|result| &result.text))];
    rows.into_iter().flatten().collect::<Vec<_>>().join("|")
}

fn ports<'a>(prefix: char, texts: impl Iterator<Item = &'a String>) -> Option<String> {
    let cells: Vec<String> =
        texts.enumerate().map(|(index, text)| format!("<{prefix}{index}>{}", escape(text))).collect();
    if cells.is_empty() { None } else { Some(format!("{{{}}}", cells.join("|"))) }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '{' | '}' | '|' | '<' | '>' | '"' | '\\' => escaped.extend(['\\', character]),
            '&' => escaped.push_str("&amp;"),
            '\0'..' ' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_open_a_field_or_close_the_label() {
        let node = PictureNode { label: "t1".to_owned(), title: r#"FI<0>|{"\N&"#.to_owned(), ..PictureNode::default() };
        assert_eq!(record(&node), r#"t1 FI\<0\>\|\{\"\\N&amp;"#);
    }
}
