//! Goes through every combination of choices, where each choice may decide which others there are to make.

/// Its wheels appear as they are asked for.
#[derive(Default)]
pub struct Odometer {
    /// Each with its position and its size.
    wheels: Vec<(u32, u32)>,
    asked: usize,
}

impl Odometer {
    /// The next choice of this combination, from 0 to `size - 1`.
    pub fn below(&mut self, size: u32) -> u32 {
        if self.asked == self.wheels.len() {
            self.wheels.push((0, size));
        }
        self.asked += 1;
        self.wheels[self.asked - 1].0
    }

    pub fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    /// Moves on to the next combination, if there is one.
    pub fn advance(&mut self) -> bool {
        self.asked = 0;
        // The last wheel that can still turn does, and those after it are dropped.
        while let Some((position, size)) = self.wheels.pop() {
            if position + 1 < size {
                self.wheels.push((position + 1, size));
                return true;
            }
        }
        false
    }
}
