//! Finds registers that meet the constraints.
//!
//! Usually that only shows that there are enough, and the allocator chooses later. But it knows nothing of pairs, of
//! named registers or of clobbers, other than at a call. So assembly that has any of these keeps the registers that
//! are found here, and is allocated as a call is.

use crate::machine::{AsmRegister, AsmRole, PhysReg, RegSet, RegisterInfo};

#[derive(Clone, Copy)]
pub struct RegisterRequest {
    pub role: AsmRole,
    /// Two take an even register and the next, unless the first is named.
    pub words: u32,
    pub class: RegSet,
    pub named: Option<PhysReg>,
}

struct Chooser<'a> {
    /// The best first.
    order: Vec<PhysReg>,
    allocatable: RegSet,
    info: &'a RegisterInfo,
    /// What no input may have, and what no output may.
    closed_to_inputs: RegSet,
    closed_to_outputs: RegSet,
}

/// Gives a register for each word of each request, and whether the allocator must keep to them.
pub fn choose(
    requests: &[RegisterRequest],
    clobbers: RegSet,
    allocatable: RegSet,
    info: &RegisterInfo,
) -> Result<(Vec<AsmRegister>, bool), String> {
    let mut order: Vec<PhysReg> =
        info.allocation_order.iter().copied().filter(|it| allocatable.contains(*it)).collect();
    order.sort_by_key(|register| info.frame_pointers.contains(register));
    let mut chooser = Chooser { order, allocatable, info, closed_to_inputs: clobbers, closed_to_outputs: clobbers };

    let mut first_word = 0;
    let mut demands = Vec::new();
    for request in requests {
        let is_tied_to = requests.iter().any(|other| other.role == AsmRole::Tied(first_word));
        let is_read = !request.role.is_output() || request.role == AsmRole::EarlyOutput || is_tied_to;
        demands.push((request, is_read));
        first_word += request.words as usize;
        if let Some(register) = request.named {
            chooser.reserve_named(register, request, is_read)?;
        }
    }

    let mut registers: Vec<AsmRegister> = Vec::new();
    for (request, is_read) in demands {
        if let AsmRole::Tied(output) = request.role {
            for index in output..output + request.words as usize {
                registers.push(AsmRegister { role: AsmRole::Tied(index), ..registers[index] });
            }
            continue;
        }
        let first = match request.named {
            Some(register) => register,
            None => chooser.take(request, is_read)?,
        };
        for register in run_from(first, request.words).iter() {
            let any = RegisterRequest { words: 1, class: allocatable, ..*request };
            let carrier = if allocatable.contains(register) { register } else { chooser.take(&any, true)? };
            registers.push(AsmRegister { role: request.role, register, carrier });
        }
    }

    let is_particular =
        |it: &RegisterRequest| it.words > 1 || it.named.is_some() || !(allocatable - it.class).is_empty();
    // The allocator may keep the frame pointers back, and may need a register for a copy of each tied input.
    let is_crowded = registers.len() + info.frame_pointers.len() > allocatable.count() as usize;
    let is_fixed = !clobbers.is_empty() || is_crowded || requests.iter().any(is_particular);
    Ok((registers, is_fixed))
}

fn run_from(first: PhysReg, words: u32) -> RegSet {
    (first.0..first.0 + words as u8).map(PhysReg).collect()
}

impl Chooser<'_> {
    fn usable(&self) -> RegSet {
        self.info.callee_saved | self.info.call_clobbered
    }

    fn close(&mut self, registers: RegSet, request: &RegisterRequest, is_read: bool) {
        if is_read {
            self.closed_to_inputs |= registers;
        }
        if request.role.is_output() {
            self.closed_to_outputs |= registers;
        }
    }

    fn reserve_named(&mut self, first: PhysReg, request: &RegisterRequest, is_read: bool) -> Result<(), String> {
        let registers = run_from(first, request.words);
        let name = self.info.name(first);
        if !(registers - self.usable()).is_empty() {
            return Err(format!("`{name}` cannot hold an operand"));
        }
        self.close(registers, request, is_read);
        Ok(())
    }

    /// An input and an output share a register only if there are too few.
    fn take(&mut self, request: &RegisterRequest, is_read: bool) -> Result<PhysReg, String> {
        let all_closed = self.closed_to_inputs | self.closed_to_outputs;
        let closed = match (is_read, request.role.is_output()) {
            (true, true) => all_closed,
            (true, false) => self.closed_to_inputs,
            (false, _) => self.closed_to_outputs,
        };
        let within_reach = request.class & self.allocatable;
        let class = if within_reach.is_empty() { request.class & self.usable() } else { within_reach };
        for closed in [all_closed, closed] {
            for first in self.order.iter().copied().chain(class.iter()).collect::<Vec<PhysReg>>() {
                let registers = run_from(first, request.words);
                if u32::from(first.0) % request.words == 0 && (registers - (class - closed)).is_empty() {
                    self.close(registers, request, is_read);
                    return Ok(first);
                }
            }
        }
        Err("it needs more registers than there are".into())
    }
}
