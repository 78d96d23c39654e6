//! A world that only notes what is done to it. A rule must leave those notes exactly as they were.

use smallvec::SmallVec;

use crate::run::bits::Bits;
use crate::run::image::Image;
use crate::run::random::Seed;
use crate::run::world::{Access, Aligned, Ran, Stop, World};
use crate::support::int::Int;

#[derive(Debug, PartialEq)]
pub enum Entry {
    Load { address: u32, width: u32 },
    Store { address: u32, value: Int },
    Call(u32),
}

pub struct Log<'a> {
    pub image: &'a Image,
    pub seed: Seed,
    pub entries: Vec<Entry>,
}

fn defined(address: &Bits, access: Access) -> Ran<u32> {
    let is_good = address.is_defined() && address.low_word().is_multiple_of(access.align);
    is_good.then(|| address.low_word()).ok_or(Stop::Undefined("a bad address"))
}

impl World for Log<'_> {
    fn image(&self) -> &Image {
        self.image
    }

    fn seed(&self) -> Seed {
        self.seed
    }

    fn spend(&mut self, _: u64) -> Ran<()> {
        Ok(())
    }

    fn undefined(&mut self, reason: &'static str) -> Ran<()> {
        Err(Stop::Undefined(reason))
    }

    fn stack_object(&mut self, address: u32, _: u32, _: u32) -> Bits {
        Bits::word(address)
    }

    fn load(&mut self, address: &Bits, access: Access) -> Ran<Bits> {
        let address = defined(address, access)?;
        self.entries.push(Entry::Load { address, width: access.width });
        Ok(self.seed.noise(address, access.width).into())
    }

    fn store(&mut self, address: &Bits, value: &Bits, access: Access) -> Ran<()> {
        self.entries.push(Entry::Store { address: defined(address, access)?, value: value.int.zext(access.width) });
        Ok(())
    }

    fn copy(&mut self, _: Aligned, _: Aligned, _: &Bits, _: bool) -> Ran<()> {
        Err(Stop::Unknown("a block copy".into()))
    }

    fn fill(&mut self, _: Aligned, _: &Bits, _: &Bits) -> Ran<()> {
        Err(Stop::Unknown("a block fill".into()))
    }

    fn call(&mut self, callee: u32, _: &[Bits; 4], _: u32) -> Ran<SmallVec<[Bits; 4]>> {
        self.entries.push(Entry::Call(callee));
        Ok(SmallVec::new())
    }
}
