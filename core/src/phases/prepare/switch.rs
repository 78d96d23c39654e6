//! Turns a `switch` into compares and jump tables.
//!
//! The cases are sorted, and neighbours with one target merge into a range. Ranges that lie close together
//! merge into a table. What is left is found by binary search, down to a few that are tried in turn.

use num_bigint::BigInt;

use super::editor::Editor;
use crate::ir::{BinaryOperator, BlockId, Predicate, Terminator, ValueId};
use crate::support::int::Int;
use crate::trace::{Kind, Recorder, because};

/// With fewer ranges than this, compares are as quick as a table's bounds check, load and jump.
const FEWEST_RANGES_IN_A_TABLE: usize = 4;
/// A table is dense while it has no more than this many entries for each compare that it saves.
const ENTRIES_PER_COMPARE: usize = 3;
const MOST_ENTRIES: usize = 1024;
const MOST_TRIED_IN_TURN: usize = 3;

/// The values from `low` to `high`, taken as signed.
#[derive(Clone)]
struct Cluster {
    low: BigInt,
    high: BigInt,
    /// One block for all of the values, or a table with a block for each.
    targets: Vec<BlockId>,
}

struct SwitchLowering {
    value: ValueId,
    bits: u32,
    default: BlockId,
    /// If the default block is only `unreachable`, the value is sure to be one of the cases.
    default_can_run: bool,
}

/// Returns whether there was a switch.
pub fn lower_all(editor: &mut Editor, recorder: &mut Recorder) -> bool {
    let mut had_switch = false;
    for block in editor.body.block_ids() {
        let Terminator::Switch { value, default, ref mut cases } = editor.body[block].terminator else { continue };
        let cases = std::mem::take(cases);
        editor.go_to_end_of(block);
        had_switch = true;
        let bits = editor.body[value].ty.int_bits().expect("the parser checked that a switch is on an integer");
        let default_can_run = !matches!(editor.body[default].terminator, Terminator::Unreachable)
            || !editor.body[default].instructions.is_empty();
        // A narrow value is extended once, instead of before each compare.
        let (lowest, highest) = match bits {
            ..32 => (Int::new(32, 0), Int::low_bits(32, bits)),
            _ => (Int::sign_bit(bits), Int::sign_bit(bits).not()),
        };
        let value = editor.resize("wide", value, bits, lowest.width());
        let bits = lowest.width();
        let switch = SwitchLowering { value, bits, default, default_can_run };

        let ranges = switch.ranges(&cases);
        let clusters = if editor.body.no_jump_tables { ranges } else { switch.tables(&ranges) };
        switch.search(editor, &clusters, &lowest.signed(), &highest.signed());

        recorder.rule("lower-switch").span(editor.span);
        recorder.explain(because!("A DAG has no node for a switch, so this one becomes compares and branches."));
        for table in clusters.iter().filter(|cluster| cluster.targets.len() > 1) {
            recorder.explain(because!(
                "The cases from {low} to {high} are dense enough for a jump table.",
                low = Int::from_big(bits, &table.low),
                high = Int::from_big(bits, &table.high)
            ));
        }
        if clusters.len() > MOST_TRIED_IN_TURN {
            recorder.explain(because!("A binary search picks among {count} groups of cases.", count = clusters.len()));
        }
        recorder.finish(Kind::Rewrite);
    }
    had_switch
}

impl SwitchLowering {
    fn ranges(&self, cases: &[(Int, BlockId)]) -> Vec<Cluster> {
        let mut cases: Vec<_> = cases.iter().map(|(case, target)| (case.zext(self.bits).signed(), *target)).collect();
        cases.retain(|&(_, target)| target != self.default);
        cases.sort();
        let mut ranges: Vec<Cluster> = Vec::new();
        for (case, target) in cases {
            match ranges.last_mut() {
                Some(last) if last.targets == [target] && &last.high + 1 == case => last.high = case,
                _ => ranges.push(Cluster { low: case.clone(), high: case, targets: vec![target] }),
            }
        }
        ranges
    }

    fn tables(&self, mut ranges: &[Cluster]) -> Vec<Cluster> {
        let mut clusters = Vec::new();
        while let Some(first) = ranges.first() {
            let position = |value: &BigInt| usize::try_from(value - &first.low).unwrap_or(usize::MAX);
            let mut compares = 0;
            let mut count = 0;
            for range in ranges {
                compares += if range.low == range.high { 1 } else { 2 };
                let most_entries = MOST_ENTRIES.min(compares.max(FEWEST_RANGES_IN_A_TABLE) * ENTRIES_PER_COMPARE);
                if position(&range.high) >= most_entries {
                    break;
                }
                count += 1;
            }
            if count < FEWEST_RANGES_IN_A_TABLE {
                clusters.push(first.clone());
                ranges = &ranges[1..];
                continue;
            }
            let in_gaps = if self.default_can_run { self.default } else { first.targets[0] };
            let mut targets = Vec::new();
            for range in &ranges[..count] {
                targets.resize(position(&range.low), in_gaps);
                targets.resize(position(&range.high) + 1, range.targets[0]);
            }
            clusters.push(Cluster { low: first.low.clone(), high: ranges[count - 1].high.clone(), targets });
            ranges = &ranges[count..];
        }
        clusters
    }

    /// Ends the editor's block, where the value is known to be from `low` to `high`.
    /// The recursion is only as deep as the logarithm of the number of clusters.
    fn search(&self, editor: &mut Editor, clusters: &[Cluster], low: &BigInt, high: &BigInt) {
        let block = editor.block;
        let terminator = match clusters {
            [] => Terminator::Jump(self.default),
            [only] if !self.default_can_run || (only.low == *low && only.high == *high) => match only.targets[..] {
                [target] => Terminator::Jump(target),
                _ => {
                    let index = self.index(editor, only);
                    self.jump_table(editor, index, only)
                }
            },
            [first, rest @ ..] if clusters.len() <= MOST_TRIED_IN_TURN => {
                let (condition, if_true) = self.test(editor, first, low, high);
                let low = if first.low == *low { &(&first.high + 1) } else { low };
                Terminator::Branch { condition, if_true, if_false: self.search_in_new_block(editor, rest, low, high) }
            }
            _ => {
                let (lower, upper) = clusters.split_at(clusters.len() / 2);
                let pivot = &upper[0].low;
                let condition = self.compare(editor, Predicate::Slt, self.value, pivot);
                let if_true = self.search_in_new_block(editor, lower, low, &(pivot - 1));
                Terminator::Branch {
                    condition,
                    if_true,
                    if_false: self.search_in_new_block(editor, upper, pivot, high),
                }
            }
        };
        editor.end_block(block, terminator);
    }

    fn search_in_new_block(&self, editor: &mut Editor, clusters: &[Cluster], low: &BigInt, high: &BigInt) -> BlockId {
        if clusters.is_empty() {
            return self.default;
        }
        let block = editor.add_block("case");
        editor.block = block;
        self.search(editor, clusters, low, high);
        block
    }

    /// Gives whether the value is in the cluster, and where to go if it is.
    fn test(&self, editor: &mut Editor, cluster: &Cluster, low: &BigInt, high: &BigInt) -> (ValueId, BlockId) {
        if let [target] = cluster.targets[..] {
            if cluster.low == cluster.high {
                return (self.compare(editor, Predicate::Eq, self.value, &cluster.low), target);
            } else if cluster.low == *low {
                return (self.compare(editor, Predicate::Sle, self.value, &cluster.high), target);
            } else if cluster.high == *high {
                return (self.compare(editor, Predicate::Sge, self.value, &cluster.low), target);
            }
        }
        // A value below the cluster wraps round to a huge index, so one unsigned compare checks both ends.
        let index = self.index(editor, cluster);
        let is_inside = self.compare(editor, Predicate::Ule, index, &(&cluster.high - &cluster.low));
        if let [target] = cluster.targets[..] {
            return (is_inside, target);
        }
        editor.block = editor.add_block("table");
        let jump = self.jump_table(editor, index, cluster);
        editor.end_block(editor.block, jump);
        (is_inside, editor.block)
    }

    fn compare(&self, editor: &mut Editor, predicate: Predicate, value: ValueId, bound: &BigInt) -> ValueId {
        let bound = editor.body.add_int(Int::from_big(self.bits, bound));
        editor.compare("test", predicate, value, bound)
    }

    fn index(&self, editor: &mut Editor, cluster: &Cluster) -> ValueId {
        if cluster.low == BigInt::ZERO {
            return self.value;
        }
        let low = editor.body.add_int(Int::from_big(self.bits, &cluster.low));
        editor.binary("index", BinaryOperator::Sub, self.value, low)
    }

    fn jump_table(&self, editor: &mut Editor, index: ValueId, table: &Cluster) -> Terminator {
        Terminator::JumpTable { index: editor.resize("index", index, self.bits, 32), targets: table.targets.clone() }
    }
}
