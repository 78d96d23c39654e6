//! A layout as a few arrays, which cross to the page many times faster than an object for each cell and corner.
//!
//! `www/src/engine/unpack.ts` reads it back.

use std::rc::Rc;

use dagstep::view::{EdgeKind, Layout, LayoutBox};
use js_sys::Int32Array;
use rustc_hash::FxHashMap;
use serde::Serialize;
use wasm_bindgen::JsValue;

use crate::{Result, to_value};

#[derive(Serialize)]
struct PackedLayout<'a> {
    /// Many boxes look alike, but for their keys, labels and places. This has the first of each kind.
    shapes: Vec<&'a LayoutBox>,
    /// Between spaces.
    labels: String,
    /// The boxes, the edges and the junctions. Each list starts with its length.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    numbers: Int32Array,
}

#[derive(Clone, Serialize)]
pub struct Packed(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue);

/// Remembers its last layout, since the next step often has the same.
#[derive(Default)]
pub struct Packer(Option<(Rc<Layout>, Packed)>);

impl Packer {
    /// Leaves only the bounds and the level of detail in the layout's place.
    pub fn pack(&mut self, layout: &mut Rc<Layout>) -> Result<Packed> {
        let Layout { x, y, width, height, level, .. } = **layout;
        let whole = std::mem::replace(layout, Rc::new(Layout { x, y, width, height, level, ..Layout::default() }));
        let packed = match self.0.take() {
            Some((last, packed)) if Rc::ptr_eq(&last, &whole) => packed,
            _ => Packed(to_value(&pack(&whole))?),
        };
        self.0 = Some((whole, packed.clone()));
        Ok(packed)
    }
}

fn pack(layout: &Layout) -> PackedLayout<'_> {
    let (mut shapes, mut indices) = (Vec::new(), FxHashMap::default());
    let mut numbers = vec![layout.boxes.len() as i32];
    for drawn in &layout.boxes {
        let LayoutBox { title, detail, category, width, operands, results, .. } = drawn;
        let shape = *indices.entry((title, detail, category, width, operands, results)).or_insert_with(|| {
            shapes.push(drawn);
            shapes.len() as i32 - 1
        });
        numbers.extend([drawn.key as i32, drawn.x, drawn.y, shape]);
    }
    let labels: Vec<&str> = layout.boxes.iter().map(|drawn| &*drawn.label).collect();
    let kind = |kind| match kind {
        EdgeKind::Value => 0,
        EdgeKind::Chain => 1,
        EdgeKind::Glue => 2,
    };
    numbers.push(layout.edges.len() as i32);
    for edge in &layout.edges {
        numbers.extend([edge.source as i32, edge.result as i32, kind(edge.kind)]);
        numbers.extend([edge.user as i32, edge.operand as i32, edge.points.len() as i32]);
        numbers.extend(edge.points.as_flattened());
    }
    numbers.push(layout.junctions.len() as i32);
    for junction in &layout.junctions {
        numbers.extend([junction.source as i32, junction.result as i32, kind(junction.kind), junction.x, junction.y]);
    }
    PackedLayout { shapes, labels: labels.join(" "), numbers: Int32Array::from(&numbers[..]) }
}
