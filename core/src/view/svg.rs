//! Writes a layout as an SVG file that needs nothing else, in a light and a dark theme.

use std::fmt::{self, Display, Formatter};

use super::layout::{Cell, Layout, LayoutBox, LayoutEdge, LevelOfDetail};

const STYLE: &str = include_str!("svg.css");

/// The text of the SVG file.
pub fn svg(layout: &Layout) -> String {
    Svg(layout).to_string()
}

struct Svg<'a>(&'a Layout);

impl Display for Svg<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Layout { x, y, width, height, level, boxes, edges, junctions } = self.0;
        let size = format!(r#"width="{width}" height="{height}""#);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="dag" viewBox="{x} {y} {width} {height}" {size}>"#
        )?;
        writeln!(out, "<title>A SelectionDAG, with operands above their users</title>\n<style>\n{STYLE}</style>")?;
        writeln!(out, r#"<rect class="paper" x="{x}" y="{y}" {size}/>"#)?;
        for net in edges.chunk_by(|a, b| (a.source, a.result) == (b.source, b.result)) {
            write_net(out, net)?;
        }
        for junction in junctions {
            let kind: &str = junction.kind.into();
            writeln!(out, r#"<circle class="{kind}" cx="{}" cy="{}" r="2.5"/>"#, junction.x, junction.y)?;
        }
        for node in boxes {
            write_box(out, node, *level)?;
        }
        writeln!(out, "</svg>")
    }
}

/// One path holds all the edges of a result, so the stretches that they share are not inked twice.
fn write_net(out: &mut Formatter, net: &[LayoutEdge]) -> fmt::Result {
    let kind: &str = net[0].kind.into();
    write!(out, r#"<path class="edge {kind}" d=""#)?;
    for edge in net {
        for (index, [x, y]) in edge.points.iter().enumerate() {
            write!(out, "{}{x} {y}", if index == 0 { 'M' } else { 'L' })?;
        }
    }
    writeln!(out, r#""/>"#)
}

fn write_box(out: &mut Formatter, node: &LayoutBox, level: LevelOfDetail) -> fmt::Result {
    let LayoutBox { x, y, width, height, title_y, detail_y, .. } = node;
    let label = Escaped(&node.label);
    let title = Escaped(&node.title);
    let centre = width / 2;
    let category: &str = node.category.into();
    writeln!(out, r#"<g data-node="{label}" class="{category}" transform="translate({x} {y})">"#)?;
    writeln!(out, r#"<rect class="body" width="{width}" height="{height}"/>"#)?;
    let detail = Escaped(node.detail.as_deref().unwrap_or_default());
    let heading = match level {
        LevelOfDetail::Ports => format!("<tspan>{label}</tspan> {title}"),
        LevelOfDetail::Names => format!("<tspan>{label}</tspan> {title} <tspan>{detail}</tspan>"),
        LevelOfDetail::Operations => title.to_string(),
    };
    if level == LevelOfDetail::Ports {
        for cell in node.operands.iter().chain(&node.results) {
            write_cell(out, cell)?;
        }
    }
    writeln!(out, r#"<text class="title" x="{centre}" y="{title_y}">{heading}</text>"#)?;
    if level == LevelOfDetail::Ports && node.detail.is_some() {
        writeln!(out, r#"<text x="{centre}" y="{detail_y}">{detail}</text>"#)?;
    }
    writeln!(out, r#"<rect class="frame" width="{width}" height="{height}"/></g>"#)
}

fn write_cell(out: &mut Formatter, cell: &Cell) -> fmt::Result {
    let Cell { x, y, width, height, .. } = cell;
    let class = if cell.leaf.is_some() { "inline" } else { "port" };
    write!(out, r#"<g class="{class}"><title>{}</title>"#, Escaped(&cell.name))?;
    write!(out, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}"/>"#)?;
    writeln!(out, r#"<text x="{}" y="{}">{}</text></g>"#, x + width / 2, y + height / 2 + 4, Escaped(&cell.text))
}

/// Text that stays text, in an element or an attribute.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for character in self.0.chars() {
            match character {
                '&' => out.write_str("&amp;")?,
                '<' => out.write_str("&lt;")?,
                '>' => out.write_str("&gt;")?,
                '"' => out.write_str("&quot;")?,
                // XML has no way to write most of these, even escaped.
                '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.fmt(out)?,
                _ => character.fmt(out)?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::layout::layout;
    use crate::view::picture::{OperandPort, OperandSource, Picture, PictureNode, ResultPort};

    #[test]
    fn markup_in_any_text_stays_text() {
        let text = || "\"><b>&\u{1}".to_owned();
        let node = PictureNode {
            label: text(),
            title: text(),
            detail: Some(text()),
            operands: vec![OperandPort { name: text(), source: OperandSource::Leaf { key: 1, text: text() } }],
            results: vec![ResultPort::of_type(&text())],
            ..PictureNode::default()
        };
        let svg = svg(&layout(&Picture { nodes: vec![node] }));
        assert!(svg.contains("data-node=\"&quot;&gt;&lt;b&gt;&amp;\u{fffd}\""));
        assert!(!svg.contains("<b>") && !svg.contains('\u{1}'));
    }
}
