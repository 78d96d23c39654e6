//! The learner clicks a node.

use super::{Answer, Rules, Ruling, Task};
use crate::dag::NodeId;
use crate::lesson::format::{PickText, Scene};
use crate::lesson::moment::Moment;
use crate::support::error::{Error, Result};
use crate::view::NodeName;

fn boxes(scene: &Moment) -> impl Iterator<Item = NodeId> {
    let dag = &scene.state.dag;
    dag.ids().filter(|id| !dag[*id].is_leaf())
}

impl Rules for PickText {
    fn present(&self, scene: &Moment) -> Result<Task> {
        Ok(Task::Pick { nodes: boxes(scene).map(|id| NodeName::of(&scene.state.dag, id)).collect() })
    }

    fn solution(&self, scene: &Moment) -> Result<Answer> {
        Ok(Answer::Node(scene.node(&self.solution)?.0))
    }

    fn mistakes(&self, scene: &Moment) -> Result<Vec<Answer>> {
        self.wrong.keys().map(|name| Ok(Answer::Node(scene.node(name)?.0))).collect()
    }

    fn other_reasons(&self) -> Vec<&str> {
        vec![&self.otherwise]
    }

    fn judge(&self, scene: &Moment, answer: &Answer) -> Result<Option<Ruling>> {
        let Answer::Node(key) = *answer else { return Ok(None) };
        let proof = Moment { picked: Some(NodeId(key)), ..scene.at(self.at.as_ref())? };
        let is_right = match &self.claim {
            Some(claim) => claim.test(&proof) == Ok(Ok(())),
            None => proof.current().subject == proof.picked,
        };
        let reason = self.wrong.iter().find(|(name, _)| scene.node(name).ok() == proof.picked);
        Ok(Some(match is_right {
            true => Ruling::Right { proof: proof.step },
            false => Ruling::Wrong(reason.map_or(&self.otherwise, |(_, reason)| reason).clone()),
        }))
    }

    fn check_start(&self, scene: &Moment, _: &Scene) -> Result<()> {
        let solution = scene.node(&self.solution)?;
        if !boxes(scene).any(|id| id == solution) {
            return Err(Error::new(format!("`{}` has no box in the scene's graph", self.solution)));
        }
        if self.claim.is_none() && scene.at(self.at.as_ref())?.step == scene.step {
            return Err(super::starts_solved());
        }
        Ok(())
    }
}
