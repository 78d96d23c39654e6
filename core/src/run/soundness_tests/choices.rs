//! Where the choices that shape an instance of a rule come from: every one in turn, or chance.

use fastrand::Rng;

use crate::run::random::{pick, telling, telling_float};
use crate::semantics::FloatType;
use crate::support::int::Int;
use crate::support::odometer::Odometer;

pub enum Choices {
    Every { odometer: Odometer, widest: u32 },
    Random { rng: Rng, constants: Vec<Int> },
}

impl Choices {
    pub fn every(widest: u32) -> Choices {
        Choices::Every { odometer: Odometer::default(), widest }
    }

    pub fn random() -> Choices {
        Choices::Random { rng: Rng::with_seed(1), constants: Vec::new() }
    }

    /// Moves on to the next instance, if there is one.
    pub fn advance(&mut self) -> bool {
        match self {
            Choices::Every { odometer, .. } => odometer.advance(),
            Choices::Random { constants, .. } => {
                constants.clear();
                true
            }
        }
    }

    pub fn below(&mut self, size: u32) -> u32 {
        match self {
            Choices::Every { odometer, .. } => odometer.below(size),
            Choices::Random { rng, .. } => rng.u32(0..size),
        }
    }

    pub fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    pub fn width(&mut self) -> u32 {
        match *self {
            Choices::Every { widest, .. } => 1 + self.below(widest),
            Choices::Random { .. } => self.one_of(&[1, 8, 16, 32, 32, 32, 33, 64, 64, 128]),
        }
    }

    /// The bits of a float. There are too many to try each, so its cases are only tried at random.
    pub fn float(&mut self, float: FloatType) -> Int {
        let Choices::Random { rng, .. } = self else { panic!("floats cannot all be tried") };
        telling_float(rng, float)
    }

    /// `shifted` is the width of what it shifts, if it is a shift amount.
    pub fn constant(&mut self, width: u32, shifted: Option<u32>) -> Int {
        let number = |number: u32| Int::new(width, number.into());
        let Choices::Random { rng, constants } = self else {
            return number(self.below(shifted.map_or(1 << width.min(4), |shifted| shifted.min(8) + 2)));
        };
        // Conditions ask for masks, fields and immediates, and for constants that go with one another.
        let full = shifted.unwrap_or(width);
        let earlier = pick(rng, constants).map(|earlier| earlier.sext(width));
        let plain = match (rng.u32(0..12), earlier) {
            (0 | 1, Some(earlier)) => earlier,
            (2, Some(earlier)) => number(full).sub(&earlier),
            (3 | 4, Some(earlier)) => number(earlier.trailing_zeros().max(earlier.not().trailing_zeros())),
            (5, _) => number(full - rng.u32(0..2)),
            (..10, _) if shifted.is_some() => number(rng.u32(0..=full)),
            (0 | 6, _) => Int::low_bits(width, rng.u32(0..=width)),
            (1 | 7, _) => Int::low_bits(width, rng.u32(1..=width)).shl(rng.u32(0..width)),
            (2 | 8, _) => number(rng.u32(0..256)).shl(rng.u32(0..2) * rng.u32(0..width)),
            (3 | 9, _) => number(4 * rng.u32(0..40)),
            _ => telling(rng, width),
        };
        let constant = match rng.u32(0..6) {
            0 | 1 if shifted.is_none() => plain.not(),
            2 if shifted.is_none() => plain.neg(),
            _ => plain,
        };
        constants.push(constant.clone());
        constant
    }
}
