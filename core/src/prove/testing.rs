//! Tries the instances that could not be proved on edge values. This can refute a rule, but never prove it.

use fastrand::Rng;

use super::instance::{Instance, Part};
use super::replay::Replay;
use super::sample::Sample;
use super::verdict::Refutation;
use super::{Attempt, Prover};
use crate::dag::{NodeFlags, Op, TargetBehaviour, Type};
use crate::pattern::Expression;
use crate::run::{edge_floats, pick, telling, telling_float};
use crate::support::int::Int;

const SAMPLES_FOR_A_CASE: usize = 1500;

impl Prover {
    /// Adds to `tested` each input on which the rule fired and was right.
    pub(super) fn test_on_edge_values(
        &self,
        attempt: &Attempt,
        instances: &[&Instance],
        tested: &mut u32,
    ) -> Option<Box<Refutation>> {
        let mut rng = Rng::with_seed(1);
        for instance in instances.iter().filter(|instance| can_be_tested(instance)).cycle().take(SAMPLES_FOR_A_CASE) {
            let mut sample =
                Sample::new(instance, |part, ty| literal(instance, part, ty).unwrap_or_else(|| draw(&mut rng, ty)));
            // A rule may ask for a fast-math flag.
            if attempt.case.is_for_floats && rng.bool() {
                let flags = NodeFlags::from_bits_truncate(rng.u16(..)) & NodeFlags::FAST;
                let is_float_operation = instance.parts[instance.root].ty().is_float();
                sample.parts[instance.root].flags = if is_float_operation { flags } else { NodeFlags::empty() };
            }
            match self.replay(attempt, instance, &sample) {
                Replay::Nothing => {}
                Replay::Agrees => *tested += 1,
                Replay::Differs(refutation) => return Some(refutation),
            }
        }
        None
    }
}

/// An atomic on a pair is told the byte order by an operand, and makes no sense with any but the target's.
fn can_be_tested(instance: &Instance) -> bool {
    let Part::Node { node, .. } = &instance.parts[instance.root] else { return true };
    !matches!(node.op, Op::Target(op) if matches!(op.behaviour, TargetBehaviour::AtomicOnPair(_)))
}

/// The number that the pattern has in this place.
pub fn literal(instance: &Instance, part: usize, ty: Type) -> Option<Int> {
    let (_, Expression::Literal(value)) = instance.written.iter().find(|(written, _)| *written == part)? else {
        return None;
    };
    match ty.float_type() {
        Some(float) => value.to_float(float),
        None => value.to_int(ty.width()),
    }
}

fn draw(rng: &mut Rng, ty: Type) -> Int {
    match ty.float_type() {
        Some(float) if rng.bool() => pick(rng, &edge_floats(float)).expect("there are edge values").clone(),
        Some(float) => telling_float(rng, float),
        None => telling(rng, ty.width()),
    }
}
