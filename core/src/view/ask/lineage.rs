//! The family tree of one function: which node became which, and which lines of assembly they ended as.

use std::collections::BTreeMap;

use super::CodePlace;
use super::built::Built;
use super::graph_events::GraphFollower;
use crate::dag::{NodeId, Op};
use crate::machine::{BlockId, CodeEdit, MachineFunction, MachineInstr};
use crate::trace::{Delta, Kind, Step, Trace};
use crate::view::assembly::{first_lines, instruction_lines};

/// A node, with the block whose DAG it is in.
pub type BlockNode = (BlockId, NodeId);

#[derive(Debug, Default)]
pub struct Lineage {
    pub function: u32,
    pub last_step: usize,
    /// In the order of their steps.
    pub events: Vec<NodeEvent>,
    /// What `build` made of each IR instruction.
    pub built: Vec<Built>,
    /// By each instruction's line in the module's assembly, from 0.
    pub assembly: BTreeMap<usize, FinishedInstr>,
}

#[derive(Clone, Copy, Debug)]
pub struct FinishedInstr {
    pub place: CodePlace,
    pub origin: Option<BlockNode>,
    pub meaning: &'static str,
}

/// Something that one step did to one node, or to its instructions.
#[derive(Debug)]
pub struct NodeEvent {
    pub step: usize,
    pub node: BlockNode,
    pub fate: Fate,
    /// The nodes that do its work from here on.
    pub successors: Vec<NodeId>,
    /// The nodes that only serve those, as an address serves a store.
    pub helpers: Vec<NodeId>,
    /// Empty if it is not worth telling.
    pub text: String,
    pub turn: Turn,
}

/// Whether an event made something into another kind of thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
    None,
    /// The node's operation, and those of its successors.
    Operations(Op, Vec<Op>),
    /// Its instructions became others, and did not merely change their operands.
    Instructions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Changed,
    Cloned,
    /// Its work goes on in a node that is not its alone.
    Absorbed,
    Removed,
}

impl Lineage {
    pub fn of(trace: &Trace, function: u32) -> Lineage {
        let mut lineage = Lineage { function, ..Lineage::default() };
        let mut graph = GraphFollower::default();
        let mut code = MachineFunction { number: function, ..MachineFunction::default() };
        for (index, step) in steps_of(trace, function) {
            graph.follow(index, step, &mut lineage);
            lineage.follow_code(index, step, &mut code);
            lineage.last_step = index;
        }
        lineage.find_in_assembly(trace, &code);
        lineage
    }

    fn follow_code(&mut self, index: usize, step: &Step, code: &mut MachineFunction) {
        // For each node, its instructions before the step and after it.
        let mut changes: BTreeMap<BlockNode, [Vec<String>; 2]> = BTreeMap::new();
        let mut opcodes: BTreeMap<BlockNode, [Vec<&str>; 2]> = BTreeMap::new();
        for delta in &step.deltas {
            let Delta::Code(edit) = delta else { continue };
            if let CodeEdit::Splice { block, at, removed, inserted } = edit {
                let sides: [&[MachineInstr]; 2] = [&code.insts(*block)[*at as usize..][..*removed as usize], inserted];
                for (side, insts) in sides.into_iter().enumerate() {
                    for (node, inst) in insts.iter().filter_map(|inst| Some((inst.origin?, inst))) {
                        changes.entry(node).or_default()[side].push(code.quote(inst));
                        opcodes.entry(node).or_default()[side].push(inst.desc.name);
                    }
                }
            }
            code.apply(edit);
        }
        for (node, [old, new]) in changes.into_iter().filter(|(_, [old, new])| old != new) {
            let (fate, text) = match (&*list(old), &*list(new)) {
                ("", new) if step.kind == Kind::Emit => (Fate::Changed, format!("`{}` is written as {new}.", node.1)),
                ("", new) => (Fate::Changed, format!("The code gains {new}.")),
                (old, "") => (Fate::Removed, format!("The code loses {old}.")),
                (old, new) => (Fate::Changed, format!("{old} turns into {new}.")),
            };
            let [old, new] = &opcodes[&node];
            let turn = if old.is_empty() || new.is_empty() || old == new { Turn::None } else { Turn::Instructions };
            self.events.push(NodeEvent { step: index, node, fate, successors: vec![], helpers: vec![], text, turn });
        }
    }

    fn find_in_assembly(&mut self, trace: &Trace, code: &MachineFunction) {
        let function = self.function as usize;
        let first_line = first_lines(trace)[function];
        for line in instruction_lines(&trace.functions[function].assembly, code) {
            let place = CodePlace { step: self.last_step, block: line.block.0, index: line.index };
            let inst = FinishedInstr { place, origin: line.inst.origin, meaning: line.inst.desc.meaning.trim() };
            self.assembly.insert(first_line + line.number, inst);
        }
    }

    /// The lines of the assembly that came from the wanted nodes.
    pub fn instructions(&self, is_wanted: impl Fn(&BlockNode) -> bool) -> Vec<usize> {
        let wanted = self.assembly.iter().filter(|(_, inst)| inst.origin.as_ref().is_some_and(&is_wanted));
        wanted.map(|(line, _)| *line).collect()
    }
}

/// A function's steps, each with its index.
pub fn steps_of(trace: &Trace, function: u32) -> impl Iterator<Item = (usize, &Step)> {
    let start = trace.steps.partition_point(|step| step.function < function);
    (start..).zip(&trace.steps[start..]).take_while(move |(_, step)| step.function == function)
}

/// As in "a, b and c".
pub fn list(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
