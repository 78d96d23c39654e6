//! Takes addresses apart, to tell whether two accesses can touch the same bytes.
//!
//! LLVM does this with `BaseIndexOffset`. Like it, we know nothing of two different pointers.

use super::{Access, Dag, Detail, NodeFlags, Op, SDValue};

/// An address as a base plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BaseOffset {
    pub base: SDValue,
    pub offset: i32,
}

impl Dag {
    /// The operands of an `add`, or of an `or` that acts as one because no bit is set in both.
    pub fn as_sum(&self, value: SDValue) -> Option<[SDValue; 2]> {
        let is_disjoint = |[left, right]: &[SDValue; 2]| {
            self[value].flags.contains(NodeFlags::DISJOINT)
                || self.known_bits(*left).is_disjoint_from(self.known_bits(*right))
        };
        self.as_op(value, Op::Add).or_else(|| self.as_op(value, Op::Or).filter(is_disjoint))
    }

    /// A word that is another plus or minus a constant. LLVM's `isBaseWithConstantOffset`.
    pub fn as_base_with_offset(&self, value: SDValue) -> Option<BaseOffset> {
        let constant = self.as_signed(*self[value].operands.get(1)?)? as i32;
        match self.as_op(value, Op::Sub) {
            Some([base, _]) => Some(BaseOffset { base, offset: constant.wrapping_neg() }),
            None => self.as_sum(value).map(|[base, _]| BaseOffset { base, offset: constant }),
        }
    }

    /// The address that an indexed access gives back.
    fn as_updated_address(&self, value: SDValue) -> Option<BaseOffset> {
        let node = &self[value];
        let [base, offset] = *node
            .operands
            .last_chunk()
            .filter(|_| node.is_indexed() && value.result as usize + 2 == node.types.len())?;
        Some(BaseOffset { base, offset: self.as_signed(offset)? as i32 })
    }

    /// Whether one of the value's first few users is a load or a store at that address.
    pub fn is_address(&self, value: SDValue) -> bool {
        self.uses(value.node)
            .iter()
            .take(8)
            .any(|at| self.as_access(at.user).is_some_and(|access| access.address == value))
    }

    pub fn base_and_offset(&self, address: SDValue) -> BaseOffset {
        let mut place = BaseOffset { base: address, offset: 0 };
        for _ in 1..super::SEARCH_DEPTH {
            let Some(inner) = self.as_updated_address(place.base).or_else(|| self.as_base_with_offset(place.base))
            else {
                break;
            };
            place = BaseOffset { offset: inner.offset.wrapping_add(place.offset), ..inner };
        }
        place
    }

    /// How many bytes `second` lies past `first`, if that is the same on every run.
    pub fn distance(&self, first: SDValue, second: SDValue) -> Option<i64> {
        self.between(self.base_and_offset(first), self.base_and_offset(second))
    }

    fn between(&self, first: BaseOffset, second: BaseOffset) -> Option<i64> {
        let between_bases = match (&self[first.base].detail, &self[second.base].detail) {
            _ if first.base == second.base => 0,
            (Detail::Slot(a), Detail::Slot(b)) => b.fixed_offset? - a.fixed_offset?,
            (Detail::Symbol(a), Detail::Symbol(b)) if a.name == b.name => b.offset.wrapping_sub(a.offset),
            _ => return None,
        };
        Some(between_bases.wrapping_add(second.offset).wrapping_sub(first.offset).into())
    }

    pub fn may_alias(&self, first: &Access, second: &Access) -> bool {
        let places = [first, second].map(|access| self.base_and_offset(access.address));
        if let Some(distance) = self.between(places[0], places[1]) {
            return distance < first.memory.bytes().into() && -distance < second.memory.bytes().into();
        }
        match (&self[places[0].base].detail, &self[places[1].base].detail) {
            (Detail::Symbol(a), Detail::Symbol(b)) => a.is_alias || b.is_alias,
            (Detail::Slot(_) | Detail::Symbol(_), Detail::Slot(_) | Detail::Symbol(_)) => false,
            _ => true,
        }
    }

    /// If `outer` touches every byte that `inner` does, how far into it `inner` starts.
    pub fn offset_within(&self, outer: &Access, inner: &Access) -> Option<u32> {
        let start = u32::try_from(self.distance(outer.address, inner.address)?).ok()?;
        (start + inner.memory.bytes() <= outer.memory.bytes()).then_some(start)
    }
}
