//! A source that is a DAG has no IR above it, so its first graph is the meaning.

use super::abi::{Location, ResultShape};
use super::bits::Bits;
use super::graph::{self, BlockCode, Probe, Touch};
use super::input::{Case, Parameter};
use super::reference::Reference;
use super::runner::Runner;
use super::world::{Access, Ran, Stop, World};
use crate::dag::{Dag, Detail, NodeId, Op, SDValue};
use crate::ir::Leaf;
use crate::machine::{Reg, VReg};

/// How many nodes to look at when asking whether one access comes after another.
const SEARCH_NODES: usize = 10_000;

pub struct DagSource {
    pub parameters: Vec<Parameter>,
    /// The nodes whose results serve as addresses, in order.
    addresses: Vec<NodeId>,
}

impl DagSource {
    /// A DAG has no pointer type, so an argument counts as a pointer if an access or a call goes through it.
    pub fn of(dag: &Dag) -> DagSource {
        let (mut is_address, mut open) = (vec![false; dag.next_id().index()], Vec::new());
        for id in dag.ids() {
            open.extend(dag.as_access(id).map(|access| access.address));
            open.extend((dag[id].op == Op::Vaarg || dag[id].op.name().ends_with("CALL")).then(|| dag[id].operands[1]));
        }
        while let Some(address) = open.pop() {
            if !std::mem::replace(&mut is_address[address.node.index()], true) {
                open.extend(bases(dag, address));
            }
        }
        let mut parameters: Vec<Parameter> = Vec::new();
        for (id, number) in dag.ids().filter_map(|id| Some((id, argument_read_by(dag, id)?))) {
            let missing = parameters.len()..=number;
            parameters.extend(missing.map(|number| Parameter {
                name: format!("%{number}"),
                bits: 32,
                is_pointer: false,
            }));
            parameters[number].is_pointer |= is_address[id.index()];
        }
        DagSource {
            parameters,
            addresses: (0..dag.next_id().0).map(NodeId).filter(|id| is_address[id.index()]).collect(),
        }
    }
}

/// The operands that may be the pointer that an address is made from.
fn bases(dag: &Dag, address: SDValue) -> Vec<SDValue> {
    let looks_like_index =
        |value: SDValue| matches!(dag.op(value), Op::Constant | Op::Shl | Op::Mul | Op::ZeroExtend | Op::SignExtend);
    match (dag.op(address), &dag[address].operands[..]) {
        (Op::Add | Op::Or, &[left, right]) if looks_like_index(left) => vec![right],
        (Op::Add | Op::Or, &[_, right]) if matches!(dag.op(right), Op::FrameIndex | Op::GlobalAddress) => Vec::new(),
        (Op::Add | Op::Or | Op::Sub | Op::And | Op::Freeze, &[left, ..]) => vec![left],
        (Op::Select, &[_, a, b]) | (Op::SelectCc, &[_, _, a, b, _]) => vec![a, b],
        _ => Vec::new(),
    }
}

fn argument_read_by(dag: &Dag, id: NodeId) -> Option<usize> {
    match (dag[id].op, &dag[*dag[id].operands.get(1)?].detail) {
        (Op::CopyFromReg, Detail::Register(Reg::Virtual(VReg(number)))) => Some(*number as usize),
        (Op::Load, Detail::Slot(slot)) => Some(Location::Stack(slot.fixed_offset? as u32).index() as usize),
        _ => None,
    }
}

impl Runner {
    pub(super) fn run_dag_source(&self, source: &DagSource, case: &Case, world: &mut Reference) -> Ran<Vec<Bits>> {
        let function = &self.functions[case.function];
        let words: Vec<(Location, Bits)> = (0..).map(Location::at).zip(self.leaves(case)).collect();
        let stack = world.stack_object(case.stack_pointer, 4 * words.len() as u32, 8);
        for (location, word) in &words {
            if let Location::Stack(offset) = location {
                world.store(&stack.offset(*offset), word, Access::plain(32, 4))?;
            }
        }
        let registers = [0, 1, 2, 3].map(|at| words.get(at).map_or(Bits::word(0), |(_, word)| word.clone()));
        let program = [(function.address, function.stages[0].clone())].into_iter().collect();
        let block: &BlockCode = &function.stages[0].blocks[0];
        let mut probe = Probe { addresses: &source.addresses, watched: Some((block, 0)), ..Probe::default() };
        let result = graph::run(&program, &self.templates, function.address, (registers, stack), world, &mut probe);

        let count = result.as_ref().map_or(0, Vec::len);
        world.begin(
            &words,
            ResultShape {
                leaves: vec![Leaf { bits: 32, offset: 0 }; count],
                is_unsigned: vec![false; count],
                buffer: None,
            },
        );
        if block.dag.as_ref().is_some_and(|dag| has_race(dag, &probe.touches)) {
            world.forget_events();
            return Err(Stop::Undefined("accesses that clash and that no chain orders"));
        }
        result
    }
}

/// Whether the answer depends on an order that the graph leaves open.
fn has_race(dag: &Dag, touches: &[Touch]) -> bool {
    touches.iter().enumerate().any(|(index, later)| {
        let overlaps = |earlier: &Touch| earlier.bytes.start < later.bytes.end && later.bytes.start < earlier.bytes.end;
        let clashes = |earlier: &&Touch| {
            earlier.volatile && later.volatile || (earlier.writes || later.writes) && overlaps(earlier)
        };
        touches[..index]
            .iter()
            .filter(clashes)
            .any(|earlier| dag.depends_on(later.node, earlier.node, SEARCH_NODES) != Some(true))
    })
}
