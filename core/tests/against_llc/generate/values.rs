//! Chooses widths, constants and operands.

use fastrand::Rng;
use num_bigint::BigInt;

use super::Generator;
use crate::code::{Shape, effect, value};

const OUTPUT_BYTES: u32 = 4096;

#[derive(Clone)]
pub struct Known {
    name: String,
    bits: u32,
    /// Identifies the value even when parts before it are left out.
    key: u64,
    is_used: bool,
}

impl Generator {
    pub(super) fn any_width(&mut self) -> u32 {
        match self.random.u32(0..40) {
            0..24 => self.one_of(&[8, 16, 32, 64, 64]),
            24..32 => self.one_of(&[1, 2, 7, 9, 15, 17, 24, 31, 33, 40, 48, 56, 63]),
            32..35 => self.random.u32(1..=64),
            35..39 => self.one_of(&[65, 72, 96, 127, 128, 128, 129]),
            _ => {
                let any = self.random.u32(65..=512);
                self.one_of(&[any, any, 256, 512])
            }
        }
    }

    pub(super) fn width(&mut self) -> u32 {
        let index = self.random.u32(0..self.widths.len() as u32);
        self.widths[index as usize]
    }

    pub(super) fn number(&mut self, bits: u32) -> BigInt {
        let [high, low] = [(); 2].map(|()| BigInt::from(1) << self.random.u32(0..bits));
        let sign = BigInt::from(1) << (bits - 1);
        let number = match self.random.u32(0..14) {
            0 | 1 => self.random.i32(-1..=1).into(),
            2 | 3 => self.random.i32(-9..=9).into(),
            4 => self.random.i32(-300..=300).into(),
            5 => self
                .one_of(&[127, 128, 255, 256, 257, 1020, 4095, 4096, 0xffff, 0x1_0000, 0xff00, 0xffff_ffffi64])
                .into(),
            6 => sign - self.random.u32(0..2),
            7 => high,
            8 => high + self.one_of(&[-1, -1, 1]),
            9 => high - low,
            10 => high * self.random.i32(-255..=255),
            11 => -high - self.random.u32(0..2),
            _ => (0..bits.div_ceil(64)).fold(BigInt::ZERO, |sum, _| (sum << 64) + self.random.u64(..)),
        };
        wrap(number, bits)
    }

    pub(super) fn constant(&mut self, bits: u32) -> String {
        self.number(bits).to_string()
    }

    /// Makes a value available to later statements.
    pub(super) fn offer(&mut self, name: &str, bits: u32) {
        self.values.push(Known { name: name.into(), bits, key: self.random.u64(..), is_used: false });
    }

    /// An earlier value, often a recent one, resized if it has to be.
    pub(super) fn variable(&mut self, bits: u32) -> String {
        self.isolated(|this| {
            let (lottery, any_width) = (this.random.u64(..), this.one_in(5));
            let reach = this.one_of(&[1, 2, 4, usize::MAX, usize::MAX]);
            // Each value draws its own ticket, so leaving out a loser does not change the winner.
            let pick = |any_width: bool| {
                let candidates =
                    (0..this.values.len()).rev().filter(|&index| any_width || this.values[index].bits == bits);
                candidates.take(reach).max_by_key(|&index| Rng::with_seed(this.values[index].key ^ lottery).u64(..))
            };
            let Some(index) = pick(any_width).or_else(|| pick(true)) else {
                let (whole, offset) = (bits.next_multiple_of(8), this.random.u32(0..8) * 8);
                let loaded = value!(this.code, "load i{whole}, ptr getelementptr (i8, ptr @memory, i32 {offset})");
                return this.code.resize(&loaded, whole, bits, false);
            };
            this.values[index].is_used = true;
            this.code.resize(&this.values[index].name, this.values[index].bits, bits, this.random.bool())
        })
    }

    /// A variable, or now and then a constant.
    pub(super) fn operand(&mut self, bits: u32) -> String {
        self.isolated(|this| if this.one_in(3) { this.constant(bits) } else { this.variable(bits) })
    }

    /// The two operands of a binary operation. A constant is usually on the right, but not always.
    pub(super) fn operands(&mut self, bits: u32) -> (String, String) {
        let left = if self.one_in(4) { self.operand(bits) } else { self.variable(bits) };
        (left, self.operand(bits))
    }

    /// An integer or an aggregate.
    pub(super) fn shaped(&mut self, shape: &Shape) -> String {
        let parts: Vec<String> = shape.widths().into_iter().map(|bits| self.operands(bits).0).collect();
        self.code.pack(shape, &parts)
    }

    pub(super) fn offer_shaped(&mut self, shape: &Shape, whole: &str) {
        for (part, bits) in self.code.unpack(shape, whole) {
            self.offer(&part, bits);
        }
    }

    /// Stores the values from `first` on that nothing has used, and a few that something has.
    /// They stay live until here, which is where register pressure comes from.
    pub(super) fn output_unused(&mut self, first: usize) {
        let values = self.values.split_off(first);
        for Known { name, bits, key, is_used } in &values {
            if (!is_used || key % 6 == 0) && self.keeps(*key) {
                let offset = self.output_offset;
                self.output_offset = (offset + bits.div_ceil(32) * 4) % (OUTPUT_BYTES - 64);
                effect!(self.code, "store i{bits} {name}, ptr getelementptr (i8, ptr @outputs, i32 {offset}), align 4");
            }
        }
    }
}

/// The low bits of a number, taken as signed.
pub fn wrap(number: BigInt, bits: u32) -> BigInt {
    let half = BigInt::from(1) << (bits - 1);
    ((number + &half) & (&half * 2 - 1)) - half
}
