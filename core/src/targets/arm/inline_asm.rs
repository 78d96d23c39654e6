//! ARM's constraint letters and operand modifiers, as GCC's manual and LLVM's language reference list them.

use super::a32::instructions::ROTATED_BYTE;
use super::registers::{ARM_REGISTERS, CALL_CLOBBERED, CALLEE_SAVED, CPSR, LOW_REGISTERS};
use crate::machine::{AsmPiece, PhysReg};
use crate::target::inline_asm::{AsmOperand, AsmOperands, ConstraintKind};

pub struct ArmAsmOperands {
    is_thumb: bool,
    is_big_endian: bool,
}

pub static ARM: ArmAsmOperands = ArmAsmOperands { is_thumb: false, is_big_endian: false };
pub static ARM_BIG_ENDIAN: ArmAsmOperands = ArmAsmOperands { is_thumb: false, is_big_endian: true };
pub static THUMB1: ArmAsmOperands = ArmAsmOperands { is_thumb: true, is_big_endian: false };

fn is_rotated_byte(number: i64) -> bool {
    i32::try_from(number).is_ok_and(|number| ROTATED_BYTE.contains(number))
}

impl AsmOperands for ArmAsmOperands {
    fn constraint(&self, letter: char) -> Option<ConstraintKind> {
        use ConstraintKind::{Memory, Number, Registers};
        let all = CALL_CLOBBERED | CALLEE_SAVED;
        Some(match (letter, self.is_thumb) {
            ('r' | 'l', false) => Registers(all),
            ('r' | 'l', true) => Registers(LOW_REGISTERS),
            ('h', true) => Registers(all - LOW_REGISTERS),
            ('Q', _) => Memory,
            // What a data-processing instruction, a load, and a few others have room for.
            ('I', false) => Number(is_rotated_byte),
            ('J', false) => Number(|number| (-4095..=4095).contains(&number)),
            ('K', false) => Number(|number| is_rotated_byte(!number)),
            ('L', false) => Number(|number| is_rotated_byte(number.wrapping_neg())),
            ('M', false) => Number(|number| (0..=32).contains(&number) || (number as u32).is_power_of_two()),
            ('j', false) => Number(|number| (0..=65535).contains(&number)),
            ('I', true) => Number(|number| (0..=255).contains(&number)),
            ('J', true) => Number(|number| (-255..=-1).contains(&number)),
            ('K', true) => Number(|number| {
                (number as u32).checked_shr((number as u32).trailing_zeros()).is_some_and(|byte| byte <= 255)
            }),
            ('L', true) => Number(|number| (-7..=7).contains(&number)),
            ('M', true) => Number(|number| (0..=1020).contains(&number) && number % 4 == 0),
            ('N', true) => Number(|number| (0..=31).contains(&number)),
            ('O', true) => Number(|number| (-508..=508).contains(&number) && number % 4 == 0),
            _ => return None,
        })
    }

    fn register_named(&self, name: &str) -> Option<PhysReg> {
        let name = name.to_lowercase();
        let usual_name = match name.as_str() {
            "sb" => "r9",
            "sl" => "r10",
            "fp" => "r11",
            "ip" => "r12",
            "r13" => "sp",
            "r14" => "lr",
            "r15" => "pc",
            other => other,
        };
        ARM_REGISTERS.named(usual_name).filter(|register| *register != CPSR)
    }

    fn print(&self, operand: &AsmOperand, modifier: Option<char>) -> Option<Vec<AsmPiece>> {
        let text = |text: &str| AsmPiece::Text(text.to_owned());
        let as_address = |register: usize| vec![text("["), AsmPiece::Register(register), text("]")];
        Some(match (operand, modifier) {
            (AsmOperand::Number(number), None) => vec![text(&format!("#{number}"))],
            (AsmOperand::Number(number), Some(modifier)) => vec![text(&bare_number(*number, modifier)?.to_string())],
            (AsmOperand::Symbol(name), None | Some('c' | 'a')) => vec![text(name)],
            (&AsmOperand::Memory(base), None) => as_address(base),
            (&AsmOperand::Memory(base), Some('m')) => vec![AsmPiece::Register(base)],
            (AsmOperand::Registers(all), None) => vec![AsmPiece::Register(all.start)],
            (AsmOperand::Registers(all), Some('a')) => as_address(all.start),
            // A list, as `ldm` takes.
            (AsmOperand::Registers(all), Some('M')) => {
                let mut list: Vec<AsmPiece> =
                    all.clone().flat_map(|register| [text(", "), AsmPiece::Register(register)]).collect();
                list[0] = text("{");
                list.push(text("}"));
                list
            }
            // Of a pair: the second register, the one with the low word, and the one with the high word.
            (AsmOperand::Registers(pair), Some(modifier @ ('H' | 'Q' | 'R'))) if pair.len() == 2 => {
                let is_second = modifier == 'H' || (modifier == 'R') != self.is_big_endian;
                vec![AsmPiece::Register(pair.start + usize::from(is_second))]
            }
            _ => return None,
        })
    }
}

/// What a modifier makes of a number, which is then printed without its `#`.
fn bare_number(number: i64, modifier: char) -> Option<i64> {
    match modifier {
        'c' | 'a' => Some(number),
        'n' => Some(number.wrapping_neg()),
        'B' => Some(!number),
        'L' => Some(number & 0xffff),
        _ => None,
    }
}
