//! The settings that a learner can change. Each is a behaviour that LLVM has had, or nearly had.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::support::error::{Error, Result};

/// One switch as it is shown to the learner. The first value is the default.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Switch {
    pub name: &'static str,
    pub values: &'static [&'static str],
    pub explanation: &'static str,
}

/// Defines the `Switches` that the phases read and the `SWITCHES` that the learner reads from one table.
macro_rules! switches {
    ($($field:ident: $ty:ty = $name:literal [$($word:literal => $value:expr),+] $explanation:literal;)*) => {
        #[derive(Clone, Copy, Debug)]
        pub struct Switches {
            $(#[doc = $explanation] pub $field: $ty,)*
        }

        pub static SWITCHES: &[Switch] = &[$(Switch { name: $name, values: &[$($word),+], explanation: $explanation }),*];

        impl Switches {
            pub fn parse(settings: &BTreeMap<String, String>) -> Result<Switches> {
                Ok(Switches { $($field: [$($value),+][chosen($name, settings)?],)* })
            }
        }
    };
}

switches! {
    worklist_order: WorklistOrder = "worklist-order" [
        "replacement-first" => WorklistOrder::ReplacementFirst,
        "users-first" => WorklistOrder::UsersFirst,
        "topological" => WorklistOrder::Topological
    ] "What the combiner visits after a rewrite: the replacement, as LLVM does today; its users, as LLVM once did; \
       or always operands before their users. LLVM's patch of 2022 swapped the order only for the rewrites that go \
       through its `CombineTo`. Here the switch covers them all.";
    indexed: bool = "indexed" ["on" => true, "off" => false]
        "Whether a load or a store may also update its address (pre- and post-increment).";
    ldm: bool = "ldm" ["on" => true, "off" => false]
        "Whether neighbouring loads and stores merge into ldm and stm after register allocation.";
    store_check: StoreCheck = "store-check" [
        "one-use" => StoreCheck::OneUse,
        "all-paths" => StoreCheck::AllPaths,
        "any-operand" => StoreCheck::AnyOperand
    ] "When a store of a just-loaded value may go: by LLVM's test, by its older and more cautious one, \
       or by an unsound first attempt.";
    rechain: bool = "rechain" ["on" => true, "off" => false]
        "Whether alias analysis moves a load or a store up its chain, past accesses that cannot touch the same bytes.";
    fold_frame_index: bool = "fold-frame-index" ["on" => true, "off" => false]
        "Whether the address of a stack slot becomes part of the load or store that uses it.";
    add_to_or: bool = "add-to-or" ["on" => true, "off" => false]
        "Whether an add becomes an `or disjoint` when no bit can be set in both operands.";
    or_as_offset: bool = "or-as-offset" ["on" => true, "off" => false]
        "Whether an addressing mode accepts such an `or` as a base plus an offset.";
    stack_realign: StackRealign = "stack-realign" [
        "realign" => StackRealign::Realign,
        "clamp" => StackRealign::Clamp,
        "ignore" => StackRealign::Ignore
    ] "For a slot that wants more alignment than the stack has: realign sp, promise less, \
       or (unsound) promise and do nothing.";
    clone: Cloning = "clone" ["glued" => Cloning::Glued, "unglued" => Cloning::Unglued, "never" => Cloning::Never]
        "Which producers of the flags the scheduler may duplicate: glued ones too, only unglued ones, or none.";
    flag_copy: bool = "flag-copy" ["on" => true, "off" => false]
        "Whether the scheduler may, when it cannot clone, save the flags with mrs and restore them with msr.";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorklistOrder {
    ReplacementFirst,
    UsersFirst,
    Topological,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreCheck {
    OneUse,
    AllPaths,
    AnyOperand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackRealign {
    Realign,
    Clamp,
    Ignore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cloning {
    Glued,
    Unglued,
    Never,
}

impl Switch {
    /// The place of `value` among the values of the switch called `name`.
    pub fn position(name: &str, value: &str) -> Result<usize> {
        let Some(switch) = SWITCHES.iter().find(|switch| switch.name == name) else {
            let names: Vec<&str> = SWITCHES.iter().map(|switch| switch.name).collect();
            return Err(Error::new(format!("there is no switch `{name}`; the switches are {}", names.join(", "))));
        };
        let position = switch.values.iter().position(|known| *known == value);
        position.ok_or_else(|| {
            Error::new(format!("`{name}` cannot be `{value}`; its values are {}", switch.values.join(", ")))
        })
    }
}

fn chosen(name: &str, settings: &BTreeMap<String, String>) -> Result<usize> {
    settings.iter().try_fold(0, |chosen, (set, value)| {
        Switch::position(set, value).map(|at| if set == name { at } else { chosen })
    })
}
