//! A Request's settings, checked and ready for the phases.

use crate::dag::Op;
use crate::pattern::RuleSet;
use crate::request::Request;
use crate::request::switches::Switches;
use crate::support::error::{Error, Result};
use crate::target::{self, Action, Target};
use crate::targets;

pub struct Settings {
    pub target: &'static dyn Target,
    pub switches: Switches,
    pub rules: RuleSet,
    /// The learner's changes to the legalize actions, each for an operation at a width.
    pub actions: Vec<(Op, u32, Action)>,
}

impl Settings {
    pub fn of(request: &Request) -> Result<Settings> {
        let target = targets::by_name(targets::choose(request));
        let action = |(key, value): (&String, &String)| target::changed_action(target, key, value).map_err(Error::new);
        Ok(Settings {
            target,
            switches: Switches::parse(&request.switches)?,
            rules: RuleSet::new(target, &request.rules, &request.disabled)?,
            actions: request.actions.iter().map(action).collect::<Result<_>>()?,
        })
    }
}
