//! The learner changes the source or the compiler, until the compile meets some goals.

use std::collections::BTreeMap;

use super::{Answer, Rules, Ruling, Task};
use crate::lesson::format::{ChangeText, Panel, Scene};
use crate::lesson::moment::Moment;
use crate::request::Request;
use crate::support::error::Result;

/// The kinds of thing in which two requests differ.
fn differences(a: &Request, b: &Request) -> Vec<&'static str> {
    let differ = |a: &str, b: &str| !a.split_whitespace().eq(b.split_whitespace());
    let kinds = [
        ("the source", differ(&a.source, &b.source) || a.function != b.function),
        ("the target", a.target != b.target),
        ("the switches", a.switches != b.switches),
        ("the legalize actions", a.actions != b.actions),
        ("which rules are on", only_in_one(&a.disabled, &b.disabled).next().is_some()),
        ("the text of the rules", differ(&a.rules, &b.rules)),
        ("the combiner's choices", a.choices != b.choices),
    ];
    kinds.into_iter().filter(|(_, differs)| *differs).map(|(kind, _)| kind).collect()
}

fn only_in_one<'a>(a: &'a [String], b: &'a [String]) -> impl Iterator<Item = &'a String> {
    a.iter().chain(b).filter(|name| a.contains(name) != b.contains(name))
}

fn changed_keys<'a>(
    a: &'a BTreeMap<String, String>,
    b: &'a BTreeMap<String, String>,
) -> impl Iterator<Item = &'a String> {
    a.keys().chain(b.keys()).filter(|key| a.get(*key) != b.get(*key))
}

impl ChangeText {
    fn solved(&self, scene: &Moment) -> Result<Request> {
        scene.lesson.changed(&scene.compile.request, self.solution.setup())
    }

    fn try_out(&self, scene: &Moment, request: &Request) -> Ruling {
        let is_meant_to_fail = self.goals.iter().any(|goal| goal.claim.expects_an_error());
        // The step that should prove it may be missing. The goals then say what else is, from the scene's step.
        let at_proof = scene.in_other_compile(request.clone(), self.at.as_ref());
        let missing = at_proof.as_ref().err().cloned();
        let moment = at_proof.or_else(|_| scene.in_other_compile(request.clone(), None));
        let moment = match moment.and_then(|moment| moment.compiles_unless(is_meant_to_fail).map(|()| moment)) {
            Ok(moment) => moment,
            Err(error) => return Ruling::Unfit(format!("Here {error}.")),
        };
        // A goal that names a node which the learner has removed is unmet.
        match (self.goals.iter().find(|goal| goal.claim.test(&moment) != Ok(Ok(()))), missing) {
            (Some(goal), _) => Ruling::Wrong(goal.otherwise.clone()),
            (None, Some(error)) => Ruling::Unfit(format!("Here {error}.")),
            (None, None) => Ruling::Right { proof: moment.step },
        }
    }
}

impl Rules for ChangeText {
    fn present(&self, _: &Moment) -> Result<Task> {
        Ok(Task::Change)
    }

    fn solution(&self, scene: &Moment) -> Result<Answer> {
        self.solved(scene).map(Answer::Request)
    }

    fn mistakes(&self, _: &Moment) -> Result<Vec<Answer>> {
        Ok(Vec::new())
    }

    fn other_reasons(&self) -> Vec<&str> {
        self.goals.iter().map(|goal| &*goal.otherwise).collect()
    }

    fn judge(&self, scene: &Moment, answer: &Answer) -> Result<Option<Ruling>> {
        let Answer::Request(request) = answer else { return Ok(None) };
        let start = &scene.compile.request;
        let allowed = differences(start, &self.solved(scene)?);
        Ok(Some(match differences(start, request).into_iter().find(|kind| !allowed.contains(kind)) {
            Some(kind) => Ruling::Unfit(format!("You have changed {kind}. Change only {}.", allowed.join(" and "))),
            None => self.try_out(scene, request),
        }))
    }

    fn check_start(&self, scene: &Moment, text: &Scene) -> Result<()> {
        let (start, solved) = (&scene.compile.request, &self.solved(scene)?);
        if let Ruling::Right { .. } = self.try_out(scene, start) {
            return Err(super::starts_solved());
        }
        let editors = [(start.source != solved.source, Panel::Source), (start.rules != solved.rules, Panel::Rules)];
        if editors.iter().any(|(is_needed, panel)| *is_needed && !text.show.contains(panel)) {
            return Err(super::needs("the panel in which to edit it"));
        }
        let mut controls = changed_keys(&start.switches, &solved.switches)
            .cloned()
            .chain(changed_keys(&start.actions, &solved.actions).map(|key| format!("action:{key}")))
            .chain(only_in_one(&start.disabled, &solved.disabled).map(|name| format!("rule:{name}")))
            .chain((start.target != solved.target).then(|| "target".to_owned()));
        let lacking = controls.find(|control| !text.controls.contains(control));
        lacking.map_or(Ok(()), |control| Err(super::needs(&format!("the control `{control}`"))))
    }
}
