//! Holds the emulator to `llvm-mc`: it must reject every line that the assembler does.
//! That it accepts the compiler's own forms is shown by running each of them beside QEMU.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Command;

use super::{A32, ArmModel, THUMB1};
use crate::target::emulation::ProcessorModel;

const SUFFIXES: [&str; 4] = ["", "s", "eq", "seq"];
const REGISTERS: [&str; 7] = ["r0", "r1", "r7", "r8", "sp", "lr", "pc"];
const NUMBERS: [i32; 28] = [
    0, 1, 2, 4, 7, 8, 24, 31, 32, 33, 62, 64, 124, 128, 255, 256, 257, 508, 512, 1020, 1024, 4095, 4096, 65535, 65536,
    -1, -256, -4096,
];
const LISTS: [&str; 8] = ["r0", "r1, r2", "r0, r7", "r4, r8", "r4, sp", "r4, lr", "r4, pc", "r2, r1"];

/// Mnemonics, and the operands to try them with: `R` is a register, `N` a number and `L` a list.
const FORMS: &[(&str, &[&str])] = &[
    ("mov mvn movw movt cmp cmn tst", &["R, R", "R, #N", "R, R, lsl #N", "R, R, lsr R"]),
    ("add adc sub sbc rsb rsc and orr eor bic", &["R, R", "R, #N", "R, R, R", "R, R, #N", "R, R, R, ror #N"]),
    ("add sub", &["sp, #N", "sp, sp, #N", "r0, sp, #N", "r0, r0, #N", "r0, r1, #N", "R, R, R, asr R"]),
    ("lsl lsr asr ror", &["R, R", "R, R, R", "R, R, #N", "r0, r1, #N", "R, R, R, R"]),
    ("mul mla mls umull smlal smmul smmla smulbt smulwb smlatt qadd qdsub", &["R, R, R", "R, R, R, R"]),
    ("clz rbit rev rev16 revsh uxtb sxth", &["R, R", "R, #N"]),
    ("uxtab sxtah", &["R, R, R", "R, R, R, ror #N"]),
    ("ssat usat", &["R, #N, R"]),
    ("ubfx sbfx bfi bfc", &["R, R, #N, #N", "R, #N, #N"]),
    (
        "ldr ldrb ldrh ldrsb ldrsh str strb strh strsb",
        &[
            "R, [r1]",
            "R, [R, #N]",
            "r0, [r1, #N]",
            "r0, [sp, #N]",
            "R, [R, #N]!",
            "R, [R], #N",
            "R, [R, R]",
            "R, [R, -R]",
            "R, [R, R, lsl #N]",
            "R, [R, R, lsl R]",
            "R, [R, #N], #N",
        ],
    ),
    ("ldrd strd", &["R, R, [R, #N]", "r0, r1, [R, #N]", "r0, r1, [R], #N", "lr, pc, [r1]"]),
    ("ldm stm ldmib stmda stmdb", &["R, {L}", "R!, {L}"]),
    ("push pop", &["{L}"]),
    ("bx blx", &["R"]),
    ("mrs", &["R, apsr"]),
    ("msr", &["APSR_nzcvq, R"]),
    ("udf", &["#N"]),
    ("nop", &[""]),
];

/// Most of these are wrong in some way.
fn lines() -> BTreeSet<String> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut lines = BTreeSet::new();
    for (names, shapes) in FORMS {
        for name in names.split(' ') {
            for (shape, suffix) in shapes.iter().flat_map(|shape| SUFFIXES.map(|suffix| (shape, suffix))) {
                for _ in 0..if suffix.ends_with("eq") { 4 } else { 40 } {
                    let mut line = format!("{name}{suffix} ");
                    for piece in shape.split_inclusive([' ', '[', ']', ',', '{', '}', '#', '!', '-']) {
                        line += &match piece.split_at(1) {
                            ("R", rest) if rng.bool() => format!("r{}{rest}", rng.u32(0..2)),
                            ("R", rest) => format!("{}{rest}", rng.choice(REGISTERS).unwrap()),
                            ("N", rest) => format!("{}{rest}", rng.choice(NUMBERS).unwrap()),
                            ("L", rest) => format!("{}{rest}", rng.choice(LISTS).unwrap()),
                            _ => piece.to_string(),
                        };
                    }
                    lines.insert(line.trim().to_string());
                }
            }
        }
    }
    lines
}

/// The lines on which `llvm-mc` reports an error, counted from 0.
fn rejected_by_llvm(triple: &str, text: &str) -> BTreeSet<usize> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    writeln!(file, "{text}").unwrap();
    let options = ["-triple", triple, "-filetype=obj", "-o", "-"];
    let output = Command::new("llvm-mc-22").args(options).arg(file.path()).output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code().is_some(), "llvm-mc crashed: {}", &messages[messages.len().saturating_sub(3000)..]);
    let errors = messages.lines().filter(|message| message.contains(": error: "));
    errors.map(|error| error.split(':').nth(1).unwrap().parse::<usize>().unwrap() - 1).collect()
}

fn assert_rejects_what_llvm_does(model: &ArmModel, triple: &str) {
    let lines: Vec<String> = lines().into_iter().collect();
    let rejected = rejected_by_llvm(triple, &lines.join("\n"));
    let mut number = |text: &str| text.parse::<i32>().ok().map(|number| number as u32);
    let accepted: BTreeSet<usize> =
        (0..lines.len()).filter(|index| model.assemble(&lines[*index], 0, &mut number).is_ok()).collect();
    let wrongly_accepted: Vec<&String> = accepted.intersection(&rejected).map(|index| &lines[*index]).collect();
    assert!(wrongly_accepted.is_empty(), "{wrongly_accepted:?}");
    assert!(accepted.len() > 500 && rejected.len() > 5000, "{} accepted, {} rejected", accepted.len(), rejected.len());
}

#[test]
fn arm_rejects_what_an_assembler_does() {
    assert_rejects_what_llvm_does(&A32, "armv7a-none-eabi");
}

#[test]
fn thumb1_rejects_what_an_assembler_does() {
    assert_rejects_what_llvm_does(&THUMB1, "thumbv6m-none-eabi");
}

#[test]
fn a_label_is_in_reach_exactly_when_an_assembler_says_so() {
    const HERE: i32 = 8192;
    let thumb1 = (&THUMB1, "thumbv6m-none-eabi");
    for ((model, triple), line, distances) in [
        (thumb1, "beq label", &[-254, -252, 258, 260][..]),
        (thumb1, "b label", &[-2046, -2044, 2050, 2052]),
        (thumb1, "ldr r0, label", &[-4, 4, 6, 1024, 1028]),
        ((&A32, "armv7a-none-eabi"), "ldr r0, label", &[-4088, -4084, 4100, 4104]),
    ] {
        for distance in distances {
            let mut pieces = [(HERE, line), (HERE + distance, "label: nop")];
            pieces.sort();
            let text = pieces.map(|(address, text)| format!(".org {address}\n{text}")).join("\n");
            let ours = model.assemble(line, HERE as u32, &mut |_| Some((HERE + distance) as u32));
            assert_eq!(ours.is_ok(), rejected_by_llvm(triple, &text).is_empty(), "{line}, {distance} bytes away");
        }
    }
}
