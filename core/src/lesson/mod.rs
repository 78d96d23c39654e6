//! Lessons: Markdown that drives the live engine, and whose claims the engine checks.
//!
//! A lesson names moments and nodes by what happens, never by number. So it survives most changes to the
//! engine, and `Lesson::check` fails on those that change its story. `docs/lessons.md` has the format.
//!
//! Start reading at `format.rs`, then `moment.rs`.

mod claim;
mod exercise;
mod format;
mod moment;
mod parse;
mod prose;

use std::collections::BTreeMap;

use serde::Serialize;

pub use exercise::{Answer, Exercise, Task, Verdict};
pub use format::Panel;
pub use prose::{Prose, Tag};

use crate::error::{Error, Result};
use crate::request::Request;
use format::{FrontMatter, Section};
use moment::Moment;

#[derive(Debug)]
pub struct Lesson {
    front: FrontMatter,
    sections: Vec<Section>,
    files: BTreeMap<String, String>,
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
    pub panels: Vec<Panel>,
    /// The switches that the learner may change.
    pub controls: Vec<String>,
    pub exercise: Option<Exercise>,
}

impl Lesson {
    /// Reads a lesson from the files of its folder, by name. One of them is `lesson.md`.
    pub fn parse(files: BTreeMap<String, String>) -> Result<Lesson> {
        let text = files.get("lesson.md").ok_or_else(|| Error::new("a lesson needs a file called lesson.md"))?;
        let (front, sections) = parse::parse(text)?;
        Ok(Lesson { front, sections, files })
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
            Ok(Screen {
                title: section.title.clone(),
                prose: prose::render(&section.markdown, moment)?,
                request: moment.request.clone(),
                step: moment.step,
                panels: section.scene.show.clone(),
                controls: section.scene.controls.clone(),
                exercise: section.exercise.as_ref().map(|exercise| exercise.present(moment)).transpose()?,
            })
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
                for claim in &section.scene.claims {
                    claim.test(moment)?.map_err(|truth| Error::new(format!("a claim is false: {truth}")))?;
                }
                section.exercise.iter().try_for_each(|exercise| exercise.check(moment))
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
            let source = self.file(scene.input.as_ref().unwrap_or(&self.front.input))?;
            let mut request = Request::new(source, scene.target.unwrap_or(self.front.target));
            (request.switches, request.disabled) = (scene.switches.clone(), scene.disabled.clone());
            work(section, &Moment::new(self, request, &scene.at)?)
        };
        outcome().map_err(|error| parse::error_at(section.line, format!("in \"{}\", {error}", section.title)))
    }

    fn file(&self, name: &str) -> Result<&str> {
        self.files.get(name).map(String::as_str).ok_or_else(|| Error::new(format!("the folder has no file {name}")))
    }
}
