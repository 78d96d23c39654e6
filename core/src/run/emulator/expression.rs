//! The expressions that our assembly uses, such as `table+8` and `(.LBB0_2-(.Ltmp0+4))/2`.

use rustc_hash::FxHashMap;

/// Gives the address of a symbol.
type Symbols<'a> = &'a mut dyn FnMut(&str) -> Option<u32>;

pub fn evaluate(text: &str, symbols: Symbols) -> Option<u32> {
    let mut reader = ExpressionReader { rest: text, symbols };
    let value = reader.sum()?;
    if reader.rest.is_empty() { Some(value) } else { None }
}

struct ExpressionReader<'a, 's> {
    rest: &'a str,
    symbols: Symbols<'s>,
}

impl ExpressionReader<'_, '_> {
    /// Reads the next character if it is one of these.
    fn take(&mut self, signs: &[char]) -> Option<char> {
        let rest = self.rest.trim_start();
        self.rest = rest.strip_prefix(signs)?.trim_start();
        rest.chars().next()
    }

    fn sum(&mut self) -> Option<u32> {
        let mut sum = self.quotient()?;
        while let Some(sign) = self.take(&['+', '-']) {
            let term = self.quotient()?;
            sum = if sign == '+' { sum.wrapping_add(term) } else { sum.wrapping_sub(term) };
        }
        Some(sum)
    }

    fn quotient(&mut self) -> Option<u32> {
        let value = self.atom()?;
        match self.take(&['/']) {
            Some(_) => Some((value as i32).checked_div(self.atom()? as i32)? as u32),
            None => Some(value),
        }
    }

    fn atom(&mut self) -> Option<u32> {
        match self.take(&['-', '(']) {
            Some('-') => Some(self.atom()?.wrapping_neg()),
            Some(_) => {
                let inner = self.sum()?;
                self.take(&[')'])?;
                Some(inner)
            }
            None => self.number_or_symbol(),
        }
    }

    fn number_or_symbol(&mut self) -> Option<u32> {
        let ends_word = |next: char| !next.is_ascii_alphanumeric() && !"_.$".contains(next);
        let length = match self.rest.strip_prefix('"') {
            Some(quoted) => quoted.find('"')? + 2,
            None => self.rest.find(ends_word).unwrap_or(self.rest.len()),
        };
        let (word, rest) = self.rest.split_at(length);
        self.rest = rest;
        match word.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok(),
            None if word.starts_with(|first: char| !first.is_ascii_digit()) => (self.symbols)(word),
            None if word.ends_with(['b', 'f']) => (self.symbols)(word),
            None => word.parse().ok(),
        }
    }
}

/// The labels of inline assembly. One that is a number may be defined again and again.
#[derive(Default)]
pub struct LocalLabels(FxHashMap<String, Vec<u32>>);

impl LocalLabels {
    /// In the order of their addresses.
    pub fn define(&mut self, name: &str, address: u32) {
        self.0.entry(name.to_owned()).or_default().push(address);
    }

    /// As seen from `here`: `1b` is the last `1:` before, and `1f` the first after.
    pub fn find(&self, name: &str, here: u32) -> Option<u32> {
        if let Some(addresses) = self.0.get(name) {
            return addresses.first().copied();
        }
        let (number, direction) = name.split_at_checked(name.len().checked_sub(1)?)?;
        let addresses = self.0.get(number)?;
        let (before, after) = addresses.split_at(addresses.partition_point(|address| *address <= here));
        match direction {
            "b" => before.last().copied(),
            "f" => after.first().copied(),
            _ => None,
        }
    }
}
