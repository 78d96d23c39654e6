//! The learner steps to a moment.

use super::{ExerciseAnswer, Ruling, Task, TaskKind};
use crate::lesson::format::{At, FindText, Panel, Scene};
use crate::lesson::moment::LessonMoment;
use crate::support::error::Result;

fn step_of(scene: &LessonMoment, at: &At) -> Result<usize> {
    scene.compile.step(scene.lesson, at)
}

impl FindText {
    fn is_right(&self, scene: &LessonMoment, step: usize) -> Result<bool> {
        Ok(match &self.claim {
            Some(claim) => claim.test(&scene.at_step(step)) == Ok(Ok(())),
            None => step == step_of(scene, &self.solution)?,
        })
    }
}

impl TaskKind for FindText {
    fn present(&self, _: &LessonMoment) -> Result<Task> {
        Ok(Task::Find)
    }

    fn solution(&self, scene: &LessonMoment) -> Result<ExerciseAnswer> {
        step_of(scene, &self.solution).map(ExerciseAnswer::Step)
    }

    fn mistakes(&self, scene: &LessonMoment) -> Result<Vec<ExerciseAnswer>> {
        self.wrong.iter().map(|wrong| step_of(scene, &wrong.at).map(ExerciseAnswer::Step)).collect()
    }

    fn other_reasons(&self) -> Vec<&str> {
        vec![&self.otherwise]
    }

    fn judge(&self, scene: &LessonMoment, answer: &ExerciseAnswer) -> Result<Option<Ruling>> {
        let step = match *answer {
            ExerciseAnswer::Step(step) if step < scene.compile.trace.steps.len() => step,
            _ => return Ok(None),
        };
        if self.is_right(scene, step)? {
            return Ok(Some(Ruling::Right { proof: step }));
        }
        let mistake = self.wrong.iter().find(|wrong| step_of(scene, &wrong.at) == Ok(step));
        Ok(Some(Ruling::Wrong(mistake.map_or(&self.otherwise, |wrong| &wrong.why).clone())))
    }

    fn check_start(&self, scene: &LessonMoment, text: &Scene) -> Result<()> {
        if self.is_right(scene, scene.step)? {
            return Err(super::starts_solved());
        }
        if text.show.contains(&Panel::Steps) { Ok(()) } else { Err(super::needs("`steps`")) }
    }
}
