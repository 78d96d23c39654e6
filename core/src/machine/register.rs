//! Virtual registers, of which there are as many as needed, and the processor's own.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reg {
    Virtual(VReg),
    Physical(PhysReg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VReg(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PhysReg(pub u8);

impl PhysReg {
    pub const SP: PhysReg = PhysReg(13);
    pub const LR: PhysReg = PhysReg(14);
    pub const PC: PhysReg = PhysReg(15);
    /// The condition flags. Only a DAG names them; an instruction has them among its effects.
    pub const FLAGS: PhysReg = PhysReg(16);
}

/// A set of physical registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegSet(pub u16);

impl RegSet {
    pub fn insert(&mut self, register: PhysReg) {
        self.0 |= 1 << register.0;
    }
}

impl fmt::Display for PhysReg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            PhysReg::SP => f.write_str("sp"),
            PhysReg::LR => f.write_str("lr"),
            PhysReg::PC => f.write_str("pc"),
            PhysReg::FLAGS => f.write_str("cpsr"),
            PhysReg(number) => write!(f, "r{number}"),
        }
    }
}

/// As LLVM's dumps write them: `%3` and `$r0`.
impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Reg::Virtual(VReg(number)) => write!(f, "%{number}"),
            Reg::Physical(register) => write!(f, "${register}"),
        }
    }
}
