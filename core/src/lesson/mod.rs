//! Lessons: Markdown that drives the live engine, and whose claims the engine checks.
//!
//! A lesson names moments and nodes by what happens, never by number. So it survives most changes to the
//! engine, and `Lesson::check` fails on those that change its story. `docs/lessons.md` has the format.
//!
//! Start reading at `format.rs`, then `moment.rs` and `claim.rs`.

mod amount;
mod claim;
mod compile;
mod control;
mod exercise;
mod format;
mod glossary;
mod links;
mod moment;
mod names;
mod parse;
mod prose;
mod soundness;
mod verify;

use std::collections::BTreeMap;

use serde::Serialize;

pub use control::Control;
pub use exercise::{EdgeName, Exercise, ExerciseAnswer, ExerciseVerdict, Task};
pub use format::Panel;
pub use glossary::{Glossary, Term};
pub use links::{COURSE, Neighbours};
pub use prose::{Prose, Tag};

use crate::request::Request;
use crate::run::Input;
use crate::support::error::{Error, Result};
use crate::support::text::{CleanText, Syntax};
use crate::view::NodeName;
use compile::NamedRequest;
use format::{FrontMatter, Scene, Section};
use moment::LessonMoment;

#[derive(Debug)]
pub struct Lesson {
    front: FrontMatter,
    sections: Vec<Section>,
    files: BTreeMap<String, String>,
    glossary: Glossary,
    /// Links to other lessons are checked only if these are known.
    neighbours: Option<Neighbours>,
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
    /// The title of each screen that has an exercise.
    #[serde(rename = "exerciseScreens")]
    pub exercise_screens: Vec<String>,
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
    /// Reads a lesson from the files of its folder, by their paths within it. One of them is `lesson.md`.
    pub fn parse(files: BTreeMap<String, String>) -> Result<Lesson> {
        let text = files.get("lesson.md").ok_or_else(|| Error::new("a lesson needs a file called lesson.md"))?;
        let (front, sections) = parse::parse(text)?;
        let glossary = Glossary::parse(files.get("glossary.md").map_or("", String::as_str));
        Ok(Lesson { front, sections, files, glossary, neighbours: None })
    }

    /// Says which lessons come with this one, so that `check` also fails on a link that leads nowhere.
    pub fn among(self, neighbours: Neighbours) -> Lesson {
        Lesson { neighbours: Some(neighbours), ..self }
    }

    pub fn cover(&self) -> Cover {
        let with_exercise = self.sections.iter().filter(|section| section.exercise.is_some());
        let exercise_screens: Vec<String> = with_exercise.map(|section| section.title.clone()).collect();
        Cover {
            title: self.front.title.clone(),
            summary: self.front.summary.clone(),
            minutes: self.front.minutes,
            screens: self.sections.iter().map(|section| section.title.clone()).collect(),
            exercises: exercise_screens.len(),
            exercise_screens,
        }
    }

    pub fn screen(&self, index: usize) -> Result<Screen> {
        self.on_screen(index, |section, moment| {
            let scene = &section.scene;
            let request = moment.compile.request();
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
            let changed = scene.in_other_compile(NamedRequest::unnamed(request.clone()), None);
            Ok(changed.map(|moment| moment.nodes()).unwrap_or_default())
        })
    }

    /// Judges an answer to a screen's exercise.
    pub fn judge(&self, index: usize, answer: &ExerciseAnswer) -> Result<ExerciseVerdict> {
        self.on_screen(index, |section, moment| {
            section.exercise.as_ref().ok_or_else(|| Error::new("it has no exercise"))?.judge(moment, answer)
        })
    }

    /// Replays every screen, and verifies each claim and each exercise.
    pub fn check(&self) -> Result<()> {
        for index in 0..self.sections.len() {
            self.screen(index)?;
            self.on_screen(index, check_screen)?;
        }
        Ok(())
    }

    /// Compiles a screen's input for `work`, and has any error name the screen.
    fn on_screen<T>(&self, index: usize, work: impl FnOnce(&Section, &LessonMoment) -> Result<T>) -> Result<T> {
        let Some(section) = self.sections.get(index) else {
            return Err(Error::new(format!("the lesson has {} screens", self.sections.len())));
        };
        let outcome = self.moment_of(&section.scene).and_then(|moment| work(section, &moment));
        outcome.map_err(|error| parse::error_at(section.line, format!("in \"{}\", {error}", section.title)))
    }

    fn moment_of(&self, scene: &Scene) -> Result<LessonMoment<'_>> {
        let mut setup = scene.setup();
        setup.input.get_or_insert(&self.front.input);
        let blank = NamedRequest::unnamed(Request::new("", self.front.target));
        LessonMoment::new(self, blank.changed(self, setup)?, &scene.at)
    }

    fn file(&self, path: &str, syntax: Syntax) -> Result<String> {
        match self.files.get(path.trim_start_matches("./")) {
            // The page's editor knows one kind of line break, and must not seem to have changed the text.
            Some(text) => Ok(CleanText::new(text, syntax).into_string()),
            None if path.starts_with(['/', '\\']) || path.contains("../") => {
                Err(Error::new(format!("{path} is outside the lesson's folder, and so is not read")))
            }
            None => Err(Error::new(format!("the folder has no file {path}"))),
        }
    }
}

fn check_screen(section: &Section, moment: &LessonMoment) -> Result<()> {
    let scene = &section.scene;
    moment.compiles_unless(scene.claims.iter().any(|claim| claim.get_ref().expects_an_error()))?;
    if let Some(arguments) = &scene.args {
        moment.run(arguments)?;
    }
    for claim in &scene.claims {
        let quotation = || section.scene_text.quote(claim.span());
        match claim.get_ref().test(moment) {
            Ok(Ok(())) => {}
            Ok(Err(truth)) => return Err(Error::new(format!("a claim is false: {}. In fact {truth}", quotation()))),
            Err(error) => return Err(Error::new(format!("a claim cannot be tested: {}. Here {error}", quotation()))),
        }
    }
    match &section.exercise {
        Some(exercise) => exercise.check(moment, scene),
        None => Ok(()),
    }
}
