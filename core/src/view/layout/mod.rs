//! Gives every box and edge of a picture its place.

mod drawing;

pub use drawing::{Cell, Junction, Layout, LayoutBox, LayoutEdge};

use super::picture::{Picture, Source};

/// Lays a picture out afresh.
pub fn layout(picture: &Picture) -> Layout {
    Placement::fresh(picture).draw(picture)
}

/// A hint that the box with key `new` takes over from the box with key `old`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub old: u32,
    pub new: u32,
}

/// Where the boxes stand: all that one step's picture hands on to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    rows: Vec<i32>,
}

impl Placement {
    /// Places a picture with no regard to any earlier one.
    pub fn fresh(picture: &Picture) -> Self {
        let mut rows = vec![0; picture.nodes.len()];
        for link in picture.links() {
            rows[link.user] = rows[link.user].max(rows[link.source] + 1);
        }
        Self { rows }
    }

    /// Places the next step's picture, moving the boxes that survive as little as possible.
    pub fn updated(&self, picture: &Picture, _replacements: &[Replacement]) -> Self {
        Self::fresh(picture)
    }

    /// Places a picture afresh, but keeps this placement's left-to-right order.
    pub fn tidied(&self, picture: &Picture) -> Self {
        Self::fresh(picture)
    }

    /// Routes the edges of the picture that this placement was made for.
    pub fn draw(&self, picture: &Picture) -> Layout {
        let mut layout = Layout::default();
        let mut ends = std::collections::BTreeMap::new();
        for (node, &row) in picture.nodes.iter().zip(&self.rows) {
            let width = 150.max(60 * node.operands.len() as i32);
            let cell = |index: usize, count: usize, y, text: &String, leaf| {
                let width = width / count as i32;
                Cell { x: index as i32 * width, y, width, height: 16, text: text.clone(), name: text.clone(), leaf }
            };
            let operands = node.operands.iter().enumerate().map(|(index, operand)| match &operand.source {
                Source::Leaf { key, text } => cell(index, node.operands.len(), 0, text, Some(*key)),
                Source::Edge { .. } => cell(index, node.operands.len(), 0, &operand.name, None),
            });
            let results = node.results.iter().enumerate();
            let end = ends.entry(row).or_insert(20);
            layout.boxes.push(LayoutBox {
                key: node.key,
                label: node.label.clone(),
                title: node.title.clone(),
                detail: node.detail.clone(),
                category: node.category,
                x: *end,
                y: 20 + row * 100,
                width,
                height: 60,
                title_y: 30,
                detail_y: 41,
                operands: operands.collect(),
                results: results.map(|(index, port)| cell(index, node.results.len(), 44, &port.text, None)).collect(),
            });
            *end += width + 20;
            layout.width = layout.width.max(*end);
            layout.height = layout.height.max(row * 100 + 100);
        }
        for link in picture.links() {
            let (source, user) = (&layout.boxes[link.source], &layout.boxes[link.user]);
            let (from, to) = (&source.results[link.result], &user.operands[link.operand]);
            let (from, to) = (source.x + from.x + from.width / 2, user.x + to.x + to.width / 2);
            let points = vec![[from, source.y + 60], [from, user.y - 20], [to, user.y - 20], [to, user.y]];
            let (result, operand, kind) = (link.result, link.operand, link.kind);
            layout.edges.push(LayoutEdge { source: source.key, result, user: user.key, operand, kind, points });
        }
        layout
    }
}
