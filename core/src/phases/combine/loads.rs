//! Loads that are not needed, and loads that can do the work of their user.

use crate::dag::{Access, Extension, MemOperand, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{Rewrite, by, by_all, native_rules};
use crate::request::Phase;

native_rules! { RULES:
    /// A load whose value nothing uses can go, unless it is volatile.
    "unused-load" [Load]
        needs "a value that nothing uses" => unused_load;
    /// A load that directly follows a store of the same bytes would only read back the stored value.
    "forward-store-to-load" [Load]
        needs "its chain to come straight from a store that covers the same bytes" => forward;
    /// A narrow load can fill the upper bits of its register itself.
    "extending-load" [ZeroExtend, SignExtend, AnyExtend]
        needs "its operand to be a load that is not extended the other way" => extending_load;
    /// When only some bytes of a loaded value are used, loading just those saves the shift or the mask.
    "narrow-load" [Truncate, And, SignExtendInreg, Srl, Sra]
        needs "to take whole bytes of a load that nothing else uses" => narrow_load;
}

fn unused_load(cx: &mut Context, id: NodeId) -> Rewrite {
    let load = (!cx.dag.is_used(id.value())).then(|| cx.dag.as_access(id))??;
    explain!(cx, "Nothing uses the value that {id} loads.", id);
    if load.memory.volatile {
        explain!(cx, "But it is volatile, so it must still happen.");
        return cx.refuse(id);
    }
    by_all([id.value(), load.chain])
}

fn forward(cx: &mut Context, id: NodeId) -> Rewrite {
    let load = cx.dag.as_access(id)?;
    let store = cx.dag.as_access(load.chain.node)?;
    let (stored, offset) = (store.stored?, cx.dag.offset_within(&store, &load)?);
    let whole_bytes = (store.memory.width | load.memory.width) % 8 == 0;
    if !whole_bytes && store.memory.width != load.memory.width {
        return None;
    }
    explain!(cx, "{id} reads bytes that {store}, just before it on the chain, has written.", id, store = store.id);
    if load.memory.volatile || store.memory.volatile {
        explain!(cx, "But one of them is volatile, so the memory must really be read.");
        return cx.refuse(id);
    }
    let bytes_below = bytes_below(cx, &store.memory, offset, load.memory.bytes());
    let dag = &mut cx.dag;
    let shifted = dag.shift(Op::Srl, stored, 8 * bytes_below);
    let resized = dag.resize(shifted, dag.width(id.value()), Extension::Any);
    by_all([dag.extend_in_place(resized, load.memory.width, load.memory.extension), load.chain])
}

/// Turns where a piece starts in memory into how many less significant bytes there are, or the reverse.
fn bytes_below(cx: &Context, whole: &MemOperand, offset: u32, bytes: u32) -> u32 {
    if cx.target.is_big_endian() { whole.bytes() - bytes - offset } else { offset }
}

fn extending_load(cx: &mut Context, id: NodeId) -> Rewrite {
    let ([narrow], ty) = (cx.dag.operands(id), cx.dag[id].types[0]);
    let load = cx.dag.as_load(narrow)?;
    let extension = match (Extension::of(cx.dag[id].op)?, load.memory.extension) {
        (outer, Extension::Any) if load.memory.width == cx.dag.width(narrow) => outer,
        (Extension::Any, inner) | (Extension::Sign, inner @ Extension::Zero) => inner,
        (outer, inner) if outer == inner => outer,
        _ => return None,
    };
    explain!(cx, "{id} only extends what {load} loads.", id, load = load.id);
    let (wide, chain) = cx.dag.load(ty, load.chain, load.address, MemOperand { extension, ..load.memory });
    // Other users of the narrow value take it from the new load, so that memory is still read once.
    let cut = cx.dag.truncate(wide, cx.dag.width(narrow));
    cx.revisit.extend(cx.dag.users(load.id).into_iter().chain([cut.node]));
    cx.also_replace.extend([(narrow, cut), (load.id.result(1), chain)]);
    by(wide)
}

fn narrow_load(cx: &mut Context, id: NodeId) -> Rewrite {
    let (load, field) = field_of_load(cx, id)?;
    let (memory, ty) = (&load.memory, cx.dag[id].types[0]);
    // A volatile load may change its extension, but not which bytes it reads.
    let is_whole = field.lowest == 0 && field.width == memory.width;
    let is_piece = matches!(field.width, 8 | 16 | 32) && (field.lowest | memory.width) % 8 == 0 && !memory.volatile;
    let gains = !is_whole || field.extension != memory.extension || ty != cx.dag[load.id].types[0];
    if field.lowest + field.width > memory.width || !(is_whole || is_piece) || !gains {
        return None;
    }
    let offset = if is_whole { 0 } else { bytes_below(cx, memory, field.lowest / 8, field.width / 8) };
    let piece = memory.piece(offset, field.width, field.extension);
    if cx.recorder.phase == Phase::Combine2 && piece.align < piece.bytes() && !cx.target.allows_unaligned_access() {
        return None;
    }
    explain!(
        cx,
        "{id} needs only {width} bits of what {load} loads, from byte {offset} on.",
        id,
        width = field.width,
        load = load.id,
        offset
    );
    by(reload(cx, &load, ty, offset, piece))
}

/// Some bits of a value, moved to the bottom and extended.
struct Field {
    lowest: u32,
    width: u32,
    extension: Extension,
}

/// The load of which the node takes one field, if nothing else uses its value.
fn field_of_load(cx: &Context, id: NodeId) -> Option<(Access, Field)> {
    let (dag, node) = (&cx.dag, &cx.dag[id]);
    let (mut source, width) = (node.operands[0], node.types[0].width());
    let mut field = match node.op {
        Op::Truncate => Field { lowest: 0, width, extension: Extension::Any },
        Op::SignExtendInreg => {
            Field { lowest: 0, width: dag.named_width(node.operands[1]), extension: Extension::Sign }
        }
        Op::And => {
            let mask =
                dag.as_constant(node.operands[1]).filter(|mask| mask.count_ones() + mask.leading_zeros() == width)?;
            Field { lowest: 0, width: mask.count_ones(), extension: Extension::Zero }
        }
        _ => {
            let (lowest, memory) = (dag.as_unsigned(node.operands[1])?, dag[source].memory()?);
            let extension = if node.op == Op::Srl { Extension::Zero } else { Extension::Sign };
            let fills_alike = memory.width == width || memory.extension == extension;
            Field { lowest, width: memory.width.checked_sub(lowest).filter(|_| fills_alike)?, extension }
        }
    };
    if let Some([inner, amount]) = dag.as_op(source, Op::Srl).filter(|_| field.lowest == 0 && dag.has_one_use(source)) {
        (source, field.lowest) = (inner, dag.as_unsigned(amount).filter(|amount| *amount < dag.width(inner))?);
    }
    Some((dag.as_load(source).filter(|_| dag.has_one_use(source))?, field))
}

fn reload(cx: &mut Context, load: &Access, ty: Type, offset: u32, memory: MemOperand) -> SDValue {
    let address = cx.dag.offset(load.address, offset);
    let (value, chain) = cx.dag.load(ty, load.chain, address, memory);
    cx.revisit.extend(cx.dag.users(load.id));
    cx.also_replace.push((load.id.result(1), chain));
    value
}
