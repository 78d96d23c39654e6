//! What instructions and constant expressions share: flags, predicates, casts and `getelementptr` paths.

use super::Parser;
use crate::ir::{Cast, Flags, LayoutUse, Predicate, Type, TypeId};
use crate::support::error::{Error, Result, Span};
use crate::support::int::Int;

pub fn is_cast(word: &str) -> bool {
    matches!(word, "trunc" | "zext" | "sext" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" | "addrspacecast")
}

/// How far the indices of a `getelementptr` have led.
pub struct IndexPath {
    ty: TypeId,
    /// The first index steps over whole objects; each later one steps into a member.
    is_at_start: bool,
    pub offset: u32,
}

impl Parser<'_> {
    pub(super) fn flags(&mut self) -> Result<Flags> {
        let mut flags = Flags::default();
        loop {
            match self.text() {
                "nuw" => flags.nuw = true,
                "nsw" => flags.nsw = true,
                "exact" => flags.exact = true,
                "disjoint" => flags.disjoint = true,
                "inrange" => {
                    self.advance();
                    self.skip_parentheses()?;
                    continue;
                }
                "inbounds" | "nusw" | "nneg" | "samesign" => {}
                "fast" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "afn" | "reassoc" => {}
                _ => return Ok(flags),
            }
            self.advance();
        }
    }

    pub(super) fn predicate(&mut self) -> Result<Predicate> {
        let predicate = self.text().parse().map_err(|_| self.expected("a comparison such as `eq`, `ult` or `sgt`"))?;
        self.advance();
        Ok(predicate)
    }

    pub(super) fn check_comparable(&self, ty: TypeId, span: Span) -> Result<()> {
        if ty == TypeId::POINTER { Ok(()) } else { self.integer_bits(ty, span).map(drop) }
    }

    /// Reads the `to TYPE` of a cast. There is no `Cast` if the width stays the same.
    pub(super) fn cast_target(&mut self, opcode: &str, from: TypeId, start: Span) -> Result<(Option<Cast>, TypeId)> {
        self.expect("to")?;
        let to = self.value_type()?;
        let cast = match (opcode, &self.types[from], &self.types[to]) {
            ("trunc", Type::Int(from), Type::Int(to)) if from > to => Some(Cast::Trunc),
            ("zext", Type::Int(from), Type::Int(to)) if from < to => Some(Cast::ZExt),
            ("sext", Type::Int(from), Type::Int(to)) if from < to => Some(Cast::SExt),
            ("ptrtoint" | "ptrtoaddr", Type::Pointer, &Type::Int(to)) => Cast::between(32, to, Cast::ZExt),
            ("inttoptr", &Type::Int(from), Type::Pointer) => Cast::between(from, 32, Cast::ZExt),
            ("bitcast" | "addrspacecast", Type::Pointer, Type::Pointer) => None,
            ("bitcast", Type::Int(from), Type::Int(to)) if from == to => None,
            _ => {
                let from = self.types.text(from);
                let to = self.types.text(to);
                return Err(Error::at(self.span_from(start), format!("`{opcode}` cannot turn `{from}` into `{to}`")));
            }
        };
        if matches!(opcode, "ptrtoint" | "ptrtoaddr") {
            self.record(LayoutUse::PointerToInteger, self.span_from(start));
        }
        Ok((cast, to))
    }

    /// Reads the type that a `getelementptr` starts from.
    pub(super) fn start_path(&mut self) -> Result<IndexPath> {
        let start = self.span();
        let ty = self.any_type()?;
        self.use_layout_of(ty, self.span_from(start));
        Ok(IndexPath { ty, is_at_start: true, offset: 0 })
    }

    /// Follows one index. A `known` one is added to the offset; for any other, returns what to scale it by.
    pub(super) fn step_path(&mut self, path: &mut IndexPath, known: Option<&Int>, span: Span) -> Result<Option<u32>> {
        let is_first = path.is_at_start;
        path.is_at_start = false;
        path.ty = match self.types[path.ty] {
            _ if is_first => path.ty,
            Type::Array { element, .. } | Type::Vector { element, .. } => element,
            Type::Struct { .. } => {
                let index = known.ok_or_else(|| Error::at(span, "an index into a struct must be a constant"))?;
                let (field, offset) = self.member_at(path.ty, index.to_u32().map_or(u64::MAX, u64::from), span)?;
                path.ty = field;
                path.offset = path.offset.wrapping_add(offset as u32);
                return Ok(None);
            }
            _ => return Err(Error::at(span, format!("`{}` has no members to index", self.types.text(path.ty)))),
        };
        let scale = self.size_of(path.ty, span)? as u32;
        if let Some(index) = known {
            let distance = (index.sext(128).low_u128() as i128).saturating_mul(scale.into());
            if i32::try_from(distance).is_err() {
                self.record(LayoutUse::IntegerToPointer, span);
            }
            path.offset = path.offset.wrapping_add((index.sext(32).low_u128() as u32).wrapping_mul(scale));
        }
        Ok(if known.is_none() && scale != 0 { Some(scale) } else { None })
    }

    pub(super) fn member_at(&self, ty: TypeId, index: u64, span: Span) -> Result<(TypeId, u64)> {
        let missing = || Error::at(span, format!("`{}` has no member with this index", self.types.text(ty)));
        self.types.member(ty, index).ok_or_else(missing)
    }
}
