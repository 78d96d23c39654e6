//! Operations that become calls to the runtime library, by the Arm run-time ABI.

use super::bridges::{filling, halves, joined};
use crate::dag::{Condition, Extension, NodeId, Op, SDValue};
use crate::phases::calls;
use crate::phases::context::{Context, explain};
use crate::phases::native::{Rewrite, by, by_all, native_rules};
use crate::target::Action;

native_rules! { RULES:
    /// The runtime library has a function for it. The call touches no memory, so its chain starts at the
    /// entry token and ends nowhere.
    "call-library" [Udiv, Sdiv, Urem, Srem, Udivrem, Sdivrem, Mul, Shl, Srl, Sra, Ctlz] => call_library;
    /// The library's 64-bit multiplication gives both halves of a product of two words.
    "product-from-library" [UmulLohi, SmulLohi] => product;
}

fn call_library(cx: &mut Context, id: NodeId) -> Rewrite {
    let (op, width) = (cx.dag[id].op, cx.dag.width(id.value()));
    let operands = cx.dag[id].operands.clone();
    if op == Op::Ctlz {
        return count_leading_zeros(cx, operands[0]);
    }
    let arguments = operands
        .into_iter()
        .map(|operand| if cx.dag.width(operand) == 32 { vec![operand] } else { halves(&mut cx.dag, operand).into() });
    // A division's function gives the quotient, and then the remainder.
    let skipped = usize::from(matches!(op, Op::Urem | Op::Srem));
    let arguments = arguments.collect();
    let results = call(cx, op, width, arguments, skipped + cx.dag[id].types.len())?;
    by_all(
        results[skipped..]
            .iter()
            .map(|words| if let [low, high] = words[..] { joined(&mut cx.dag, low, high) } else { words[0] }),
    )
}

/// The library's count is undefined for zero.
fn count_leading_zeros(cx: &mut Context, value: SDValue) -> Rewrite {
    let counted = call(cx, Op::Ctlz, 32, vec![vec![value]], 1)?[0][0];
    if cx.dag.known_bits(value).ones != 0 {
        return by(counted);
    }
    explain!(cx, "That function does not promise an answer for zero, so a select gives 32 for it.");
    let (is_zero, all) = (cx.dag.compare_with(value, Condition::Eq, 0), cx.dag.word(32));
    by(cx.dag.select(is_zero, all, counted))
}

fn product(cx: &mut Context, id: NodeId) -> Rewrite {
    let extension = if cx.dag[id].op == Op::SmulLohi { Extension::Sign } else { Extension::Zero };
    let factors = cx.dag.operands::<2>(id).map(|factor| vec![factor, filling(&mut cx.dag, factor, extension)]);
    by_all(call(cx, Op::Mul, 64, factors.into(), 1)?.concat())
}

/// Each argument and each result is a list of words, the lowest first.
fn call(
    cx: &mut Context,
    op: Op,
    width: u32,
    arguments: Vec<Vec<SDValue>>,
    results: usize,
) -> Option<Vec<Vec<SDValue>>> {
    let Action::LibCall(name) = cx.action(op, width) else { return None };
    explain!(cx, "It calls `{name}`.", name);
    let arguments: Vec<SDValue> = arguments.into_iter().flat_map(|words| calls::in_memory_order(cx, words)).collect();
    let entry = cx.dag.entry();
    let (_, words) = calls::library(cx, entry, name, &arguments, results as u32 * width / 32);
    Some(words.chunks(width as usize / 32).map(|words| calls::in_memory_order(cx, words.into())).collect())
}
