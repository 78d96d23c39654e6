//! The expressions that our assembly uses: `table+8`, `:lower16:name` and `(.LBB0_2-(.Ltmp0+4))/2`.

/// Gives the address of a symbol.
type Symbols<'a> = &'a mut dyn FnMut(&str) -> Option<u32>;

pub fn evaluate(text: &str, symbols: Symbols) -> Option<u32> {
    let (shift, mask, rest) = match (text.strip_prefix(":lower16:"), text.strip_prefix(":upper16:")) {
        (Some(rest), _) => (0, 0xffff, rest),
        (_, Some(rest)) => (16, 0xffff, rest),
        // This asks the linker for a kind of relocation, and changes no value.
        _ => (0, u32::MAX, text.trim_end_matches("(target1)")),
    };
    let mut reader = Reader { rest, symbols };
    let value = reader.sum()?;
    reader.rest.is_empty().then_some(value >> shift & mask)
}

struct Reader<'a, 's> {
    rest: &'a str,
    symbols: Symbols<'s>,
}

impl Reader<'_, '_> {
    fn take(&mut self, sign: char) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn sum(&mut self) -> Option<u32> {
        let mut sum = self.quotient()?;
        loop {
            sum = match () {
                () if self.take('+') => sum.wrapping_add(self.quotient()?),
                () if self.take('-') => sum.wrapping_sub(self.quotient()?),
                () => return Some(sum),
            };
        }
    }

    fn quotient(&mut self) -> Option<u32> {
        let value = self.atom()?;
        if self.take('/') {
            (value as i32).checked_div(self.atom()? as i32).map(|quotient| quotient as u32)
        } else {
            Some(value)
        }
    }

    fn atom(&mut self) -> Option<u32> {
        if self.take('-') {
            return self.atom().map(u32::wrapping_neg);
        }
        if self.take('(') {
            return self.sum().filter(|_| self.take(')'));
        }
        let length = match self.rest.strip_prefix('"') {
            Some(quoted) => quoted.find('"')? + 2,
            None => self
                .rest
                .find(|next: char| !next.is_ascii_alphanumeric() && !"_.$".contains(next))
                .unwrap_or(self.rest.len()),
        };
        let word;
        (word, self.rest) = self.rest.split_at(length);
        match word.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok(),
            None if word.starts_with(|first: char| !first.is_ascii_digit()) => (self.symbols)(word),
            None => word.parse().ok(),
        }
    }
}
