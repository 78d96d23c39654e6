//! Makes each edge leave the values where the block that it enters expects them. This is also where PHIs become code.

use rustc_hash::FxHashMap;

use super::moves::{Move, Place};
use super::state::Allocator;
use crate::machine::{BlockId, Exit, MachineFunction, MachineInstr, MachineOperand, VReg, inst, pseudo};
use crate::trace::{Kind, because};

impl Allocator<'_> {
    pub fn repair_edges(mut self) -> MachineFunction {
        let (function, cfg) = (self.survey.function, self.survey.cfg);
        // For each edge from a jump table that needed a block, that block.
        let mut detours = FxHashMap::default();
        for &to in &cfg.order {
            let mut inputs: FxHashMap<BlockId, Vec<(VReg, VReg)>> = FxHashMap::default();
            let phis = function.insts(to).iter().take_while(|inst| inst.is(&pseudo::PHI));
            for (phi, value) in phis.flat_map(|phi| phi.defined_values().map(move |value| (phi, value))) {
                for (input, from) in phi.incoming() {
                    // A block with two branches here is named twice.
                    let known = inputs.entry(from).or_default();
                    if known.last().is_none_or(|&(last, _)| last != value) {
                        known.push((value, input));
                    }
                }
            }
            for &from in cfg.predecessors(to) {
                let moves = self.moves_on_edge(from, to, inputs.get(&from).map_or(&[], Vec::as_slice));
                self.flags_live = self.survey.flags.at_start(to).flags;
                let code = self.code_for_all(&moves);
                if !code.is_empty() {
                    detours.extend(self.insert_on_edge(from, to, code).map(|detour| ((from, to), detour)));
                }
            }
        }
        let mut allocated = self.output.finish();
        for &from in cfg.order.iter().filter(|_| !detours.is_empty()) {
            if let Some(&MachineOperand::JumpTable(table)) =
                function.insts(from).last().and_then(|last| last.operands.last())
            {
                for entry in &mut allocated.jump_tables[table as usize] {
                    *entry = detours.get(&(from, *entry)).copied().unwrap_or(*entry);
                }
            }
        }
        allocated
    }

    /// `phis` pairs each PHI with its input from this edge.
    fn moves_on_edge(&mut self, from: BlockId, to: BlockId, phis: &[(VReg, VReg)]) -> Vec<Move> {
        let survey = self.survey;
        let (before, after) = (self.at_end[from.index()], self.at_start[to.index()]);
        let mut moves = Vec::with_capacity(after.occupied().count() as usize + phis.len());
        for (register, value) in after.iter() {
            let is_phi_here = |(block, inst): (_, &MachineInstr)| block == to && inst.is(&pseudo::PHI);
            if !survey.values.definition(value).is_some_and(is_phi_here) {
                moves.push(Move { from: self.place(value, &before), to: Place::Register(register) });
            }
        }
        for &(phi, input) in phis {
            let to = self.place(phi, &after);
            if to.register().is_none() && self.shares_slot(input, phi) {
                self.spill(input);
            } else {
                moves.push(Move { from: self.place(input, &before), to });
            }
        }
        moves
    }

    /// Gives the block that the code went in, if it needed a new one.
    fn insert_on_edge(&mut self, from: BlockId, to: BlockId, mut code: Vec<MachineInstr>) -> Option<BlockId> {
        let function = self.survey.function;
        self.recorder.rule("repair-edge").explain(because!(
            "{from} does not leave every value where {to} expects it, so the edge between them gets {code}.",
            from = function.label(from),
            to = function.label(to),
            code = code.iter().map(|inst| function.quote(inst)).collect::<Vec<_>>().join(", ")
        ));
        let mut detour = None;
        if function.exit(from) == Exit::Jump(to) {
            self.output.insert_before_branch(from, code, self.recorder);
        } else {
            code.push(inst!(*self.survey.target.facts().jump, to));
            let block = self.output.function.add_block("", code, self.recorder);
            for index in self.output.function.branches_start(from)..self.output.function.insts(from).len() {
                if self.output.function.insts(from)[index].operands[0] == MachineOperand::Block(to) {
                    self.output.retarget(from, index, block, self.recorder);
                }
            }
            self.recorder.explain(because!(
                "Other edges leave the one block and enter the other, so that code goes in a new block, {block}.",
                block = function.label(block)
            ));
            detour = Some(block);
        }
        self.recorder.finish(Kind::Rewrite);
        detour
    }
}
