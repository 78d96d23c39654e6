//! Runs the generator's functions as they are before any of the phases, to learn the right answers.

use std::collections::BTreeMap;

use crate::machine::{BlockId, MachineFunction, MachineInstr, MachineOperand, PhysReg, Reg, pseudo};

/// What `mix` in `harness.s` computes.
fn mix([a, b, c, d, e]: [u32; 5]) -> [u32; 2] {
    [a.wrapping_add(b << 1) ^ e, c.wrapping_sub(d)]
}

pub fn interpret(function: &MachineFunction, arguments: [u32; 5]) -> [u32; 4] {
    let physical = |number| Reg::Physical(PhysReg(number));
    let mut registers: BTreeMap<Reg, u32> = (0..4).map(physical).zip(arguments).collect();
    // Each slot is a megabyte away from the next.
    let slot_address = |slot: i32| ((slot + 8) as u32) << 20;
    let mut memory = BTreeMap::from([(slot_address(-1), arguments[4])]);
    let (mut compared, mut carry, mut last_stored) = ((0, 0), false, 0);
    let (mut previous, mut block) = (BlockId::ENTRY, BlockId::ENTRY);
    loop {
        let phis = function.insts(block).iter().take_while(|inst| inst.is(&pseudo::PHI));
        let arriving = |phi: &MachineInstr| {
            let (input, _) = phi.incoming().find(|&(_, from)| from == previous).unwrap();
            (Reg::Virtual(phi.defined_values().next().unwrap()), registers[&Reg::Virtual(input)])
        };
        let arrived: Vec<(Reg, u32)> = phis.map(arriving).collect();
        let body = &function.insts(block)[arrived.len()..];
        registers.extend(arrived);
        previous = block;
        for inst in body {
            let read = |index: usize| match inst.inputs().get(index) {
                Some(MachineOperand::Reg(register)) => registers[register],
                Some(MachineOperand::Immediate(number)) => *number as u32,
                Some(MachineOperand::Slot(slot)) => slot_address(slot.0),
                _ => 0,
            };
            let (a, b, c) = (read(0), read(1), read(2));
            let mut jump = None;
            let mut result = 0;
            match inst.desc.name {
                "COPY" | "tMOVi8" | "MOVi" | "tLDRpci" | "MOVi32imm" | "tLDRLIT_ga_abs" | "MOVaddr" => result = a,
                "DYNAMIC_ALLOCA" => result = 1 << 30,
                "ADDrr" | "ADDri" | "tADDframe" => result = a.wrapping_add(b),
                "tADDrr" | "ADDSrr" => (result, carry) = a.overflowing_add(b),
                "tADCS" | "ADCSrr" => (result, carry) = a.carrying_add(b, carry),
                "tSUBrr" | "SUBrr" | "tSUBi3" | "SUBri" => result = a.wrapping_sub(b),
                "tEOR" | "EORrr" => result = a ^ b,
                "tAND" | "ANDrr" => result = a & b,
                "tBIC" | "BICrr" => result = a & !b,
                "tCMPr" | "CMPrr" | "tCMPi8" | "CMPri" => compared = (a, b),
                "tMOVCCr_pseudo" | "MOVCCr" => result = if passes(c, compared) { b } else { a },
                "tLDRspi" | "tLDRi" | "LDRi12" => result = memory[&(a + b)],
                "tSTRspi" | "tSTRi" | "STRi12" => (_, last_stored) = (memory.insert(b + c, a), a),
                "tB" | "B" => jump = Some(0),
                "tBcc" | "Bcc" => jump = passes(b, compared).then_some(0),
                "tBR_JTr" | "BR_JTr" => jump = Some(a as usize),
                "tBL" | "BL" | "tBLXr" | "BLX" => {
                    let [a, b, c, d] = [0, 1, 2, 3].map(|number| registers[&physical(number)]);
                    registers.extend((0..2).map(physical).zip(mix([a, b, c, d, last_stored])));
                }
                "tBX_RET" | "BX_RET" => return [0, 1, 2, 3].map(|number| registers[&physical(number)]),
                other => panic!("the generator makes no {other}"),
            }
            if let Some(MachineOperand::Reg(dst)) = inst.results().first() {
                registers.insert(*dst, result);
            }
            if let Some(index) = jump {
                block = function.targets(inst)[index];
                break;
            }
        }
    }
}

fn passes(test: u32, (a, b): (u32, u32)) -> bool {
    let holds = match test & !1 {
        0 => a == b,
        2 => a >= b,
        8 => a > b,
        10 => a as i32 >= b as i32,
        _ => a as i32 > b as i32,
    };
    holds != (test & 1 == 1)
}
