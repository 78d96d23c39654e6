//! The learner chooses among statements, each of which is a claim.

use super::{ExerciseAnswer, Ruling, Task, TaskKind};
use crate::lesson::format::ChooseText;
use crate::lesson::moment::LessonMoment;
use crate::support::error::{Error, Result};

impl TaskKind for ChooseText {
    fn present(&self, scene: &LessonMoment) -> Result<Task> {
        let options = self.options.iter().map(|option| scene.prose(&option.text));
        Ok(Task::Choose { options: options.collect::<Result<_>>()? })
    }

    fn solution(&self, _: &LessonMoment) -> Result<ExerciseAnswer> {
        let right = self.options.iter().position(|option| option.wrong.is_none());
        right.map(ExerciseAnswer::Option).ok_or_else(|| Error::new("one option must have no `wrong`"))
    }

    fn mistakes(&self, scene: &LessonMoment) -> Result<Vec<ExerciseAnswer>> {
        let solution = self.solution(scene)?;
        Ok((0..self.options.len()).map(ExerciseAnswer::Option).filter(|answer| *answer != solution).collect())
    }

    fn other_reasons(&self) -> Vec<&str> {
        Vec::new()
    }

    fn judge(&self, scene: &LessonMoment, answer: &ExerciseAnswer) -> Result<Option<Ruling>> {
        let ExerciseAnswer::Option(index) = *answer else { return Ok(None) };
        let Some(option) = self.options.get(index) else { return Ok(None) };
        let proof = scene.at(self.at.as_ref())?;
        Ok(Some(match option.claim.test(&proof)? {
            Ok(()) => Ruling::Right { proof: proof.step },
            Err(truth) => option.wrong.clone().map_or(Ruling::Unfit(truth), Ruling::Wrong),
        }))
    }
}
