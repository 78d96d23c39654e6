//! Lessons: Markdown that drives the live engine, and whose claims the engine checks.
//!
//! A lesson names moments and nodes by what happens, never by number. So it survives most changes to the
//! engine, and `Lesson::check` fails on those that change its story. `docs/lessons.md` has the format.
//!
//! Start reading at `format.rs`, then `moment.rs` and `claim.rs`.

mod amount;
mod claim;
mod control;
mod exercise;
mod format;
mod glossary;
mod moment;
mod names;
mod parse;
mod prose;
mod verify;

use std::collections::BTreeMap;

use serde::Serialize;

pub use control::Control;
pub use exercise::{Answer, EdgeName, Exercise, Task, Verdict};
pub use format::Panel;
pub use glossary::{Glossary, Term};
pub use prose::{Prose, Tag};

use crate::request::Request;
use crate::request::switches::Switch;
use crate::run::Input;
use crate::support::error::{Error, Result};
use crate::support::text::{CleanText, Syntax};
use crate::view::NodeName;
use claim::Claim;
use format::{FrontMatter, Section, Setup};
use moment::Moment;

#[derive(Debug)]
pub struct Lesson {
    front: FrontMatter,
    sections: Vec<Section>,
    files: BTreeMap<String, String>,
    glossary: Glossary,
}

/// What a list of lessons shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Cover {
    pub title: String,
    pub summary: String,
    pub minutes: u32,
    /// The title of each screen.
    pub screens: Vec<String>,
    pub exercises: usize,
}

/// One idea, and the moment of a compile that shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Screen {
    pub title: String,
    pub prose: Vec<Prose>,
    pub request: Request,
    pub step: usize,
    /// What the names in the prose stand for, as long as the request is unchanged.
    pub nodes: BTreeMap<String, NodeName>,
    pub panels: Vec<Panel>,
    pub controls: Vec<Control>,
    /// The key of the node that the inspector starts on.
    pub selected: Option<u32>,
    /// What the program is run on, if it is.
    pub input: Option<Input>,
    pub exercise: Option<Exercise>,
}

impl Lesson {
    /// Reads a lesson from the files of its folder, by name. One of them is `lesson.md`.
    pub fn parse(files: BTreeMap<String, String>) -> Result<Lesson> {
        let text = files.get("lesson.md").ok_or_else(|| Error::new("a lesson needs a file called lesson.md"))?;
        let (front, sections) = parse::parse(text)?;
        let glossary = Glossary::parse(files.get("glossary.md").map_or("", String::as_str));
        Ok(Lesson { front, sections, files, glossary })
    }

    pub fn cover(&self) -> Cover {
        Cover {
            title: self.front.title.clone(),
            summary: self.front.summary.clone(),
            minutes: self.front.minutes,
            screens: self.sections.iter().map(|section| section.title.clone()).collect(),
            exercises: self.sections.iter().filter(|section| section.exercise.is_some()).count(),
        }
    }

    pub fn screen(&self, index: usize) -> Result<Screen> {
        self.on_screen(index, |section, moment| {
            let (scene, request) = (&section.scene, &moment.compile.request);
            Ok(Screen {
                title: section.title.clone(),
                prose: moment.prose(&section.markdown)?,
                request: request.clone(),
                step: moment.step,
                nodes: moment.nodes(),
                panels: scene.show.clone(),
                controls: scene.controls.iter().map(|name| Control::named(name, request)).collect::<Result<_>>()?,
                selected: scene.select.as_ref().map(|name| moment.node(name)).transpose()?.map(|id| id.0),
                input: scene.args.as_ref().map(|arguments| moment.input(arguments)),
                exercise: section.exercise.as_ref().map(|exercise| exercise.present(moment)).transpose()?,
            })
        })
    }

    /// What the names in a screen's prose stand for once the learner has changed its request.
    pub fn nodes(&self, index: usize, request: &Request) -> Result<BTreeMap<String, NodeName>> {
        self.on_screen(index, |_, scene| {
            Ok(scene.in_other_compile(request.clone(), None).map(|moment| moment.nodes()).unwrap_or_default())
        })
    }

    /// Judges an answer to a screen's exercise.
    pub fn judge(&self, index: usize, answer: &Answer) -> Result<Verdict> {
        self.on_screen(index, |section, moment| {
            section.exercise.as_ref().ok_or_else(|| Error::new("it has no exercise"))?.judge(moment, answer)
        })
    }

    /// Replays every screen, and verifies each claim and each exercise.
    pub fn check(&self) -> Result<()> {
        for index in 0..self.sections.len() {
            self.screen(index)?;
            self.on_screen(index, |section, moment| {
                moment.compiles_unless(section.scene.claims.iter().any(Claim::expects_an_error))?;
                if let Some(arguments) = &section.scene.args {
                    moment.run(arguments)?;
                }
                for claim in &section.scene.claims {
                    claim.test(moment)?.map_err(|truth| Error::new(format!("a claim is false: {truth}")))?;
                }
                section.exercise.iter().try_for_each(|exercise| exercise.check(moment, &section.scene))
            })?;
        }
        Ok(())
    }

    /// Compiles a screen's input for `work`, and has any error name the screen.
    fn on_screen<T>(&self, index: usize, work: impl FnOnce(&Section, &Moment) -> Result<T>) -> Result<T> {
        let section = self.sections.get(index);
        let section = section.ok_or_else(|| Error::new(format!("the lesson has {} screens", self.sections.len())))?;
        let scene = &section.scene;
        let outcome = || {
            let setup = Setup { input: scene.setup().input.or(Some(&self.front.input)), ..scene.setup() };
            let request = self.changed(&Request::new("", self.front.target), setup)?;
            work(section, &Moment::new(self, request, &scene.at)?)
        };
        outcome().map_err(|error| parse::error_at(section.line, format!("in \"{}\", {error}", section.title)))
    }

    fn changed(&self, request: &Request, setup: Setup) -> Result<Request> {
        let mut request = request.clone();
        for (name, text, syntax) in
            [(setup.input, &mut request.source, Syntax::Program), (setup.rules, &mut request.rules, Syntax::Plain)]
        {
            if let Some(name) = name {
                // The page's editor knows one kind of line break, and must not seem to have changed the text.
                *text = CleanText::new(self.file(name)?, syntax).into_string();
            }
        }
        request.target = setup.target.or(request.target);
        request.disabled = setup.disabled.map_or(request.disabled, <[String]>::to_vec);
        request.actions.extend(setup.actions.clone());
        for (name, value) in setup.switches {
            let is_default = Switch::position(name, value)? == 0;
            if is_default {
                request.switches.remove(name);
            } else {
                request.switches.insert(name.clone(), value.clone());
            }
        }
        Ok(request)
    }

    fn file(&self, name: &str) -> Result<&str> {
        self.files.get(name).map(String::as_str).ok_or_else(|| Error::new(format!("the folder has no file {name}")))
    }
}
