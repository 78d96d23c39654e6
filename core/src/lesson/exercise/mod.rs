//! Puts a question to the learner, and has the engine judge the answer.

mod change;
mod choose;
mod edge;
mod find;
mod pick;

use serde::{Deserialize, Serialize};

pub use edge::EdgeName;

use super::format::{ExerciseText, Scene, TaskText};
use super::moment::Moment;
use super::prose::{Prose, Setting, render};
use crate::request::Request;
use crate::support::error::{Error, Result};
use crate::view::NodeName;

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
    Edge { edges: Vec<EdgeName> },
    Find,
    Choose { options: Vec<Vec<Prose>> },
    Change,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Answer {
    Node(u32),
    Edge { user: u32, operand: usize },
    Step(usize),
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

enum Ruling {
    Right {
        proof: usize,
    },
    /// The reason is the author's Markdown.
    Wrong(String),
    /// The answer could not be tried. The reason is the engine's, and may quote the learner, so it is plain text.
    Unfit(String),
}

/// One kind of task. `scene` is the moment that its screen shows.
trait Rules {
    fn present(&self, scene: &Moment) -> Result<Task>;

    /// The answer that the author believes to be right.
    fn solution(&self, scene: &Moment) -> Result<Answer>;

    /// The answers that the author believes to be wrong.
    fn mistakes(&self, scene: &Moment) -> Result<Vec<Answer>>;

    /// The reasons that none of those answers may bring up.
    fn other_reasons(&self) -> Vec<&str>;

    /// `None` if the answer is of another kind.
    fn judge(&self, scene: &Moment, answer: &Answer) -> Result<Option<Ruling>>;

    /// Fails if the exercise is solved already, or if the screen gives no means to solve it.
    fn check_start(&self, _: &Moment, _: &Scene) -> Result<()> {
        Ok(())
    }
}

impl ExerciseText {
    fn rules(&self) -> &dyn Rules {
        match &self.task {
            TaskText::Pick(task) => task,
            TaskText::Edge(task) => task,
            TaskText::Find(task) => task,
            TaskText::Choose(task) => task,
            TaskText::Change(task) => task,
        }
    }

    pub(super) fn present(&self, scene: &Moment) -> Result<Exercise> {
        Ok(Exercise {
            question: scene.prose(&self.question)?,
            hints: self.hints.iter().map(|hint| scene.prose(hint)).collect::<Result<_>>()?,
            task: self.rules().present(scene)?,
            solution: self.rules().solution(scene)?,
        })
    }

    fn rule_on(&self, scene: &Moment, answer: &Answer) -> Result<Ruling> {
        self.rules().judge(scene, answer)?.ok_or_else(|| Error::new("that is not an answer to this exercise"))
    }

    fn explain(&self, scene: &Moment) -> Result<Vec<Prose>> {
        let is_change = matches!(self.task, TaskText::Change(_));
        render(&self.explanation, if is_change { Setting::Changed(scene) } else { Setting::Screen(scene) })
    }

    pub(super) fn judge(&self, scene: &Moment, answer: &Answer) -> Result<Verdict> {
        Ok(match self.rule_on(scene, answer)? {
            Ruling::Right { proof } => Verdict { reason: self.explain(scene)?, proof: Some(proof) },
            Ruling::Wrong(reason) => Verdict { reason: scene.prose(&reason)?, proof: None },
            Ruling::Unfit(reason) => Verdict { reason: vec![Prose::Text(reason)], proof: None },
        })
    }

    /// The solution is right, and each answer that the author calls wrong is wrong.
    pub(super) fn check(&self, scene: &Moment, text: &Scene) -> Result<()> {
        let rules = self.rules();
        if let Ruling::Wrong(reason) | Ruling::Unfit(reason) = self.rule_on(scene, &rules.solution(scene)?)? {
            return Err(Error::new(format!("the exercise's solution is wrong: {reason}")));
        }
        if self.hints.is_empty() {
            return Err(Error::new("the exercise has no hint"));
        }
        rules.check_start(scene, text)?;
        for mistake in rules.mistakes(scene)? {
            if self.judge(scene, &mistake)?.proof.is_some() {
                return Err(Error::new(format!("the exercise calls a right answer wrong: {mistake:?}")));
            }
        }
        self.explain(scene)?;
        rules.other_reasons().into_iter().try_for_each(|text| scene.prose(text).map(drop))
    }
}

fn starts_solved() -> Error {
    Error::new("the exercise starts out solved")
}

fn needs(what: &str) -> Error {
    Error::new(format!("the exercise cannot be solved unless its scene has {what}"))
}
