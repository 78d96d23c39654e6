//! What the compiler knows about one kind of instruction. Each target lists its own in a table.

/// Each is a `static`, so its address identifies it.
#[derive(Debug)]
pub struct InstrDesc {
    /// As in LLVM, where it has the same instruction.
    pub name: &'static str,
    pub meaning: &'static str,
    /// Each `{name}` stands for that operand.
    pub assembly: &'static str,
    /// The results come first.
    pub operands: Shape,
    pub effects: Effects,
    /// How many of the operands are results.
    pub results: usize,
}

pub type Shape = &'static [(&'static str, Role)];

#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// A register that is written.
    Def,
    /// A register that is written, and that no input may share unless it is tied to it.
    EarlyDef,
    /// A register that is read.
    Use,
    /// A register that is read, and must be the same as the result at this index.
    Tied(usize),
    /// A register that is read or a stack slot. With a slot, the immediate after it may be any number.
    Base,
    /// A stack slot. The immediate after it may be any number.
    Slot,
    Immediate(&'static Range),
    /// A number that stands for the name at that index: a condition, or a kind of shift.
    Choice(&'static [&'static str]),
    Symbol,
    Block,
    JumpTable,
}

/// The numbers that an instruction has room for.
#[derive(Debug)]
pub struct Range {
    /// Completes "the operand must be…".
    pub description: &'static str,
    pub contains: fn(i32) -> bool,
}

pub static ANY_NUMBER: Range = Range { description: "a 32-bit number", contains: |_| true };

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u16 {
        const READS_FLAGS = 1;
        const WRITES_FLAGS = 1 << 1;
        const LOAD = 1 << 2;
        const STORE = 1 << 3;
        /// Overwrites the registers that the calling convention does not preserve.
        const CALL = 1 << 4;
        /// Leaves the function, after its epilogue.
        const RETURN = 1 << 5;
        /// May jump to another block of the function.
        const BRANCH = 1 << 6;
        /// Has some other effect, so it stays even if its results are unused.
        const SIDE_EFFECT = 1 << 7;
        /// Its two register inputs can change places.
        const COMMUTES = 1 << 8;
        /// When it reads no register, running it again is better than spilling its result.
        const REMATERIALISES = 1 << 9;
        /// Its last two operands are the lowest bit and the width of a field, which must lie within the word.
        const NAMES_FIELD = 1 << 10;
    }
}

impl InstrDesc {
    /// Whether it has any of these effects.
    pub fn has(&self, effects: Effects) -> bool {
        self.effects.intersects(effects)
    }

    pub fn def_count(&self) -> usize {
        self.results
    }

    pub const fn count_results(shape: Shape) -> usize {
        match shape {
            [(_, Role::Def | Role::EarlyDef), rest @ ..] => 1 + InstrDesc::count_results(rest),
            _ => 0,
        }
    }

    pub fn inputs(&self) -> Shape {
        &self.operands[self.def_count()..]
    }
}

impl Role {
    pub fn choices(self) -> &'static [&'static str] {
        if let Role::Choice(names) = self { names } else { &[] }
    }
}

impl PartialEq for InstrDesc {
    fn eq(&self, other: &InstrDesc) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for InstrDesc {}

impl std::hash::Hash for InstrDesc {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// Defines a `static` for each row, `NAME "assembly" shape, EFFECT | EFFECT;`, and lists them all in `ALL`.
/// A row's comment is shown to the learner.
macro_rules! instructions {
    ($(#[doc = $meaning:literal] $name:ident $assembly:literal $shape:expr $(, $($effect:ident)|+)?;)*) => {
        $(
            #[doc = $meaning]
            #[allow(non_upper_case_globals, reason = "the names are LLVM's")]
            pub static $name: $crate::machine::InstrDesc = $crate::machine::InstrDesc {
                name: stringify!($name),
                meaning: $meaning,
                assembly: $assembly,
                operands: $shape,
                results: $crate::machine::InstrDesc::count_results($shape),
                effects: $crate::machine::Effects::empty()$($(.union($crate::machine::Effects::$effect))+)?,
            };
        )*
        #[allow(dead_code, reason = "only the emulator's test lists the instructions that `finish` makes")]
        pub static ALL: &[&$crate::machine::InstrDesc] = &[$(&$name),*];
    };
}
pub(crate) use instructions;
