//! What a graph that is given as text must be, besides passing the verifier, to be compiled as a whole function.

use crate::dag::{Dag, Detail, NodeId, Op, SDValue, Signature, Sort, Type};
use crate::machine::{PhysReg, Reg, VReg};
use crate::target::CallingConvention;

const MOST_ARGUMENTS: u32 = 64;
const MOST_SLOTS: i32 = 64;

/// What is wrong with a node, as the rest of a sentence that starts with its name.
pub fn fault(dag: &Dag, id: NodeId, convention: &dyn CallingConvention) -> Option<String> {
    let Some(signature) = dag[id].signature() else {
        return Some("is an instruction, and a DAG is compiled only from before selection".into());
    };
    if let Some(Reg::Physical(register)) = dag.as_register(id.value())
        && let registers @ [first, .., last] = convention.argument_registers()
        && !registers.contains(&register)
    {
        let name = |register: &PhysReg| dag.machine.registers.dump_name(Reg::Physical(*register));
        return Some(format!("must be one of {} to {}", name(first), name(last)));
    }
    let fault = fault_of_the_node(dag, id).or_else(|| fault_of_its_place(dag, id, convention));
    fault.map(str::to_owned).or_else(|| fault_of_an_operand(dag, id, signature))
}

fn fault_of_the_node(dag: &Dag, id: NodeId) -> Option<&'static str> {
    let node = &dag[id];
    Some(match (node.op, &node.detail) {
        (Op::BasicBlock | Op::TargetJumpTable, _) => {
            "names another block, and a DAG is compiled as a function of one block"
        }
        (Op::Inlineasm, _) => "needs its constraints, which only IR can give",
        (Op::Returnaddr | Op::Frameaddr, _) if !dag.is_zero(node.operands[0]) => "must have the depth 0",
        (_, Detail::Memory(memory)) if memory.ordering.is_some() && is_promoted_update(dag, id, memory.width) => {
            "must have the type that it has in memory"
        }
        (Op::TargetFrameIndex, _) => "belongs after selection; write `FrameIndex`",
        (_, Detail::Slot(slot)) if !(0..MOST_SLOTS).contains(&slot.index.0) => "must have a number from 0 to 63",
        (_, Detail::Register(Reg::Virtual(VReg(number)))) if *number >= MOST_ARGUMENTS => {
            "must be an argument from %0 to %63"
        }
        (Op::Udiv | Op::Sdiv | Op::Urem | Op::Srem | Op::Udivrem | Op::Sdivrem, _)
            if node.types[0].scalar_size_in_bits() > 64 =>
        {
            "divides more than 64 bits, which takes a loop and so more than one block"
        }
        (Op::Vaarg | Op::DynamicStackalloc, _) if !is_alignment(&dag[node.operands[2]].detail) => {
            "needs an alignment that is 0 or a power of two up to 2^29"
        }
        (Op::CallseqStart | Op::CallseqEnd, _) if !node.operands[1..3].iter().all(|bytes| dag.is_zero(*bytes)) => {
            "passes arguments on the stack, which a DAG cannot do"
        }
        _ => return None,
    })
}

/// Calls and returns are made of several nodes, which must be glued as the builder would glue them.
fn fault_of_its_place(dag: &Dag, id: NodeId, convention: &dyn CallingConvention) -> Option<&'static str> {
    let node = &dag[id];
    let is_call = node.op == convention.call();
    let is_exit = node.op == convention.ret() || node.op == convention.tail_call();
    let above = dag.glued_operand(id);
    let follows_call = above.is_some_and(|above| matches!(dag[above].op, Op::CallseqEnd | Op::CopyFromReg));
    let is_glued_below = node.types.len() >= 2 && dag.is_used(id.result(1));

    if node.op == Op::CopyFromReg && is_physical(dag, node.operands[1]) != follows_call {
        Some("must read an argument such as %0, or a physical register by glue to the end of a call")
    } else if node.op == Op::CopyToReg && !(is_physical(dag, node.operands[1]) && is_glued_below) {
        Some("must write a physical register, and be glued to the call or the return that reads it")
    } else if is_exit && dag.root().node != id {
        Some("leaves the function, so it must be the last line")
    } else if (is_call || is_exit) && !passes_what_it_lists(dag, id) {
        Some("must list exactly the registers that are copied to just before it")
    } else if above.is_some_and(|above| !may_be_glued(dag, id, dag[above].op, convention)) {
        Some("cannot be glued there")
    } else if above.is_some_and(|above| !is_only_follower(dag, id, above)) {
        Some(
            "must take its chain from the node that it is glued to, and be the only one that does, since nothing \
             can run between them; chain any other access above the first glued node",
        )
    } else {
        None
    }
}

/// An operand that holds a number must be something that a register can be given.
fn fault_of_an_operand(dag: &Dag, id: NodeId, signature: Signature) -> Option<String> {
    for (&(name, sort), &value) in signature.operands.iter().zip(&dag[id].operands) {
        let op = dag.op(value);
        let is_number = matches!(sort, Sort::T | Sort::U | Sort::Word);
        let fits_a_register = !dag[value].is_leaf()
            || matches!(op, Op::Constant | Op::ConstantFp | Op::Undef | Op::FrameIndex | Op::GlobalAddress);
        let needs_no_register = matches!(
            (name, op),
            ("callee", Op::TargetGlobalAddress | Op::TargetExternalSymbol)
                | ("symbol", Op::TargetGlobalAddress | Op::TargetConstantPool)
                | ("bytes" | "popped", _)
        );
        if is_number && !fits_a_register && !needs_no_register {
            return Some(format!("cannot take a {op} as its `{name}` operand"));
        }
    }
    None
}

/// Legalization extends the operands of such a node in ways that its instruction counts on, and text need not.
fn is_promoted_update(dag: &Dag, id: NodeId, width: u32) -> bool {
    !matches!(dag[id].op, Op::AtomicLoad | Op::AtomicStore) && dag[id].types[0] != Type::Int(width)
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
