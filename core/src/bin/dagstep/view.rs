//! `dagstep view`: a dump or a log from real LLVM. `docs/viewer.md` is its manual.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use dagstep::Error;
use dagstep::dump::{Dump, Reader};

use crate::Failure;
use crate::commands::Outcome;
use crate::input::{name, read};
use crate::output::{print, report};

#[derive(Args)]
pub struct View {
    /// A DAG, a "Cannot select" error or a whole log, of any target; `-` is standard input
    dump: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Take the N-th DAG alone, counting from 1
    #[arg(long, value_name = "N", conflicts_with = "compare")]
    dag: Option<usize>,
    /// List the nodes in which two DAGs differ, as text or JSON
    #[arg(long, value_name = "N,M", value_parser = two_numbers)]
    compare: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Svg,
}

fn two_numbers(text: &str) -> Result<(usize, usize), &'static str> {
    if let Some((first, second)) = text.split_once(',')
        && let Ok(first) = first.parse()
        && let Ok(second) = second.parse()
    {
        return Ok((first, second));
    }
    Err("expected the numbers of two DAGs, as in `1,2`")
}

impl View {
    pub fn run(&self) -> Outcome {
        if self.compare.is_some() && self.format == Format::Svg {
            report("error: `--compare` prints text or JSON; the viewer page draws a comparison");
            return Ok(ExitCode::from(2));
        }
        let documents = Reader::new(read(&self.dump)?).and_then(Reader::finish).and_then(|dump| self.documents(&dump));
        let documents = documents.map_err(|error| Failure(error.render(&name(&self.dump), "")))?;
        print(documents.iter().map(|document| document.trim_end()))?;
        Ok(ExitCode::SUCCESS)
    }

    fn documents(&self, dump: &Dump) -> Result<Vec<String>, Error> {
        if let Some((first, second)) = self.compare {
            return Ok(vec![self.written(&dump.compare(first, second)?)]);
        }
        if self.format == Format::Svg {
            for unread in dump.unread() {
                report(format!("note: {unread}"));
            }
            // With no DAG at all, asking for the first gives the error.
            let numbers = match self.dag {
                Some(number) => number..=number,
                None => 1..=dump.contents().dags.len().max(1),
            };
            return numbers.map(|number| dump.svg(number)).collect();
        }
        Ok(vec![match self.dag {
            Some(number) => self.written(&dump.dag_report(number)?),
            None => self.written(&dump.report()),
        }])
    }

    fn written(&self, value: &(impl serde::Serialize + ToString)) -> String {
        match self.format {
            Format::Json => serde_json::to_string(value).expect("a report holds only strings and numbers"),
            Format::Text | Format::Svg => value.to_string(),
        }
    }
}
