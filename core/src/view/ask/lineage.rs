//! The family tree of one function: which node became which, and which lines of assembly they ended as.

use std::collections::{BTreeMap, BTreeSet};

use super::CodePlace;
use crate::dag::{Edit, NodeId, SDNode};
use crate::machine::{BlockId, CodeEdit, MachineFunction, MachineInstr};
use crate::request::Phase;
use crate::support::error::Span;
use crate::trace::{Delta, Kind, Step, Trace};
use crate::view::change::graph_edits;

/// A node, with the block whose DAG it is in.
pub type Member = (BlockId, NodeId);

#[derive(Debug, Default)]
pub struct Lineage {
    pub function: u32,
    pub last_step: usize,
    /// In the order of their steps.
    pub events: Vec<Event>,
    /// The source text of each node that `build` made.
    pub built: BTreeMap<Member, Span>,
    /// Each instruction's line in the module's assembly, from 0, with its place and the node that it came from.
    pub assembly: BTreeMap<usize, (CodePlace, Option<Member>)>,
}

/// Something that one step did to one node, or to its instructions.
#[derive(Debug)]
pub struct Event {
    pub step: usize,
    pub member: Member,
    pub fate: Fate,
    /// The nodes that do its work from here on.
    pub heirs: Vec<NodeId>,
    /// Empty if it is not worth telling.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Changed,
    Cloned,
    /// Its work goes on in a node that was there already.
    Absorbed,
    Removed,
}

impl Lineage {
    pub fn of(trace: &Trace, function: u32) -> Lineage {
        let mut lineage = Lineage { function, ..Lineage::default() };
        let (mut nodes, mut code) =
            (BTreeMap::new(), MachineFunction { number: function, ..MachineFunction::default() });
        let start = trace.steps.partition_point(|step| step.function < function);
        for (index, step) in (start..).zip(&trace.steps[start..]).take_while(|(_, step)| step.function == function) {
            if let Some(block) = step.dag_block() {
                lineage.follow_graph(index, step, block, &mut nodes);
            }
            lineage.follow_code(index, step, &mut code);
            lineage.last_step = index;
        }
        lineage.find_in_assembly(trace, &code);
        lineage
    }

    /// `nodes` has the latest form of every node so far, with the phase that made it.
    fn follow_graph<'a>(
        &mut self,
        index: usize,
        step: &'a Step,
        block: BlockId,
        nodes: &mut BTreeMap<Member, (&'a SDNode, Phase)>,
    ) {
        let (mut made, mut deleted, mut successors) = (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
        let old_subject = step.subject.and_then(|id| Some((id, nodes.get(&(block, id))?.0)));
        for edit in graph_edits(step) {
            match edit {
                Edit::Create(id, node) => {
                    nodes.insert((block, *id), (node, step.phase));
                    made.insert(*id);
                }
                Edit::Morph(id, node) => _ = nodes.entry((block, *id)).and_modify(|known| known.0 = node),
                Edit::Delete(id) if made.remove(id) => {}
                Edit::Delete(id) => _ = deleted.insert(*id),
                Edit::Supersede { old, new } => _ = successors.insert(*old, *new),
                _ => {}
            }
        }
        let node = |id: NodeId| nodes[&(block, id)].0;
        let name = |id: NodeId| format!("`{id} {}`", node(id).title());
        let names = |ids: &[NodeId]| list(ids.iter().filter(|id| !node(**id).is_leaf()).map(|id| name(*id)).collect());
        let mut add = |id: NodeId, fate: Fate, heirs: Vec<NodeId>, text: String| {
            self.events.push(Event { step: index, member: (block, id), fate, heirs, text });
        };
        let made: Vec<NodeId> = made.into_iter().collect();

        match (step.kind, old_subject) {
            _ if step.phase == Phase::Build => {
                for &id in &made {
                    self.built.insert((block, id), node(id).origin.span);
                    let text = if node(id).is_leaf() { String::new() } else { format!("{} is built.", name(id)) };
                    add(id, Fate::Changed, Vec::new(), text);
                }
            }
            (Kind::Clone, _) => successors.iter().for_each(|(&old, &new)| {
                add(old, Fate::Cloned, vec![new], format!("{} is cloned as `{new}`.", name(old)));
            }),
            (Kind::Copy, _) => made.iter().filter(|id| !node(**id).is_leaf()).for_each(|&id| {
                add(id, Fate::Changed, Vec::new(), format!("{} is made to carry the flags.", name(id)));
            }),
            (Kind::Rewrite | Kind::Select, Some((id, old))) if old.op != node(id).op || !names(&made).is_empty() => {
                let morphed = (old.op != node(id).op).then_some(id);
                let heirs: Vec<NodeId> = morphed.into_iter().chain(made.iter().copied()).collect();
                add(id, Fate::Changed, made.clone(), format!("`{id} {}` becomes {}.", old.title(), names(&heirs)));
                deleted.remove(&id);
            }
            _ => {}
        }

        for id in deleted.into_iter().filter(|id| !node(*id).is_leaf()) {
            // A side effect's successor is mostly just the chain before it, which does none of its work.
            let does_its_work = |heir: &NodeId| {
                node(id).types[0].is_integer()
                    || step.subject != Some(id) && node(*heir).op == node(id).op && node(id).memory().is_some()
            };
            let cover = step.subject.filter(|subject| step.kind == Kind::Select && *subject != id);
            if let Some(heir) = successors.get(&id).copied().filter(does_its_work) {
                add(id, Fate::Absorbed, vec![heir], format!("{} is replaced by {}.", name(id), name(heir)));
            } else if let Some(cover) = cover {
                let heir = successors.get(&cover).copied().unwrap_or(cover);
                add(id, Fate::Absorbed, vec![heir], format!("{} is folded into {}.", name(id), name(heir)));
            } else if step.subject == Some(id) {
                add(id, Fate::Removed, Vec::new(), format!("{} is deleted.", name(id)));
            } else if (step.phase, nodes[&(block, id)].1) != (Phase::LegalizeTypes, Phase::LegalizeTypes) {
                // That leaves out the scaffolding that type legalization puts up and takes down again.
                add(id, Fate::Removed, Vec::new(), format!("{} loses its last user, and is deleted.", name(id)));
            }
        }
    }

    fn follow_code(&mut self, index: usize, step: &Step, code: &mut MachineFunction) {
        // For each node, its instructions before the step and after it.
        let mut changes: BTreeMap<Member, [Vec<String>; 2]> = BTreeMap::new();
        for delta in &step.deltas {
            let Delta::Code(edit) = delta else { continue };
            if let CodeEdit::Splice { block, at, removed, inserted } = edit {
                let sides: [&[MachineInstr]; 2] = [&code.insts(*block)[*at as usize..][..*removed as usize], inserted];
                for (side, insts) in sides.into_iter().enumerate() {
                    for (member, inst) in insts.iter().filter_map(|inst| Some((inst.origin?, inst))) {
                        changes.entry(member).or_default()[side].push(code.quote(inst));
                    }
                }
            }
            code.apply(edit);
        }
        for (member, [old, new]) in changes.into_iter().filter(|(_, [old, new])| old != new) {
            let (fate, text) = match (&*list(old), &*list(new)) {
                ("", new) if step.kind == Kind::Emit => (Fate::Changed, format!("`{}` is written as {new}.", member.1)),
                ("", new) => (Fate::Changed, format!("The code gains {new}.")),
                (old, "") => (Fate::Removed, format!("The code loses {old}.")),
                (old, new) => (Fate::Changed, format!("{old} turns into {new}.")),
            };
            self.events.push(Event { step: index, member, fate, heirs: Vec::new(), text });
        }
    }

    /// The assembly has the finished code's instructions in order, among labels and directives.
    fn find_in_assembly(&mut self, trace: &Trace, code: &MachineFunction) {
        let own = &trace.functions[self.function as usize].assembly;
        let mut lines = (first_line(trace, self.function)..).zip(own.lines());
        for line in code.listing() {
            let Some(index) = line.index else { continue };
            let place = CodePlace { step: self.last_step, block: line.block.0, index };
            for text in line.text.lines() {
                self.assembly.extend(lines.find(|(_, found)| *found == text).map(|(at, _)| (at, (place, line.origin))));
            }
        }
    }
}

/// Where a function starts in the module's assembly.
pub fn first_line(trace: &Trace, function: u32) -> usize {
    let start = trace.assembly.find(&trace.functions[function as usize].assembly).unwrap_or(0);
    trace.assembly[..start].matches('\n').count()
}

/// As in "a, b and c".
fn list(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
