//! The learner changes the source or the compiler, until the compile meets some goals.

use std::collections::BTreeMap;

use super::{ExerciseAnswer, Ruling, Task, TaskKind};
use crate::lesson::claim::Claim;
use crate::lesson::compile::NamedRequest;
use crate::lesson::format::{ChangeText, Goal, Panel, Scene};
use crate::lesson::moment::LessonMoment;
use crate::lesson::soundness::find_miscompile;
use crate::request::Request;
use crate::support::error::{Error, Result};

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

/// The controls that it takes to get from one request to the other.
fn controls_between(start: &Request, end: &Request) -> Vec<String> {
    let mut controls: Vec<String> = changed_keys(&start.switches, &end.switches).cloned().collect();
    controls.extend(changed_keys(&start.actions, &end.actions).map(|key| format!("action:{key}")));
    controls.extend(only_in_one(&start.disabled, &end.disabled).map(|name| format!("rule:{name}")));
    if start.target != end.target {
        controls.push("target".to_owned());
    }
    controls
}

impl Goal {
    /// `None` if the goal is met.
    fn objection(&self, moment: &LessonMoment) -> Result<Option<Ruling>> {
        if let Claim::SoundRules(true) = self.claim {
            let found = find_miscompile(moment.compile.request())?;
            return Ok(found.map(|miscompile| Ruling::Refuted(self.otherwise.clone(), Box::new(miscompile))));
        }
        // A goal that names a node which the learner has removed is unmet.
        let is_met = self.claim.test(moment) == Ok(Ok(()));
        Ok(if is_met { None } else { Some(Ruling::Wrong(self.otherwise.clone())) })
    }
}

impl ChangeText {
    fn solved(&self, scene: &LessonMoment) -> Result<NamedRequest> {
        scene.compile.input.changed(scene.lesson, self.solution.setup())
    }

    fn try_out(&self, scene: &LessonMoment, input: NamedRequest) -> Ruling {
        self.test_goals(scene, input).unwrap_or_else(|error: Error| Ruling::Unfit(format!("Here {error}.")))
    }

    fn test_goals(&self, scene: &LessonMoment, input: NamedRequest) -> Result<Ruling> {
        let proof = scene.in_other_compile(input.clone(), self.at.as_ref());
        // The step that should prove it may be missing. The goals then say what else is, from the scene's step.
        let moment = match &proof {
            Ok(proof) => proof.clone(),
            Err(_) => scene.in_other_compile(input, None)?,
        };
        moment.compiles_unless(self.goals.iter().any(|goal| goal.claim.expects_an_error()))?;
        for goal in &self.goals {
            if let Some(objection) = goal.objection(&moment)? {
                return Ok(objection);
            }
        }
        Ok(Ruling::Right { proof: proof?.step })
    }
}

impl TaskKind for ChangeText {
    fn present(&self, _: &LessonMoment) -> Result<Task> {
        Ok(Task::Change)
    }

    fn solution(&self, scene: &LessonMoment) -> Result<ExerciseAnswer> {
        Ok(ExerciseAnswer::Request(self.solved(scene)?.request))
    }

    fn mistakes(&self, _: &LessonMoment) -> Result<Vec<ExerciseAnswer>> {
        Ok(Vec::new())
    }

    fn other_reasons(&self) -> Vec<&str> {
        self.goals.iter().map(|goal| &*goal.otherwise).collect()
    }

    fn judge(&self, scene: &LessonMoment, answer: &ExerciseAnswer) -> Result<Option<Ruling>> {
        let ExerciseAnswer::Request(request) = answer else { return Ok(None) };
        let start = scene.compile.request();
        let solved = self.solved(scene)?;
        let allowed = differences(start, &solved.request);
        if let Some(kind) = differences(start, request).into_iter().find(|kind| !allowed.contains(kind)) {
            return Ok(Some(Ruling::Unfit(format!("You have changed {kind}. Change only {}.", allowed.join(" and ")))));
        }
        // An error in the author's solution should name its file.
        let input = if *request == solved.request { solved } else { NamedRequest::unnamed(request.clone()) };
        Ok(Some(self.try_out(scene, input)))
    }

    fn check_start(&self, scene: &LessonMoment, text: &Scene) -> Result<()> {
        if let Ruling::Right { .. } = self.try_out(scene, scene.compile.input.clone()) {
            return Err(super::starts_solved());
        }
        let start = scene.compile.request();
        let solved = self.solved(scene)?.request;
        let lacks_source = start.source != solved.source && !text.show.contains(&Panel::Source);
        let lacks_rules = start.rules != solved.rules && !text.show.contains(&Panel::Rules);
        if lacks_source || lacks_rules {
            return Err(super::needs("the panel in which to edit it"));
        }
        for control in controls_between(start, &solved) {
            if !text.controls.contains(&control) {
                return Err(super::needs(&format!("the control `{control}`")));
            }
        }
        Ok(())
    }
}
