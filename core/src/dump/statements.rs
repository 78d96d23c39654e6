//! Turns lines as they were pasted into the statements that LLVM printed.
//!
//! A statement starts at a landmark, and may share its line with others. Text
//! without a landmark is joined to the statement before it if the two make
//! sense together, which is how a wrapped line is told from someone's prose.

use super::damage::{escaped_lines, plain, without_margin};
use super::definition::{Definition, TokenKind};
use super::landmarks::{Label, Landmark, LineRole, landmarks, remark};
use super::lexer::{head_length, id_length, types_length};
use super::scheduler;

/// An operand that is still open after this many bytes takes no more lines.
const LONGEST_OPERAND: usize = 8000;

#[derive(Debug)]
pub struct Statement {
    /// Where it starts, from 1.
    pub line: u32,
    /// `None` for text that is not part of anything.
    pub landmark: Option<Landmark>,
    /// From the landmark on, with single spaces.
    pub text: String,
}

#[derive(Default)]
pub struct Joiner {
    /// The statements that can grow no more.
    pub finished: Vec<Statement>,
    terminal_width: Option<usize>,
    open: Option<Statement>,
    /// Where the last operand of the open definition starts, once it has been looked for.
    last_operand: usize,
    /// What stood before the latest landmark.
    margin: String,
    /// What stood before the latest heading or visit. Any more words before a node are LLVM's own.
    log_margin: Option<String>,
    /// A line that ends inside a definition's head, with its number.
    held: Option<(u32, String)>,
    follows_blank: bool,
    /// Whether this line and the one before fill the terminal's width.
    is_full: bool,
    follows_full_line: bool,
}

/// What is known of the ends of a line that may continue a statement.
#[derive(Clone, Copy, Default)]
struct Seams {
    follows_blank: bool,
    may_start_mid_word: bool,
    may_end_mid_word: bool,
}

impl Joiner {
    pub fn new(terminal_width: Option<usize>) -> Joiner {
        Joiner { terminal_width, ..Joiner::default() }
    }

    pub fn push(&mut self, number: u32, line: &str) {
        self.follows_full_line = self.is_full;
        self.is_full = Some(line.len()) == self.terminal_width && !line.ends_with(' ');
        let text = plain(line);
        match escaped_lines(&text) {
            Some(lines) => {
                for line in &lines {
                    self.mend_head(number, line);
                }
            }
            None => self.mend_head(number, &text),
        }
    }

    pub fn finish(&mut self) {
        if let Some((number, line)) = self.held.take() {
            self.split(number, &line);
        }
        self.close();
    }

    /// Joins `t5:` or `t5: i32` to the next line, if that has the rest of the head.
    fn mend_head(&mut self, number: u32, line: &str) {
        let line = line.trim_end();
        if let Some((held_number, held)) = self.held.take() {
            let start = unfinished_head(&held).unwrap_or(0);
            let rest = [&held[..start], &self.margin].map(|margin| without_margin(line, margin));
            let joined =
                rest.iter().map(|rest| format!("{held} {rest}")).find(|all| head_length(&all[start..]).is_some());
            self.split(held_number, joined.as_ref().unwrap_or(&held));
            if joined.is_some() {
                return;
            }
        }
        match unfinished_head(line) {
            Some(_) => self.held = Some((number, line.to_owned())),
            None => self.split(number, line),
        }
    }

    fn split(&mut self, number: u32, line: &str) {
        let found = landmarks(line);
        let Some(&(first, kind)) = found.first() else { return self.loose_line(number, line) };
        let lead = &line[..first];
        let rest = without_margin(lead, &self.margin);
        // In a paragraph that was filled, a line can start with the end of the statement before.
        let is_continuation =
            if rest.contains(char::is_alphanumeric) { self.continue_with(rest, Seams::default()) } else { false };
        self.margin = lead[..lead.len() - if is_continuation { rest.len() } else { 0 }].trim().to_owned();
        let is_visit = matches!(kind, Landmark::Label(Label { role: LineRole::Combining | LineRole::Selecting, .. }));
        if kind == Landmark::Heading || is_visit {
            self.log_margin = Some(self.margin.clone());
        } else if kind == Landmark::Definition && self.has_unknown_label() {
            self.close();
            self.open =
                Some(Statement { line: number, landmark: Some(Landmark::Label(Label::NONE)), text: String::new() });
        }
        let ends = found.iter().skip(1).map(|(start, _)| *start).chain([line.len()]);
        for (&(start, landmark), end) in found.iter().zip(ends) {
            self.close();
            self.open = Some(Statement { line: number, landmark: Some(landmark), text: spaced(&line[start..end]) });
        }
        self.follows_blank = false;
    }

    /// Targets have labels of their own, such as `Lowering node:` and `Base_Reg`.
    fn has_unknown_label(&self) -> bool {
        self.log_margin.as_ref().is_some_and(|margin| without_margin(&self.margin, margin).contains(is_of_label))
    }

    fn loose_line(&mut self, number: u32, line: &str) {
        let rest = without_margin(line, &self.margin);
        let may_start_mid_word = self.follows_full_line && !line.starts_with(' ');
        let seams = Seams { follows_blank: self.follows_blank, may_start_mid_word, may_end_mid_word: self.is_full };
        let is_only_quoting = line.chars().all(|character| " >`".contains(character)) && !may_start_mid_word;
        if rest.is_empty() || is_only_quoting {
            self.follows_blank = true;
            return;
        }
        let is_remark = remark(rest).or_else(|| scheduler::remark(rest)).is_some();
        let is_continuation = if is_remark { false } else { self.continue_with(rest, seams) };
        if is_continuation {
            self.follows_blank = false;
        } else {
            self.close();
            self.finished.push(Statement { line: number, landmark: None, text: line.trim().to_owned() });
        }
    }

    fn close(&mut self) {
        self.finished.extend(self.open.take());
        self.last_operand = 0;
    }

    /// Adds `more` to the open statement, if it belongs there.
    fn continue_with(&mut self, more: &str, seams: Seams) -> bool {
        let Some(open) = &mut self.open else { return false };
        let more = spaced(more);
        let gap = match open.landmark {
            Some(Landmark::Definition) => {
                // Only the last operand is looked at again, or a long list would take quadratic time.
                let operands = Definition::parse(&tail(&open.text, self.last_operand)).last_operand_length();
                self.last_operand = operands.map_or(self.last_operand, |length| open.text.len() - length);
                gap_before(&tail(&open.text, self.last_operand), &more, seams)
            }
            Some(Landmark::Heading) => {
                let quotes = open.text.matches('\'').count();
                let starts_name = ["%bb.", "BB#", "'"].iter().any(|start| more.starts_with(start));
                let ends_name = quotes == 1 && more.ends_with('\'');
                if ends_name && seams.may_start_mid_word {
                    Some("")
                } else if ends_name || (quotes == 0 && starts_name) {
                    Some(" ")
                } else {
                    None
                }
            }
            Some(Landmark::Function) if open.text.ends_with(':') => Some(" "),
            Some(Landmark::MultipleUse) if more == "use>" || more == "<multiple use>" => Some(" "),
            _ => None,
        };
        let Some(gap) = gap else { return false };
        open.text.extend([gap, more.as_str()]);
        true
    }
}

impl Definition<'_> {
    /// From the start of the last operand to the end of the text.
    fn last_operand_length(&self) -> Option<usize> {
        self.operand_tokens().last().map(|token| self.text.len() - token.range.start)
    }
}

/// A definition that ends as `text` does, from the operand at `start` on.
fn tail(text: &str, start: usize) -> String {
    if start == 0 { text.to_owned() } else { format!("t0: ch = tail {}", &text[start..]) }
}

/// What goes between a definition and `more`, if that continues it.
fn gap_before(text: &str, more: &str, seams: Seams) -> Option<&'static str> {
    if text.len() > LONGEST_OPERAND {
        return None;
    }
    let fits = |gap: &&str| {
        let joined = format!("{text}{gap}{more}");
        let joined = Definition::parse(&joined);
        // Anything fits inside an open bracket, so there a blank line is the only sign of the end. Inline
        // assembly has blank lines of its own.
        let runs_away = joined.is_unclosed && seams.follows_blank && !text.contains('\'');
        let is_broken_off = |word: &str| seams.may_end_mid_word && !word.contains(' ') && joined.text.ends_with(word);
        !runs_away && joined.words(TokenKind::Unread).all(is_broken_off)
    };
    let is_digit = |character: char| character.is_ascii_digit();
    let splits_number =
        seams.may_start_mid_word && text.ends_with(is_digit) && more.starts_with(is_digit) && !more.starts_with("0x");
    let splits_at_hyphen = text.strip_suffix('-').is_some_and(|rest| rest.ends_with(char::is_alphabetic));
    let gaps: &[&str] = if splits_number || splits_at_hyphen {
        &["", " "]
    } else if seams.may_start_mid_word {
        &[" ", ""]
    } else {
        &[" "]
    };
    gaps.iter().copied().find(fits)
}

/// Where the `t5:` or `t5: i32,ch` that a line ends with starts.
fn unfinished_head(line: &str) -> Option<usize> {
    let (before, types) = line.rsplit_once(':')?;
    let start = before.trim_end_matches(|character: char| character.is_ascii_alphanumeric()).len();
    let are_types = types.is_empty() || types.strip_prefix(' ').is_some_and(|types| types_length(types) == types.len());
    if are_types && id_length(&before[start..]).is_some() { Some(start) } else { None }
}

fn is_of_label(character: char) -> bool {
    character.is_alphabetic() || character == '='
}

fn spaced(text: &str) -> String {
    let text = text.trim();
    if text.contains("  ") { text.split_whitespace().collect::<Vec<_>>().join(" ") } else { text.to_owned() }
}
