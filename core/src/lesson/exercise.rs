//! Puts a question to the learner, and has the engine judge the answer.

use serde::{Deserialize, Serialize};

use super::format::{ExerciseText, Goal, OptionText, TaskText};
use super::moment::Moment;
use super::prose::{Prose, render};
use crate::error::{Error, Result};
use crate::request::Request;
use crate::view::{Anchor, NodeName};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Exercise {
    pub question: Vec<Prose>,
    pub hints: Vec<Vec<Prose>>,
    pub task: Task,
    pub solution: Answer,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Task {
    Pick { nodes: Vec<NodeName> },
    Choose { options: Vec<Vec<Prose>> },
    Change,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Answer {
    Node(u32),
    Option(usize),
    Request(Request),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Verdict {
    pub reason: Vec<Prose>,
    /// The step that shows the answer to be right. Absent if it is wrong.
    pub proof: Option<usize>,
}

impl ExerciseText {
    pub(super) fn present(&self, moment: &Moment) -> Result<Exercise> {
        let dag = &moment.state.dag;
        let task = match &self.task {
            TaskText::Pick { .. } => {
                let boxes = dag.ids().filter(|id| !dag[*id].is_leaf());
                Task::Pick { nodes: boxes.map(|id| NodeName::of(dag, id)).collect() }
            }
            TaskText::Choose { options, .. } => {
                let options = options.iter().map(|option| render(&option.text, moment));
                Task::Choose { options: options.collect::<Result<_>>()? }
            }
            TaskText::Change { .. } => Task::Change,
        };
        Ok(Exercise {
            question: render(&self.question, moment)?,
            hints: self.hints.iter().map(|hint| render(hint, moment)).collect::<Result<_>>()?,
            task,
            solution: self.solution(moment)?,
        })
    }

    /// The answer that the author believes to be right.
    fn solution(&self, moment: &Moment) -> Result<Answer> {
        Ok(match &self.task {
            TaskText::Pick { solution, .. } => Answer::Node(moment.node(solution)?.0),
            TaskText::Choose { options, .. } => {
                let right = options.iter().position(|option| option.wrong.is_none());
                Answer::Option(right.ok_or_else(|| Error::new("one option must have no `wrong`"))?)
            }
            TaskText::Change { solution, .. } => {
                let mut request = moment.request.clone();
                if let Some(input) = &solution.input {
                    request.source = moment.lesson.file(input)?.to_owned();
                }
                request.switches.extend(solution.switches.clone());
                Answer::Request(request)
            }
        })
    }

    pub(super) fn judge(&self, moment: &Moment, answer: &Answer) -> Result<Verdict> {
        let wrong = |reason: &str| Ok(Verdict { reason: render(reason, moment)?, proof: None });
        let right =
            |proof: &Moment| Ok(Verdict { reason: render(&self.explanation, moment)?, proof: Some(proof.step) });
        match (&self.task, answer) {
            (TaskText::Pick { at, wrong: reasons, otherwise, .. }, Answer::Node(key)) => {
                let proof = moment.at(at)?;
                if proof.current().subject.is_some_and(|id| id.0 == *key) {
                    return right(&proof);
                }
                let reason = reasons.iter().find(|(name, _)| moment.node(name).is_ok_and(|id| id.0 == *key));
                wrong(reason.map_or(otherwise, |(_, reason)| reason))
            }
            (TaskText::Choose { at, options }, Answer::Option(index)) if *index < options.len() => {
                let (proof, OptionText { claim, wrong: reason, .. }) = (moment.at(at)?, &options[*index]);
                match claim.test(&proof)? {
                    Ok(()) => right(&proof),
                    Err(truth) => wrong(reason.as_ref().unwrap_or(&truth)),
                }
            }
            (TaskText::Change { at, goals, .. }, Answer::Request(request)) => {
                match first_unmet(goals, moment, request, at) {
                    Ok((proof, None)) => right(&proof),
                    Ok((_, Some(goal))) => wrong(&goal.otherwise),
                    Err(error) => Ok(Verdict { reason: vec![Prose::Text(format!("Here {error}."))], proof: None }),
                }
            }
            _ => Err(Error::new("that is not an answer to this exercise")),
        }
    }

    /// The solution is right, and each answer that the author calls wrong is wrong.
    pub(super) fn check(&self, moment: &Moment) -> Result<()> {
        let solution = self.solution(moment)?;
        if self.judge(moment, &solution)?.proof.is_none() {
            return Err(Error::new("the exercise's solution is wrong"));
        }
        if self.hints.is_empty() {
            return Err(Error::new("the exercise has no hint"));
        }
        let mistakes: Vec<Answer> = match &self.task {
            TaskText::Pick { wrong, otherwise, .. } => {
                render(otherwise, moment)?;
                wrong.keys().map(|name| Ok(Answer::Node(moment.node(name)?.0))).collect::<Result<_>>()?
            }
            TaskText::Choose { options, .. } => {
                (0..options.len()).map(Answer::Option).filter(|answer| *answer != solution).collect()
            }
            TaskText::Change { goals, .. } => {
                goals.iter().try_for_each(|goal| render(&goal.otherwise, moment).map(drop))?;
                vec![Answer::Request(moment.request.clone())]
            }
        };
        for mistake in mistakes {
            if self.judge(moment, &mistake)?.proof.is_some() {
                let starts_solved = matches!(mistake, Answer::Request(_));
                let fault = if starts_solved { "starts out solved" } else { "calls a right answer wrong" };
                return Err(Error::new(format!("the exercise {fault}")));
            }
        }
        Ok(())
    }
}

/// A goal that names a node which the learner has removed is unmet.
fn first_unmet<'a>(
    goals: &'a [Goal],
    scene: &Moment<'a>,
    request: &Request,
    at: &Anchor,
) -> Result<(Moment<'a>, Option<&'a Goal>)> {
    let moment = Moment::new(scene.lesson, request.clone(), at)?;
    let unmet = goals.iter().find(|goal| goal.claim.test(&moment) != Ok(Ok(())));
    Ok((moment, unmet))
}
