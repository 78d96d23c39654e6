//! Types and their layout in memory.
//!
//! The layout is always the target's, whatever the module's `target datalayout` says. A type that no value may
//! have, such as `half`, has a layout too, since a struct may hold one beside the fields that a function uses.

use std::ops::{Index, Range};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{DataLayout, index_type, limits};
use crate::semantics::{FloatType, ValueType};

index_type!(
    /// Equal types have equal ids.
    TypeId
);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    Pointer,
    Array {
        element: TypeId,
        count: u64,
    },
    Struct {
        name: Option<Arc<str>>,
        fields: Arc<[TypeId]>,
        packed: bool,
    },
    Float {
        name: &'static str,
        bits: u32,
    },
    Vector {
        element: TypeId,
        count: u64,
    },
    Function {
        result: TypeId,
        parameters: Arc<[TypeId]>,
        variadic: bool,
    },
    /// A type with no layout: an opaque struct, `label`, `metadata`, `token`, a scalable vector.
    Opaque(Arc<str>),
}

impl Type {
    /// The types of the fields, or the one type of the elements.
    fn members(&self) -> &[TypeId] {
        match self {
            Type::Struct { fields, .. } => fields,
            Type::Array { element, .. } | Type::Vector { element, .. } => std::slice::from_ref(element),
            _ => &[],
        }
    }
}

/// One integer, pointer, float or vector inside a value. LLVM finds these with `ComputeValueVTs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub ty: ValueType,
    /// In bytes, from the start of the value in memory.
    pub offset: u32,
    /// That of its type.
    pub align: u32,
}

#[derive(Clone, Debug)]
struct TypeEntry {
    ty: Type,
    /// `None` if the type has no layout. Sizes and counts saturate, so that a limit can be checked afterwards.
    size: Option<u64>,
    align: u32,
    field_offsets: Vec<u64>,
    leaf_count: u64,
    /// Like `leaf_count`, but with each lane of a vector counted.
    lane_count: u64,
    depth: u32,
    holds_pointer: bool,
    holds_float_or_vector: bool,
    /// The first part of the type that no value of ours may have.
    unsupported: Option<TypeId>,
}

#[derive(Clone, Debug)]
pub struct Types {
    data_layout: DataLayout,
    entries: Vec<TypeEntry>,
    ids: FxHashMap<Type, TypeId>,
}

impl TypeId {
    pub const VOID: TypeId = TypeId(0);
    pub const POINTER: TypeId = TypeId(1);
    pub const I1: TypeId = TypeId::int(1);
    pub const I32: TypeId = TypeId::int(32);

    /// Every table starts with the integer types that we support, so naming one needs no table.
    pub const fn int(bits: u32) -> TypeId {
        assert!(bits >= 1 && bits <= limits::INTEGER_BITS);
        TypeId(1 + bits)
    }

    /// The inverse of `int`.
    pub fn int_bits(self) -> Option<u32> {
        if (2..=1 + limits::INTEGER_BITS).contains(&self.0) { Some(self.0 - 1) } else { None }
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.entry(id).ty
    }
}

impl Types {
    pub fn new(data_layout: DataLayout) -> Types {
        let mut types = Types { data_layout, entries: Vec::new(), ids: FxHashMap::default() };
        types.intern(Type::Void);
        types.intern(Type::Pointer);
        for bits in 1..=limits::INTEGER_BITS {
            types.intern(Type::Int(bits));
        }
        types
    }

    pub fn data_layout(&self) -> &DataLayout {
        &self.data_layout
    }

    /// For each type, whether another layout gives it the same size, and puts each of its parts at the same offset.
    pub fn laid_out_alike(&self, other: &DataLayout) -> Vec<bool> {
        let mut others = Types::new(other.clone());
        let mut is_alike: Vec<bool> = Vec::new();
        // A type comes after its members.
        for entry in &self.entries {
            let id = others.intern(entry.ty.clone());
            let other = others.entry(id);
            let members_are_alike = entry.ty.members().iter().all(|member| is_alike[member.index()]);
            is_alike.push(members_are_alike && entry.size == other.size && entry.field_offsets == other.field_offsets);
        }
        is_alike
    }

    pub fn holds_pointer(&self, id: TypeId) -> bool {
        self.entry(id).holds_pointer
    }

    pub fn holds_float_or_vector(&self, id: TypeId) -> bool {
        self.entry(id).holds_float_or_vector
    }

    fn entry(&self, id: TypeId) -> &TypeEntry {
        &self.entries[id.index()]
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let id = TypeId::new(self.entries.len());
        self.entries.push(self.lay_out(id, ty.clone()));
        self.ids.insert(ty, id);
        id
    }

    fn lay_out(&self, id: TypeId, ty: Type) -> TypeEntry {
        let mut entry = TypeEntry {
            ty: ty.clone(),
            size: None,
            align: 1,
            field_offsets: Vec::new(),
            leaf_count: 1,
            lane_count: 1,
            holds_float_or_vector: matches!(ty, Type::Float { .. } | Type::Vector { .. })
                || ty.members().iter().any(|&member| self.holds_float_or_vector(member)),
            depth: 0,
            holds_pointer: ty == Type::Pointer || ty.members().iter().any(|&member| self.holds_pointer(member)),
            unsupported: Some(id),
        };
        let layout = &self.data_layout;
        let mut scalar = |bits: u64, align: u32| {
            entry.align = align;
            entry.size = Some(round_up(bits.div_ceil(8), align));
        };
        match ty {
            Type::Void => {
                entry.leaf_count = 0;
                entry.lane_count = 0;
                entry.unsupported = None;
            }
            Type::Function { .. } | Type::Opaque(_) => {}
            Type::Pointer => {
                scalar(layout.pointer_bits.into(), layout.pointer_align);
                entry.unsupported = None;
            }
            Type::Int(bits) => {
                scalar(bits.into(), layout.integer_align(bits.into()));
                if bits <= limits::INTEGER_BITS {
                    entry.unsupported = None;
                }
            }
            Type::Float { bits, .. } => {
                scalar(bits.into(), layout.float_align(bits.into()));
                if FloatType::with_bits(bits).is_some() {
                    entry.unsupported = None;
                }
            }
            Type::Vector { element, count } => {
                let bits = count.saturating_mul(self.scalar_bits(element).into());
                scalar(bits, layout.vector_align(bits));
                entry.lane_count = count;
                if count <= limits::LANES {
                    entry.unsupported = self.entry(element).unsupported;
                }
            }
            Type::Array { element, count } => {
                let element = self.entry(element);
                entry.size = element.size.map(|size| size.saturating_mul(count));
                entry.align = element.align;
                entry.leaf_count = element.leaf_count.saturating_mul(count);
                entry.lane_count = element.lane_count.saturating_mul(count);
                entry.depth = element.depth + 1;
                entry.unsupported = element.unsupported;
            }
            Type::Struct { fields, packed, .. } => {
                entry.size = Some(0);
                entry.align = if packed { 1 } else { layout.struct_align };
                entry.leaf_count = 0;
                entry.lane_count = 0;
                entry.unsupported = None;
                for field in fields.iter().map(|&field| self.entry(field)) {
                    let align = if packed { 1 } else { field.align };
                    let offset = round_up(entry.size.unwrap_or(0), align);
                    entry.field_offsets.push(offset);
                    entry.size = entry.size.and(field.size).map(|size| offset.saturating_add(size));
                    entry.align = entry.align.max(align);
                    entry.leaf_count = entry.leaf_count.saturating_add(field.leaf_count);
                    entry.lane_count = entry.lane_count.saturating_add(field.lane_count);
                    entry.depth = entry.depth.max(field.depth + 1);
                    entry.unsupported = entry.unsupported.or(field.unsupported);
                }
                entry.size = entry.size.map(|size| round_up(size, entry.align));
            }
        }
        entry
    }

    /// The bits of an integer, a pointer or a float, or of one lane of a vector. Zero for any other type.
    pub fn scalar_bits(&self, id: TypeId) -> u32 {
        match self[id] {
            Type::Float { bits, .. } => bits,
            Type::Vector { element, .. } => self.scalar_bits(element),
            _ => self.bits(id).unwrap_or(0),
        }
    }

    /// The width of an integer or a pointer.
    pub fn bits(&self, id: TypeId) -> Option<u32> {
        match self[id] {
            Type::Int(bits) => Some(bits),
            Type::Pointer => Some(self.data_layout.pointer_bits),
            _ => None,
        }
    }

    /// What a graph calls the type, if it is one leaf that we support.
    pub fn value_type(&self, id: TypeId) -> Option<ValueType> {
        match self[id] {
            Type::Int(bits) => Some(ValueType::Int(bits)),
            Type::Pointer => Some(ValueType::Int(self.data_layout.pointer_bits)),
            Type::Float { bits, .. } => FloatType::with_bits(bits).map(ValueType::Float),
            Type::Vector { element, count } if self.unsupported_part(id).is_none() => {
                Some(self.value_type(element)?.with_lanes(count as u32))
            }
            _ => None,
        }
    }

    /// The type of a vector's lanes. Any other type is its own.
    pub fn scalar_type(&self, id: TypeId) -> TypeId {
        if let Type::Vector { element, .. } = self[id] { element } else { id }
    }

    /// How many lanes it has, if it is a vector.
    pub fn lanes(&self, id: TypeId) -> Option<u64> {
        if let Type::Vector { count, .. } = self[id] { Some(count) } else { None }
    }

    /// A vector of `element` with as many lanes as `model` has, or `element` itself if `model` is no vector.
    pub fn shaped_like(&mut self, model: TypeId, element: TypeId) -> TypeId {
        match self.lanes(model) {
            Some(count) => self.intern(Type::Vector { element, count }),
            None => element,
        }
    }

    /// The bytes from one element of an array to the next, if the type has a layout.
    pub fn size(&self, id: TypeId) -> Option<u64> {
        self.entry(id).size
    }

    pub fn align(&self, id: TypeId) -> u32 {
        self.entry(id).align
    }

    /// The type and byte offset of a field or an element.
    pub fn member(&self, id: TypeId, index: u64) -> Option<(TypeId, u64)> {
        match &self[id] {
            Type::Struct { fields, .. } if index < fields.len() as u64 => {
                Some((fields[index as usize], self.entry(id).field_offsets[index as usize]))
            }
            &Type::Array { element, count } if index < count => {
                Some((element, self.size(element)?.saturating_mul(index)))
            }
            _ => None,
        }
    }

    pub fn leaf_count(&self, id: TypeId) -> u64 {
        self.entry(id).leaf_count
    }

    /// How many numbers a value holds: one for each lane of each leaf.
    pub fn lane_count(&self, id: TypeId) -> u64 {
        self.entry(id).lane_count
    }

    /// Which of an aggregate's leaves belong to one of its members.
    pub fn member_leaves(&self, id: TypeId, index: u64) -> Range<u32> {
        let (before, member) = match &self[id] {
            Type::Struct { fields, .. } => {
                (fields[..index as usize].iter().map(|&field| self.leaf_count(field)).sum(), fields[index as usize])
            }
            &Type::Array { element, .. } => (self.leaf_count(element) * index, element),
            _ => (0, id),
        };
        before as u32..(before + self.leaf_count(member)) as u32
    }

    /// The leaves of a value, in order: none for `void`, and one for a scalar or a vector.
    pub fn leaves(&self, id: TypeId) -> smallvec::SmallVec<[Leaf; 2]> {
        let mut leaves = smallvec::SmallVec::new();
        self.visit_leaves(id, 0, &mut |leaf| leaves.push(leaf));
        leaves
    }

    fn visit_leaves(&self, id: TypeId, offset: u32, visit: &mut impl FnMut(Leaf)) {
        if let Some(ty) = self.value_type(id) {
            visit(Leaf { ty, offset, align: self.align(id) });
        } else if self.leaf_count(id) > 0 {
            for (member, inner) in (0..).map_while(|index| self.member(id, index)) {
                self.visit_leaves(member, offset + inner as u32, visit);
            }
        }
    }

    /// How many aggregates deep the type is.
    pub fn depth(&self, id: TypeId) -> u32 {
        self.entry(id).depth
    }

    /// The part, such as a `half` or an over-wide integer, that keeps a value from having this type.
    pub fn unsupported_part(&self, id: TypeId) -> Option<TypeId> {
        self.entry(id).unsupported
    }

    /// The type as LLVM writes it.
    pub fn text(&self, id: TypeId) -> String {
        let list = |ids: &[TypeId]| ids.iter().map(|&id| self.text(id)).collect::<Vec<_>>().join(", ");
        match &self[id] {
            Type::Void => "void".into(),
            Type::Int(bits) => format!("i{bits}"),
            Type::Pointer => "ptr".into(),
            Type::Array { element, count } => format!("[{count} x {}]", self.text(*element)),
            Type::Struct { name: Some(name), .. } => format!("%{name}"),
            Type::Struct { fields, packed: false, .. } => format!("{{ {} }}", list(fields)),
            Type::Struct { fields, .. } => format!("<{{ {} }}>", list(fields)),
            Type::Float { name, .. } => (*name).into(),
            Type::Vector { element, count } => format!("<{count} x {}>", self.text(*element)),
            Type::Function { result, parameters, variadic } => {
                let dots = if *variadic { ", ..." } else { "" };
                format!("{} ({}{dots})", self.text(*result), list(parameters))
            }
            Type::Opaque(name) => name.to_string(),
        }
    }
}

fn round_up(size: u64, align: u32) -> u64 {
    size.checked_next_multiple_of(align.into()).unwrap_or(u64::MAX)
}
