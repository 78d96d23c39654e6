//! Why a step happened. The facts are kept as data, and the sentence is made only when someone reads it.

use std::fmt;
use std::sync::Arc;

use crate::dag::{Condition, Dag, KnownBits, NodeId, Op, SDValue, Type};
use crate::machine::{FrameIndex, VReg};
use crate::support::int::Int;

#[derive(Clone, Debug)]
pub struct Evidence {
    pub wording: &'static Wording,
    pub facts: Box<[Fact]>,
}

/// What stays the same each time that a sentence is said.
#[derive(Debug)]
pub struct Wording {
    /// It has a `{name}` for each fact.
    pub template: &'static str,
    /// In the order of the facts.
    pub names: &'static [&'static str],
}

/// `because!("{load} has {uses} users", load, uses = count)` gives a closure that makes the Evidence,
/// so the facts are not even gathered when recording is off.
macro_rules! because {
    (@fact $name:ident) => { $name.to_owned() };
    (@fact $name:ident $fact:expr) => { $fact };
    ($template:literal $(, $name:ident $(= $fact:expr)?)* $(,)?) => {
        || $crate::trace::Evidence {
            wording: &$crate::trace::Wording { template: $template, names: &[$(stringify!($name)),*] },
            facts: Box::new([$($crate::trace::Fact::from($crate::trace::because!(@fact $name $($fact)?))),*]),
        }
    };
}
pub(crate) use because;

/// A trace holds millions of these, so the large kinds are boxed.
#[derive(Clone, Debug)]
pub enum Fact {
    Value(SDValue),
    /// Printed as "t1, t2 and t3".
    Values(Box<[SDValue]>),
    /// A walk along edges, printed as "t3 → t2 → t1".
    Path(Box<[SDValue]>),
    Number(i64),
    Int(Int),
    Bits(Box<KnownBits>),
    Type(Type),
    Register(VReg),
    Word(&'static str),
    Text(Arc<str>),
}

impl Dag {
    /// A value as a sentence names it: a leaf, which has no box of its own, by what it holds.
    pub fn fact(&self, value: SDValue) -> Fact {
        match self.as_constant(value) {
            Some(int) => Fact::Int(int.clone()),
            None if self[value].is_leaf() => self.operand_text(value).into(),
            None => Fact::Value(value),
        }
    }
}

impl Evidence {
    pub fn named_facts(&self) -> impl Iterator<Item = (&'static str, &Fact)> {
        self.wording.names.iter().copied().zip(&self.facts)
    }

    /// The sentence in pieces: its own words, each followed by a fact except perhaps the last.
    pub fn pieces(&self) -> impl Iterator<Item = (&'static str, Option<&Fact>)> {
        self.wording.template.split_inclusive('}').map(|piece| {
            match piece.strip_suffix('}').and_then(|rest| rest.rsplit_once('{')) {
                Some((words, name)) => {
                    let fact = self.named_facts().find(|(known, _)| *known == name);
                    debug_assert!(fact.is_some(), "no fact for {name} in: {}", self.wording.template);
                    (words, fact.map(|(_, fact)| fact))
                }
                None => (piece, None),
            }
        })
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (words, fact) in self.pieces() {
            f.write_str(words)?;
            if let Some(fact) = fact {
                fact.fmt(f)?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = |values: &[SDValue]| values.iter().map(SDValue::to_string).collect::<Vec<String>>();
        match self {
            Fact::Value(value) => value.fmt(f),
            Fact::Values(values) => match names(values).split_last() {
                None => f.write_str("nothing"),
                Some((only, [])) => f.write_str(only),
                Some((last, rest)) => write!(f, "{} and {last}", rest.join(", ")),
            },
            Fact::Path(values) => f.write_str(&names(values).join(" → ")),
            Fact::Number(number) => number.fmt(f),
            Fact::Int(int) => int.fmt(f),
            Fact::Bits(bits) => bits.fmt(f),
            Fact::Type(ty) => ty.fmt(f),
            Fact::Register(register) => register.fmt(f),
            Fact::Word(word) => f.write_str(word),
            Fact::Text(text) => f.write_str(text),
        }
    }
}

macro_rules! facts_from {
    ($($source:ty => $convert:expr),* $(,)?) => {
        $(impl From<$source> for Fact {
            fn from(source: $source) -> Fact {
                $convert(source)
            }
        })*
    };
}

facts_from! {
    SDValue => Fact::Value,
    NodeId => |id: NodeId| Fact::Value(id.value()),
    Vec<SDValue> => |values: Vec<SDValue>| Fact::Values(values.into()),
    Vec<NodeId> => |ids: Vec<NodeId>| Fact::Values(ids.into_iter().map(NodeId::value).collect()),
    i64 => Fact::Number,
    i32 => |number: i32| Fact::Number(number.into()),
    u32 => |number: u32| Fact::Number(number.into()),
    usize => |number: usize| Fact::Number(number as i64),
    Int => Fact::Int,
    KnownBits => |bits| Fact::Bits(Box::new(bits)),
    Type => Fact::Type,
    VReg => Fact::Register,
    FrameIndex => |slot: FrameIndex| slot.to_string().into(),
    Op => |op: Op| Fact::Word(op.name()),
    Condition => |condition: Condition| Fact::Word(condition.into()),
    &'static str => Fact::Word,
    Arc<str> => Fact::Text,
    String => |text: String| Fact::Text(text.into()),
}
