//! What every DAG phase works with: one block's graph, the target, the settings and the recorder.

use crate::dag::{Dag, NodeId, Op, SDValue, Swept, Type};
use crate::machine::{BlockId, CodeEdit, MachineFunction, MachineInstr};
use crate::pattern::RuleSet;
use crate::phases::settings::Settings;
use crate::request::Phase;
use crate::request::choice::PendingChoice;
use crate::request::switches::Switches;
use crate::support::error::{Error, Result};
use crate::target::{Action, Target};
use crate::trace::{Delta, Kind, Recorder, because};

/// In one block, counting those that were deleted.
pub const MOST_NODES: u32 = 1_000_000;
/// Roughly what each takes in the graph.
const NODE_BYTES: usize = 300;

pub struct Context<'a> {
    pub dag: Dag,
    /// The frame and the virtual registers, which all blocks share.
    pub function: &'a mut MachineFunction,
    pub target: &'static dyn Target,
    pub switches: Switches,
    pub rules: &'a RuleSet,
    pub recorder: &'a mut Recorder,
    /// The native rule that is being tried.
    pub rule: &'static str,
    /// Nodes that a rule wants the combiner to look at again.
    pub revisit: Vec<NodeId>,
    /// Values besides the node's own results that a rule replaces, each with what takes its place.
    pub also_replace: Vec<(SDValue, SDValue)>,
    pub choices: &'a mut [PendingChoice],
    pub most_nodes: u32,
    changed_actions: &'a [(Op, u32, Action)],
}

impl<'a> Context<'a> {
    /// With an empty graph.
    pub fn new(
        settings: &'a Settings,
        function: &'a mut MachineFunction,
        recorder: &'a mut Recorder,
        choices: &'a mut [PendingChoice],
    ) -> Context<'a> {
        Context {
            dag: Dag::empty(recorder.is_on || recorder.verifies),
            function,
            target: settings.target,
            switches: settings.switches,
            rules: &settings.rules,
            recorder,
            rule: "",
            revisit: Vec::new(),
            also_replace: Vec::new(),
            choices,
            most_nodes: MOST_NODES,
            changed_actions: &settings.actions,
        }
    }

    /// What legalization does with `op` on integers of this width.
    pub fn action(&self, op: Op, width: u32) -> Action {
        let changed = self.changed_actions.iter().find(|changed| (changed.0, changed.1) == (op, width));
        changed.map_or_else(|| self.target.action(op, width), |changed| changed.2)
    }

    /// Ends a step, which takes with it the edits made since the last one.
    pub fn finish(&mut self, kind: Kind) {
        if self.dag.has_journalled() {
            if self.recorder.verifies
                && let Err((node, fault)) = self.dag.verify()
            {
                panic!("after a step of {} ({}), {node} {fault}:\n{}", self.recorder.phase, self.rule, self.dag);
            }
            self.dag.take_journal().for_each(|edit| _ = self.recorder.change(|| Delta::Graph(edit)));
        }
        self.recorder.finish(kind);
    }

    /// Makes `id` the subject of the step, and the source of the nodes that it makes.
    pub fn focus(&mut self, id: NodeId) {
        self.dag.origin = self.dag[id].origin;
        self.recorder.subject(id).span(self.dag.origin.span);
    }

    /// Records that the rule being tried leaves `id` alone, for the reasons explained so far.
    /// It gives `None`, so that the rule can return it.
    pub fn refuse<T>(&mut self, id: NodeId) -> Option<T> {
        self.focus(id);
        self.recorder.rule(self.rule).finish(Kind::Refuse);
        None
    }

    /// Records that the compile stops at `id`.
    pub fn fail(&mut self, id: NodeId, message: String) -> Error {
        let mut sentence = message.clone() + if message.contains('\n') || message.ends_with('.') { "" } else { "." };
        sentence.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        self.recorder.explain(because!("{sentence}", sentence));
        self.fail_as_explained(id, message)
    }

    /// Likewise, when the step has said why already.
    pub fn fail_as_explained(&mut self, id: NodeId, message: String) -> Error {
        self.focus(id);
        self.finish(Kind::Fail);
        Error::at(self.dag.origin.span, message)
    }

    /// Gives the users of each result of `old` to the value at the same position, and deletes what that leaves dead.
    pub fn replace(&mut self, old: NodeId, new: &[SDValue]) -> Swept {
        let is_told = self.recorder.is_on;
        for (old, new) in
            self.dag.results(old).into_iter().zip(new).filter(|(old, _)| is_told && self.dag.is_used(*old))
        {
            self.recorder.explain(because!("{old} is replaced by {new}.", old, new = self.dag.fact(*new)));
        }
        self.dag.replace_node(old, new);
        for (old, new) in std::mem::take(&mut self.also_replace) {
            self.dag.replace(old, new);
        }
        self.sweep()
    }

    pub fn sweep(&mut self) -> Swept {
        let swept = self.dag.sweep();
        for (node, twin) in &swept.merged {
            self.recorder.explain(because!("{node} is now the same as {twin}, so the two merge.", node, twin));
        }
        swept
    }

    #[inline]
    pub fn check_limits(&self) -> Result<()> {
        let (nodes, span) = (self.dag.next_id(), self.dag.origin.span);
        if nodes.0 > self.most_nodes {
            let message = format!("this block needs more than {} nodes, which is the limit", self.most_nodes);
            return Err(Error::at(span, message).with_hint("split it into shorter blocks"));
        }
        self.recorder.check_size(NODE_BYTES * nodes.index()).map_err(|error| Error { span: Some(span), ..error })
    }

    pub fn append_code(&mut self, block: BlockId, insts: Vec<MachineInstr>) {
        let code = &mut self.function.blocks[block.0 as usize].insts;
        let at = code.len() as u32;
        self.recorder.change(|| Delta::Code(CodeEdit::Splice { block, at, removed: 0, inserted: insts[..].into() }));
        if code.is_empty() { *code = insts } else { code.extend(insts) }
    }

    /// Whether a new node may have this type: once the types are legal, they must stay so.
    pub fn allows_type(&self, ty: Type) -> bool {
        self.recorder.phase < Phase::CombineLt || ty.width() == 0 || ty == Type::WORD
    }

    /// Whether a new node may do this: once the operations are legal, they must stay so.
    pub fn allows(&self, op: Op, ty: Type) -> bool {
        self.allows_type(ty) && (self.recorder.phase < Phase::Combine2 || self.action(op, 32) == Action::Legal)
    }
}

/// `explain!(cx, "{load} has {uses} users", load, uses = count)` adds a sentence to the step that is being made.
macro_rules! explain {
    ($cx:expr, $($sentence:tt)+) => {{
        $cx.recorder.explain($crate::trace::because!($($sentence)+));
    }};
}
pub(crate) use explain;
