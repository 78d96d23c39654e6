//! Machine code: instructions in a line, first with virtual registers and then with real ones.
//!
//! Start reading at `instr.rs`, then `function.rs`.

mod branches;
mod cfg;
pub mod directive;
mod frame;
mod function;
mod info;
mod inline_asm;
mod instr;
mod instr_desc;
mod listing;
mod liveness;
mod mem_operand;
mod operand;
pub mod pseudo;
mod register;
mod subtarget;

pub use branches::BlockExit;
pub use cfg::Cfg;
pub use frame::{Frame, FrameIndex, ObjectKind};
pub use function::{BlockId, CodeEdit, MachineBasicBlock, MachineFunction};
pub use info::{AsmInfo, MachineInfo, RegisterInfo};
pub use inline_asm::{AsmPiece, AsmRegister, AsmRole, AsmTemplate};
pub(crate) use instr::inst;
pub use instr::{MachineInstr, Spill};
pub(crate) use instr_desc::instructions;
pub use instr_desc::{ANY_NUMBER, Effects, ImmediateRange, InstrDesc, OperandList, Role};
pub use liveness::{LiveRegs, Liveness};
pub use mem_operand::{Extension, Indexing, MemOperand, Note, common_alignment};
pub use operand::MachineOperand;
pub use register::{MOST_REGISTERS, PhysReg, Reg, RegSet, VReg};
pub use subtarget::Subtarget;
