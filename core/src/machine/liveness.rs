//! Which physical registers, and whether the flags, hold something that will still be read.

use std::ops::{BitOr, Sub};

use super::{BlockId, Cfg, Effects, MachineFunction, MachineInstr, MachineOperand, RegSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Live {
    pub registers: RegSet,
    pub flags: bool,
}

impl Live {
    pub fn overlaps(self, other: Live) -> bool {
        !(self.registers & other.registers).is_empty() || self.flags && other.flags
    }

    /// What is live before an instruction, when `self` is live after it.
    pub fn before(self, inst: &MachineInstr) -> Live {
        if inst.only_if.is_some() { self | inst.reads() } else { (self - inst.writes()) | inst.reads() }
    }
}

impl BitOr for Live {
    type Output = Live;
    fn bitor(self, other: Live) -> Live {
        Live { registers: self.registers | other.registers, flags: self.flags | other.flags }
    }
}

impl Sub for Live {
    type Output = Live;
    fn sub(self, other: Live) -> Live {
        Live { registers: self.registers - other.registers, flags: self.flags && !other.flags }
    }
}

impl MachineInstr {
    pub fn reads(&self) -> Live {
        let named: RegSet = self.inputs().iter().filter_map(MachineOperand::physical).collect();
        Live { registers: named | self.implicit_uses, flags: self.has(Effects::READS_FLAGS) }
    }

    pub fn writes(&self) -> Live {
        let named: RegSet = self.results().iter().filter_map(MachineOperand::physical).collect();
        let clobbered = if self.has(Effects::CALL) { RegSet::CALL_CLOBBERED } else { RegSet::EMPTY };
        Live { registers: named | self.implicit_defs | clobbered, flags: self.has(Effects::WRITES_FLAGS) }
    }
}

pub struct Liveness {
    at_start: Vec<Live>,
    at_end: Vec<Live>,
}

impl Liveness {
    pub fn new(function: &MachineFunction, cfg: &Cfg) -> Liveness {
        Liveness::solve(function, cfg, |inst| (inst.reads(), inst.writes()))
    }

    /// It knows nothing of registers, and is much quicker.
    pub fn of_flags(function: &MachineFunction, cfg: &Cfg) -> Liveness {
        let flags_if = |flags| Live { registers: RegSet::EMPTY, flags };
        Liveness::solve(function, cfg, |inst| {
            (flags_if(inst.has(Effects::READS_FLAGS)), flags_if(inst.has(Effects::WRITES_FLAGS)))
        })
    }

    fn solve(
        function: &MachineFunction,
        cfg: &Cfg,
        reads_and_writes: impl Fn(&MachineInstr) -> (Live, Live),
    ) -> Liveness {
        let mut at_start = vec![Live::default(); function.blocks.len()];
        let (mut at_end, mut written) = (at_start.clone(), at_start.clone());
        for &block in &cfg.order {
            let (mut read, mut overwritten) = (Live::default(), Live::default());
            for inst in function.insts(block).iter().filter(|inst| !inst.is(&super::pseudo::PHI)) {
                let (reads, writes) = reads_and_writes(inst);
                read = read | (reads - overwritten);
                if inst.only_if.is_none() {
                    overwritten = overwritten | writes;
                }
            }
            (at_start[block.index()], written[block.index()]) = (read, overwritten);
        }
        // A block comes back only when its set has grown, which it can do once for each register.
        let mut pending = cfg.order.clone();
        while let Some(block) = pending.pop() {
            for &from in cfg.predecessors(block) {
                let index = from.index();
                at_end[index] = at_end[index] | at_start[block.index()];
                let grown = at_start[index] | (at_end[index] - written[index]);
                if grown != at_start[index] {
                    at_start[index] = grown;
                    pending.push(from);
                }
            }
        }
        Liveness { at_start, at_end }
    }

    pub fn at_start(&self, block: BlockId) -> Live {
        self.at_start[block.index()]
    }

    pub fn at_end(&self, block: BlockId) -> Live {
        self.at_end[block.index()]
    }

    /// Whether the flags are live before each instruction of a block, and last at its end.
    pub fn flags_through(&self, function: &MachineFunction, block: BlockId) -> Vec<bool> {
        let insts = function.insts(block);
        let mut live = vec![self.at_end(block).flags; insts.len() + 1];
        for (at, inst) in insts.iter().enumerate().rev() {
            live[at] = inst.has(Effects::READS_FLAGS) || live[at + 1] && !inst.has(Effects::WRITES_FLAGS);
        }
        live
    }

    /// What is live before each instruction of a block, and last at its end.
    pub fn through(&self, function: &MachineFunction, block: BlockId) -> Vec<Live> {
        let insts = function.insts(block);
        let mut live = vec![self.at_end(block); insts.len() + 1];
        for (at, inst) in insts.iter().enumerate().rev() {
            live[at] = live[at + 1].before(inst);
        }
        live
    }
}
