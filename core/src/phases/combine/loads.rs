//! Loads that are not needed, and loads that can do the work of their user.

use crate::dag::{Access, Extension, MemOperand, NodeId, Op, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, by_all, refuse, replace};
use crate::request::Phase;

pub static RULES: &[NativeRule] = &[UNUSED_LOAD, FORWARD_STORE_TO_LOAD, EXTENDING_LOAD, NARROW_LOAD];

const UNUSED_LOAD: NativeRule = NativeRule {
    name: "unused-load",
    explanation: "A load whose value nothing uses can go, unless it is volatile.",
    roots: &[Op::Load],
    needs: "a value that nothing uses",
    rewrite: unused_load,
};

fn unused_load(cx: &mut Context, id: NodeId) -> Rewrite {
    let load = (!cx.dag.is_used(id.value())).then(|| cx.dag.as_access(id))??;
    explain!(cx, "Nothing uses the value that {id} loads.", id);
    if load.memory.volatile {
        explain!(cx, "But it is volatile, so it must still happen.");
        return refuse();
    }
    by_all([id.value(), load.chain])
}

const FORWARD_STORE_TO_LOAD: NativeRule = NativeRule {
    name: "forward-store-to-load",
    explanation: "A load that directly follows a store of the same bytes would only read back the stored value.",
    roots: &[Op::Load],
    needs: "its chain to come straight from a store that covers the same bytes",
    rewrite: forward,
};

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
        return refuse();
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

const EXTENDING_LOAD: NativeRule = NativeRule {
    name: "extending-load",
    explanation: "A narrow load can fill the upper bits of its register itself.",
    roots: &[Op::ZeroExtend, Op::SignExtend, Op::AnyExtend],
    needs: "its operand to be a load that is not extended the other way",
    rewrite: extending_load,
};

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
    let mut replacement = Replacement::of(wide);
    replacement.revisit.extend(cx.dag.users(load.id).into_iter().chain([cut.node]));
    replacement.other_values.extend([(narrow, cut), (load.id.result(1), chain)]);
    replace(replacement)
}

const NARROW_LOAD: NativeRule = NativeRule {
    name: "narrow-load",
    explanation: "When only some bytes of a loaded value are used, loading just those saves the shift or the mask.",
    roots: &[Op::Truncate, Op::And, Op::SignExtendInreg, Op::Srl, Op::Sra],
    needs: "to take whole bytes of a load that nothing else uses",
    rewrite: narrow_load,
};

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
    if cx.phase == Phase::Combine2 && piece.align < piece.bytes() && !cx.allows_unaligned_access() {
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
    replace(reload(cx, &load, ty, offset, piece))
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

fn reload(cx: &mut Context, load: &Access, ty: Type, offset: u32, memory: MemOperand) -> Replacement {
    let address = cx.dag.offset(load.address, offset);
    let (value, chain) = cx.dag.load(ty, load.chain, address, memory);
    let mut replacement = Replacement::of(value);
    replacement.revisit.extend(cx.dag.users(load.id));
    replacement.other_values.push((load.id.result(1), chain));
    replacement
}
