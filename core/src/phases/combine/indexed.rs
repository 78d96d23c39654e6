//! Loads and stores that also update their address: `ldr r2, [r0], #4` and `ldr r2, [r0, #4]!`.
//!
//! As in LLVM (`CombineToPostIndexedLoadStore` and its `Pre` twin), they form only in the last combiner
//! run, and only on a visit to the access. An add that is folded away before that visit is a chance lost,
//! which is why the order of the worklist shows in the assembly.

use crate::dag::{Access, BaseOffset, Detail, Indexing, MemOperand, NodeId, Op, SDValue, Type};
use crate::phases::context::{Context, explain};
use crate::phases::native::{NativeRule, Replacement, Rewrite, refuse, replace};
use crate::request::Phase;

pub static RULES: &[NativeRule] = &[PRE_INCREMENT, POST_INCREMENT];

/// How many nodes the search for a cycle looks at before it assumes the worst.
const CYCLE_BUDGET: usize = 256;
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
    let access = candidate(cx, id)?;
    let sum = access.address;
    let place =
        constant_step(cx, sum).filter(|place| cx.target.allows_offset(&access.memory, Indexing::Pre, place.offset))?;
    let others: Vec<NodeId> = cx.dag.uses_of(sum).map(|at| at.user).filter(|user| *user != id).collect();
    let keeper = *others.iter().find(|user| !can_fold(cx, sum, **user))?;
    explain!(cx, "The address of {id} is the sum {sum}, which {keeper} needs too.", id, sum, keeper);
    if cx.dag.op(place.base) == Op::FrameIndex {
        explain!(cx, "But its base is a stack slot, which has no register to update.");
        return refuse();
    }
    let needs_sum = |node: NodeId| node == sum.node || cx.dag.depends_on(node, sum.node, CYCLE_BUDGET) != Some(false);
    if let Some(operand) = [access.chain].into_iter().chain(access.stored).find(|operand| needs_sum(operand.node)) {
        explain!(cx, "But its operand {operand} may need that sum first, which would make a cycle.", operand);
        return refuse();
    }
    merge(cx, access, sum, place, Indexing::Pre)
}

const POST_INCREMENT: NativeRule = NativeRule {
    name: "post-increment",
    explanation: "When an address is also moved on by a constant, the access can do that on its way.",
    roots: &[Op::Load, Op::Store],
    needs: "`combine2`, and an add of a constant that fits to its address",
    rewrite: post_increment,
};

fn post_increment(cx: &mut Context, id: NodeId) -> Rewrite {
    let access = candidate(cx, id)?;
    let (pointer, users) = (access.address, cx.dag.users(access.address.node));
    let step_of = |cx: &Context, user: &NodeId| constant_step(cx, user.value()).filter(|place| place.base == pointer);
    let fits = |place: &BaseOffset| cx.target.allows_offset(&access.memory, Indexing::Post, place.offset);
    let (add, place) = users.iter().find_map(|user| Some((*user, step_of(cx, user).filter(fits)?)))?;
    explain!(cx, "{add} adds {offset} to the address that {id} uses.", add, offset = place.offset, id);

    let mut steps = users.iter().copied().filter(|user| step_of(cx, user).is_some());
    let folded = steps
        .find_map(|step| Some((step, cx.dag.users(step).into_iter().find(|user| can_fold(cx, step.value(), *user))?)));
    let is_later = |user: &&NodeId| {
        let same_address = cx.dag.as_access(**user).is_some_and(|other| other.address == pointer);
        **user != id && same_address && cx.dag.depends_on(**user, id, CYCLE_BUDGET) == Some(true)
    };
    if cx.dag.op(pointer) == Op::FrameIndex {
        explain!(cx, "But that address is a stack slot, which has no register to update.");
    } else if let Some((step, user)) = folded {
        explain!(
            cx,
            "But {user} can take {step} as its offset for free, so the old address is better kept.",
            user,
            step
        );
    } else if let Some(later) = users.iter().find(is_later) {
        explain!(cx, "But {later} uses the same address afterwards, and is the one to move it.", later = *later);
    } else if cx.dag.depends_on(id, add, CYCLE_BUDGET) != Some(false) {
        explain!(cx, "But {id} may need the result of {add} first, so one node for both would make a cycle.", id, add);
    } else {
        return merge(cx, access, add.value(), place, Indexing::Post);
    }
    refuse()
}

fn candidate(cx: &Context, id: NodeId) -> Option<Access> {
    let access = (cx.phase == Phase::Combine2).then(|| cx.dag.as_access(id))??;
    (cx.dag.use_count(access.address) > 1 && cx.dag.uses(access.address.node).len() <= MOST_USERS).then_some(access)
}

/// An `add` or a `sub` of a constant other than zero.
fn constant_step(cx: &Context, value: SDValue) -> Option<BaseOffset> {
    matches!(cx.dag.op(value), Op::Add | Op::Sub)
        .then(|| cx.dag.as_base_with_offset(value))?
        .filter(|place| place.offset != 0)
}

/// Whether `user` is an access that can add the constant in `sum` by itself.
fn can_fold(cx: &Context, sum: SDValue, user: NodeId) -> bool {
    let access = cx.dag.as_access(user).filter(|access| access.address == sum && access.stored != Some(sum));
    access
        .zip(constant_step(cx, sum))
        .is_some_and(|(access, place)| cx.target.allows_offset(&access.memory, Indexing::None, place.offset))
}

/// One node for the access and the sum. It takes over the sum's users here, and gives the access's results.
fn merge(cx: &mut Context, access: Access, sum: SDValue, place: BaseOffset, indexing: Indexing) -> Rewrite {
    if !cx.switches.indexed {
        explain!(cx, "But the switch `indexed` is off.");
        return refuse();
    }
    let dag = &mut cx.dag;
    let offset = dag.word(place.offset);
    let mut node = dag[access.id].clone();
    node.detail = Detail::Memory(MemOperand { indexing, ..access.memory });
    node.operands.truncate(node.operands.len() - 2);
    node.operands.extend([place.base, offset]);
    let updated = node.types.len() - 1;
    node.types.insert(updated, Type::WORD);
    let merged = dag.intern(node);
    explain!(cx, "{next} is the updated address, and takes the place of {sum}.", next = merged.result(updated), sum);
    let mut results = dag.results(merged);
    results.remove(updated);
    let mut replacement = Replacement::new(results);
    replacement.other_values.push((sum, merged.result(updated)));
    replace(replacement)
}
