//! A finished layout: plain data that the page and the SVG writer draw as it is.
//!
//! Lengths are pixels. Text is monospace and centred in its cell or box: 12 px
//! for a label and title, 10 px for ports and details.

use serde::Serialize;

use super::shape::LevelOfDetail;
use crate::view::picture::{Category, EdgeKind};

/// Everything that is drawn for one picture.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    /// The corner of the bounds, margin included. It may be negative: boxes stay put when the graph grows to the left.
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    /// A box without ports has its detail after its title, and its cells have no height.
    pub level: LevelOfDetail,
    /// In the order of the picture's nodes.
    pub boxes: Vec<LayoutBox>,
    pub edges: Vec<LayoutEdge>,
    pub junctions: Vec<EdgeJunction>,
}

/// A node: operand cells along the top, result cells along the bottom, and its name between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LayoutBox {
    pub key: u32,
    pub label: String,
    pub title: String,
    pub detail: Option<String>,
    pub category: Category,
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    /// The baseline of "label title", from the top of the box.
    pub title_y: i32,
    /// The baseline of the detail, from the top of the box.
    pub detail_y: i32,
    pub operands: Vec<Cell>,
    pub results: Vec<Cell>,
}

/// A port. Its position counts from the top left corner of its box.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
    /// What the cell shows: a leaf, an operand's name or a result's type, cut short if it is very long.
    pub text: String,
    /// The same in full, for a tooltip. A leaf's begins with the operand's name.
    pub name: String,
    /// The key of the leaf that is written in this cell.
    pub leaf: Option<u32>,
}

/// A line from a result down to one of its uses. The edges of one result share their common part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LayoutEdge {
    /// The key of the box that makes the result.
    pub source: u32,
    pub result: usize,
    /// The key of the box that uses it.
    pub user: u32,
    pub operand: usize,
    pub kind: EdgeKind,
    /// The corners as `[x, y]`, from source to user. Each segment is horizontal or vertical.
    pub points: Vec<[i32; 2]>,
}

/// A dot where the edges of one result part, which tells a fork from a crossing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct EdgeJunction {
    pub source: u32,
    pub result: usize,
    pub kind: EdgeKind,
    pub x: i32,
    pub y: i32,
}
