//! Gives conditions and carries the type of a register, whatever the width of the values beside them.
//!
//! A node gets this treatment before any other, so the rest of the rules only ever meet booleans that are words.
//! Such a word is 0 or 1, which LLVM calls `ZeroOrOneBooleanContent`.

use super::bridges::get_promoted_integer;
use crate::dag::{Dag, Extension, NodeId, Op, Type};
use crate::phases::context::Context;
use crate::phases::native::{NativeRule, Rewrite, by, by_all};

pub static RULES: &[NativeRule] = &[PROMOTE_BOOLEAN, PROMOTE_CONDITION];

/// Whether one of these rules has work to do on the node.
pub fn has_illegal_boolean(dag: &Dag, id: NodeId) -> bool {
    let node = &dag[id];
    if PROMOTE_BOOLEAN.looks_at(node.op) {
        return node.types.last() != Some(&Type::WORD);
    }
    PROMOTE_CONDITION.looks_at(node.op) && dag.type_of(node.operands[condition_index(node.op)]) != Type::WORD
}

const PROMOTE_BOOLEAN: NativeRule = NativeRule {
    name: "promote-boolean",
    explanation: "A comparison or a carry gives its 0 or 1 in a whole register.",
    roots: &[
        Op::Setcc,
        Op::Uaddo,
        Op::Usubo,
        Op::Saddo,
        Op::Ssubo,
        Op::Umulo,
        Op::Smulo,
        Op::UaddoCarry,
        Op::UsuboCarry,
    ],
    needs: "",
    rewrite: promote_boolean,
};

fn promote_boolean(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let mut node = dag[id].clone();
    // The boolean is the last result.
    let last = node.types.len() - 1;
    let old_width = node.types[last].width();
    node.types[last] = Type::WORD;
    if matches!(node.op, Op::UaddoCarry | Op::UsuboCarry) {
        // The carry in has the type of the carry out.
        node.operands[2] = dag.resize(node.operands[2], 32, Extension::Zero);
    }
    let new = dag.intern(node);
    let mut results = dag.results(new);
    results[last] = dag.resize(results[last], old_width, Extension::Zero);
    by_all(results)
}

const PROMOTE_CONDITION: NativeRule = NativeRule {
    name: "promote-condition",
    explanation: "A condition is tested as a whole register, so the bits above it must be zero.",
    roots: &[Op::Select, Op::Brcond],
    needs: "",
    rewrite: promote_condition,
};

fn promote_condition(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let index = condition_index(dag[id].op);
    let mut operands = dag[id].operands.clone();
    let wide = get_promoted_integer(dag, operands[index], Extension::Zero);
    operands[index] = dag.truncate(wide, 32);
    by(dag.rebuild(id, &operands).value())
}

/// A branch has its chain first.
fn condition_index(op: Op) -> usize {
    if op == Op::Brcond { 1 } else { 0 }
}
