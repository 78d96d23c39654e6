//! Follows one instruction through the phases that work on machine code.
//!
//! Most instructions name the node that they came from. A push, a copy or a branch that was added once the graphs
//! were gone names none, and a step records only what it took out and what it put in. So within each step, those are
//! paired up by likeness, and an instruction that finds no partner was made there.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::CitedStep;
use super::lineage::{BlockNode, steps_of};
use crate::dag::{Detail, Edit};
use crate::machine::{BlockId, CodeEdit, MachineFunction, MachineInstr, MachineOperand, PhysReg, Reg, VReg, pseudo};
use crate::trace::{Delta, Evidence, Fact, Kind, Step, Trace};
use crate::view::change::graph_edits;
use crate::view::retelling::retold;

/// An instruction, by where it stands once a step is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CodePlace {
    pub step: usize,
    pub block: u32,
    pub index: u32,
}

pub(super) enum Trail {
    OfNode(BlockNode),
    Added {
        moments: Vec<CitedStep>,
        /// Where it stands after each of the steps that were asked about, if it exists then.
        places: [Option<CodePlace>; 2],
    },
}

/// An instruction that a step takes out or puts in. All the forms of one instruction have the same `identity`.
struct InstrForm {
    identity: usize,
    name: &'static str,
    text: String,
    /// The register that it reads, if it is a copy from a physical one.
    copied_from: Option<PhysReg>,
    /// Whether it is the copy that takes an argument out of the register in which it arrives.
    is_argument: bool,
}

#[derive(Default)]
struct CodeFollower {
    code: MachineFunction,
    /// Laid out as the code is. An instruction that has a node has none.
    identities: Vec<Vec<Option<usize>>>,
    /// For each identity, the one that it turned out to continue, or else itself.
    firsts: Vec<usize>,
    /// A first identity, a step, and what the step did to it.
    events: Vec<(usize, usize, String)>,
    /// For each identity, the virtual registers that it names.
    values: Vec<Vec<VReg>>,
}

/// `None` if there is no such instruction.
pub(super) fn follow(trace: &Trace, place: CodePlace, asked: [usize; 2]) -> Option<Trail> {
    let function = trace.steps.get(place.step)?.function;

    let mut follower = CodeFollower {
        code: MachineFunction { number: function, ..MachineFunction::default() },
        ..CodeFollower::default()
    };
    let mut sought = None;
    let mut layouts = [Vec::new(), Vec::new()];
    for (index, step) in steps_of(trace, function) {
        follower.apply(index, step);
        if index == place.step {
            let inst = follower.code.blocks.get(place.block as usize)?.insts.get(place.index as usize)?;
            if let Some(node) = inst.origin {
                return Some(Trail::OfNode(node));
            }
            sought = follower.identities[place.block as usize][place.index as usize];
        }
        for (layout, _) in layouts.iter_mut().zip(asked).filter(|(_, step)| *step == index) {
            layout.clone_from(&follower.identities);
        }
    }
    let first = follower.firsts[sought?];
    let is_it = |identity: &Option<usize>| identity.is_some_and(|identity| follower.firsts[identity] == first);
    let places = [0, 1].map(|side| {
        let mut blocks = (0..).zip(&layouts[side]);
        let (block, index) = blocks.find_map(|(block, insts)| Some((block, insts.iter().position(is_it)? as u32)))?;
        Some(CodePlace { step: asked[side], block, index })
    });
    let forms = follower.firsts.iter().zip(&follower.values).filter(|(identity, _)| **identity == first);
    let values: BTreeSet<VReg> = forms.flat_map(|(_, values)| values).copied().collect();
    let events = follower.events.iter().filter(|(identity, ..)| *identity == first);
    let moments = events.map(|(_, step, text)| cite(trace, *step, text, &values)).collect();
    Some(Trail::Added { moments, places })
}

/// One step may deal with many values, such as all the arguments. What it says of the others is left out.
fn cite(trace: &Trace, index: usize, what_happened: &str, values: &BTreeSet<VReg>) -> CitedStep {
    let index = step_of_argument(trace, index, values).unwrap_or(index);
    let is_relevant = |sentence: &&Evidence| {
        let named: Vec<VReg> = sentence.facts.iter().filter_map(virtual_register).collect();
        named.is_empty() || values.is_empty() || named.iter().any(|value| values.contains(value))
    };
    let evidence = retold(&trace.steps[index], None);
    let sentences = evidence.iter().filter(is_relevant).map(Evidence::to_string);
    let text: Vec<String> = [what_happened.to_owned()].into_iter().chain(sentences).collect();
    CitedStep { text: text.join(" "), ..CitedStep::of(trace, index) }
}

fn virtual_register(fact: &Fact) -> Option<VReg> {
    if let Fact::Register(value) = fact { Some(*value) } else { None }
}

/// The copies of all the arguments are made along with the first. Each has its own step, which first reads its copy.
fn step_of_argument(trace: &Trace, first: usize, values: &BTreeSet<VReg>) -> Option<usize> {
    let reads_copy = |edit: &Edit| match edit {
        Edit::Create(_, node) => {
            matches!(node.detail, Detail::Register(Reg::Virtual(value)) if values.contains(&value))
        }
        _ => false,
    };
    let mut steps = trace.steps[first..].iter().take_while(|step| step.kind == Kind::Build);
    steps.position(|step| graph_edits(step).any(reads_copy)).map(|later| first + later)
}

impl CodeFollower {
    fn apply(&mut self, index: usize, step: &Step) {
        let mut old: Vec<InstrForm> = Vec::new();
        let mut new: Vec<InstrForm> = Vec::new();
        let first_new = self.firsts.len();
        for delta in &step.deltas {
            let Delta::Code(edit) = delta else { continue };
            if let CodeEdit::Splice { block, at, removed, inserted } = edit {
                let range = *at as usize..(at + removed) as usize;
                for form in self.forms(*block, range.clone()) {
                    // What the same step put in and took out again was never seen.
                    if form.identity >= first_new {
                        new.retain(|it| it.identity != form.identity);
                    } else {
                        old.push(form);
                    }
                }
                let made: Vec<Option<usize>> = inserted.iter().map(|inst| self.new_identity(inst)).collect();
                self.identities[block.index()].splice(range.clone(), made);
                self.code.apply(edit);
                new.extend(self.forms(*block, range.start..range.start + inserted.len()));
            } else {
                self.code.apply(edit);
                self.identities.resize(self.code.blocks.len(), Vec::new());
            }
        }
        self.pair(index, &mut old, &mut new, |a, b| a.text == b.text);
        self.pair(index, &mut old, &mut new, |a, b| a.copied_from.is_some() && a.copied_from == b.copied_from);
        // An argument that stays where it arrives needs no copy, and the copies of the others are not its own.
        self.pair(index, &mut old, &mut new, |a, b| a.name == b.name && !a.is_argument);
        if old.len() == 1 && new.len() == 1 {
            self.pair(index, &mut old, &mut new, |a, _| !a.is_argument);
        }
        for (forms, verb) in [(old, "loses"), (new, "gains")] {
            let event = |it: InstrForm| (self.firsts[it.identity], index, format!("The code {verb} {}.", it.text));
            self.events.extend(forms.into_iter().map(event));
        }
    }

    fn new_identity(&mut self, inst: &MachineInstr) -> Option<usize> {
        if inst.origin.is_some() {
            return None;
        }
        let identity = self.firsts.len();
        self.firsts.push(identity);
        self.values.push(inst.operands.iter().filter_map(MachineOperand::value).collect());
        Some(identity)
    }

    fn forms(&self, block: BlockId, range: std::ops::Range<usize>) -> Vec<InstrForm> {
        let form = |at: usize| {
            let identity = self.identities[block.index()][at]?;
            let inst = &self.code.insts(block)[at];
            Some(InstrForm {
                identity,
                name: inst.desc.name,
                text: self.code.quote(inst),
                copied_from: if inst.is(&pseudo::COPY) { inst.operands[1].physical() } else { None },
                is_argument: inst.receives().is_some(),
            })
        };
        range.filter_map(form).collect()
    }

    /// Takes each pair that is alike out of the two lists.
    fn pair(
        &mut self,
        step: usize,
        old: &mut Vec<InstrForm>,
        new: &mut Vec<InstrForm>,
        are_alike: fn(&InstrForm, &InstrForm) -> bool,
    ) {
        for after in std::mem::take(new) {
            let Some(place) = old.iter().position(|before| are_alike(before, &after)) else {
                new.push(after);
                continue;
            };
            let before = old.remove(place);
            let first = self.firsts[before.identity];
            self.firsts[after.identity] = first;
            if before.text != after.text {
                self.events.push((first, step, format!("{} turns into {}.", before.text, after.text)));
            }
        }
    }
}
