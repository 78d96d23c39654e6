//! What is claimed of a value's bits must hold when the graph is evaluated.

use fastrand::Rng;
use strum::IntoEnumIterator;

use crate::dag::{Condition, Dag, Op, SDNode, SDValue, Sort, Type};
use crate::machine::{Reg, VReg};
use crate::support::int::Int;

const WIDTHS: [u32; 6] = [1, 8, 16, 32, 64, 128];

/// A graph, with the number that each value has on one run.
struct Run {
    dag: Dag,
    values: Vec<(SDValue, Int)>,
    random: Rng,
}

impl Run {
    /// An earlier result if there is one, or else a constant or an argument, often small or a mask.
    fn operand(&mut self, width: u32) -> (SDValue, Int) {
        let earlier = self.values.iter().rev().filter(|(_, int)| int.width() == width).nth(self.random.usize(..3));
        let int = match (earlier, self.random.u8(..8)) {
            (Some(earlier), 0..4) => return earlier.clone(),
            (_, 0 | 4 | 5) => Int::new(width, self.random.i128(-2..20)),
            (_, 1 | 6) => Int::low_bits(width, self.random.u32(..=width)),
            _ => Int::from_u128(width, self.random.u128(..)),
        };
        if self.random.bool() {
            return (self.dag.int(int.clone()), int);
        }
        let operands = [self.dag.entry(), self.dag.register(Reg::Virtual(VReg(self.dag.next_id().0)))];
        (self.dag.node(Op::CopyFromReg, &[Type::Int(width), Type::Chain], &operands).value(), int)
    }

    /// Gives the new results, unless the node is ill formed or has no defined value.
    fn add(&mut self, op: Op, first: u32, second: u32) -> Option<Vec<(SDValue, Int)>> {
        let signature = op.signature()?;
        // A carry or a condition is 0 or 1.
        let second = if matches!(op, Op::Select | Op::UaddoCarry | Op::UsuboCarry) { 1 } else { second };
        let width = |sort: &Sort| match sort {
            Sort::T => Some(first),
            Sort::U => Some(second),
            Sort::Word => Some(32),
            _ => None,
        };
        let types: Vec<Type> =
            signature.results.iter().map(|sort| width(sort).map(Type::Int)).collect::<Option<_>>()?;
        let (mut node, mut numbers) = (SDNode::new(op, &types, &[]), Vec::new());
        for (_, sort) in signature.operands {
            node.operands.push(match sort {
                Sort::Leaf(Op::ValueType) => self.dag.value_type(self.random.u32(1..=first)),
                Sort::Leaf(Op::CondCode) => {
                    let test: Condition = self.random.choice(["seteq", "setlt", "setugt"])?.parse().ok()?;
                    self.dag.condition_code(test)
                }
                _ => {
                    let (value, number) = self.operand(width(sort)?);
                    numbers.push(number);
                    value
                }
            });
        }
        self.dag.check_node(&node).ok()?;
        let results = self.dag.evaluate(&node, &numbers)?;
        let id = self.dag.intern(node);
        Some(self.dag.results(id).into_iter().zip(results).collect())
    }
}

#[test]
fn known_bits_and_sign_bits_agree_with_evaluation() {
    // An assertion is a promise, which random numbers would break.
    let ops: Vec<Op> = Op::iter().filter(|op| !matches!(op, Op::AssertZext | Op::AssertSext)).collect();
    let often = [Op::And, Op::Or, Op::Xor, Op::Shl, Op::Srl, Op::Sra, Op::Add, Op::Sub, Op::Mul, Op::SignExtendInreg];
    let mut partly_known = 0;
    for seed in 0..600 {
        let mut run = Run { dag: Dag::default(), values: Vec::new(), random: Rng::with_seed(seed) };
        let widths = [(); 2].map(|()| WIDTHS[run.random.usize(..WIDTHS.len())]);
        for _ in 0..60 {
            let choices = if run.random.bool() { &ops[..] } else { &often };
            let (op, first) = (choices[run.random.usize(..choices.len())], run.random.usize(..2));
            for (value, int) in run.add(op, widths[first], widths[1 - first]).unwrap_or_default() {
                let (known, bits) = (run.dag.known_bits(value), int.low_u128());
                let sign_bits = if int.is_negative() { int.not() } else { int.clone() }.leading_zeros();
                let holds = known.zeros & bits == 0 && known.ones & !bits == 0;
                assert!(holds, "seed {seed}: {value} is {int}, not {known}\n{}", run.dag);
                assert!(run.dag.sign_bits(value) <= sign_bits, "seed {seed}: {value} is {int}\n{}", run.dag);
                partly_known += u32::from(known.zeros | known.ones != 0);
                run.values.push((value, int));
            }
        }
    }
    assert!(partly_known > 3000, "only {partly_known} values had a known bit");
}

#[test]
#[should_panic(expected = "only an integer has a width")]
fn a_chain_is_not_taken_for_an_integer_of_no_bits() {
    let mut dag = Dag::default();
    let entry = dag.entry();
    dag.known_bits(entry);
}
