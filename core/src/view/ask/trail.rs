//! Follows one instruction through the phases that work on machine code.
//!
//! Most instructions name the node that they came from. A push, a copy or a branch that was added once the graphs
//! were gone names none, and a step records only what it took out and what it put in. So within each step, those are
//! paired up by likeness, and an instruction that finds no partner was made there.

use serde::{Deserialize, Serialize};

use super::CitedStep;
use super::lineage::Member;
use crate::machine::{BlockId, CodeEdit, MachineFunction, MachineInstr};
use crate::trace::{Delta, Step, Trace};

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
    OfNode(Member),
    Added {
        moments: Vec<CitedStep>,
        /// Where it stands after each of the steps that were asked about, if it exists then.
        places: [Option<CodePlace>; 2],
    },
}

/// An instruction that a step takes out or puts in. All the forms of one instruction have the same `identity`.
struct Piece {
    identity: usize,
    name: &'static str,
    text: String,
}

#[derive(Default)]
struct Follower {
    code: MachineFunction,
    /// Laid out as the code is. An instruction that has a node has none.
    identities: Vec<Vec<Option<usize>>>,
    /// For each identity, the one that it turned out to continue, or else itself.
    firsts: Vec<usize>,
    /// A first identity, a step, and what the step did to it.
    events: Vec<(usize, usize, String)>,
}

/// `None` if there is no such instruction.
pub(super) fn follow(trace: &Trace, place: CodePlace, asked: [usize; 2]) -> Option<Trail> {
    let function = trace.steps.get(place.step)?.function;
    let start = trace.steps.partition_point(|step| step.function < function);
    let mut follower =
        Follower { code: MachineFunction { number: function, ..MachineFunction::default() }, ..Follower::default() };
    let mut sought = None;
    let mut layouts = [Vec::new(), Vec::new()];
    for (index, step) in (start..).zip(&trace.steps[start..]).take_while(|(_, step)| step.function == function) {
        follower.apply(index, step);
        if index == place.step {
            let inst = follower.code.blocks.get(place.block as usize)?.insts.get(place.index as usize)?;
            if let Some(member) = inst.origin {
                return Some(Trail::OfNode(member));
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
    let moment = |(_, step, text): &(usize, usize, String)| {
        let moment = CitedStep::of(trace, *step);
        CitedStep { text: format!("{text} {}", moment.text), ..moment }
    };
    let moments = follower.events.iter().filter(|(identity, ..)| *identity == first).map(moment).collect();
    Some(Trail::Added { moments, places })
}

impl Follower {
    fn apply(&mut self, index: usize, step: &Step) {
        let (mut old, mut new): (Vec<Piece>, Vec<Piece>) = Default::default();
        let first_new = self.firsts.len();
        for delta in &step.deltas {
            let Delta::Code(edit) = delta else { continue };
            if let CodeEdit::Splice { block, at, removed, inserted } = edit {
                let range = *at as usize..(at + removed) as usize;
                for piece in self.pieces(*block, range.clone()) {
                    // What the same step put in and took out again was never seen.
                    if piece.identity >= first_new {
                        new.retain(|it| it.identity != piece.identity);
                    } else {
                        old.push(piece);
                    }
                }
                let made: Vec<Option<usize>> = inserted.iter().map(|inst| self.new_identity(inst)).collect();
                self.identities[block.index()].splice(range.clone(), made);
                self.code.apply(edit);
                new.extend(self.pieces(*block, range.start..range.start + inserted.len()));
            } else {
                self.code.apply(edit);
                self.identities.resize(self.code.blocks.len(), Vec::new());
            }
        }
        self.pair(index, &mut old, &mut new, |a, b| a.text == b.text);
        self.pair(index, &mut old, &mut new, |a, b| a.name == b.name);
        if old.len() == 1 && new.len() == 1 {
            self.pair(index, &mut old, &mut new, |_, _| true);
        }
        for (pieces, verb) in [(old, "loses"), (new, "gains")] {
            let event = |it: Piece| (self.firsts[it.identity], index, format!("The code {verb} {}.", it.text));
            self.events.extend(pieces.into_iter().map(event));
        }
    }

    fn new_identity(&mut self, inst: &MachineInstr) -> Option<usize> {
        let identity = inst.origin.is_none().then_some(self.firsts.len());
        self.firsts.extend(identity);
        identity
    }

    fn pieces(&self, block: BlockId, range: std::ops::Range<usize>) -> Vec<Piece> {
        let piece = |at: usize| {
            let identity = self.identities[block.index()][at]?;
            let inst = &self.code.insts(block)[at];
            Some(Piece { identity, name: inst.desc.name, text: self.code.quote(inst) })
        };
        range.filter_map(piece).collect()
    }

    /// Takes each pair that is alike out of the two lists.
    fn pair(&mut self, step: usize, old: &mut Vec<Piece>, new: &mut Vec<Piece>, are_alike: fn(&Piece, &Piece) -> bool) {
        new.retain(|after| {
            let Some(place) = old.iter().position(|before| are_alike(before, after)) else { return true };
            let before = old.remove(place);
            let first = self.firsts[before.identity];
            self.firsts[after.identity] = first;
            if before.text != after.text {
                self.events.push((first, step, format!("{} turns into {}.", before.text, after.text)));
            }
            false
        });
    }
}
