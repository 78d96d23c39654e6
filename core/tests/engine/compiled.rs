//! A compile with every step verified, and the questions that tests ask of it.

use dagstep::run::{CheckOptions, Checker, Counterexample, Input, Runner};
use dagstep::{Options, Request, StepKind, StepReport, TargetName, Trace};

pub struct Compiled {
    pub request: Request,
    pub trace: Trace,
}

/// Each word of `settings` is `SWITCH=VALUE`, or a rule to turn off.
pub fn request(source: &str, target: TargetName, settings: &str) -> Request {
    let mut request = Request::new(source, target);
    for setting in settings.split_whitespace() {
        match setting.split_once('=') {
            Some((switch, value)) => request.switches.extend([(switch.into(), value.into())]),
            None => request.disabled.push(setting.into()),
        }
    }
    request
}

/// The compile may fail.
pub fn attempt(request: Request) -> Compiled {
    Compiled { trace: dagstep::compile_with(&request, Options::default().recording().verifying()), request }
}

/// The compile must succeed, and its code must do what the source does.
#[track_caller]
pub fn compile(source: &str, target: TargetName, settings: &str) -> Compiled {
    attempt(request(source, target, settings)).checked()
}

impl Compiled {
    #[track_caller]
    pub fn checked(self) -> Compiled {
        if let Some(found) = self.counterexample(8) {
            panic!("{found:#?}\n{:?}\n{}", self.request, self.trace.assembly());
        }
        self
    }

    #[track_caller]
    pub fn counterexample(&self, runs: u32) -> Option<Counterexample> {
        assert_eq!(self.trace.errors(), [], "{:?}", self.request);
        let mut options = CheckOptions::default();
        options.runs = runs;
        let report = Checker::new(options).finish(&Runner::new(&self.trace).unwrap()).unwrap();
        assert!(report.runs > 0 && report.untested.is_empty(), "{report}\n{}", self.request.source);
        report.counterexample
    }

    /// What the emulator's run returns.
    pub fn result(&self, input: &Input) -> String {
        Runner::new(&self.trace).unwrap().run(input).unwrap().result.unwrap()
    }

    /// The instructions alone.
    pub fn code(&self) -> Vec<String> {
        let lines = self.trace.assembly().lines().filter_map(|line| line.strip_prefix('\t'));
        lines.filter(|line| !line.starts_with(['.', '@'])).map(|line| line.replace('\t', " ")).collect()
    }

    /// The instructions that start like this.
    pub fn starting(&self, start: &str) -> Vec<String> {
        self.code().into_iter().filter(|line| line.starts_with(start)).collect()
    }

    /// How many instructions start like this.
    pub fn count(&self, start: &str) -> usize {
        self.starting(start).len()
    }

    pub fn of_kind(&self, kind: StepKind) -> Vec<StepReport<'_>> {
        self.trace.steps().filter(|step| step.kind == kind).collect()
    }

    pub fn fired(&self, rule: &str) -> Vec<StepReport<'_>> {
        self.trace.steps().filter(|step| step.rule == Some(rule)).collect()
    }

    /// The first step in which the rule says, in these words, why it does not fire.
    #[track_caller]
    pub fn refusal(&self, rule: &str, words: &str) -> StepReport<'_> {
        let found = self.trace.steps().find(|step| step.refused == Some(rule) && step.text.contains(words));
        found.unwrap_or_else(|| {
            panic!("no `{words}` in {:#?}\n{}", self.of_kind(StepKind::Refuse), self.trace.assembly())
        })
    }

    /// The first error, as `line:column: message`.
    #[track_caller]
    pub fn error(&self) -> String {
        let error = self.trace.errors().first().unwrap_or_else(|| panic!("no error for {:?}", self.request));
        let text = if error.text == dagstep::Text::Rules { &self.request.rules } else { &self.request.source };
        let place = error.positions(text).map_or(String::new(), |(at, _)| format!("{}:{}: ", at.line, at.column));
        format!("{place}{error}")
    }
}

/// Each fact of this name in the step's evidence.
pub fn facts<'a>(step: &'a StepReport, name: &str) -> Vec<&'a str> {
    step.evidence.iter().filter_map(|sentence| sentence.get(name)).map(String::as_str).collect()
}
