//! Measures a box from its text.
//!
//! Horizontal lengths count grid units, each one character of port text wide.
//! Cells are an even number of units wide, so that every edge runs on the grid.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::drawing::{Cell, LayoutBox};
use crate::view::picture::{Category, OperandPort, OperandSource, PictureNode};

/// Pixels in a grid unit.
pub const UNIT: i32 = 6;
/// Every box with ports is this many pixels high, so a new detail line moves nothing.
pub const BOX_HEIGHT: i32 = 66;
const CELL_HEIGHT: i32 = 17;
const LONGEST_CELL: usize = 28;
const LONGEST_LINE: usize = 48;

/// How much a box says. The less that is, the more boxes fit on a screen with their text at full size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum LevelOfDetail {
    /// A row of operands and a row of results.
    #[default]
    Ports,
    /// One line, with the id, the operation and the leaves.
    Names,
    /// The operation alone.
    Operations,
}

impl LevelOfDetail {
    pub(super) fn box_height(self) -> i32 {
        match self {
            LevelOfDetail::Ports => BOX_HEIGHT,
            LevelOfDetail::Names => 24,
            LevelOfDetail::Operations => 16,
        }
    }
}

/// A cell's extent, from the left side of its box.
#[derive(Clone, Copy, Debug)]
pub struct CellExtent {
    pub left: i32,
    pub width: i32,
}

impl CellExtent {
    pub fn centre(self) -> i32 {
        self.left + self.width / 2
    }

    /// The first and last place at which an edge may leave this cell.
    pub fn exits(self) -> (i32, i32) {
        let margin = 2.min(self.width / 2);
        (self.left + margin, self.left + self.width - margin)
    }
}

pub struct BoxShape {
    pub width: i32,
    pub operands: SmallVec<[CellExtent; 4]>,
    pub results: SmallVec<[CellExtent; 4]>,
}

impl BoxShape {
    pub fn of(node: &PictureNode, level: LevelOfDetail) -> Self {
        if level == LevelOfDetail::Ports { Self::with_ports(node) } else { Self::of_one_line(node, level) }
    }

    fn with_ports(node: &PictureNode) -> Self {
        let cell = |text: &str| CellExtent { left: 0, width: even(columns(text, LONGEST_CELL) + 1).max(4) };
        let mut operands: SmallVec<_> = node.operands.iter().map(|operand| cell(operand_text(operand))).collect();
        let mut results: SmallVec<_> = node.results.iter().map(|result| cell(&result.text)).collect();
        // The heading's font is a little over six fifths as wide as a port's.
        let heading = (columns(&node.label, LONGEST_LINE) + 1 + columns(&node.title, LONGEST_LINE)) * 61 / 50;
        let detail = node.detail.as_ref().map_or(0, |detail| columns(detail, LONGEST_LINE));
        let width = even(heading + 3).max(even(detail + 2)).max(total(&operands)).max(total(&results));
        stretch(&mut operands, width);
        stretch(&mut results, width);
        Self { width, operands, results }
    }

    /// Its cells are not drawn, and only give each edge a place of its own.
    fn of_one_line(node: &PictureNode, level: LevelOfDetail) -> Self {
        let (title, leaves) = one_line(node, level);
        let mut characters = columns(&title, LONGEST_LINE);
        if level == LevelOfDetail::Names {
            characters += columns(&node.label, LONGEST_LINE) + 2;
            characters += leaves.map_or(0, |leaves| columns(&leaves, LONGEST_CELL) + 1);
        }
        let port = CellExtent { left: 0, width: 2 };
        let is_edge = |operand: &&OperandPort| matches!(operand.source, OperandSource::Edge { .. });
        let mut edges: SmallVec<[CellExtent; 4]> = node.operands.iter().filter(is_edge).map(|_| port).collect();
        let mut results: SmallVec<_> = node.results.iter().map(|_| port).collect();
        let width = even((characters * 61 + 49) / 50 + 1).max(total(&edges)).max(total(&results));
        stretch(&mut edges, width);
        stretch(&mut results, width);
        let mut edges = edges.into_iter();
        let place = |operand| if is_edge(&operand) { edges.next().unwrap_or(port) } else { port };
        Self { width, operands: node.operands.iter().map(place).collect(), results }
    }

    /// The box with its top left corner at this pixel.
    pub fn draw(&self, node: &PictureNode, x: i32, y: i32, level: LevelOfDetail) -> LayoutBox {
        let mut drawn = self.draw_with_ports(node, x, y);
        if level != LevelOfDetail::Ports {
            let (title, leaves) = one_line(node, level);
            drawn.title = shorten(&title, LONGEST_LINE);
            drawn.detail = leaves.map(|leaves| shorten(&leaves, LONGEST_CELL));
            drawn.height = level.box_height();
            drawn.title_y = drawn.height / 2 + 4;
            drawn.detail_y = drawn.title_y;
            for operand in &mut drawn.operands {
                operand.height = 0;
                operand.leaf = None;
            }
            for result in &mut drawn.results {
                result.y = drawn.height;
                result.height = 0;
            }
        }
        drawn
    }

    fn draw_with_ports(&self, node: &PictureNode, x: i32, y: i32) -> LayoutBox {
        let cell = |span: &CellExtent, y, text: &str, name, leaf| Cell {
            x: span.left * UNIT,
            y,
            width: span.width * UNIT,
            height: CELL_HEIGHT,
            text: shorten(text, LONGEST_CELL),
            name,
            leaf,
        };
        let operands = node.operands.iter().zip(&self.operands).map(|(operand, span)| match &operand.source {
            OperandSource::Edge { .. } => cell(span, 0, &operand.name, operand.name.clone(), None),
            OperandSource::Leaf { key, text } => cell(span, 0, text, [&operand.name, ": ", text].concat(), Some(*key)),
        });
        let results = node.results.iter().zip(&self.results);
        let results =
            results.map(|(port, span)| cell(span, BOX_HEIGHT - CELL_HEIGHT, &port.text, port.text.clone(), None));
        let body_top = if node.operands.is_empty() { 0 } else { CELL_HEIGHT };
        let body_bottom = if node.results.is_empty() { BOX_HEIGHT } else { BOX_HEIGHT - CELL_HEIGHT };
        let middle = (body_top + body_bottom) / 2;
        LayoutBox {
            key: node.key,
            label: shorten(&node.label, LONGEST_LINE),
            title: shorten(&node.title, LONGEST_LINE),
            detail: node.detail.as_ref().map(|detail| shorten(detail, LONGEST_LINE)),
            category: node.category,
            x,
            y,
            width: self.width * UNIT,
            height: BOX_HEIGHT,
            title_y: if node.detail.is_some() { middle - 2 } else { middle + 4 },
            detail_y: middle + 11,
            operands: operands.collect(),
            results: results.collect(),
        }
    }
}

/// The title of a box that has no ports, and its leaves.
fn one_line(node: &PictureNode, level: LevelOfDetail) -> (String, Option<String>) {
    if level == LevelOfDetail::Operations {
        let without_prefix = node.title.rsplit("::").next().unwrap_or_default();
        return (without_prefix.to_owned(), None);
    }
    let mut leaves = Vec::new();
    for operand in &node.operands {
        match &operand.source {
            OperandSource::Leaf { text, .. } if text != "undef" && text != "regmask" => leaves.push(&**text),
            // `sub 0,_` must not be taken for `sub 0`, which subtracts zero.
            OperandSource::Edge { .. } if node.category == Category::Operation && !leaves.is_empty() => {
                leaves.push("_")
            }
            _ => {}
        }
    }
    let text = match node.category {
        Category::Leaf => node.detail.clone(),
        _ if leaves.is_empty() => None,
        _ => Some(leaves.join(",")),
    };
    (node.title.clone(), text)
}

fn operand_text(operand: &OperandPort) -> &str {
    match &operand.source {
        OperandSource::Edge { .. } => &operand.name,
        OperandSource::Leaf { text, .. } => text,
    }
}

/// Characters beyond ASCII count double, as many of them are drawn so.
fn columns(text: &str, longest: usize) -> i32 {
    text.chars().take(longest).map(|character| if character.is_ascii() { 1 } else { 2 }).sum()
}

fn shorten(text: &str, longest: usize) -> String {
    if text.chars().nth(longest).is_none() {
        return text.to_owned();
    }
    text.chars().take(longest - 1).chain(['…']).collect()
}

fn even(width: i32) -> i32 {
    width + width % 2
}

fn total(cells: &[CellExtent]) -> i32 {
    cells.iter().map(|cell| cell.width).sum()
}

/// Lines the cells up and shares the spare width among them.
fn stretch(cells: &mut [CellExtent], width: i32) {
    let mut spare_pairs = (width - total(cells)) / 2;
    let mut left = 0;
    for (remaining, cell) in (1..=cells.len() as i32).rev().zip(cells) {
        let share = spare_pairs / remaining;
        spare_pairs -= share;
        *cell = CellExtent { left, width: cell.width + 2 * share };
        left += cell.width;
    }
}
