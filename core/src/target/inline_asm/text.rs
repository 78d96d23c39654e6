//! Finds the operands in the text of inline assembly: `$0`, `${0:H}` and the like.

use super::AsmOperand;
use crate::machine::AsmPiece;
use crate::target::Target;

pub fn pieces(text: &str, operands: &[AsmOperand], target: &dyn Target) -> Result<Vec<AsmPiece>, String> {
    let literal = |text: &str| AsmPiece::Text(text.to_owned());
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('$') {
        pieces.push(literal(before));
        let (escape, following) =
            split_escape(after).ok_or("a `$` names no operand; write `$$` for the sign itself")?;
        rest = following;
        match escape {
            "$" => pieces.push(literal("$")),
            ":uid" => pieces.push(AsmPiece::UniqueNumber),
            ":comment" => pieces.push(literal(target.machine().info().asm.comment)),
            ":private" => pieces.push(literal(".L")),
            // `$(one$|other$)` spells something for each dialect of the assembler, and ours is the first.
            "(" | ")" => {}
            "|" => rest = rest.split_once("$)").ok_or("a `$|` has no `$)` after it")?.1,
            _ => pieces.extend(operand(escape, operands, target)?),
        }
    }
    pieces.push(literal(rest));
    Ok(pieces)
}

/// What a `$` applies to, without any braces, and what follows that.
fn split_escape(text: &str) -> Option<(&str, &str)> {
    if let Some(braced) = text.strip_prefix('{') {
        return braced.split_once('}');
    }
    match text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()) {
        0 if text.starts_with(['$', '(', '|', ')']) => Some(text.split_at(1)),
        0 => None,
        digits => Some(text.split_at(digits)),
    }
}

fn operand(escape: &str, operands: &[AsmOperand], target: &dyn Target) -> Result<Vec<AsmPiece>, String> {
    let (number, modifier) = escape.split_once(':').unwrap_or((escape, ""));
    let operand = number.parse().ok().and_then(|number: usize| operands.get(number));
    let operand = operand.ok_or_else(|| format!("it has no operand `${number}`"))?;
    let printed = if modifier.len() > 1 { None } else { target.asm_operands().print(operand, modifier.chars().next()) };
    printed.ok_or_else(|| format!("the modifier `{modifier}` does not apply to operand {number}"))
}
