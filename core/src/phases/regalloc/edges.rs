//! Makes each edge leave the values where the block that it enters expects them. This is also where PHIs become code.

use rustc_hash::FxHashMap;

use super::moves::{Location, Move};
use super::state::Allocator;
use crate::machine::{BlockExit, BlockId, MachineFunction, MachineInstr, VReg};
use crate::trace::Kind;

/// A PHI, and its input from one edge.
type PhiInput = (VReg, VReg);

impl Allocator<'_> {
    pub fn repair_edges(mut self) -> MachineFunction {
        let known = self.known;
        // For each edge that needed a block of its own, that block.
        let mut split_edges = FxHashMap::default();
        for &to in &known.cfg.order {
            let phi_inputs = phi_inputs_by_edge(known.function.phis(to));
            for &from in known.cfg.predecessors(to) {
                let moves = self.moves_on_edge(from, to, phi_inputs.get(&from).map_or(&[], Vec::as_slice));
                self.flags_live = known.flags.at_start(to).flags;
                let code = self.code_for_all(&moves);
                if code.is_empty() {
                    continue;
                }
                self.tell_edge_needs(from, to, &code);
                if known.function.analyze_branch(from) == BlockExit::Jump(to) {
                    self.output.insert_before_jump(from, code, self.recorder);
                } else {
                    split_edges.insert((from, to), self.split_edge(from, to, code));
                }
                self.recorder.finish(Kind::Rewrite);
            }
        }

        let mut allocated = self.output.finish();
        for &from in &known.cfg.order {
            let Some(table) = known.function.insts(from).last().and_then(MachineInstr::jump_table) else { continue };
            for entry in &mut allocated.jump_tables[table] {
                *entry = split_edges.get(&(from, *entry)).copied().unwrap_or(*entry);
            }
        }
        allocated
    }

    fn moves_on_edge(&mut self, from: BlockId, to: BlockId, phis: &[PhiInput]) -> Vec<Move> {
        let before = self.at_end[from.index()];
        let after = self.at_start[to.index()];
        let mut moves = Vec::with_capacity(after.occupied().count() as usize + phis.len());
        for (register, value) in after.iter() {
            let is_phi_here =
                self.known.values.definition(value).is_some_and(|(block, inst)| block == to && inst.is_phi());
            if !is_phi_here {
                moves.push(Move { from: self.location(value, before.find(value)), to: Location::Register(register) });
            }
        }
        for &(phi, input) in phis {
            let to = self.location(phi, after.find(phi));
            if to.register().is_none() && self.shares_slot(input, phi) {
                self.spill(input);
            } else {
                moves.push(Move { from: self.location(input, before.find(input)), to });
            }
        }
        moves
    }

    /// Puts the code in a new block on the edge, and gives that block.
    fn split_edge(&mut self, from: BlockId, to: BlockId, mut code: Vec<MachineInstr>) -> BlockId {
        code.push(self.known.target.jump(to));
        let block = self.output.function.add_block("", code, self.recorder);
        self.output.retarget(from, to, block, self.recorder);
        self.tell_edge_split(block);
        block
    }
}

/// By the block that the edge comes from.
fn phi_inputs_by_edge(phis: &[MachineInstr]) -> FxHashMap<BlockId, Vec<PhiInput>> {
    let mut by_edge: FxHashMap<BlockId, Vec<PhiInput>> = FxHashMap::default();
    for phi in phis {
        let Some(value) = phi.defined_values().next() else { continue };
        for (input, from) in phi.incoming() {
            // A block with two branches here is named twice.
            let inputs = by_edge.entry(from).or_default();
            if inputs.last().is_none_or(|&(last, _)| last != value) {
                inputs.push((value, input));
            }
        }
    }
    by_edge
}
