//! What the lines of a stretch say of each node, and when. With that, an operand can be followed forwards and back.

use rustc_hash::FxHashMap;

use super::Stretch;
use crate::dump::definition::{Definition, Leaf, Operand};
use crate::dump::graph::DumpGraph;
use crate::dump::landmarks::LineRole;
use crate::dump::steps::LoggedRewrite;
use crate::dump::{Line, PrintedDag, Stop, scheduler};

/// Lines are at even times, and the first DAG's are all at 0. What the log leaves out happens at odd times.
pub type Time = u32;

/// An index into `History::nodes`.
pub type NodeIndex = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub node: NodeIndex,
    pub result: usize,
}

/// What an edge led to, and the time at which a line showed that.
#[derive(Clone, Copy)]
pub struct SeenValue {
    pub value: Value,
    pub seen_at: Time,
}

/// From `time` on, an edge leads elsewhere. The line that shows where may come much later.
#[derive(Clone, Copy)]
pub struct Change {
    pub time: Time,
    pub to: SeenValue,
}

pub enum NodeName {
    Id(String),
    /// A leaf is written in place, so it is known by its text.
    Leaf {
        opcode: String,
        ty: String,
        detail: String,
    },
}

pub struct NodeRecord {
    pub name: NodeName,
    /// The 12 of `t12`. LLVM counts up, so a higher number is a younger node.
    pub number: Option<u64>,
    pub sightings: Vec<Sighting>,
    /// When a line prints it or uses it.
    pub mentions: Vec<Time>,
    /// The steps that visit it or replace it.
    pub visits: Vec<usize>,
}

/// A line that prints a node.
pub struct Sighting {
    pub time: Time,
    /// From when the line holds, which is earlier than `time` if the node was made or changed unseen.
    pub since: Time,
    /// The stop, and the line's place in it.
    pub place: (usize, usize),
    pub operands: Vec<Value>,
    /// The leaf that the node is, if it is one.
    pub leaf: Option<NodeIndex>,
    /// Single operands that change before the next sighting, by their positions.
    pub moves: FxHashMap<usize, Change>,
}

pub struct StepRecord {
    pub role: LineRole,
    /// The time of its first line, and a time just after its last.
    pub start: Time,
    pub end: Time,
    /// Whether the log says that it replaces a node.
    pub is_rewrite: bool,
    /// Whether the log says that it replaces or makes a node.
    pub is_active: bool,
    /// Whether the log says that it changes nothing.
    pub is_idle: bool,
    /// The highest number that any line up to the next step's first has shown.
    pub newest: u64,
}

/// During these times the log does not tell what a node looks like.
pub struct Doubt {
    pub node: NodeIndex,
    pub times: std::ops::Range<Time>,
}

#[derive(Default)]
pub struct History {
    pub first_stop: usize,
    pub nodes: Vec<NodeRecord>,
    pub steps: Vec<StepRecord>,
    /// What keeps the graph alive. Empty without a first DAG.
    pub roots: Vec<Value>,
    /// The root of the DAG that follows.
    pub last_root: Option<Value>,
    /// The time of the DAG that follows.
    pub end: Time,
    /// Whether the stretch starts from a whole graph.
    pub is_whole: bool,
    /// For each value, when all its users were given another, in the order of time. LLVM reuses addresses.
    pub replacements: FxHashMap<Value, Vec<Change>>,
    /// The reverse: for each value, when it took over from which other.
    pub origins: FxHashMap<Value, Vec<(Time, Value)>>,
    /// When a line has each value as an operand.
    pub uses: FxHashMap<Value, Vec<Time>>,
    /// The replacements that the log leaves out, by step.
    pub unlogged: FxHashMap<usize, Vec<(Value, SeenValue)>>,
    /// The steps whose subject became another operation in place, unseen, with the sighting that shows it.
    pub morphs: FxHashMap<usize, (usize, usize)>,
    pub doubts: Vec<Doubt>,
    /// The logged replacements that left us to guess the new value: by their time and the guess, the old value.
    pub guesses: FxHashMap<(Time, Value), Value>,

    ids: FxHashMap<String, NodeIndex>,
    leaves: FxHashMap<String, NodeIndex>,
    newest: u64,
}

pub fn line_at(stops: &[Stop], (stop, index): (usize, usize)) -> &Line {
    match &stops[stop] {
        Stop::Dag(dag) => &dag.nodes[index],
        Stop::Step(step) => &step.lines[index],
    }
}

/// The nodes that keep the others alive.
fn roots_of(dag: &PrintedDag) -> Vec<&str> {
    let graph = DumpGraph::of(dag);
    // A whole dump ends with the root, and the combiner deletes the other unused nodes without a word.
    let last = graph.find(&dag.last_id).filter(|node| dag.stated_count.is_some() && node.types.contains(&"ch"));
    if let Some(root) = last {
        return vec![root.id];
    }
    graph.nodes.iter().filter(|node| node.uses.is_empty() && node.as_leaf().is_none()).map(|node| node.id).collect()
}

impl History {
    /// Notes what the lines say, and no more.
    pub fn read(stretch: &Stretch, stops: &[Stop]) -> History {
        let mut history = History { first_stop: stretch.steps.start, ..History::default() };
        if let Some(start) = stretch.start {
            history.roots = history.read_dag(stops, start, 0);
            history.is_whole = stops[start].as_dag().is_some_and(|dag| dag.stated_count.is_some());
        }
        let mut time = 0;
        for stop in stretch.steps.clone() {
            time = history.read_step(stops, stop, time + 2);
        }
        history.end = time + 4;
        // Without a DAG, the scheduler's list of its units is the graph.
        let first = stops[stretch.steps.start].as_step().filter(|step| scheduler::starts_schedule(step));
        if let (None, Some(units)) = (stretch.start, first) {
            history.roots = units.nodes().map(|line| Value { node: history.node(line.id()), result: 0 }).collect();
        }
        if let Some(end) = stretch.end
            && let [root] = history.read_dag(stops, end, history.end)[..]
            && stops[end].as_dag().is_some_and(|dag| dag.stated_count.is_some())
        {
            history.last_root = Some(root);
        }
        history
    }

    /// Gives its roots.
    fn read_dag(&mut self, stops: &[Stop], stop: usize, time: Time) -> Vec<Value> {
        let dag = stops[stop].as_dag().expect("a stretch lies between DAGs");
        for index in 0..dag.nodes.len() {
            self.read_line(stops, (stop, index), time);
        }
        roots_of(dag).into_iter().map(|id| Value { node: self.node(id), result: 0 }).collect()
    }

    /// Gives the time of its last line.
    fn read_step(&mut self, stops: &[Stop], stop: usize, start: Time) -> Time {
        let step = stops[stop].as_step().expect("a stretch has only steps");
        let is_rewrite = step.rewrites().next().is_some();
        let is_active = is_rewrite || step.nodes().any(|line| line.label.role == LineRole::Created);
        let end = start + 2 * step.lines.len() as Time - 1;
        let number = self.steps.len();
        self.steps.push(StepRecord {
            role: step.role,
            start,
            end,
            is_rewrite,
            is_active,
            is_idle: step.finds_it_legal(),
            newest: 0,
        });

        let time_of = |index: usize| start + 2 * index as Time;
        for (index, line) in step.lines.iter().enumerate().filter(|(_, line)| line.is_node()) {
            let node = self.read_line(stops, (stop, index), time_of(index));
            let is_subject = index == 0 && step.is_visit();
            if is_subject || line.label.role == LineRole::Replacing {
                let leaf = self.nodes[node].sightings.last().and_then(|sighting| sighting.leaf);
                for visited in [node].into_iter().chain(leaf) {
                    self.nodes[visited].visits.push(number);
                }
            }
            // Whatever a visit's own line shows was there before the visit.
            if is_subject && number > 0 {
                self.steps[number - 1].newest = self.newest;
            }
        }
        self.steps[number].newest = self.newest;
        let mut rewrites = step.rewrites().peekable();
        for (index, line) in step.lines.iter().enumerate() {
            if let Some(rewrite) = rewrites.next_if(|rewrite| std::ptr::eq(rewrite.new, line)) {
                self.read_rewrite(rewrite, time_of(index + rewrite.further.len()));
            }
        }
        end - 1
    }

    fn read_line(&mut self, stops: &[Stop], place: (usize, usize), time: Time) -> NodeIndex {
        let definition = Definition::parse(&line_at(stops, place).text);
        let operands: Vec<Value> = definition.operands().map(|operand| self.value(operand)).collect();
        let leaf = definition.as_leaf().map(|leaf| self.leaf(leaf));
        let node = self.node(definition.id());
        for &operand in &operands {
            self.uses.entry(operand).or_default().push(time);
        }
        for mentioned in operands.iter().map(|operand| operand.node).chain([node]).chain(leaf) {
            self.nodes[mentioned].mentions.push(time);
        }
        // The type legalizer's handle is no part of the DAG, and has a number out of turn.
        if definition.opcode() != "handlenode" {
            let numbers = operands.iter().map(|operand| operand.node).chain([node]);
            self.newest = numbers.filter_map(|node| self.nodes[node].number).fold(self.newest, u64::max);
        }
        let sightings = &mut self.nodes[node].sightings;
        let since = if sightings.is_empty() { 0 } else { time };
        sightings.push(Sighting { time, since, place, operands, leaf, moves: FxHashMap::default() });
        node
    }

    /// A line names the new node, but not which of its results takes over. The types must tell.
    fn read_rewrite(&mut self, rewrite: LoggedRewrite, time: Time) {
        let old = Definition::parse(&rewrite.old.text);
        let old_types = old.types();
        let step_start = self.steps.last().expect("it is in a step").start;
        for (result, ty) in old_types.iter().enumerate() {
            let own_line = if result == 0 { Some(rewrite.new) } else { rewrite.further.get(result - 1) };
            let new = Definition::parse(&own_line.unwrap_or(rewrite.new).text);
            let new_node = self.node(new.id());
            // An old node that gives a loaded value, say, may well have a chain that has nothing to do with the load's.
            let is_fresh = self.nodes[new_node].mentions[0] > step_start;
            let takes_over = match rewrite.new.label.role {
                LineRole::WithChain => *ty == "ch",
                LineRole::With => own_line.is_some() || is_fresh || old.opcode() == new.opcode(),
                _ => true,
            };
            let Some(new_result) = result_of_type(&new.types(), ty, result).filter(|_| takes_over) else { continue };
            let value = match new.as_leaf() {
                Some(leaf) => Value { node: self.leaf(leaf), result: 0 },
                None => Value { node: new_node, result: new_result },
            };

            let change = Change { time, to: SeenValue { value, seen_at: time } };
            let old_node = self.node(old.id());
            self.replace(Value { node: old_node, result }, change);
            let has_twin = new.types().iter().filter(|other| *other == ty).count() > 1;
            if (has_twin || own_line.is_none()) && old_node != new_node {
                self.guesses.insert((time, value), Value { node: old_node, result });
            }

            if let Some(leaf) = old.as_leaf() {
                let node = self.leaf(leaf);
                self.replace(Value { node, result }, change);
            }
        }
    }

    pub fn replace(&mut self, old: Value, change: Change) {
        if old == change.to.value {
            return;
        }
        let changes = self.replacements.entry(old).or_default();
        changes.insert(changes.partition_point(|earlier| earlier.time <= change.time), change);
        let origins = self.origins.entry(change.to.value).or_default();
        origins.insert(origins.partition_point(|(time, _)| *time <= change.time), (change.time, old));
    }

    fn value(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Result { id, result } => Value { node: self.node(id), result },
            Operand::Leaf(leaf) => Value { node: self.leaf(leaf), result: 0 },
        }
    }

    fn node(&mut self, id: &str) -> NodeIndex {
        if let Some(&node) = self.ids.get(id) {
            return node;
        }
        let number = id.strip_prefix('t').and_then(|digits| digits.parse().ok());
        self.ids.insert(id.to_owned(), self.nodes.len());
        self.add(NodeName::Id(id.to_owned()), number)
    }

    fn leaf(&mut self, leaf: Leaf) -> NodeIndex {
        let text = leaf.to_string();
        if let Some(&node) = self.leaves.get(&text) {
            return node;
        }
        self.leaves.insert(text, self.nodes.len());
        self.add(NodeName::Leaf { opcode: leaf.opcode.to_owned(), ty: leaf.ty.to_owned(), detail: leaf.detail }, None)
    }

    fn add(&mut self, name: NodeName, number: Option<u64>) -> NodeIndex {
        self.nodes.push(NodeRecord { name, number, sightings: Vec::new(), mentions: Vec::new(), visits: Vec::new() });
        self.nodes.len() - 1
    }

    pub fn find(&self, id: &str) -> Option<NodeIndex> {
        self.ids.get(id).copied()
    }

    /// The step that is under way at a time, or that has just ended. Before the first, it is the first.
    pub fn step_at(&self, time: Time) -> usize {
        self.steps.partition_point(|step| step.start <= time).saturating_sub(1)
    }

    /// The line that holds for a node at a time, if any line prints it.
    pub fn sighting_at(&self, node: NodeIndex, time: Time) -> Option<&Sighting> {
        let sightings = &self.nodes[node].sightings;
        sightings[..sightings.partition_point(|sighting| sighting.since <= time)].last()
    }

    /// Where one operand of a line leads at a time, which may be before or after the line.
    pub fn operand_at(&self, user: NodeIndex, sighting: &Sighting, position: usize, time: Time) -> SeenValue {
        let written = SeenValue { value: sighting.operands[position], seen_at: sighting.time };
        let moved = sighting.moves.get(&position).filter(|change| change.time <= time);
        let mut edge = self.value_at(moved.map_or(written, |change| change.to), time);
        // A node is made after its operands, so one that is younger has taken another's place.
        while moved.is_none()
            && edge.seen_at > time
            && self.nodes[edge.value.node].number > self.nodes[user].number
            && self.nodes[user].sightings[0].time == sighting.time
            && let Some((then, old)) = self.origins_between(edge, time).next()
        {
            edge = self.value_at(SeenValue { value: old, seen_at: then - 1 }, time);
        }
        edge
    }

    /// Follows an edge through the replacements between the time at which it was seen and another.
    pub fn value_at(&self, mut edge: SeenValue, time: Time) -> SeenValue {
        while let Some(changes) = self.replacements.get(&edge.value)
            && let Some(next) = changes.get(changes.partition_point(|change| change.time <= edge.seen_at))
            && next.time <= time
        {
            edge = next.to;
        }
        while edge.seen_at > time
            && let Some((then, old)) = self.origin(edge, time)
        {
            edge = SeenValue { value: old, seen_at: then - 1 };
        }
        edge
    }

    /// The replacement after `time` by which an edge must have come to its value.
    fn origin(&self, edge: SeenValue, time: Time) -> Option<(Time, Value)> {
        let node = &self.nodes[edge.value.node];
        let was_made_at = |then: Time| {
            let is_first = self.origins[&edge.value][0].0 == then;
            is_first && matches!(node.name, NodeName::Id(_)) && node.mentions[0] > self.steps[self.step_at(then)].start
        };
        let has_known_user = |old: Value| self.uses.contains_key(&old) || self.roots.first() == Some(&old);
        // In any other case, the edge may as well have led to the value all along.
        self.origins_between(edge, time)
            .find(|&(then, old)| old.node == edge.value.node || was_made_at(then) || !has_known_user(old))
    }

    /// What gave way to an edge's value between a time and the later one at which the edge was seen.
    fn origins_between(&self, edge: SeenValue, time: Time) -> impl Iterator<Item = (Time, Value)> {
        let origins = self.origins.get(&edge.value).map(Vec::as_slice).unwrap_or_default();
        let later = &origins[origins.partition_point(|(then, _)| *then <= time)..];
        later.iter().copied().take(MOST_ORIGINS).filter(move |(then, _)| *then <= edge.seen_at)
    }
}

/// Thousands of nodes may fold to one constant. Only the first few are tried as an edge's origin.
const MOST_ORIGINS: usize = 16;

/// The result that has a type: the one at `place` if that has it, and else the first.
pub fn result_of_type(types: &[&str], ty: &str, place: usize) -> Option<usize> {
    if types.get(place) == Some(&ty) { Some(place) } else { types.iter().position(|other| *other == ty) }
}
