//! A function that is given as a DAG. That allows graphs which the builder would never make.
//!
//! `Register:i32 %N` is the N-th word argument. Each `FrameIndex` is a slot of `SLOT_BYTES` bytes, aligned as the stack is.

use super::fixed_slot;
use crate::dag::{self, Dag, Detail, MemOperand, NodeId, Op, SDValue, Sort, Type};
use crate::machine::{BlockId, ObjectKind, PhysReg, Reg, VReg, inst, pseudo};
use crate::phases::context::{Context, explain};
use crate::support::error::{Error, Result};
use crate::target::{ArgumentShape, CallingConvention, WordLocation};
use crate::trace::Kind;

const MOST_ARGUMENTS: u32 = 64;
const MOST_SLOTS: i32 = 64;
const SLOT_BYTES: u32 = 256;

pub fn build(cx: &mut Context, source: &str) -> Result<()> {
    let mut dag = Dag::empty(cx.function.machine, cx.recorder.is_on || cx.recorder.verifies);
    dag::read(source, &|name| cx.target.op_named(name), &mut dag)?;
    let convention = cx.target.family().convention;
    for id in dag.ids() {
        check(&dag, id, convention)
            .map_err(|fault| Error::at(dag[id].origin.span, format!("{} {fault}", dag.operand_text(id.value()))))?;
    }
    if ![convention.ret(), convention.tail_call(), Op::Trap].contains(&dag.op(dag.root())) {
        let error = Error::at(
            dag[dag.root()].origin.span,
            format!("the last line is the root, and must be `{}`", convention.ret()),
        );
        return Err(error.with_hint("a DAG is compiled as a whole function of one block"));
    }
    cx.dag = dag;
    let slots = cx
        .dag
        .ids()
        .filter_map(|id| if let Detail::Slot(slot) = cx.dag[id].detail { Some(slot.index.0 + 1) } else { None });
    for _ in 0..slots.max().unwrap_or(0) {
        cx.function.frame.add(SLOT_BYTES, cx.function.machine.stack_align, ObjectKind::Local);
    }
    cx.dag.keep_dead_nodes();
    fetch_arguments(cx, convention);
    explain!(
        cx,
        "The source is a graph already, of {count} nodes. Its last line, {root}, is the root.",
        count = cx.dag.node_count(),
        root = cx.dag.root()
    );
    cx.finish(Kind::Start);
    Ok(())
}

fn fetch_arguments(cx: &mut Context, convention: &dyn CallingConvention) {
    let number = |id: NodeId| match cx
        .dag
        .as_op::<2>(id.value(), Op::CopyFromReg)
        .and_then(|[_, register]| cx.dag.as_register(register))
    {
        Some(Reg::Virtual(VReg(number))) => Some((id, number)),
        _ => None,
    };
    let reads: Vec<(NodeId, u32)> = cx.dag.ids().filter_map(number).collect();
    let words = reads.iter().map(|(_, number)| number + 1).max().unwrap_or(0);
    let placed = convention.assign_arguments(&[ArgumentShape { words, align: 4 }]);
    cx.function.vreg_count = words;
    let copy = |(&register, number): (&PhysReg, u32)| inst!(pseudo::COPY, VReg(number), register);
    cx.append_code(BlockId::ENTRY, placed.arguments[0].registers.iter().zip(0..).map(copy).collect());
    for (id, number) in reads {
        if let (WordLocation::Stack(offset), true) = (placed.arguments[0].word(number), cx.dag.contains(id)) {
            let address = cx.dag.frame_index(fixed_slot(cx.function, offset as i32));
            let (value, chain) = cx.dag.load(Type::WORD, cx.dag[id].operands[0], address, MemOperand::new(32, 4));
            cx.dag.replace_all_uses_of_value_with(id.value(), value);
            cx.dag.replace_all_uses_of_value_with(id.result(1), chain);
        }
    }
    cx.dag.keep_dead_nodes();
}

/// The verifier has passed the graph. This is what a whole function must be besides.
fn check(dag: &Dag, id: NodeId, convention: &dyn CallingConvention) -> std::result::Result<(), String> {
    let node = &dag[id];
    let Some(signature) = node.signature() else {
        return Err("is an instruction, and a DAG is compiled only from before selection".into());
    };
    let is_argument_register = |register: PhysReg| convention.argument_registers().contains(&register);
    let (is_call, is_exit) =
        (node.op == convention.call(), [convention.ret(), convention.tail_call()].contains(&node.op));
    let glued_to = dag.glued_operand(id).map(|above| dag[above].op);
    let fault = match (node.op, &node.detail) {
        (Op::BasicBlock | Op::TargetJumpTable, _) => {
            "names another block, and a DAG is compiled as a function of one block"
        }
        (Op::TargetFrameIndex, _) => "belongs after selection; write `FrameIndex`",
        (_, Detail::Slot(slot)) if !(0..MOST_SLOTS).contains(&slot.index.0) => "must have a number from 0 to 63",
        (_, Detail::Register(Reg::Virtual(VReg(number)))) if *number >= MOST_ARGUMENTS => {
            "must be an argument from %0 to %63"
        }
        (_, Detail::Register(Reg::Physical(register))) if !is_argument_register(*register) => {
            let [first, .., last] = convention.argument_registers() else { unreachable!("there are several") };
            let name = |register: &PhysReg| dag.machine.registers.dump_name(Reg::Physical(*register));
            return Err(format!("must be one of {} to {}", name(first), name(last)));
        }
        (Op::Udiv | Op::Sdiv | Op::Urem | Op::Srem | Op::Udivrem | Op::Sdivrem, _) if node.types[0].width() > 64 => {
            "divides more than 64 bits, which takes a loop and so more than one block"
        }
        (Op::Vaarg | Op::DynamicStackalloc, _) if !is_alignment(&dag[node.operands[2]].detail) => {
            "needs an alignment that is 0 or a power of two up to 2^29"
        }
        (Op::CallseqStart | Op::CallseqEnd, _) if !node.operands[1..3].iter().all(|bytes| dag.is_zero(*bytes)) => {
            "passes arguments on the stack, which a DAG cannot do"
        }
        (Op::CopyFromReg, _)
            if is_physical(dag, node.operands[1]) != matches!(glued_to, Some(Op::CallseqEnd | Op::CopyFromReg)) =>
        {
            "must read an argument such as %0, or a physical register by glue to the end of a call"
        }
        (Op::CopyToReg, _)
            if !is_physical(dag, node.operands[1]) || node.types.len() < 2 || !dag.is_used(id.result(1)) =>
        {
            "must write a physical register, and be glued to the call or the return that reads it"
        }
        _ if is_exit && dag.root().node != id => "leaves the function, so it must be the last line",
        _ if (is_call || is_exit) && !passes_what_it_lists(dag, id) => {
            "must list exactly the registers that are copied to just before it"
        }
        _ if glued_to.is_some_and(|above| !may_be_glued(dag, id, above, convention)) => "cannot be glued there",
        _ if dag.glued_operand(id).is_some_and(|above| !is_only_follower(dag, id, above)) => {
            "must take its chain from the node that it is glued to, and be the only one that does, since nothing \
             can run between them; chain any other access above the first glued node"
        }
        _ => "",
    };
    let is_in_register = |value: SDValue| {
        !dag[value].is_leaf() || matches!(dag.op(value), Op::Constant | Op::Undef | Op::FrameIndex | Op::GlobalAddress)
    };
    let mut values = signature
        .operands
        .iter()
        .zip(&node.operands)
        .filter(|((_, sort), _)| matches!(sort, Sort::T | Sort::U | Sort::Word));
    match values.find(|((name, _), value)| {
        !is_in_register(**value)
            && !matches!(
                (*name, dag.op(**value)),
                ("callee", Op::TargetGlobalAddress | Op::TargetExternalSymbol) | ("bytes" | "popped", _)
            )
    }) {
        _ if !fault.is_empty() => Err(fault.into()),
        Some(((name, _), value)) => Err(format!("cannot take a {} as its `{name}` operand", dag.op(*value))),
        None => Ok(()),
    }
}

fn is_alignment(detail: &Detail) -> bool {
    matches!(detail, Detail::Int(bytes) if bytes.count_ones() <= 1 && bytes.to_u32().is_some_and(|bytes| bytes <= 1 << 29))
}

fn is_physical(dag: &Dag, register: SDValue) -> bool {
    matches!(dag.as_register(register), Some(Reg::Physical(_)))
}

/// Glue joins only the parts of a call or a return, in their order.
fn may_be_glued(dag: &Dag, id: NodeId, above: Op, convention: &dyn CallingConvention) -> bool {
    match dag[id].op {
        Op::CallseqEnd => above == convention.call(),
        Op::CopyFromReg => {
            matches!(above, Op::CallseqEnd | Op::CopyFromReg) && dag.glued_operand(dag[id].operands[0].node).is_some()
        }
        Op::CallseqStart => false,
        _ => above == Op::CopyToReg,
    }
}

/// A node that came after `above` on the chain, and before `id`, would leave the scheduler no order at all.
fn is_only_follower(dag: &Dag, id: NodeId, above: NodeId) -> bool {
    let chain = dag[id].operands[0];
    chain.node == above && dag.has_one_use(chain)
}

fn passes_what_it_lists(dag: &Dag, id: NodeId) -> bool {
    let copies = std::iter::successors(dag.glued_operand(id), |copy| dag.glued_operand(*copy));
    let mut copied: Vec<Option<Reg>> =
        copies.map(|copy| dag[copy].operands.get(1).and_then(|register| dag.as_register(*register))).collect();
    let mut listed: Vec<Option<Reg>> =
        dag[id].operands.iter().map(|operand| dag.as_register(*operand)).filter(Option::is_some).collect();
    copied.sort_unstable();
    listed.sort_unstable();
    listed.dedup();
    copied == listed
}
