//! Whatever the learner turns off or changes, a compile ends in assembly or in an error, and every step on the way
//! leaves a well-formed graph.

use std::collections::BTreeSet;

use crate::dag::{Edit, Op, Type};
use crate::phases::context::Context;
use crate::target::{ActionTable, LegalizeAction, LegalizeTypeAction, type_action};
use crate::trace::{Delta, Recorder};
use crate::{Options, Request, RuleKind, TargetName, Trace, compile_with, targets};

const TARGETS: [TargetName; 2] = [TargetName::Thumb1, TargetName::Arm];
const WIDTHS: [u32; 5] = [1, 8, 32, 48, 64];

/// Each makes `%r` of `%x` and `%y`, which are of the type `T`, and of the pointer `%p`.
const BODIES: &[&str] = &[
    "%r = add T %x, %y",
    "%r = mul T %x, %y",
    "%r = srem T %x, %y",
    "%r = ashr T %x, %y",
    "%c = icmp ult T %x, %y\n%r = select i1 %c, T %x, T 1",
    "%c = load i1, ptr %p\n%r = select i1 %c, T %x, T %y",
    "%c = icmp eq T %x, %y\nbr i1 %c, label %a, label %b\na:\nret T 0\nb:\n%r = xor T %x, %y",
    "%r = load T, ptr %p, align 1\nstore T %x, ptr %p, align 1",
    "%r = call T @llvm.smax.T(T %x, T %y)",
    "%r = call T @llvm.sadd.sat.T(T %x, T %y)",
    "%r = call T @llvm.fshl.T(T %x, T %y, T %y)",
    "%r = call T @llvm.cttz.T(T %x, i1 false)",
    "%r = call T @llvm.ctlz.T(T %x, i1 true)",
    "%c = icmp sgt T %x, %y\n%d = sub T %x, %y\n%e = sub T %y, %x\n%r = select i1 %c, T %d, T %e",
    "%n = call T @llvm.ctpop.T(T %x)\n%r = and T %n, 1",
    "%r = call T @llvm.bitreverse.T(T %x)",
    "%o = call {T, i1} @llvm.uadd.with.overflow.T(T %x, T %y)\n%c = extractvalue {T, i1} %o, 1\n%r = select i1 %c, T %x, T %y",
    "%o = call {T, i1} @llvm.smul.with.overflow.T(T %x, T %y)\n%c = extractvalue {T, i1} %o, 1\n%r = select i1 %c, T %x, T %y",
];

fn function(body: &str, width: u32) -> String {
    let mut source = format!("define T @f(T %x, T %y, ptr %p) {{\n{body}\nret T %r\n}}\n");
    if let Some((_, call)) = body.split_once("call ") {
        let signature = call
            .lines()
            .next()
            .unwrap()
            .replace(" %x", "")
            .replace(" %y", "")
            .replace(" false", "")
            .replace(" true", "");
        source += &format!("declare {signature}\n");
    }
    source.replace('T', &format!("i{width}"))
}

/// Each function on each target, with the Trace of its usual compile.
fn usual_compiles() -> impl Iterator<Item = (Request, Trace)> {
    let sources = BODIES.iter().flat_map(|body| WIDTHS.map(|width| function(body, width)));
    sources.flat_map(|source| TARGETS.map(|target| Request::new(&source, target))).map(|request| {
        let trace = crate::trace(&request);
        assert_eq!(trace.errors(), [], "{}", request.source);
        (request, trace)
    })
}

/// Says whether it compiled. A limit on the graph's size would also end it, but only after a long wait.
fn ends_well(request: &Request) -> bool {
    let outcome = compile_with(request, Options::default().verifying()).into_assembly();
    let Err(error) = outcome else { return true };
    let is_clear = ["cannot legalize", "Cannot select", "does not finish"].iter().any(|it| error.message.contains(it));
    assert!(is_clear && !error.message.contains("leaves it as it is"), "{error} for {request:?}");
    false
}

#[test]
fn turning_off_any_rule_ends_in_assembly_or_an_error() {
    let cards = crate::rules(&Request::new("", TargetName::Arm)).unwrap();
    let is_legalization = |name: &str| cards.iter().any(|card| card.name == name && card.kind == RuleKind::Legalize);
    let mut tried = BTreeSet::new();
    let mut outcomes = BTreeSet::new();
    for (request, trace) in usual_compiles() {
        // Turning off a rule that does not fire would change nothing.
        let in_dag_phases = trace.steps.iter().filter(|step| step.phase.has_dag());
        let fired: BTreeSet<&str> = in_dag_phases.filter_map(|step| step.rule.as_deref()).collect();
        for name in fired {
            let is_first_time = tried.insert(name.to_owned());
            if is_first_time || is_legalization(name) {
                outcomes.insert(ends_well(&Request { disabled: vec![name.into()], ..request.clone() }));
            }
        }
    }
    assert!(tried.len() > 100, "{tried:?}");
    assert_eq!(outcomes.len(), 2, "some rules can be done without, and some cannot");
}

#[test]
fn changing_any_action_ends_in_assembly_or_an_error() {
    let mut tried = BTreeSet::new();
    let tables = TARGETS.map(crate::actions);
    for (request, trace) in usual_compiles() {
        let mut made = BTreeSet::new();
        for delta in trace.steps.iter().flat_map(|step| &step.deltas) {
            if let Delta::Graph(Edit::Create(_, node)) = delta {
                made.insert((node.op.name(), node.types[0].integer_width().unwrap_or(32).max(32)));
            }
        }
        let cells = &tables[usize::from(request.target == Some(TargetName::Arm))];
        for cell in cells.iter().filter(|cell| made.contains(&(cell.op, cell.width))) {
            for choice in cell.choices.iter().filter(|choice| **choice != cell.action) {
                let change = (format!("{}.i{}", cell.op, cell.width), choice.to_string());
                // Most are in nearly every function, and need not be tried on each width.
                let is_first_time = tried.insert((change.clone(), request.target));
                if is_first_time || request.source.starts_with("define i64") {
                    ends_well(&Request { actions: [change].into(), ..request.clone() });
                }
            }
        }
    }
    assert!(tried.len() > 60, "{tried:?}");
}

#[test]
fn no_other_rule_stands_in_for_the_promotion_of_a_boolean() {
    for rule in ["promote-boolean", "promote-condition"] {
        for width in WIDTHS {
            let source = function("%c = icmp ult T %x, %y\n%r = select i1 %c, T %x, T %y", width);
            // A `select_cc` would have no condition to promote.
            let disabled = vec![rule.into(), "form-select-cc".into()];
            let request = Request { disabled, ..Request::new(source, TargetName::Thumb1) };
            let message = crate::compile(&request).unwrap_err().message;
            assert!(message.starts_with("cannot legalize"), "{message}");
            assert!(message.ends_with(&format!("`{rule}` is turned off")), "{message}");
        }
    }
}

#[test]
fn a_type_has_one_action_whatever_is_done_with_it() {
    use LegalizeTypeAction::*;
    let actions = [1, 8, 32, 33, 64, 96, 128].map(|width| type_action(Type::Int(width)).unwrap());
    let expected =
        [PromoteInteger, PromoteInteger, Legal, PromoteInteger, ExpandInteger, PromoteInteger, ExpandInteger];
    assert_eq!(actions, expected);
}

#[test]
fn an_unknown_type_is_an_error_and_never_legal() {
    let unknown = Type::Int(0);
    let settings = targets::settings_for(&Request::new("", TargetName::Arm)).unwrap();
    assert_ne!(ActionTable::new(settings.target).operation_action(Op::Add, unknown), LegalizeAction::Legal);

    let mut function = Default::default();
    let mut recorder = Recorder::default();
    let mut cx = Context::new(&settings, &mut function, &mut recorder, &mut []);
    let entry = cx.dag.entry();
    cx.dag.set_root(entry);
    let operand = cx.dag.undef(unknown);
    cx.dag.binary(Op::Add, operand, operand);
    let error = super::types::run(&mut cx).unwrap_err();
    assert!(error.message.ends_with("the type i0 has no type action"), "{error}");
}
