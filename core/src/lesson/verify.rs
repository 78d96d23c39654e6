//! Tests a claim against what the engine did.

use std::fmt::Debug;

use rustc_hash::FxHashSet;

use super::amount::Amount;
use super::claim::Claim;
use super::format::Elsewhere;
use super::moment::Moment;
use crate::dag::{Edit, NodeId, SDNode, Type};
use crate::support::error::{Error, Result};
use crate::trace::replay::Replay;
use crate::trace::{Delta, Kind, Step, UnitState, WorklistEdit};

/// If the claim is false, what is true in its place.
pub type Truth = std::result::Result<(), String>;

impl Claim {
    /// An error means that the claim cannot be tested: say, it names a node which the moment does not have.
    pub fn test(&self, moment: &Moment) -> Result<Truth> {
        let (step, dag, schedule) = (moment.current(), &moment.state.dag, &moment.state.schedule);
        let nodes = |what: &str, found: Vec<NodeId>, names: &[String]| {
            let claimed = names.iter().map(|name| moment.node(name)).collect::<Result<Vec<NodeId>>>()?;
            Ok::<Truth, Error>(compare(what, labels(&found), labels(&claimed)))
        };
        let from_deltas = |pick: &dyn Fn(&Delta) -> Option<NodeId>| {
            let mut seen = FxHashSet::default();
            step.deltas.iter().filter_map(pick).filter(|id| seen.insert(*id)).collect()
        };
        let one = std::slice::from_ref;
        Ok(match self {
            Claim::Subject(name) => nodes("the subject", step.subject.into_iter().collect(), one(name))?,
            Claim::Rule(name) => compare("the rule", fired(step).unwrap_or("none"), name),
            Claim::Says(words) => contains("the explanation", &step.text(), words),
            Claim::Pushed(names) => nodes("what is pushed", from_deltas(&pushed), names)?,
            Claim::Stayed(names) => nodes("what stays in place", from_deltas(&stayed), names)?,
            Claim::Deleted(names) => {
                let before = Replay::default().before(&moment.compile.trace.steps, moment.step).dag;
                let is_box = |id: &NodeId| before.get(*id).is_some_and(|node| !node.is_leaf());
                nodes("what is deleted", from_deltas(&|delta| deleted(delta).filter(is_box)), names)?
            }
            Claim::Guilty(is_guilty) => {
                let blamed = moment.compile.counterexample()?.map(|found| found.step as usize);
                let truth = || format!("the checker blames step {blamed:?}, and this is step {}", moment.step);
                holds((blamed == Some(moment.step)) == *is_guilty, truth)
            }

            Claim::Worklist(names) => nodes("the worklist", moment.state.queue(), names)?,
            Claim::Next(name) => nodes("the top", moment.state.queue().into_iter().take(1).collect(), one(name))?,
            Claim::Ready(names) => moment.units_are(UnitState::Ready, names)?,
            Claim::Delayed(names) => moment.units_are(UnitState::Delayed, names)?,
            Claim::Before(names) => {
                let ids = names.iter().map(|name| moment.node(name)).collect::<Result<Vec<NodeId>>>()?;
                let finished = moment.end_of_phase().state.schedule;
                let order = finished.placed.iter().rev().flat_map(|placed| &finished.units[&placed.unit].nodes);
                nodes("their order", order.copied().filter(|id| ids.contains(id)).collect(), names)?
            }
            Claim::Flags(name) => compare(
                "the unit with live flags",
                labels(schedule.live_flags.as_slice()),
                labels(&[moment.unit(name)?]),
            ),
            Claim::Line { node, is } => {
                let id = moment.node(node)?;
                let found = if dag.contains(id) { dag.line(id) } else { "gone".to_owned() };
                compare("the node", found, format!("{id}: {}", with_ids(is, moment)?))
            }
            Claim::Op { node, is } => {
                compare("the operation", &dag.get(moment.node(node)?).map_or("gone".to_owned(), SDNode::title), is)
            }
            Claim::Gone(name) => holds(!dag.contains(moment.node(name)?), || format!("`{name}` is in the graph")),
            Claim::Uses { node, operand } => {
                let (user, used) = (dag.get(moment.node(node)?), moment.node(operand)?);
                let uses = user.is_some_and(|user| user.operands.iter().any(|value| value.node == used));
                holds(uses, || format!("`{node}` does not use `{operand}`"))
            }
            Claim::Depends { node, on } => {
                let (user, used) = (moment.node(node)?, moment.node(on)?);
                let depends = dag.contains(user) && dag.depends_on(user, used, usize::MAX) == Some(true);
                holds(depends, || format!("`{node}` does not depend on `{on}`"))
            }
            Claim::Users { node, result, is } => {
                let id = moment.living(node)?;
                counted(&format!("uses of {id}"), dag.uses_of(id.result(result.unwrap_or(0))).count(), is)
            }
            Claim::KnownBits { node, end } => compare("what is known", &moment.low_bits(node, end.len())?, end),
            Claim::Count { op, r#type, is } => {
                let has_type = |node: &SDNode, name: &str| node.types.iter().any(|it: &Type| it.to_string() == name);
                let fits = |node: &&SDNode| {
                    op.as_ref().map_or(!node.is_leaf(), |op| node.title() == *op)
                        && r#type.as_ref().is_none_or(|name| has_type(node, name))
                };
                counted("such nodes", dag.ids().map(|id| &dag[id]).filter(fits).count(), is)
            }

            Claim::Visits { node, times } => {
                let id = moment.node(node)?;
                let visits = moment.phase_steps().filter(|step| step.kind == Kind::Visit && step.subject == Some(id));
                counted(&format!("visits to {id}"), visits.count(), times)
            }
            Claim::Rules(names) => {
                let found: Vec<&str> = moment.phase_steps().filter_map(fired).collect();
                compare("the list of rules", found, names.iter().map(String::as_str).collect())
            }
            Claim::Fires(name) => {
                holds(moment.phase_steps().any(|step| fired(step) == Some(name)), || format!("{name} never fires"))
            }

            Claim::Steps { phase, kind, rule, is } => {
                let fits = |other: &&Step| {
                    // A rule that only nearly fired is counted by asking for that kind.
                    let its_rule = if kind.is_some() { other.rule.as_deref() } else { fired(other) };
                    other.function == step.function
                        && phase.is_none_or(|phase| phase == other.phase)
                        && kind.is_none_or(|kind| kind == other.kind)
                        && (rule.is_none() || rule.as_deref() == its_rule)
                };
                counted("such steps", moment.compile.trace.steps.iter().filter(fits).count(), is)
            }
            Claim::Assembly(lines) => compare(
                "the assembly",
                instructions(moment, moment.assembly()?),
                instructions(moment, &lines.join("\n")),
            ),
            Claim::Emits(line) => {
                let (found, claimed) = (instructions(moment, moment.assembly()?), instructions(moment, line));
                let emits = matches!(&claimed[..], [line] if found.contains(line));
                holds(emits, || format!("the assembly is {found:?}, which lacks {line:?}"))
            }
            Claim::Instructions { named, is } => {
                let fits = |line: &&String| named.is_none() || named.as_deref() == line.split(' ').next();
                counted("such instructions", instructions(moment, moment.assembly()?).iter().filter(fits).count(), is)
            }
            Claim::Returns { args, is } => {
                let outcome = moment.run(args)?;
                compare("the result", outcome.result.or(outcome.failure).unwrap_or_default(), is.to_string())
            }
            Claim::Sound(is_sound) => match moment.compile.counterexample()? {
                Some(found) => holds(!is_sound, || found.to_string()),
                None => holds(*is_sound, || "the checker finds no counterexample".to_owned()),
            },
            Claim::Error(words) => {
                contains("the error", moment.compile.trace.errors.first().map_or("", |error| &error.message), words)
            }

            Claim::Not(claim) => holds(claim.test(moment)?.is_err(), || "what it denies is true".to_owned()),
            Claim::All(claims) => {
                claims.iter().map(|claim| claim.test(moment)).collect::<Result<Vec<Truth>>>()?.into_iter().collect()
            }
            Claim::With(elsewhere) => elsewhere.claim.test(&moment.elsewhere(elsewhere)?)?,
        })
    }
}

impl Moment<'_> {
    fn living(&self, name: &str) -> Result<NodeId> {
        let id = self.node(name)?;
        if self.state.dag.contains(id) { Ok(id) } else { Err(Error::new(format!("`{name}` is not in the graph"))) }
    }

    fn unit(&self, name: &str) -> Result<NodeId> {
        let id = self.node(name)?;
        Ok(self.state.schedule.units.iter().find(|(_, unit)| unit.nodes.contains(&id)).map_or(id, |(main, _)| *main))
    }

    fn units_are(&self, state: UnitState, names: &[String]) -> Result<Truth> {
        let units = self.state.schedule.units.iter();
        let found: Vec<NodeId> = units.filter(|(_, unit)| unit.state == state).map(|(main, _)| *main).collect();
        let claimed = names.iter().map(|name| self.unit(name)).collect::<Result<Vec<NodeId>>>()?;
        let agree = found.len() == claimed.len() && found.iter().all(|unit| claimed.contains(unit));
        Ok(holds(agree, || format!("those units are {:?}, not {:?}", labels(&found), labels(&claimed))))
    }

    fn low_bits(&self, name: &str, count: usize) -> Result<String> {
        let (dag, id) = (&self.state.dag, self.living(name)?);
        if !matches!(dag[id].types.first(), Some(Type::Int(_))) {
            return Ok(String::new());
        }
        let known = dag.known_bits(id.value());
        let digit = |bit: usize| match ((known.zeros >> bit) & 1, (known.ones >> bit) & 1) {
            (1, _) => '0',
            (_, 1) => '1',
            _ => '?',
        };
        Ok((0..count.min(u128::BITS as usize)).rev().map(digit).collect())
    }

    fn elsewhere(&self, elsewhere: &Elsewhere) -> Result<Self> {
        let request = self.lesson.changed(&self.compile.request, elsewhere.setup())?;
        if request == self.compile.request {
            return self.at(elsewhere.at.as_ref());
        }
        let other = self.in_other_compile(request, elsewhere.at.as_ref())?;
        other.compiles_unless(elsewhere.claim.expects_an_error())?;
        Ok(other)
    }
}

fn holds(is_true: bool, truth: impl FnOnce() -> String) -> Truth {
    if is_true { Ok(()) } else { Err(truth()) }
}

fn compare<T: Debug + PartialEq>(what: &str, found: T, claimed: T) -> Truth {
    holds(found == claimed, || format!("{what} is {found:?}, not {claimed:?}"))
}

fn contains(what: &str, text: &str, words: &str) -> Truth {
    holds(!text.is_empty() && text.contains(words), || format!("{what} is {text:?}, which lacks {words:?}"))
}

fn counted(what: &str, found: usize, claimed: &Amount) -> Truth {
    holds(claimed.allows(found), || format!("the number of {what} is {found}, not {claimed}"))
}

fn labels(ids: &[NodeId]) -> Vec<String> {
    ids.iter().map(NodeId::to_string).collect()
}

fn pushed(delta: &Delta) -> Option<NodeId> {
    if let Delta::Worklist(WorklistEdit::Push { node, .. }) = delta { Some(*node) } else { None }
}

fn stayed(delta: &Delta) -> Option<NodeId> {
    if let Delta::Worklist(WorklistEdit::AlreadyQueued { node, .. }) = delta { Some(*node) } else { None }
}

fn deleted(delta: &Delta) -> Option<NodeId> {
    if let Delta::Graph(Edit::Delete(node)) = delta { Some(*node) } else { None }
}

fn fired(step: &Step) -> Option<&str> {
    step.rule.as_deref().filter(|_| step.kind != Kind::Refuse)
}

fn with_ids(template: &str, moment: &Moment) -> Result<String> {
    let fill = |piece: &str| match piece.strip_suffix('}').and_then(|rest| rest.rsplit_once('{')) {
        Some((words, name)) => Ok(format!("{words}{}", moment.node(name)?)),
        None => Ok(piece.to_owned()),
    };
    template.split_inclusive('}').map(fill).collect()
}

fn instructions(moment: &Moment, assembly: &str) -> Vec<String> {
    moment
        .state
        .code
        .machine
        .asm
        .plain_lines(assembly)
        .into_iter()
        .filter(|line| !line.starts_with('.') && !line.ends_with(':'))
        .collect()
}
