//! One instruction as the emulator holds it. ARM and Thumb1 share the forms, since unified syntax spells them alike.

use strum::EnumString;

use crate::semantics::Signedness;

/// From 0 to 15.
pub type RegisterNumber = usize;

pub const SP: RegisterNumber = 13;
pub const LR: RegisterNumber = 14;
pub const PC: RegisterNumber = 15;

#[derive(Clone, Copy, Debug)]
pub struct DecodedInstr {
    /// An index into `CONDITIONS`.
    pub only_if: Option<u32>,
    pub sets_flags: bool,
    pub kind: InstrKind,
}

#[derive(Clone, Copy, Debug)]
pub enum InstrKind {
    Alu(AluInstr),
    LoadStore(LoadStore),
    LoadStoreMultiple(LoadStoreMultiple),
    /// A store has a register for its status. Nothing else runs here, so it never fails.
    Exclusive(LoadStore, Option<RegisterNumber>),
    Branch {
        target: Operand2,
        links: bool,
    },
    /// A hint or a barrier too, since there is no other core and no interrupt.
    Nop,
    Trap(u32),
}

/// The instructions that touch only registers and flags.
#[derive(Clone, Copy, Debug)]
pub enum AluInstr {
    /// A comparison has no destination.
    Data {
        opcode: DataOpcode,
        destination: Option<RegisterNumber>,
        left: RegisterNumber,
        right: Operand2,
    },
    /// The registers as they are written: the results, then the inputs.
    Multiply(MultiplyOpcode, [RegisterNumber; 4]),
    Unary {
        opcode: UnaryOpcode,
        destination: RegisterNumber,
        source: RegisterNumber,
    },
    /// The result, and then the two inputs.
    Saturating(SaturatingOpcode, [RegisterNumber; 3]),
    /// Gives the nearest value that fits in `bits` bits.
    Saturate {
        destination: RegisterNumber,
        source: RegisterNumber,
        bits: u32,
        signedness: Signedness,
    },
    /// Takes out a field, which may go round the top, extends it, and perhaps adds a register.
    Extract {
        destination: RegisterNumber,
        source: RegisterNumber,
        field: BitField,
        signedness: Signedness,
        plus: Option<RegisterNumber>,
    },
    /// Overwrites a field.
    Insert {
        destination: RegisterNumber,
        source: Operand2,
        field: BitField,
    },
    ReadFlags(RegisterNumber),
    WriteFlags(RegisterNumber),
}

#[derive(Clone, Copy, Debug)]
pub struct BitField {
    pub lowest: u32,
    pub bits: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct LoadStore {
    pub loads: bool,
    /// For each register.
    pub bytes: u32,
    pub signedness: Signedness,
    pub first: RegisterNumber,
    /// The other register of `ldrd` and `strd`.
    pub second: Option<RegisterNumber>,
    pub address: AddressingMode,
}

#[derive(Clone, Copy, Debug)]
pub struct AddressingMode {
    /// A label has none, and its address is the offset.
    pub base: Option<RegisterNumber>,
    pub offset: Operand2,
    pub subtracts: bool,
    /// Whether the offset is added only after the access.
    pub is_post_indexed: bool,
    pub updates: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct LoadStoreMultiple {
    pub loads: bool,
    pub base: RegisterNumber,
    /// A bit for each register.
    pub list: u16,
    pub rises: bool,
    /// Whether the address moves before each word, and not after.
    pub moves_first: bool,
    pub updates: bool,
}

impl LoadStoreMultiple {
    pub fn lists(&self, register: RegisterNumber) -> bool {
        (self.list >> register) & 1 == 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum DataOpcode {
    Mov,
    Mvn,
    Add,
    Adc,
    Sub,
    Sbc,
    Rsb,
    Rsc,
    And,
    Orr,
    Eor,
    Bic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum MultiplyOpcode {
    Mul,
    Mla,
    Mls,
    Umull,
    Smull,
    Umlal,
    Smlal,
    Smmul,
    Smmla,
    Smulbb,
    Smulbt,
    Smultt,
    Smulwb,
    Smulwt,
    Smlabb,
    Smlabt,
    Smlatt,
}

impl MultiplyOpcode {
    pub fn operand_count(self) -> usize {
        use MultiplyOpcode::*;
        if matches!(self, Mul | Smmul | Smulbb | Smulbt | Smultt | Smulwb | Smulwt) { 3 } else { 4 }
    }

    /// Whether it gives two words.
    pub fn is_long(self) -> bool {
        use MultiplyOpcode::*;
        matches!(self, Umull | Smull | Umlal | Smlal)
    }
}

#[derive(Clone, Copy, Debug, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum SaturatingOpcode {
    Qadd,
    Qsub,
    Qdadd,
    Qdsub,
}

#[derive(Clone, Copy, Debug, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum UnaryOpcode {
    Clz,
    Rbit,
    Rev,
    Rev16,
    Revsh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum ShiftOpcode {
    Lsl,
    Lsr,
    Asr,
    Ror,
}

/// The flexible second operand, by its name in Arm's manuals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand2 {
    Number(u32),
    Register(RegisterNumber),
    ShiftedByNumber(RegisterNumber, ShiftOpcode, u32),
    ShiftedByRegister(RegisterNumber, ShiftOpcode, RegisterNumber),
}
