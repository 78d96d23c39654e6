//! Large inputs: below the limits they need little stack, and past them they are refused. `./x bench` times them.

use dagstep::TargetName::Thumb1;
use dagstep::view::{DagFormat, dags_after};
use dagstep::{Options, Phase, Request};

use crate::compiled::Compiled;

/// A quarter of what wasm has, so that a quarter of the depth is enough.
const STACK_BYTES: usize = 256 << 10;
const DEPTH: usize = 12_500;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn function(name: &str, body: &str) -> String {
    format!("define void @{name}(ptr %p, ptr %q) {{\n{body}ret void\n}}\n")
}

fn refusal(source: &str) -> String {
    dagstep::compile(&Request::new(source, Thumb1)).unwrap_err().to_string()
}

/// Each line makes about 18,000 nodes.
fn copies(count: usize) -> String {
    lines(count, |_| "call void @llvm.memcpy.inline.p0.p0.i32(ptr %p, ptr %q, i32 4096, i1 true)".into())
}

/// Well over a million nodes, from few lines, and then a function that would compile.
fn too_many_nodes() -> String {
    function("large", &copies(200)) + &function("small", "")
}

fn enough_for_threads(prefix: &str) -> String {
    let stores = |n: usize| lines(20, |line| format!("store volatile i32 {}, ptr %p", n * 1000 + line));
    lines(40, |n| function(&format!("{prefix}{n}"), &stores(n)))
}

#[test]
fn a_long_chain_of_dependent_instructions_needs_little_stack() {
    let step = |n: usize| match n % 4 {
        0 => format!("%v{} = add i32 %v{n}, %v0", n + 1),
        1 => format!("%v{} = mul i32 %v{n}, %a", n + 1),
        2 => format!("%v{} = xor i32 %v{n}, %a", n + 1),
        _ => format!("%v{} = sub i32 %v{n}, %a\nstore volatile i32 %v{n}, ptr @out", n + 1),
    };
    let body = lines(DEPTH, step);
    let source = format!("@out = global i32 0\ndefine i32 @f(i32 %v0, i32 %a) {{\n{body}ret i32 %v{DEPTH}\n}}");
    let work = move || {
        let request = Request::new(&source, Thumb1);
        let compiled = Compiled { trace: dagstep::trace(&request), request };
        assert!(compiled.counterexample(1).is_none());
        assert_eq!(compiled.count("muls"), DEPTH / 4);
        assert!(dags_after(&compiled.trace, Phase::Isel, DagFormat::Text)[0].lines().count() > DEPTH);
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap();
}

#[test]
fn too_many_instructions_in_one_function_are_refused() {
    let blocks = "unreachable\n".repeat(400_000);
    assert!(refusal(&function("f", &blocks)).contains("limit of 400000 instructions"));
}

#[test]
fn too_many_nodes_end_the_compile_even_if_a_thread_has_gone_on() {
    let request = Request::new(enough_for_threads("before") + &too_many_nodes() + &enough_for_threads("after"), Thumb1);
    let trace = dagstep::compile_with(&request, Options::default().on_threads(4));
    let [error] = trace.errors() else { panic!("{:?}", trace.errors()) };
    assert_eq!(error.to_string(), "this block needs more than 1000000 nodes, which is the limit");
    assert!(trace.assembly().contains("before39:") && !trace.assembly().contains("after"));
}

#[test]
fn threads_change_neither_the_assembly_nor_the_errors() {
    let middles = [
        (String::new(), 0),
        (function("too_large_for_a_thread", &copies(3)), 0),
        (function("refused", "%x = fadd half 1.0, 2.0\n"), 1),
    ];
    for (middle, errors) in middles {
        let request = Request::new(enough_for_threads("before") + &middle + &enough_for_threads("after"), Thumb1);
        let [alone, shared] = [1, 4].map(|count| dagstep::compile_with(&request, Options::default().on_threads(count)));
        assert_eq!(alone.errors().len(), errors);
        assert_eq!((alone.errors(), alone.assembly()), (shared.errors(), shared.assembly()));
    }
}

#[test]
fn too_large_a_recording_ends_the_compile() {
    let trace = dagstep::trace(&Request::new(too_many_nodes(), Thumb1));
    let [error] = trace.errors() else { panic!("{:?}", trace.errors()) };
    assert!(error.to_string().contains("more steps than can be recorded"), "{error}");
    assert!(trace.steps().all(|step| step.function == "large"));
}

#[test]
fn a_thousand_values_may_be_live_through_a_thousand_blocks() {
    let loads = lines(1100, |n| {
        format!(
            "%p{n} = getelementptr i8, ptr %p, i32 {}
%v{n} = load volatile i8, ptr %p{n}",
            n % 32
        )
    });
    let blocks = lines(1100, |n| {
        format!(
            "br label %b{n}
b{n}:"
        )
    });
    let uses = lines(1100, |n| match n % 3 {
        0 => format!("store volatile i8 %v{n}, ptr %q"),
        1 => format!("call void @use(i8 zeroext %v{n}, ptr %q)"),
        _ => format!(
            "br label %u{n}
u{n}:
%w{n} = add i8 %v{n}, %v0
store volatile i8 %w{n}, ptr %q"
        ),
    });
    let source = function("f", &[loads, blocks, uses].concat()) + "declare void @use(i8 zeroext, ptr)";
    assert_compiles_with_long_lives_in_memory(&source);
}

/// On Thumb1 each select becomes three blocks, and each constant here is used near both ends of the chain.
#[test]
fn a_long_chain_of_selects_compiles_on_thumb1() {
    const LENGTH: usize = 1500;
    let select = |n: usize| {
        format!(
            "%c{n} = icmp ult i32 %s{n}, {}
%s{} = select i1 %c{n}, i32 {}, i32 %s{n}",
            n + 300,
            n + 1,
            LENGTH + 300 - n
        )
    };
    let source = format!(
        "define i32 @f(i32 %s0) {{
{}ret i32 %s{LENGTH}
}}",
        lines(LENGTH, select)
    );
    assert_compiles_with_long_lives_in_memory(&source);
}

fn assert_compiles_with_long_lives_in_memory(source: &str) {
    let request = Request::new(source, Thumb1);
    let compiled = Compiled { trace: dagstep::trace(&request), request };
    assert_eq!(compiled.trace.errors(), []);
    assert!(compiled.trace.steps().any(|step| step.text.starts_with("In a function this large")));
    assert!(compiled.counterexample(3).is_none());
}

#[test]
fn too_many_numbers_in_constant_operands_are_refused() {
    let stores = lines(1001, |_| "store [1000 x i32] zeroinitializer, ptr %p".into());
    assert!(refusal(&function("f", &stores)).contains("limit of 1000000 numbers"));
}

#[test]
fn a_huge_zeroinitializer_is_one_directive() {
    let source =
        "@g = constant { i32, [200000000 x { i8, i32 }] } { i32 1, [200000000 x { i8, i32 }] zeroinitializer }";
    let assembly = dagstep::compile(&Request::new(source, Thumb1)).unwrap();
    assert!(assembly.contains(".zero\t1600000000") && assembly.len() < 1000, "{assembly}");
}
