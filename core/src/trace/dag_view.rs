//! The DAG at any step, for programs outside the engine to walk. Nothing here can change it.

use std::fmt;

use super::{Delta, Step, Trace};
use crate::dag::{Dag, NodeId, SDValue, Type};

/// One block's DAG between two steps. It prints in LLVM's dump syntax.
///
/// ```
/// use dagstep::{Request, TargetName};
///
/// let source = "define i32 @eighth(i32 %n) {\n %q = udiv i32 %n, 8\n ret i32 %q\n}";
/// let trace = dagstep::trace(&Request::new(source, TargetName::Thumb1));
/// let step = trace.steps().find(|step| step.rule == Some("udiv-by-power-of-two")).unwrap();
///
/// let before = trace.dag_before(step.step).unwrap();
/// let division = before.node(step.node.unwrap()).unwrap();
/// assert_eq!(division.opcode(), "udiv");
///
/// let after = trace.dag_after(step.step).unwrap();
/// assert!(after.node(division.id()).is_none());
/// let shift = after.nodes().find(|node| node.opcode() == "srl").unwrap();
/// let amount = shift.operands().nth(1).unwrap();
/// assert_eq!(amount.node().constant(), Some(3));
/// assert_eq!(shift.users().next().unwrap().opcode(), "CopyToReg");
/// ```
#[derive(Clone)]
pub struct DagView<'t> {
    dag: Dag,
    steps: &'t [Step],
    /// The first of the block's steps.
    start: usize,
    /// The first step whose edits are not in the DAG yet.
    next: usize,
}

/// A node of a [`DagView`]. It prints as its line of the dump.
#[derive(Clone, Copy)]
pub struct NodeView<'d> {
    dag: &'d Dag,
    id: NodeId,
}

/// One result of a node, which is what an edge carries. It prints as an operand does in the dump.
#[derive(Clone, Copy)]
pub struct ValueView<'d> {
    dag: &'d Dag,
    value: SDValue,
}

impl Trace {
    /// The DAG as the step finds it. `None` if there is no such step, or if its phase works on no DAG.
    ///
    /// This replays the block's steps from its first. To see each step in turn, use [`DagView::advance`].
    pub fn dag_before(&self, step: usize) -> Option<DagView<'_>> {
        let last = self.steps.get(step)?;
        last.dag_block()?;
        let earlier = self.steps[..step].iter().rev().take_while(|earlier| earlier.shares_dag_with(last)).count();
        let start = step - earlier;
        let mut dag = Dag::default();
        dag.machine = self.functions[last.function as usize].machine;
        let mut view = DagView { dag, steps: &self.steps, start, next: start };
        for _ in start..step {
            view.advance();
        }
        Some(view)
    }

    /// The DAG as the step leaves it. See [`Trace::dag_before`].
    pub fn dag_after(&self, step: usize) -> Option<DagView<'_>> {
        let mut view = self.dag_before(step)?;
        view.advance();
        Some(view)
    }
}

impl DagView<'_> {
    /// Moves on by one step, and gives that step's number. `None` once the block has no more steps.
    pub fn advance(&mut self) -> Option<usize> {
        let number = self.next;
        let step = self.steps.get(number)?;
        if !step.shares_dag_with(&self.steps[self.start]) {
            return None;
        }
        for delta in &step.deltas {
            if let Delta::Graph(edit) = delta {
                self.dag.apply(edit);
            }
        }
        self.next += 1;
        Some(number)
    }

    /// Every node, in the order of LLVM's node list. Leaves such as constants are nodes too.
    pub fn nodes(&self) -> impl Iterator<Item = NodeView<'_>> {
        self.dag.ids().map(|id| NodeView { dag: &self.dag, id })
    }

    /// `None` if the node is not made yet, or is deleted.
    pub fn node(&self, id: NodeId) -> Option<NodeView<'_>> {
        if self.dag.contains(id) { Some(NodeView { dag: &self.dag, id }) } else { None }
    }

    /// The block's last side effect. `None` before the block's first step, when there are no nodes.
    pub fn root(&self) -> Option<NodeView<'_>> {
        self.node(self.dag.root().node)
    }

    pub(crate) fn dag(&self) -> &Dag {
        &self.dag
    }
}

impl<'d> NodeView<'d> {
    pub fn id(self) -> NodeId {
        self.id
    }

    /// As a dump spells it: `add`, a target's own node, or after selection an instruction.
    pub fn opcode(self) -> String {
        self.dag[self.id].op.to_string()
    }

    /// The value of a constant, read as signed. `None` for any other node, or if the value needs more than 128 bits.
    pub fn constant(self) -> Option<i128> {
        self.dag.as_constant(self.id.value())?.signed().try_into().ok()
    }

    pub fn operands(self) -> impl ExactSizeIterator<Item = ValueView<'d>> {
        self.dag[self.id].operands.iter().map(move |&value| ValueView { dag: self.dag, value })
    }

    pub fn results(self) -> impl ExactSizeIterator<Item = ValueView<'d>> {
        let count = self.dag[self.id].types.len();
        (0..count).map(move |result| ValueView { dag: self.dag, value: self.id.result(result) })
    }

    /// The node at the other end of each edge that leaves this one, in the order of LLVM's use list.
    pub fn users(self) -> impl Iterator<Item = NodeView<'d>> {
        self.dag.uses_in_order(self.id).into_iter().map(move |edge| NodeView { dag: self.dag, id: edge.user })
    }
}

impl<'d> ValueView<'d> {
    /// The node that gives the value.
    pub fn node(self) -> NodeView<'d> {
        NodeView { dag: self.dag, id: self.value.node }
    }

    /// Which of that node's results it is: the `1` of `t5:1`.
    pub fn result(self) -> usize {
        self.value.result as usize
    }

    pub fn value_type(self) -> Type {
        self.dag.type_of(self.value)
    }
}

impl fmt::Display for DagView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.dag.fmt(f)
    }
}

impl fmt::Display for NodeView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.dag.line(self.id))
    }
}

impl fmt::Display for ValueView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.dag.operand_text(self.value))
    }
}

/// The derived forms would print the whole Trace, or the whole DAG.
macro_rules! debug_as_display {
    ($($view:ident),*) => {
        $(impl fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        })*
    };
}

debug_as_display!(DagView, NodeView, ValueView);
