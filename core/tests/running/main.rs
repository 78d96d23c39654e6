//! Running and checking programs, through the library and the command line.

mod checking;
mod command_line;
mod stepping;

use dagstep::run::{CheckOptions, Checker, Input, Outcome, Report, Runner};
use dagstep::{Request, TargetName};

const TARGETS: [TargetName; 3] = [TargetName::Thumb1, TargetName::Arm, TargetName::Armeb];

const HALF: &str = "define i32 @half(i32 %x) {\n %h = sdiv i32 %x, 2\n ret i32 %h\n}";
const WRONG_HALVING: &str = "rule halve\n match (sdiv x 2)\n rewrite (sra x 1)";

fn request(source: &str, target: TargetName, rules: &str, switches: &[(&str, &str)]) -> Request {
    let mut request = Request::new(source, target);
    request.rules = rules.into();
    request.switches = switches.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    request
}

fn check(request: &Request) -> Report {
    let trace = dagstep::trace(request);
    assert!(trace.errors().is_empty(), "{:?}", trace.errors());
    Checker::new(CheckOptions::default()).finish(&Runner::new(&trace).unwrap()).unwrap()
}

fn input(function: &str, arguments: &[&str]) -> Input {
    Input::new(function, arguments.iter().map(|argument| argument.to_string()).collect())
}

fn run(source: &str, target: TargetName, function: &str, arguments: &[&str]) -> Outcome {
    Runner::new(&dagstep::trace(&Request::new(source, target))).unwrap().run(&input(function, arguments)).unwrap()
}

fn assert_result(source: &str, arguments: &[&str], expected: &str) {
    for target in TARGETS {
        let outcome = run(source, target, "f", arguments);
        assert_eq!((outcome.result.as_deref(), outcome.warning), (Some(expected), None), "{target:?}");
    }
}

#[test]
fn arguments_and_results_of_any_width_cross_the_calling_convention() {
    let divide = "define i64 @f(i8 signext %a, i64 %b, i64 %c) {
        %q = sdiv i64 %b, %c\n %w = sext i8 %a to i64\n %r = add i64 %q, %w\n ret i64 %r\n}";
    assert_result(divide, &["-1", "-70000000000", "7"], "-10000000001");
    let square = "define i256 @f(i256 %a) {\n %r = mul i256 %a, %a\n ret i256 %r\n}";
    assert_result(square, &["0x10000000000000000"], "340282366920938463463374607431768211456");
    let both = "define { i8, i1 } @f(i8 %a) {\n %r = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %a, i8 200)\n ret { i8, i1 } %r\n}";
    assert_result(both, &["100"], "{ 44, 1 }");
}

#[test]
fn recursion_tables_and_strings_work() {
    let source = r#"
        @text = private constant [4 x i8] c"@\22\0A\FF"
        @start = global ptr getelementptr (i8, ptr @text, i32 1)
        define i32 @f(i32 %n) {
          switch i32 %n, label %more [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d  i32 4, label %e ]
        a: ret i32 1
        b: ret i32 20
        c: ret i32 300
        d: ret i32 4000
        e:
          %p = load ptr, ptr @start
          %byte = load i8, ptr %p
          %wide = zext i8 %byte to i32
          ret i32 %wide
        more:
          %less = sub i32 %n, 5
          %inner = call i32 @f(i32 %less)
          %sum = add i32 %inner, 1
          ret i32 %sum
        }"#;
    assert_result(source, &["12"], "302");
    assert_result(source, &["4"], "34");
}

#[test]
fn calls_to_declared_functions_and_stores_are_reported() {
    let source = "@total = global i32 5\ndeclare i32 @ask(i32, ptr)
        define void @f(i32 %x) {\n %r = call i32 @ask(i32 %x, ptr @total)\n %s = add i32 %r, 16\n store i32 %s, ptr @total\n ret void\n}";
    for target in TARGETS {
        assert_eq!(
            run(source, target, "f", &["-3"]).to_string(),
            "call @ask(-3, @total) = 0\nword at @total = 0x00000010\nvoid\n"
        );
    }
}

#[test]
fn only_thumb1_faults_on_an_unaligned_word() {
    let source = "define i32 @f(ptr %p) {\n %v = load i32, ptr %p, align 4\n ret i32 %v\n}";
    let thumb = run(source, TargetName::Thumb1, "f", &["0x1002"]);
    assert!(thumb.failure.unwrap().contains("`ldr r0, [r0]` with a fault (an unaligned access"));
    assert!(thumb.warning.unwrap().contains("less aligned than it says"));
    assert_eq!(run(source, TargetName::Arm, "f", &["0x1002"]).result.as_deref(), Some("0"));
}

#[test]
fn a_trap_stops_the_run() {
    for target in TARGETS {
        let outcome = run("define void @f() {\n call void @llvm.trap()\n unreachable\n}", target, "f", &[]);
        assert!(outcome.result.is_none() && outcome.failure.unwrap().ends_with("with a trap"));
    }
}

#[test]
fn endless_recursion_overflows_the_stack_long_before_the_budget_ends() {
    let recursion = |frame: &str| {
        format!(
            "define i32 @f(i32 %n) {{\n {frame}\n %z = icmp eq i32 %n, 0\n br i1 %z, label %one, label %more
            one:\n ret i32 1
            more:\n %m = add i32 %n, -1\n %r = call i32 @f(i32 %m)\n %p = mul i32 %r, %n\n ret i32 %p\n}}"
        )
    };
    let with_array = recursion("%a = alloca [1000 x i32]\n store volatile i32 0, ptr %a");
    let runs = TARGETS.map(|target| (with_array.clone(), target));
    for (source, target) in runs.into_iter().chain([(recursion(""), TargetName::Arm)]) {
        let outcome = run(&source, target, "f", &["-1"]);
        assert!(outcome.failure.unwrap().ends_with("with a fault (a stack overflow)"));
        assert!(outcome.instructions < 10_000_000, "{}", outcome.instructions);
    }
}

#[test]
fn the_stack_has_room_for_the_large_objects_of_the_source() {
    let source = "define i32 @f(i32 %x) {\n %a = alloca [5000000 x i32]\n store volatile i32 %x, ptr %a
        %v = load volatile i32, ptr %a\n ret i32 %v\n}";
    assert_result(source, &["7"], "7");
}

#[test]
fn a_declared_variable_is_as_large_as_its_type() {
    let discards = |definition: &str, index: u32| {
        let source = format!(
            "@frame = {definition}\n@huge = external global [1000000000 x i8]\n@next = external global i32
            define void @f() {{\n store i32 0, ptr getelementptr (i32, ptr @frame, i32 {index})\n ret void\n}}"
        );
        !check(&Request::new(source, TargetName::Arm)).discarded.is_empty()
    };
    assert!(!discards("external global [20000 x i32]", 19_999));
    assert!(!discards("available_externally global [20000 x i32] zeroinitializer", 19_999));
    assert!(discards("external global [20000 x i32]", 20_000));
    assert!(!discards("external global [0 x i32]", 100));
}

#[test]
fn bad_inputs_are_refused() {
    let source = "define i8 @f(i8 %x) {\n ret i8 %x\n}\ndefine i8 @g() {\n %f = fptosi half 1.0 to i8\n ret i8 %f\n}
        define i8 @h() {\n %r = call i8 @g()\n ret i8 %r\n}";
    let runner = Runner::new(&dagstep::trace(&Request::new(source, TargetName::Arm))).unwrap();
    let refusal = |function: &str, arguments: &[&str]| runner.run(&input(function, arguments)).unwrap_err().message;
    assert_eq!(refusal("f", &["256"]), "the argument 256 does not fit in an i8");
    assert_eq!(refusal("f", &["seven"]), "the argument `seven` is not a number or a global");
    assert_eq!(refusal("f", &[]), "`@f` needs a value for each of (%x), and was given 0");
    assert_eq!(refusal("k", &[]), "the source defines no function `k`");
    assert_eq!(refusal("h", &[]), refusal("g", &[]));
    assert_eq!(runner.run(&input("f", &["255"])).unwrap().result.as_deref(), Some("-1"));
}
