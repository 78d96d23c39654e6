//! The learner chooses among statements, each of which is a claim.

use super::{Answer, Rules, Ruling, Task};
use crate::lesson::format::ChooseText;
use crate::lesson::moment::Moment;
use crate::support::error::{Error, Result};

impl Rules for ChooseText {
    fn present(&self, scene: &Moment) -> Result<Task> {
        let options = self.options.iter().map(|option| scene.prose(&option.text));
        Ok(Task::Choose { options: options.collect::<Result<_>>()? })
    }

    fn solution(&self, _: &Moment) -> Result<Answer> {
        let right = self.options.iter().position(|option| option.wrong.is_none());
        right.map(Answer::Option).ok_or_else(|| Error::new("one option must have no `wrong`"))
    }

    fn mistakes(&self, scene: &Moment) -> Result<Vec<Answer>> {
        let solution = self.solution(scene)?;
        Ok((0..self.options.len()).map(Answer::Option).filter(|answer| *answer != solution).collect())
    }

    fn other_reasons(&self) -> Vec<&str> {
        Vec::new()
    }

    fn judge(&self, scene: &Moment, answer: &Answer) -> Result<Option<Ruling>> {
        let Answer::Option(index) = *answer else { return Ok(None) };
        let Some(option) = self.options.get(index) else { return Ok(None) };
        let proof = scene.at(self.at.as_ref())?;
        Ok(Some(match option.claim.test(&proof)? {
            Ok(()) => Ruling::Right { proof: proof.step },
            Err(truth) => option.wrong.clone().map_or(Ruling::Unfit(truth), Ruling::Wrong),
        }))
    }
}
