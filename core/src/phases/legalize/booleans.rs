//! Gives conditions and carries the type of a register, whatever the width of the values beside them.

use super::bridges::promoted;
use crate::dag::{Extension, NodeId, Op, Type};
use crate::phases::context::Context;
use crate::phases::native::{Rewrite, by, by_all, native_rules};

native_rules! { RULES:
    /// A comparison or a carry gives its 0 or 1 in a whole register.
    "promote-boolean" [Setcc, Uaddo, Usubo, Saddo, Ssubo, Umulo, Smulo, UaddoCarry, UsuboCarry] => boolean;
    /// A condition is tested as a whole register, so the bits above it must be zero.
    "promote-condition" [Select, Brcond] => condition;
}

fn boolean(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let mut node = dag[id].clone();
    let last = node.types.len() - 1;
    let width = Some(std::mem::replace(&mut node.types[last], Type::WORD).width()).filter(|width| *width != 32)?;
    if matches!(node.op, Op::UaddoCarry | Op::UsuboCarry) {
        node.operands[2] = dag.resize(node.operands[2], 32, Extension::Zero);
    }
    let new = dag.intern(node);
    let mut results = dag.results(new);
    results[last] = dag.resize(results[last], width, Extension::Zero);
    by_all(results)
}

fn condition(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let (mut operands, at) = (dag[id].operands.clone(), usize::from(dag[id].op == Op::Brcond));
    let condition = Some(operands[at]).filter(|condition| dag.width(*condition) != 32)?;
    let wide = promoted(dag, condition, Extension::Zero);
    operands[at] = dag.truncate(wide, 32);
    by(dag.rebuild(id, &operands).value())
}
