//! The comments in the assembly, which file tests leave out.

use dagstep::TargetName::Arm;

use crate::compiled::compile;

#[test]
fn the_first_block_shows_its_name_but_not_its_number() {
    let heading = |label: &str| {
        let compiled = compile(&format!("define void @nothing() {{ {label} ret void }}"), Arm, "");
        let line = compiled.trace.assembly().lines().find(|line| line.starts_with("@ %bb.0:")).unwrap();
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(heading("start:"), "@ %bb.0: @ %start");
    assert_eq!(heading(""), "@ %bb.0:");
}
