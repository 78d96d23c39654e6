//! Operations that become calls to the runtime library. The target's table of `Libcall`s names the functions.
//!
//! LLVM makes such a call with `TargetLowering::makeLibCall`.

use super::bridges::{build_pair, extension_of, get_expanded_integer};
use crate::dag::{Condition, Extension, NodeId, Op, SDValue, Type};
use crate::phases::calls;
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Rewrite, by, by_all};
use crate::target::Libcall;

pub static RULES: &[NativeRule] = &[CALL_LIBRARY, PRODUCT_FROM_LIBRARY];

/// An argument or a result of a call, with its lowest word first.
type Words = Vec<SDValue>;

pub fn makes_call(rule: &NativeRule) -> bool {
    RULES.iter().any(|caller| caller.name == rule.name)
}

const CALL_LIBRARY: NativeRule = NativeRule {
    name: "call-library",
    explanation: "The runtime library has a function for it. The call touches no memory, so its chain starts at the \
                  entry token and ends nowhere.",
    roots: &[
        Op::Udiv,
        Op::Sdiv,
        Op::Urem,
        Op::Srem,
        Op::Udivrem,
        Op::Sdivrem,
        Op::Mul,
        Op::Shl,
        Op::Srl,
        Op::Sra,
        Op::Ctlz,
        Op::CtlzZeroUndef,
    ],
    needs: "",
    rewrite: call_library,
};

fn call_library(cx: &mut Context, id: NodeId) -> Rewrite {
    let op = cx.dag[id].op;
    let libcall = cx.actions.libcall(op, cx.dag[id].types[0])?;
    let operands = cx.dag[id].operands.clone();
    let mut arguments = Vec::new();
    for &operand in &operands {
        if cx.dag.type_of(operand) == Type::WORD {
            arguments.push(vec![operand]);
        } else {
            arguments.push(get_expanded_integer(&mut cx.dag, operand).to_vec());
        }
    }
    let result_count = cx.dag[id].types.len();
    let mut results = Vec::new();
    for words in make_lib_call(cx, libcall, arguments, result_count) {
        match words[..] {
            [low, high] => results.push(build_pair(&mut cx.dag, low, high)),
            _ => results.push(words[0]),
        }
    }
    if op == Op::Ctlz {
        return by(define_count_for_zero(cx, operands[0], results[0]));
    }
    by_all(results)
}

/// `ctlz` gives 32 for zero, and the library's count is undefined there.
fn define_count_for_zero(cx: &mut Context, value: SDValue, count: SDValue) -> SDValue {
    let is_never_zero = cx.dag.known_bits(value).ones != 0;
    if is_never_zero {
        return count;
    }
    explain!(cx, "That function does not promise an answer for zero, so a select gives 32 for it.");
    let is_zero = cx.dag.compare_with(value, Condition::Eq, 0);
    let all_bits = cx.dag.word(32);
    cx.dag.select(is_zero, all_bits, count)
}

const PRODUCT_FROM_LIBRARY: NativeRule = NativeRule {
    name: "product-from-library",
    explanation: "The library's 64-bit multiplication gives both halves of a product of two words.",
    roots: &[Op::UmulLohi, Op::SmulLohi],
    needs: "",
    rewrite: product_from_library,
};

fn product_from_library(cx: &mut Context, id: NodeId) -> Rewrite {
    let libcall = cx.actions.libcall(Op::Mul, Type::Int(64))?;
    let extension = if cx.dag[id].op == Op::SmulLohi { Extension::Sign } else { Extension::Zero };
    let mut factors = Vec::new();
    for factor in cx.dag.operands::<2>(id) {
        factors.push(vec![factor, extension_of(&mut cx.dag, factor, extension)]);
    }
    by_all(make_lib_call(cx, libcall, factors, 1).concat())
}

/// Gives `result_count` results of the function's type.
fn make_lib_call(cx: &mut Context, libcall: &Libcall, arguments: Vec<Words>, result_count: usize) -> Vec<Words> {
    explain!(cx, "It calls `{name}`.", name = libcall.name);
    let mut argument_words = Vec::new();
    for argument in arguments {
        argument_words.extend(calls::in_memory_order(cx, argument));
    }
    let words_per_result = libcall.ty.width() as usize / 32;
    let word_count = (libcall.skipped_results + result_count) * words_per_result;
    let entry = cx.dag.entry();
    let (_, result_words) = calls::library(cx, entry, libcall.name, &argument_words, word_count as u32);

    let wanted = result_words.chunks(words_per_result).skip(libcall.skipped_results);
    wanted.map(|result| calls::in_memory_order(cx, result.to_vec())).collect()
}
