//! Combines on the `ARMISD` nodes. Most remove a detour from the flags to a 0 or a 1 and back.

use super::nodes::{BRCOND, CMOV, CMPZ, SUBC, carry_read_by};
use super::operands::FlagTest;
use crate::context::{Context, explain};
use crate::dag::{Dag, NodeId, Op, Value};
use crate::native::{Rewrite, by, by_all, native_rules};

native_rules! { COMBINES:
    /// `ADDE 0, 0` turns the carry flag into a 0 or a 1, and `SUBC …, 1` turns that back into the carry flag.
    /// Whoever wants the flag can have the original.
    "cancel-carry-round-trip" [Target(&SUBC)]
        needs "to subtract 1 from an `ADDE 0, 0`, only for the carry" => cancel_carry_round_trip;
    /// A test of the flags was turned into a number, only to be compared with zero. The first flags serve as well.
    "reuse-flags" [Target(&CMOV), Target(&BRCOND)]
        needs "its flags to come from comparing an earlier test, as a number, with zero" => reuse_flags;
}

fn cancel_carry_round_trip(cx: &mut Context, id: NodeId) -> Rewrite {
    let [boolean, one] = cx.dag.operands(id);
    let flags = carry_read_by(&cx.dag, boolean).filter(|_| cx.dag.as_signed(one) == Some(1))?;
    // Only the carry survives the round trip, so no user may read the other flags.
    let reads_only_carry = |user: NodeId| cx.dag[user].types.len() == 2;
    if cx.dag.is_used(id.value()) || !cx.dag.users(id).into_iter().all(reads_only_carry) {
        return None;
    }
    explain!(cx, "{boolean} is the carry of {flags} as a number, and {id} makes it a flag again.", boolean, flags, id);
    by_all([boolean, flags])
}

fn reuse_flags(cx: &mut Context, id: NodeId) -> Rewrite {
    let dag = &mut cx.dag;
    let [first, second, test, flags] = dag.operands(id);
    let [boolean, zero] = dag.as_op(flags, Op::Target(&CMPZ))?;
    let outer = dag.as_unsigned(test).filter(|test| *test <= FlagTest::Ne as u32 && dag.is_zero(zero))?;
    let (when_set, original) = test_behind(dag, boolean)?;
    let test = dag.target_constant(when_set ^ u32::from(outer == FlagTest::Eq as u32));
    explain!(
        cx,
        "{flags} only asks whether {boolean} is zero, and that depends only on {original}.",
        flags,
        boolean,
        original
    );
    by(dag.rebuild(id, &[first, second, test, original]).value())
}

/// A test and the flags that pass it exactly when the value is not zero. A test's lowest bit inverts it.
fn test_behind(dag: &Dag, value: Value) -> Option<(u32, Value)> {
    let inverted = dag
        .as_op(value, Op::Xor)
        .filter(|[inner, one]| dag.as_signed(*one) == Some(1) && dag.known_bits(*inner).active_bits() <= 1);
    let value = inverted.map_or(value, |[inner, _]| inner);
    let (test, flags) = match carry_read_by(dag, value) {
        Some(flags) => (FlagTest::Hs as u32, flags),
        None => {
            let [otherwise, then, test, flags] = dag.as_op(value, Op::Target(&CMOV))?;
            let (otherwise, then) = (dag.as_signed(otherwise)? != 0, dag.as_signed(then)? != 0);
            (dag.as_unsigned(test).filter(|_| otherwise != then)? ^ u32::from(otherwise), flags)
        }
    };
    Some((test ^ u32::from(inverted.is_some()), flags))
}
