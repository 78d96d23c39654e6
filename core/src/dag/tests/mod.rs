mod bits;
mod editing;
mod text;

use super::{Dag, read};
use crate::request::TargetName;
use crate::support::error::Result;
use crate::targets;

/// t1 and t2 are two arguments.
const PREAMBLE: &str = "t0: ch = EntryToken
t1: i32,ch = CopyFromReg t0, Register:i32 %0
t2: i32,ch = CopyFromReg t0, Register:i32 %1
";

fn parse(text: &str, target: TargetName) -> Result<Dag> {
    let mut dag = Dag::empty(targets::by_name(target).machine().info(), true);
    read(text, &|name| targets::by_name(target).op_named(name), &mut dag)?;
    Ok(dag)
}

fn graph(lines: &str) -> Dag {
    parse(&format!("{PREAMBLE}{lines}"), TargetName::Arm).unwrap()
}
