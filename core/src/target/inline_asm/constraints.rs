//! Reads a list of constraints, such as `=&r,rI,0,*m,~{r4},~{memory}`.

use super::{AsmOperands, ConstraintKind};
use crate::machine::{PhysReg, RegSet};

pub struct Constraint {
    pub text: String,
    /// `=`
    pub is_output: bool,
    /// `&`: the output is written before all the inputs have been read.
    pub is_early: bool,
    /// `*`: the argument is the operand's address.
    pub is_indirect: bool,
    /// Any one of them will do.
    pub codes: Vec<Code>,
}

pub enum Code {
    Kind(ConstraintKind),
    /// `{r0}`
    Named(PhysReg),
    /// `0`: the register of the operand with that number.
    Tied(usize),
}

impl Code {
    pub fn is_tie_to(&self, operand: usize) -> bool {
        matches!(self, Code::Tied(number) if *number == operand)
    }
}

/// Gives the operands' constraints, and the registers that are clobbered.
///
/// All inline assembly is taken to touch memory and the flags, so `~{memory}` and `~{cc}` add nothing. Nor does a
/// register that the target lacks.
pub fn parse(list: &str, target: &dyn AsmOperands) -> Result<(Vec<Constraint>, RegSet), String> {
    let mut constraints = Vec::new();
    let mut clobbers = RegSet::EMPTY;
    for text in list.split(',').filter(|text| !text.is_empty()) {
        if let Some(name) = text.strip_prefix('~') {
            clobbers |= target.register_named(name.trim_matches(['{', '}'])).into_iter().collect();
            continue;
        }
        let letters = text.trim_start_matches(['=', '&', '*', '%']);
        let prefix = &text[..text.len() - letters.len()];
        let is_output = prefix.contains('=');
        constraints.push(Constraint {
            text: text.to_owned(),
            is_output,
            is_early: is_output && prefix.contains('&'),
            is_indirect: prefix.contains('*'),
            // Of several alternatives, which all operands must take in step, the first will do.
            codes: codes(letters.split('|').next().unwrap_or_default(), target)?,
        });
    }
    Ok((constraints, clobbers))
}

fn codes(letters: &str, target: &dyn AsmOperands) -> Result<Vec<Code>, String> {
    if let Some(name) = letters.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        let register = target.register_named(name).ok_or_else(|| format!("this target has no register `{name}`"))?;
        return Ok(vec![Code::Named(register)]);
    }
    if let Ok(output) = letters.parse() {
        return Ok(vec![Code::Tied(output)]);
    }
    let mut codes = Vec::new();
    // A `^` starts a constraint of two letters, and no target has any.
    for letter in letters.split('^').next().unwrap_or_default().replace(['g', 'X'], "imr").chars() {
        codes.extend(match letter {
            'i' | 's' => Some(Code::Kind(ConstraintKind::Constant)),
            'n' => Some(Code::Kind(ConstraintKind::Number(|_| true))),
            'm' | 'o' => Some(Code::Kind(ConstraintKind::Memory)),
            'p' => target.constraint('r').map(Code::Kind),
            _ if let Some(output) = letter.to_digit(10) => Some(Code::Tied(output as usize)),
            _ => target.constraint(letter).map(Code::Kind),
        });
    }
    if codes.is_empty() { Err(format!("this target has no constraint `{letters}`")) } else { Ok(codes) }
}
