//! Loads and stores that also update their address, as `*p++` and `*++p` do, on targets that have them.
//!
//! As in LLVM (`CombineToPostIndexedLoadStore` and its `Pre` twin), they form only in the last combiner
//! run, and only on a visit to the access. An add that is folded away before that visit is a chance lost,
//! which is why the order of the worklist shows in the assembly.

use crate::dag::{Access, BaseOffset, Dag, Detail, Indexing, MemOperand, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, refuse, replace};

pub static RULES: &[NativeRule] = &[PRE_INCREMENT, POST_INCREMENT];

/// An address with more users than this is a base for offsets, not a moving pointer.
const MOST_USERS: usize = 32;

const PRE_INCREMENT: NativeRule = NativeRule {
    name: "pre-increment",
    explanation: "When an access's address is a sum that is needed afterwards too, the access can compute it and \
                  keep it.",
    roots: &[Op::Load, Op::Store],
    needs: "`combine2`, and an address that is a sum which something else uses too",
    rewrite: pre_increment,
};

fn pre_increment(cx: &mut Context, id: NodeId) -> Rewrite {
    let access = as_candidate(cx, id)?;
    let sum = access.address;
    let step = as_step(&cx.dag, sum)?;
    if !cx.target.allows_offset(&access.memory, Indexing::Pre, step.offset) {
        return None;
    }
    // If every other user can add the offset by itself, the sum need not be kept at all.
    let keeper = cx.dag.uses_of(sum).find(|edge| edge.user != id && !can_fold(cx, sum, edge.user))?.user;
    explain!(cx, "The address of {id} is the sum {sum}, which {keeper} needs too.", id, sum, keeper);

    if cx.dag.op(step.base) == Op::FrameIndex {
        explain!(cx, "But its base is a stack slot, which has no register to update.");
        return refuse();
    }
    for operand in [Some(access.chain), access.stored].into_iter().flatten() {
        if cx.dag.may_need(operand.node, sum.node) {
            explain!(cx, "But its operand {operand} may need that sum first, which would make a cycle.", operand);
            return refuse();
        }
    }
    make_indexed(cx, access, sum, step, Indexing::Pre)
}

const POST_INCREMENT: NativeRule = NativeRule {
    name: "post-increment",
    explanation: "When an address is also moved on by a constant, the access can do that on its way.",
    roots: &[Op::Load, Op::Store],
    needs: "`combine2`, and an add of a constant that fits to its address",
    rewrite: post_increment,
};

fn post_increment(cx: &mut Context, id: NodeId) -> Rewrite {
    let access = as_candidate(cx, id)?;
    let steps = steps_from(&cx.dag, access.address);
    let fits = |step: BaseOffset| cx.target.allows_offset(&access.memory, Indexing::Post, step.offset);
    let &(add, step) = steps.iter().find(|&&(_, step)| fits(step))?;
    explain!(cx, "{add} adds {offset} to the address that {id} uses.", add, offset = step.offset, id);

    if cx.dag.op(access.address) == Op::FrameIndex {
        explain!(cx, "But that address is a stack slot, which has no register to update.");
        return refuse();
    }
    for &(sum, _) in &steps {
        for user in cx.dag.users(sum) {
            if can_fold(cx, sum.value(), user) {
                explain!(
                    cx,
                    "But {user} can take {step} as its offset for free, so the old address is better kept.",
                    user,
                    step = sum
                );
                return refuse();
            }
        }
    }
    if let Some(later) = later_access_to_same_address(&cx.dag, &access) {
        explain!(cx, "But {later} uses the same address afterwards, and is the one to move it.", later);
        return refuse();
    }
    if cx.dag.may_need(id, add) {
        explain!(cx, "But {id} may need the result of {add} first, so one node for both would make a cycle.", id, add);
        return refuse();
    }
    make_indexed(cx, access, add.value(), step, Indexing::Post)
}

/// An access whose address something else uses too.
fn as_candidate(cx: &Context, id: NodeId) -> Option<Access> {
    if !cx.legal_operations() {
        return None;
    }
    let access = cx.dag.as_access(id)?;
    if cx.dag.has_one_use(access.address) || cx.dag.uses(access.address.node).len() > MOST_USERS {
        return None;
    }
    Some(access)
}

/// An `add` or a `sub` of a constant other than zero.
fn as_step(dag: &Dag, value: SDValue) -> Option<BaseOffset> {
    if !matches!(dag.op(value), Op::Add | Op::Sub) {
        return None;
    }
    dag.as_base_with_offset(value).filter(|step| step.offset != 0)
}

/// The nodes that move the pointer on by a constant, oldest first.
fn steps_from(dag: &Dag, pointer: SDValue) -> Vec<(NodeId, BaseOffset)> {
    let mut steps = Vec::new();
    for edge in dag.uses_of(pointer) {
        if let Some(step) = as_step(dag, edge.user.value())
            && step.base == pointer
        {
            steps.push((edge.user, step));
        }
    }
    steps.sort_unstable_by_key(|&(node, _)| node);
    steps
}

fn later_access_to_same_address(dag: &Dag, access: &Access) -> Option<NodeId> {
    for user in dag.users(access.address.node) {
        let Some(other) = dag.as_access(user) else { continue };
        if user != access.id && other.address == access.address && dag.surely_needs(user, access.id) {
            return Some(user);
        }
    }
    None
}

/// Whether `user` is an access that can add the constant in `sum` by itself. LLVM's `canFoldInAddressingMode`.
fn can_fold(cx: &Context, sum: SDValue, user: NodeId) -> bool {
    let Some(access) = cx.dag.as_access(user) else { return false };
    let Some(step) = as_step(&cx.dag, sum) else { return false };
    let is_only_its_address = access.address == sum && access.stored != Some(sum);
    is_only_its_address && cx.target.allows_offset(&access.memory, Indexing::None, step.offset)
}

/// One node for the access and the sum, which takes over the users of both.
fn make_indexed(cx: &mut Context, access: Access, sum: SDValue, step: BaseOffset, indexing: Indexing) -> Rewrite {
    if !cx.switches.indexed {
        explain!(cx, "But the switch `indexed` is off.");
        return refuse();
    }
    let dag = &mut cx.dag;
    let mut node = dag[access.id].clone();
    node.detail = Detail::Memory(MemOperand { indexing, ..access.memory });
    // The last two operands are the address and the offset.
    let count = node.operands.len();
    node.operands[count - 2] = step.base;
    node.operands[count - 1] = dag.word(step.offset);
    // The updated address is one more result, just before the chain.
    let address_index = node.types.len() - 1;
    node.types.insert(address_index, Type::WORD);

    let indexed = dag.intern(node);
    let mut results = dag.results(indexed);
    let next = results.remove(address_index);
    explain!(cx, "{next} is the updated address, and takes the place of {sum}.", next, sum);
    let mut replacement = Replacement::new(results);
    replacement.other_values.push((sum, next));
    replace(replacement)
}
