//! A DAG or a rule that is wrong gives an error at its place, and never a panic.

use dagstep::TargetName::{Arm, Thumb1};
use expect_test::expect;
use fastrand::Rng;

use crate::compiled::{attempt, compile, request};

/// The line is the third.
fn around(line: &str) -> String {
    format!("t0: ch = EntryToken\nt1: i32,ch = CopyFromReg t0, Register:i32 %0\n{line}\nt9: ch = ARMISD::RET_GLUE t0")
}

#[test]
fn a_mistake_in_a_dag_is_reported_at_its_place() {
    let mistakes = [
        "t2 = add t1, t1",
        "t1: i32 = add t1, t1",
        "t999999: i32 = add t1, t1",
        "t2: f32 = add t1, t1",
        "t2: i32 = plus t1, t1",
        "t2: i32 = add t1, t7",
        "t2: i32 = add t1, t2",
        "t2: i32 = add t1, t1:5",
        "t2: i32 = add t1, 4",
        "t2: i32 = add t1",
        "t2: i32 = add t1, t0",
        "t2: i64 = add t1, t1",
        "t2: i8 = abs Constant:i8<256>",
        "t2: i32,ch = load t0, t1, undef:i32",
        "t2: i8,ch = load<(load (s32))> t0, t1, undef:i32",
        "t2: i32,i32 = ARMISD::ADDE t1, t1, t1",
        "t2: i32 = ADDrr t1, t1",
        "t2: i32 = abs FrameIndex:i32<64>",
        "t2: i32 = abs TargetConstant:i32<1>",
        "t2: i32 = abs GlobalAddress:i32<ptr @1st> 0",
        "t2: i32,ch = dynamic_stackalloc t0, t1, TargetConstant:i32<-1>",
        "t2: i32,ch = CopyFromReg t0, Register:i32 %64",
        "t2: i32,ch = CopyFromReg t0, Register:i32 $r1",
        "t2: ch = CopyToReg t0, Register:i32 $r0, t1",
        "t2: ch = br t0, BasicBlock:ch<next %bb.1>",
        "t2: ch = ARMISD::RET_GLUE t0",
    ];
    let sources = mistakes.map(around).into_iter().chain(["t0: ch = EntryToken".into()]);
    let errors: Vec<String> = sources.map(|source| attempt(request(&source, Arm, "")).error()).collect();
    expect![[r#"
        3:1: expected a line such as `t3: i32 = add t1, t2`
        3:1: t1 is defined twice
        3:1: expected an id from t0 to t262144
        3:1: t2 (add) cannot take this i32 as its `left` operand
        3:11: `plus` is not an operation that this target has
        3:19: t7 is never defined
        3:19: t2 depends on itself through t2
        3:1: t2 (add) uses t1:5, which does not exist
        3:19: expected an operand such as `t5`, `t5:1` or `Constant:i32<4>`
        3:1: t2 (add) must have 2 operands, not 1
        3:1: t2 (add) cannot take this ch as its `right` operand
        3:1: t2 (add) cannot take this i32 as its `left` operand
        3:25: expected a number that fits its type, as in `Constant:i32<4>`
        3:19: expected a memory operand, as in `<(load (s32))>`
        3:1: t2 (load) cannot read more bits than its result has
        3:1: t2 (ARMISD::ADDE) needs flags as its `flags` operand
        3:1: t2 is an instruction, and a DAG is compiled only from before selection
        3:1: FrameIndex:i32<64> must have a number from 0 to 63
        3:1: t2 cannot take a TargetConstant as its `value` operand
        3:32: expected a global, as in `<ptr @name> 0`
        3:1: t2 needs an alignment that is 0 or a power of two up to 2^29
        3:1: Register:i32 %64 must be an argument from %0 to %63
        3:1: t2 must read an argument such as %0, or a physical register by glue to the end of a call
        3:1: t2 must write a physical register, and be glued to the call or the return that reads it
        3:1: BasicBlock:ch<next %bb.1> names another block, and a DAG is compiled as a function of one block
        3:1: t2 leaves the function, so it must be the last line
        1:1: the last line is the root, and must be `ARMISD::RET_GLUE`"#]]
    .assert_eq(&errors.join("\n"));
}

#[test]
fn a_return_must_follow_the_copy_that_it_is_glued_to() {
    let source = |store_after: &str, copy_after: &str, return_after: &str| {
        format!(
            "t0: ch = EntryToken
             t1: i32,ch = CopyFromReg t0, Register:i32 %0
             t2: ch = store<(store (s32))> {store_after}, t1, t1, undef:i32
             t3: ch,glue = CopyToReg {copy_after}, Register:i32 $r0, t1
             t4: ch = ARMISD::RET_GLUE {return_after}, Register:i32 $r0, t3:1"
        )
    };
    for store_after in ["t0", "t3"] {
        let error = attempt(request(&source(store_after, "t0", "t2"), Arm, "")).error();
        assert!(error.contains("t4 must take its chain from the node that it is glued to"), "{error}");
    }
    assert_eq!(attempt(request(&source("t0", "t2", "t3"), Arm, "")).checked().count("str"), 1);
}

const DAG: &str = "t0: ch,glue = EntryToken
t1: i32,ch = CopyFromReg t0, Register:i32 %0
t2: i32,ch = CopyFromReg t0, Register:i32 %5
t3: i32,ch = load<(load (s8)), sext from i8> t0, t1, undef:i32
t4: i32,i32,ch = load<(load (s32)), <post-inc>> t3:1, t2, Constant:i32<4>
t5: i64 = build_pair t3, t4
t6: i64,i1 = uaddo t5, Constant:i64<-3>
t7: i32 = select t6:1, t4:1, GlobalAddress:i32<ptr @g> + 4
t8: ch = store<(volatile store (s64), align 4)> t4:2, t6, FrameIndex:i32<1>, undef:i32
t9: i32,i32 = ARMISD::SUBC t7, t1
t10: i32 = ARMISD::CMOV t9, t2, TargetConstant:i32<1>, t9:1
t11: ch,glue = callseq_start t8, TargetConstant:i32<0>, TargetConstant:i32<0>
t12: ch,glue = CopyToReg t11, Register:i32 $r0, t10
t13: ch,glue = ARMISD::CALL t12, TargetGlobalAddress:i32<ptr @h> 0, Register:i32 $r0, RegisterMask:Untyped, t12:1
t14: ch,glue = callseq_end t13, TargetConstant:i32<0>, TargetConstant:i32<0>, t13:1
t15: i32,ch,glue = CopyFromReg t14, Register:i32 $r0, t14:1
t16: i32 = sign_extend_inreg t15, ValueType:ch:i8
t17: i32 = setcc t16, t3, setlt:ch
t18: ch = TokenFactor t15:1, t8
t19: ch,glue = CopyToReg t18, Register:i32 $r0, t17
t20: ch = ARMISD::RET_GLUE t19, Register:i32 $r0, t19:1";

#[test]
fn a_dag_as_other_editors_save_it_means_the_same() {
    let saved = format!("\u{feff}; é\r\nSelectionDAG has 9 nodes:\r\n{}", DAG.replace('\n', "  ; note\r\n\r\n\t"));
    assert_eq!(compile(&saved, Arm, "").code(), compile(DAG, Arm, "").code());
}

const RULES: &str = "rule a match (setcc x:i32 y test) when is_signed(test) && one_use(x)
  rewrite (xor (setcc (sub x 1) (zero_extend (truncate:i8 y)) setult) 1)
rule b match (uaddo x (const c)) when c > 2 rewrite (add x (const c << 1)), (setcc x 0 seteq)
rule c match (ARMISD::CMOV x y ne flags) rewrite (ARMISD::CMOV y x eq flags)
rule d match (sign_extend_inreg x from) rewrite (sra (shl x (const width - from)) low_mask(3))
pattern e match (sextloadi8 p) select (LDRSB p 0)
pattern f match (ARMISD::SUBC x y) select (SUBSrr x (MOVsi y lsl 1))
pattern g match (store v (frame_address slot offset)) select (STRi12 v slot offset)
pattern h match (ARMISD::CMOV x y test flags) select (MOVCCr x y test flags)
pattern i match (ARMISD::CALL (symbol callee)) select (BL callee)
pattern j match (const c) when log2(c) < 8 select (MOVi c)";

const SPARE_WORDS: [&str; 22] = [
    "0",
    "33",
    "64",
    "4294967295",
    "i1",
    "i7",
    "i512",
    "s1",
    "s24",
    "ch",
    "glue",
    "undef",
    "é",
    "",
    "udiv",
    "rotr",
    "trap",
    "vaarg",
    "umul_lohi",
    "AssertZext",
    "r3",
    "cpsr",
];

/// Puts other words in the place of one or two. Most are of the same kind, so that the text often stays readable.
fn mutate(text: &str, random: &mut Rng) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let letters: Vec<char> = text.chars().collect();
    let mut pieces: Vec<String> = letters.chunk_by(|a, b| is_word(*a) && is_word(*b)).map(String::from_iter).collect();
    let kind = |piece: &str| {
        let stem = piece.trim_end_matches(|letter: char| letter.is_ascii_digit());
        (piece.starts_with(is_word), (stem != piece).then(|| stem.to_owned()), piece.len() == 1)
    };
    for _ in 0..random.usize(1..3) {
        let words: Vec<usize> = (0..pieces.len()).filter(|at| pieces[*at].starts_with(is_word)).collect();
        let at = if random.u8(..10) == 0 { random.usize(..pieces.len()) } else { words[random.usize(..words.len())] };
        let alike: Vec<&String> = pieces.iter().filter(|piece| kind(piece) == kind(&pieces[at])).collect();
        pieces[at] = match random.u8(..4) {
            0 => SPARE_WORDS[random.usize(..SPARE_WORDS.len())].into(),
            _ => alike[random.usize(..alike.len())].clone(),
        };
    }
    pieces.concat()
}

/// `MUTANTS=20000 cargo test --release mutated` tries more.
fn survives(make: impl Fn(&mut Rng) -> dagstep::Request) {
    let count = std::env::var("MUTANTS").map_or(150, |count| count.parse().unwrap());
    let (mut compiled, mut faults) = (0, Vec::new());
    for seed in 0..count {
        let request = make(&mut Rng::with_seed(seed));
        match std::panic::catch_unwind(|| attempt(request.clone()).trace.errors().first().map(|error| error.span)) {
            Ok(None) => compiled += 1,
            Ok(Some(Some(_))) => {}
            Ok(Some(None)) | Err(_) => {
                let lines = request.source.lines().chain(request.rules.lines());
                let changed: Vec<&str> =
                    lines.filter(|line| !DAG.lines().chain(RULES.lines()).any(|old| old == *line)).collect();
                faults.push(format!("seed {seed}: {changed:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "a panic, or an error with no place:\n{}", faults.join("\n"));
    assert!(compiled > count / 20, "only {compiled} mutants reached the end");
}

#[test]
fn a_mutated_dag_compiles_or_is_refused() {
    survives(|random| request(&mutate(DAG, random), if random.bool() { Arm } else { Thumb1 }, ""));
}

#[test]
fn mutated_rules_apply_or_are_refused() {
    survives(|random| {
        let mut request = request(DAG, Arm, "");
        request.rules = mutate(RULES, random);
        request
    });
}
