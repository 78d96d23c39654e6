//! Decides which numbers are easier to read in hexadecimal: masks, addresses and other patterns of bits.
//!
//! The graph's text and the exported assembly stay in decimal, as LLVM's are.

use crate::dag::{Op, SDNode};
use crate::support::int::Int;

/// A smaller mask is as well known in decimal.
const SMALLEST_MASK: u32 = 64;
/// A number as large as this is seldom a count, unless it is round in decimal.
const SMALLEST_PATTERN: u64 = 1 << 13;
/// In arithmetic, only a number as large as this is an address or a scaled reciprocal.
const SMALLEST_FACTOR: u64 = 1 << 24;
const SHORTEST_RUN_OF_ONES: u32 = 4;

pub(super) fn hexadecimal(int: &Int) -> String {
    format!("{:#x}", int.unsigned())
}

/// For a constant that is the operand of `user` with the name `port`.
pub(super) fn is_mask_or_address(int: &Int, user: &SDNode, port: &str) -> bool {
    let is_large = !int.is_all_ones() && int.to_u32().is_none_or(|mask| mask >= SMALLEST_MASK);
    match user.op {
        Op::And => is_large,
        Op::Or | Op::Xor => is_large && (int.is_power_of_two() || looks_like_bits(int)),
        Op::Machine(_) => port != "offset" && looks_like_bits(int),
        _ if port == "address" => !int.is_zero(),
        _ => looks_like_bits(int) && int.to_i64().is_none_or(|number| number.unsigned_abs() >= SMALLEST_FACTOR),
    }
}

/// For a number whose use is unknown.
pub(super) fn looks_like_bits(int: &Int) -> bool {
    let magnitude = int.to_i64().map_or(u64::MAX, i64::unsigned_abs);
    let is_one_run = int.leading_zeros() + int.count_ones() + int.trailing_zeros() == int.width();
    let is_mask = is_one_run && int.count_ones() >= SHORTEST_RUN_OF_ONES && magnitude >= SMALLEST_MASK.into();
    is_mask || (magnitude >= SMALLEST_PATTERN && !magnitude.is_multiple_of(1000))
}

/// For the number that ends an instruction, or a word of data. An offset ends in a bracket, and so is passed over.
pub(super) fn hexadecimal_in_assembly(line: &str) -> Option<String> {
    let (mnemonic, operands) = line.strip_prefix('\t')?.split_once('\t')?;
    if mnemonic.starts_with('.') && mnemonic != ".long" {
        return None;
    }
    let last = operands.rsplit([' ', '#']).next()?;
    let int = Int::new(32, last.parse().ok()?);
    if looks_like_bits(&int) { Some(hexadecimal(&int)) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_and_addresses_gain_a_comment_and_counts_do_not() {
        for (line, expected) in [
            ("\tand\ta, b, #65280", Some("0xff00")),
            ("\tand\ta, b, -256", Some("0xffffff00")),
            ("\t.long\t1073877012", Some("0x40021014")),
            ("\t.long\t1000000", None),
            ("\tadd\ta, b, #100", None),
            ("\tadd\ta, b, #-1", None),
            ("\tload\ta, [b, #120]", None),
            ("\t.zero\t65535", None),
            ("\t.ascii\t\"a 65535\"", None),
        ] {
            assert_eq!(hexadecimal_in_assembly(line).as_deref(), expected, "{line}");
        }
    }
}
