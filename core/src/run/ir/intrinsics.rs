//! The intrinsics, written from the language reference and not from the DAG's operations, which they check.

use num_bigint::BigInt;
use smallvec::smallvec;

use super::{Interpreter, Leaves};
use crate::ir::Intrinsic::{self, *};
use crate::run::bits::Bits;
use crate::run::world::{Access, Ran, Stop, World};
use crate::support::int::Int;

impl Interpreter<'_, '_> {
    /// `width` is that of the result, if it is one integer.
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Bits], width: u32) -> Ran<Leaves> {
        let cursor = Access { is_pointer: true, ..Access::plain(32, 4) };
        match (intrinsic, arguments) {
            (MemCopy { may_overlap, destination_align, source_align, .. }, [to, from, length]) => {
                self.world.copy((to, destination_align), (from, source_align), length, may_overlap)?;
            }
            (MemSet { align, .. }, [to, byte, length]) => self.world.fill((to, align), byte, length)?,
            (VaStart, [list]) => {
                let first =
                    self.current.variadic_arguments.as_ref().ok_or(Stop::Undefined("a `va_start` with no `...`"))?;
                self.world.store(list, first, cursor)?;
            }
            (VaCopy, [to, from]) => {
                let next = self.world.load(from, cursor)?;
                self.world.store(to, &next, cursor)?;
            }
            (StackSave, _) => {
                let (mark, top) = (self.world.stack_mark(), self.world.allocate(0, 1)?);
                self.current.saved_stacks.push((top.clone(), mark));
                return Ok(smallvec![top]);
            }
            (StackRestore, [top]) => {
                let saved = self.current.saved_stacks.iter().rposition(|(saved, _)| saved == top);
                let saved = saved.ok_or(Stop::Undefined("a `stackrestore` of something that was not saved"))?;
                self.world.release(self.current.saved_stacks[saved].1);
                self.current.saved_stacks.truncate(saved + 1);
            }
            (Trap, _) => return Err(Stop::Trap),
            _ => return Ok(arithmetic(intrinsic, arguments, width)),
        }
        Ok(Leaves::new())
    }
}

fn arithmetic(intrinsic: Intrinsic, arguments: &[Bits], width: u32) -> Leaves {
    let operands: Vec<&Bits> = arguments.iter().collect();
    let (a, b) = (&arguments[0].int, &arguments[arguments.len() - 1].int);
    let is_signed = matches!(
        intrinsic,
        SMin | SMax | SCmp | SAddOverflow | SSubOverflow | SMulOverflow | SAddSat | SSubSat | SShlSat
    );
    let read = if is_signed { Int::signed } else { Int::unsigned };
    let fit = |exact: BigInt| Int::from_big(width, &exact);
    let saturate = |exact: BigInt| {
        let least = if is_signed { Int::sign_bit(width) } else { Int::zero(width) };
        fit(exact.clamp(read(&least), read(&least.not())))
    };
    let with_overflow = |exact: BigInt| {
        let wrapped = Int::from_big(a.width(), &exact);
        let overflowed = Int::new(1, (read(&wrapped) != exact).into());
        [wrapped, overflowed].into_iter().map(|int| Bits::depending_on(int, &operands)).collect()
    };
    let poison = || smallvec![Bits::poison(Int::zero(width))];
    let result = match intrinsic {
        Ctlz { zero_is_poison: true } | Cttz { zero_is_poison: true } if arguments[0].allows(&Int::zero(width)) => {
            return poison();
        }
        Ctlz { .. } => fit(a.leading_zeros().into()),
        Cttz { .. } => fit(a.trailing_zeros().into()),
        Ctpop => fit(a.count_ones().into()),
        Bswap => return smallvec![arguments[0].rearranged(|int| int.reverse(8))],
        BitReverse => return smallvec![arguments[0].rearranged(|int| int.reverse(1))],
        Abs => fit(a.signed().max(-a.signed())),
        Fshl | Fshr => {
            let (joined, amount) = (a.unsigned() << width | arguments[1].int.unsigned(), b.unsigned() % width);
            let amount = fit(amount).low_u128() as u32;
            fit(joined >> if intrinsic == Fshl { width - amount } else { amount })
        }
        SMin | UMin => fit(read(a).min(read(b))),
        SMax | UMax => fit(read(a).max(read(b))),
        SCmp | UCmp => fit((read(a).cmp(&read(b)) as i8).into()),
        SAddOverflow | UAddOverflow => return with_overflow(read(a) + read(b)),
        SSubOverflow | USubOverflow => return with_overflow(read(a) - read(b)),
        SMulOverflow | UMulOverflow => return with_overflow(read(a) * read(b)),
        SAddSat | UAddSat => saturate(read(a) + read(b)),
        SSubSat | USubSat => saturate(read(a) - read(b)),
        SShlSat | UShlSat => match b.to_u32().filter(|amount| *amount < width && arguments[1].is_defined()) {
            Some(amount) => saturate(read(a) << amount),
            None => return poison(),
        },
        MemCopy { .. } | MemSet { .. } | VaStart | VaCopy | StackSave | StackRestore | Trap => {
            unreachable!("these have effects")
        }
    };
    smallvec![Bits::depending_on(result, &operands)]
}
