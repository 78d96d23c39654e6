//! Sharing, use lists, the journal and the verifier.

use expect_test::expect;

use super::graph;
use crate::dag::{Dag, MemOperand, NodeFlags, NodeId, Op, SDNode, SDValue, Type, Use};
use crate::machine::{PhysReg, Reg};

const A: SDValue = SDValue { node: NodeId(1), result: 0 };
const B: SDValue = SDValue { node: NodeId(2), result: 0 };

/// Stores `(a + 1) * (a + 1) - (b + 1) * (b + 1)`.
fn two_squares() -> Dag {
    graph(
        "t3: i32 = add nuw nsw t1, Constant:i32<1>
         t4: i32 = add nsw t2, Constant:i32<1>
         t5: i32 = mul t3, t3
         t6: i32 = mul t4, t4
         t7: i32 = sub t5, t6
         t8: ch = store<(store (s32))> t0, t7, t1, undef:i32",
    )
}

#[test]
fn an_equal_node_is_found_and_keeps_only_what_both_promise() {
    let mut dag = two_squares();
    assert_eq!(dag.with_constant(Op::Add, A, 1), NodeId(3).value());
    assert_eq!(dag[NodeId(3)].flags, NodeFlags::empty());
    assert_ne!(dag.with_constant(Op::Add, A, 2), NodeId(3).value());
}

#[test]
fn volatile_accesses_and_glued_nodes_are_never_shared() {
    let mut dag = two_squares();
    let (entry, plain) = (dag.entry(), MemOperand::new(32, 4));
    let mut load = |memory: &MemOperand| dag.load(Type::WORD, entry, A, memory.clone());
    let volatile = MemOperand { volatile: true, ..plain.clone() };
    assert_eq!(load(&plain), load(&plain));
    assert_ne!(load(&volatile), load(&volatile));
    let mut copy = || dag.glued_copy_to(entry, Reg::Physical(PhysReg(0)), A, None);
    assert_ne!(copy(), copy());
}

#[test]
fn users_that_become_equal_merge_all_the_way_down() {
    let mut dag = two_squares();
    dag.replace_all_uses_of_value_with(B, A);
    assert_eq!(dag.remove_dead_nodes().merged, [(NodeId(4), NodeId(3)), (NodeId(6), NodeId(5))]);
    expect![[r#"
        SelectionDAG has 9 nodes:
          t0: ch = EntryToken
          t1: i32,ch = CopyFromReg t0, Register:i32 %0
          t3: i32 = add nsw t1, Constant:i32<1>
          t5: i32 = mul t3, t3
            t7: i32 = sub t5, t5
          t8: ch = store<(store (s32))> t0, t7, t1, undef:i32
    "#]]
    .assert_eq(&dag.to_string());
}

#[test]
fn uses_are_counted_by_result_and_by_edge_and_listed_newest_first() {
    let dag = two_squares();
    assert_eq!([A, A.node.result(1), NodeId(3).value(), dag.root()].map(|value| dag.use_count(value)), [2, 0, 2, 1]);
    assert_eq!(
        dag.uses_in_order(A.node)[..],
        [Use { user: NodeId(8), operand: 2 }, Use { user: NodeId(3), operand: 0 }]
    );
}

#[test]
fn random_edits_keep_the_graph_whole_and_shared_and_replay_to_the_same_graph() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let (mut dag, mut replayed) = (two_squares(), Dag::default());
        for _ in 0..25 {
            let words: Vec<SDValue> =
                dag.ids().map(NodeId::value).filter(|value| dag.type_of(*value) == Type::WORD).collect();
            let [old, left, right] = [(); 3].map(|()| words[random.usize(..words.len())]);
            let is_free = |value: SDValue| value != old && dag.depends_on(value.node, old.node, 9999) == Some(false);
            if dag[old].is_leaf() || !is_free(left) || !is_free(right) {
                continue;
            }
            let new = dag.binary([Op::Add, Op::Mul][random.usize(..2)], left, right);
            dag.replace_all_uses_of_value_with(old, new);
            dag.remove_dead_nodes();
            dag.take_journal().for_each(|edit| replayed.apply(&edit));

            assert_eq!(dag.verify(), Ok(()));
            assert_eq!(replayed.to_string(), dag.to_string());
            for id in dag.ids() {
                assert_eq!(replayed.uses_in_order(id), dag.uses_in_order(id));
                assert!(!dag.is_dead(id), "{id} is dead in {dag}");
                assert!(!dag.ids().any(|other| other < id && dag[id].is_same_as(&dag[other])), "{id} in {dag}");
            }
        }
    }
}

#[test]
fn the_verifier_names_the_node_at_fault() {
    let fault_after = |edit: &dyn Fn(&mut Dag)| {
        let mut dag = two_squares();
        edit(&mut dag);
        dag.verify().map_err(|(id, fault)| format!("{id} {fault}\n")).unwrap_err()
    };
    let faults = [
        fault_after(&|dag| dag.set_operand(Use { user: NodeId(3), operand: 0 }, NodeId(7).value())),
        fault_after(&|dag| dag.set_operand(Use { user: NodeId(7), operand: 1 }, A.node.result(1))),
        fault_after(&|dag| dag.set_root(A)),
        fault_after(&|dag| dag.morph(NodeId(7), SDNode::new(Op::Sub, &[Type::WORD], &[A]))),
        fault_after(&|dag| dag.morph(NodeId(7), SDNode::new(Op::ZeroExtend, &[Type::WORD], &[A]))),
    ];
    expect![[r#"
        t3 depends on a cycle
        t7 cannot take this ch as its `right` operand
        t1 is the root, so it must give a chain
        t7 must have 2 operands, not 1
        t7 must be wider than its operand
    "#]]
    .assert_eq(&faults.concat());
}
